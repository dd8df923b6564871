package resize

import "example.com/memcached-operator/internal/contract/slots"

// A Lack is why some slot has no second copy.
type Lack uint8

const (
	// NotAsked is for a cache of one copy.
	NotAsked Lack = iota
	// None means that every slot has its second copy.
	None
	// Filling means that replicas are being named or filled.
	Filling
	// Migrating means that the record has yet to get to format 2.
	Migrating
	// Held means that the items would not fit twice.
	Held
	// MemberDown means that a member is failing, or being dropped.
	MemberDown
	// AwaitsMember means that the survivors cannot hold a second copy, and that a member is missing.
	AwaitsMember
	// NoRoom means that the members which could take the replicas would have to evict.
	NoRoom
	// OneNode means that all members share a node.
	OneNode
	// Late means that a member is backing off.
	Late
	// MovingIn means that the items are still at their source.
	MovingIn
)

// Protection says how well a cache would stand the loss of a node or a zone.
type Protection struct {
	// Slots counts those with a filled replica on another node, and in another zone if the members are in several.
	Slots int
	Lack  Lack
	// Held is set while a second copy is held.
	Held *Shortage
	// Crowded names the node or zone that has more than half of the members, if one of several does. The rest could not confirm its loss.
	Crowded string
	// Worth is how many members' memory of distinct items the cache holds, with the copies that it keeps.
	Worth float64
	// LagSeconds is the age of the oldest write whose value a replica has yet to get.
	LagSeconds float64
}

// Pending says that the cache is not protected, and should come to be with no help.
func (p Protection) Pending() bool {
	return p.Lack == Filling || p.Lack == MemberDown || p.Lack == AwaitsMember || p.Lack == Late
}

// protection adds what the record and the reports show to what the plan's steps have found.
func (s State) protection(p Protection) Protection {
	owners := s.where(func(m Member) bool { return !s.Record.Owned(m.Ordinal).Empty() && s.Record.Has(m.Ordinal) })
	p.Worth = s.worth(owners, s.Record.Copies)
	if s.Copies < 2 {
		p.Lack = NotAsked
		return p
	}
	members := s.where(func(m Member) bool { return m.latest(s.Record).Membership != nil })
	where := s.domains(members)
	p.Slots = s.protected(members, where).Len()
	if name, crowd := where.largest(); 2*crowd > len(s.Record.Members) && crowd < len(members) {
		p.Crowded = name
	}
	for _, m := range members {
		p.LagSeconds = max(p.LagSeconds, m.latest(s.Record).Membership.LagSeconds)
	}
	switch {
	case p.Slots == slots.Count:
		p.Lack = None
	case s.Record.Format == slots.FormatOfPermits || s.Record.Permits:
		p.Lack = Migrating
	case s.Record.Source.InUse():
		p.Lack = MovingIn
	case p.Held != nil:
		p.Lack = Held
	case !s.Record.Orphaned().Empty() || s.first(s.ailing) != nil:
		p.Lack = MemberDown
	case (p.Lack == OneNode || p.Lack == NoRoom) && s.first(s.missing) != nil:
		p.Lack = AwaitsMember
	case p.Lack != OneNode && s.first(func(m Member) bool { return m.BackingOff }) != nil:
		p.Lack = Late
	case p.Lack == NotAsked:
		p.Lack = Filling
	}
	return p
}

func (s State) protected(members []Member, where domains) (protected slots.Set) {
	for _, replica := range members {
		filled := s.filled(replica)
		for _, late := range s.late() {
			if late.Ordinal == replica.Ordinal {
				filled = filled.Minus(late.Common(s.Record.Replicas))
			}
		}
		for _, primary := range members {
			if where[primary.Ordinal] != where[replica.Ordinal] {
				protected = protected.Union(filled.Intersect(s.Record.Owned(primary.Ordinal)))
			}
		}
	}
	return protected
}
