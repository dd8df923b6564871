//go:build e2e && faults

package e2e

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

// A cast is some caches by name.
type cast map[string]cachev1alpha1.MemcachedSpec

func threeMembers() cast { return cast{"one-copy": copiesSpec(3, 1), "two-copies": copiesSpec(3, 2)} }

func twoAndThreeMembers() cast {
	caches := threeMembers()
	caches["pair"], caches["pair-two-copies"] = copiesSpec(2, 1), copiesSpec(2, 2)
	return caches
}

// placeOperator gives the operator's leader one node, and its other pod another.
func placeOperator(e *harness.Env, leader, other string) {
	e.ScaleOperator(harness.OperatorReplicas)
	if pods := e.OperatorPods(); pods[0].Spec.NodeName == leader && pods[1].Spec.NodeName == other {
		return
	}
	e.ScaleOperator(0)
	only(e, leader, func() {
		e.ScaleOperator(1)
		e.OperatorPods()
	})
	only(e, other, func() { e.ScaleOperator(harness.OperatorReplicas) })
}

// stage creates caches and starts their traffic. The client is on safeNode. The first two of nodes, of which one must be
// safeNode, get a router and a member each. The others get the further members, in order.
func stage(t *testing.T, e *harness.Env, caches cast, nodes ...string) (staged trial) {
	defer openNodes(e)
	names := slices.Sorted(maps.Keys(caches))
	awaitPlaced := func(name string, members int) {
		e.Eventually("the pods of "+name+" to have nodes", func(c *assert.CollectT) {
			assert.ElementsMatch(c, nodes[:members], nodeNames(e.Pods(name)))
			assert.ElementsMatch(c, nodes[:2], nodeNames(routersOf(c, e, name)))
		})
	}
	openNodes(e, nodes[:2]...)
	for _, name := range names {
		spec := caches[name]
		spec.Size = new(int32(2))
		e.CreateCache(name, spec)
	}
	for _, name := range names {
		awaitPlaced(name, 2)
	}
	for size := 3; size <= len(nodes); size++ {
		openNodes(e, nodes[size-1])
		growing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return int(*caches[name].Size) < size })
		for _, name := range growing {
			e.UpdateCache(name, func(cache *cachev1alpha1.Memcached) { *cache.Spec.Size++ })
		}
		for _, name := range growing {
			awaitPlaced(name, size)
		}
	}
	only(e, safeNode, func() { e.ClientPod() })
	for _, name := range names {
		staged = append(staged, observe(t, e, name, safeNode))
	}
	return staged
}

func nodeNames(pods []corev1.Pod) (names []string) {
	for _, pod := range pods {
		names = append(names, pod.Spec.NodeName)
	}
	return names
}

// stageOnDoomedNode puts a member and a router of each cache on doomedNode, and the operator's leader.
func stageOnDoomedNode(t *testing.T, caches cast) (*harness.Env, trial) {
	e := harness.NewAlone(t)
	placeOperator(e, doomedNode, safeNode)
	return e, stage(t, e, caches, safeNode, doomedNode, spareNode)
}

func on(nodes ...string) func(corev1.Pod) bool {
	return func(pod corev1.Pod) bool { return slices.Contains(nodes, pod.Spec.NodeName) }
}

// assertReturnsWarm stores new keys, calls heal, and requires each cache to get back to its size with all of them.
func (trial trial) assertReturnsWarm(heal func()) {
	for _, s := range trial {
		s.startApplication()
		s.outside.ask("lap")
	}
	heal()
	began := time.Now()
	for _, s := range trial {
		waitSettled(s.e, s.name)
		s.t.Logf("RESULT %s was back to its size within %.0f s", s.name, time.Since(began).Seconds())
	}
	for _, s := range trial {
		s.assertUndisturbed("the return")
	}
}

// assertUndisturbed ends the application, and requires that it lost no key and that no write had to wait long.
func (s *subject) assertUndisturbed(what string) {
	timings := s.outside.ask("")
	outage, pause := s.pauses(timings)
	s.t.Logf("RESULT %s, %s: writes paused %.2f s", what, s.name, max(outage, pause).Seconds())
	assert.Less(s.t, max(outage, pause), longestPause, "%s: the pause in %s", s.name, what)
	assert.Empty(s.t, timings.OldValues(timings), s.name)
	assertNothingLost(s.t, s.application())
}

// assertNoOldValue calls heal, and watches what is read while the victims learn that they have been dropped.
func (trial trial) assertNoOldValue(heal func()) {
	heal()
	lasts(trial[0].e, 3*time.Second)
	for _, s := range trial {
		timings := s.outside.ask("")
		assert.Empty(s.t, timings.OldValues(timings), s.name)
	}
}

// again ends the stopwatches, and observes the caches as they are now.
func (trial trial) again() (next trial) {
	for _, s := range trial {
		s.outside.Stop()
		next = append(next, observe(s.t, s.e, s.name, ""))
	}
	return next
}

// assertSameMembers requires that no member has been dropped.
func (trial trial) assertSameMembers() {
	for _, s := range trial {
		require.Equal(s.t, s.record.Generation, recordOfCache(s.t, s.e, s.name).Generation, "%s has changed its members", s.name)
	}
}
