package admin

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
)

func replying(text string) *Conn {
	return NewConn(struct {
		io.Reader
		io.Writer
	}{strings.NewReader(text), io.Discard})
}

func TestAnyKeyComesBackFromTheLogAsItWas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		name := make([]byte, 1+random.IntN(250))
		for i := range name {
			name[i] = byte(random.Uint32())
		}
		var got []stats.Event
		log := requestLog{count: func(e *stats.Event) { got = append(got, *e) }, lookups: map[string]stats.Event{}}
		log.add(fmt.Sprintf("ts=1.2 gid=3 type=item_get key=%s status=found clsid=1 cfd=9 size=7", strings.ReplaceAll(url.QueryEscape(string(name)), "+", "%20")))
		log.countLookup("9")
		require.Equal(t, []stats.Event{{Key: name, Outcome: stats.Hit, Bytes: 7, Member: stats.UnknownMember, Weight: 1}}, got)
	}
}

func TestClientsLeaveOutListeners(t *testing.T) {
	clients, err := replying("STAT 1:addr tcp:0.0.0.0:11211\r\nSTAT 1:state conn_listening\r\n" +
		"STAT 2:addr tcp:10.0.0.1:4000\r\nSTAT 2:listen_addr tcp:0.0.0.0:11211\r\nSTAT 2:state conn_waiting\r\n" +
		"STAT 3:addr tcp6:[::ffff:10.0.0.1]:4001\r\nSTAT 4:addr tcp6:[fd00::1]:4002\r\nEND\r\n").Clients()
	require.NoError(t, err)
	assert.Equal(t, stats.Clients{netip.MustParseAddr("10.0.0.1"): 2, netip.MustParseAddr("fd00::1"): 1}, clients)
}

func TestARefusedLoginDoesNotQuoteThePassword(t *testing.T) {
	err := replying("CLIENT_ERROR authentication failure\r\n").Expect("set login 0 0 10\r\napp secret", "STORED")
	assert.EqualError(t, err, `memcached answered set with "CLIENT_ERROR authentication failure"`)
}

func TestAnErrorQuotesAComplaintButNoKeyOrValue(t *testing.T) {
	assert.ErrorContains(t, Unexpected("mg", []byte("SERVER_ERROR out of memory")), "out of memory")
	for _, line := range []string{"VA x ksecret", "secret", "ey=secret exp=-1"} {
		assert.NotContains(t, Unexpected("mg", []byte(line)).Error(), "secret")
	}
}

func FuzzReplies(f *testing.F) {
	f.Add("STAT limit_maxbytes 1\r\nEND\r\nSTAT items:1:number 2\r\nEND\r\nSTAT 1:chunk_size 96\r\nEND\r\n")
	f.Add("STAT 2:addr tcp:10.0.0.1:4000\r\nEND\r\n")
	f.Add("END\r\nOK\r\ntype=item_store key=a%2 size=-1\nskipped=3\ntype=item_get key=b\n")
	ended, end := context.WithCancel(f.Context())
	end()
	f.Fuzz(func(t *testing.T, reply string) {
		if counters, err := replying(reply).Counters(); err == nil {
			change, ok := counters.Since(counters)
			assert.True(t, ok)
			assert.Zero(t, change)
		}
		clients, _ := replying(reply).Clients()
		for address := range clients {
			assert.True(t, address.IsValid())
		}
		sample, _ := replying(reply).Sample(ended, stats.ByKey)
		assert.LessOrEqual(t, len(sample.Keys), 3*stats.TopKeys)
		assert.LessOrEqual(t, sample.All.Total(), int64(strings.Count(reply, "\n")))
	})
}
