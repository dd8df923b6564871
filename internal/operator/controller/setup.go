package controller

import (
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlbuilder "sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/sentinel"
)

// Workers is the number of caches that are reconciled at once, so that a large
// or broken one delays no other.
const Workers = 16

const instanceIndex = "instance"

// Setup adds the Memcached controller and the sentinel to a manager whose cache has Informers' options.
func Setup(mgr ctrl.Manager, defaults resource.Defaults) error {
	pods := probe.NewMonitor(probe.Ask, probe.ClusterTiming)
	failovers, err := sentinel.Setup(mgr, sentinel.Options{
		Ask: probe.Ask, Send: probe.SendRecord, Listen: probe.Listen, Rang: pods.Refresh, Timing: sentinel.ClusterTiming,
	})
	if err != nil {
		return err
	}
	pods.Listening = failovers.Listening
	return newReconciler(mgr, defaults, pods, probe.SendRecord).addTo(mgr)
}

func (r *reconciler) addTo(mgr ctrl.Manager) error {
	builder := ctrl.NewControllerManagedBy(mgr).For(&cachev1alpha1.Memcached{}).WithOptions(controller.Options{
		MaxConcurrentReconciles: Workers,
		// The default backs off to a quarter of an hour, long after an outage has ended.
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](250*time.Millisecond, 30*time.Second),
	})
	for _, kind := range []client.Object{
		&appsv1.Deployment{}, &appsv1.ControllerRevision{}, &corev1.Service{}, &corev1.Secret{}, &corev1.ConfigMap{}, &corev1.Pod{},
		&policyv1.PodDisruptionBudget{}, &networkingv1.NetworkPolicy{}, &discoveryv1.EndpointSlice{},
	} {
		if err := mgr.GetFieldIndexer().IndexField(context.Background(), kind, instanceIndex, instanceOf); err != nil {
			return fmt.Errorf("indexing %T: %w", kind, err)
		}
		// By label, not by owner: pods and restored objects have no reference to the cache.
		builder.Watches(kind, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []ctrl.Request {
			var requests []ctrl.Request
			for _, name := range instanceOf(o) {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: o.GetNamespace(), Name: name}})
			}
			return requests
		}), ctrlbuilder.WithPredicates(r.holders.follow()))
	}
	return builder.WatchesRawSource(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		r.holders.start(time.Now())
		r.pods.Start(ctx, func(cache client.ObjectKey) { queue.Add(ctrl.Request{NamespacedName: cache}) })
		return nil
	})).Complete(r)
}

func newReconciler(mgr ctrl.Manager, defaults resource.Defaults, pods *probe.Monitor, sendRecord probe.RecordSender) *reconciler {
	return &reconciler{
		Writer: owned.NewWriter(mgr, naming.Operator), events: mgr.GetEventRecorder(naming.Operator),
		defaults: defaults, pods: pods, sendRecord: sendRecord, holders: newHolders(), vanishedFor: rollout.FenceAfter,
	}
}

func instanceOf(o client.Object) []string {
	if name := o.GetLabels()[naming.InstanceLabel]; name != "" {
		return []string{name}
	}
	return nil
}
