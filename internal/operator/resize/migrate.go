package resize

import (
	"slices"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

// underPermits plans a record of format 1, and upgrades it as soon as it can.
func (p *Plan) underPermits(s State) {
	p.commit(s)
	if p.Change == Keep {
		p.upgrade(s)
	}
	if p.Change != Keep {
		return
	}
	shortage, measured := s.shortage()
	if shortage != nil {
		p.Held = shortage
		return
	}
	p.removeDead(s, measured)
	switch {
	case p.Change == Abandon:
	case len(p.Remove) > 0:
		p.Awaited = &s.Members[p.Remove[0]]
	default:
		p.moveSlots(s)
	}
}

// legacy says that some pod could not follow a record of format 2.
func (s State) legacy() bool {
	old := func(r report.Slots) bool { return r.Membership == nil }
	return s.Legacy || s.first(func(m Member) bool { return slices.ContainsFunc(m.Reports, old) }) != nil
}

// upgrade names the relays that serve by the record, once none of them is handing over.
func (p *Plan) upgrade(s State) {
	if s.legacy() || !s.Record.Unowned().Empty() {
		return
	}
	var members []slots.Member
	for _, m := range s.where(s.takesPart) {
		if m.Steady && len(m.Reports) == 1 && m.serves(s.Record) {
			id := m.Reports[0].Membership.ID
			members = append(members, slots.Member{Ordinal: m.Ordinal, ID: id, Address: m.Pods[id].Address})
		}
	}
	next, upgraded := s.Record.Upgrade(members...)
	p.take(Upgrade, next, upgraded)
}

// endPermits waits until every member has a lease from the others. One that is carried from format 1 will not do, since
// nobody has granted it, and so nobody would wait for it after a drop. They may need each other's addresses first.
func (p *Plan) endPermits(s State) {
	p.Awaited = s.first(func(m Member) bool {
		r := m.latest(s.Record)
		return s.Record.Has(m.Ordinal) && (r.Epoch < s.Record.Generation || !r.Membership.Leased || r.Membership.Carrying)
	})
	if p.Awaited != nil {
		p.amend(s)
		return
	}
	next, ended := s.Record.EndPermits()
	p.take(EndPermits, next, ended)
}

// removeDead removes the dead surplus members that hold up the next step, and abandons the first of which nothing is left.
func (p *Plan) removeDead(s State, measured bool) {
	for _, m := range s.Members[min(s.Size, s.Record.Ordinals()):s.Record.Ordinals()] {
		if !s.holdsUp(m) || !m.dead() || m.Deployed && !measured {
			continue
		}
		if !m.Deployed && !m.HasPods && p.Change == Keep {
			p.Change, p.Abandoned = Abandon, m.Ordinal
			p.Record, _ = s.Record.Abandon(m.Ordinal)
		}
		p.Remove = append(p.Remove, m.Ordinal)
	}
}

// holdsUp says that the next step needs a surplus member. One that is in none of the moves under way has until they end.
// Even one that owns nothing is needed while slots have no owner, because it must be known not to serve them.
func (s State) holdsUp(m Member) bool {
	if len(s.Record.Moves) > 0 {
		return s.inMove(m)
	}
	return !s.Record.Owned(m.Ordinal).Empty() || !s.Record.Unowned().Empty() && !m.follows(s.Record)
}
