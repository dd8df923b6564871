package model_test

import (
	"encoding/json"
	"math"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/membership"
	"example.com/memcached-operator/internal/relay/ownership"
)

// The real states are large, and few beside the worlds that they occur in. So a world has
// only their numbers, and each real method is called once for the same arguments.

// A ref is the number of a state in its table. Zero is none.
type ref uint16

type table[T any] struct {
	refs   map[string]ref
	states []*T
}

func (t *table[T]) at(r ref) *T { return t.states[r] }

// add calls describe if the key is new.
func (t *table[T]) add(key string, describe func() T) ref {
	if t.refs == nil {
		t.refs, t.states = map[string]ref{}, []*T{new(T)}
	}
	if t.refs[key] == 0 {
		state := describe()
		if len(t.states) > math.MaxUint16 {
			panic("a table is full")
		}
		t.refs[key], t.states = ref(len(t.states)), append(t.states, &state)
	}
	return t.refs[key]
}

func keyOf[T any](state T) string {
	text, err := json.Marshal(state)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// A call is a method and its arguments.
type call struct {
	method method
	args   [4]ref
}

type method uint16

const (
	adoptSlots method = iota
	adoptLeases
	purge
	receive
	surrender
	grantSlots
	inheritSlots
	inheritLeases
	freshOwner
	freshVoter
	tick
	grantLease
	renew
	giveUp
	lateOrdinals
	commit
	dropIDs
	balance
	join
	endPermits
	planned
)

type tables struct {
	records  table[record]
	owners   table[owner]
	voters   table[membership.State]
	moves    table[ownership.Move]
	results  map[call]ref
	verdicts map[hearing]ref
}

func (t *tables) once(c call, f func() ref) ref {
	result, known := t.results[c]
	if !known {
		result = f()
		t.results[c] = result
	}
	return result
}

type record struct {
	slots.Record
	// identity is 0, or 1 after the record was replaced.
	identity                uint8
	failingOver, unassigned bool
	// replicas has, by ordinal, the epoch of each replica of the key's slot.
	replicas [maxPods]uint8
}

// addRecord also requires that Parse accepts each record that the changes lead to.
func (e *explorer) addRecord(r slots.Record) ref {
	text := r.Marshal()
	return e.records.add(string(text), func() record {
		if _, err := slots.Parse(text); err != nil && r.Identity != "" && e.flaw == "" {
			panic(err.Error() + ": " + string(text))
		}
		described := record{Record: r, failingOver: r.FailingOver(), unassigned: !r.Unowned().Empty()}
		if r.Identity == secondIdentity {
			described.identity = 1
		}
		for _, replica := range r.Replicas {
			if replica.Slots.Has(e.slot) {
				described.replicas[replica.Ordinal] = uint8(replica.Epoch)
			}
		}
		return described
	})
}

// An owner is an ownership.State, with what it says about the key's slot.
type owner struct {
	ownership.State
	record   ref
	identity uint8
	// term is that of the slot if it is served, and follows the epoch of its replica if it is followed.
	term, follows                    uint8
	named, serves, dirty, wantsPurge bool
	// wasMember says that its record names it, or awaits its vote.
	wasMember bool
	wanted    []ref
}

func (e *explorer) addOwner(s ownership.State) ref {
	r, bare := e.addRecord(s.Record), s
	bare.Record = slots.Record{Epoch: uint64(r)}
	return e.owners.add(keyOf(bare), func() owner {
		o := owner{
			State: s, record: r, identity: e.records.at(r).identity,
			named: s.Named(), serves: s.Serving.Has(e.slot), dirty: s.Dirty.Has(e.slot), wantsPurge: s.WantsPurge(),
			wasMember: s.Record.Names(s.ID) || s.Record.Awaits(s.ID),
		}
		for _, term := range s.Record.TermsAt(s.Ordinal, s.Serving.Intersect(slots.Set{}.With(e.slot))) {
			o.term = uint8(term.Epoch)
		}
		for _, replica := range s.Following {
			if replica.Slots.Has(e.slot) {
				o.follows = uint8(replica.Epoch)
			}
		}
		for _, move := range s.Wanted() {
			o.wanted = append(o.wanted, e.moves.add(keyOf(move), func() ownership.Move { return move }))
		}
		return o
	})
}

func (e *explorer) owner(w *world, i int) *owner { return e.owners.at(w.pods[i].owner) }

// apply returns zero if the state refuses the event.
func (e *explorer) apply(m method, state, arg ref, event func(ownership.State) (ownership.State, bool)) ref {
	return e.once(call{m, [4]ref{state, arg}}, func() ref {
		next, ok := event(e.owners.at(state).State)
		if !ok {
			return 0
		}
		return e.addOwner(next)
	})
}
