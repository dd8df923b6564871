package resize

import "example.com/memcached-operator/internal/contract/slots"

// firstSource gives the source of a new record. Unless the source is known to have every write
// so far, it is only watched: its items may be older than some that the cache has served.
func (s State) firstSource() slots.Source {
	source := s.Source
	if source.Address != "" && (source.Phase != slots.Forwarding || s.SourceBehind) {
		source.Phase, source.Partial = slots.Moved, true
	}
	return source
}

// moveIn takes the move from another memcached one step on. Only a new record gets a source, and from the start of the copy it can only lose it.
func (p *Plan) moveIn(s State) {
	switch source := s.Record.Source; {
	case source.Address == "":
	case s.Source.Address == "", source.Revocable() && source != s.Source:
		p.take(MoveIn, s.Record.WithSource(s.Source), true)
	case source.Phase == slots.Switched:
		p.beginCopy(s)
	case source.Phase == slots.Copying && s.first(s.mayForward) == nil:
		source.Phase, source.Partial = slots.Moved, !s.Members[slots.Gateway].latest(s.Record).Source.Copied
		p.take(MoveIn, s.Record.WithSource(source), true)
	}
}

// beginCopy waits until nothing is known to stand in the way, since it is the step that cannot be taken back.
func (p *Plan) beginCopy(s State) {
	unready := func(m Member) bool {
		return m.Ordinal < s.Size && (!m.Steady || !m.serves(s.Record) || !s.isMeasured(m) || s.ailing(m))
	}
	if !s.Record.Gathered() || s.first(unready) != nil {
		return
	}
	says := s.Members[slots.Gateway].latest(s.Record).Source
	p.SourceHeld = s.sourceShortage(says.UsedBytes)
	next, begun := s.Record.BeginCopy(s.Size)
	p.take(MoveIn, next, begun && says.Quiet && says.Unusable == "" && says.Unlisted == "" && p.SourceHeld == nil)
}

// sourceShortage gives nil if the source's items fit as often as the cache is to keep them, or if they may be evicted.
func (s State) sourceShortage(used int64) *Shortage {
	staying := s.where(func(m Member) bool { return m.Ordinal < s.Size })
	capacity := staying[0].latest(s.Record).CapacityBytes
	for _, m := range staying {
		capacity = min(capacity, m.latest(s.Record).CapacityBytes)
	}
	worth := s.worth(staying, s.Copies)
	room := int64(float64(capacity*FillPercent) * worth / 100)
	if used <= room || s.MayEvict {
		return nil
	}
	return &Shortage{UsedBytes: used, RoomBytes: room, NeededBytes: int64(float64(used)*100/FillPercent/worth) + 1}
}

// mayForward says that a member has slots, and has not said since the start of the copy that it serves them itself.
func (s State) mayForward(m Member) bool {
	r := m.latest(s.Record)
	return !s.Record.Owned(m.Ordinal).Empty() && (r.Epoch < s.Record.Source.Since || r.Source.Forwarding)
}

// spreadSize is the number of members that should have slots at this point of a move from another memcached.
func (s State) spreadSize(size int) int {
	switch phase := s.Record.Source.Phase; {
	case phase == slots.Switched && s.Record.Has(slots.Gateway):
		return 1
	case phase == slots.Copying:
		// A scale-in would bring the gateway slots that have left the source, and it would have to give up on the rest.
		return max(size, s.Record.Ordinals())
	}
	return size
}
