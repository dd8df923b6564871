package resize

import "example.com/memcached-operator/internal/contract/slots"

// FillPercent is how full a change may leave a member. Hashing gives none of
// them exactly its share, and each of memcached's slab classes has a page that is part empty.
const FillPercent = 90

// Shortage is why the items do not fit into the members that would stay.
type Shortage struct {
	// UsedBytes is what one copy of the items takes, and RoomBytes what those members have for it.
	UsedBytes, RoomBytes int64
	// NeededBytes is the memory that each of them would need.
	NeededBytes int64
}

// shortage judges a scale-in that is due. It gives nil if none is, if the items fit, or if they may be
// evicted. measured is false while the figures of some member are missing, so that nobody can tell.
func (s State) shortage() (_ *Shortage, measured bool) {
	// Once slots have begun to move, or have lost their owner, there is no way but on.
	if s.Record.Ordinals() <= s.Size || (Plan{Record: s.Record}).Busy() {
		return nil, true
	}
	return s.shortageWith(s.Record.Copies)
}

// shortageWith judges whether so many copies of the items fit into the members that stay.
func (s State) shortageWith(copies int) (_ *Shortage, measured bool) {
	if s.MayEvict {
		return nil, true
	}
	var used, smallest int64
	var staying []Member
	for _, m := range s.Members {
		switch r := m.latest(s.Record); {
		case !s.takesPart(m), !s.Record.Has(m.Ordinal), m.Ordinal >= s.Size && len(m.Reports) == 0 && m.dead():
		case !s.isMeasured(m):
			return nil, false
		default:
			used += r.UsedBytes * int64(s.Record.Owned(m.Ordinal).Len()) / int64(max(1, s.load(m.Ordinal)))
			if m.Ordinal < s.Size {
				staying = append(staying, m)
			}
			if m.Ordinal < s.Size && (smallest == 0 || r.CapacityBytes < smallest) {
				smallest = r.CapacityBytes
			}
		}
	}
	if len(staying) == 0 {
		return nil, false
	}
	worth := s.worth(staying, copies)
	if room := int64(float64(smallest*FillPercent) * worth / 100); used > room {
		return &Shortage{UsedBytes: used, RoomBytes: room, NeededBytes: int64(float64(used*100/FillPercent)/worth) + 1}, true
	}
	return nil, true
}

// worth is how many members' memory of distinct items some members hold. With two copies that is half of
// their number, or less if most of them share a node or a zone: the others then have a copy of everything.
func (s State) worth(members []Member, copies int) float64 {
	if copies < 2 {
		return float64(len(members))
	}
	half := float64(len(members)) / 2
	if _, crowd := s.domains(members).largest(); crowd < len(members) {
		return min(half, float64(len(members)-crowd))
	}
	return half
}

// isMeasured says that the member's figures are those of the slots that the record gives it.
func (s State) isMeasured(m Member) bool {
	r := m.latest(s.Record)
	return r.CapacityBytes > 0 && !r.Purging && s.filled(m) == s.Record.Replicated(m.Ordinal)
}

// slotBytes is what the items of an average slot take. It is negative if no member's figures tell.
func (s State) slotBytes() float64 {
	var used, held float64
	for _, m := range s.where(s.isMeasured) {
		r := m.latest(s.Record)
		if r.Receiving == nil && s.Record.Arriving(m.Ordinal).Empty() {
			used, held = used+float64(r.UsedBytes), held+float64(r.Serving.Union(s.filled(m)).Len())
		}
	}
	if held == 0 {
		return -1
	}
	return used / held
}

// room is how many slots of that size fit into a member.
func (s State) room(m Member, slotBytes float64) int {
	if slotBytes < 0 {
		return 0
	}
	return int(min(slots.Count, float64(m.latest(s.Record).CapacityBytes*FillPercent/100)/max(slotBytes, 1e-9)))
}
