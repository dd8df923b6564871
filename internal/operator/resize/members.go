package resize

import (
	"net/netip"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
)

// open waits until no relay can be serving under an earlier identity, of whose members and leases this record knows nothing.
func (p *Plan) open(s State) {
	p.Awaited = s.first(func(m Member) bool { return m.Unaccounted || !m.follows(s.Record) })
	if p.Awaited == nil && !s.Vanished {
		next := withCopies(s.Record, s.Copies)
		next.SilenceSeconds, next.Source = s.SilenceSeconds, s.firstSource()
		if next.Source.InUse() {
			next.Copies = 0
		}
		p.take(Open, next, true)
	}
}

// amend brings the record's addresses and settings up to date. Only a second copy has to wait until it is known to fit.
func (p *Plan) amend(s State) {
	next, _ := s.Record.WithSilence(s.SilenceSeconds)
	for _, member := range s.Record.Members {
		if address := s.Members[member.Ordinal].pod(s.Record).Address; address.IsValid() {
			next, _ = next.Readdress(member.ID, address)
		}
	}
	if s.Copies < 2 && next.Copies == 2 {
		next, _ = withCopies(next, 1).Replicate(next.Replicas, nil)
	}
	p.take(Amend, next, next.Epoch > s.Record.Epoch)
}

// join adds the members that are ready to. It waits while a member is failing, since no drop can begin until a join is confirmed.
func (p *Plan) join(s State) {
	var joining []slots.Member
	for _, m := range s.where(s.missing) {
		candidate, ready := s.candidate(m)
		switch {
		case ready:
			joining = append(joining, candidate)
		case s.Record.Generation == 0 && m.expected():
			// A new cache starts with all of its members, and not with moves.
			return
		}
	}
	p.Standby = s.standby(joining)
	joining = slices.DeleteFunc(joining, func(m slots.Member) bool { return slices.Contains(p.Standby, m.Ordinal) })
	next, joined := s.Record.Join(joining...)
	if !joined || s.first(s.ailing) != nil {
		return
	}
	p.Change, p.Record = Join, next
	for _, member := range joining {
		p.Joined = append(p.Joined, member.Ordinal)
	}
}

// standby gives those of the joining members that are better left out for now. Half of the members must confirm a
// failover, so two on two nodes survive the loss of either, and three on two nodes do not.
func (s State) standby(joining []slots.Member) (ordinals []int) {
	if len(s.Record.Members) == 0 {
		return nil
	}
	s.Record, _ = s.Record.Join(joining...)
	members := s.where(func(m Member) bool { return s.Record.Has(m.Ordinal) })
	// With one copy a zone's loss is too rare to give up a member's memory for. With two, that member would add no room.
	where := s.nodes(members)
	if s.Record.Copies == 2 {
		where = s.domains(members)
	}
	crowded, crowd := where.largest()
	for _, member := range joining {
		if 2*crowd > len(members) && where[member.Ordinal] == crowded && s.Members[member.Ordinal].pod(s.Record).MayStandBy {
			ordinals = append(ordinals, member.Ordinal)
		}
	}
	return ordinals
}

// candidate gives the relay that may join for a member. It must have this very record,
// for one that has missed its own drop, or the confirmation of that, is about to change its ID.
func (s State) candidate(m Member) (slots.Member, bool) {
	for _, r := range m.Reports {
		says := r.Membership
		if says == nil || r.Identity != s.Record.Identity || r.Epoch != s.Record.Epoch {
			continue
		}
		// A doubtful member is better than none.
		proven := says.ProbationSeconds == 0 && (says.Failures == 0 || s.reachable(says.Routers)) || len(s.Record.Members) == 0
		if pod := m.Pods[says.ID]; m.Deployed && !pod.Terminating && says.Unwell == "" && proven {
			return slots.Member{Ordinal: m.Ordinal, ID: says.ID, Address: pod.Address}, true
		}
	}
	return slots.Member{}, false
}

// reachable reports whether a pod, which hears these routers, hears each that all of the members do. Its probation
// shows only that it can call out. If nobody can call in, it would take slots and lose their items at its next drop.
func (s State) reachable(routers []netip.Addr) bool {
	hearers := map[netip.Addr]int{}
	for _, member := range s.Record.Members {
		if says := s.Members[member.Ordinal].latest(s.Record).Membership; says != nil {
			for _, router := range says.Routers {
				hearers[router]++
			}
		}
	}
	for router, count := range hearers {
		if count == len(s.Record.Members) && !slices.Contains(routers, router) {
			return false
		}
	}
	return true
}

// leave drops the surplus members once none of them has a slot. They go on running until that is confirmed.
func (p *Plan) leave(s State) {
	var leaving []slots.ID
	for _, member := range s.Record.Members {
		if member.Ordinal < s.Size {
			continue
		}
		if s.load(member.Ordinal) > 0 {
			return
		}
		leaving = append(leaving, member.ID)
	}
	if len(leaving) < len(s.Record.Members) && s.first(s.ailing) == nil {
		next, dropped := s.Record.Drop(leaving...)
		p.take(Leave, next, dropped)
	}
}

// unneeded gives the surplus members that the record has no use for, although it needs a higher one.
func (s State) unneeded() (ordinals []int) {
	for ordinal := s.Size; ordinal < Needed(s.Record); ordinal++ {
		confirming := slices.ContainsFunc(s.Record.Unconfirmed, func(m slots.Member) bool { return m.Ordinal == ordinal })
		if !s.Record.Has(ordinal) && !confirming {
			ordinals = append(ordinals, ordinal)
		}
	}
	return ordinals
}

// missing says that a member should be in the record, and is not.
func (s State) missing(m Member) bool { return m.Ordinal < s.Size && !s.Record.Has(m.Ordinal) }

// ailing says that a member of a record of format 2 does not answer, or reports what may end in a drop.
func (s State) ailing(m Member) bool {
	says := m.latest(s.Record).Membership
	return s.Record.Has(m.Ordinal) && (says == nil || len(says.Unheard) > 0 || says.Unwell != "" || says.Emptied)
}

// load counts the slots of which a member has items, or is getting them.
func (s State) load(ordinal int) int {
	return s.Record.Owned(ordinal).Union(s.Record.Arriving(ordinal)).Union(s.Record.Replicated(ordinal)).Len()
}
