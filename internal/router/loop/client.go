package loop

import (
	"net"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/router/protocol"
	"example.com/memcached-operator/internal/router/socket"
)

// A client is one connection. Its requests are sent in order, and its replies written in order.
type client struct {
	loop   *Loop
	socket *socket.Socket
	gone   chan struct{}
	// address is invalid unless the connection is over IP.
	address netip.Addr

	phase phase
	// lingerUntil is when a client that has been told goodbye is no longer waited for.
	lingerUntil     time.Duration
	queued, waiting bool
	// progress is when the client last read a reply or sent something.
	progress time.Duration

	in       buffer
	protocol wire.Protocol
	started  bool
	// searched is how much of in has no line's end, and need the size of its request if that is known.
	searched, need int
	// needSlot is the slot of that request's key, if its size is known.
	needSlot slots.Slot
	upload   upload
	// skip is how much input is to be thrown away.
	skip int64
	// get is the rest of a line of keys, which begins the input.
	get struct {
		spec protocol.ReplySpec
		// keys and tail are the lengths of the keys, and of the line after them.
		keys, tail int
	}
	// broadcasting says that a request for the whole cache is under way, and wasHeld that the next one has been counted as held.
	broadcasting, wasHeld bool
	// heldSince is when the next request began to wait for a member that can take it, or zero. heldFor is its waits that are over.
	heldSince, heldFor time.Duration

	first, last *call
	// calls is the length of that list, and the others count some of them.
	calls, inFlight, fetching, dropped, lostWrites int
	// seq is that of the latest call, lastChange that of the latest which cannot be repeated.
	seq, lastChange, firstDropped uint64
	typical                       int

	out buffer
	// stalled says that the kernel did not take all of out, and midGet that out ends within the reply to a get.
	stalled, midGet bool
	kernel          socketUse
	// keptUp says that the kernel has once had every reply that the client had asked for, as it has between a reader's requests.
	keptUp bool
	// holding is the memory of out and of the calls' replies.
	holding int
	// promised is its part of the budget's, and fullUntil is when the kernel is next asked for room.
	promised  int
	fullUntil time.Duration
	// shortSince is when its first call began to wait for memory, or zero.
	shortSince time.Duration
	// abandonedWrites are under way, though their replies are no longer wanted. To hang up reports
	// them as failed, so that must wait until they can no longer land after a later write.
	abandonedWrites int
}

type phase uint8

const (
	open phase = iota
	// finishing means that no more requests are taken.
	finishing
	// lingering means that all has been written.
	lingering
	// broken means that a write has failed.
	broken
	// closed means that it holds nothing but its socket, until its abandoned writes have ended.
	closed
)

// Serve returns when the client has gone. early is what has been read from it already.
func (l *Loop) Serve(conn net.Conn, early []byte) {
	from, _ := conn.RemoteAddr().(*net.TCPAddr)
	s, err := socket.Detach(conn)
	if err != nil {
		l.config.Log.Warn("cannot take a client", "error", err)
		return
	}
	c := &client{loop: l, socket: s, gone: make(chan struct{}), address: from.AddrPort().Addr().Unmap().WithZone(""), typical: firstGuess}
	posted := l.post(func() {
		l.clients[c] = struct{}{}
		l.pool.append(&c.in, early, 0)
		c.enqueue()
		if err := l.poller.Add(s, c.enqueue); err != nil {
			c.close()
		}
	})
	if posted {
		<-c.gone
	} else {
		s.Close()
	}
}

func (c *client) enqueue() {
	if !c.queued {
		c.queued, c.loop.clientQueue = true, append(c.loop.clientQueue, c)
	}
}

// wait has the client served again shortly, for when no reply or event would do that.
func (c *client) wait() {
	if !c.waiting {
		c.waiting, c.loop.waiting = true, append(c.loop.waiting, c)
	}
}

// serve does all that can be done for the client. While it does not read, nothing is asked for it.
func (c *client) serve() {
	c.queued = false
	if c.stalled {
		c.flush()
	}
	if c.phase <= finishing && !c.stalled {
		c.refetch()
		c.takeRequests()
		if !c.midGet || c.inFlight == 0 {
			c.flush()
		}
	}
	if c.phase != open || c.loop.leaving != 0 {
		c.depart()
	}
}
