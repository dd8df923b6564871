package loop

import (
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/router/protocol"
)

const (
	// outputBuffer is the memory that a client's output starts with.
	outputBuffer = 1 << 10
	// writeAt is how much output is written without waiting for the end of the turn.
	writeAt = 32 << 10
)

var endOfValues = []byte(protocol.EndOfValues)

// take is given a member's reply.
func (c *client) take(done *call, command stats.Command, reply []byte) {
	c.inFlight--
	c.typical = typical(c.typical, len(reply))
	if c.mustDrop(done, reply) {
		c.drop(done, len(reply))
		return
	}
	c.recordReply(done, command, reply)
	if done.spec.FailsUnnoticed(done.head, reply) {
		c.finishFailed(done, "")
		return
	}
	c.finish(done, done.spec.ForClient(done.head, reply))
	c.enqueue()
}

// fail ends a call that no member has answered.
func (c *client) fail(done *call, why string) {
	if why == outcomeUnknown {
		c.recordFailure(done, stats.ConnectionLost)
	} else {
		c.recordFailure(done, stats.NoMember)
	}
	c.finishFailed(done, why)
}

func (c *client) finishFailed(done *call, why string) {
	l := c.loop
	reply, noticed := done.spec.AppendFailure(l.scratch[:0], done.head, why)
	l.scratch = reply
	if noticed {
		c.finish(done, done.spec.ForClient(done.head, reply))
	} else {
		done.state, c.phase = lostUnnoticed, max(c.phase, finishing)
		c.deliver()
	}
	c.enqueue()
}

// finish puts a call's reply in the output, or keeps it until those of the earlier calls are there.
func (c *client) finish(done *call, reply []byte) {
	done.state = answered
	if done == c.first {
		c.emit(reply)
		c.deliver()
	} else {
		c.keep(&done.reply, reply, 0)
	}
}

func (c *client) deliver() {
	for c.first != nil && c.first.state == answered {
		done := c.first
		c.emit(done.reply.bytes())
		c.midGet = done.spec.Kind == protocol.Values && !done.endsGet
		if done.endsGet {
			c.emit(endOfValues)
		}
		c.removeFirst()
	}
	if c.first != nil && c.first.state == lostUnnoticed {
		// Any later reply would tell the client that the write has been carried out.
		c.loop.counts.ClosedForLostWrite++
		c.abandonCalls()
	}
}

// removeFirst leaves a call that is in flight to its link.
func (c *client) removeFirst() {
	done := c.first
	c.promise(0)
	c.first = done.next
	if c.first == nil {
		c.last = nil
	}
	c.calls--
	if done.spec.Fetches {
		c.fetching--
	}
	if done.state == inFlight {
		done.client, done.next = nil, nil
		if !done.spec.Repeatable {
			done.abandonedBy = c
			c.abandonedWrites++
		}
		return
	}
	c.free(&done.reply, done.reply.len())
	c.loop.recycle(done)
}

func (c *client) abandonCalls() {
	for c.first != nil {
		c.removeFirst()
	}
	c.inFlight, c.dropped = 0, 0
}

func (c *client) emit(data []byte) {
	if len(data) == 0 || c.phase >= broken {
		return
	}
	if c.out.len()+len(data) >= writeAt && !c.stalled {
		c.flush()
		if len(data) >= writeAt/2 && !c.stalled {
			data = data[c.write(data):]
		}
	}
	c.keep(&c.out, data, outputBuffer)
}

func (c *client) flush() {
	if c.out.len() > 0 || c.stalled {
		c.free(&c.out, c.write(c.out.bytes()))
		c.keptUp = c.keptUp || c.calls == 0 && !c.stalled
	}
}

func (c *client) write(data []byte) (taken int) {
	allowed := c.mayWrite(len(data))
	taken, err := c.socket.Write(data[:allowed])
	if err != nil {
		c.phase, c.stalled = max(c.phase, broken), false
		return len(data)
	}
	c.stalled = taken < len(data) || !c.socket.Flushed()
	if taken > 0 {
		c.progress = c.loop.now
		c.noteWritten(taken)
	}
	if taken == allowed && taken < len(data) {
		// The kernel would take more, so it will not say when to go on.
		c.loop.budget.kernel.wanted = true
		c.wait()
	}
	return taken
}
