//go:build !linux

package socket

import (
	"time"

	"golang.org/x/sys/unix"
)

// system lets the tests run on a developer's machine. It asks about every socket each time.
type system struct{ asked []unix.PollFd }

func (*system) open() error     { return nil }
func (*system) shut()           {}
func (*system) watch(int) error { return nil }

// Wait returns when a socket is ready, or the time is up, or for no reason.
func (p *Poller) Wait(timeout time.Duration, _ bool) {
	p.asked = p.asked[:0]
	for fd, s := range p.sockets {
		var events int16
		if s != nil && !s.readable {
			events |= unix.POLLIN
		}
		if s != nil && !s.writable {
			events |= unix.POLLOUT
		}
		if events != 0 {
			p.asked = append(p.asked, unix.PollFd{Fd: int32(fd), Events: events})
		}
	}
	_, _ = unix.Poll(p.asked, int((timeout+time.Millisecond-1)/time.Millisecond))
}

// Dispatch acts on what the last Wait found.
func (p *Poller) Dispatch() {
	for _, e := range p.asked {
		if e.Revents != 0 {
			p.notify(e.Fd, e.Revents&unix.POLLIN != 0, e.Revents&unix.POLLOUT != 0, e.Revents&(unix.POLLHUP|unix.POLLERR) != 0)
		}
	}
}
