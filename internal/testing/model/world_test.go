package model_test

import (
	"fmt"
	"strings"

	"example.com/memcached-operator/internal/contract/slots"
)

const maxPods = 4

// An item is a copy of the key.
type item uint8

const (
	absent item = iota
	latest
	old
)

// bits is a set of pods, or of ordinals.
type bits uint8

func (b bits) has(i int) bool { return b&(1<<i) != 0 }

// A phase is how far a handover or a move has come.
type phase uint8

const (
	idle phase = iota
	copying
	// granting has the grant on its way.
	granting
)

// A pod is a relay and its memcached. After a handover, it is the successor.
type pod struct {
	owner, voter ref
	// move is the one that it is receiving, from the pod source.
	move      ref
	receiving phase
	source    uint8

	// life counts the IDs that it has had before, and lingering is the ticks for which their leases may still run.
	life, lingering, handovers uint8
	dead                       bool
	// started is the epoch of format 1 at which a relay with no record started. It accepts none from before.
	started uint8
	item    item

	successor successor
	primary   primary
	stream    stream
}

func (p *pod) runs() bool { return !p.dead && p.successor.phase != granting }

type world struct {
	pods [maxPods]pod
	// record is the stored one. Earlier has those that may still reach a pod, from another or from an operator that is late.
	record  ref
	earlier [12]ref
	// heard is a report of any age, and letter a Request or its answer on the way.
	heard  view
	letter letter
	// confirmed is the last generation that has been, and tenure the latest that a router can have seen. Both are by identity.
	confirmed [2]uint8
	tenure    [2]tenure
	// planned is how many changes of the plan have been made.
	planned uint8
	budget
}

// A budget has how often each of these may yet happen.
type budget struct {
	// restarts end an ID, and the operator finds that out. After a death, it never does.
	restarts, deaths uint8
	handovers        uint8
	// hangUps end a move's connection.
	hangUps uint8
	// lateReports reach the operator, and lateLetters another member, after any other steps.
	lateReports, lateLetters uint8
	// giveUps are those of a replica.
	giveUps uint8
}

type tenure struct{ term, handovers uint8 }

func (t tenure) before(other tenure) bool {
	return t.term < other.term || t.term == other.term && t.handovers < other.handovers
}

// A step is a text, in which $ stands for a pod, & for another and # for a number.
type step struct {
	text          string
	pod, other, n int
	// fault says that the cache must recover without it.
	fault bool
}

func (s step) String() string {
	return strings.NewReplacer("$", nameOf(s.pod), "&", nameOf(s.other), "#", fmt.Sprint(s.n)).Replace(s.text)
}

func nameOf(pod int) string { return string(rune('A' + pod)) }

func idOf(pod int, life uint8) slots.ID { return slots.ID(fmt.Sprint(nameOf(pod), life)) }

func podOf(id slots.ID) (pod int, life uint8) { return int(id[0] - 'A'), id[1] - '0' }

// An explorer has a scenario's rules, and the states that it has met.
type explorer struct {
	scenario
	tables
	visit func(step, world)
}

func (e *explorer) steps(w world, visit func(step, world)) {
	e.visit = visit
	e.operatorSteps(&w)
	e.timeSteps(&w)
	for i := range e.ordinals {
		if w.pods[i].dead {
			continue
		}
		e.handoverSteps(&w, i)
		e.faults(&w, i)
		if w.pods[i].runs() {
			e.memberSteps(&w, i)
			e.leaseSteps(&w, i)
			e.moveSteps(&w, i)
			e.primarySteps(&w, i)
			e.replicaSteps(&w, i)
		}
	}
}

// take ends a step, and shows the router whoever serves the key.
func (e *explorer) take(s step, w *world) {
	for i := range e.ordinals {
		if o := e.owner(w, i); o.serves && e.leased(w, i) && w.tenure[o.identity].before(e.tenureOf(w, i)) {
			w.tenure[o.identity] = e.tenureOf(w, i)
		}
	}
	e.visit(s, *w)
}

func (e *explorer) tenureOf(w *world, i int) tenure {
	if term := e.owner(w, i).term; term > 0 {
		return tenure{term, w.pods[i].handovers}
	}
	return tenure{}
}

// The violations.
const (
	twoServe     = "two pods serve one slot"
	oldValue     = "a read returns an old value"
	lostItem     = "the item is lost"
	routerShuns  = "a router has seen a later term than the primary's"
	outlivedTerm = "a member has a lease after a later generation was confirmed"
)

func (e *explorer) violation(w world) string {
	var served slots.Set
	for i := range e.ordinals {
		if !e.leased(&w, i) {
			continue
		}
		o, p := e.owner(&w, i), &w.pods[i]
		switch {
		case !served.Intersect(o.Serving).Empty():
			return twoServe
		case e.flaw == "" && !e.mayBeLeased(&w, i):
			return outlivedTerm
		case o.serves && p.item == old:
			return oldValue
		case o.serves && p.item == absent && e.keeps:
			return lostItem
		case e.flaw == "" && o.serves && e.tenureOf(&w, i).before(w.tenure[o.identity]):
			return routerShuns
		}
		served = served.Union(o.Serving)
	}
	return ""
}

// takesWrites reports whether all is settled, and every slot has a primary that nothing keeps from acknowledging a write.
func (e *explorer) takesWrites(w world) bool {
	r := e.records.at(w.record)
	if r.failingOver || len(r.Moves) > 0 || r.Permits {
		return false
	}
	var served slots.Set
	for i := range e.ordinals {
		if o := e.owner(&w, i); o.record == w.record && e.leased(&w, i) && e.streamsAreOpen(&w, i) {
			served = served.Union(o.Serving)
		}
	}
	return served == slots.All()
}
