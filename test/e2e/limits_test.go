//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func wholeNumber(t require.TestingT, text string) int64 {
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	require.NoError(t, err)
	return number
}

func assertUndisturbed(t *testing.T, e *harness.Env, before *corev1.Pod) {
	t.Helper()
	var pod corev1.Pod
	e.Get(before.Name, &pod)
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		assert.Zero(t, container.RestartCount, "restarts of %s, last %v", container.Name, container.LastTerminationState.Terminated)
	}
	assert.Equal(t, before.Status.Conditions, pod.Status.Conditions)
}

func memcachedsPeak(t *testing.T, e *harness.Env, pod *corev1.Pod) int64 {
	return wholeNumber(t, e.Kubectl("exec", pod.Name, "--container", "memcached", "--", "sh", "-c",
		"cat /sys/fs/cgroup/memory.peak 2>/dev/null || cat /sys/fs/cgroup/memory/memory.max_usage_in_bytes"))
}

// queuedInSockets is the bytes that wait in a pod's TCP sockets, in both directions.
func queuedInSockets(t *testing.T, e *harness.Env, pod *corev1.Pod) (bytes int64) {
	table := e.Kubectl("exec", pod.Name, "--container", "memcached", "--", "cat", "/proc/net/tcp", "/proc/net/tcp6")
	for line := range strings.Lines(table) {
		var out, in int64
		if _, err := fmt.Sscanf(strings.Fields(line)[4], "%x:%x", &out, &in); err == nil {
			bytes += out + in
		}
	}
	require.Positive(t, bytes)
	return bytes
}

func TestFullConnectionTableRestartsNothing(t *testing.T) {
	e := harness.New(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{MaxConnections: 20})
	pod := e.WaitMember("cache", 0)

	crowd := e.ClientPod().Start(harness.CacheClient, "crowd", servers[0])
	assert.GreaterOrEqual(t, wholeNumber(t, crowd.Line()), int64(20), "clients served at once")

	// memcached counts each probe as a refused connection, which tells when all have had their chance to fail.
	var probes []*corev1.Probe
	var seconds int32
	for _, probe := range []*corev1.Probe{pod.Spec.Containers[0].ReadinessProbe, pod.Spec.Containers[0].LivenessProbe} {
		if probe != nil {
			probes = append(probes, probe)
			seconds = max(seconds, probe.InitialDelaySeconds+probe.PeriodSeconds*(probe.FailureThreshold+1))
		}
	}
	require.NotEmpty(t, probes)
	refused := int64(1)
	for _, probe := range probes {
		refused += int64(seconds / probe.PeriodSeconds)
	}
	e.Eventually("the probes to be refused", func(c *assert.CollectT) {
		crowd.Send("")
		assert.GreaterOrEqual(c, wholeNumber(c, crowd.Line()), refused)
	})
	crowd.Stop()

	assertUndisturbed(t, e, pod)
	assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
}

func TestFullCacheFitsTheDerivedMemoryRequest(t *testing.T) {
	for _, c := range []struct {
		name, memory string
		connections  int32
	}{
		{"smallest", "2Mi", 1},
		{"default", "64Mi", 1024},
		// The hash table doubles just below 150Mi, and few connections leave no slack in their term.
		{"hash-table", "150Mi", 1},
		{"connections", "2Mi", 4096},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := harness.New(t)
			memory := resource.MustParse(c.memory)
			e.CreateCache("cache", cachev1alpha1.MemcachedSpec{Memory: &memory, MaxConnections: c.connections})
			servers := e.WaitReady("cache").Status.Endpoints
			pod := e.WaitMember("cache", 0)

			load := e.ClientPod().Start(harness.CacheClient, "fill", servers[0])
			var connections, evictions int32
			_, err := fmt.Sscan(load.Line(), &connections, &evictions)
			require.NoError(t, err)
			peak := memcachedsPeak(t, e, pod)
			load.Stop()

			// The limit has room for large multi-gets on top.
			request := pod.Spec.Containers[0].Resources.Requests.Memory().Value()
			t.Logf("memory %s, %d connections: peak %.1f MiB, request %.1f MiB", c.memory, connections, float64(peak)/(1<<20), float64(request)/(1<<20))
			assert.GreaterOrEqual(t, connections, c.connections)
			assert.Positive(t, evictions)
			assert.Greater(t, peak, memory.Value())
			assert.Less(t, peak, request)
			assertUndisturbed(t, e, pod)
		})
	}
}

func TestClientsThatDoNotReadCostNoKeys(t *testing.T) {
	for name, warm := range map[string]bool{"direct": false, "relay": true} {
		t.Run(name, func(t *testing.T) {
			e := harness.New(t)
			servers := filledCache(e, cachev1alpha1.MemcachedSpec{WarmHandover: &cachev1alpha1.WarmHandover{Enabled: warm}})
			pod := e.WaitMember("cache", 0)

			load := e.ClientPod().Start(harness.CacheClient, "stall", servers[0])
			stalled := wholeNumber(t, load.Line())
			assert.Greater(t, stalled, int64(1000), "stalled clients")
			// Only cgroup v2 would kill a container for these, so they are checked against the figures that the limits count.
			each := queuedInSockets(t, e, pod) / stalled >> 10
			t.Logf("each stalled client has %d KiB in the kernel", each)
			assert.Less(t, each, map[bool]int64{false: 624, true: 224}[warm])
			assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
			t.Logf("memcached's peak: %d MiB", memcachedsPeak(t, e, pod)>>20)
			load.Stop()

			assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
			assertUndisturbed(t, e, pod)
		})
	}
}

// `make bench-memory` measures the peaks, with what cgroup v1 does not count here.
func TestAFloodRestartsNoContainerOfARoutedCache(t *testing.T) {
	e := harness.NewAlone(t)
	servers := filledCache(e, cachev1alpha1.MemcachedSpec{Router: &cachev1alpha1.Router{Enabled: true, Replicas: new(int32(1))}})
	var pods corev1.PodList
	require.NoError(t, e.Client.List(t.Context(), &pods, client.InNamespace(e.Namespace), client.MatchingLabels{"app.kubernetes.io/instance": "cache"}))
	require.Len(t, pods.Items, 2)

	assert.Greater(t, wholeNumber(t, e.ClientPod().Run(harness.CacheClient, "flood", servers[0])), int64(1000), "clients")

	e.Eventually("the router to have room again", func(c *assert.CollectT) {
		_, err := e.ClientPod().Try(harness.CacheClient, "multiget", "1000", servers[0])
		assert.NoError(c, err)
	})
	assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
	for _, pod := range pods.Items {
		assertUndisturbed(t, e, &pod)
	}
}

// OpenShift gives each pod a user ID like this one, which no image knows, and the group 0.
const arbitraryUser = 1000680000

func TestCacheRunsUnderAnArbitraryUser(t *testing.T) {
	for name, spec := range map[string]cachev1alpha1.MemcachedSpec{
		"plain":    {},
		"sidecars": {WarmHandover: &cachev1alpha1.WarmHandover{Enabled: true}, Monitoring: &cachev1alpha1.Monitoring{Enabled: true}},
	} {
		t.Run(name, func(t *testing.T) {
			e := harness.New(t)
			spec.PodSecurityContext = &corev1.PodSecurityContext{
				RunAsUser: new(int64(arbitraryUser)), RunAsGroup: new(int64(0)), FSGroup: new(int64(arbitraryUser)),
			}
			servers := filledCache(e, spec)
			assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
			user := e.Kubectl("exec", e.WaitMember("cache", 0).Name, "--container", "memcached", "--", "id", "-u")
			assert.EqualValues(t, arbitraryUser, wholeNumber(t, user))
		})
	}
}

func TestLargeMultiGetsAreAnswered(t *testing.T) {
	for name, spec := range map[string]cachev1alpha1.MemcachedSpec{
		"direct": {}, "direct-16-threads": {Threads: 16},
		"relay": {WarmHandover: briefHandover()}, "relay-16-threads": {Threads: 16, WarmHandover: briefHandover()},
	} {
		t.Run(name, func(t *testing.T) {
			e := harness.New(t)
			server := filledCache(e, spec)[0]
			pod := e.WaitMember("cache", 0)

			assert.Equal(t, "50000\n", e.ClientPod().Run(harness.CacheClient, "multiget", "50000", server))

			slow := e.ClientPod().Start(harness.CacheClient, "slow-gets", "100", server)
			require.Equal(t, "100", slow.Line())
			assert.Equal(t, "1000\n", e.ClientPod().Run(harness.CacheClient, "multiget", "1000", server))
			t.Logf("memcached's peak: %d MiB", memcachedsPeak(t, e, pod)>>20)
			slow.Stop()
			assertUndisturbed(t, e, pod)
		})
	}
}
