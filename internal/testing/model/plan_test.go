package model_test

import (
	"example.com/memcached-operator/internal/contract/slots"
)

// A change is one that the operator may make at any time, with good reason or none.
type change func(*explorer, *world)

// dropAny drops any of the members but all.
func dropAny(e *explorer, w *world) {
	for pods := range bits(1 << len(e.ordinals)) {
		if next := e.drop(w.record, pods); next != 0 && len(e.records.at(next).Members) > 0 {
			e.dropPods(w, pods)
		}
	}
}

func dropAll(e *explorer, w *world) { e.dropPods(w, 1<<maxPods-1) }

func dropOne(e *explorer, w *world) {
	for i := range e.ordinals {
		e.dropPods(w, 1<<i)
	}
}

// drop takes the names of pods.
func drop(names string) change {
	var pods bits
	for _, name := range names {
		pods |= 1 << (name - 'A')
	}
	return func(e *explorer, w *world) { e.dropPods(w, pods) }
}

var dropTexts = func() (texts [1 << maxPods]string) {
	for pods := range texts {
		texts[pods] = "epoch # drops "
		for i := range maxPods {
			if bits(pods).has(i) {
				texts[pods] += nameOf(i)
			}
		}
	}
	return texts
}()

func (e *explorer) dropPods(w *world, pods bits) {
	if e.records.at(w.record).Permits {
		return
	}
	s := step{text: dropTexts[pods], fault: true}
	e.write(*w, s, e.drop(w.record, pods))
	if e.flaw == unconditionalWrite && w.earlier[0] != 0 {
		e.write(*w, s, e.drop(w.earlier[0], pods))
	}
}

func joinAll(e *explorer, w *world) {
	e.join(w, step{text: "epoch # has the others join", fault: true})
}

// resize waits for the slots that have no owner. With two copies, it also waits until each promoted replica serves.
func resize(size int) change {
	return func(e *explorer, w *world) {
		if !e.records.at(w.record).unassigned && (!e.keeps || e.takesWrites(*w)) {
			e.write(*w, step{text: "epoch # begins a resize", fault: true}, e.balance(w.record, size))
		}
	}
}

// edit makes a change that depends on nothing but the record.
func edit(text string, f func(*explorer, slots.Record) (slots.Record, bool)) change {
	return func(e *explorer, w *world) {
		e.write(*w, step{text: text, fault: true}, e.once(call{planned, [4]ref{w.record, ref(w.planned)}}, func() ref {
			return e.changed(f(e, e.records.at(w.record).Record))
		}))
	}
}

var giveUpMoves = edit("epoch # gives the moves up", func(_ *explorer, r slots.Record) (slots.Record, bool) { return r.GiveUp() })

var replaceRecord = edit("the record is replaced", func(*explorer, slots.Record) (slots.Record, bool) {
	return slots.New(secondIdentity), true
})

// replicate names a replica of all that the key's primary has, in the place of any that the member is.
func replicate(ordinal int) change {
	return edit("epoch # names a replica", func(e *explorer, r slots.Record) (slots.Record, bool) {
		return r.Replicate(replicasAt(r, ordinal), []slots.Replica{{Ordinal: ordinal, Slots: r.Owned(e.ownerOfKey(r))}})
	})
}

func unreplicate(ordinal int) change {
	return edit("epoch # removes a replica", func(_ *explorer, r slots.Record) (slots.Record, bool) {
		return r.Replicate(replicasAt(r, ordinal), nil)
	})
}

func replicasAt(r slots.Record, ordinal int) (replicas []slots.Replica) {
	for _, replica := range r.Replicas {
		if replica.Ordinal == ordinal {
			replicas = append(replicas, replica)
		}
	}
	return replicas
}

func (e *explorer) ownerOfKey(r slots.Record) int {
	for ordinal, owned := range r.Owners {
		if owned.Has(e.slot) {
			return ordinal
		}
	}
	return -1
}

// upgrade names the ID of each pod that has the record. One of them may be from a report of any age.
func upgrade(e *explorer, w *world) {
	var members []slots.Member
	for i, ordinal := range e.ordinals {
		v := e.viewOf(w, i)
		if w.heard.owner != 0 && int(w.heard.pod) == i {
			v = w.heard
		}
		if v.owner != 0 && e.owners.at(v.owner).named {
			members = append(members, slots.Member{Ordinal: ordinal, ID: idOf(i, v.life)})
		}
	}
	e.write(*w, step{text: "epoch # has format 2", fault: true}, e.changed(e.records.at(w.record).Upgrade(members...)))
}
