package slots

import (
	"cmp"
	"slices"
)

// A Vote is what a member says about its leases, under the record that its SlotStatus names.
type Vote struct {
	// Carrying says that it may still serve under a lease of an earlier generation.
	Carrying bool `json:"carrying,omitempty"`
	// Granting says that a lease which it granted under an earlier generation may still run.
	Granting bool `json:"granting,omitempty"`
	// Late has the replicas, or parts of them, that a primary has given up. They may have old values.
	Late []Replica `json:"late,omitempty"`
}

// An Observation is what the operator knows of one ID. The zero value is that of a member that does not answer.
type Observation struct {
	SlotStatus
	Vote
	// Ended says that no relay has the ID, or ever will again. Granting then says that one had it less than a lease ago.
	Ended bool
	// Filled has the slots of which it is a replica, and has been sent every item.
	Filled Set
}

// knows reports whether the member has adopted the last change of members.
func (o Observation) knows(r Record) bool {
	return !o.Ended && o.Identity == r.Identity && o.Epoch >= r.Generation
}

// FailingOver reports whether a change of members is unconfirmed, or has left slots to Promote.
func (r Record) FailingOver() bool { return len(r.Unconfirmed) > 0 || !r.Orphaned().Empty() }

// Orphaned returns the slots whose owner, or whose move's target, is no member any more.
func (r Record) Orphaned() (orphaned Set) {
	for ordinal := range r.Ordinals() {
		orphaned = orphaned.Union(only(r.Owned(ordinal).Union(r.Arriving(ordinal)), !r.Has(ordinal)))
	}
	return orphaned
}

// Confirm ends a change of members once nobody can serve under an earlier generation, and reports whether it has.
//
// That is so when all of the old members have stopped doing so, or when half of them have no lease left that they granted
// then: a lease needs a majority, and a majority has one of any half in it. For the same reason half of them know of every
// replica that was given up. If fewer are left to ask, only a primary's word saves its replica, and only if no
// other has served the slots since that replica was named. So it waits for a member that answers, and is about to get the record.
func (r Record) Confirm(observe func(ID) Observation) (Record, bool) {
	var stopped, confirmed, witnesses, behind int
	var late []Replica
	var vouched Set
	for _, member := range r.Unconfirmed {
		o := observe(member.ID)
		if o.Ended || o.knows(r) && !o.Carrying {
			stopped++
			if !o.Granting {
				confirmed++
			}
		}
		if o.knows(r) {
			witnesses++
			late, vouched = append(late, o.Late...), vouched.Union(r.Owned(member.Ordinal).Minus(r.Moving()))
		} else if o.Identity == r.Identity {
			behind++
		}
	}
	asked := len(r.Unconfirmed)
	witnessesToCome := len(r.Replicas) > 0 && 2*witnesses < asked && 2*(witnesses+behind) >= asked
	if asked == 0 || stopped < asked && 2*confirmed < asked || witnessesToCome {
		return r, false
	}
	next := r.next(0)
	next.Unconfirmed = nil
	next.unreplicate(func(replica Replica) Set {
		return replica.Common(late).Union(only(All().Minus(vouched.Intersect(r.settledBefore(replica.Epoch))), 2*witnesses < asked))
	})
	return next, true
}

// settledBefore returns the slots whose term began before an epoch.
func (r Record) settledBefore(epoch uint64) (settled Set) {
	for _, term := range r.Terms {
		settled = settled.Union(only(term.Slots, term.Epoch < epoch))
	}
	return settled
}

// Promote finds a primary for the orphaned slots, once their drop is confirmed, and reports whether it has found any.
// That is the other end of their move if it serves them, or else their replica, or else any member, with no items.
func (r Record) Promote(observe func(ID) Observation) (Record, bool) {
	orphans := r.Orphaned()
	if len(r.Unconfirmed) > 0 || orphans.Empty() {
		return r, false
	}
	next := r.next(r.Ordinals())
	for _, member := range r.Members {
		next.Owners = append(next.Owners, make([]Set, max(0, member.Ordinal+1-len(next.Owners)))...)
	}
	orphans = orphans.Minus(next.endOrphanedMoves(observe))
	if orphans.Empty() && len(next.Moves) == len(r.Moves) {
		return r, false
	}
	next.disown(orphans)
	left := next.promoteReplicas(orphans, observe)
	next.unreplicate(func(Replica) Set { return orphans })
	next.spread(left)
	return next.trimmed(), true
}

// endOrphanedMoves returns the slots that need no other primary: those that the surviving end serves, and those of which it has yet to say.
// Its word is final, since a member neither surrenders to one that has been dropped nor takes its grant.
func (r *Record) endOrphanedMoves(observe func(ID) Observation) (spared Set) {
	moves := r.Moves
	r.Moves = nil
	for _, move := range moves {
		source, sourceLives := r.Member(move.From)
		target, targetLives := r.Member(move.To)
		if !sourceLives && !targetLives {
			continue
		}
		survivor := observe(cmp.Or(source.ID, target.ID))
		if sourceLives && targetLives || !survivor.knows(*r) {
			r.Moves, spared = append(r.Moves, move), spared.Union(move.Slots)
			continue
		}
		served := move.Slots.Intersect(survivor.Serving)
		if targetLives {
			r.give(move.To, Term{Slots: served, Epoch: move.Epoch})
		}
		spared = spared.Union(served)
	}
	return spared
}

// promoteReplicas prefers one that is filled, and returns the slots that have none.
func (r *Record) promoteReplicas(orphans Set, observe func(ID) Observation) Set {
	for _, mustBeFilled := range []bool{true, false} {
		for _, replica := range r.Replicas {
			member, _ := r.Member(replica.Ordinal)
			promoted := replica.Slots.Intersect(orphans)
			if mustBeFilled {
				promoted = promoted.Intersect(observe(member.ID).Filled)
			}
			r.give(replica.Ordinal, Term{Slots: promoted, Epoch: r.Epoch, Promoted: replica.Epoch})
			orphans = orphans.Minus(promoted)
		}
	}
	return orphans
}

// spread gives slots, with no items, to the members that have the fewest. With no member, they stay unowned.
func (r *Record) spread(some Set) {
	if len(r.Members) == 0 {
		return
	}
	loads := make([]int, len(r.Members))
	for i, member := range r.Members {
		loads[i] = r.Owners[member.Ordinal].Len()
	}
	for range some.Len() {
		loads[slices.Index(loads, slices.Min(loads))]++
	}
	for i, member := range r.Members {
		given := some.highest(loads[i] - r.Owners[member.Ordinal].Len())
		r.give(member.Ordinal, Term{Slots: given, Epoch: r.Epoch})
		some = some.Minus(given)
	}
}
