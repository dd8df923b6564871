package workload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	demov1alpha1 "example.com/memcached-operator/api/demo/v1alpha1"
)

func (w *world) app(name string, cache *demov1alpha1.Cache) *demov1alpha1.MyCRD {
	return &demov1alpha1.MyCRD{ObjectMeta: w.meta(name), Spec: demov1alpha1.MyCRDSpec{Cache: cache}}
}

func (w *world) deployment(name string) *appsv1.Deployment {
	w.t.Helper()
	deployment := &appsv1.Deployment{ObjectMeta: w.meta(name)}
	w.await(deployment)
	return deployment
}

// serve makes a cache ready at the given addresses.
func (w *world) serve(name string, endpoints ...string) *cachev1alpha1.Memcached {
	w.t.Helper()
	cache := &cachev1alpha1.Memcached{ObjectMeta: w.meta(name)}
	w.setStatus(cache, func() {
		cache.Status = cachev1alpha1.MemcachedStatus{ObservedGeneration: cache.Generation, Endpoints: endpoints}
		meta.SetStatusCondition(&cache.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Ready"})
	})
	return cache
}

// awaitServers waits until an application's new pods get this list, or no variable if it is empty.
func (w *world) awaitServers(app, list string) *appsv1.Deployment {
	w.t.Helper()
	var want []corev1.EnvVar
	if list != "" {
		want = []corev1.EnvVar{{Name: "MEMCACHED_SERVERS", Value: list}}
	}
	deployment := &appsv1.Deployment{ObjectMeta: w.meta(app + "-deploy")}
	w.await(deployment, func(c *assert.CollectT) { assert.Equal(c, want, deployment.Spec.Template.Spec.Containers[0].Env) })
	return deployment
}

func TestApplicationFollowsItsSpec(t *testing.T) {
	w := newWorld(t)
	app := w.app("shop", nil)
	w.create(app)
	w.awaitState(app, "Reconciling", "RollingOut")
	deployment := w.deployment("shop-deploy")
	container := deployment.Spec.Template.Spec.Containers[0]
	assert.Equal(t, "docker.io/library/nginx:1.25.3", container.Image)
	assert.EqualValues(t, 80, container.Ports[0].ContainerPort)
	w.rollOut(deployment)
	w.awaitState(app, "Ready", "Available")
	assert.EqualValues(t, 1, app.Status.AvailableReplicas)

	w.patch(app, `{"spec": {"replicas": 3, "image": "shop:2"}}`)
	w.awaitState(app, "Reconciling", "RollingOut")
	w.rollOut(deployment)
	w.awaitState(app, "Ready", "Available")
	assert.Equal(t, "shop:2", deployment.Spec.Template.Spec.Containers[0].Image)
	assert.Equal(t, "shop:2", app.Status.Image)
	assert.EqualValues(t, 3, app.Status.AvailableReplicas)
}

func TestPodsWaitForTheirCacheAndFollowItsScale(t *testing.T) {
	w := newWorld(t)
	app := w.app("shop", &demov1alpha1.Cache{})
	w.create(app)
	assert.Contains(t, w.awaitState(app, "Reconciling", "WaitingForCache"), "check that memcached-operator watches this namespace")
	assert.False(t, w.exists(&appsv1.Deployment{ObjectMeta: w.meta("shop-deploy")}))

	cache := w.serve("shop-cache", "b:1")
	w.awaitServers("shop", "b:1")

	w.patch(cache, `{"spec": {"size": 2}}`)
	w.serve("shop-cache", "b:1", "a:1")
	w.rollOut(w.awaitServers("shop", "b:1,a:1"))
	w.awaitState(app, "Ready", "Available")
	assert.Equal(t, []string{"b:1", "a:1"}, app.Status.CacheServers)
	w.read(t, cache)
	assert.EqualValues(t, 2, *cache.Spec.Size, "without spec.cache.size, the size is the user's")

	w.patch(cache, `{"spec": {"size": 0}}`)
	w.serve("shop-cache")
	w.awaitServers("shop", "")
}

func TestApplicationCanAskForACacheWithARouter(t *testing.T) {
	w := newWorld(t)
	app := w.app("shop", &demov1alpha1.Cache{Router: true, Size: new(int32(3)), Copies: 2})
	w.create(app)
	w.awaitState(app, "Reconciling", "WaitingForCache")

	spec := w.serve("shop-cache", "one:1").Spec
	require.True(t, spec.Routed())
	assert.EqualValues(t, 2, spec.Router.Copies)
	w.awaitServers("shop", "one:1")
	assert.ErrorContains(t, env.Client.Patch(t.Context(), app, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"cache": {"router": null}}}`))),
		"cannot change for a cache that exists")
}

func TestANamedCacheIsOnlyReadAndItsLossRestartsNothing(t *testing.T) {
	w := newWorld(t)
	app := w.app("shop", &demov1alpha1.Cache{Name: "shared"})
	w.create(app)
	assert.Contains(t, w.awaitState(app, "Stalled", "CacheNotFound"), "spec.cache.name")

	w.create(&cachev1alpha1.Memcached{ObjectMeta: w.meta("shared")})
	cache := w.serve("shared", "a:1")
	w.rollOut(w.awaitServers("shop", "a:1"))
	w.awaitState(app, "Ready", "Available")
	for _, write := range w.traffic.Writes() {
		assert.NotContains(t, write, "memcacheds")
	}

	w.delete(cache)
	w.awaitState(app, "Stalled", "CacheNotFound")
	assert.EqualValues(t, 1, w.deployment("shop-deploy").Generation)

	w.setStatus(app, func() { app.Status = demov1alpha1.MyCRDStatus{} }) // As after a restore.
	w.awaitState(app, "Stalled", "CacheNotFound")
	assert.Equal(t, []string{"a:1"}, app.Status.CacheServers)
	assert.EqualValues(t, 1, w.deployment("shop-deploy").Generation)

	w.patch(app, `{"spec": {"replicas": 4}}`)
	w.awaitState(app, "Stalled", "CacheNotFound")
	assert.EqualValues(t, 4, *w.awaitServers("shop", "a:1").Spec.Replicas)
}

func TestAnOwnCacheIsDeletedOnceNoPodUsesIt(t *testing.T) {
	w := newWorld(t)
	app := w.app("shop", &demov1alpha1.Cache{})
	w.create(app)
	cache := w.serve("shop-cache", "a:1")
	w.rollOut(w.awaitServers("shop", "a:1"))
	w.awaitState(app, "Ready", "Available")

	w.patch(app, `{"spec": {"cache": null}}`)
	w.awaitState(app, "Reconciling", "RollingOut")
	assert.True(t, w.exists(cache))
	w.rollOut(w.awaitServers("shop", ""))
	w.awaitState(app, "Ready", "Available")
	assert.False(t, w.exists(cache))
}

func TestAForeignCacheWithTheOwnCachesNameIsNotDeleted(t *testing.T) {
	w := newWorld(t)
	w.stop()
	app, foreign := w.app("shop", nil), &cachev1alpha1.Memcached{ObjectMeta: w.meta("shop-cache")}
	w.create(foreign, app)
	w.start()
	w.rollOut(w.deployment("shop-deploy"))
	w.awaitState(app, "Ready", "Available")
	assert.True(t, w.exists(foreign))
}

func TestAStalledCacheStallsItsApplication(t *testing.T) {
	w := newWorld(t)
	app := w.app("shop", &demov1alpha1.Cache{})
	w.create(app)
	cache := w.serve("shop-cache", "a:1")
	w.setStatus(cache, func() {
		cache.Status.Conditions = nil
		meta.SetStatusCondition(&cache.Status.Conditions, metav1.Condition{Type: "Stalled", Status: metav1.ConditionTrue, Reason: "Any", Message: "fits on no node"})
	})
	assert.Equal(t, "Memcached shop-cache: fits on no node", w.awaitState(app, "Stalled", "CacheStalled"))
}

func TestAStuckPodIsReportedUntilTheSpecChanges(t *testing.T) {
	w := newWorld(t)
	app := w.app("shop", nil)
	app.Spec.Image = "typo"
	w.create(app)
	w.startPod(w.deployment("shop-deploy").Spec.Template, cannotPull("typo"))
	message := w.awaitState(app, "Stalled", "ImagePullFailed")
	assert.Contains(t, message, `Deployment shop-deploy cannot pull "typo": check spec.image`)
	w.awaitEvents(app, corev1.EventTypeWarning, "ImagePullFailed: "+message)

	w.patch(app, `{"spec": {"image": "right"}}`)
	w.awaitState(app, "Reconciling", "RollingOut")
}
