package replication_test

import (
	"bufio"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/history"
)

// A model that allows misses would pass a cache that loses everything. These keys, which no client changes, show what is kept.
const (
	restingKeys = 1000
	restingTTL  = 3600
)

// A cache has two copies, real memcached and a router.
type cache struct {
	*cachetest.Cache
	t      *testing.T
	router *cachetest.Router
	// load is nil until the cache is made busy.
	load *history.Workload
}

func startCache(t *testing.T, size int, options cachetest.Options) *cache {
	options.Copies = cmp.Or(options.Copies, 2)
	c := &cache{Cache: cachetest.Start(t, size, options), t: t}
	c.router = c.StartRouter(router.Config{})
	c.awaitCopies()
	return c
}

func (c *cache) awaitCopies() {
	if c.Copies == 2 {
		c.AwaitProtected()
	}
}

// startBusyCache adds the resting keys, and clients whose history is checked.
func startBusyCache(t *testing.T, size int, options cachetest.Options) *cache {
	c := startCache(t, size, options)
	c.storeResting()
	c.awaitCopies()
	c.load = history.Start(t, history.Cache{Lost: cachetest.LostWrite, NoNeighbour: true, Addresses: func() []string { return []string{c.router.Address} }})
	c.load.GoOn(100)
	return c
}

// storeResting gives each key its number as flags, and every other key a TTL.
func (c *cache) storeResting() {
	var requests strings.Builder
	for i := range restingKeys {
		value := fmt.Sprint("value-", i)
		fmt.Fprintf(&requests, "set resting-%d %d %d %d noreply\r\n%s\r\n", i, i, i%2*restingTTL, len(value), value)
	}
	client := c.router.Client()
	client.Send(requests.String())
	require.Equal(c.t, "MN", client.Ask("mn"))
}

// resting counts the keys that are kept, each of which must have its value, its flags and its TTL.
func (c *cache) resting() int {
	c.t.Helper()
	missing := make([]int, restingKeys)
	for i := range missing {
		missing[i] = i
	}
	// A read also misses if the router loses its connection, as it may on a starved machine.
	for range 3 {
		c.router.AwaitServed(slots.Count)
		missing = c.missing(missing)
	}
	return restingKeys - len(missing)
}

func (c *cache) missing(keys []int) (missing []int) {
	client := c.router.Client()
	defer client.Close()
	var requests strings.Builder
	for _, i := range keys {
		fmt.Fprintf(&requests, "mg resting-%d v f t\r\n", i)
	}
	client.Send(requests.String())
	for _, i := range keys {
		line, err := client.Line()
		require.NoError(c.t, err)
		if line == "EN" {
			missing = append(missing, i)
			continue
		}
		value, err := client.Line()
		require.NoError(c.t, err)
		head, ttl, _ := strings.Cut(line, " t")
		require.Equal(c.t, fmt.Sprintf("VA %d f%d value-%d", len(value), i, i), head+" "+value)
		seconds, _ := strconv.Atoi(ttl)
		if i%2 == 0 {
			require.Equal(c.t, -1, seconds)
		} else {
			// Each copy of an item can add up to two seconds, and the test takes some.
			require.InDelta(c.t, restingTTL-280, seconds, 300)
		}
	}
	return missing
}

// lose ends a member's pod for good, as the loss of a node does once the pod has been evicted.
func (c *cache) lose(p *cachetest.Pod) {
	p.Kill()
	p.Server.Kill()
	c.Unlist(p)
}

// failOver loses a member, and returns when the others serve its slots.
func (c *cache) failOver(ordinal int) {
	c.t.Helper()
	c.lose(c.Member(ordinal))
	c.awaitFailover(ordinal)
}

func (c *cache) awaitFailover(ordinal int) {
	c.t.Helper()
	await.Condition(c.t, "a failover", func() bool { return !c.Record().Has(ordinal) && !c.Record().FailingOver() })
	c.router.AwaitServed(slots.Count)
}

// heal gives the cache new pods for those that it has lost, and returns when it is protected again.
func (c *cache) heal(size int) {
	c.t.Helper()
	c.SetSize(size)
	c.AwaitProtected()
}

// check ends the clients, and requires that they have seen no old value and that no resting key is lost.
func (c *cache) check(lossy bool) {
	c.t.Helper()
	c.load.GoOn(150)
	c.load.Check(lossy)
	assert.Equal(c.t, restingKeys, c.resting())
}

// metric adds up a series, named without its prefix, over the pods.
func (c *cache) metric(series string) (sum float64) {
	for _, p := range c.Pods() {
		for lines := bufio.NewScanner(strings.NewReader(p.Metrics())); lines.Scan(); {
			if text, is := strings.CutPrefix(lines.Text(), "memcached_relay_"+series+" "); is {
				value, _ := strconv.ParseFloat(text, 64)
				sum += value
			}
		}
	}
	return sum
}

// replicaOf returns the ordinal of a key's replica.
func replicaOf(record slots.Record, key string) int {
	for _, replica := range record.Replicas {
		if replica.Slots.Has(slots.Of([]byte(key))) {
			return replica.Ordinal
		}
	}
	return -1
}

// keyOf returns a key that one member serves and another is the replica of.
func keyOf(record slots.Record, primary, replica int, prefix string) string {
	some := record.Owned(primary).Intersect(record.Replicated(replica))
	for i := 0; !some.Empty(); i++ {
		if key := fmt.Sprint(prefix, i); some.Has(slots.Of([]byte(key))) {
			return key
		}
	}
	panic(fmt.Sprintf("member %d is no replica of member %d", replica, primary))
}
