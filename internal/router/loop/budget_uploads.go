package loop

import "time"

// A request that outgrows its client's allowance needs a grant of memory for all of it. Senders that
// are slow, or whose member is, must not keep that memory from others. So:
//
//   - Nothing is granted until the client has filled its allowance, or while the request's link is congested.
//   - A grant comes from one of three tiers, and a crowd that has been waiting cannot reach the first two.
//   - The requests for one member get at most half of each of those two, and so do lines of keys.
//   - While others wait for a tier, a client that falls behind minRate loses its grant, and its connection.
type tier uint8

const (
	// smallTier is for requests of up to smallRequest.
	smallTier tier = iota
	// promptTier is for requests that began less than StallTimeout ago.
	promptTier
	// lateTier is for the others.
	lateTier
	tiers = iota
)

const (
	smallRequest = 256 << 10
	// minRate is in bytes a second.
	minRate = 8 << 20
)

type account struct {
	held, limit int
	// wanted says that a client has had to wait since the last tick.
	wanted bool
}

// A grant is memory for one request. It passes to the link along with a value that is not copied.
type grant struct {
	size int
	tier tier
	// group has the grants for the same member. Lines of keys, and requests that no link will take, are one more group.
	group *[tiers]int
}

func (l *Loop) charge(g grant, size int) {
	l.budget.uploads[g.tier].held += size
	g.group[g.tier] += size
}

func (l *Loop) revoke(g *grant) {
	if g.size > 0 {
		l.charge(*g, -g.size)
		*g = grant{}
		l.wakeWaiting()
	}
}

// An upload is the request that a client's input begins, while it is incomplete or has a grant.
type upload struct {
	grant grant
	// began is when its first part came, and due is when it has had its grant for too long.
	began, due time.Duration
	// whole says that all of it has come, and overdue that it must fail rather than wait for its member any longer.
	whole, overdue bool
}

// extendDue gives the upload more time for bytes that have been received or passed on.
func (u *upload) extendDue(bytes int) { u.due += time.Duration(bytes) * time.Second / minRate }

// roomForInput returns where to read into, or nil if the client must wait for memory.
func (c *client) roomForInput() []byte {
	if c.in.len() < allowance {
		c.loop.pool.resize(&c.in, allowance)
		return c.in.spare()
	}
	size := roundUp(max(c.need, c.in.len()+1))
	if size > c.upload.grant.size && !c.reserve(size) {
		return nil
	}
	c.loop.pool.resize(&c.in, size)
	// Little or nothing of the next request is read, so that the grant ends with this one.
	if c.need > 0 {
		return c.in.spare()[:c.need-c.in.len()]
	}
	return c.in.spare()[:min(len(c.in.spare()), allowance)]
}

func (c *client) reserve(size int) bool {
	l, u := c.loop, &c.upload
	next, timeout := grant{size, smallTier, &l.budget.unrouted}, l.config.StallTimeout
	if c.need > 0 {
		k, now := c.route(c.needSlot, true)
		if !now {
			return false
		}
		if k != nil {
			next.group = &l.owners[c.needSlot].uploads
		}
	}
	if size > roundUp(smallRequest) || !c.fits(next) {
		next.tier = promptTier
		if l.now-u.began >= timeout {
			// A healthy sender that has waited this long has the rest ready.
			next.tier, timeout = lateTier, timeout/4
		}
		if !c.fits(next) {
			return false
		}
	}
	if u.grant.size == 0 || u.grant.tier != next.tier {
		u.due = l.now + timeout
	}
	l.revoke(&u.grant)
	l.charge(next, size)
	u.grant = next
	return true
}

// fits notes that the tier is wanted if it reports false.
func (c *client) fits(next grant) bool {
	a := &c.loop.budget.uploads[next.tier]
	others, inGroup := a.held, next.group[next.tier]
	if own := c.upload.grant; own.tier == next.tier && own.group == next.group {
		others, inGroup = others-own.size, inGroup-own.size
	}
	ok := others+next.size <= a.limit && (inGroup == 0 || inGroup+next.size <= a.limit/2 || next.tier == lateTier)
	a.wanted = a.wanted || !ok
	return ok
}

// noteWhole starts the time that a request with a grant may wait for its member.
func (c *client) noteWhole() {
	if u := &c.upload; u.grant.size > 0 && !u.whole {
		u.whole, u.due = true, c.loop.now+c.loop.config.StallTimeout
	}
}

func (c *client) discardInput(n int) {
	c.loop.pool.discard(&c.in, n)
	if c.upload.grant.size == 0 {
		return
	}
	c.upload.extendDue(n)
	if c.in.len() < allowance {
		if c.in.len() > 0 {
			c.loop.pool.resize(&c.in, allowance)
		}
		c.loop.revoke(&c.upload.grant)
		c.upload = upload{began: c.upload.began}
	}
}

// detachInput gives up the input and its grant, if value is all that is left of it.
func (c *client) detachInput(value []byte) (s segment, ok bool) {
	if c.upload.grant.size == 0 || len(value) == 0 || &value[len(value)-1] != &c.in.data[len(c.in.data)-1] {
		return s, false
	}
	s = segment{buffer{c.in.data, len(c.in.data) - len(value)}, c.upload.grant}
	c.in, c.upload = buffer{}, upload{}
	return s, true
}

// reclaimUpload takes back a grant that is overdue, if others want it.
func (c *client) reclaimUpload() {
	switch l, u := c.loop, &c.upload; {
	case u.grant.size == 0 || !l.budget.uploads[u.grant.tier].wanted || l.now <= u.due:
	case u.whole && !u.overdue && !c.stalled:
		// The wait is not the client's doing, so it loses the request and keeps its connection.
		u.overdue, u.due = true, l.now+l.config.StallTimeout
		c.enqueue()
	default:
		l.evict(c)
	}
}
