package loop

import "cmp"

// mustDrop also drops the reads after a dropped one, so that no reply is older than the one before it.
func (c *client) mustDrop(done *call, reply []byte) bool {
	if done.seq <= c.lastChange || done == c.first && c.promised > 0 {
		return false
	}
	return (c.dropped > 0 && done.seq > c.firstDropped || !c.hasRoom(done, len(reply))) && !done.spec.HasWinFlag(reply)
}

// hasRoom lets replies that must wait their turn have half of the budget, and those that can be
// written at once three quarters or more. So the former never shut out the reply that they are waiting for.
func (c *client) hasRoom(next *call, size int) bool {
	b := &c.loop.budget
	switch holding := c.holding + size; {
	case size == 0 || holding <= allowance:
		return true
	case next != c.first || c.stalled:
		return holding <= 4*clientBytes && b.replies+roundUp(size) <= b.maxReplies/2
	case b.replies+b.promised+min(roundUp(size), b.maxReplies/4) <= c.replyLimit(size):
		return true
	}
	return c.kernelTakes(c.out.len() + size)
}

// replyLimit keeps some memory from a crowd that has been waiting for it, so that a newcomer need not
// wait until each of the crowd has had its turn and has stalled. The last of it is for small replies,
// and for clients that have been seen to read.
func (c *client) replyLimit(size int) int {
	switch l := c.loop; {
	case c.shortSince != 0 && l.now-c.shortSince >= l.config.StallTimeout:
		return l.budget.maxReplies * 3 / 4
	case size > smallRequest && !c.keptUp:
		return l.budget.maxReplies * 7 / 8
	default:
		return l.budget.maxReplies * 15 / 16
	}
}

// kernelTakes lets a client that reads go past those that have used the budget up.
func (c *client) kernelTakes(size int) bool {
	if c.loop.now < c.fullUntil {
		return false
	}
	if c.socket.Room() < size || c.mayWrite(size) < size {
		c.fullUntil = c.loop.now + tickEvery
		return false
	}
	return true
}

// promise sets memory aside for the first call's reply, until that call ends.
func (c *client) promise(size int) {
	c.loop.budget.promised += size - c.promised
	c.promised = size
}

func (c *client) drop(done *call, size int) {
	if c.dropped == 0 || done.seq < c.firstDropped {
		c.firstDropped = done.seq
	}
	done.state, done.size = dropped, int32(size)
	c.dropped++
	c.enqueue()
}

// refetch sends the earliest dropped calls again. It waits for those in flight, which are older.
func (c *client) refetch() {
	if c.inFlight > 0 {
		return
	}
	for c.dropped > 0 {
		next := c.first
		for next.state != dropped {
			next = next.next
		}
		c.firstDropped = next.seq
		if c.inFlight > 0 && (c.inFlight+1)*c.typical > clientBytes {
			return
		}
		if next == c.first && !c.hasRoom(next, int(next.size)) {
			c.loop.budget.repliesWanted, c.shortSince = true, cmp.Or(c.shortSince, c.loop.now)
			c.wait()
			return
		}
		k, now := c.route(next.slot, false)
		if !now {
			return
		}
		if next == c.first {
			c.promise(roundUp(int(next.size)))
			c.shortSince = 0
		}
		c.dropped, c.heldFor = c.dropped-1, 0
		c.send(next, k, nil)
	}
}

// keep and free change a buffer of replies, and account for it.
func (c *client) keep(b *buffer, data []byte, least int) {
	before := cap(b.data)
	c.loop.pool.append(b, data, least)
	c.hold(cap(b.data) - before)
}

func (c *client) free(b *buffer, n int) {
	before := cap(b.data)
	c.loop.pool.discard(b, n)
	c.hold(cap(b.data) - before)
}

func (c *client) hold(more int) {
	c.loop.budget.replies += max(c.holding+more, allowance) - max(c.holding, allowance)
	c.holding += more
}
