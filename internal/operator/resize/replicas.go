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

func withCopies(record slots.Record, copies int) slots.Record {
	record.Epoch, record.Copies = record.Epoch+1, 0
	if copies > 1 {
		record.Copies = copies
	}
	return record
}

// raiseCopies starts on second copies once the slots are where they belong, unless the items would not fit.
func (p *Plan) raiseCopies(s State) {
	if s.Copies < 2 || s.Record.Copies == 2 || p.Busy() || p.Held == nil && s.wantsBalance(s.Size) {
		return
	}
	shortage, measured := s.shortageWith(2)
	p.Protection.Held = shortage
	p.take(Amend, withCopies(s.Record, 2), measured && shortage == nil)
}

// removeLate takes out the replicas that their primaries have given up.
func (p *Plan) removeLate(s State) {
	late := s.late()
	next, changed := s.Record.Replicate(late, nil)
	p.take(Replicate, next, changed)
	for _, replica := range s.Record.Replicas {
		if !replica.Common(late).Empty() && !slices.Contains(p.Late, replica.Ordinal) {
			p.Late = append(p.Late, replica.Ordinal)
		}
	}
}

func (s State) late() (late []slots.Replica) {
	for _, m := range s.Members {
		if says := m.latest(s.Record).Membership; says != nil {
			late = append(late, says.Late...)
		}
	}
	return late
}

// filled returns the slots of which a member is a replica with every item. A report from before it was named says nothing.
func (s State) filled(m Member) (filled slots.Set) {
	r := m.latest(s.Record)
	for _, replica := range s.Record.Replicas {
		if replica.Ordinal == m.Ordinal && r.Membership != nil && r.Epoch >= replica.Epoch {
			filled = filled.Union(replica.Slots.Intersect(r.Membership.Filled))
		}
	}
	return filled
}

// A placement is the work of one step on the replicas. It goes by the owners that the slots will have when their moves have ended.
type placement struct {
	State
	// owners has the domain of each member that will own slots. Only they are made replicas.
	owners domains
	owned  map[int]slots.Set
	// kept has the slots whose replica is in a right place, and misplaced those whose only one is not.
	kept        map[pair]slots.Set
	misplaced   slots.Set
	remove, add []slots.Replica
	// filling says that some replica which stays has yet to get its items.
	filling bool
}

// replicate gives each slot one replica in a right place. The one that a slot has stays until a better one is filled.
func (p *Plan) replicate(s State) {
	if s.Record.Copies < 2 || !s.Record.Unowned().Empty() || s.first(s.ailing) != nil {
		return
	}
	owners := s.where(func(m Member) bool { return !destined(s.Record, m.Ordinal).Empty() })
	pl := placement{State: s, owners: s.domains(owners), owned: map[int]slots.Set{}, kept: map[pair]slots.Set{}}
	for _, m := range owners {
		pl.owned[m.Ordinal] = destined(s.Record, m.Ordinal)
	}
	pl.sortOut()
	if _, crowd := pl.owners.largest(); crowd == len(owners) {
		p.Protection.Lack = OneNode
		pl.removeSurplus()
	} else if len(pl.remove) == 0 {
		p.Protection.Lack = pl.name(p.Held != nil || !s.wantsBalance(s.Size))
	}
	next, changed := s.Record.Replicate(pl.remove, pl.add)
	p.take(Replicate, next, changed)
}

// sortOut finds the replica that each slot should keep, and removes any other that protects it no better.
func (pl *placement) sortOut() {
	newestFirst := slices.Clone(pl.Record.Replicas)
	slices.SortStableFunc(newestFirst, func(a, b slots.Replica) int { return cmp.Compare(b.Epoch, a.Epoch) })
	var placed, safe slots.Set
	others := slices.Clone(newestFirst)
	for i, replica := range newestFirst {
		domain, isOwner := pl.owners[replica.Ordinal]
		for primary, owned := range pl.owned {
			right := replica.Slots.Intersect(owned).Minus(placed)
			if !isOwner || pl.owners[primary] == domain || right.Empty() {
				continue
			}
			at := pair{primary, replica.Ordinal}
			pl.kept[at], placed, others[i].Slots = pl.kept[at].Union(right), placed.Union(right), others[i].Slots.Minus(right)
			safe = safe.Union(right.Intersect(pl.filled(pl.Members[replica.Ordinal])))
		}
	}
	pl.filling = placed != safe
	for _, replica := range others {
		useful := replica.Slots.Minus(safe).Intersect(pl.filled(pl.Members[replica.Ordinal]))
		// One that is being refilled is better than none.
		useful = useful.Union(replica.Slots.Minus(placed).Minus(pl.misplaced))
		safe, pl.misplaced = safe.Union(useful), pl.misplaced.Union(useful.Minus(placed))
		// A slot's source may yet fail before its move ends, so its replicas are judged only then.
		replica.Slots = replica.Slots.Minus(useful).Minus(pl.Record.Moving())
		if !replica.Slots.Empty() {
			pl.remove = append(pl.remove, replica)
		}
	}
}

// removeSurplus lets the surplus members go, although nobody else can take their replicas.
func (pl *placement) removeSurplus() {
	for _, replica := range pl.Record.Replicas {
		if _, isOwner := pl.owners[replica.Ordinal]; !isOwner && len(pl.Record.Moves) == 0 {
			pl.remove = append(pl.remove, replica)
		}
	}
}

// name names the replicas that are due, and says why it leaves out any. balanced says that no slots are about to move.
func (pl *placement) name(balanced bool) Lack {
	counts, current, bare := map[int]int{}, layout{}, slots.All().Minus(pl.misplaced).Minus(pl.Record.Moving())
	for primary, owned := range pl.owned {
		counts[primary] = owned.Len()
	}
	for at, kept := range pl.kept {
		current[at], bare = kept.Len(), bare.Minus(kept)
	}
	ideal, slotBytes := pl.owners.ideal(counts), pl.slotBytes()
	free, fits := map[int]int{}, true
	for ordinal, load := range ideal.loads() {
		room := pl.room(pl.Members[ordinal], slotBytes)
		free[ordinal], fits = room-pl.load(ordinal), fits && load <= room
	}
	whole := pl.first(pl.missing) == nil
	switch {
	case len(pl.Record.Moves) > 0:
		pl.assign(ideal, current, bare, free)
	case pl.first(func(m Member) bool { return m.latest(pl.Record).Purging }) != nil, slotBytes < 0 && bare.Empty():
		// Memory is about to come free, or to be counted.
	case !whole || !balanced:
		return pl.nameOnSurvivors(ideal, current, bare, free, fits)
	case !bare.Empty():
		pl.assign(ideal, current, bare, nil)
	case pl.filling:
	default:
		return pl.rearrange(ideal, current, free, fits)
	}
	return Filling
}

// nameOnSurvivors evicts nothing, since a member with room is on its way.
func (pl *placement) nameOnSurvivors(ideal, current layout, bare slots.Set, free map[int]int, fits bool) Lack {
	if pl.filling {
		return Filling
	}
	if fits {
		pl.assign(ideal, current, bare.Union(pl.misplaced), free)
	}
	if len(pl.add) == 0 {
		return NoRoom
	}
	return Filling
}

// rearrange replaces the replicas that are in a wrong place, too uneven or too scattered. For a while both the old
// and the new take memory, so it goes no further at a time than there is room for.
func (pl *placement) rearrange(ideal, current layout, free map[int]int, fits bool) Lack {
	peak, even := ideal.peak(), 2*slots.Count/len(pl.owners)+1
	if pl.misplaced.Empty() && current.peak() <= peak+peak/unevenPart && current.fanout() <= max(mostReplicas, ideal.fanout()) {
		return Filling
	}
	// A scale-in has been judged already, and must end.
	if !fits && !pl.MayEvict && peak > max(even, current.peak()) && Needed(pl.Record) <= pl.Record.Ordinals() {
		return NoRoom
	}
	for ordinal := range free {
		free[ordinal] = max(free[ordinal], even/stepPart, 1)
	}
	due := pl.misplaced
	for at, kept := range pl.kept {
		due = due.Union(some(kept, current[at]-ideal[at]))
	}
	pl.assign(ideal, current, due, free)
	return Filling
}

// assign names replicas for the slots that are due, in the pairs that have fewer than they should. If free is not nil, it limits each member.
func (pl *placement) assign(ideal, current layout, due slots.Set, free map[int]int) {
	pairs := slices.SortedFunc(maps.Keys(ideal), func(a, b pair) int {
		return cmp.Or(cmp.Compare(pl.load(a.replica), pl.load(b.replica)), cmp.Compare(a.replica, b.replica), cmp.Compare(a.primary, b.primary))
	})
	named := map[int]slots.Set{}
	for _, at := range pairs {
		count := ideal[at] - current[at]
		if free != nil {
			count = min(count, free[at.replica]-named[at.replica].Len())
		}
		if !pl.Members[at.replica].BackingOff {
			given := some(due.Intersect(pl.owned[at.primary]), count)
			named[at.replica], due = named[at.replica].Union(given), due.Minus(given)
		}
	}
	for _, ordinal := range slices.Sorted(maps.Keys(named)) {
		if !named[ordinal].Empty() {
			pl.add = append(pl.add, slots.Replica{Ordinal: ordinal, Slots: named[ordinal]})
		}
	}
}

// some returns the n lowest slots of a set.
func some(set slots.Set, n int) (lowest slots.Set) {
	for slot := range set.All() {
		if n <= 0 {
			break
		}
		lowest, n = lowest.With(slot), n-1
	}
	return lowest
}
