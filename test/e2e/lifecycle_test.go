//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

// filledCache creates a cache named "cache", stores keys on every member, and returns their addresses.
func filledCache(e *harness.Env, spec cachev1alpha1.MemcachedSpec) []string {
	e.CreateCache("cache", spec)
	servers := e.WaitReady("cache").Status.Endpoints
	e.Store(servers...)
	return servers
}

func TestSampleServesOnEveryMember(t *testing.T) {
	e := harness.New(t)
	e.Kubectl("apply", "--filename", "config/samples/cache_v1alpha1_memcached.yaml")
	e.Kubectl("wait", "memcached/memcached-sample", "--for", "condition=Ready", "--timeout", harness.Timeout.String())

	var cache cachev1alpha1.Memcached
	e.Get("memcached-sample", &cache)
	servers := []string{
		"memcached-sample-0." + e.Namespace + ".svc:11211",
		"memcached-sample-1." + e.Namespace + ".svc:11211",
		"memcached-sample-2." + e.Namespace + ".svc:11211",
	}
	require.Equal(t, servers, cache.Status.Endpoints)
	e.Store(servers...)
	assert.Equal(t, []int{harness.Keys, harness.Keys, harness.Keys}, e.Hits(servers...))

	var binding corev1.Secret
	require.NotNil(t, cache.Status.Binding)
	e.Get(cache.Status.Binding.Name, &binding)
	assert.Equal(t, strings.Join(servers, ","), string(binding.Data["servers"]))

	assert.Regexp(t, `^NAME +SIZE +READY +UP-TO-DATE +MEMORY +STATUS +AGE +FINDING\nmemcached-sample +3 +3 +3 +64Mi +\w+ +\w+ *\w*\n$`,
		e.Kubectl("get", "memcached"))
	assert.Len(t, strings.Fields(e.Kubectl("get", "pods", "--selector", cache.Status.Selector, "--output", "name")), 3)
}

func TestCacheWithoutSpecServes(t *testing.T) {
	e := harness.New(t)
	require.NoError(t, e.Apply("apiVersion: cache.example.com/v1alpha1\nkind: Memcached\nmetadata: {name: cache}"))
	servers := e.WaitReady("cache").Status.Endpoints
	e.Store(servers...)
	assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
}

func TestKubectlExplainsFieldsAndRefusals(t *testing.T) {
	e := harness.New(t)
	e.Eventually("the schema to be published", func(c *assert.CollectT) {
		text, err := e.TryKubectl("explain", "memcached.spec.memory")
		require.NoError(c, err)
		assert.Contains(c, text, "room for items")
	})
	err := e.Apply("apiVersion: cache.example.com/v1alpha1\nkind: Memcached\nmetadata: {name: cache}\nspec: {memory: 512m}")
	assert.ErrorContains(t, err, "spec.memory")
	assert.ErrorContains(t, err, "write mebibytes as 64Mi")
}

func TestSettingsReachMemcached(t *testing.T) {
	e := harness.New(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{
		ContainerPort: 12345,
		Memory:        new(resource.MustParse("32Mi")),
		MaxItemSize:   new(resource.MustParse("2Mi")),
		Threads:       2,
		ExtraArgs:     []string{"-R", "50"},
	})
	assert.Subset(t, e.Stats(servers[0]), map[string]string{
		"tcpport": "12345", "udpport": "0", "maxbytes": "33554432", "item_size_max": "2097152", "num_threads": "2", "reqs_per_event": "50",
	})
}

func TestScalingRestartsNoSurvivor(t *testing.T) {
	e := harness.New(t)
	scale := func(size string) []string {
		e.Kubectl("scale", "memcached/cache", "--replicas", size)
		return e.WaitReady("cache").Status.Endpoints
	}
	filledCache(e, cachev1alpha1.MemcachedSpec{Size: new(int32(2)), ResizePolicy: cachev1alpha1.ResizeKeep})
	before := e.PodNames("cache")

	assert.Equal(t, []int{harness.Keys, harness.Keys, 0}, e.Hits(scale("3")...))
	assert.Equal(t, before, e.PodNames("cache")[:2])

	var service corev1.Service
	e.Get("cache-1", &service)
	pods := e.Pods("cache")
	servers := scale("1")
	e.WaitGone(&service)
	e.WaitGone(&pods[1])
	e.WaitGone(&pods[2])
	assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
	assert.Equal(t, before[:1], e.PodNames("cache"))

	assert.Empty(t, scale("0"))
	e.WaitGone(&pods[0])
}

func TestReplacedPodKeepsItsMembersAddress(t *testing.T) {
	e := harness.New(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{Size: new(int32(2))})
	var service corev1.Service
	e.Get("cache-1", &service)
	// Clients such as gomemcache resolve a name once.
	resolved := service.Spec.ClusterIP + ":11211"

	e.Delete(&e.Pods("cache")[1])
	e.WaitMember("cache", 1)

	assert.Equal(t, []int{harness.Keys, 0}, e.Hits(servers...))
	e.Store(resolved)
	assert.Equal(t, "100", e.Stats(servers[1])["curr_items"])
}

func TestDeletedObjectsComeBack(t *testing.T) {
	e := harness.New(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{Size: new(int32(2))})
	pods := e.Pods("cache")
	objects := []string{"service/cache-0", "service/cache-members", "secret/cache-binding", "pdb/cache-memcached", "deployment/cache-1"}

	e.Kubectl(append([]string{"delete", "--wait=false"}, objects...)...)
	e.WaitGone(&pods[1])
	e.WaitMember("cache", 1)
	e.Eventually("every object", func(c *assert.CollectT) {
		_, err := e.TryKubectl(append([]string{"get"}, objects...)...)
		assert.NoError(c, err)
	})
	assert.Equal(t, []int{harness.Keys, 0}, e.Hits(servers...))
}

func TestEditedFieldsAreRepaired(t *testing.T) {
	e := harness.New(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{})
	var service corev1.Service
	var deployment appsv1.Deployment
	e.Get("cache-0", &service)
	e.Get("cache-0", &deployment)
	wantedService, wantedDeployment := service.Spec.DeepCopy(), deployment.Spec.DeepCopy()

	e.Update(&service, func() { service.Spec.Selector["cache.example.com/member"] = "7" })
	e.Update(&deployment, func() {
		deployment.Spec.Replicas = new(int32(0))
		deployment.Spec.Template.Spec.Containers[0].Args = []string{"-m", "8"}
	})

	e.Eventually("the repair", func(c *assert.CollectT) {
		require.NoError(c, e.Client.Get(t.Context(), e.Key("cache-0"), &service))
		require.NoError(c, e.Client.Get(t.Context(), e.Key("cache-0"), &deployment))
		assert.Equal(c, wantedService, &service.Spec)
		assert.Equal(c, wantedDeployment, &deployment.Spec)
		assert.Equal(c, deployment.Generation, deployment.Status.ObservedGeneration)
	})
	e.WaitMember("cache", 0)
	assert.Equal(t, "67108864", e.Stats(servers[0])["maxbytes"])
}
