package slots

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// The stored forms of a Record. Each has a fixture in testdata.
const (
	// FormatOfPermits names no members, and leaves it to DNS which pod may serve. It is all that release 0.2.0 reads.
	FormatOfPermits = 1
	// Format is the latest.
	Format = 2
)

// ErrNewerFormat means that a later release wrote the record. It is not damaged, and must not be replaced.
var ErrNewerFormat = errors.New("it was written by a later release")

// A Record says which member owns each slot, and which slots are on their way to another.
// Only the operator writes it. Its methods change nothing, and return the next record.
type Record struct {
	Format int `json:"format"`
	// Identity is random. A relay that is given another one starts again with no items.
	Identity string `json:"identity"`
	// Epoch grows with each change.
	Epoch uint64 `json:"epoch"`
	// Owners has the slots of each member, by its ordinal. A slot that is in a move still belongs to the source.
	Owners []Set  `json:"owners,omitempty"`
	Moves  []Move `json:"moves,omitempty"`

	// The rest came with format 2.

	// Members grant each other leases, in the order of their ordinals. Slots whose owner is not among them have no primary.
	Members []Member `json:"members,omitempty"`
	// Generation is the epoch of the last change of Members. A lease holds only among members of one generation.
	Generation uint64 `json:"generation,omitempty"`
	// Unconfirmed has the members from before that change, until none of them can serve under an earlier generation.
	Unconfirmed []Member `json:"unconfirmed,omitempty"`
	// Terms has the term of each owned slot.
	Terms    []Term    `json:"terms,omitempty"`
	Replicas []Replica `json:"replicas,omitempty"`
	// Copies is 2 from when the items were found to fit twice, even while no replica is left. Zero means 1. Only the operator reads it.
	Copies int `json:"copies,omitempty"`
	// Permits says that some member may still be serving by format 1, so that all need their lease from DNS as well.
	Permits bool `json:"permits,omitempty"`
	// SilenceSeconds is how long a member may go unheard before it is dropped. Zero means timing.Silence.
	SilenceSeconds int `json:"silenceSeconds,omitempty"`
	// LongestSilenceSeconds is the most that SilenceSeconds has been, if it is less now. A lease of that time may still run.
	LongestSilenceSeconds int `json:"longestSilenceSeconds,omitempty"`
	// Source is the memcached that the cache takes over from, if there is one.
	Source Source `json:"source,omitzero"`
}

// A Move takes slots, with their items, from one member to another. Its slots never
// go back to the source while both exist, since they may have finished it already.
type Move struct {
	From  int `json:"from"`
	To    int `json:"to"`
	Slots Set `json:"slots"`
	// Epoch is that of the first record that had the move.
	Epoch uint64 `json:"epoch"`
}

// A SlotStatus is what a member's relay says about itself: the record that it has, and the slots that it serves.
type SlotStatus struct {
	Identity string `json:"identity,omitempty"`
	Epoch    uint64 `json:"epoch,omitempty"`
	Serving  Set    `json:"serving"`
}

// New returns a record in which nobody owns anything.
func New(identity string) Record {
	return Record{Format: Format, Identity: identity, Epoch: 1}
}

// Owned returns a member's slots, including those that are leaving it.
func (r Record) Owned(ordinal int) Set {
	if ordinal >= 0 && ordinal < len(r.Owners) {
		return r.Owners[ordinal]
	}
	return Set{}
}

// Arriving returns the slots that are on their way to a member.
func (r Record) Arriving(ordinal int) (arriving Set) {
	for _, move := range r.Moves {
		if move.To == ordinal {
			arriving = arriving.Union(move.Slots)
		}
	}
	return arriving
}

// Moving returns the slots that are in any move.
func (r Record) Moving() (moving Set) {
	for _, move := range r.Moves {
		moving = moving.Union(move.Slots)
	}
	return moving
}

// Unowned returns the slots that have no owner: all of a new record's, or those of an abandoned member or of moves that were given up.
func (r Record) Unowned() Set {
	unowned := All()
	for _, owned := range r.Owners {
		unowned = unowned.Minus(owned)
	}
	return unowned
}

// Ordinals is one more than the highest ordinal that owns a slot or is to get one.
func (r Record) Ordinals() (members int) {
	for ordinal, owned := range r.Owners {
		if !owned.Empty() {
			members = ordinal + 1
		}
	}
	for _, move := range r.Moves {
		members = max(members, move.To+1)
	}
	return members
}

// Marshal returns the stored form.
func (r Record) Marshal() []byte {
	text, _ := json.Marshal(r) // Every field can be marshalled.
	return text
}

// Parse reads the stored form, and refuses a record that no change could have led to.
func Parse(text []byte) (Record, error) {
	var header struct{ Format int }
	if json.Unmarshal(text, &header) == nil && header.Format > Format {
		return Record{}, fmt.Errorf("the record has format %d, and this release reads %d: %w", header.Format, Format, ErrNewerFormat)
	}
	var r Record
	if err := json.Unmarshal(text, &r); err != nil {
		return Record{}, fmt.Errorf("the record cannot be read: %w", err)
	}
	if err := r.validate(); err != nil {
		return Record{}, fmt.Errorf("the record %w", err)
	}
	return r, nil
}

// next returns a copy for the following epoch, with room for so many owners.
func (r Record) next(members int) Record {
	owners := make([]Set, max(members, len(r.Owners)))
	copy(owners, r.Owners)
	r.Epoch, r.Owners, r.Moves = r.Epoch+1, owners, slices.Clone(r.Moves)
	return r
}

// give makes a member the owner of some slots, from a new term on.
func (r *Record) give(ordinal int, term Term) {
	r.disown(term.Slots)
	r.Owners[ordinal] = r.Owners[ordinal].Union(term.Slots)
	if r.Format > FormatOfPermits && !term.Slots.Empty() {
		r.Terms = append(r.Terms, term)
	}
}

// disown leaves some slots with no owner and no term.
func (r *Record) disown(some Set) {
	for ordinal, owned := range r.Owners {
		r.Owners[ordinal] = owned.Minus(some)
	}
	var terms []Term
	for _, term := range r.Terms {
		term.Slots = term.Slots.Minus(some)
		if !term.Slots.Empty() {
			terms = append(terms, term)
		}
	}
	r.Terms = terms
}

// trimmed drops the members at the end that own nothing, and the replicas of slots that have no owner.
func (r Record) trimmed() Record {
	for len(r.Owners) > 0 && r.Owners[len(r.Owners)-1].Empty() {
		r.Owners = r.Owners[:len(r.Owners)-1]
	}
	r.Owners = slices.Clip(r.Owners)
	r.unreplicate(func(Replica) Set { return r.Unowned() })
	return r
}
