package probe_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/testing/bubble"
)

func TestSilenceCountsOnlyFromAPodThatHasAnswered(t *testing.T) {
	unreachable := errors.New("no route to host")
	for name, c := range map[string]struct {
		first, then error
		after       time.Duration
		want        rollout.Contact
		reconciles  int32
	}{
		"steady":                       {nil, nil, time.Hour, rollout.Answering, 0},
		"no route from the start":      {unreachable, unreachable, time.Hour, rollout.OutOfReach, 0},
		"a brief silence":              {nil, unreachable, 10 * time.Second, rollout.Answering, 0},
		"a dead node":                  {nil, unreachable, 20 * time.Second, rollout.Silent, 1},
		"a policy that came later":     {nil, unreachable, 3 * time.Minute, rollout.OutOfReach, 2},
		"a memcached that stays stuck": {nil, probe.ErrHung, time.Hour, rollout.Silent, 1},
	} {
		t.Run(name, func(t *testing.T) {
			bubble.Test(t, func(t *testing.T) {
				var calls, reconciles atomic.Int32
				monitor := probe.NewMonitor(func(context.Context, probe.Target) (report.Status, error) {
					if n := calls.Add(1); n > 1 {
						return report.Status{Outcome: report.Pending, Items: int64(n)}, c.then
					}
					return report.Status{Outcome: report.Pending}, c.first
				}, probe.ClusterTiming)
				monitor.Start(t.Context(), func(types.NamespacedName) { reconciles.Add(1) })
				cache, pods := types.NamespacedName{Name: "cache"}, map[types.UID]probe.Pod{"pod": {Ready: true}}
				monitor.Read(t.Context(), cache, pods, false)

				time.Sleep(c.after) // The clock is synctest's.
				synctest.Wait()

				assert.Equal(t, c.want, monitor.Read(t.Context(), cache, pods, false)["pod"].Contact)
				assert.Equal(t, c.reconciles, reconciles.Load())
				monitor.Read(t.Context(), cache, nil, false)
				before := calls.Load()
				time.Sleep(time.Minute)
				assert.Equal(t, before, calls.Load(), "a pod that is gone is asked no more")
			})
		})
	}
}

func TestAskRenewsTheLeaseOfAReleasedRelay(t *testing.T) {
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"outcome":"Warm","reason":"`+r.URL.RequestURI()+`"}`)
	}))
	defer relay.Close()
	status, err := probe.Ask(t.Context(), probe.Target{Address: relay.Listener.Addr().String(), Relay: true, Lease: probe.Lease{HandoverKey: "key"}})
	require.NoError(t, err)
	assert.Equal(t, report.Status{Outcome: report.Warm, Reason: "/status?vouch"}, status, "as a relay of release 0.2.0 needs")
}

func TestAskTellsAPodThatHangsFromOneThatCannotBeReached(t *testing.T) {
	// The kernel accepts for a process that has stopped.
	stopped, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer stopped.Close()
	for _, relay := range []bool{false, true} {
		ask := func(timeout time.Duration) error {
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			_, err := probe.Ask(ctx, probe.Target{Address: stopped.Addr().String(), Relay: relay})
			return err
		}
		assert.ErrorIs(t, ask(time.Second), probe.ErrHung)
		assert.ErrorIs(t, ask(0), context.DeadlineExceeded, "the time ran out before there was a connection")
	}
}

func TestAskRefusesARedirectAndAnEndlessAnswer(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		"the relay answered 302": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"unexpected end of JSON": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"reason":"`+strings.Repeat("x", 256<<10)+`"}`)
		},
		"headers exceeded": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Padding", strings.Repeat("x", 32<<10)) },
	} {
		relay := httptest.NewServer(answer)
		_, err := probe.Ask(t.Context(), probe.Target{Address: relay.Listener.Addr().String(), Relay: true})
		assert.ErrorContains(t, err, want)
		relay.Close()
	}
}
