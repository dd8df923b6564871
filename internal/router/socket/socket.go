// Package socket gives an event loop connections that never block, with or without TLS.
//
// Go's own connections cost a goroutine switch, and a read that finds nothing, for each request.
// They also leave no moment at which all that has arrived is known, to be sent on in one write.
package socket

import (
	"crypto/tls"
	"errors"
	"io"
	"syscall"

	"example.com/memcached-operator/internal/dataplane/stream"
)

const (
	// recordSize is the most that one TLS record holds.
	recordSize = 16 << 10
	// maxUnsent stops a peer that has TLS answer its messages and reads none of the answers.
	maxUnsent = 4 * recordSize
)

// A Socket belongs to the goroutine of the Poller that it was added to.
type Socket struct {
	fd     int
	poller *Poller
	ready  func()

	// The poller sets these, and a call that finds otherwise clears the first two.
	readable, writable, hungUp bool

	secured *tls.Conn
	// buffered says that TLS may hold bytes that it has read.
	buffered bool
	// unsent is what TLS has written and the kernel has not taken.
	unsent []byte
}

// Readable reports whether Read may have something. Once it is false, the poller will tell when that changes.
func (s *Socket) Readable() bool { return s.readable || s.buffered }

// Read returns 0 and no error if nothing has arrived.
func (s *Socket) Read(into []byte) (n int, err error) {
	if s.secured == nil {
		return s.receive(into)
	}
	for n < len(into) && err == nil {
		var more int
		more, err = s.secured.Read(into[n:])
		n += more
	}
	// TLS repeats any other error at the next call.
	s.buffered = !errors.Is(err, stream.ErrWouldBlock)
	if n > 0 || !s.buffered {
		return n, nil
	}
	return 0, err
}

func (s *Socket) receive(into []byte) (int, error) {
	for s.readable {
		switch n, err := stream.Receive(uintptr(s.fd), into); {
		case err == nil && n == 0:
			return 0, io.EOF
		case err == nil:
			// The end of the stream brings no event of its own if it came with the last bytes.
			s.readable = n == len(into) || s.hungUp
			return n, nil
		case errors.Is(err, syscall.EAGAIN):
			s.readable = false
		case !errors.Is(err, syscall.EINTR):
			return 0, err
		}
	}
	return 0, nil
}

// Write takes as much as it can, and the poller will tell when it can take more.
func (s *Socket) Write(data []byte) (n int, err error) {
	if s.secured == nil {
		return s.send(data)
	}
	if len(s.unsent) > 0 {
		sent, err := s.send(s.unsent)
		s.unsent = s.unsent[sent:]
		if len(s.unsent) > 0 {
			return 0, err
		}
		s.unsent = nil
	}
	for n < len(data) && s.writable && err == nil {
		var more int
		more, err = s.secured.Write(data[n:min(len(data), n+recordSize)])
		n += more
	}
	return n, err
}

// Flushed reports that the kernel has all that Write has taken. Until then, Write must be called again.
func (s *Socket) Flushed() bool { return len(s.unsent) == 0 }

func (s *Socket) send(data []byte) (sent int, _ error) {
	for s.writable && sent < len(data) {
		switch n, err := stream.Send(uintptr(s.fd), data[sent:]); {
		case err == nil:
			sent += n
		case errors.Is(err, syscall.EAGAIN):
			s.writable = false
		case !errors.Is(err, syscall.EINTR):
			return sent, err
		}
	}
	return sent, nil
}

// sendRecord never leaves a part to the caller, since TLS cannot take a write up again.
func (s *Socket) sendRecord(record []byte) (_ int, err error) {
	sent := 0
	if len(s.unsent) == 0 {
		sent, err = s.send(record)
	}
	s.unsent = append(s.unsent, record[sent:]...)
	if len(s.unsent) > maxUnsent {
		err = syscall.ENOBUFS
	}
	return len(record), err
}

// CloseWrite tells the peer that nothing more will come, in TLS's way too.
func (s *Socket) CloseWrite() {
	if s.secured != nil {
		_ = s.secured.CloseWrite()
	}
	_ = syscall.Shutdown(s.fd, syscall.SHUT_WR)
}

// Close must be called once.
func (s *Socket) Close() {
	if s.poller != nil {
		s.poller.sockets[s.fd] = nil
	}
	_ = syscall.Close(s.fd)
	s.fd, s.readable, s.writable = -1, false, false
}
