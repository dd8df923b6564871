//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

// cacheWithAnEvictedPod has the kubelet evict the first pod of "cache", which then stays listed.
func cacheWithAnEvictedPod(t *testing.T, e *harness.Env) {
	require.NoError(t, e.Apply(`
apiVersion: cache.example.com/v1alpha1
kind: Memcached
metadata: {name: cache}
spec:
  extraVolumes: [{name: logs, emptyDir: {sizeLimit: 1Mi}}]
  extraContainers:
  - name: side
    image: `+harness.BusyboxImage+`
    command: [sh, -c, "trap exit TERM; sleep 3000 & wait"]
    volumeMounts: [{name: logs, mountPath: /logs}]
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
`))
	e.WaitReady("cache")
	e.Kubectl("exec", "deployment/cache-0", "--container", "side", "--", "dd", "if=/dev/zero", "of=/logs/big", "bs=1M", "count=4")
	e.Eventually("the eviction and a replacement", func(c *assert.CollectT) {
		pods := e.Pods("cache")
		assert.True(c, len(pods) == 2 && slices.ContainsFunc(pods, func(p corev1.Pod) bool { return harness.Serving(&p) }) &&
			slices.ContainsFunc(pods, harness.Ended))
	})
	e.WaitReady("cache")
}

func TestRolloutDoesNotWaitForAnEvictedPod(t *testing.T) {
	e := harness.New(t)
	cacheWithAnEvictedPod(t, e)

	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Threads = 2 })

	assert.Equal(t, "2", e.Stats(e.WaitReady("cache").Status.Endpoints[0])["threads"])
}

func TestTurningWarmHandoverOffDoesNotWaitForTheGracePeriod(t *testing.T) {
	e := harness.New(t)
	filledCache(e, cachev1alpha1.MemcachedSpec{WarmHandover: &cachev1alpha1.WarmHandover{Enabled: true, LingerSeconds: 3600}})

	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.WarmHandover.Enabled = false })

	e.WaitReady("cache")
	assert.Empty(t, e.WaitMember("cache", 0).Spec.InitContainers)
}

func TestHandoverOutlivesTheDeletionOfItsSecret(t *testing.T) {
	e := harness.New(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{WarmHandover: briefHandover()})

	e.Delete(&corev1.Secret{ObjectMeta: e.Meta("cache-handover")})
	replaceWarm(e, "cache")

	assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
}

func TestRolloutWithRoomForOneMorePodNeverStalls(t *testing.T) {
	e := harness.New(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{Size: new(int32(2)), WarmHandover: warmHandover()})
	limit(t, e, "client-members-and-one", corev1.ResourcePods, "4")
	pods := e.Pods("cache")

	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Threads = 2 })

	e.WaitCondition("cache", cachev1alpha1.ConditionReconciling, metav1.ConditionTrue, "cache-0 waits for an old pod to go and make room")
	waitReplaced(e, pods)
	assert.Equal(t, []int{harness.Keys, harness.Keys}, e.Hits(servers...))
	var stalls corev1.EventList
	require.NoError(t, e.Client.List(t.Context(), &stalls, client.InNamespace(e.Namespace), client.MatchingFields{"reason": cachev1alpha1.ReasonNoRoomForHandover}))
	assert.Empty(t, stalls.Items)
}

func TestPodDeletedWithNoRoomIsReportedAsCold(t *testing.T) {
	e := harness.New(t)
	filledCache(e, cachev1alpha1.MemcachedSpec{WarmHandover: briefHandover()})
	limit(t, e, "client-and-member", corev1.ResourcePods, "2")

	e.Delete(e.WaitMember("cache", 0), client.GracePeriodSeconds(10))

	assert.Contains(t, waitEvents(t, e, cachev1alpha1.ReasonColdHandover, 1)[0], "the old pod was gone")
}

func TestCacheIsNotReadyWhileAnOldPodAdmitsClientsWithNoLogin(t *testing.T) {
	e := harness.New(t)
	filledCache(e, cachev1alpha1.MemcachedSpec{WarmHandover: warmHandover()})
	old := e.WaitMember("cache", 0)
	e.Create(&corev1.Secret{ObjectMeta: e.Meta("login"), StringData: map[string]string{"username": "app", "password": "secret"}})

	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Auth = &cachev1alpha1.Auth{SecretName: "login"} })

	e.WaitCondition("cache", cachev1alpha1.ConditionReady, metav1.ConditionFalse, "old pod "+old.Name+" still serves clients")
	e.WaitReady("cache")
	if err := e.Client.Get(t.Context(), e.Key(old.Name), old); err == nil {
		assert.NotEqual(t, corev1.PodRunning, old.Status.Phase)
	}
}

func TestFullCacheKeepsItsHotSetInHalfTheMemory(t *testing.T) {
	e := harness.New(t)
	e.CreateCache("cache", cachev1alpha1.MemcachedSpec{WarmHandover: briefHandover()})
	server, pods := e.WaitReady("cache").Status.Endpoints[0], e.Pods("cache")
	require.Equal(t, "100\n", e.ClientPod().Run(harness.CacheClient, "hot-set", "fill", server))
	require.NotEqual(t, "0", e.Stats(server)["evictions"], "the cache is full")

	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Memory = new(resource.MustParse("32Mi")) })
	waitReplaced(e, pods)

	assert.Contains(t, waitEvents(t, e, cachev1alpha1.ReasonWarmHandover, 1)[0], fmt.Sprintf("took over %s items", e.Stats(server)["curr_items"]))
	kept := strings.TrimSpace(e.ClientPod().Run(harness.CacheClient, "hot-set", "check", server))
	t.Logf("%s%% of the hot set is left", kept)
	assert.GreaterOrEqual(t, wholeNumber(t, kept), int64(99))
	assert.NotEqual(t, "0", e.Stats(server)["evictions"], "the later writes")
}
