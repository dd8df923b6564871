// Package traffic samples each cache's pods, and keeps the figures in status.traffic, where anybody who may read the resource
// gets them. It also leaves the Events about flushes and refused clients, which the pods cannot, having no access to the API.
package traffic

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	clientevents "k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/findings"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resource"
)

const (
	// busyPeriod and idlePeriod are the pauses between two readings of a cache.
	busyPeriod, idlePeriod = 15 * time.Second, 50 * time.Second
	// jitter spreads out the caches, which an operator that has just started meets all at once.
	jitter = 0.2
)

type reconciler struct {
	client client.Client
	// live reads from the API server, and client from the informers.
	live   client.Reader
	events clientevents.EventRecorder
	read   reader
	now    func() time.Time
	// memos has each cache's *memo, by name. Only that cache's reconcile uses it.
	memos sync.Map
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager) error {
	if err := mgr.GetFieldIndexer().IndexField(context.Background(), podKind, cacheIndex, cacheOf); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).
		Named("traffic").
		// Readings follow their own pace, and not that of changes to the resource.
		For(&cachev1alpha1.Memcached{}, builder.WithPredicates(predicate.Funcs{UpdateFunc: func(event.UpdateEvent) bool { return false }})).
		WithOptions(controller.Options{MaxConcurrentReconciles: 16}).
		Complete(&reconciler{client: mgr.GetClient(), live: mgr.GetAPIReader(), events: mgr.GetEventRecorder(naming.Operator), read: readPod, now: time.Now})
}

// Reconcile takes one reading of a cache, and writes its status if that is due.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	cache := &cachev1alpha1.Memcached{}
	if err := r.client.Get(ctx, request.NamespacedName, cache); err != nil || cache.DeletionTimestamp != nil {
		r.memos.Delete(request.NamespacedName)
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	resource.ApplyAutoscaling(cache)
	stored, _ := r.memos.Load(request.NamespacedName)
	m, known := stored.(*memo)
	if !known || m.cache != cache.UID {
		m, known = newMemo(cache), false
		r.memos.Store(request.NamespacedName, m)
	}
	sample, err := r.sample(ctx, cache, m)
	if err != nil {
		return ctrl.Result{}, err
	}
	if !known {
		// One reading makes no rate.
		return ctrl.Result{RequeueAfter: wait.Jitter(busyPeriod, 1)}, nil
	}
	sample.Sender = func(sealed []byte) string { return r.sender(ctx, cache, sealed) }
	m.advance(cache, sample)

	period := busyPeriod
	if figures.Idle(m.traffic) {
		period = idlePeriod
	}
	// After a conflict the memo still has the news, and the next reading writes it.
	switch err := r.write(ctx, request.NamespacedName, m.traffic); {
	case apierrors.IsConflict(err):
		period = busyPeriod
	case client.IgnoreNotFound(err) != nil:
		log.FromContext(ctx).Error(err, "writing the traffic")
	}
	return ctrl.Result{RequeueAfter: wait.Jitter(period, jitter)}, nil
}

// write stores the traffic if that is due, and drops the findings that time has ended.
func (r *reconciler) write(ctx context.Context, name client.ObjectKey, traffic *cachev1alpha1.Traffic) error {
	// The cache is read afresh, since its pods may have taken seconds to answer.
	cache := &cachev1alpha1.Memcached{}
	if err := r.client.Get(ctx, name, cache); err != nil || cache.Status.ObservedGeneration != cache.Generation {
		return err
	}
	resource.ApplyAutoscaling(cache)
	next, now := *cache, r.now()
	renew := due(cache, traffic, now)
	if renew {
		next.Status.Traffic = traffic
	}
	next.Status.Findings = findings.Of(&next, now)
	if !renew && equality.Semantic.DeepEqual(cache.Status.Findings, next.Status.Findings) {
		return nil
	}
	// The lock keeps findings that go by old conditions from replacing those of the new.
	patch := client.MergeFromWithOptions(cache, client.MergeFromWithOptimisticLock{})
	if err := r.client.Status().Patch(ctx, next.DeepCopy(), patch, client.FieldOwner(naming.Operator)); err != nil || !renew {
		return err
	}
	for _, trace := range findings.Traces(&next, cache.Status.Traffic) {
		events.Emit(ctx, r.events, cache, events.Warning(trace.Reason, trace.Message))
	}
	return nil
}
