package loop

import "time"

const (
	// lingerFor is how long a client has to close its side. To close a socket that has unread
	// bytes resets the connection, and the client may then lose replies that it has not read yet.
	lingerFor = time.Second
	// finishAfter is how long a leaving router waits for a client to pause, before it takes no more of its requests.
	finishAfter = 2 * time.Second
	// LeaveWithin is the longest that Leave should be given.
	LeaveWithin = 6 * time.Second
)

// Leave closes each client between two requests, once it has all its replies.
func (l *Loop) Leave() { l.post(func() { l.leaving, l.nextTick = max(l.now, 1), 0 }) }

func (l *Loop) checkDepartures() {
	for c := range l.clients {
		if c.phase == lingering || l.leaving != 0 {
			c.enqueue()
		}
	}
}

// depart takes the client as far toward its end as it can go now.
func (c *client) depart() {
	l := c.loop
	if idle := c.calls == 0 && c.in.len() == 0 && c.skip == 0; c.phase == open && (idle || l.now-l.leaving > finishAfter) && c.get.keys == 0 {
		c.phase = finishing
	}
	if c.phase == finishing && c.calls == 0 && c.abandonedWrites == 0 && c.out.len() == 0 && !c.stalled {
		c.phase, c.lingerUntil = lingering, l.now+lingerFor
		c.socket.CloseWrite()
	}
	if c.phase == broken || c.phase == lingering && (c.hasHungUp() || l.now > c.lingerUntil) && !c.awaitsDelivery() {
		c.close()
	}
}

// awaitsDelivery keeps a client's place under the connection limit for as long as the kernel has replies for it.
func (c *client) awaitsDelivery() bool {
	l := c.loop
	return l.leaving == 0 && l.now < c.lingerUntil+deliverWithin && c.askKernel()
}

// hasHungUp throws away what the client has sent.
func (c *client) hasHungUp() bool {
	var waste buffer
	c.loop.pool.resize(&waste, linkReadSize)
	defer c.loop.pool.release(&waste)
	for range clientReads {
		if n, err := c.socket.Read(waste.spare()); n == 0 {
			return err != nil
		}
	}
	return false
}

func (c *client) close() {
	if c.phase == closed {
		return
	}
	c.phase, c.stalled = closed, false
	c.abandonCalls()
	c.discardInput(c.in.len())
	c.free(&c.out, c.out.len())
	if c.abandonedWrites == 0 {
		c.hangUp()
	}
}

func (c *client) endAbandonedWrite() {
	c.abandonedWrites--
	switch _, connected := c.loop.clients[c]; {
	case c.abandonedWrites > 0 || !connected:
	case c.phase == closed:
		c.hangUp()
	default:
		c.enqueue()
	}
}

func (c *client) hangUp() {
	c.releaseKernel()
	c.socket.Close()
	delete(c.loop.clients, c)
	close(c.gone)
}
