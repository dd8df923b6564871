//go:build e2e && faults

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func TestFaultHungMemcachedIsRestartedInItsPod(t *testing.T) {
	for name, spec := range map[string]cachev1alpha1.MemcachedSpec{
		"plain": {}, "warm": {WarmHandover: briefHandover()}, "routed": {Router: &cachev1alpha1.Router{Enabled: true, Replicas: new(int32(1))}},
	} {
		t.Run(name, func(t *testing.T) {
			e := harness.New(t)
			servers := filledCache(e, spec)
			pod := e.WaitMember("cache", 0)

			hang(e, *pod, "memcached")
			assert.Contains(t, waitEvents(t, e, cachev1alpha1.ReasonContainerExited, 1)[0], "container memcached of pod "+pod.Name+" was killed")

			e.Eventually("the Service to lead to the new memcached", func(c *assert.CollectT) {
				_, err := e.ClientPod().Try(append([]string{harness.CacheClient, "read", "1"}, servers...)...)
				require.NoError(c, err)
			})
			e.WaitReady("cache")
			assert.Equal(t, []int{0}, e.Hits(servers...))
			e.Store(servers...)
			assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
			assert.Equal(t, []string{pod.Name}, e.PodNames("cache"))
		})
	}
}
