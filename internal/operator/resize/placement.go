package resize

import (
	"cmp"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
)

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
	balanced := p.Held != nil || !s.wantsBalance(s.Size)
	if _, crowd := pl.owners.largest(); crowd == len(owners) {
		p.Protection.Lack = OneNode
		pl.removeSurplus()
	} else if len(pl.remove) == 0 {
		pl.add, p.Protection.Lack = pl.naming().next(balanced)
	}
	if !balanced && s.first(s.missing) == nil {
		// The moves that are due may bring the member, or the room, that is lacking.
		p.Protection.Lack = Filling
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
