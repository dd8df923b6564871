package socket

import (
	"crypto/tls"
	"net"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// An underside is what lies beneath a Socket's TLS. It has its addresses from the closed original.
type underside struct {
	net.Conn
	socket *Socket
}

func (u underside) Read(into []byte) (int, error) {
	n, err := u.socket.receive(into)
	if n == 0 && err == nil {
		return 0, stream.ErrWouldBlock
	}
	return n, err
}

func (u underside) Write(data []byte) (int, error) {
	if u.socket.fd < 0 {
		return 0, net.ErrClosed
	}
	return u.socket.sendRecord(data)
}

// Detach takes a connection out of Go's hands. One with TLS must be stream.Detachable beneath that.
// It may be closed again after the Socket has been, and not used otherwise.
func Detach(conn net.Conn) (*Socket, error) {
	s := &Socket{fd: -1, readable: true, writable: true}
	t := stream.TransportOf(conn)
	if t == nil {
		t = &stream.Transport{Conn: conn}
	} else {
		s.secured, s.buffered = conn.(*tls.Conn)
	}
	defer t.Close()
	return s, t.Detach(func(fd int, original net.Conn) (net.Conn, error) {
		s.fd = fd
		return underside{original, s}, nil
	})
}
