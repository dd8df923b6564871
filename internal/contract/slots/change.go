package slots

import (
	"cmp"
	"slices"
)

// Balance shares the slots evenly among the first size members, and moves as few as that
// allows. Slots with no owner are given out at once, so no relay may still be serving them.
// It reports false if there is nothing to do, or while a move or a failover is under way.
func (r Record) Balance(size int) (Record, bool) {
	var staying []int
	for ordinal := range size {
		if r.Has(ordinal) {
			staying = append(staying, ordinal)
		}
	}
	if len(r.Moves) > 0 || len(staying) == 0 || r.FailingOver() {
		return r, false
	}
	next := r.next(size)
	surplus := next.surplus(slices.Clone(staying))
	unowned, changed, from := r.Unowned(), false, 0
	for _, to := range staying {
		for ; surplus[to] < 0; changed = true {
			if !unowned.Empty() {
				// The lowest, so that a new cache has its slots in the order of its members.
				given := unowned.Minus(unowned.highest(unowned.Len() + surplus[to]))
				next.give(to, Term{Slots: given, Epoch: next.Epoch})
				unowned = unowned.Minus(given)
				surplus[to] += given.Len()
				continue
			}
			for surplus[from] <= 0 {
				from++
			}
			n := min(surplus[from], -surplus[to])
			next.beginMove(from, to, n)
			surplus[from], surplus[to] = surplus[from]-n, surplus[to]+n
		}
	}
	if !changed {
		return r, false
	}
	return next.trimmed(), true
}

// beginMove moves n slots, and prefers those of which the target is no replica. It stops being one for the others,
// since a move brings values that a replica must not have: those that a write has changed since.
func (r *Record) beginMove(from, to, n int) {
	movable := r.Owners[from].Minus(r.Moving())
	moved := movable.Minus(r.Replicated(to)).highest(n)
	moved = moved.Union(movable.Minus(moved).highest(n - moved.Len()))
	r.Moves = append(r.Moves, Move{From: from, To: to, Slots: moved, Epoch: r.Epoch})
	r.unreplicate(func(replica Replica) Set { return only(moved, replica.Ordinal == to) })
}

// surplus returns how many slots each member has above its even part. The slots
// that do not divide evenly stay with the members that have the most.
func (r Record) surplus(staying []int) []int {
	surplus, size := make([]int, len(r.Owners)), len(staying)
	for ordinal, owned := range r.Owners {
		surplus[ordinal] = owned.Len()
	}
	slices.SortStableFunc(staying, func(a, b int) int { return cmp.Compare(surplus[b], surplus[a]) })
	for rank, ordinal := range staying {
		surplus[ordinal] -= Count / size
		if rank < Count%size {
			surplus[ordinal]--
		}
	}
	return surplus
}

// Commit ends each move whose target serves its slots, and reports whether there was one.
// A status may be old: one from before the move, when the target last had those slots, proves nothing.
func (r Record) Commit(slotStatusOf func(ordinal int) SlotStatus) (Record, bool) {
	return r.endMoves(func(move Move) (ends, arrives bool) {
		target := slotStatusOf(move.To)
		done := target.Identity == r.Identity && target.Epoch >= move.Epoch && move.Slots.Minus(target.Serving).Empty()
		return done, done
	})
}

// Abandon takes a member out of a record of format 1, and reports whether it was there. ALL of its pods must be
// gone for good. Slots that were leaving it go to their target, and those that were on their way to it
// stay with their source, since either may be serving them. The rest have no owner until the next Balance.
func (r Record) Abandon(ordinal int) (Record, bool) {
	next, changed := r.endMoves(func(move Move) (ends, arrives bool) {
		return move.From == ordinal || move.To == ordinal, move.From == ordinal
	})
	if next.Owned(ordinal).Empty() {
		return next, changed
	}
	if !changed {
		next = r.next(0)
	}
	next.Owners[ordinal] = Set{}
	return next.trimmed(), true
}

// GiveUp ends every move and leaves its slots with no owner, since either end may be serving them. Both stop
// when they adopt the record, and only then may Balance give the slots out. It reports whether there was a move.
func (r Record) GiveUp() (Record, bool) {
	if len(r.Moves) == 0 {
		return r, false
	}
	next := r.next(0)
	next.disown(r.Moving())
	next.Moves = nil
	return next.trimmed(), true
}

func (r Record) endMoves(judge func(Move) (ends, arrives bool)) (Record, bool) {
	next := r.next(r.Ordinals())
	next.Moves = nil
	for _, move := range r.Moves {
		switch ends, arrives := judge(move); {
		case !ends:
			next.Moves = append(next.Moves, move)
		case arrives:
			next.give(move.To, Term{Slots: move.Slots, Epoch: move.Epoch})
		}
	}
	if len(next.Moves) == len(r.Moves) {
		return r, false
	}
	return next.trimmed(), true
}
