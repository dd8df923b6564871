package transfer

import (
	"context"
	"errors"
	"hash/maphash"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/proxy"
)

const (
	// backlogLimit is the disk that a Backlog's keys may take, twice over. Past it they are forgotten, and the replica is filled again.
	backlogLimit = 64 << 20
	// bumpsPerPass is the bytes of keys that were read, of which a replica is told at a time.
	bumpsPerPass = 32 << 10
)

var errOverflow = errors.New("the replica's backlog is full")

// A Backlog is what a primary owes one replica: the deletions that writes are waiting for, and
// the keys whose values have yet to follow. It lasts from one connection to the next.
type Backlog struct {
	seed maphash.Seed
	// work wakes the sender for a pass, and hurry ends its pause between two.
	work, hurry chan struct{}

	// mu guards the fields below, and those of each link. So it also puts deletions and values in one order.
	mu sync.Mutex
	// progress is told of acknowledgements, and of changes of link and held.
	progress sync.Cond
	// held has the slots in which the replica may have items, and whose writes must therefore wait.
	held slots.Set
	// tracked has those in which no change has been forgotten since the replica accepted them.
	tracked slots.Set
	// link is nil while there is no connection. Otherwise the replica has accepted all of held on it.
	link *link
	// queued has the keys for the next pass, and sending those of the pass that is not yet acknowledged.
	queued, sending queue
	overflowed      bool
	// drained says that the replica knows that it lacks no change.
	drained bool
	// round counts the fetches. written has the round in which a key of each hash was last written, and flushed that of the last flush.
	round, flushed uint16
	written        [1 << 16]uint16
}

type queue struct {
	keys *keylog.Log
	// since is when the first key was added.
	since time.Time
}

// NewBacklog returns a Backlog that holds no write.
func NewBacklog(spoolDir string) *Backlog { return newBacklog(spoolDir, backlogLimit) }

func newBacklog(spoolDir string, limit int64) *Backlog {
	b := &Backlog{seed: maphash.MakeSeed(), work: make(chan struct{}, 1), hurry: make(chan struct{}, 1)}
	b.progress.L, b.queued.keys, b.sending.keys = &b.mu, keylog.New(spoolDir, limit), keylog.New(spoolDir, limit)
	return b
}

// Discard frees the disk, once no Sender uses the Backlog any more. Writes are held as before.
func (b *Backlog) Discard() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queued.keys.Reset()
	b.sending.keys.Reset()
}

// Change releases the writes of some slots, holds those of others, and ends the connection, which was accepted for the old ones.
func (b *Backlog) Change(release, hold slots.Set) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held, b.tracked = b.held.Minus(release).Union(hold), b.tracked.Minus(release)
	b.detach(b.link)
}

// Held returns the slots whose writes must wait.
func (b *Backlog) Held() slots.Set {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.held
}

// Resumes returns the slots for which a new connection can go on where the last one ended.
func (b *Backlog) Resumes() slots.Set {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.overflowed {
		b.tracked, b.overflowed = slots.Set{}, false
		b.queued.keys.Reset()
		b.sending.keys.Reset()
	}
	return b.tracked
}

// Lag is the age of the oldest write whose value the replica has yet to acknowledge. It is zero only if there is none.
func (b *Backlog) Lag() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, q := range []queue{b.sending, b.queued} {
		if q.keys.Len() > 0 && !b.held.Empty() {
			return max(time.Since(q.since), time.Nanosecond)
		}
	}
	return 0
}

// A Ticket is a place in one connection's stream.
type Ticket struct {
	link *link
	sync uint64
}

func (t Ticket) acknowledged() bool { return t.link != nil && t.link.acked >= t.sync }

// Holds reports whether some writes must wait for the replica.
func (b *Backlog) Holds(w *proxy.Writes) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.holds(w)
}

func (b *Backlog) holds(w *proxy.Writes) bool {
	return w.Flush && !b.held.Empty() || !w.Slots.Intersect(b.held).Empty()
}

// Invalidate has the replica delete the keys of some writes, and queues them for their new values. It does not wait.
func (b *Backlog) Invalidate(w *proxy.Writes) Ticket {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.invalidate(w)
}

func (b *Backlog) invalidate(w *proxy.Writes) Ticket {
	l := b.link
	if l == nil || !b.holds(w) {
		return Ticket{}
	}
	if w.Flush {
		b.flushed, l.pending = b.round, appendFrame(l.pending, frameFlush, 0)
	}
	w.Each(&b.held, func(key []byte, stale bool) {
		b.written[b.bucket(key)], l.pending = b.round, appendBytes(l.pending, frameDelete, key)
		if !stale {
			b.enqueue(key)
		}
	})
	b.drained, l.invalidated = false, true
	return l.send()
}

// Await reports whether the writes may go on. It returns false after any progress short of that, or a call of Wake,
// and at once if ctx has ended. It sends their deletions again if the connection has been replaced.
func (b *Backlog) Await(ctx context.Context, w *proxy.Writes, ticket *Ticket) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if ticket.acknowledged() || !b.holds(w) {
		return true
	}
	if ticket.link != b.link {
		*ticket = b.invalidate(w)
	}
	if ctx.Err() == nil {
		b.progress.Wait()
	}
	return ticket.acknowledged() || !b.holds(w)
}

// Wake lets those who wait look at the time.
func (b *Backlog) Wake() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.progress.Broadcast()
}

// Bump tells the replica, with the next pass, that a key has been read. It reports false if there is no room for that.
func (b *Backlog) Bump(key []byte, slot slots.Slot) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.link
	switch {
	case !b.held.Has(slot):
		return true
	case l == nil, l.bumps >= bumpsPerPass:
		return false
	case l.bumps == 0:
		nudge(b.work)
	}
	l.bumps, l.pending = l.bumps+len(key)+2, appendBytes(l.pending, frameBump, key)
	return true
}

// Drain returns when the replica knows that it has the value of every write, or ctx ends. It does not wait for one that is being filled.
func (b *Backlog) Drain(ctx context.Context) {
	defer context.AfterFunc(ctx, b.Wake)()
	b.mu.Lock()
	defer b.mu.Unlock()
	for ctx.Err() == nil && !b.drained && !b.held.Empty() && (b.link == nil || !b.link.filling) {
		nudge(b.work)
		nudge(b.hurry)
		b.progress.Wait()
	}
}

func (b *Backlog) bucket(key []byte) uint16 { return uint16(maphash.Bytes(b.seed, key)) }

// overlapped reports whether the key may have been written since the round began. It needs mu.
func (b *Backlog) overlapped(key []byte) bool {
	return b.flushed == b.round || b.written[b.bucket(key)] == b.round
}

// enqueue needs mu.
func (b *Backlog) enqueue(key []byte) {
	if b.queued.keys.Len() == 0 {
		b.queued.since = time.Now()
		nudge(b.work)
	}
	b.overflowed = b.overflowed || b.queued.keys.Add(key) != nil
}

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
