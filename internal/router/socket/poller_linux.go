package socket

import (
	"time"

	"example.com/memcached-operator/internal/dataplane/epoll"
)

type system struct {
	set   *epoll.Set
	found []epoll.Event
}

func (s *system) open() (err error) {
	s.set, err = epoll.Open()
	return err
}

func (s *system) shut() { s.set.Close() }

func (s *system) watch(fd int) error { return s.set.Add(fd, true) }

// Wait returns when a socket is ready, or the time is up, or for no reason. spin is that of package epoll.
func (p *Poller) Wait(timeout time.Duration, spin bool) {
	p.found = p.set.Wait(epoll.Wait{Timeout: timeout, KeepProcessor: p.KeepProcessor, Spin: spin})
}

// Dispatch acts on what the last Wait found.
func (p *Poller) Dispatch() {
	for _, e := range p.found {
		p.notify(e.Fd, e.Readable(), e.Writable(), e.HungUp())
	}
}
