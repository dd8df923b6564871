package loop

import (
	"slices"

	"example.com/memcached-operator/internal/router/protocol"
)

// A link must always be read, and a reply's size is not known until it comes. So memory is bounded in three steps.
//
//  1. A client gets only as many calls under way as its recent replies suggest will fit.
//  2. A read's reply for which there is no room is dropped, and asked for again when there is.
//  3. If the replies that cannot be dropped outgrow the budget, the client that has not read for longest is closed.
//
// A large request is sent only once it is whole, or a slow client would hold a link up. It waits for its memory before it is read.
// While any client waits for memory, those that hold some and have stalled are closed.
// budget_uploads.go has the rules for large requests, budget_links.go those for the links' own buffers, and budget_kernel.go those for sockets.
const (
	// These are for all loops together.
	replyBytes       = 16 << 20
	inboundBytes     = 4 << 20
	uploadBytes      = 8 << 20
	smallUploadBytes = 4 << 20
	idleBytes        = 4 << 20

	// allowance is the input, and again the output, that a client may have outside of the budget.
	allowance = 8 << 10

	clientCalls, clientBytes = 256, 1 << 20
	linkCalls, linkBytes     = 2048, 4 << 20
	loopCalls                = 16 << 10
	// firstGuess is a new client's typical reply. Were it 0, one pipeline of large values could keep a link busy for long.
	firstGuess = 64 << 10
	// readsBeforeChange is how many reads a write may follow closely. They could not be sent again after it.
	readsBeforeChange = 16
)

// Memory is about the most that the loops' buffers take together, beside two allowances for each client.
// It does not depend on the number of members.
func Memory(config Config) int {
	b := newBudget(config)
	// One value at a time is in two places, while it is copied.
	each := b.maxReplies + b.maxInbound + linkBuffers + largestItem(config)
	for _, a := range b.uploads {
		each += a.limit
	}
	return idleBytes + config.Loops*each
}

func largestItem(config Config) int { return roundUp(config.MaxItemSize + headRoom) }

type budget struct {
	// replies is what the clients hold beyond their allowances.
	replies, maxReplies int
	// promised is set aside for replies that have been asked for again.
	promised int
	// repliesWanted says that a client has had to wait since the last tick.
	repliesWanted bool

	uploads [tiers]account
	// unrouted is the part of those that is for no link.
	unrouted [tiers]int

	linkShare int
	// inbound is what the links hold of replies that are larger than their share. starved are those that wait for it, in order.
	inbound, maxInbound int
	starved             []*link

	kernel kernelBudget
}

func newBudget(config Config) budget {
	item, line := largestItem(config), roundUp(protocol.MaxGetLine)
	// Where there is room for two items, a member that stops with one of them leaves room for the others.
	return budget{
		maxReplies: max(replyBytes/config.Loops, 4*item),
		maxInbound: max(inboundBytes/config.Loops, 2*item),
		kernel:     kernelBudget{limit: unacknowledgedBytes / config.Loops, wideLeft: config.WideClients / config.Loops},
		uploads: [tiers]account{
			smallTier:  {limit: max(smallUploadBytes/config.Loops, 2*roundUp(smallRequest))},
			promptTier: {limit: max(uploadBytes/config.Loops, line, 2*item)},
			lateTier:   {limit: max(line, item)},
		},
	}
}

// typical follows a larger size at once, and a smaller one slowly.
func typical(before, size int) int { return max(size, before-before/8) }

// mayAdd never refuses a client that has no call, so one that is refused will be served again when a reply comes.
func (c *client) mayAdd(spec *protocol.ReplySpec, k *link) bool {
	switch {
	case c.calls == 0:
		return true
	case c.calls >= clientCalls || (c.calls+1)*c.typical > clientBytes || c.loop.calls >= loopCalls:
		return false
	case !spec.Repeatable && c.fetching >= readsBeforeChange:
		return false
	case k == nil:
		return true
	}
	owed := int(k.sent - k.ended)
	return owed < linkCalls && owed*k.typical < linkBytes
}

// evictOverBudget is the third step.
func (l *Loop) evictOverBudget() {
	for l.budget.replies > l.budget.maxReplies {
		var victim *client
		for c := range l.clients {
			if c.holding > allowance && (victim == nil || c.slowerThan(victim)) {
				victim = c
			}
		}
		l.evict(victim)
	}
}

func (c *client) slowerThan(other *client) bool {
	if c.stalled != other.stalled {
		return c.stalled
	}
	return c.progress < other.progress
}

func (l *Loop) evict(c *client) {
	l.counts.ClosedForMemory++
	c.close()
}

// evictStalled spares a client that is queued, since it may have done something that the loop has yet to see.
func (l *Loop) evictStalled() {
	b := &l.budget
	for _, k := range b.starved {
		// The wait is not the member's doing.
		k.progress = l.now
	}
	if !b.repliesWanted && !slices.ContainsFunc(b.uploads[:], func(a account) bool { return a.wanted }) {
		return
	}
	for c := range l.clients {
		switch holdsReplies := c.stalled && c.holding > allowance && b.replies > b.maxReplies/4; {
		case c.queued:
		case holdsReplies && b.repliesWanted && l.now-c.progress > l.config.StallTimeout:
			l.evict(c)
		default:
			c.reclaimUpload()
		}
	}
	b.repliesWanted = false
	for i := range b.uploads {
		b.uploads[i].wanted = false
	}
}
