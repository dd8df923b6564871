package slots

import (
	"cmp"
	"errors"
	"fmt"
)

const (
	maxIDLength       = 64
	maxSilenceSeconds = 24 * 60 * 60
)

// validate returns the end of a sentence that begins with "the record".
func (r Record) validate() error {
	if r.Format < FormatOfPermits || r.Identity == "" || r.Epoch == 0 {
		return errors.New("lacks its format, identity or epoch")
	}
	if err := r.validateOwners(); err != nil {
		return err
	}
	if r.Format == FormatOfPermits {
		lists := len(r.Members) + len(r.Unconfirmed) + len(r.Terms) + len(r.Replicas)
		if lists > 0 || r.Generation > 0 || r.Permits || r.SilenceSeconds != 0 || r.LongestSilenceSeconds != 0 || r.Copies != 0 || r.Source != (Source{}) {
			return errors.New("has format 1, and fields of format 2")
		}
		return nil
	}
	return cmp.Or(validateMembers(r.Members), validateMembers(r.Unconfirmed), r.validateNumbers(), r.validateTerms(), r.validateReplicas(), r.validateSource())
}

func (r Record) validateOwners() error {
	if len(r.Owners) > Count {
		return fmt.Errorf("has %d owners for %d slots", len(r.Owners), Count)
	}
	var owned, moving Set
	for ordinal, set := range r.Owners {
		if twice := owned.Intersect(set); !twice.Empty() {
			return fmt.Errorf("gives slots %s to member %d and to another", twice, ordinal)
		}
		owned = owned.Union(set)
	}
	for _, move := range r.Moves {
		possible := move.To >= 0 && move.To < Count && move.From != move.To && !move.Slots.Empty()
		if !possible || !move.Slots.Minus(r.Owned(move.From).Minus(moving)).Empty() {
			return fmt.Errorf("has an impossible move from member %d to member %d", move.From, move.To)
		}
		moving = moving.Union(move.Slots)
	}
	return nil
}

func validateMembers(members []Member) error {
	for i, member := range members {
		switch {
		case member.Ordinal < 0 || member.Ordinal >= Count:
			return fmt.Errorf("has a member with the ordinal %d, which is not from 0 to %d", member.Ordinal, Count-1)
		case i > 0 && member.Ordinal <= members[i-1].Ordinal:
			return fmt.Errorf("lists member %d twice, or out of order", member.Ordinal)
		case member.ID == "" || len(member.ID) > maxIDLength:
			return fmt.Errorf("gives member %d an ID of %d bytes, and not of 1 to %d", member.Ordinal, len(member.ID), maxIDLength)
		case hasID(members[:i], member.ID):
			return fmt.Errorf("gives member %d the ID of another", member.Ordinal)
		}
	}
	return nil
}

func (r Record) validateNumbers() error {
	if r.Generation > r.Epoch || r.Generation == 0 && len(r.Members)+len(r.Unconfirmed) > 0 {
		return fmt.Errorf("has generation %d, which is not from 1 to its epoch %d", r.Generation, r.Epoch)
	}
	if r.Copies < 0 || r.Copies > 2 {
		return fmt.Errorf("has %d copies, and not 1 or 2", r.Copies)
	}
	for _, seconds := range []int{r.SilenceSeconds, r.LongestSilenceSeconds} {
		if seconds < 0 || seconds > maxSilenceSeconds {
			return fmt.Errorf("has a silence of %d seconds, which is not from 0 to %d", seconds, maxSilenceSeconds)
		}
	}
	return nil
}

func (r Record) validateTerms() error {
	left := All().Minus(r.Unowned())
	for _, term := range r.Terms {
		switch {
		case term.Slots.Empty():
			return fmt.Errorf("has a term %d with no slots", term.Epoch)
		case !term.Slots.Minus(left).Empty():
			return fmt.Errorf("has a term for slots %s, which have another or no owner", term.Slots.Minus(left))
		case term.Epoch == 0 || term.Epoch > r.Epoch:
			return fmt.Errorf("has a term %d, which is not from 1 to its epoch %d", term.Epoch, r.Epoch)
		case term.Promoted >= term.Epoch:
			return fmt.Errorf("promotes in term %d a replica that was not named before epoch %d", term.Epoch, term.Promoted)
		}
		left = left.Minus(term.Slots)
	}
	if !left.Empty() {
		return fmt.Errorf("has no term for slots %s", left)
	}
	for _, move := range r.Moves {
		if move.Epoch > r.Epoch || !move.Slots.Minus(r.settledBefore(move.Epoch+1)).Empty() {
			return fmt.Errorf("has a move to member %d of epoch %d, which is not from its source's term to the epoch %d", move.To, move.Epoch, r.Epoch)
		}
	}
	return nil
}

func (r Record) validateReplicas() error {
	var once, twice Set
	replicated := map[int]Set{}
	for _, replica := range r.Replicas {
		ordinal := replica.Ordinal
		clash := replica.Slots.Intersect(r.Owned(ordinal).Union(r.Arriving(ordinal)).Union(replicated[ordinal]))
		switch {
		case r.Permits:
			return errors.New("has replicas before the end of the permits")
		case !r.Has(ordinal):
			return fmt.Errorf("has a replica at %d, which is no member", ordinal)
		case replica.Slots.Empty():
			return fmt.Errorf("has a replica of no slots at member %d", ordinal)
		case replica.Epoch == 0 || replica.Epoch > r.Epoch:
			return fmt.Errorf("has a replica of epoch %d, which is not from 1 to its own, %d", replica.Epoch, r.Epoch)
		case !clash.Empty():
			return fmt.Errorf("has two copies of slots %s at member %d", clash, ordinal)
		case !replica.Slots.Intersect(twice).Empty():
			return fmt.Errorf("has three replicas of slots %s", replica.Slots.Intersect(twice))
		}
		once, twice = once.Union(replica.Slots), twice.Union(once.Intersect(replica.Slots))
		replicated[ordinal] = replicated[ordinal].Union(replica.Slots)
	}
	if unowned := once.Intersect(r.Unowned()); !unowned.Empty() {
		return fmt.Errorf("has a replica of slots %s, which have no owner", unowned)
	}
	return nil
}
