package pump

import (
	"cmp"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/dataplane/epoll"
	"example.com/memcached-operator/internal/dataplane/stream"
)

// A loop waits for its sockets, and calls their Consumers. One goroutine at a time leads it, but not always the same:
// while the leader is in a Consumer the lead is vacant, and anybody can take it. So a request that
// need not wait costs no goroutine switch, and one that must wait holds up nobody else.
type loop struct {
	set *epoll.Set
	// vacant says that the leader is in a Consumer. Whoever clears it leads.
	vacant atomic.Bool
	// pending belongs to the leader, and has the events that are yet to be dealt with.
	pending []epoll.Event

	// mu guards sockets, which are by descriptor.
	mu      sync.Mutex
	sockets map[int32]*socket
}

// loops last as long as the process. A relay that cannot open one serves its clients with goroutines.
var loops = sync.OnceValue(func() (all []*loop) {
	for range settings.loops {
		if set, err := epoll.Open(); err == nil {
			l := &loop{set: set, sockets: map[int32]*socket{}}
			all = append(all, l)
			go l.lead()
		}
	}
	return all
})

func leastBusy() *loop {
	if len(loops()) == 0 {
		return nil
	}
	return slices.MinFunc(loops(), func(a, b *loop) int { return cmp.Compare(a.size(), b.size()) })
}

func (l *loop) size() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.sockets)
}

// take puts a socket of the loop's in the place of a transport's connection. It reports false, and changes nothing, if it cannot.
func (l *loop) take(t *stream.Transport) bool {
	err := t.Detach(func(fd int, original net.Conn) (net.Conn, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if err := l.set.Add(fd, false); err != nil {
			return nil, err
		}
		l.sockets[int32(fd)] = newSocket(l, fd, original)
		return l.sockets[int32(fd)], nil
	})
	return err == nil
}

// forget comes before a socket's descriptor is closed. An event that is pending may then reach its successor, which finds nothing to read.
func (l *loop) forget(fd int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.sockets, int32(fd))
}

func (l *loop) socket(fd int32) *socket {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sockets[fd]
}

// lead returns when another goroutine has taken the lead.
func (l *loop) lead() {
	for {
		for len(l.pending) == 0 {
			l.pending = l.set.Wait(epoll.Wait{Timeout: time.Hour, KeepProcessor: settings.keepProcessor})
		}
		event := l.pending[0]
		l.pending = l.pending[1:]
		s := l.socket(event.Fd)
		if s == nil || !s.notify(event) {
			continue
		}
		l.vacant.Store(true)
		s.run()
		if !l.vacant.CompareAndSwap(true, false) {
			return
		}
	}
}

func (l *loop) stepAside() {
	if l.vacant.CompareAndSwap(true, false) {
		go l.lead()
	}
}
