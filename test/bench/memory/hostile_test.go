//go:build bench

package memory

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/memcachedtest"
)

const (
	// crowdSize leaves a router room for the benchmark's own client.
	crowdSize = 1016
	largeKeys = 16
	largeSize = 500_000
)

// A target is the ports of a cache that the benchmark has started.
type target struct {
	b *testing.B
	// clients has each router's address for clients, statuses the pods' status ports, and peers the ports for other pods.
	clients, statuses, peers []string
	tls                      *tls.Config
}

// A habit is what one hostile client does with its connection. raw is the same beneath any TLS.
type habit func(conn net.Conn, raw *net.TCPConn)

func largeKey(n int) string { return fmt.Sprint("large-", n%largeKeys) }

func repeatLarge(times int, request func(key string) string) (all []byte) {
	for n := range times {
		all = append(all, request(largeKey(n))...)
	}
	return all
}

var (
	largeGets       = repeatLarge(20_000, func(key string) string { return "get " + key + "\r\n" })
	largeBinaryGets = repeatLarge(10_000, func(key string) string { return memcachedtest.Packet{Key: key}.Request() })
	largeSets       = repeatLarge(largeKeys, func(key string) string {
		return memcachedtest.Storage("set", key, strings.Repeat("x", largeSize)) + "\r\n"
	})
	longGets = []byte("get" + strings.Repeat(" 1 2 3 4 5 6 7 8 9 a", 5000) + "\r\n")
)

// sends reads every reply, and asks for more than the cache can keep up with.
func sends(requests []byte) habit {
	return func(conn net.Conn, _ *net.TCPConn) {
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		for err := error(nil); err == nil; {
			_, err = conn.Write(requests)
		}
	}
}

// stalls reads nothing. It shrinks its buffer after it has offered a window, so that what was sent to it stays unacknowledged.
func stalls(requests []byte) habit {
	return func(conn net.Conn, raw *net.TCPConn) {
		_ = raw.SetReadBuffer(4096)
		for err := error(nil); err == nil; {
			_, err = conn.Write(requests)
		}
	}
}

// abandons sends something and then neither reads nor closes, and has the client connect again.
func abandons(ctx context.Context, request []byte, lingering *sync.WaitGroup) habit {
	return func(conn net.Conn, raw *net.TCPConn) {
		_ = raw.SetReadBuffer(4096)
		_, _ = conn.Write(request)
		if kept, err := raw.File(); err == nil {
			lingering.Go(func() {
				<-ctx.Done()
				_ = kept.Close()
			})
		}
		time.Sleep(time.Second)
	}
}

// longHandshake is the start of the largest message that crypto/tls would gather.
func longHandshake() (records []byte) {
	const messageSize, recordSize = 250 << 10, 16 << 10
	message := append(binary.BigEndian.AppendUint32(nil, 11<<24|messageSize), make([]byte, messageSize-1)...)
	for rest := bytes.NewBuffer(message); rest.Len() > 0; {
		part := rest.Next(recordSize)
		records = append(binary.BigEndian.AppendUint16(append(records, 0x16, 3, 3), uint16(len(part))), part...)
	}
	return records
}

// crowd keeps so many clients at a habit until ctx ends. One that is refused or closed comes back.
func crowd(ctx context.Context, running *sync.WaitGroup, addresses []string, secure *tls.Config, size int, do habit) {
	for i := range size {
		running.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
				conn, err := new(net.Dialer).DialContext(ctx, "tcp", addresses[i%len(addresses)])
				if err != nil {
					continue
				}
				raw := conn.(*net.TCPConn)
				stop := context.AfterFunc(ctx, func() { _ = raw.SetDeadline(time.Now()) })
				if secure != nil {
					conn = tls.Client(raw, secure)
				}
				do(conn, raw)
				stop()
				_ = raw.SetLinger(0)
				_ = raw.Close()
			}
		})
	}
}

// besiege has a crowd share some habits for a while. Meanwhile others crowd every port that is not for clients.
func (t target) besiege(length time.Duration, habitsOf func(context.Context, *sync.WaitGroup) []habit) {
	ctx, cancel := context.WithTimeout(t.b.Context(), length)
	defer cancel()
	var running sync.WaitGroup
	habits := habitsOf(ctx, &running)
	for _, do := range habits {
		crowd(ctx, &running, t.clients, t.tls, crowdSize/len(habits), do)
	}
	const scrape = "GET /metrics HTTP/1.1\r\nHost: pod\r\n"
	crowd(ctx, &running, t.statuses, nil, 64*len(t.statuses), stalls([]byte(scrape+"\r\n")))
	crowd(ctx, &running, t.statuses, nil, 64*len(t.statuses), abandons(ctx, []byte(scrape+"Connection: close\r\n\r\n"), &running))
	crowd(ctx, &running, t.peers, nil, 96*len(t.peers), abandons(ctx, longHandshake(), &running))
	running.Wait()
}

func (t target) attack(length time.Duration) {
	only := func(habits ...habit) func(context.Context, *sync.WaitGroup) []habit {
		return func(context.Context, *sync.WaitGroup) []habit { return habits }
	}
	t.besiege(length, only(sends(largeSets)))
	t.besiege(length, only(sends(longGets)))
	t.besiege(length, only(sends(largeGets), sends(largeBinaryGets)))
	t.besiege(length, only(stalls(largeGets)))
	t.besiege(length, func(ctx context.Context, running *sync.WaitGroup) []habit {
		return []habit{abandons(ctx, []byte("get 60000\r\nquit\r\n"), running)}
	})
	t.besiege(length, only(stalls(largeGets), stalls(largeBinaryGets), sends(largeSets), sends(longGets)))
}

func (t target) client() *memcachedtest.Client {
	conn, err := net.Dial("tcp", t.clients[0])
	require.NoError(t.b, err)
	if t.tls != nil {
		conn = tls.Client(conn, t.tls)
	}
	return memcachedtest.NewClient(t.b, conn)
}

// fill stores so many of the smallest items, which grow the hash table most, and then takes a page in every slab class.
func (t target) fill(items int) {
	c := t.client()
	defer c.Close()
	var sets []byte
	for n := int64(items); n > 0; n-- {
		sets = append(strconv.AppendInt(append(sets, "set "...), n, 36), " 0 0 1 noreply\r\nx\r\n"...)
		if n%50_000 == 1 {
			require.Equal(t.b, "MN", c.Ask(string(sets)+"mn"))
			sets = sets[:0]
		}
	}
	for size := 1; size < 1_000_000; size += size/8 + 1 {
		c.Ask(memcachedtest.Storage("set", fmt.Sprint("size-", size), strings.Repeat("x", size)))
	}
	c.Set("60000", strings.Repeat("x", 60_000))
	// A full cache keeps only the last few of these.
	for n := range largeKeys {
		c.Ask(memcachedtest.Storage("set", largeKey(n), strings.Repeat("x", largeSize)))
	}
}
