package transfer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/relay/memcached"
)

const chunk = 64 << 10

// A listed item is in the one slab class, and was last used age seconds ago.
type listed struct {
	key  string
	age  int64
	read bool
	size int64
}

func rank(t *testing.T, lags map[int]int64, items ...listed) *ranking {
	r := newRanking(t.TempDir(), map[int]int64{1: chunk}, lags)
	t.Cleanup(r.close)
	for _, i := range items {
		require.NoError(t, r.add(&memcached.Entry{Key: []byte(i.key), LastUsed: r.now.Unix() - i.age, Read: i.read, Class: 1, Size: i.size}))
	}
	return r
}

func collect(t *testing.T, keys memcached.Keys) (all []string) {
	require.NoError(t, keys(func(key []byte) error {
		all = append(all, string(key))
		return nil
	}))
	return all
}

var mixed = []listed{
	{key: "read lately", age: 1, read: true},
	{key: "unread and old", age: 1 << 30},
	{key: "read long ago", age: 3600, read: true},
	{key: "from the future", age: -5},
	{key: "unread", age: 60},
}

func TestAnItemThatWasReadOutranksAnyThatWasNot(t *testing.T) {
	r := rank(t, nil, mixed...)

	assert.Equal(t, []string{"unread and old", "unread", "from the future", "read long ago", "read lately"}, collect(t, r.leastFirst()))
	assert.Equal(t, []string{"read lately", "read long ago"}, collect(t, r.readFirst()))
}

func TestAnItemThatIsOlderThanItsClasssLagRanksByAgeAlone(t *testing.T) {
	r := rank(t, map[int]int64{1: 600}, mixed...)

	assert.Equal(t, []string{"unread and old", "read long ago", "unread", "from the future", "read lately"}, collect(t, r.leastFirst()))
	assert.Equal(t, []string{"read lately"}, collect(t, r.readFirst()))
}

func TestAnItemCountsAsTheChunksThatItTakes(t *testing.T) {
	assert.EqualValues(t, chunk, rank(t, nil, listed{key: "small", size: 100}).bytes())
	assert.EqualValues(t, 9*chunk, rank(t, nil, listed{key: "large", size: 8 * chunk}).bytes())
}

func TestASmallerReceiverIsSentTheBestItemsThatFit(t *testing.T) {
	const perPage = memcached.PageSize / chunk
	var items []listed
	for i := range 4 * perPage {
		items = append(items, listed{key: fmt.Sprint("o", i), age: 3600}, listed{key: fmt.Sprint("n", i)}, listed{key: fmt.Sprint("r", i), read: true})
	}
	r := rank(t, nil, items...)

	// The class wastes one page, so there is room for the four of the read items, and for one more.
	r.fit(6 * memcached.PageSize)

	kept := map[string]int{}
	for _, key := range collect(t, r.leastFirst()) {
		kept[key[:1]]++
	}
	assert.Equal(t, map[string]int{"r": 4 * perPage, "n": perPage}, kept)
}
