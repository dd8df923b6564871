package faultnet_test

import (
	"context"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/faultnet"
)

// A pair is a network with a client and a server.
type pair struct {
	*faultnet.Network
	t              *testing.T
	client, server *faultnet.Host
	listener       net.Listener
}

func newPair(t *testing.T) *pair {
	n := faultnet.New(t)
	p := &pair{Network: n, t: t, client: n.Host(netip.MustParseAddr("192.0.2.1")), server: n.Host(netip.MustParseAddr("192.0.2.2"))}
	p.listener = p.server.Listen(80)
	return p
}

func inBubble(t *testing.T, test func(*testing.T, *pair)) {
	bubble.Test(t, func(t *testing.T) { test(t, newPair(t)) })
}

func (p *pair) dial() (net.Conn, error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	defer cancel()
	return p.client.Dial(ctx, "tcp", "192.0.2.2:80")
}

func (p *pair) connect() (caller, callee net.Conn) {
	caller, err := p.dial()
	require.NoError(p.t, err)
	callee, err = p.listener.Accept()
	require.NoError(p.t, err)
	return caller, callee
}

func send(t *testing.T, conn net.Conn, text string) {
	t.Helper()
	_, err := io.WriteString(conn, text)
	require.NoError(t, err)
}

// receive returns what arrives within a minute, and what ends it. That is nil for a clean end.
func receive(conn net.Conn) (string, error) {
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	text, err := io.ReadAll(conn)
	return string(text), err
}

func expect(t *testing.T, conn net.Conn, want string, end error) {
	t.Helper()
	text, err := receive(conn)
	assert.Equal(t, want, text)
	assert.ErrorIs(t, err, end)
}

func TestAPipeBuffersAWindowAndKeepsItsDeadlines(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		one, other := faultnet.Pipe()
		require.NoError(t, one.SetWriteDeadline(time.Now().Add(time.Second)))

		written, err := one.Write(make([]byte, faultnet.Window+1))

		assert.Equal(t, faultnet.Window, written)
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
		require.NoError(t, one.Close())
		expect(t, other, string(make([]byte, faultnet.Window)), nil)
		_, err = other.Write([]byte("x"))
		assert.ErrorIs(t, err, syscall.EPIPE)
	})
}

func TestAHalfClosedConnectionStillCarriesTheReply(t *testing.T) {
	inBubble(t, func(t *testing.T, p *pair) {
		tapped := p.Tap(faultnet.All)
		caller, callee := p.connect()
		send(t, caller, "ping")
		require.NoError(t, caller.(interface{ CloseWrite() error }).CloseWrite())
		expect(t, callee, "ping", nil)
		send(t, callee, "pong")
		p.server.Close()

		expect(t, caller, "pong", nil)
		assert.Equal(t, "pingpong", tapped())
		assert.Equal(t, caller.LocalAddr(), callee.RemoteAddr())
		_, err := p.dial()
		assert.ErrorIs(t, err, syscall.ECONNREFUSED)
	})
}

func TestACutOneWayHoldsThatWayAndNewConnectionsUntilItHeals(t *testing.T) {
	inBubble(t, func(t *testing.T, p *pair) {
		caller, callee := p.connect()
		heal := p.Cut(faultnet.From(p.server.IP))
		send(t, caller, "there")
		send(t, callee, "back")

		expect(t, callee, "there", os.ErrDeadlineExceeded)
		expect(t, caller, "", os.ErrDeadlineExceeded)
		_, err := p.dial()
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		heal()
		expect(t, caller, "back", os.ErrDeadlineExceeded)
		p.connect()
	})
}

func TestDelayedBytesArriveAfterTheirSenderHasGoneAndAfterNewerOnes(t *testing.T) {
	inBubble(t, func(t *testing.T, p *pair) {
		caller, callee := p.connect()
		release := p.Delay(faultnet.Around(p.server.IP))
		old := strings.Repeat("old", 2*faultnet.Window)
		send(t, caller, old)
		second, secondCallee := p.connect()
		send(t, second, "new")
		p.client.Close()

		expect(t, secondCallee, "new", nil)
		expect(t, callee, "", os.ErrDeadlineExceeded)
		release()
		expect(t, callee, old, nil)
	})
}

func TestADroppedConnectionIsSilentForGood(t *testing.T) {
	inBubble(t, func(t *testing.T, p *pair) {
		caller, callee := p.connect()
		p.Drop(faultnet.To(p.server.IP))
		send(t, caller, "lost")
		second, secondCallee := p.connect()
		send(t, second, "new")
		p.client.Close()

		expect(t, callee, "", os.ErrDeadlineExceeded)
		expect(t, secondCallee, "new", nil)
	})
}

func TestRejectMeetsNewConnectionsAndResetOpenOnes(t *testing.T) {
	inBubble(t, func(t *testing.T, p *pair) {
		caller, callee := p.connect()
		allow := p.Reject(faultnet.All)
		_, err := p.dial()
		assert.ErrorIs(t, err, syscall.ECONNREFUSED)
		send(t, caller, "open")
		expect(t, callee, "open", os.ErrDeadlineExceeded)

		allow()
		p.Reset(faultnet.All)

		expect(t, caller, "", syscall.ECONNRESET)
		expect(t, callee, "", syscall.ECONNRESET)
		p.connect()
		assert.Equal(t, 3, p.Dialled(p.client.IP))
	})
}

func TestTheSeedDecidesHowConnectionsAreReordered(t *testing.T) {
	arrivals := func(seed uint64) (order []int) {
		inBubble(t, func(t *testing.T, p *pair) {
			p.Reorder(seed, time.Second)
			arrived := make(chan int, 8)
			var all sync.WaitGroup
			for i := range cap(arrived) {
				caller, callee := p.connect()
				send(t, caller, "first,")
				synctest.Wait()
				send(t, caller, "second")
				require.NoError(t, caller.Close())
				all.Go(func() {
					expect(t, callee, "first,second", nil)
					arrived <- i
				})
			}
			all.Wait()
			for range cap(arrived) {
				order = append(order, <-arrived)
			}
		})
		return order
	}

	order := arrivals(1)

	assert.False(t, slices.IsSorted(order))
	assert.Equal(t, order, arrivals(1))
	assert.NotEqual(t, order, arrivals(2))
}

func TestSeverShortensTimeoutsAndAddsNone(t *testing.T) {
	inBubble(t, func(t *testing.T, p *pair) {
		caller, callee := p.connect()
		time.AfterFunc(time.Second, func() { p.Sever(faultnet.All) })
		began := time.Now()

		expect(t, caller, "", os.ErrDeadlineExceeded)
		_, err := p.dial()

		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.Equal(t, time.Second+2*faultnet.ShortTimeout, time.Since(began))
		time.AfterFunc(time.Hour, p.server.Close)
		_, err = callee.Read(make([]byte, 1))
		assert.ErrorIs(t, err, net.ErrClosed)
	})
}

func TestRealSocketsPassTheProxyAndOutliveTheirHost(t *testing.T) {
	p, socket := newPair(t), faultnet.NewSocket(t)
	p.server.Expose(80, socket, false)
	p.server.Close()
	p.listener = p.Host(p.server.IP).Expose(80, socket, false)
	tapped := p.Tap(faultnet.All)

	caller, callee := p.connect()
	release := p.Delay(faultnet.All)
	send(t, caller, "late")
	require.NoError(t, caller.Close())
	assert.Empty(t, tapped())
	release()

	expect(t, callee, "late", nil)
	assert.Equal(t, "late", tapped())
	assert.NotNil(t, stream.SocketOf(caller))
	assert.NotNil(t, stream.SocketOf(callee))
}
