package pump

import (
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"example.com/memcached-operator/internal/dataplane/epoll"
	"example.com/memcached-operator/internal/dataplane/stream"
)

// readsInTurn is how often a socket is read before the others have their turn.
const readsInTurn = 8

// A socket is a connection in an event loop. Its Read never waits, and is only for Feed. Its Write does, for one goroutine at a time.
type socket struct {
	loop          *loop
	local, remote net.Addr
	// drain reads all that has arrived, and ended gets the error that it has failed with.
	drain func() error
	ended chan error
	// room wakes a Write.
	room chan struct{}

	// mu guards the fields below. It is held for each system call, none of which waits, so that the descriptor is not closed meanwhile.
	mu sync.Mutex
	// fd is negative once the socket is closed.
	fd int
	// idle says that drain is due when something happens. It is false before follow, during run and after the end.
	idle bool
	// readable is set by an event, and cleared by a read that has got all there is.
	readable, hungUp bool
	// reads counts those since the last event.
	reads int
	// stalled says that a Write waits for room.
	stalled                     bool
	readDeadline, writeDeadline deadline
}

type deadline struct {
	passed bool
	timer  *time.Timer
}

func newSocket(l *loop, fd int, original net.Conn) *socket {
	return &socket{
		loop: l, local: original.LocalAddr(), remote: original.RemoteAddr(), fd: fd, readable: true,
		ended: make(chan error, 1), room: make(chan struct{}, 1),
	}
}

func socketOf(conn net.Conn) (s *socket) {
	if t := stream.TransportOf(conn); t != nil {
		s, _ = t.Conn.(*socket)
	}
	return s
}

// follow has drain called whenever there may be something to read, and returns the first error that is not stream.ErrWouldBlock.
func (s *socket) follow(drain func() error) error {
	s.drain = drain
	// This goroutine lasts as long as the connection, and would keep the stack that a Consumer needs.
	go s.run()
	return <-s.ended
}

// notify takes an event, and reports whether the caller must call run.
func (s *socket) notify(event epoll.Event) (run bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.stalled && (event.Writable() || event.HungUp()):
		s.wakeWriter()
	case event.Writable():
		// A Unix socket would go on to report each time that its peer has read.
		s.renew()
	}
	s.hungUp = s.hungUp || event.HungUp()
	if !event.Readable() && !event.HungUp() {
		return false
	}
	run, s.idle, s.readable, s.reads = s.idle, false, true, 0
	return run
}

func (s *socket) run() {
	for {
		s.mu.Lock()
		stalled := s.stalled
		s.mu.Unlock()
		if stalled {
			// TLS answers some messages as it reads them, and would wait for the Write to end.
			s.loop.stepAside()
		}
		if err := s.drain(); !errors.Is(err, stream.ErrWouldBlock) {
			s.ended <- err
			return
		}
		if s.rest() {
			return
		}
	}
}

// rest reports false if something has happened since the last read.
func (s *socket) rest() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = !s.readable && s.failure(&s.readDeadline) == nil
	return s.idle
}

// failure needs mu, as do renew, wakeWriter and interrupt.
func (s *socket) failure(d *deadline) error {
	switch {
	case s.fd < 0:
		return net.ErrClosed
	case d.passed:
		return os.ErrDeadlineExceeded
	}
	return nil
}

func (s *socket) renew() {
	if s.fd >= 0 {
		_ = s.loop.set.Renew(s.fd, s.stalled)
	}
}

func (s *socket) wakeWriter() {
	select {
	case s.room <- struct{}{}:
	default:
	}
}

// interrupt has the reader and the writer notice a failure.
func (s *socket) interrupt() {
	s.wakeWriter()
	if s.idle && s.failure(&s.readDeadline) != nil {
		s.idle = false
		go s.run()
	}
}

func (s *socket) Read(into []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.failure(&s.readDeadline); err != nil {
		return 0, err
	}
	if s.readable && s.reads >= readsInTurn {
		s.readable = false
		s.renew()
	}
	for s.readable {
		switch n, err := stream.Receive(uintptr(s.fd), into); {
		case err == nil && n == 0:
			return 0, io.EOF
		case err == nil:
			// The end of the stream brings no event of its own if it came with the last bytes.
			s.readable, s.reads = n == len(into) || s.hungUp, s.reads+1
			return n, nil
		case errors.Is(err, syscall.EAGAIN):
			s.readable = false
		case !errors.Is(err, syscall.EINTR):
			return 0, err
		}
	}
	return 0, stream.ErrWouldBlock
}

func (s *socket) Write(data []byte) (sent int, _ error) {
	for {
		n, err := s.send(data[sent:])
		sent += n
		if err != nil || sent == len(data) {
			return sent, err
		}
		s.loop.stepAside()
		<-s.room
	}
}

// send writes what the kernel takes. If that is not all, the writer will be woken.
func (s *socket) send(data []byte) (sent int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stalled, err = false, s.failure(&s.writeDeadline)
	for sent < len(data) && err == nil {
		var n int
		n, err = stream.Send(uintptr(s.fd), data[sent:])
		sent += n
		if errors.Is(err, syscall.EINTR) {
			err = nil
		}
	}
	if errors.Is(err, syscall.EAGAIN) {
		s.stalled, err = true, nil
		s.renew()
	}
	return sent, err
}

func (s *socket) CloseWrite() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	s.wakeWriter()
	return syscall.Shutdown(s.fd, syscall.SHUT_WR)
}

func (s *socket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	fd := s.fd
	if fd < 0 {
		return net.ErrClosed
	}
	s.fd = -1
	s.loop.forget(fd)
	s.interrupt()
	return syscall.Close(fd)
}

// Control is for stream.Control.
func (s *socket) Control(use func(fd uintptr)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	use(uintptr(s.fd))
	return nil
}

func (s *socket) LocalAddr() net.Addr  { return s.local }
func (s *socket) RemoteAddr() net.Addr { return s.remote }

func (s *socket) SetDeadline(at time.Time) error {
	return errors.Join(s.SetReadDeadline(at), s.SetWriteDeadline(at))
}

func (s *socket) SetReadDeadline(at time.Time) error  { return s.setDeadline(&s.readDeadline, at) }
func (s *socket) SetWriteDeadline(at time.Time) error { return s.setDeadline(&s.writeDeadline, at) }

func (s *socket) setDeadline(d *deadline, at time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d.timer != nil {
		d.timer.Stop()
	}
	*d = deadline{}
	switch left := time.Until(at); {
	case at.IsZero():
	case left <= 0:
		d.passed = true
		s.interrupt()
	default:
		var timer *time.Timer
		timer = time.AfterFunc(left, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if d.timer == timer {
				d.passed = true
				s.interrupt()
			}
		})
		d.timer = timer
	}
	return nil
}
