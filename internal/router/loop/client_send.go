package loop

import (
	"cmp"
	"math"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/router/protocol"
)

// route returns the link for a slot, or nil if its requests fail. It reports false if they must wait.
func (c *client) route(slot slots.Slot, writes bool) (*link, bool) {
	l := c.loop
	m := l.owners[slot]
	switch {
	case m == nil && l.held.Has(slot):
		if !c.wasHeld {
			c.wasHeld = true
			l.counts.Held++
		}
	case m == nil || !m.links[c.protocol].usable(), writes && l.readOnly.Has(slot):
		c.endWait()
		return nil, true
	case !m.links[c.protocol].congested():
		c.endWait()
		return &m.links[c.protocol], true
	}
	if c.upload.overdue {
		c.endWait()
		return nil, true
	}
	// The wait is not the client's doing.
	c.progress, c.heldSince = l.now, cmp.Or(c.heldSince, l.now)
	c.wait()
	return nil, false
}

func (c *client) endWait() {
	c.wasHeld = false
	if c.heldSince != 0 {
		c.heldFor, c.heldSince = c.heldFor+c.loop.now-c.heldSince, 0
	}
}

func (c *client) forward(spec *protocol.ReplySpec, slot slots.Slot, head, value []byte, valueSize int, endsGet bool) bool {
	k, now := c.route(slot, !spec.Repeatable)
	if !now || !c.mayAdd(spec, k) {
		return false
	}
	next := c.add(spec)
	next.slot, next.head, next.endsGet = slot, append(next.head, head...), endsGet
	next.valueSize = int32(min(valueSize, math.MaxInt32))
	next.held, c.heldFor = c.heldFor, 0
	c.send(next, k, value)
	return true
}

func (c *client) send(next *call, k *link, value []byte) {
	if k == nil {
		c.fail(next, neverSent)
		return
	}
	c.inFlight++
	k.send(next, value)
}

// answer gives a reply of the router's own, in its turn.
func (c *client) answer(reply []byte) bool {
	spec := protocol.ReplySpec{Repeatable: true}
	if !c.mayAdd(&spec, nil) {
		return false
	}
	c.finish(c.add(&spec), reply)
	return true
}

// add puts a new call at the end of the client's list.
func (c *client) add(spec *protocol.ReplySpec) *call {
	next := c.loop.newCall()
	c.seq++
	next.client, next.seq, next.spec = c, c.seq, *spec
	if c.last == nil {
		c.first = next
	} else {
		c.last.next = next
	}
	c.last = next
	c.calls++
	if spec.Fetches {
		c.fetching++
	}
	if !spec.Repeatable {
		c.lastChange = c.seq
	}
	return next
}
