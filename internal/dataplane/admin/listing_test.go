package admin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/wire"
)

func TestAListingKeepsTheSameItemsAsASortOfAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		request := stats.ItemsRequest{Limit: 1 + random.IntN(8), Largest: random.IntN(2) == 0}
		listing, all := Listing{Request: &request}, []stats.Item{}
		for _, i := range random.Perm(1 + random.IntN(60)) {
			all = append(all, stats.Item{Key: fmt.Append(nil, i), Bytes: random.Int64N(10)})
			listing.Add(all[len(all)-1])
			require.LessOrEqual(t, len(listing.items), 2*request.Limit)
		}
		slices.SortFunc(all, func(a, b stats.Item) int { return CompareItems(request.Largest, a, b) })
		require.Equal(t, all[:min(len(all), request.Limit)], listing.Items())
	}
}

func FuzzItemReplies(f *testing.F) {
	f.Add("VALUE k 1 2\r\nab\r\nEND\r\nME k exp=-9223372036854775808 la=1\r\n")
	f.Add("OK\r\nkey=a%20b exp=-1 la=5 size=70\nkey=%\nEND\r\n")
	f.Add("\x81\x00\x00\x00\x04\x00\x00\x00\x00\x00\x00\x05" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x07v")
	f.Fuzz(func(t *testing.T, reply string) {
		for _, get := range []func([]byte) (*Value, error){replying(reply).Get, BinaryConn{replying(reply)}.Get} {
			if value, _ := get([]byte("k")); value != nil {
				require.Contains(t, reply, string(value.Data))
			}
		}
		_ = replying(reply).Dump(func(entry *Entry) error {
			require.True(t, len(entry.Key) > 0 && len(entry.Key) <= wire.MaxKey)
			return nil
		})
	})
}
