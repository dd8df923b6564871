package stream

import (
	"net"
	"time"
)

// goodbyeTimeout is all that a client which does not read can delay a close.
const goodbyeTimeout = time.Second

// CloseWrite tells the other end that nothing more will be sent. Its replies
// stay readable if the transport allows that.
func CloseWrite(conn net.Conn) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	} else {
		_ = conn.Close()
	}
}

// Abort closes a connection at once, where TLS would wait to say goodbye.
func Abort(conn net.Conn) {
	if secured, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = secured.NetConn()
	}
	_ = conn.Close()
}

// Goodbye closes a connection cleanly, which with TLS takes a close_notify. Some
// clients take a server that hangs up without one for broken, and fail over.
func Goodbye(conn net.Conn) {
	defer time.AfterFunc(goodbyeTimeout, func() { Abort(conn) }).Stop()
	_ = conn.Close()
}

// ResetOnClose is SetReset for a connection.
func ResetOnClose(conn net.Conn) { Control(conn, SetReset) }

// AwaitDelivery comes before a connection is closed, while that still counts against a limit. It returns when the peer has
// all that was written, or else after the timeout, and the rest is then dropped. Without it, a caller that connects
// again and again and never reads could leave the kernel with any amount to keep.
func AwaitDelivery(conn net.Conn, timeout time.Duration) {
	const longestPause = 100 * time.Millisecond
	for pause, began := time.Millisecond, time.Now(); ; pause = min(2*pause, longestPause) {
		held := 0
		Control(conn, func(fd int) { held = Unacknowledged(fd) })
		// The end of the stream counts as one byte.
		if held <= 1 {
			return
		}
		if time.Since(began) > timeout {
			ResetOnClose(conn)
			return
		}
		time.Sleep(pause)
	}
}
