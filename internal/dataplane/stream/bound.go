package stream

import (
	"net"
	"syscall"
)

// Under cgroup v2 the kernel charges a container for what waits in its TCP sockets, which it lets grow to several MiB each.
const (
	// UnsentBytes is the output at which a socket takes no more. Bytes in flight do not count, so a client that reads is not slowed.
	UnsentBytes = 16 << 10
	// WideInput is the size that Linux starts each socket's input with. Once that is set, it never grows.
	WideInput = 128 << 10
	// NarrowInput lets a client send as much in a round trip as TCP does on a new or idle connection.
	NarrowInput = 32 << 10
	// segmentBytes is the one write that can cross UnsentBytes, and the kernel's records of it.
	segmentBytes = 80 << 10

	// StalledSocketBytes is the most that the kernel holds for a bounded connection whose client has stopped reading.
	StalledSocketBytes = WideInput + UnsentBytes + segmentBytes
)

// Bound bounds the kernel's memory for a TCP connection.
func Bound(conn net.Conn) net.Conn {
	Control(conn, func(fd int) { SetReceiveBuffer(fd, WideInput) })
	return boundOutput(conn)
}

func boundOutput(conn net.Conn) net.Conn {
	Control(conn, boundUnsent)
	return conn
}

// BoundClients calls Bound on each connection that a listener accepts.
func BoundClients(listener net.Listener) net.Listener { return OnAccept(listener, Bound) }

// BoundOutput bounds only their output.
func BoundOutput(listener net.Listener) net.Listener { return OnAccept(listener, boundOutput) }

// BoundInput is BoundOutput, and has each connection start with a receive buffer of the given size. That is
// set on the listener, since a window that has been offered in the handshake cannot be taken back.
func BoundInput(listener net.Listener, size int) net.Listener {
	if plain, is := listener.(syscall.Conn); is {
		if socket, err := plain.SyscallConn(); err == nil {
			_ = socket.Control(func(fd uintptr) { SetReceiveBuffer(int(fd), size) })
		}
	}
	return BoundOutput(listener)
}

// OnAccept passes each connection that a listener accepts through prepare.
func OnAccept(listener net.Listener, prepare func(net.Conn) net.Conn) net.Listener {
	return preparing{listener, prepare}
}

type preparing struct {
	net.Listener
	prepare func(net.Conn) net.Conn
}

func (p preparing) Accept() (net.Conn, error) {
	conn, err := p.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return p.prepare(conn), nil
}
