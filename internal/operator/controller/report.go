package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/status"
)

// report writes the status after a plan has been carried out. err joins what went wrong with that.
func (r *reconciler) report(ctx context.Context, state rollout.State, plan rollout.Plan, err error) error {
	stale, others := fault.SplitStale(err)
	if stale && others == nil {
		return nil // With nothing else to tell, a status from a stale view is not worth writing.
	}
	return r.writeStatus(ctx, state.Cache, status.Of(state, plan, others), status.FailoverEvents(state.Cache, state.Routing.Failovers)...)
}

// reportUnobserved writes why the state could not be read, if that needs a person.
func (r *reconciler) reportUnobserved(ctx context.Context, state rollout.State, err error) error {
	return r.writeStatus(ctx, state.Cache, status.Unobserved(state.Cache, err, state.Now))
}

// writeStatus writes the status if it differs, and then announces what is new in it.
// The Events of failovers go first: once the status has a failover, no later leader would tell of it.
func (r *reconciler) writeStatus(ctx context.Context, cache *cachev1alpha1.Memcached, next cachev1alpha1.MemcachedStatus, failovers ...events.Event) error {
	next = status.WithFindings(cache, next, time.Now())
	if equality.Semantic.DeepEqual(cache.Status, next) {
		return nil
	}
	events.Store(ctx, r.Client, naming.Operator, cache, failovers...)
	text, err := json.Marshal(next)
	if err != nil {
		return err
	}
	// The whole status, since a difference would leave out counts that are zero.
	patch := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/status","value":%s}]`,
		cache.ResourceVersion, text)
	written := cache.DeepCopy()
	if err := r.Client.Status().Patch(ctx, written, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("writing the status: %w", err))
	}
	if written.ResourceVersion != cache.ResourceVersion {
		r.superseded.Store(client.ObjectKeyFromObject(cache), cache.ResourceVersion)
	}
	events.Emit(ctx, r.events, cache, status.Events(cache, next)...)
	return nil
}

// awaitsOwnWrite says that the informer has yet to see our last status write.
// Another could only conflict, and that write's event will bring a reconcile.
func (r *reconciler) awaitsOwnWrite(name client.ObjectKey, cache *cachev1alpha1.Memcached) bool {
	if version, known := r.superseded.Load(name); known && version == cache.ResourceVersion {
		return true
	}
	r.superseded.Delete(name)
	return false
}
