package slots_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
)

// A walk makes changes at random, whether or not they make sense, for members that say anything.
type walk struct {
	*rand.Rand
	slots.Record
	size, ids int
}

func (w *walk) someSlots() (some slots.Set) {
	first := w.IntN(slots.Count)
	for slot := range 1 + w.IntN(slots.Count) {
		some = some.With(slots.Slot((first + slot) % slots.Count))
	}
	return some
}

func (w *walk) someMember() slots.ID {
	m, _ := w.Member(w.IntN(w.size))
	return m.ID
}

func (w *walk) someReplicas() (some []slots.Replica) {
	for _, replica := range w.Replicas {
		if w.IntN(8) == 0 {
			replica.Slots = w.someSlots()
			some = append(some, replica)
		}
	}
	return some
}

func (w *walk) observe(slots.ID) slots.Observation {
	o := informed(w.Record)
	switch w.IntN(8) {
	case 0:
		return slots.Observation{Ended: w.IntN(2) == 0}
	case 1:
		o.Late = w.someReplicas()
	case 2:
		o.Serving, o.Filled = w.someSlots(), w.someSlots()
	case 3, 4, 5:
		o.Serving = slots.All()
	}
	return o
}

func (w *walk) missing() (members []slots.Member) {
	for ordinal := range w.size {
		if !w.Has(ordinal) {
			w.ids++
			members = append(members, slots.Member{Ordinal: ordinal, ID: slots.ID(fmt.Sprint(w.ids))})
		}
	}
	return members
}

func (w *walk) changes() []func() (slots.Record, bool) {
	return []func() (slots.Record, bool){
		func() (slots.Record, bool) { return w.Join(w.missing()...) },
		func() (slots.Record, bool) { return w.Drop(w.someMember()) },
		func() (slots.Record, bool) { return w.Confirm(w.observe) },
		func() (slots.Record, bool) { return w.Promote(w.observe) },
		func() (slots.Record, bool) { return w.Balance(1 + w.IntN(w.size)) },
		func() (slots.Record, bool) {
			return w.Commit(func(int) slots.SlotStatus { return w.observe("").SlotStatus })
		},
		func() (slots.Record, bool) { return w.GiveUp() },
		func() (slots.Record, bool) {
			return w.Replicate(w.someReplicas(), []slots.Replica{{Ordinal: w.IntN(w.size), Slots: w.someSlots()}, {Ordinal: w.IntN(w.size), Slots: w.someSlots()}})
		},
		func() (slots.Record, bool) {
			return w.Readdress(w.someMember(), netip.AddrFrom4([4]byte{10, 0, 0, byte(w.IntN(3))}))
		},
		func() (slots.Record, bool) { return w.WithSilence(w.IntN(4)) },
	}
}

// tenures has, for each slot, its term and the ID of its owner, which is empty if that has been dropped.
func tenures(r slots.Record) (terms [slots.Count]uint64, owners [slots.Count]slots.ID) {
	for ordinal := range r.Owners {
		owner, _ := r.Member(ordinal)
		for _, term := range r.TermsAt(ordinal, r.Owned(ordinal)) {
			for slot := range term.Slots.All() {
				terms[slot], owners[slot] = term.Epoch, owner.ID
			}
		}
	}
	return terms, owners
}

func TestEveryChangeGivesAPossibleRecordAndEachNewPrimaryALaterTerm(t *testing.T) {
	made := make([]int, len(new(walk).changes()))
	for seed, size := range []int{1, 2, 3, 3, 5, 64} {
		w := &walk{Rand: rand.New(rand.NewPCG(uint64(seed), 5)), Record: slots.New("id"), size: size}
		changes := w.changes()
		var terms [slots.Count]uint64
		var owners [slots.Count]slots.ID
		for range 600 {
			kind, before := w.IntN(len(changes)), w.Marshal()
			// Half of the time, the change is one of those that end a failover.
			if w.FailingOver() && w.IntN(2) == 0 {
				kind = 2 + w.IntN(2)
			}

			next, changed := changes[kind]()

			require.Equal(t, before, w.Marshal(), "a record is never changed")
			require.Equal(t, changed, next.Epoch == w.Epoch+1)
			if !changed {
				require.Equal(t, before, next.Marshal())
				continue
			}
			read, err := slots.Parse(next.Marshal())
			require.NoError(t, err, "seed %d, change %d of %s", seed, kind, before)
			require.Equal(t, next.Marshal(), read.Marshal())
			nextTerms, nextOwners := tenures(next)
			for slot, owner := range nextOwners {
				if owner == "" {
					continue
				}
				if nextTerms[slot] < terms[slot] || nextTerms[slot] == terms[slot] && owner != owners[slot] {
					require.Failf(t, "a term is not later", "seed %d, slot %d, change %d of %s", seed, slot, kind, before)
				}
				terms[slot], owners[slot] = nextTerms[slot], owner
			}
			w.Record = next
			made[kind]++
		}
	}
	assert.NotContains(t, made, 0, "each kind of change was made")
}

// There can be no more terms than slots. In fact each failover replaces about as many as it adds.
func TestTermsDoNotPileUp(t *testing.T) {
	for size, most := range map[int]int{3: 24, 8: 128} {
		random, r := rand.New(rand.NewPCG(6, 7)), cache(t, size, size)
		for range 300 {
			lost := member(random.IntN(size))
			r = failedOver(t, must(t)(r.Drop(lost.ID)))
			r = failedOver(t, must(t)(r.Join(lost)))
			r = committed(balanced(t, r, size))

			require.LessOrEqual(t, len(r.Terms), most)
		}
		t.Log(size, "members:", len(r.Terms), "terms, and", len(r.Marshal()), "bytes")
	}
}
