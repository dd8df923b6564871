package loop_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/router/loop"
	"example.com/memcached-operator/internal/router/members"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

const (
	largeItem   = 4 << 20
	manyMembers = 32
)

// stoppingMembers stop within a large request, or within a large reply. A real member cannot be stopped at so exact a place.
type stoppingMembers struct {
	loop.Cache
	address string
}

func (m stoppingMembers) Connect(context.Context, *members.Pod) (net.Conn, deadline.Membership, error) {
	conn, err := net.Dial("tcp", m.address)
	if err != nil {
		return nil, deadline.Membership{}, err
	}
	return stream.Detachable(conn), deadline.Membership{}, conn.(*net.TCPConn).SetWriteBuffer(64 << 10)
}

func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go stream.Accept(t.Context(), listener, slog.Default(), serve)
	return listener.Addr().String()
}

func TestBuffersStayWithinTheBoundWhenEveryMemberStopsWithinALargeValue(t *testing.T) {
	value := make([]byte, largeItem)
	for name, request := range map[string]func(c net.Conn, key string){
		"replies": func(c net.Conn, key string) { fmt.Fprintf(c, "get %s\r\n", key) },
		"requests": func(c net.Conn, key string) {
			_, _ = (&net.Buffers{fmt.Appendf(nil, "set %s 0 0 %d\r\n", key, largeItem), value, []byte("\r\n")}).WriteTo(c)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := loop.Config{MaxItemSize: largeItem, Loops: 1, ReplyTimeout: 300 * time.Millisecond, StallTimeout: time.Hour, Log: slog.New(slog.DiscardHandler)}
			config.Cache = stoppingMembers{address: listen(t, func(link net.Conn) {
				defer link.Close()
				command := make([]byte, len("get"))
				_, _ = io.ReadFull(link, command)
				if string(command) == "get" {
					fmt.Fprintf(link, "VALUE key 0 %d\r\n%s", largeItem, value[:100_000])
				}
				<-t.Context().Done()
			})}
			l, address := startLoop(t, config)
			for _, key := range keyOfEachMember() {
				go request(memcachedtest.Connect(t, "tcp", address), key)
			}

			var peak int64
			await.Condition(t, "every member to be given up", func() bool {
				counts, _ := l.Counts(t.Context())
				peak = max(peak, counts.BufferBytes)
				return counts.LostLinks >= manyMembers
			})

			assert.Greater(t, peak, int64(largeItem))
			assert.Less(t, peak, int64(loop.Memory(config)))
		})
	}
}

func startLoop(t *testing.T, config loop.Config) (_ *loop.Loop, address string) {
	l, err := loop.New(config)
	require.NoError(t, err)
	var running sync.WaitGroup
	running.Go(func() { l.Run(t.Context()) })
	t.Cleanup(running.Wait)

	table := &members.Table{Pods: map[*members.Pod]uint64{}}
	for member := range manyMembers {
		pod := &members.Pod{}
		table.Pods[pod] = 1
		for slot := member; slot < slots.Count; slot += manyMembers {
			table.Owners[slot] = pod
		}
	}
	l.Use(table)
	return l, listen(t, func(client net.Conn) { l.Serve(stream.Detachable(client), nil) })
}

func keyOfEachMember() map[slots.Slot]string {
	keys := map[slots.Slot]string{}
	for n := 0; len(keys) < manyMembers; n++ {
		key := fmt.Sprint("key-", n)
		keys[slots.Of([]byte(key))%manyMembers] = key
	}
	return keys
}
