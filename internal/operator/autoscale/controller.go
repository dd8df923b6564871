// Package autoscale chooses the size or memory of each cache that has spec.autoscaling. It reads the members'
// counters from their relays, and writes status.autoscaling and its own condition. The main controller
// then carries the choice out, as it would a change of the spec.
package autoscale

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	clientevents "k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resource"
)

type reconciler struct {
	client client.Client
	// live reads from the API server, and client from the informers.
	live   client.Reader
	events clientevents.EventRecorder
	read   func(ctx context.Context, podIP string) (reading, error)
	now    func() time.Time
	// memos has each autoscaled cache's memo, by name.
	memos sync.Map
}

// Setup adds the autoscaler to a manager.
func Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		Named("autoscale").
		// Readings follow their own pace, and not that of changes to the status.
		For(&cachev1alpha1.Memcached{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: 8}).
		Complete(&reconciler{client: mgr.GetClient(), live: mgr.GetAPIReader(), events: mgr.GetEventRecorder(naming.Operator), read: readRelay, now: time.Now})
}

// Reconcile takes one reading of a cache, and at most one step.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (result ctrl.Result, err error) {
	stored, _ := r.memos.LoadAndDelete(request.NamespacedName)
	cache := &cachev1alpha1.Memcached{}
	if err := r.client.Get(ctx, request.NamespacedName, cache); err != nil || cache.DeletionTimestamp != nil {
		return result, client.IgnoreNotFound(err)
	}

	if changing := cache.Status.RouterChange != nil || cache.RunsRouted() != cache.Spec.Routed(); changing {
		// Its ceiling and its choice may be in different units. The end of the change brings no event.
		return ctrl.Result{RequeueAfter: keptPeriod}, nil
	}
	if cache.Spec.Routed() && *cache.Spec.Size == 0 {
		return result, nil
	}

	var seen observation
	if cache.Spec.Autoscaling != nil {
		kept, _ := stored.(memo)
		seen, kept, err = r.observe(ctx, cache, kept)
		r.memos.Store(request.NamespacedName, kept)
		if err != nil {
			return result, err
		}
		result.RequeueAfter = scaleOf(cache).Period()
	} else if resource.ChoiceOutlasts(cache) {
		seen, err = r.observeKept(ctx, cache)
		if err != nil {
			return result, err
		}
		result.RequeueAfter = keptPeriod
	}

	before := cache.DeepCopy()
	happened := advance(cache, seen, r.now())
	retractReady(before, cache, r.now())
	if equality.Semantic.DeepEqual(before.Status, cache.Status) {
		return result, nil
	}
	// The lock keeps a step from being taken twice on a stale read, and the list of conditions from undoing another controller's.
	patch := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
	switch err := r.client.Status().Patch(ctx, cache, patch, client.FieldOwner(naming.Operator)); {
	case apierrors.IsConflict(err):
		return ctrl.Result{RequeueAfter: time.Second}, nil
	case err != nil:
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	events.Emit(ctx, r.events, cache, happened...)
	return result, nil
}
