package quorum

import (
	"net/netip"

	"example.com/memcached-operator/internal/contract/slots"
)

// Status is what the operator is told.
type Status struct {
	slots.Vote
	// Leased says that the members of this generation have granted a lease, or that there is no other.
	Leased bool
	// Unheard has the members that have missed every round of a silence.
	Unheard []slots.ID
}

// Status is true of one moment.
func (q *Quorum) Status() (s Status) {
	q.change(func() {
		s.Vote = q.state.Vote()
		s.Leased = q.state.Leased(q.config.Now()) && !s.Carrying
		for _, member := range q.record.Members {
			if c := q.contacts[member.ID]; c != nil && c.missed > q.silentRounds() {
				s.Unheard = append(s.Unheard, member.ID)
			}
		}
	})
	return s
}

// Handovers counts the pods that had the ID before this one.
func (q *Quorum) Handovers() uint64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.handovers
}

// Address returns where another member was last heard, or else where the record has it.
func (q *Quorum) Address(id slots.ID) (netip.AddrPort, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	c := q.contacts[id]
	if c == nil {
		return netip.AddrPort{}, false
	}
	return c.Address, c.Address.IsValid()
}

// Addresses returns those of all the other members, in the order of their ordinals.
func (q *Quorum) Addresses() (all []netip.AddrPort) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, member := range q.record.Members {
		if c := q.contacts[member.ID]; c != nil && c.Address.IsValid() {
			all = append(all, c.Address)
		}
	}
	return all
}
