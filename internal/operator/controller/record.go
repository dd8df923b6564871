package controller

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/status"
)

// observeRouting reads the record and the routers' objects.
func observeRouting(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (routing rollout.Routing, err error) {
	live, err := owned.Get(ctx, objects, resource.EmptyRecord(cache))
	if err != nil {
		return routing, err
	}
	routing.Record, routing.Lost, err = resource.RecordIn(live)
	if err != nil {
		return routing, err
	}
	routing.Identity, routing.Failovers = rand.Text(), resource.FailoversIn(live)
	routing.Routers, err = observeRouters(ctx, objects, cache)
	return routing, err
}

// writeRecord stores the planned record, on the condition that the ConfigMap is still as it was observed.
func (r *reconciler) writeRecord(ctx context.Context, objects *owned.Set, observed rollout.State, plan resize.Plan) error {
	cache := observed.Cache
	// A commit stays true however old its evidence, any replica is safe, and a lost record needs none.
	if !slices.Contains([]resize.Change{resize.Keep, resize.Commit, resize.Replicate}, plan.Change) && observed.Routing.Lost == "" {
		if err := r.confirmResize(ctx, observed, plan); err != nil {
			return err
		}
	}
	empty := resource.EmptyRecord(cache)
	live, err := owned.Get(ctx, objects, empty)
	if err == nil && live == nil {
		live, err = owned.Write(ctx, objects, empty)
	}
	if err != nil {
		return err
	}
	failovers := resource.FailoversIn(live).Follow(plan.Record, observed.Now)
	if err := objects.Apply(ctx, resource.WithFailovers(resource.Record(cache, live.UID, plan.Record), failovers)); err != nil {
		return err
	}
	for _, event := range status.RecordEvents(observed, plan) {
		events.Emit(ctx, r.events, cache, event.About(live))
	}
	return nil
}

// confirmResize makes the same plan from the API server's own lists, and the pods' own word.
// Slots must not be given out, or a member given up, on the word of an informer that lags.
func (r *reconciler) confirmResize(ctx context.Context, state rollout.State, plan resize.Plan) error {
	state, err := r.observeAgain(ctx, state)
	if err != nil {
		return err
	}
	if again := state.Resize(); !sameRecord(again.Record, plan.Record) || !slices.Equal(again.Remove, plan.Remove) {
		return fault.ErrStale
	}
	return nil
}

// confirmRecord reads the record from the API server itself, and requires it to be the one that is expected.
func (r *reconciler) confirmRecord(ctx context.Context, cache *cachev1alpha1.Memcached, expected slots.Record) error {
	var live corev1.ConfigMap
	if err := r.Live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: resource.RecordName(cache)}, &live); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("confirming the record: %w", err)
	}
	if record, lost, err := resource.RecordIn(&live); err != nil || lost != "" || !sameRecord(record, expected) {
		return fault.ErrStale
	}
	return nil
}

func sameRecord(a, b slots.Record) bool { return bytes.Equal(a.Marshal(), b.Marshal()) }
