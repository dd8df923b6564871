// Package resize plans the record of a cache with a router: which member owns which
// slots, and which slots move next. It reads and writes nothing.
package resize

import (
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

// State is all that a plan rests on.
type State struct {
	// Record is the stored one, unless Lost says why there is none to trust.
	Record slots.Record
	Lost   string
	// Identity is a random one, for a record that has to start again.
	Identity string
	// Size is the number of members that the cache should have.
	Size int
	// MayEvict lets a scale-in go on although the items do not fit.
	MayEvict bool
	// FailingFor is how long each plan has been Failing.
	FailingFor time.Duration
	// Members has each that the size or the record asks for, by ordinal, and then any other that still has a pod.
	Members []Member
}

// Member is one member as observed.
type Member struct {
	Ordinal int
	// Deployed says that it has a Deployment, and so that pods may yet come.
	Deployed bool
	// HasPods says that it has a pod which has not ended, and Running that one of them has an address.
	HasPods, Running bool
	// Reports come from those of its relays that have its authority: one, but for a moment in a handover.
	Reports []report.Slots
	// Steady says that the relay with its authority takes writes, and is not about to be replaced.
	Steady bool
	// Stuck says that it has been down for longer than anything should wait for it.
	Stuck bool
}

// latest gives the member's newest report under the record's identity, or the zero value.
func (m Member) latest(record slots.Record) (newest report.Slots) {
	for _, r := range m.Reports {
		if r.Identity == record.Identity && r.Epoch >= newest.Epoch {
			newest = r
		}
	}
	return newest
}

// follows says that no pod of the member can be serving under an earlier record than this one.
func (m Member) follows(record slots.Record) bool {
	other := func(r report.Slots) bool { return r.Identity != record.Identity || r.Epoch < record.Epoch }
	return !m.Running || len(m.Reports) > 0 && !slices.ContainsFunc(m.Reports, other)
}

// serves says that the member has this very record, and serves the slots that it has in it.
func (m Member) serves(record slots.Record) bool {
	r := m.latest(record)
	return r.Epoch == record.Epoch && r.Serving == record.Owned(m.Ordinal)
}

// dead says that the member has no items left to move, or none that are worth a longer wait.
func (m Member) dead() bool {
	return !m.Deployed || len(m.Reports) == 0 && (!m.Running || m.Stuck)
}

// Destination is the number of members that will own slots once the record's moves have ended.
func Destination(record slots.Record) (members int) {
	moving := record.Moving()
	for ordinal := range record.Ordinals() {
		if !record.Owned(ordinal).Minus(moving).Union(record.Arriving(ordinal)).Empty() {
			members = ordinal + 1
		}
	}
	return members
}
