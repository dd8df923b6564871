package probe_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/testing/bubble"
)

func TestADoorbellRingsWhenItConnectsAndForNewsButNotForHeartbeats(t *testing.T) {
	for body, want := range map[string]int{"\n\n": 1, "\nnews\n": 2} {
		relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		rings := 0

		err := probe.Listen(t.Context(), relay.Listener.Addr().String(), func() { rings++ })

		assert.ErrorIs(t, err, io.EOF)
		assert.Equal(t, want, rings, "%q", body)
		relay.Close()
	}
}

func TestARelayWithNoDoorbellDoesNotCountAsListenedTo(t *testing.T) {
	relay := httptest.NewServer(http.NotFoundHandler())
	defer relay.Close()

	err := probe.Listen(t.Context(), relay.Listener.Addr().String(), func() { t.Error("it rang") })

	assert.EqualError(t, err, "the relay answered 404")
}

// An idleMember is one pod under a Monitor with a cluster's timing.
type idleMember struct {
	*probe.Monitor
	asked, news     atomic.Int64
	dead, listening atomic.Bool
}

func watchIdleMember(t *testing.T) *idleMember {
	m := &idleMember{}
	m.listening.Store(true)
	m.Monitor = probe.NewMonitor(func(ctx context.Context, _ probe.Target) (report.Status, error) {
		lag := float64(m.asked.Add(1))
		if m.dead.Load() {
			<-ctx.Done()
			return report.Status{}, ctx.Err()
		}
		says := &report.Slots{SlotStatus: slots.SlotStatus{Serving: slots.All()}, Membership: &report.Membership{LagSeconds: lag}}
		return report.Status{Outcome: report.First, Slots: says}, nil
	}, probe.ClusterTiming)
	m.Listening = func(string) bool { return m.listening.Load() }
	m.Start(t.Context(), func(types.NamespacedName) { m.news.Add(1) })
	require.Equal(t, rollout.Answering, m.contact(t))
	return m
}

func (m *idleMember) contact(t *testing.T) rollout.Contact {
	return m.Read(t.Context(), types.NamespacedName{}, map[types.UID]probe.Pod{"pod": {Ready: true}}, false)["pod"].Contact
}

func TestAnIdleMemberIsAskedEveryTwoMinutesAndWhenItRings(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		m := watchIdleMember(t)
		time.Sleep(20*time.Minute + time.Second)
		assert.EqualValues(t, 11, m.asked.Load())

		m.Refresh(types.NamespacedName{})
		m.Refresh(types.NamespacedName{})
		time.Sleep(time.Second)

		assert.EqualValues(t, 12, m.asked.Load())
		assert.Zero(t, m.news.Load(), "a replica's lag is no reason for a reconcile")
	})
}

func TestAnIdleMemberThatDiesIsSilentWithinThirtySeconds(t *testing.T) {
	for diesAfter := time.Second; diesAfter < 2*time.Minute; diesAfter += 3 * time.Second {
		bubble.Test(t, func(t *testing.T) {
			m := watchIdleMember(t)
			time.Sleep(diesAfter)

			m.dead.Store(true)
			time.Sleep((report.WatchHeartbeatSeconds + 3) * time.Second)
			m.listening.Store(false)
			m.Refresh(types.NamespacedName{})
			time.Sleep(6 * time.Second)

			assert.Equal(t, rollout.Silent, m.contact(t), diesAfter)
			m.Read(t.Context(), types.NamespacedName{}, nil, false)
			time.Sleep(time.Hour)
		})
	}
}

func TestOneLostQuestionDoesNotMakeAnIdleMemberSilent(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		m := watchIdleMember(t)
		m.dead.Store(true)
		time.Sleep(2*time.Minute + 3*time.Second)

		assert.EqualValues(t, 2, m.asked.Load())
		assert.Equal(t, rollout.Answering, m.contact(t))
	})
}
