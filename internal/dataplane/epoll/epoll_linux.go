package epoll

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// keepFor bounds a wait that keeps its processor. Go's scheduler ends it sooner, with a signal, once the loop has been idle for 10 or 20 ms.
	keepFor = 50 * time.Millisecond
	// spinFor is about the CPU time that it costs a virtual machine to put a thread to sleep, and to wake it and its server.
	spinFor = 50 * time.Microsecond
	// mostSkips is how many chances to spin are passed over where replies are never that quick, as across a network.
	mostSkips = 255
)

// A Set is the sockets of one event loop. Only one goroutine at a time may Wait.
type Set struct {
	fd     int
	events [256]Event
	// busy says that the last wait for an event has found one.
	busy bool
	// skips is how many chances to spin were to be passed over after the last try, and toSkip how many of those are left.
	skips, toSkip int
}

// An Event is what has changed for one socket.
type Event struct{ unix.EpollEvent }

// Readable says that something has arrived since the socket was last reported.
func (e Event) Readable() bool { return e.Events&unix.EPOLLIN != 0 }

// Writable is reported only for a socket whose output is watched.
func (e Event) Writable() bool { return e.Events&unix.EPOLLOUT != 0 }

// HungUp says that the peer sends no more, or that the connection has failed.
func (e Event) HungUp() bool { return e.Events&(unix.EPOLLRDHUP|unix.EPOLLHUP|unix.EPOLLERR) != 0 }

// Open returns an empty Set.
func Open() (*Set, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &Set{fd: fd}, err
}

// Close leaves the sockets open.
func (s *Set) Close() { _ = unix.Close(s.fd) }

// Add watches a socket's input until the socket is closed, and its output too if that is asked for.
func (s *Set) Add(fd int, output bool) error { return s.control(unix.EPOLL_CTL_ADD, fd, output) }

// Renew is Add for a socket that is watched already. If that is ready now, it is reported again.
func (s *Set) Renew(fd int, output bool) error { return s.control(unix.EPOLL_CTL_MOD, fd, output) }

func (s *Set) control(operation, fd int, output bool) error {
	event := unix.EpollEvent{Fd: int32(fd), Events: unix.EPOLLIN | unix.EPOLLRDHUP | unix.EPOLLET}
	if output {
		event.Events |= unix.EPOLLOUT
	}
	return unix.EpollCtl(s.fd, operation, fd, &event)
}

// A Wait says how to wait.
type Wait struct {
	Timeout time.Duration
	// KeepProcessor has a busy loop wait without telling Go's scheduler, which would otherwise wake
	// thousands of times a second to hand the processor on. The other goroutines then need one to spare.
	KeepProcessor bool
	// Spin says that one reply is all that the loop waits for. A loop that keeps its processor then
	// looks for it for a moment before it sleeps, as long as that tends to find it.
	Spin bool
}

// Wait returns when a socket is ready, or the time is up, or for no reason. The events are valid until the next call.
func (s *Set) Wait(how Wait) []Event {
	if how.Timeout <= 0 {
		return s.events[:s.waitUnannounced(0)]
	}
	var found int
	keeps := how.KeepProcessor && s.busy
	if keeps && how.Spin {
		found = s.spin()
	}
	switch {
	case found > 0:
	case keeps:
		found = s.waitUnannounced(min(how.Timeout, keepFor))
	default:
		n, _, _ := unix.Syscall6(unix.SYS_EPOLL_PWAIT, uintptr(s.fd), uintptr(unsafe.Pointer(&s.events)), uintptr(len(s.events)), milliseconds(how.Timeout), 0, 0)
		found = max(int(n), 0)
	}
	s.busy = found > 0
	return s.events[:found]
}

// spin offers the core to others between two looks, so it takes only time that nobody wants.
func (s *Set) spin() (found int) {
	if s.toSkip > 0 {
		s.toSkip--
		return 0
	}
	for began := time.Now(); found == 0 && time.Since(began) < spinFor; {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
		found = s.waitUnannounced(0)
	}
	if found > 0 {
		s.skips /= 2
	} else {
		s.toSkip, s.skips = s.skips, min(s.skips+s.skips/4+1, mostSkips)
	}
	return found
}

// waitUnannounced does not tell Go's scheduler.
func (s *Set) waitUnannounced(timeout time.Duration) (found int) {
	n, _, _ := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(s.fd), uintptr(unsafe.Pointer(&s.events)), uintptr(len(s.events)), milliseconds(timeout), 0, 0)
	return max(int(n), 0)
}

func milliseconds(d time.Duration) uintptr {
	return uintptr((d + time.Millisecond - 1) / time.Millisecond)
}
