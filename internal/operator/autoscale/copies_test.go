package autoscale

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

func TestFitCountsBothCopiesWhetherOrNotTheyAreThere(t *testing.T) {
	var served, replicated slots.Set
	served, replicated = served.With(0), replicated.With(1)
	member := func(used int64, filled slots.Set) reading {
		return reading{status: report.Status{Slots: &report.Slots{
			SlotStatus: slots.SlotStatus{Serving: served}, UsedBytes: used, CapacityBytes: 100, Membership: &report.Membership{Filled: filled},
		}}}
	}
	protected, bare := member(80, replicated), member(40, slots.Set{})

	assert.EqualValues(t, 3, fitOf([]reading{protected, protected, protected}, scale{inMembers: true, copies: 2}))
	assert.EqualValues(t, 3, fitOf([]reading{bare, bare, bare}, scale{inMembers: true, copies: 2}))
	assert.EqualValues(t, 2, fitOf([]reading{protected, protected, protected}, scale{inMembers: true, copies: 1}))
}

func TestCacheGrowsToMakeRoomForASecondCopy(t *testing.T) {
	f := newFixture(t, bySize)
	f.idleBytes = 40 * mebibyte
	f.edit("{router: {copies: 2}}")
	f.report(metav1.ConditionFalse, metav1.ConditionTrue, cachev1alpha1.ReasonCopiesHeld)

	assert.Contains(t, f.run(time.Minute), "raised size from 2 to 3: the items need room for their second copy")
	assert.Empty(t, f.run(time.Minute), "one step at a time")
}

func TestEvictionsWhileAMemberIsAwayCauseNoStep(t *testing.T) {
	f := newFixture(t, bySize)
	assert.Empty(t, f.run(30*time.Second))

	f.short = true
	f.report(metav1.ConditionFalse, metav1.ConditionFalse, cachev1alpha1.ReasonRejoining)
	assert.Empty(t, f.run(time.Minute))

	f.short = false
	f.report(metav1.ConditionTrue, metav1.ConditionFalse, cachev1alpha1.ReasonReady)
	assert.Empty(t, f.run(time.Minute))
}
