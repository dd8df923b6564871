package proxy_test

import (
	"io"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/faultnet"
)

// slowClient is how long a client may hold up a change of route.
const slowClient = 2 * time.Second

// A script plays a Proxy's clients and servers byte by byte, so that a test decides what is under way at each change.
type script struct {
	*proxy.Proxy
	t      *testing.T
	leased atomic.Bool
}

func play(t *testing.T, steps func(*testing.T, *script)) {
	bubble.Test(t, func(t *testing.T) {
		s := &script{t: t}
		s.leased.Store(true)
		s.Proxy = proxy.New(slowClient, s.leased.Load)
		// This lets go of the requests that are still held.
		t.Cleanup(func() { s.Set(proxy.Route{To: proxy.Nowhere}) })
		steps(t, s)
	})
}

// An end is the test's side of a connection.
type end struct {
	net.Conn
	t *testing.T
}

func (s *script) client() end { return s.connect(func(conn net.Conn) { s.Serve(conn, nil) }) }

func (s *script) connect(serve func(net.Conn)) end {
	near, far := faultnet.Pipe()
	s.t.Cleanup(func() { _ = near.Close() })
	go func() {
		defer far.Close()
		serve(far)
	}()
	return end{near, s.t}
}

// send returns when the Proxy has done all that it can with the bytes.
func (e end) send(text string) {
	e.t.Helper()
	_, err := io.WriteString(e, text)
	require.NoError(e.t, err)
	synctest.Wait()
}

func (e end) arrived() (text string, hungUp bool) {
	synctest.Wait()
	_ = e.SetReadDeadline(time.Now().Add(time.Nanosecond))
	all, err := io.ReadAll(e)
	return string(all), err == nil
}

// expect requires that exactly these bytes have come since the last call, and that the connection is open.
func (e end) expect(want string) {
	e.t.Helper()
	text, hungUp := e.arrived()
	require.Equal(e.t, want, text)
	require.False(e.t, hungUp, "the proxy has hung up")
}

// expectLast is expect for a connection on which the Proxy sends no more.
func (e end) expectLast(want string) {
	e.t.Helper()
	text, hungUp := e.arrived()
	require.Equal(e.t, want, text)
	require.True(e.t, hungUp, "the proxy has not hung up")
}

// exit closes a server's connection, as memcached does once it has read the last request.
func (e end) exit() {
	_ = e.Close()
	synctest.Wait()
}

type server struct {
	*proxy.Destination
	t     *testing.T
	calls chan net.Conn
}

func (s *script) server(place proxy.Place) server {
	calls := make(chan net.Conn, 8)
	ended := make(chan struct{})
	s.t.Cleanup(func() { close(ended) })
	return server{&proxy.Destination{Place: place, Dial: func() (net.Conn, error) {
		near, far := faultnet.Pipe()
		go func() {
			<-ended
			_ = far.Close()
		}()
		calls <- far
		return near, nil
	}}, s.t, calls}
}

// serving returns this pod's memcached, and routes requests to it.
func (s *script) serving() server {
	here := s.server(proxy.Here)
	s.routeTo(here)
	return here
}

func (s *script) routeTo(to server) {
	s.Set(proxy.Route{To: to.Destination})
	synctest.Wait()
}

// expect requires a new connection, with exactly these bytes on it.
func (s server) expect(want string) end {
	s.t.Helper()
	require.NotEmpty(s.t, s.calls, "the proxy has not connected")
	e := end{<-s.calls, s.t}
	e.expect(want)
	return e
}

func (s server) expectNoCall() {
	s.t.Helper()
	require.Empty(s.t, s.calls, "the proxy has connected")
}

func closed(signal <-chan struct{}) bool {
	synctest.Wait()
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
