package simulated_test

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// No client changes the resting keys, which only a cache with two copies has. They are enough for each pair of members to have some.
const restingKeys = 40

func (r *run) eachResting(do func(client *memcachedtest.Client, key string)) {
	if r.Copies < 2 {
		return
	}
	r.await("every slot to have a filled replica", r.Protected)
	client := memcachedtest.NewClient(r.t, r.routers[routerIPs[0].String()].dial())
	defer client.Close()
	for i := range restingKeys {
		do(client, fmt.Sprint("resting-", i))
	}
}

func (r *run) storeResting() {
	r.eachResting(func(client *memcachedtest.Client, key string) { client.Set(key, key) })
	time.Sleep(10 * pace)
}

func (r *run) checkResting() {
	r.eachResting(func(client *memcachedtest.Client, key string) {
		// The first read can meet a connection that the fault has broken.
		require.Contains(r.t, []string{r.read(client, key), r.read(client, key), r.read(client, key)}, key)
	})
}

func (r *run) read(client *memcachedtest.Client, key string) string {
	_, value, _ := client.Try("gets " + key)
	return value
}
