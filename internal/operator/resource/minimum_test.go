package resource

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/router"
)

func TestRoutersLimitsCoverWhatARouterAndItsSocketsCanTake(t *testing.T) {
	for _, item := range []string{"512Ki", "1Mi", "2.5Mi", "25Mi", "32Mi", "1Gi"} {
		for threads := 1; threads <= maxRouterThreads; threads++ {
			for tlsDir, fields := range map[string]string{"": "maxConnections: 1", "tls": "maxConnections: 20000, tls: {secretName: s}"} {
				cache := cacheOf(t, fmt.Sprintf("%s, maxItemSize: %s, router: {enabled: true, resources: {requests: {cpu: %d}}}", fields, item, threads))
				spec := &cache.Spec
				config := router.Config{
					WideClients: int(usualWideClients(spec)),
					MaxItemSize: int(spec.MaxItemSize.Value()), Threads: threads,
					Frontend: frontend.Config{MaxConnections: int(spec.MaxConnections), TLSDir: tlsDir},
				}
				needed := router.SoftMemoryLimit(config)
				assert.GreaterOrEqual(t, routerMinimum(spec), needed, "%s, %d threads, %s", item, threads, fields)
				derived := RouterTemplate(cache, Defaults{}).Spec.Containers[0].Resources.Limits.Memory().Value()
				assert.GreaterOrEqual(t, derived, needed+router.KernelMemory(config)+statusSockets, "%s, %d threads, %s", item, threads, fields)
			}
		}
	}
}
