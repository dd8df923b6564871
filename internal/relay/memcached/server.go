// Package memcached is the relay's own client of the memcached in its pod.
package memcached

import (
	"bufio"
	"context"
	"errors"
	"net"
	"sync"
	"syscall"
	"time"

	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/stream"
)

const (
	retryEvery = 20 * time.Millisecond
	// dialTimeout covers a full listen queue, which a Unix socket reports at
	// once where TCP would wait.
	dialTimeout = 2 * time.Second
	// timeout is how long memcached may make no progress.
	timeout    = 30 * time.Second
	bufferSize = 64 << 10
	// clientWriteBuffer bounds what the kernel charges the relay for one client's requests that memcached
	// has yet to read. With the write that can cross it, that is 48 KiB.
	clientWriteBuffer = 32 << 10
)

// A Server is a memcached, known by the function that connects to it.
type Server func() (net.Conn, error)

// Socket returns the Server that listens on a Unix socket.
func Socket(path string) Server {
	return func() (net.Conn, error) { return net.Dial("unix", path) }
}

// Dial opens a connection for a client.
func (s Server) Dial() (conn net.Conn, err error) {
	// Dialling doubles a goroutine's stack, and the caller's lasts as long as its client.
	var dialled sync.WaitGroup
	dialled.Go(func() { conn, err = s.dial() })
	dialled.Wait()
	if err == nil {
		stream.Control(conn, func(fd int) { stream.SetSendBuffer(fd, clientWriteBuffer) })
	}
	return conn, err
}

func (s Server) dial() (net.Conn, error) {
	for start := time.Now(); ; time.Sleep(time.Millisecond) {
		conn, err := s()
		if !errors.Is(err, syscall.EAGAIN) || time.Since(start) > dialTimeout {
			return conn, err
		}
	}
}

// Version returns memcached's version.
func (s Server) Version() (string, error) {
	c, err := s.Open(context.Background())
	if err != nil {
		return "", err
	}
	defer c.Close()
	return c.Version()
}

// A Conn is a text connection for the relay's own commands. If memcached
// restarts, the Conn fails: whatever was learnt through it is void.
type Conn struct {
	admin.Conn
	conn *stream.WithDeadline
	stop func() bool
	// asking is Fetch's, and is kept from one call to the next.
	asking *bufio.Writer
}

// Open returns a connection that is closed when ctx ends.
func (s Server) Open(ctx context.Context) (*Conn, error) { return s.open(ctx, bufferSize) }

func (s Server) open(ctx context.Context, bufferSize int) (*Conn, error) {
	conn, err := s.dial()
	if err != nil {
		return nil, err
	}
	bounded := &stream.WithDeadline{Conn: conn, ReadTimeout: timeout, WriteTimeout: timeout}
	text := admin.Conn{In: bufio.NewReaderSize(bounded, bufferSize), Out: bounded}
	return &Conn{Conn: text, conn: bounded, stop: context.AfterFunc(ctx, func() { _ = conn.Close() })}, nil
}

// withConn calls use with a connection that lasts as long as the call.
func (s Server) withConn(ctx context.Context, use func(*Conn) error) error {
	c, err := s.Open(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	return use(c)
}

// Close closes the connection.
func (c *Conn) Close() {
	c.stop()
	_ = c.conn.Close()
}
