package replication_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// A skewed load reads keys of which a few are busy, and stores those that miss. The cache holds a twentieth of them.
type skewed struct {
	client *memcachedtest.Client
	keys   *rand.Zipf
}

var skewedValue = strings.Repeat("v", 2000)

// run returns the share of the reads that hit. If it does not store, it leaves the cache as it has found it.
func (s skewed) run(t *testing.T, reads int, stores bool) float64 {
	const depth = 100
	hits := 0
	// The relays and memcached's LRU go by the clock, so the cache must take seconds to turn over, and not a moment.
	pace := time.Tick(4 * time.Millisecond)
	for range reads / depth {
		var keys []uint64
		var gets, sets strings.Builder
		for i := range depth {
			keys = append(keys, s.keys.Uint64())
			fmt.Fprintf(&gets, "mg key-%d s\r\n", keys[i])
		}
		s.client.Send(gets.String())
		for _, key := range keys {
			line, err := s.client.Line()
			require.NoError(t, err)
			if line != "EN" {
				hits++
			} else if stores {
				fmt.Fprintf(&sets, "set key-%d 0 0 %d noreply\r\n%s\r\n", key, len(skewedValue), skewedValue)
			}
		}
		require.Equal(t, "MN", s.client.Ask(sets.String()+"mn"))
		<-pace
	}
	return float64(hits) / float64(reads)
}

func TestAFailoverInAFullCacheKeepsTheHitRateOfASkewedLoad(t *testing.T) {
	t.Parallel()
	c := startCache(t, 3, cachetest.Options{MemcachedArgs: []string{"--memory-limit=8"}})
	load := func(seed uint64) skewed {
		return skewed{c.router.Client(), rand.NewZipf(rand.New(rand.NewPCG(seed, 0)), 1.01, 10, 100_000)}
	}
	load(1).run(t, 80_000, true)
	c.AwaitProtected()
	for _, p := range c.Pods() {
		direct := p.Memcached.Client()
		require.Greater(t, direct.Stat("stats", "evictions"), 3*direct.Stat("stats", "curr_items"), "the cache has turned over")
	}
	before := load(2).run(t, 10_000, false)

	c.failOver(0)

	// Other draws than those before, which have made their keys look busy.
	after := load(3).run(t, 10_000, false)
	t.Logf("the hit rate was %.3f, and is %.3f", before, after)
	assert.Greater(t, after, before-0.02)
}
