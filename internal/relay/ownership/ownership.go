// Package ownership decides which slots a member of a routed cache may serve. At most one
// member may serve a slot, and it must have no item in it that another has since changed.
//
// The package is pure. Its tests and package testing/model explore every interleaving of its steps. A State belongs to
// the one relay that has its ID, goes to the next pod with a handover, and is otherwise lost together
// with the items. It holds only under a lease: from package membership, or under format 1 from DNS.
package ownership

import (
	"errors"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
)

// State is one member's part in the cache. With only its Ordinal set, it is that of a relay with an empty memcached.
type State struct {
	Ordinal int
	// ID is what a record of format 2 must name for the member to have any part in it.
	ID slots.ID
	// Record is the last one adopted, and has no identity before the first.
	Record  slots.Record
	Serving slots.Set
	// Following has the parts of the record's replicas that this member is, and in which it has no item from before.
	Following []slots.Replica
	// Dirty has the slots that are neither served nor followed, and in which memcached may have items all the same.
	Dirty slots.Set
}

// A Move is one in the record with the given identity.
type Move struct {
	Identity string
	slots.Move
}

// ErrOlder means that the operator has an older record than the relay, as after a restore from a backup.
var ErrOlder = errors.New("the relay already has a later record")

// Adopt takes a record that was current at some time since the State began.
//
// The member then serves the slots that it owns and that are in no move. Nobody else can be
// serving those: a slot is surrendered only in a move that the source has adopted, and the
// record gives it to another only when that one serves it, or the source can serve no more.
//
// Nothing may still be storing a primary's items in slots that are no longer Following afterwards.
func (s State) Adopt(record slots.Record) (State, error) {
	same := record.Identity == s.Record.Identity
	if same && record.Epoch < s.Record.Epoch {
		return s, ErrOlder
	}
	before, followed, following := s.Record, s.Followed(), s.Following
	s.Record, s.Following = record, nil
	var kept, promoted slots.Set
	if same && s.Named() {
		kept = record.Owned(s.Ordinal).Union(record.Arriving(s.Ordinal)).Minus(s.outOfTerm(before))
		for _, replica := range following {
			promoted = promoted.Union(s.promoted(replica))
			replica.Slots = replica.Common(record.Replicas)
			s = s.follow(replica)
		}
	}
	s = s.stop(s.Serving.Minus(kept))
	s.Dirty = s.Dirty.Union(followed.Minus(s.Followed()).Minus(promoted))
	return s.claim(), nil
}

// outOfTerm returns the served slots whose term has changed since an earlier record. The
// member has missed the record that took them away, and another may have served them meanwhile.
func (s State) outOfTerm(before slots.Record) slots.Set {
	if before.Format == slots.FormatOfPermits {
		return slots.Set{}
	}
	epochs := map[uint64]slots.Set{}
	for _, term := range before.TermsAt(s.Ordinal, s.Serving) {
		epochs[term.Epoch] = epochs[term.Epoch].Union(term.Slots)
	}
	var changed slots.Set
	for _, term := range s.Record.TermsAt(s.Ordinal, s.Serving) {
		changed = changed.Union(term.Slots.Minus(epochs[term.Epoch]))
	}
	return changed
}

// Inherit returns the state of a successor. Spoiled has the slots of which it was sent items, and that
// have been dirty at any time since: the predecessor's purge did not reach the copy. It has no other dirty ones.
func (s State) Inherit(spoiled slots.Set) State {
	following := s.Following
	s.Serving, s.Following, s.Dirty = s.Serving.Minus(spoiled), nil, spoiled
	for _, replica := range following {
		replica.Slots = replica.Slots.Minus(spoiled)
		s = s.follow(replica)
	}
	return s.claim()
}

// Named reports whether the record has this member in it.
func (s State) Named() bool { return s.Record.Format == slots.FormatOfPermits || s.Record.Names(s.ID) }

// Followed returns all the slots of Following.
func (s State) Followed() (followed slots.Set) {
	for _, replica := range s.Following {
		followed = followed.Union(replica.Slots)
	}
	return followed
}

// promoted returns the slots of a replica that the record has this member serve with their items.
func (s State) promoted(replica slots.Replica) (promoted slots.Set) {
	for _, term := range s.Record.Terms {
		if term.Promoted == replica.Epoch {
			promoted = promoted.Union(term.Slots)
		}
	}
	return promoted.Intersect(replica.Slots).Intersect(s.settled())
}

func (s State) follow(replica slots.Replica) State {
	if !replica.Slots.Empty() {
		s.Following = append(slices.Clone(s.Following), replica)
	}
	return s
}

func (s State) stop(some slots.Set) State {
	s.Serving, s.Dirty = s.Serving.Minus(some), s.Dirty.Union(some.Intersect(s.Serving))
	return s
}

func (s State) settled() slots.Set { return s.Record.Owned(s.Ordinal).Minus(s.Record.Moving()) }

func (s State) claim() State {
	if !s.Named() {
		return s
	}
	s.Serving = s.Serving.Union(s.settled().Minus(s.Dirty))
	for _, replica := range s.Record.Replicas {
		if replica.Ordinal == s.Ordinal {
			replica.Slots = replica.Slots.Minus(s.Dirty).Minus(s.Followed())
			s = s.follow(replica)
		}
	}
	return s
}

// WantsPurge reports whether it is time to remove the items of the dirty slots. A
// purge reads every key, so a member with several moves to make leaves it until the last.
func (s State) WantsPurge() bool {
	needed := s.settled().Union(s.Record.Arriving(s.Ordinal)).Union(s.Record.Replicated(s.Ordinal))
	stillToGive := s.Serving.Intersect(s.Record.Owned(s.Ordinal)).Intersect(s.Record.Moving())
	return !s.Dirty.Intersect(needed).Empty() || !s.Dirty.Empty() && stillToGive.Empty()
}

// Purged says that memcached has no items left in some dirty slots. No move may have run meanwhile.
func (s State) Purged(some slots.Set) State {
	s.Dirty = s.Dirty.Minus(some)
	return s.claim()
}

// Wanted returns the moves for which this member has yet to get a grant, from sources that are still members.
func (s State) Wanted() (wanted []Move) {
	for _, move := range s.Record.Moves {
		if move.To == s.Ordinal && s.Named() && s.Record.Has(move.From) && s.Serving.Intersect(move.Slots).Empty() {
			wanted = append(wanted, Move{s.Record.Identity, move})
		}
	}
	return wanted
}

// Receive begins a copy, and is allowed only into slots that have no items. They are dirty until the grant.
func (s State) Receive(move Move) (State, bool) {
	if !slices.Contains(s.Wanted(), move) || !s.Dirty.Intersect(move.Slots).Empty() {
		return s, false
	}
	s.Dirty = s.Dirty.Union(move.Slots)
	return s, true
}

// Granted is the arrival of the source's grant, at the end of the copy that Receive began.
func (s State) Granted(move Move) (State, bool) {
	if !slices.Contains(s.Wanted(), move) {
		return s, false
	}
	s.Serving, s.Dirty = s.Serving.Union(move.Slots), s.Dirty.Minus(move.Slots)
	return s, true
}

// Gives reports whether this member is the source of a move in its own record, to a target that is still a member.
func (s State) Gives(move Move) bool {
	inRecord := move.Identity == s.Record.Identity && slices.Contains(s.Record.Moves, move.Move)
	return inRecord && move.From == s.Ordinal && s.Named() && s.Record.Has(move.To)
}

// Surrender stops serving a move's slots. It comes before the grant is sent, so that a grant which is lost leaves
// no owner rather than two. It may be repeated, and the grant then comes with no items.
func (s State) Surrender(move Move) (State, bool) {
	if !s.Gives(move) {
		return s, false
	}
	return s.stop(move.Slots), true
}
