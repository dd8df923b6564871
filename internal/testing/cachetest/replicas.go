package cachetest

import (
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/testing/await"
)

// WantCopies changes spec.router.copies.
func (o *Operator) WantCopies(copies int) { o.change(func(s *resize.State) { s.Copies = copies }) }

// Protected reports whether the cache is Settled, and each slot has one replica, which is filled and not late.
func (o *Operator) Protected() bool {
	if !o.Settled() {
		return false
	}
	record := o.Record()
	var filled slots.Set
	for p, status := range look(o.pods()).reports {
		held := status.Slots
		if held == nil || !record.Names(held.Membership.ID) {
			continue
		}
		late := slices.ContainsFunc(record.Replicas, func(replica slots.Replica) bool { return !replica.Common(held.Membership.Late).Empty() })
		own := record.Replicated(p.Ordinal)
		if late || held.Epoch != record.Epoch || held.Membership.Filled != own || !own.Intersect(filled).Empty() {
			return false
		}
		filled = filled.Union(own)
	}
	return filled == slots.All() && o.Record().Epoch == record.Epoch
}

// AwaitProtected returns when the cache is Protected, and the replicas have the values of the writes so far.
// A member that is being written to all the time is waited for until it happens to have caught up.
func (c *Cache) AwaitProtected() {
	c.T.Helper()
	await.Condition(c.T, "every slot to have a filled replica", c.Protected)
	record := c.Record()
	for _, p := range c.Pods() {
		if held := p.Report().Slots; held != nil && record.Names(held.Membership.ID) {
			await.Condition(c.T, "the replicas to catch up", func() bool {
				now := p.Report().Slots
				return now == nil || now.Membership.LagSeconds == 0
			})
		}
	}
}
