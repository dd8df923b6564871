package resize

// FillPercent is how full a scale-in may leave the members that stay. Hashing gives none of
// them exactly its share, and each of memcached's slab classes has a page that is part empty.
const FillPercent = 90

// Shortage is why the items do not fit into the members that would stay.
type Shortage struct {
	// UsedBytes is what the items take, and RoomBytes what those members have for them.
	UsedBytes, RoomBytes int64
	// NeededBytes is the memory that each of them would need.
	NeededBytes int64
}

// shortage judges a scale-in that is due. It gives nil if none is, if the items fit, or if they may be
// evicted. measured is false while the figures of some member are missing, so that nobody can tell.
func (s State) shortage() (_ *Shortage, measured bool) {
	// Once slots have begun to move, or have lost their owner, there is no way but on.
	if s.MayEvict || s.Record.Ordinals() <= s.Size || (Plan{Record: s.Record}).Busy() {
		return nil, true
	}
	var used, smallest int64
	for _, m := range s.Members {
		switch r := m.latest(s.Record); {
		case !s.takesPart(m), m.Ordinal >= s.Size && len(m.Reports) == 0 && m.dead():
		case !s.isMeasured(m):
			return nil, false
		default:
			used += r.UsedBytes
			if m.Ordinal < s.Size && (smallest == 0 || r.CapacityBytes < smallest) {
				smallest = r.CapacityBytes
			}
		}
	}
	staying := int64(s.Size)
	if room := smallest * staying * FillPercent / 100; used > room {
		return &Shortage{UsedBytes: used, RoomBytes: room, NeededBytes: used*100/FillPercent/staying + 1}, true
	}
	return nil, true
}

// isMeasured says that the member's figures are those of the items that it serves.
func (s State) isMeasured(m Member) bool {
	r := m.latest(s.Record)
	return r.CapacityBytes > 0 && !r.Purging
}
