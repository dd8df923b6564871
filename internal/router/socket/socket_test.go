package socket_test

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/router/socket"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/secrettest"
)

// connect gives the two ends of a connection whose buffers are small enough to fill.
func connect(t *testing.T, secure bool) (near *socket.Socket, far net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	far, err = net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	require.NoError(t, far.SetDeadline(time.Now().Add(await.Timeout)))
	conn, err := listener.Accept()
	require.NoError(t, err)
	require.NoError(t, conn.(*net.TCPConn).SetWriteBuffer(64<<10))
	conn = stream.Detachable(conn)
	if secure {
		certificate := secrettest.NewCertificate(t)
		pair, err := tls.X509KeyPair([]byte(certificate.PEM), []byte(certificate.KeyPEM))
		require.NoError(t, err)
		client, server := tls.Client(far, certificate.Trusted()), tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{pair}})
		go func() { _ = client.Handshake() }()
		require.NoError(t, server.Handshake())
		far, conn = client, server
	}
	near, err = socket.Detach(conn)
	require.NoError(t, err)
	t.Cleanup(func() { stream.Abort(far) })
	return near, far
}

// echo acts only on events, so it never ends if the poller loses one.
func echo(t *testing.T, poller *socket.Poller, s *socket.Socket) {
	var (
		unsent []byte
		ended  bool
		due    = true
	)
	require.NoError(t, poller.Add(s, func() { due = true }))
	for deadline, piece := time.Now().Add(await.Timeout), make([]byte, 5000); !ended || len(unsent) > 0 || !s.Flushed(); {
		for !due {
			require.True(t, time.Now().Before(deadline), "no event came")
			poller.Wait(time.Second, false)
			poller.Dispatch()
		}
		for due = false; !ended && s.Readable(); {
			n, err := s.Read(piece)
			unsent, ended = append(unsent, piece[:n]...), errors.Is(err, io.EOF)
			if !ended {
				require.NoError(t, err)
			}
		}
		n, err := s.Write(unsent)
		require.NoError(t, err)
		unsent = unsent[n:]
	}
}

func TestEveryByteGetsThroughInBothDirections(t *testing.T) {
	sent := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	for _, c := range []struct{ secure, keepProcessor bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			poller, err := socket.NewPoller()
			require.NoError(t, err)
			defer poller.Close()
			poller.KeepProcessor = c.keepProcessor
			near, far := connect(t, c.secure)
			echoed := make(chan []byte, 1)
			go func() {
				// Nothing is read until all is written, so the other end must wait for room.
				_, _ = far.Write(sent)
				stream.CloseWrite(far)
				all, _ := io.ReadAll(io.LimitReader(far, int64(len(sent))))
				echoed <- all
			}()

			echo(t, poller, near)
			near.Close()

			assert.True(t, bytes.Equal(sent, <-echoed))
		})
	}
}
