//go:build e2e && faults

package e2e

import (
	"bytes"
	"strconv"
	"testing"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

func TestFaultCopiesAreMadeAgainWhileANodeStaysDeadAndSurviveTheLossOfAnother(t *testing.T) {
	const name = "two-copies"
	e := harness.NewAlone(t)
	placeOperator(e, doomedNode, safeNode)
	caches := stage(t, e, cast{name: copiesSpec(3, 2)}, safeNode, doomedNode, spareNode)
	throughBoth := startTraffic(t, e, "traffic-light", caches[0].address)

	began := caches.strike(on(spareNode), func() { cause(t, e, "node "+spareNode+" cut", "join") })

	caches.assertRecovery("a member's node alone", began)
	caches.assertFailedOver()
	var record slots.Record
	e.WaitCache(name, "protection by the survivors", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		record = recordOfCache(c, e, name)
		assert.Equal(c, slots.All(), record.Replicated(0).Union(record.Replicated(1)))
		protected := meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionProtected)
		assert.True(c, protected.Status == metav1.ConditionTrue && protected.LastTransitionTime.After(began), "%+v", protected)
	})
	t.Logf("RESULT protected again within %.0f s of the cut", time.Since(began).Seconds())
	caches[0].outside.Stop()
	caches = trial{observeAs(t, e, name, safeNode, record)}

	began = caches.strike(on(doomedNode), func() { cause(t, e, "node "+doomedNode+" cut", "join") })

	caches.assertRecovery("a second node", began)
	caches.assertFailedOver()
	report := throughBoth()
	assert.Empty(t, report.Wrong)
	assert.GreaterOrEqual(t, report.Resting.Share(), leastKept, "keys kept through both losses")
}

func TestFaultCopiesSurviveTheLossOfAZone(t *testing.T) {
	e := harness.NewAlone(t)
	e.Kubectl("label", "--overwrite", "node", spareNode, corev1.LabelTopologyZone+"=zone2")
	t.Cleanup(func() { e.Kubectl("label", "--overwrite", "node", spareNode, corev1.LabelTopologyZone+"=zone3") })
	placeOperator(e, doomedNode, safeNode)
	caches := stage(t, e, cast{"two-copies": copiesSpec(4, 2)}, safeNode, doomedNode, spareNode, safeNode)
	require.Equal(t, slots.All(), copiedAcross(t, e, "two-copies", caches[0].record, corev1.LabelTopologyZone))
	checkInside := caches.startInside()

	var join func()
	began := caches.strike(on(doomedNode, spareNode), func() { join = cause(t, e, "node "+doomedNode+","+spareNode+" cut", "join") })

	caches.assertRecovery("a zone", began)
	caches.assertFailedOver()
	shutOut := traffic.Span{From: began.Add(longestOutage), To: time.Now()}
	caches.assertNoOldValue(join)
	checkInside(shutOut)
}

func TestFaultCopiesOutlastADrain(t *testing.T) {
	e, spec := harness.NewAlone(t), copiesSpec(3, 2)
	spec.PodLabels = map[string]cachev1alpha1.LabelValue{"test": cachev1alpha1.LabelValue(e.Namespace)}
	caches := stage(t, e, cast{"cache": spec}, safeNode, spareNode, doomedNode)
	t.Cleanup(func() { openNodes(e) })

	e.Kubectl("drain", doomedNode, "--delete-emptydir-data", "--pod-selector", "test="+e.Namespace, "--timeout", harness.Timeout.String())

	waitSettled(e, "cache")
	caches.assertSameMembers()
	caches[0].assertUndisturbed("a drain")
}

func setCopies(e *harness.Env, copies int32) {
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Router.Copies = copies })
}

func TestFaultCopiesOutlastResizesAndARollout(t *testing.T) {
	e := harness.New(t)
	e.CreateCache("cache", copiesSpec(3, 1))
	application := startTraffic(t, e, "traffic-light", waitAddress(t, e))

	for _, copies := range []int32{2, 1, 2} {
		setCopies(e, copies)
		waitSettled(e, "cache")
	}
	for _, size := range []int{4, 2, 3} {
		scale(e, size)
		waitSettled(e, "cache")
	}
	old := e.Pods("cache")
	setMemory(e, "96Mi")
	waitReplaced(e, old)
	waitSettled(e, "cache")
	assert.ElementsMatch(t, []string{safeNode, doomedNode, spareNode}, nodesOf(e), "the members after the rollout")
	assertNothingFelt(t, application())
}

func TestFaultCopiesAreHeldUntilTheItemsFit(t *testing.T) {
	const items = 700
	e := harness.New(t)
	e.CreateCache("cache", copiesSpec(2, 1))
	v, value := newVisitor(t, e).enter(waitAddress(t, e)), bytes.Repeat([]byte("x"), 100_000)
	for i := range items {
		require.NoError(t, v.Set(&memcache.Item{Key: strconv.Itoa(i), Value: value}))
	}

	setCopies(e, 2)
	e.WaitCondition("cache", cachev1alpha1.ConditionProtected, metav1.ConditionFalse, "spec.memory")
	assert.Empty(t, recordOf(t, e).Replicas)
	setMemory(e, "128Mi")
	waitSettled(e, "cache")

	for i := range items {
		_, err := v.Get(strconv.Itoa(i))
		require.NoError(t, err, "item %d", i)
	}
}

func TestFaultCopiesOutlastAutoscaling(t *testing.T) {
	spec := cramped("size")
	spec.Router.Copies, spec.Memory = 2, new(resource.MustParse("32Mi"))
	a := startAutoscaled(t, harness.New(t), spec)

	a.reachCeiling("size")

	assert.Len(t, waitSettled(a.Env, "cache").Members, 3)
	a.felt()
	a.checkHotKeys()
}

func TestFaultCopiesKeepTheHitRateOfAFullCache(t *testing.T) {
	e, spec := harness.New(t), copiesSpec(3, 2)
	spec.Memory = new(resource.MustParse("16Mi"))
	e.CreateCache("cache", spec)
	record, address := waitSettled(e, "cache"), waitAddress(t, e)
	load := e.ClientPod().Start(harness.CacheClient, "skewed", address)
	require.Equal(t, "started", load.Line())
	hitRate := func() float64 {
		load.Send("")
		rate, err := strconv.ParseFloat(load.Line(), 64)
		require.NoError(t, err)
		return rate
	}
	// The cold items are evicted several times over.
	lasts(e, 100*time.Second)
	require.NotEqual(t, "0", e.Stats(address)["evictions"])
	before := hitRate()

	stopPod(t, e, e.Pods("cache")[1])
	e.Eventually("a failover", func(c *assert.CollectT) {
		now := recordOfCache(c, e, "cache")
		assert.True(c, !now.Names(record.Members[1].ID) && !now.FailingOver())
	})
	for _, router := range routerPods(t, e) {
		waitMetric(e, &router, relayPort, `memcached_router_slots{state="served"} 1024`)
	}

	after := hitRate()
	t.Logf("RESULT the hit rate was %.1f%% before the failover, and %.1f%% after it with nothing stored again", 100*before, 100*after)
	assert.Greater(t, before, 0.4)
	assert.Greater(t, after, before-0.02)
}
