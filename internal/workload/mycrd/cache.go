package mycrd

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	demov1alpha1 "example.com/memcached-operator/api/demo/v1alpha1"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/workload/loop"
)

// +kubebuilder:rbac:groups=cache.example.com,resources=memcacheds,verbs=get;list;watch;create;patch;delete

func ownCacheName(app *demov1alpha1.MyCRD) string { return app.Name + "-cache" }

// syncCache says how the cache stands, and whether it could bring status.cacheServers up to date.
func (c *controller) syncCache(ctx context.Context, set *owned.Set, app *demov1alpha1.MyCRD) (_ loop.Outcome, listed bool, _ error) {
	if app.Spec.Cache == nil {
		app.Status.CacheServers = nil
		return loop.Outcome{State: loop.Ready}, true, nil
	}
	cache, err := c.findOrCreateCache(ctx, set, app)
	if app.Spec.Cache.Name != "" && apierrors.IsNotFound(err) {
		return loop.Outcome{State: loop.Stalled, Reason: "CacheNotFound", Message: fmt.Sprintf(
			"Memcached %s does not exist in this namespace: create it, or change spec.cache.name", app.Spec.Cache.Name)}, false, nil
	}
	if err != nil {
		return loop.Outcome{}, false, err
	}
	// An empty list is an answer only from a cache that is meant to have no members.
	listed = len(cache.Status.Endpoints) > 0 || *cache.Spec.Size == 0
	if listed {
		app.Status.CacheServers = cache.Status.Endpoints
	}
	return cacheOutcome(cache), listed, nil
}

func (c *controller) findOrCreateCache(ctx context.Context, set *owned.Set, app *demov1alpha1.MyCRD) (*cachev1alpha1.Memcached, error) {
	if name := app.Spec.Cache.Name; name != "" {
		cache := &cachev1alpha1.Memcached{}
		return cache, c.Client.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: name}, cache)
	}
	desired := &cachev1alpha1.Memcached{
		ObjectMeta: labeller.Meta(app, ownCacheName(app)),
		Spec:       cachev1alpha1.MemcachedSpec{Size: app.Spec.Cache.Size},
	}
	if app.Spec.Cache.Router {
		desired.Spec.Router = &cachev1alpha1.Router{Enabled: true, Copies: app.Spec.Cache.Copies}
	}
	return owned.Write(ctx, set, desired)
}

func cacheOutcome(cache *cachev1alpha1.Memcached) loop.Outcome {
	current, conditions := cache.Status.ObservedGeneration == cache.Generation, cache.Status.Conditions
	if stalled := meta.FindStatusCondition(conditions, cachev1alpha1.ConditionStalled); current && stalled != nil && stalled.Status == metav1.ConditionTrue {
		return loop.Outcome{State: loop.Stalled, Reason: "CacheStalled", Message: fmt.Sprintf("Memcached %s: %s", cache.Name, stalled.Message)}
	}
	if current && meta.IsStatusConditionTrue(conditions, cachev1alpha1.ConditionReady) {
		return loop.Outcome{State: loop.Ready}
	}
	message := "Memcached " + cache.Name + " is not ready yet"
	if cache.Status.ObservedGeneration == 0 {
		message = "Memcached " + cache.Name + " has no status yet: if that lasts, check that memcached-operator watches this namespace"
	}
	return loop.Outcome{State: loop.Reconciling, Reason: "WaitingForCache", Message: message}
}

// deleteUnusedCache deletes the cache that app created, once the spec no longer asks for it.
func (c *controller) deleteUnusedCache(ctx context.Context, set *owned.Set, app *demov1alpha1.MyCRD) error {
	if cache := app.Spec.Cache; cache != nil && (cache.Name == "" || cache.Name == ownCacheName(app)) {
		return nil
	}
	unused := &cachev1alpha1.Memcached{}
	if err := c.Client.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: ownCacheName(app)}, unused); err != nil {
		return client.IgnoreNotFound(err)
	}
	return set.Delete(ctx, unused)
}

// usersOf finds the applications that name a cache, or whose own cache has its name.
func (c *controller) usersOf(ctx context.Context, cache client.Object) []reconcile.Request {
	var apps demov1alpha1.MyCRDList
	if err := c.Client.List(ctx, &apps, client.InNamespace(cache.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list the users of a cache", "cache", client.ObjectKeyFromObject(cache))
	}
	var users []reconcile.Request
	for _, app := range apps.Items {
		if ownCacheName(&app) == cache.GetName() || app.Spec.Cache != nil && app.Spec.Cache.Name == cache.GetName() {
			users = append(users, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&app)})
		}
	}
	return users
}
