package resize

import (
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
)

func withCopies(record slots.Record, copies int) slots.Record {
	record.Epoch, record.Copies = record.Epoch+1, 0
	if copies > 1 {
		record.Copies = copies
	}
	return record
}

// raiseCopies starts on second copies once the slots are where they belong, unless the items would not fit.
func (p *Plan) raiseCopies(s State) {
	if s.Copies < 2 || s.Record.Copies == 2 || s.Record.Source.InUse() || p.Busy() || p.Held == nil && s.wantsBalance(s.Size) {
		return
	}
	shortage, measured := s.shortageWith(2)
	p.Protection.Held = shortage
	p.take(Amend, withCopies(s.Record, 2), measured && shortage == nil)
}

// removeLate takes out the replicas that their primaries have given up.
func (p *Plan) removeLate(s State) {
	late := s.late()
	next, changed := s.Record.Replicate(late, nil)
	p.take(Replicate, next, changed)
	for _, replica := range s.Record.Replicas {
		if !replica.Common(late).Empty() && !slices.Contains(p.Late, replica.Ordinal) {
			p.Late = append(p.Late, replica.Ordinal)
		}
	}
}

func (s State) late() (late []slots.Replica) {
	for _, m := range s.Members {
		if says := m.latest(s.Record).Membership; says != nil {
			late = append(late, says.Late...)
		}
	}
	return late
}

// filled returns the slots of which a member is a replica with every item. A report from before it was named says nothing.
func (s State) filled(m Member) (filled slots.Set) {
	r := m.latest(s.Record)
	for _, replica := range s.Record.Replicas {
		if replica.Ordinal == m.Ordinal && r.Membership != nil && r.Epoch >= replica.Epoch {
			filled = filled.Union(replica.Slots.Intersect(r.Membership.Filled))
		}
	}
	return filled
}
