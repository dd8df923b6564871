package crowd

import (
	"context"
	"net"
	"net/http"
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
)

const (
	// StatusTimeout is how long a request to a status port may take to be answered.
	StatusTimeout = 10 * time.Second

	readTimeout = 10 * time.Second
	// idleTimeout lets Prometheus keep its connection between scrapes.
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 8 << 10
	// sendBuffer keeps the kernel from holding megabytes, at the container's cost, for a caller that does not read.
	sendBuffer = 32 << 10
)

// ServeHTTP serves until ctx ends, with the connections in a Room. Each request must be answered within timeout.
func ServeHTTP(ctx context.Context, listener net.Listener, handler http.Handler, timeout time.Duration) {
	var room Room
	server := &http.Server{
		Handler: handler, ReadTimeout: readTimeout, WriteTimeout: timeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ConnState: func(conn net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				room.Enter(conn)
			case http.StateClosed, http.StateHijacked:
				room.Leave(conn)
			case http.StateActive, http.StateIdle:
			}
		},
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	_ = server.Serve(stream.OnAccept(stream.BoundInput(listener, stream.NarrowInput), admit))
}

// A caller stays in the Room until it has had its last reply.
type caller struct{ net.Conn }

func admit(conn net.Conn) net.Conn {
	stream.Control(conn, func(fd int) { stream.SetSendBuffer(fd, sendBuffer) })
	return caller{conn}
}

func (c caller) NetConn() net.Conn { return c.Conn }

func (c caller) Close() error {
	stream.CloseWrite(c.Conn)
	stream.AwaitDelivery(c.Conn, readTimeout)
	return c.Conn.Close()
}
