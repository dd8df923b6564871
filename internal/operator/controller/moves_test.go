package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resize"
)

func (f *fixture) patchStatus(change func(*cachev1alpha1.MemcachedStatus)) {
	f.t.Helper()
	before := f.cache()
	after := before.DeepCopy()
	change(&after.Status)
	require.NoError(f.t, env.Client.Status().Patch(f.t.Context(), after, client.MergeFrom(before)))
}

// failingForLong gives a cache whose moves have failed for as long as they may, and hold a rollout up.
func failingForLong(t *testing.T, purging bool) *fixture {
	t.Helper()
	f := ready(t, routed+"size: 2")
	f.nodes.withRelays(func(r *relays) { r.frozen, r.trouble = true, "the disk is full" })
	f.set(routed + "size: 3, memory: 128Mi")
	f.waitResizing("cache-2 reports that the disk is full; if that lasts until")
	require.Empty(t, f.nodes.replacements())

	f.stop()
	f.nodes.withRelays(func(r *relays) { r.purging = purging })
	f.patchStatus(func(s *cachev1alpha1.MemcachedStatus) {
		s.Resize.FailingSince = new(metav1.NewTime(time.Now().Add(-resize.GiveUpAfter)))
	})
	f.start(env.Config)
	return f
}

func TestMovesThatKeepFailingGoOnEmptyAndTheRolloutFollows(t *testing.T) {
	t.Parallel()
	f := failingForLong(t, false)

	f.waitEvent(cachev1alpha1.ReasonMovesGivenUp, "341 slots have failed to move for 2m0s, so they go to their new members without their items: cache-2 reports")

	f.assertSize(3)
	assert.Equal(t, "cache-1 cache-0", f.nodes.replacements())
}

func TestMovesThatCannotBeGivenUpHoldNoRolloutForEver(t *testing.T) {
	t.Parallel()
	f := failingForLong(t, true)

	f.eventually(func(t assert.TestingT) { assert.Contains(t, f.nodes.replacements(), "cache-1") })

	assert.NotEmpty(t, f.record().Moves)
}

func TestKeepItemsHoldsAScaleInOfTheAutoscaler(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 1, autoscaling: {maxSize: 4}")
	choose := func(size int32) {
		f.patchStatus(func(s *cachev1alpha1.MemcachedStatus) { s.Autoscaling = &cachev1alpha1.AutoscalingStatus{Size: &size} })
	}
	choose(2)
	f.waitEvent(cachev1alpha1.ReasonResized, "to 2 members")
	f.nodes.withRelays(func(r *relays) { r.usedBytes = 40 << 20 })

	choose(1)

	f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonScaleInHeld)
	assert.Equal(t, 2, f.record().Ordinals())
}
