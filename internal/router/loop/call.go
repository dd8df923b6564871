package loop

import (
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/router/protocol"
)

// A call is one request, or one key of a get, from when it is read until its reply is next in its client's output.
// It is in its client's list all that time, and in a link's list while a member has it.
type call struct {
	// client is nil once nobody wants the reply.
	client           *client
	next, nextOnLink *call
	// abandonedBy is then the client of a write, whose connection stays open until the call ends.
	abandonedBy *client
	// seq counts the client's calls.
	seq uint64
	// link is the one that it was last sent on, or nil. held is how long it waited until there was one.
	link       *link
	sent, held time.Duration

	// head is the request without its value, or the key of a get.
	head  []byte
	reply buffer
	spec  protocol.ReplySpec
	// tag is what the member's reply must bear.
	tag protocol.Tag
	// size is that of a reply that was dropped, and valueSize that of the client's value.
	size, valueSize int32
	slot            slots.Slot
	state           callState

	// endsGet marks the last key of the client's line, and endsLine the last of the member's.
	endsGet, endsLine bool
	// short holds most heads, in memory that is read with the call anyway.
	short [56]byte
}

type callState uint8

const (
	inFlight callState = iota
	// answered means that the reply waits for those of earlier calls.
	answered
	// dropped means that there was no room for the reply, and the call must be sent again.
	dropped
	// lostUnnoticed is a write that failed, and whose client reads no reply to it.
	lostUnnoticed
)

func (l *Loop) newCall() *call {
	l.calls++
	if l.spareCalls == nil {
		slab := new([64]call)
		for i := range slab {
			slab[i].head, slab[i].next, l.spareCalls = slab[i].short[:0], l.spareCalls, &slab[i]
		}
	}
	c := l.spareCalls
	l.spareCalls, c.next = c.next, nil
	return c
}

func (l *Loop) recycle(c *call) {
	l.calls--
	if c.abandonedBy != nil {
		c.abandonedBy.endAbandonedWrite()
	}
	head := c.head[:0]
	if cap(head) > 512 {
		head = c.short[:0]
	}
	*c = call{head: head, next: l.spareCalls}
	l.spareCalls = c
}
