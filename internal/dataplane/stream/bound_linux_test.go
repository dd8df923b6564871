package stream

import (
	"io"
	"net"
	"os"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// charged is what the kernel holds for a socket, which is what cgroup v2 counts.
func charged(t *testing.T, conn net.Conn) int {
	t.Helper()
	var info [unix.SK_MEMINFO_VARS]uint32
	size := uint32(unsafe.Sizeof(info))
	require.NoError(t, SocketOf(conn).Control(func(fd uintptr) {
		_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, fd, unix.SOL_SOCKET, unix.SO_MEMINFO, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)), 0)
		assert.Zero(t, errno)
	}))
	return int(info[unix.SK_MEMINFO_RMEM_ALLOC] + info[unix.SK_MEMINFO_WMEM_QUEUED] + info[unix.SK_MEMINFO_FWD_ALLOC])
}

// fill writes until the kernel takes nothing more.
func fill(t *testing.T, conn net.Conn) {
	t.Helper()
	for written := 1; written > 0; {
		require.NoError(t, conn.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
		var err error
		written, err = conn.Write(make([]byte, 64<<20))
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
	}
}

func TestStalledClientCostsTheKernelABoundedAmount(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer client.Close()
	server, err := BoundClients(listener).Accept()
	require.NoError(t, err)
	defer server.Close()

	// A fast exchange first, since that is what makes the kernel grow its buffers.
	const exchanged = 32 << 20
	for _, ends := range [][2]net.Conn{{client, server}, {server, client}} {
		go func() { _, _ = ends[0].Write(make([]byte, exchanged)) }()
		_, err := io.CopyN(io.Discard, ends[1], exchanged)
		require.NoError(t, err)
	}
	fill(t, client)
	fill(t, server)

	t.Logf("the kernel holds %d KiB", charged(t, server)>>10)
	assert.Greater(t, charged(t, server), UnsentBytes)
	assert.LessOrEqual(t, charged(t, server), StalledSocketBytes)
}

func TestWhatAPeerDoesNotTakeInTimeIsDroppedAtTheClose(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(client net.Conn) error
		timeout   time.Duration
		want      error
	}{
		"it reads":         {func(client net.Conn) error { _, err := io.Copy(io.Discard, client); return err }, time.Hour, nil},
		"it has gone":      {net.Conn.Close, time.Hour, net.ErrClosed},
		"it reads nothing": {func(net.Conn) error { return nil }, 10 * time.Millisecond, unix.ECONNRESET},
	} {
		t.Run(name, func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			defer listener.Close()
			client, err := net.Dial("tcp", listener.Addr().String())
			require.NoError(t, err)
			defer client.Close()
			server, err := BoundClients(listener).Accept()
			require.NoError(t, err)
			fill(t, server)
			CloseWrite(server)
			done := make(chan error)
			go func() { done <- test.meanwhile(client) }()

			AwaitDelivery(server, test.timeout)

			require.NoError(t, server.Close())
			require.NoError(t, <-done)
			_, err = io.Copy(io.Discard, client)
			assert.ErrorIs(t, err, test.want)
		})
	}
}
