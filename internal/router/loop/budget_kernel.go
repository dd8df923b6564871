package loop

import (
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// Under cgroup v2 the router is charged for what waits in its sockets. Room for every client to fill a socket
// of the usual size would be several times all other memory, so the kernel's part has budgets too.
//
// Input cannot be refused once the window for it has been offered. So a client's socket starts narrow, and only
// some are widened, for good, when their clients first send much at once.
//
// Output is counted as it is written. The count only overstates, and the kernel is asked for the true figure when
// the budget seems to be used up. If it is, a client can have only its allowance under way, and those
// whose output has not moved are closed. That holds whatever a client does with its window and its acknowledgements.
const (
	// unacknowledgedBytes is for all loops together.
	unacknowledgedBytes = 8 << 20
	// writeOverhead is more than TLS adds to a small reply.
	writeOverhead = 64
	// deliverWithin is how long a client that has been told goodbye may leave its last replies in the kernel.
	deliverWithin = 30 * time.Second
	// linkSockets is what one loop's links can have in the kernel: twice their shares of input and again of output, and the writes that cross those.
	linkSockets = 6 * linkShares
)

// KernelMemory is the most that the kernel holds in the sockets of so many clients, and of the links.
func KernelMemory(config Config, clients int) int {
	wide := min(config.WideClients, clients) * (stream.WideInput - stream.NarrowInput)
	return clients*(stream.NarrowInput+allowance) + wide + unacknowledgedBytes + config.Loops*linkSockets
}

type kernelBudget struct {
	// held is what the clients' sockets are thought to hold beyond their allowances, and written what has been added since the last audit.
	held, limit, written int
	// wanted says that a client has had to wait since the last tick.
	wanted bool
	// wideLeft is how many more sockets may be widened.
	wideLeft int
}

// A socketUse is one client's part of the kernelBudget.
type socketUse struct {
	// held is at least what the kernel holds of its output.
	held int
	// moved is when some of that was last known to have been delivered, and asked when the kernel was last asked.
	moved, asked time.Duration
	wide         bool
}

// widen is for a client that has filled its allowance.
func (c *client) widen() {
	if b := &c.loop.budget.kernel; !c.kernel.wide && b.wideLeft > 0 {
		c.kernel.wide, b.wideLeft = true, b.wideLeft-1
		c.socket.SetReceiveBuffer(stream.WideInput)
	}
}

// mayWrite is how much of so many bytes the kernel may be given now.
func (c *client) mayWrite(size int) int {
	l, b := c.loop, &c.loop.budget.kernel
	if size <= c.roomInKernel() {
		return size
	}
	if b.written >= b.limit/4 {
		l.auditKernel()
	} else if l.now-c.kernel.moved < tickEvery || l.now-c.kernel.asked >= tickEvery {
		// A crowd that has stalled is asked about only once in a tick.
		c.askKernel()
	}
	return min(size, c.roomInKernel())
}

// roomInKernel keeps the last of the budget for clients that have been seen to read.
func (c *client) roomInKernel() int {
	b := &c.loop.budget.kernel
	limit := b.limit
	if !c.keptUp {
		limit -= limit / 4
	}
	return max(allowance-c.kernel.held, 0) + max(limit-b.held, 0)
}

func (c *client) noteWritten(size int) {
	if c.kernel.held == 0 {
		c.kernel.moved = c.loop.now
	}
	c.holdInKernel(c.kernel.held + size + writeOverhead)
	c.loop.budget.kernel.written += size
}

func (c *client) holdInKernel(size int) {
	c.loop.budget.kernel.held += max(size, allowance) - max(c.kernel.held, allowance)
	c.kernel.held = size
}

// askKernel reports whether some of the client's output is undelivered. The end of the stream counts as one byte there.
func (c *client) askKernel() bool {
	held := c.socket.Unacknowledged()
	if held < c.kernel.held {
		c.kernel.moved = c.loop.now
	}
	c.kernel.asked = c.loop.now
	c.holdInKernel(held)
	return held > 1
}

func (l *Loop) auditKernel() {
	l.budget.kernel.written = 0
	for c := range l.clients {
		if c.kernel.held > allowance {
			c.askKernel()
		}
	}
}

// evictUndelivered closes the clients whose output has stood still in the kernel, if others have had to wait for that memory.
func (l *Loop) evictUndelivered() {
	b := &l.budget.kernel
	if !b.wanted {
		return
	}
	b.wanted = false
	l.auditKernel()
	for c := range l.clients {
		if b.held > b.limit/2 && c.kernel.held > allowance && c.phase != closed && l.now-c.kernel.moved > l.config.StallTimeout {
			l.evict(c)
		}
	}
}

// releaseKernel comes before the socket is closed. What the kernel went on holding for it would count against no limit.
// A router that is leaving lets it be delivered, since its container is about to end.
func (c *client) releaseKernel() {
	if c.loop.leaving == 0 && c.kernel.held > 0 && c.askKernel() {
		c.socket.ResetOnClose()
	}
	c.holdInKernel(0)
	if c.kernel.wide {
		c.loop.budget.kernel.wideLeft++
	}
}

// fitSocket gives a link's socket its share of linkSockets.
func (k *link) fitSocket() {
	if k.socket != nil {
		k.socket.SetReceiveBuffer(2 * k.loop.budget.linkShare)
		k.socket.SetSendBuffer(2 * k.loop.budget.linkShare)
	}
}
