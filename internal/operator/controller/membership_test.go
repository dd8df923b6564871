package controller

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	eventsv1 "k8s.io/api/events/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/testing/testenv"
)

const twoCopies = "router: {enabled: true, copies: 2}, "

func (f *fixture) waitBudget(minAvailable int) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		assert.Equal(t, minAvailable, get[policyv1.PodDisruptionBudget](f, "cache-memcached").Spec.MinAvailable.IntValue())
	})
}

func (f *fixture) waitProtected() {
	f.t.Helper()
	f.waitFor(cachev1alpha1.ConditionProtected, cachev1alpha1.ReasonProtected)
}

func (f *fixture) eventReasons() (reasons []string) {
	f.t.Helper()
	var events eventsv1.EventList
	require.NoError(f.t, env.Client.List(f.t.Context(), &events, client.InNamespace(f.namespace)))
	for _, event := range events.Items {
		reasons = append(reasons, event.Reason)
	}
	return reasons
}

// placeInZones does the work of the EndpointSlice controller, for each member's first pod.
func (f *fixture) placeInZones(zones ...string) {
	f.t.Helper()
	slice := &discoveryv1.EndpointSlice{ObjectMeta: f.meta("cache-members-1"), AddressType: discoveryv1.AddressTypeIPv4}
	slice.Labels = resource.HeadlessService(f.cache()).Labels
	slice.Labels[corev1.IsHeadlessService] = ""
	for ordinal, zone := range zones {
		pod := get[corev1.Pod](f, fmt.Sprintf("cache-%d-pod1", ordinal))
		slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
			Addresses: []string{fmt.Sprint("192.0.2.", ordinal+1)}, Zone: &zone, TargetRef: &corev1.ObjectReference{Kind: "Pod", Name: pod.Name, UID: pod.UID},
		})
	}
	f.add(slice)
}

func TestDroppedMemberIsNoResizeAndHoldsDrainsUntilItHasRejoined(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 3")
	f.waitBudget(2)
	binding := get[corev1.Secret](f, "cache-binding").ResourceVersion

	f.nodes.withRelays(func(r *relays) { r.restart(2).onProbation = true })
	f.eventually(func(t assert.TestingT) {
		assert.Contains(t, f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonRejoining),
			"cache-2 is out of the cache, and the others serve its keys: in pod cache-2-pod1, it is on probation")
	})
	status := f.cache().Status
	assert.Equal(t, []int32{2, 3}, []int32{status.ReadyMembers, status.Router.Size})
	assert.Nil(t, status.Resize)
	f.waitBudget(3)

	f.nodes.withRelays(func(r *relays) { r.byOrdinal[2].onProbation = false })
	f.assertSize(3)
	f.waitBudget(2)
	f.waitEvent(cachev1alpha1.ReasonMemberRejoined, "cache-2 has joined again")
	assert.NotContains(t, f.eventReasons(), cachev1alpha1.ReasonResizeStarted)
	assert.NotContains(t, f.eventReasons(), cachev1alpha1.ReasonResized)
	assert.Equal(t, binding, get[corev1.Secret](f, "cache-binding").ResourceVersion)
}

func TestDeadSurplusMemberIsDroppedAndThenRemoved(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 3")
	f.nodes.withRelays(func(r *relays) { r.byOrdinal[2].dead = true })

	f.set(routed + "size: 2")

	f.assertSize(2)
}

func TestPausedCacheTakesARestartedRelayBackAndChangesNothingElse(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 2")
	f.set(twoCopies + "size: 3, paused: true")
	f.waitReason(cachev1alpha1.ConditionProtected, cachev1alpha1.ReasonPaused)

	f.nodes.withRelays(func(r *relays) { r.restart(1) })

	f.eventually(func(t assert.TestingT) {
		f.nodes.withRelays(func(r *relays) { assert.Equal(t, slots.Count/2, r.byOrdinal[1].serving.Len()) })
	})
	assert.Zero(t, f.record().Copies)
	assert.NotContains(t, f.names(), "Deployment/cache-2")
}

func TestReleasedCacheMigratesWithItsSlotsAndLosesItsPermits(t *testing.T) {
	t.Parallel()
	f := released(t, "routed", "")
	f.start(env.Config)

	f.waitEvent(cachev1alpha1.ReasonMigrated, "leases from each other")
	f.assertSize(2)
	assert.Equal(t, slots.Format, f.record().Format)
	assert.NotContains(t, f.eventReasons(), cachev1alpha1.ReasonResizeStarted)
	f.eventually(func(t assert.TestingT) { assert.NotContains(t, f.names(), "Service/cache-permits") })
	assert.Contains(t, strings.Join(f.traffic.Writes(), "\n"), "services/cache-permits", "it had them until then")
}

func TestCopiesAndFailoverTimeChangeWithNoRestart(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 3")
	pods := f.nodes.podsStarted()
	f.nodes.withRelays(func(r *relays) { r.usedBytes = 40<<20 - 100_000 })

	f.set(twoCopies + "size: 3")
	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonCopiesHeld),
		"the items took 120Mi when it was asked for, and two copies leave room for 86Mi. Raise spec.size, raise spec.memory to 89Mi or more")
	assert.Empty(t, f.record().Replicas)
	f.waitBudget(2)

	f.nodes.withRelays(func(r *relays) { r.usedBytes = 1 << 20 })
	f.set("size: 3, router: {enabled: true, copies: 2, failoverAfterSeconds: 20}")
	f.waitProtected()
	f.waitReady()
	assert.Equal(t, &cachev1alpha1.RouterStatus{Replicas: 2, ReadyReplicas: 2, Size: 3, Copies: 2, Capacity: "96Mi", ProtectedSlots: slots.Count}, f.cache().Status.Router)
	assert.Equal(t, 20, f.record().SilenceSeconds)
	f.assertIdleAfterRestart()

	f.set(routed + "size: 3")
	f.waitReady()
	assert.Empty(t, f.record().Replicas)
	assert.Equal(t, "192Mi", f.cache().Status.Router.Capacity)
	assert.Equal(t, pods, f.nodes.podsStarted())
}

func TestADrainIsAllowedByTheTimeThatTheCacheIsProtected(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 3")
	var (
		first  sync.Once
		budget policyv1.PodDisruptionBudget
		err    error
	)
	f.start(testenv.Intercept(env.Config, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if text, _ := httputil.DumpRequest(request, true); strings.Contains(string(text), `"reason":"Protected"`) {
			first.Do(func() {
				err = env.Client.Get(t.Context(), client.ObjectKey{Namespace: f.namespace, Name: "cache-memcached"}, &budget)
			})
		}
		return next.RoundTrip(request)
	}))

	f.set(twoCopies + "size: 3")

	f.waitProtected()
	f.stop()
	require.NoError(t, err)
	assert.Equal(t, 2, budget.Spec.MinAvailable.IntValue())
}

func TestRolloutAndDrainWaitForTheSecondCopy(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 2")
	f.freezeMoves(true)
	f.set(twoCopies + "size: 2")
	f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonFillingReplicas)
	f.waitBudget(2)

	f.set(twoCopies + "size: 2, memory: 128Mi")
	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonRollingOut), "when every slot has its second copy")
	assert.Empty(t, f.nodes.replacements())

	f.freezeMoves(false)
	f.waitReady()
	f.waitBudget(1)
	assert.Equal(t, "cache-1 cache-0", f.nodes.replacements())
}

func TestCopiesGoToAnotherZone(t *testing.T) {
	t.Parallel()
	f := ready(t, twoCopies+"size: 3")

	f.placeInZones("a", "a", "b")

	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionProtected, cachev1alpha1.ReasonMajorityInOnePlace), "zone a has most of the members")
	record := f.record()
	assert.Equal(t, slots.All(), record.Owned(2).Union(record.Replicated(2)))
	assert.Equal(t, "64Mi", f.cache().Status.Router.Capacity)
}

func TestReplicaThatIsLateTwiceBacksOff(t *testing.T) {
	t.Parallel()
	f := ready(t, twoCopies+"size: 2")
	giveUp := func() uint64 {
		replica := f.record().Replicas[0]
		for _, other := range f.record().Replicas {
			if other.Ordinal == 1 {
				replica = other
			}
		}
		f.nodes.withRelays(func(r *relays) { r.byOrdinal[0].late = []slots.Replica{replica} })
		return f.record().Epoch
	}

	epoch := giveUp()
	f.eventually(func(t assert.TestingT) {
		record := f.record()
		assert.True(t, record.Epoch > epoch && !record.Replicated(1).Empty())
	})
	giveUp()

	f.waitEvent(cachev1alpha1.ReasonReplicaLate, "512 of 1024 slots have no second copy")
	f.waitProtected()
}

func TestNewRecordWaitsForPodsThatMayHaveVanishedBeforeTheOperatorStarted(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.vanishedFor = time.Hour
	f.start(env.Config)
	f.create(routed + "size: 1")
	f.waitReady()
	f.stop()
	f.remove(get[corev1.ConfigMap](f, "cache-slots"))
	created := get[appsv1.Deployment](f, "cache-0").CreationTimestamp
	f.eventually(func(t assert.TestingT) { assert.Greater(t, time.Since(created.Time), time.Second) })

	f.start(env.Config)
	f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonAssigningSlots)
	f.assertNoHotLoop()
	assert.Empty(t, f.record().Members)

	f.vanishedFor = 0
	f.start(env.Config)
	f.assertSize(1)
}

func TestMembersThatAwaitTheirFirstLeaseCauseNoWarning(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.nodes.withRelays(func(r *relays) { r.unleased = true })
	f.start(env.Config)
	f.create(routed + "size: 2")
	f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonAssigningSlots)
	f.eventually(func(t assert.TestingT) { assert.Len(t, f.record().Members, 2) })
	f.assertNoHotLoop()

	f.nodes.withRelays(func(r *relays) { r.unleased = false })

	f.assertSize(2)
	assert.NotContains(t, f.eventReasons(), cachev1alpha1.ReasonMemberNotWritable)
}
