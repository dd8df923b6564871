package resource

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// specOf lays YAML fields over the CRD's defaults.
func specOf(t *testing.T, fields string) *cachev1alpha1.MemcachedSpec {
	t.Helper()
	var spec cachev1alpha1.MemcachedSpec
	for _, text := range []string{"containerPort: 11211, memory: 64Mi, maxItemSize: 1Mi, threads: 4, maxConnections: 1024", fields} {
		require.NoError(t, yaml.UnmarshalStrict([]byte("{"+text+"}"), &spec))
	}
	return &spec
}

func TestMemoryIsDerivedAndNeverContradictsTheUser(t *testing.T) {
	for fields, want := range map[string]string{
		"":                                      "398Mi 796Mi",
		"threads: 1":                            "398Mi 795Mi",
		"memory: 1Gi":                           "1308Mi 1916Mi",
		"maxConnections: 16384, threads: 16":    "1151Mi 2302Mi",
		"threads: 1, extraArgs: ['-f 1.1']":     "410Mi 819Mi",
		"extraArgs: ['-o hashpower=24']":        "462Mi 924Mi",
		"resources: {limits: {memory: 128Mi}}":  "128Mi 128Mi",
		"resources: {limits: {memory: 1Gi}}":    "188Mi 1Gi",
		"resources: {requests: {memory: 70Mi}}": "70Mi 796Mi",
		"resources: {requests: {memory: 1Gi}}":  "1Gi 1Gi",
		"warmHandover: {enabled: true}":         "214Mi 428Mi",
	} {
		got := memcachedContainer(specOf(t, fields), Defaults{}).Resources
		assert.Equal(t, want, got.Requests.Memory().String()+" "+got.Limits.Memory().String(), fields)
	}
}

func TestBoundedSocketsMakeAPlainCacheCheaper(t *testing.T) {
	const in, out = "{name: net.ipv4.tcp_rmem, value: 4096 65536 65536}", "{name: net.ipv4.tcp_wmem, value: 4096 16384 65536}"
	for sysctls, want := range map[string]string{in + ", " + out: "396Mi", in: "796Mi", in + ", {name: net.ipv4.tcp_wmem, value: many}": "796Mi"} {
		got := memcachedContainer(specOf(t, "podSecurityContext: {sysctls: ["+sysctls+"]}"), Defaults{}).Resources
		assert.Equal(t, want, got.Limits.Memory().String(), sysctls)
	}
}

func TestReplyBuffersStayWithinTheUsersLimit(t *testing.T) {
	for fields, want := range map[string]int64{
		"": 256, "threads: 16": 1024, "threads: 64": 1024,
		"resources: {limits: {memory: 128Mi}}": 48, "resources: {limits: {memory: 256Mi}}": 116, "resources: {limits: {memory: 8Gi}}": 256,
	} {
		assert.Equal(t, want, replyBuffers(specOf(t, fields))/mebibyte, fields)
	}
}

func TestRelaysHeapLeavesRoomForSocketBuffers(t *testing.T) {
	for fields, want := range map[string]string{
		"":                     "176Mi 352Mi, heap 60Mi",
		"tls: {secretName: s}": "208Mi 416Mi, heap 108Mi",
		"relayResources: {limits: {memory: 40Mi}}":  "40Mi 40Mi, heap 30Mi",
		"relayResources: {limits: {memory: 200Mi}}": "80Mi 200Mi, heap 60Mi",
		"relayResources: {limits: {memory: 1Gi}}":   "80Mi 1Gi, heap 564Mi",
	} {
		cache := &cachev1alpha1.Memcached{Spec: *specOf(t, "auth: {secretName: s}, "+fields)}
		c := relayContainer(cache, Defaults{}, &corev1.PodSpec{})
		require.Equal(t, "GOMEMLIMIT", c.Env[0].Name)
		heap, err := strconv.Atoi(c.Env[0].Value)
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprintf("%s %s, heap %dMi", c.Resources.Requests.Memory(), c.Resources.Limits.Memory(), heap/mebibyte), fields)
	}
}

func TestGracePeriodFollowsTheCachesSize(t *testing.T) {
	const lingering = "warmHandover: {enabled: true, lingerSeconds: 90}"
	for fields, want := range map[string]int64{"memory: 8Gi": 5, lingering: 154, lingering + ", memory: 8Gi": 630} {
		assert.Equal(t, want, graceSeconds(specOf(t, fields)), fields)
	}
}

func TestARoutedCacheIsSizedForTheConnectionsThatItHas(t *testing.T) {
	for fields, want := range map[string]string{
		"router: {enabled: true}":                                  "memcached 100Mi 188Mi, relay 34Mi 68Mi, router 72Mi 144Mi",
		"router: {enabled: true, replicas: 64, copies: 2}":         "memcached 100Mi 188Mi, relay 34Mi 68Mi, router 72Mi 144Mi",
		"router: {enabled: true}, maxConnections: 16384":           "memcached 100Mi 188Mi, relay 34Mi 68Mi, router 537Mi 1074Mi",
		"router: {enabled: true}, memory: 8Gi":                     "memcached 9583Mi 9671Mi, relay 34Mi 68Mi, router 72Mi 144Mi",
		"router: {enabled: true}, tls: {}":                         "memcached 100Mi 188Mi, relay 38Mi 76Mi, router 99Mi 198Mi",
		"router: {enabled: true, resources: {requests: {cpu: 4}}}": "memcached 142Mi 284Mi, relay 67Mi 134Mi, router 120Mi 240Mi",
	} {
		cache := cacheOf(t, fields)
		member, sizes := Template(cache, Defaults{}).Spec, map[string]string{}
		for _, c := range slices.Concat(member.InitContainers, member.Containers, RouterTemplate(cache, Defaults{}).Spec.Containers) {
			sizes[c.Name] = fmt.Sprintf("%s %s %s", c.Name, c.Resources.Requests.Memory(), c.Resources.Limits.Memory())
		}
		assert.Equal(t, want, sizes[MemcachedContainer]+", "+sizes[RelayContainer]+", "+sizes[RouterContainer], fields)
	}
}

func TestMemoryBeyondARoutersDerivedLimitWidensMoreSockets(t *testing.T) {
	for limits, want := range map[string]string{"": "64", "memory: 100Mi": "64", "memory: 150Mi": "128", "memory: 1Gi": "1024"} {
		cache := cacheOf(t, "router: {enabled: true, resources: {limits: {"+limits+"}}}")
		assert.Contains(t, RouterTemplate(cache, Defaults{}).Spec.Containers[0].Args, "--wide-connections="+want, limits)
	}
}
