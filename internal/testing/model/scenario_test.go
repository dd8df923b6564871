package model_test

import (
	"cmp"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/testing/explore"
)

// A scenario bounds an exploration. Its pods are called A, B, C and D.
type scenario struct {
	// The cache begins with so many members, of which the first size own the slots. Size is members unless it is set.
	members, size int
	// ordinals has each pod's. Those after the members have yet to join. With none set, there are only the members.
	ordinals []int
	format1  bool
	// slot is the key's. A has slot 0 and keeps it, and the last of the owners has slot 1023 and gives it up first.
	slot slots.Slot
	// replicas has the ordinals of the slot's first replicas, which have the item.
	replicas []int
	plan     []change
	budget
	// leasesOf is the pod whose leases are followed, if any.
	leasesOf string

	// writes is the kind that clients send, without end.
	writes write
	// streams lets other steps come between a write's admission and its effect, and has values sent to replicas.
	streams bool
	// The primary may evict the key, and a stream may break, any number of times.
	evicts, breaks bool
	// keeps requires that whoever serves the key has its item. The operator then hears every member that lives.
	keeps bool
	flaw  flaw
}

func (s scenario) explore(limit int) explore.Result {
	s.size = cmp.Or(s.size, s.members)
	for ordinal := len(s.ordinals); ordinal < s.members; ordinal++ {
		s.ordinals = append(s.ordinals, ordinal)
	}
	e := &explorer{scenario: s, tables: tables{results: map[call]ref{}, verdicts: map[hearing]ref{}}}
	m := explore.Model[world, world, step]{Start: e.firstWorld(), Key: explore.Same[world], Steps: e.steps, Violation: e.violation, Limit: limit}
	if s.flaw == "" {
		m.Goal, m.Fault = e.takesWrites, func(s step) bool { return s.fault }
	}
	return m.Search()
}

func (e *explorer) firstRecord() slots.Record {
	r := slots.Record{Format: slots.FormatOfPermits, Identity: firstIdentity, Epoch: 1}
	if !e.format1 {
		var members []slots.Member
		for i := range e.members {
			members = append(members, slots.Member{Ordinal: i, ID: idOf(i, 0)})
		}
		r.Format = slots.Format
		r, _ = r.Join(members...)
	}
	r, _ = r.Balance(e.size)
	for _, ordinal := range e.replicas {
		r, _ = r.Replicate(nil, []slots.Replica{{Ordinal: ordinal, Slots: r.Owned(e.ownerOfKey(r))}})
	}
	return r
}

func (e *explorer) firstWorld() world {
	r := e.firstRecord()
	w := world{record: e.addRecord(r), budget: e.budget}
	for i := range e.ordinals {
		e.start(&w, i, 0)
		if e.accepts(&w, i, w.record) {
			e.adopt(&w, i, w.record)
		}
		e.takeOverStreams(&w, i)
		o := e.owner(&w, i)
		if o.serves || o.follows != 0 {
			w.pods[i].item = latest
		}
		if o.follows != 0 {
			w.pods[i].stream.from = uint8(1 + e.ownerOfKey(r))
		}
	}
	return w
}
