package slots

import "slices"

// A Term is one primary's tenure of some slots. Of two pods that claim a slot, the one with the later term is right.
type Term struct {
	Slots Set `json:"slots"`
	// Epoch is that of the record that named the primary, or that began the move to it.
	Epoch uint64 `json:"epoch"`
	// Promoted is the Epoch of the Replica whose items the primary may keep, or zero if it may keep none.
	Promoted uint64 `json:"promoted,omitempty"`
}

// A Replica is a member that has, for each key of some slots, the latest value or none. Whoever serves
// a slot keeps that true. A slot can have two, so that the old one stays until the new one is filled.
type Replica struct {
	Ordinal int `json:"ordinal"`
	Slots   Set `json:"slots"`
	// Epoch is that of the record that named it. A member that is named again starts again with no items.
	Epoch uint64 `json:"epoch"`
}

// Common returns the slots of a Replica that any of the others, which may be parts of it, have too.
func (r Replica) Common(others []Replica) (common Set) {
	for _, other := range others {
		common = common.Union(only(other.Slots, other.Ordinal == r.Ordinal && other.Epoch == r.Epoch))
	}
	return common.Intersect(r.Slots)
}

// TermsAt returns the terms under which a member serves some slots. A move's target has its own before the move is committed.
func (r Record) TermsAt(ordinal int, served Set) (terms []Term) {
	add := func(term Term, within Set) {
		term.Slots = term.Slots.Intersect(within)
		if !term.Slots.Empty() {
			terms = append(terms, term)
		}
	}
	for _, term := range r.Terms {
		add(term, served.Intersect(r.Owned(ordinal)))
	}
	for _, move := range r.Moves {
		add(Term{Slots: move.Slots, Epoch: move.Epoch}, only(served, move.To == ordinal && r.Format > FormatOfPermits))
	}
	return terms
}

// Replicated returns the slots of which a member is a replica.
func (r Record) Replicated(ordinal int) (replicated Set) {
	for _, replica := range r.Replicas {
		replicated = replicated.Union(only(replica.Slots, replica.Ordinal == ordinal))
	}
	return replicated
}

// Replicate takes out some replicas or parts of them, and names new ones, whose Epoch it sets. It reports whether anything has changed.
//
// It passes over the slots of a new one that are in a move, since the target could begin to serve them before it has heard of
// that replica. It also passes over those that the member owns or has already, those that have two, and all during a failover or the migration.
func (r Record) Replicate(remove, add []Replica) (Record, bool) {
	next := r.next(0)
	next.unreplicate(func(replica Replica) Set { return replica.Common(remove) })
	for _, replica := range add {
		replica.Epoch = next.Epoch
		replica.Slots = replica.Slots.Minus(r.Moving()).Minus(r.Unowned()).Minus(r.Owned(replica.Ordinal)).Minus(next.Replicated(replica.Ordinal))
		replica.Slots = replica.Slots.Minus(replicatedTwice(next.Replicas))
		if _, named := r.Member(replica.Ordinal); named && !replica.Slots.Empty() && !r.FailingOver() && !r.Permits {
			next.Replicas = append(next.Replicas, replica)
		}
	}
	if slices.Equal(next.Replicas, r.Replicas) {
		return r, false
	}
	return next, true
}

func replicatedTwice(replicas []Replica) (twice Set) {
	var once Set
	for _, replica := range replicas {
		once, twice = once.Union(replica.Slots), twice.Union(once.Intersect(replica.Slots))
	}
	return twice
}

// unreplicate takes from each replica the slots that lost gives for it.
func (r *Record) unreplicate(lost func(Replica) Set) {
	var kept []Replica
	for _, replica := range r.Replicas {
		replica.Slots = replica.Slots.Minus(lost(replica))
		if !replica.Slots.Empty() {
			kept = append(kept, replica)
		}
	}
	r.Replicas = kept
}

// only returns the set if the condition holds, and else the empty one.
func only(some Set, condition bool) Set {
	if condition {
		return some
	}
	return Set{}
}
