package stream

import (
	"net"
	"syscall"
)

// All options are set with no regard for a refusal, as a sandbox may lack one. The connection is served all the same.

// SetReceiveBuffer fixes the most that the kernel holds of a socket's input, with its own records of that.
// Without privileges it can be twice net.core.rmem_max, which is usually 416 KiB.
func SetReceiveBuffer(fd, size int) {
	_ = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_RCVBUF, size/2) // Linux doubles it.
	unclampWindow(fd, size)
}

// SetSendBuffer is SetReceiveBuffer for the output. One more write can cross that size.
func SetSendBuffer(fd, size int) {
	_ = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_SNDBUF, size/2)
}

// SetReset has the kernel drop what it has not delivered when a TCP socket is closed, or its process dies.
// Otherwise it keeps those bytes, at the container's cost, and goes on sending them for minutes.
func SetReset(fd int) {
	_ = syscall.SetsockoptLinger(fd, syscall.SOL_SOCKET, syscall.SO_LINGER, &syscall.Linger{Onoff: 1})
}

// A controlled connection lends its descriptor for the length of a call, unless it has been closed.
type controlled interface {
	Control(use func(fd uintptr)) error
}

// Control calls use with the descriptor of the socket beneath a connection, unless it has none or has been closed.
func Control(conn net.Conn, use func(fd int)) {
	conn = beneath(conn)
	if t, is := conn.(*Transport); is {
		conn = t.Conn
	}
	socket, _ := conn.(controlled)
	if plain := SocketOf(conn); plain != nil {
		socket = plain
	}
	if socket != nil {
		_ = socket.Control(func(fd uintptr) { use(int(fd)) })
	}
}

// beneath looks under TLS, and under whatever lies between that and the network.
func beneath(conn net.Conn) net.Conn {
	type layered interface{ NetConn() net.Conn }
	for layer, ok := conn.(layered); ok; layer, ok = conn.(layered) {
		conn = layer.NetConn()
	}
	return conn
}

// SocketOf gives nil for a connection that is no plain socket, as with TLS.
func SocketOf(conn net.Conn) syscall.RawConn {
	if plain, ok := conn.(syscall.Conn); ok {
		if socket, err := plain.SyscallConn(); err == nil {
			return socket
		}
	}
	return nil
}
