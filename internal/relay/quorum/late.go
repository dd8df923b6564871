package quorum

import (
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
)

// Ask begins a round at once, and returns a time that HeardSince can be asked about.
func (q *Quorum) Ask() (now time.Time) {
	q.change(func() {
		now = q.config.Now()
		wake(&q.round)
	})
	return now
}

// HeardSince reports whether a majority has answered requests that were made at
// the given time or later. If not, changed is closed when that may have changed.
func (q *Quorum) HeardSince(since time.Time) (heard bool, changed <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.majority(func(c *contact) bool { return !c.asked.Before(since) }), q.answered
}

// GiveUp notes that replicas may miss a write, and tells the other members at once. The write must wait until that is Noted.
func (q *Quorum) GiveUp(replicas ...slots.Replica) {
	q.change(func() {
		q.state = q.state.GiveUp(replicas...)
		wake(&q.round)
	})
	q.config.Changed()
}

// Noted reports whether replicas that were given up can no longer be promoted with their items: a majority has the
// note under this generation, or the record has them no more. If not, changed is closed when that may have changed.
func (q *Quorum) Noted(replicas ...slots.Replica) (noted bool, changed <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	lacksNote := func(replica slots.Replica) bool {
		replica.Slots = replica.Common(q.record.Replicas)
		has := func(c *contact) bool {
			return c.granted.Generation == q.state.Generation && replica.Common(c.granted.Late) == replica.Slots
		}
		return !replica.Slots.Empty() && !q.majority(has)
	}
	return q.record.Names(q.state.ID) && !slices.ContainsFunc(replicas, lacksNote), q.answered
}

// majority reports whether this member, and the others that match, are most of the generation. It needs mu.
func (q *Quorum) majority(matches func(*contact) bool) bool {
	others := 0
	for _, c := range q.contacts {
		if matches(c) {
			others++
		}
	}
	return q.state.Majority(others)
}
