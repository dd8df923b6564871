package sentinel_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/testing/standin"
	"example.com/memcached-operator/internal/testing/testenv"
)

func writesRecord(request *http.Request) bool {
	return request.Method == http.MethodPatch && strings.HasSuffix(request.URL.Path, "/cache-slots")
}

func TestSentinelsThatRaceFailOverOnceAndALaterLeaderTellsOfIt(t *testing.T) {
	t.Parallel()
	f := ready(t, 3)
	f.stopLeader()
	before, _ := f.stored()
	// Both have read the record before either writes it.
	var arrivals atomic.Int64
	both := make(chan struct{})
	racing := testenv.Intercept(env.Config, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if !writesRecord(request) {
			return next.RoundTrip(request)
		}
		if arrivals.Add(1) == 2 {
			close(both)
		}
		<-both
		return next.RoundTrip(request)
	})
	polls := f.startSentinel(racing, quick)
	f.startSentinel(racing, quick)

	f.all(func(says *report.Membership) { says.Granting = true })
	f.kill(1)
	f.await("the drop", func() bool { return f.Relays[0].Record().Epoch > before.Epoch })
	f.awaitPolls(polls, 3)
	waiting, _ := f.stored()
	require.Equal(t, before.Owned(1), waiting.Orphaned(), "nothing is promoted while a lease runs")
	f.all(func(says *report.Membership) { says.Granting = false })
	f.awaitServed(0, 2)

	after, log := f.stored()
	assert.Equal(t, before.Epoch+3, after.Epoch, "one drop, one confirmation and one promotion")
	assert.Equal(t, int64(1), log.Totals[failover.Unreachable].Count)

	config, traffic := testenv.Record(env.Config)
	f.startLeader(config)
	last := f.awaitTold()
	assert.Regexp(t, `^cache-1 lost contact with the other members \(Unreachable\): 341 slots took no writes for \S+s, and 341 of them lost their items$`, last.Message)
	assert.GreaterOrEqual(t, last.Duration.Duration, before.Silence())
	assert.False(t, slices.ContainsFunc(traffic.Writes(), func(w string) bool { return strings.HasSuffix(w, "/cache-slots") }), "the controller finds nothing to undo")
}

func TestAFailoverHasOneEventWheneverTheLeaderIsCutOff(t *testing.T) {
	t.Parallel()
	for name, marker := range map[string]string{"after the status": `"duration"`, "after the Event": `"Failover"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := ready(t, 2)
			f.stopLeader()
			f.startSentinel(env.Config, quick)
			f.kill(0)
			f.awaitServed(1)

			config, cut := cutAfterWriting(marker)
			f.startLeader(config)
			f.await("the cut", cut.Load)
			f.stopLeader()
			f.startLeader(env.Config)

			f.awaitTold()
		})
	}
}

// cutAfterWriting lets no request through after the first that the API server accepts with marker in its body.
func cutAfterWriting(marker string) (_ *rest.Config, cut *atomic.Bool) {
	cut = new(atomic.Bool)
	config := testenv.Intercept(env.Config, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if cut.Load() {
			return nil, errors.New("no route to host")
		}
		if request.Body == nil {
			return next.RoundTrip(request)
		}
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		response, err := next.RoundTrip(request)
		if err == nil && response.StatusCode < http.StatusBadRequest && bytes.Contains(body, []byte(marker)) {
			cut.Store(true)
		}
		return response, err
	})
	config.ContentType = runtime.ContentTypeJSON
	return config, cut
}

func TestAPausedCacheFailsOver(t *testing.T) {
	t.Parallel()
	f := ready(t, 2)
	f.patchSpec(`"paused":true`)
	f.await("the pause", func() bool { return f.status().ObservedGeneration == f.cache.Generation })

	f.kill(0)

	f.awaitServed(1)
	f.awaitTold()
}

func TestAFailoverNeedsNeitherAWatchNorAnOpenConnection(t *testing.T) {
	t.Parallel()
	f := ready(t, 4)
	f.stopLeader()
	var hole blackHole
	// The manager's own client would notice a dead connection after 45 seconds. This one never does.
	var dead atomic.Bool
	config := testenv.Intercept(hole.config(), func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if dead.Load() && request.URL.Query().Has("watch") {
			<-request.Context().Done()
		}
		return next.RoundTrip(request)
	})
	f.startSentinel(config, quick)
	f.kill(3)
	f.awaitServed(0, 1, 2)

	dead.Store(true)
	hole.swallow()
	f.kill(2)

	f.awaitServed(0, 1)
}

func TestASentinelThatIsCutOffWithAMinorityLeavesTheMajority(t *testing.T) {
	t.Parallel()
	f := ready(t, 3)
	// Its wait is then three minutes.
	f.patchSpec(`"router":{"failoverAfterSeconds":60}`)
	f.await("the longer silence", func() bool { return f.Relays[0].Record().SilenceSeconds == 60 })
	f.stopLeader()
	polls := f.startSentinel(env.Config, quick, f.Relays[1], f.Relays[2])
	ids := []slots.ID{f.Relays[0].ID(), f.Relays[1].ID(), f.Relays[2].ID()}

	f.all(func(says *report.Membership) { says.Unheard = ids[:1] })
	f.Relays[0].Change(func(says *report.Membership) {
		says.Unheard, says.Routers = ids[1:], standin.AddressesOf(f.Routers[0])
	})
	f.awaitPolls(polls, 10)
	record, _ := f.stored()
	require.Len(t, record.Members, 3)

	f.Relays[0].Hang()
	f.startLeader(env.Config)
	f.awaitServed(1, 2)
}

func TestASoleMemberIsReplacedOnlyWhenItsPodIsSeenToEnd(t *testing.T) {
	t.Parallel()
	f := ready(t, 1)
	polls := f.startSentinel(env.Config, quick)
	old, oldPod := f.Relays[0], f.Members[0]
	oldID := old.ID()

	old.Close()
	require.NoError(t, f.StartMember(t.Context(), env.Client, f.cache, 0))
	f.awaitPolls(polls, 10)
	record, _ := f.stored()
	require.True(t, record.Names(oldID))

	f.end(oldPod)
	f.awaitServed(0)
	last := f.awaitTold()
	assert.Equal(t, string(failover.Ended), last.Cause)
	assert.Equal(t, int32(slots.Count), last.EmptiedSlots)
}

func (f *fixture) end(pod *corev1.Pod) {
	patch := client.RawPatch(types.MergePatchType, []byte(`{"status":{"phase":"Failed","containerStatuses":null,"initContainerStatuses":null}}`))
	require.NoError(f.t, env.Client.Status().Patch(f.t.Context(), pod, patch))
}

func TestASoleMemberThatIsDeletedByForceIsWaitedOut(t *testing.T) {
	t.Parallel()
	f := ready(t, 1)
	f.stopLeader()
	timing := quick
	timing.Vanished = 2 * time.Second
	f.startSentinel(env.Config, timing)

	f.Relays[0].Close()
	deleted := time.Now()
	require.NoError(t, env.Client.Delete(t.Context(), f.Members[0], client.GracePeriodSeconds(0)))

	f.await("the drop", func() bool {
		record, _ := f.stored()
		return len(record.Members) == 0
	})
	assert.GreaterOrEqual(t, time.Since(deleted), timing.Vanished)
}

func TestWhenMostMembersDieTheirSlotsWaitUntilAPodIsSeenToEnd(t *testing.T) {
	t.Parallel()
	f := ready(t, 3)
	polls := f.startSentinel(env.Config, quick)

	f.kill(1, 2)
	f.Relays[1].Close()
	f.Relays[2].Close()
	f.await("the drop", func() bool { return len(f.Relays[0].Record().Members) == 1 })
	f.awaitPolls(polls, 5)
	f.await("the status", func() bool { return f.status().LastFailover != nil })
	assert.Equal(t, []string{"cache-1", "cache-2"}, f.status().LastFailover.Members)
	assert.Nil(t, f.status().LastFailover.Duration)
	record, _ := f.stored()
	require.Len(t, record.Unconfirmed, 3)

	f.end(f.Members[1])
	f.awaitServed(0)
}

func TestALeaderWhoseInformerLagsDoesNotTakeAFailoverForARestore(t *testing.T) {
	t.Parallel()
	f := ready(t, 3)
	f.stopLeader()
	var lag sync.RWMutex
	var liveReads atomic.Int64
	config, traffic := testenv.Record(testenv.Intercept(env.Config, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		switch {
		case err == nil && strings.HasSuffix(request.URL.Path, "/configmaps"):
			response.Body = laggingBody{response.Body, &lag}
		case request.Method == http.MethodGet && strings.HasSuffix(request.URL.Path, "/cache-slots"):
			liveReads.Add(1)
		}
		return response, err
	}))
	asked := f.Relays[0].Asked()
	f.startLeader(config)
	f.await("the new leader", func() bool { return f.Relays[0].Asked() > asked+1 })
	before, _ := f.stored()
	lag.Lock()
	catchUp := sync.OnceFunc(lag.Unlock)
	defer catchUp()

	f.kill(1)
	f.Relays[1].Close()
	f.awaitServed(0, 2)
	reads := liveReads.Load()
	f.await("the controller to look", func() bool { return liveReads.Load() > reads+1 })
	catchUp()

	f.awaitTold()
	after, _ := f.stored()
	assert.Equal(t, before.Identity, after.Identity)
	assert.Len(t, slices.DeleteFunc(traffic.Writes(), func(w string) bool { return !strings.HasSuffix(w, "/cache-slots") }), 2, "the drop and the promotion")
}

// A laggingBody holds a watch's events back while its lock is held.
type laggingBody struct {
	io.ReadCloser
	lag *sync.RWMutex
}

func (b laggingBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.lag.RLock()
	defer b.lag.RUnlock()
	return n, err
}

// inService gives the names of the pods that the cache's Service selects.
func (f *fixture) inService() (names []string) {
	var service corev1.Service
	var pods corev1.PodList
	f.get("cache", &service)
	f.list(&pods, client.MatchingLabels(service.Spec.Selector))
	for _, pod := range pods.Items {
		names = append(names, pod.Name)
	}
	return names
}

func TestADeadRouterLeavesTheServiceAndComesBack(t *testing.T) {
	t.Parallel()
	f := ready(t, 3)
	f.startSentinel(env.Config, quick)
	var before, after appsv1.Deployment
	f.get("cache-router", &before)

	f.all(func(says *report.Membership) { says.Routers = standin.AddressesOf(f.Routers[1]) })
	f.await("the router to leave", func() bool { return slices.Equal(f.inService(), []string{f.Routers[1].Name}) })
	f.await("the status", func() bool { return f.status().Router.ReadyReplicas == 1 })
	var owned corev1.PodList
	f.list(&owned, client.MatchingLabels(before.Spec.Selector.MatchLabels))
	assert.Len(t, owned.Items, 2, "its Deployment still selects it")

	f.all(func(says *report.Membership) { says.Routers = standin.AddressesOf(f.Routers...) })
	f.await("the router to come back", func() bool { return len(f.inService()) == 2 && len(f.events(cachev1alpha1.ReasonRouterRestored)) > 0 })
	assert.Len(t, f.events(cachev1alpha1.ReasonRouterRemoved), 1)
	f.get("cache-router", &after)
	assert.Equal(t, before.Generation, after.Generation)
}

func TestARouterWithoutTheLabelStaysInTheService(t *testing.T) {
	t.Parallel()
	f := ready(t, 1)
	unlabel := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"`+naming.InServiceLabel+`":null}}}`))

	require.NoError(t, env.Client.Patch(t.Context(), f.Routers[0], unlabel))

	f.await("both routers to be selected", func() bool { return len(f.inService()) == 2 })
}
