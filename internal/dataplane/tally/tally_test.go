package tally

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
)

func prefixesOf(key []byte) (prefixes []string) {
	c := New(stats.ByPrefix)
	c.Count(&stats.Event{Key: key, Weight: 1})
	for _, prefix := range c.Sample().Prefixes {
		prefixes = append(prefixes, string(prefix.Name))
	}
	return prefixes
}

func TestAPrefixEndsWithSeparators(t *testing.T) {
	for key, want := range map[string][]string{
		"user:42":                         {"user:"},
		"App::User/42":                    {"App::", "App::User/"},
		":1:views.decorators.cache.abc":   {":1:", ":1:views.", ":1:views.decorators."},
		"d41d8cd98f00b204":                nil,
		":::":                             nil,
		strings.Repeat("x", 100) + ":one": nil,
	} {
		assert.Equal(t, want, prefixesOf([]byte(key)), key)
	}
}

func FuzzPrefixes(f *testing.F) {
	f.Add([]byte("a::\xff/_b-"))
	f.Fuzz(func(t *testing.T, key []byte) {
		prefixes := prefixesOf(key)
		require.LessOrEqual(t, len(prefixes), maxDepth)
		for _, prefix := range prefixes {
			require.True(t, strings.HasPrefix(string(key), prefix) && len(prefix) <= maxPrefix)
		}
	})
}

func TestWhatMattersSurvivesAFloodOfNamesInBoundedMemory(t *testing.T) {
	const flood = 40_000
	random, byKey, byPrefix := rand.New(rand.NewPCG(1, 2)), New(stats.ByKey), New(stats.ByPrefix)
	count := func(key string, e stats.Event) {
		e.Key, e.Weight, e.Client = []byte(key), 1, netip.AddrFrom4([4]byte{10, 0, byte(random.Uint32()), byte(random.Uint32())})
		byKey.Count(&e)
		byPrefix.Count(&e)
	}
	count("large", stats.Event{Bytes: 1 << 19})
	count("refused", stats.Event{Command: stats.Write, Outcome: stats.TooLarge})
	for i := range flood {
		count(fmt.Sprintf("%x:%x:%x:", random.Uint64(), random.Uint64(), random.Uint64()), stats.Event{Bytes: 10})
		// These come in pairs, because a name that was seen once ties with the flood, and may be forgotten with it.
		if i >= flood/2 && i%40 == 0 {
			count("late:1", stats.Event{Outcome: stats.Miss})
			count("late:1", stats.Event{Outcome: stats.Miss})
		}
		require.True(t, len(byKey.keys.tallies) <= maxKeys && len(byPrefix.prefixes.tallies) <= maxPrefixes && len(byPrefix.clients.tallies) <= maxClients)
	}

	keys := map[string]stats.Requests{}
	for _, key := range byKey.Sample().Keys {
		keys[string(key.Name)] = key.Requests
	}
	assert.Equal(t, [3]int64{1, 1, flood / 40}, [3]int64{keys["large"].Hits, keys["refused"].FailedWrites, keys["late:1"].Misses})
	sample := byPrefix.Sample()
	assert.Equal(t, "late:", string(sample.Prefixes[0].Name))
	assert.EqualValues(t, flood/40, sample.Prefixes[0].Misses)
	assert.EqualValues(t, 2+flood+flood/40, sample.All.Total())
}
