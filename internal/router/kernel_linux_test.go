package router_test

import (
	"io"
	"net"
	"net/netip"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// queues are the bytes that wait in one socket.
type queues struct{ input, output int }

// sockets lists the router's sockets to clients, with those that it has closed, by the client's port.
func (e *endpoint) sockets() map[uint64]queues {
	proc, err := procfs.NewDefaultFS()
	require.NoError(e.t, err)
	table, err := proc.NetTCP() //nolint:staticcheck // It is deprecated for being slow, which does not matter here.
	require.NoError(e.t, err)
	listener, sockets := netip.MustParseAddrPort(e.Address), map[uint64]queues{}
	for _, s := range table {
		if s.LocalPort == uint64(listener.Port()) && s.LocalAddr.Equal(listener.Addr().AsSlice()) {
			sockets[s.RemPort] = queues{input: int(s.RxQueue), output: int(s.TxQueue)}
		}
	}
	return sockets
}

// inKernel is what waits in those sockets at one moment. The kernel's table is not a snapshot: while it is read, the router
// can close a socket that was counted and give its memory to one that is yet to be. So only what two readings agree on counts.
func (e *endpoint) inKernel() (input, output int) {
	before := e.sockets()
	for port, after := range e.sockets() {
		input += min(before[port].input, after.input)
		output += min(before[port].output, after.output)
	}
	return input, output
}

func TestACrowdThatReadsNothingTakesABoundedAmountOfTheKernelsMemory(t *testing.T) {
	t.Parallel()
	const crowd, wide = 400, 4
	e, value := startRouter(t, cachetest.Start(t, 1, cachetest.Options{}), router.Config{WideClients: wide, Stall: router.DefaultStall}), strings.Repeat("x", 60_000)
	e.Client().Set("value", value)
	requests := strings.Repeat("get value\r\n", 30_000)
	for range crowd {
		c := e.narrowClient()
		go func() { _, _ = io.WriteString(c.Conn, requests) }()
	}

	var mostInput, mostOutput int
	await.Condition(t, "some of the crowd to be closed", func() bool {
		input, output := e.inKernel()
		mostInput, mostOutput = max(mostInput, input), max(mostOutput, output)
		return e.Metric(`closed_clients_total{reason="memory"}`) > crowd/4
	})

	assertSameLarge(t, value, e.Client().Get("value"))
	assert.Less(t, mostInput, crowd*stream.NarrowInput+wide*stream.WideInput)
	assert.Greater(t, mostOutput, 4<<20)
	assert.Less(t, mostOutput, 8<<20+crowd*8<<10)
}

func TestAClientThatHasQuitKeepsItsPlaceUntilItHasItsReplies(t *testing.T) {
	t.Parallel()
	e, value := start(t), strings.Repeat("x", 15_000)
	other := e.Client()
	other.Set("value", value)
	require.NoError(t, other.Close())
	narrow := net.Dialer{Control: func(_, _ string, socket syscall.RawConn) error {
		return socket.Control(func(fd uintptr) { stream.SetReceiveBuffer(int(fd), 4<<10) })
	}}
	conn, err := narrow.Dial("tcp", e.Address)
	require.NoError(t, err)
	c := memcachedtest.NewClient(t, conn)
	c.Send("mg value v\r\nquit\r\n")
	await.Condition(t, "the reply to be stuck", func() bool {
		_, output := e.inKernel()
		return output > 1000
	})

	gone := func() bool { return strings.Contains(e.Metrics(), "\nmemcached_relay_connections 0\n") }
	assert.Never(t, gone, 1500*time.Millisecond, 50*time.Millisecond)

	assertSameLarge(t, "VA 15000\r\n"+value+"\r\n", c.Rest())
	await.Condition(t, "the client to be gone", gone)
}
