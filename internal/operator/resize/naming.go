package resize

import (
	"cmp"
	"maps"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
)

const (
	// mostReplicas is how many members a primary may stream to. A write waits for one of them, and a batch of writes for all.
	mostReplicas = 3
	// unevenPart is by what part a member may be fuller than it need be, before replicas are copied to even that out.
	unevenPart = 32
	// stepPart is the part of its load that a member with no room takes on at a time, while it waits to be rid of as much.
	stepPart = 16
)

// A naming chooses the new replicas of one step.
type naming struct {
	*placement
	ideal, current layout
	// bare has the slots that have no replica, and can be given one.
	bare slots.Set
	// free is for how many more slots each member has room. fits says that each has room for its part of the ideal.
	free map[int]int
	fits bool
	// named has the slots that each member has been chosen for so far.
	named map[int]slots.Set
}

func (pl *placement) naming() *naming {
	n := &naming{
		placement: pl, current: layout{}, bare: slots.All().Minus(pl.misplaced).Minus(pl.Record.Moving()),
		free: map[int]int{}, fits: true, named: map[int]slots.Set{},
	}
	counts := map[int]int{}
	for primary, owned := range pl.owned {
		counts[primary] = owned.Len()
	}
	for at, kept := range pl.kept {
		n.current[at], n.bare = kept.Len(), n.bare.Minus(kept)
	}
	n.ideal = pl.owners.ideal(counts)
	slotBytes := pl.slotBytes()
	for ordinal, load := range n.ideal.loads() {
		room := pl.room(pl.Members[ordinal], slotBytes)
		n.free[ordinal], n.fits = room-pl.load(ordinal), n.fits && load <= room
	}
	return n
}

// next gives the replicas that are due, and says why slots may still lack one. balanced says that none are about to move.
func (n *naming) next(balanced bool) (add []slots.Replica, lack Lack) {
	lack = Filling
	moving, whole := len(n.Record.Moves) > 0, balanced && n.first(n.missing) == nil
	switch {
	case n.filling && (moving || !whole):
		// More slots for a replica start its fill again.
	case moving:
		n.assign(n.bare)
	case n.first(func(m Member) bool { return m.latest(n.Record).Purging }) != nil, n.slotBytes() < 0 && n.bare.Empty():
		// Memory is about to come free, or to be counted.
	case !whole:
		// Nothing is evicted, since a member with room is on its way.
		if !n.fits || n.cover(n.bare.Union(n.misplaced)) == 0 {
			lack = NoRoom
		}
	default:
		lack = n.complete()
	}
	for _, ordinal := range slices.Sorted(maps.Keys(n.named)) {
		add = append(add, slots.Replica{Ordinal: ordinal, Slots: n.named[ordinal]})
	}
	return add, lack
}

// complete is for a cache that has all of its members. Each takes its part of the copies, even if it must evict for that.
func (n *naming) complete() Lack {
	if !n.bare.Empty() {
		n.allow(0)
	}
	covered := n.cover(n.bare)
	peak, even := n.ideal.peak(), 2*slots.Count/len(n.owners)+1
	tidy := n.misplaced.Empty() && n.current.peak() <= peak+peak/unevenPart && n.current.fanout() <= max(mostReplicas, n.ideal.fanout())
	// A scale-in has been judged already, and must end.
	mustGoOn := n.MayEvict || !n.bare.Empty() || Needed(n.Record) > n.Record.Ordinals()
	switch {
	case covered > 0, n.filling, tidy && n.bare.Empty():
	case !n.fits && !mustGoOn && peak > max(even, n.current.peak()):
		return NoRoom
	default:
		n.rearrange(max(even/stepPart, 1))
	}
	return Filling
}

// rearrange replaces the replicas that are in a wrong place, too uneven or too scattered. For a while both the old and
// the new take memory, so it goes only as far at a time as there is room for, or else by a step.
func (n *naming) rearrange(step int) {
	due := n.misplaced.Union(n.bare)
	for at, kept := range n.kept {
		due = due.Union(some(kept, n.current[at]-n.ideal[at]))
	}
	left := n.assign(due)
	if due.Len()-left.Len() < step {
		n.allow(step)
		n.assign(left)
	}
}

// allow lets each member go so many slots beyond its part of the ideal, whether or not it has room for them.
func (n *naming) allow(beyond int) {
	for ordinal, load := range n.ideal.loads() {
		n.free[ordinal] = max(n.free[ordinal], load+beyond-n.load(ordinal)-n.named[ordinal].Len())
	}
}

// cover finds replicas for as many slots as there is room for, anywhere in another domain if not where they belong, and counts them.
func (n *naming) cover(due slots.Set) int {
	left := n.assign(due)
	ordinals := slices.Sorted(maps.Keys(n.owners))
	for _, replica := range ordinals {
		for _, primary := range ordinals {
			if n.owners[primary] != n.owners[replica] {
				left = n.give(pair{primary, replica}, left, slots.Count)
			}
		}
	}
	return due.Len() - left.Len()
}

// assign gives slots to the pairs that have fewer than they should, the emptiest member first, and returns the rest.
func (n *naming) assign(due slots.Set) slots.Set {
	for _, at := range slices.SortedFunc(maps.Keys(n.ideal), func(a, b pair) int {
		return cmp.Or(cmp.Compare(n.free[b.replica], n.free[a.replica]), cmp.Compare(a.replica, b.replica), cmp.Compare(a.primary, b.primary))
	}) {
		due = n.give(at, due, n.ideal[at]-n.current[at])
	}
	return due
}

// give names a pair's replica for at most so many of its primary's slots among those that are due, and returns the rest.
func (n *naming) give(at pair, due slots.Set, most int) slots.Set {
	given := some(due.Intersect(n.owned[at.primary]), min(most, n.free[at.replica]))
	if given.Empty() || n.Members[at.replica].BackingOff {
		return due
	}
	n.named[at.replica] = n.named[at.replica].Union(given)
	n.free[at.replica] -= given.Len()
	n.current[at] += given.Len()
	return due.Minus(given)
}

// some returns the n lowest slots of a set.
func some(set slots.Set, n int) (lowest slots.Set) {
	if set.Empty() {
		return set
	}
	for slot := range set.All() {
		if n <= 0 {
			break
		}
		lowest, n = lowest.With(slot), n-1
	}
	return lowest
}
