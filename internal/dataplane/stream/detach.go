package stream

import (
	"errors"
	"net"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrWouldBlock ends a read from a detached connection. It is temporary, so TLS keeps the part of a record that it has read, and can go on later.
var ErrWouldBlock net.Error = wouldBlockError{}

type wouldBlockError struct{}

func (wouldBlockError) Error() string   { return "nothing has arrived" }
func (wouldBlockError) Timeout() bool   { return true }
func (wouldBlockError) Temporary() bool { return true }

var errNoSocket = errors.New("the connection is no socket")

// A Transport is an ordinary connection until an event loop takes its socket, and puts a connection of its own in that place.
type Transport struct {
	net.Conn
	// replacing guards the replacement of Conn against Close, which alone may be called meanwhile.
	replacing sync.Mutex
}

// Detachable returns a connection that an event loop can take even after TLS has been put on top of it.
func Detachable(conn net.Conn) net.Conn {
	if t, is := conn.(*Transport); is {
		return t
	}
	return &Transport{Conn: conn}
}

// Detach gives replace a descriptor of its own for the socket. The connection that it returns takes the place of the original, which is
// closed, or Go's poller would wake for each packet too. After an error the Transport is as it was.
func (t *Transport) Detach(replace func(fd int, original net.Conn) (net.Conn, error)) error {
	t.replacing.Lock()
	defer t.replacing.Unlock()
	fd, err := duplicate(t.Conn)
	if err != nil {
		return err
	}
	replacement, err := replace(fd, t.Conn)
	if err != nil {
		_ = syscall.Close(fd)
		return err
	}
	_ = t.Conn.Close()
	t.Conn = replacement
	return nil
}

// Close is that of the connection beneath.
func (t *Transport) Close() error {
	t.replacing.Lock()
	defer t.replacing.Unlock()
	return t.Conn.Close()
}

// CloseWrite is that of the connection beneath.
func (t *Transport) CloseWrite() error {
	CloseWrite(t.Conn)
	return nil
}

// SyscallConn lets the socket's options be set until it is taken.
func (t *Transport) SyscallConn() (syscall.RawConn, error) {
	if socket := SocketOf(t.Conn); socket != nil {
		return socket, nil
	}
	return nil, errNoSocket
}

// TransportOf looks under TLS. It gives nil if the connection is not Detachable.
func TransportOf(conn net.Conn) *Transport {
	t, _ := beneath(conn).(*Transport)
	return t
}

func duplicate(conn net.Conn) (fd int, err error) {
	socket := SocketOf(conn)
	if socket == nil {
		return -1, errNoSocket
	}
	fd = -1
	failure := socket.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, errors.Join(failure, err)
}
