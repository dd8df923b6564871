package router_test

import (
	"flag"
	"fmt"
	"testing"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/cachetest"
)

var seeds = flag.Uint64("seeds", 12, "how many generated conversations of each kind to compare")

// An endpoint is a running router, and the cache behind it.
type endpoint struct {
	*cachetest.Router
	*cachetest.Cache
	t *testing.T
}

// start gives a router with two event loops, before three members.
func start(t *testing.T) *endpoint {
	return startRouter(t, cachetest.Start(t, 3, cachetest.Options{}), router.Config{Threads: 2})
}

func startRouter(t *testing.T, cluster *cachetest.Cache, config router.Config) *endpoint {
	return &endpoint{cluster.StartRouter(config), cluster, t}
}

// keyOf returns a key that a member owns.
func (e *endpoint) keyOf(ordinal int) string { return e.keyWithPrefix("own-", ordinal) }

func (e *endpoint) keyWithPrefix(prefix string, ordinal int) string {
	for owned, n := e.Record().Owned(ordinal), 0; ; n++ {
		if key := fmt.Sprint(prefix, n); owned.Has(slots.Of([]byte(key))) {
			return key
		}
	}
}
