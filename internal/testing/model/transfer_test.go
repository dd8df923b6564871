package model_test

import (
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/ownership"
)

func (e *explorer) inMove(w *world, i int) bool {
	for j := range e.ordinals {
		if w.pods[j].receiving == copying && int(w.pods[j].source) == i {
			return true
		}
	}
	return w.pods[i].receiving != idle
}

// free reports whether a pod may begin a move or a handover. It has one at a time.
func (e *explorer) free(w *world, i int) bool {
	p := &w.pods[i]
	return !p.dead && p.successor.phase == idle && p.primary.write != flushing && !e.inMove(w, i)
}

func (p *pod) hangUp() { p.receiving, p.source, p.move = idle, 0, 0 }

// endMovesFrom leaves alone a grant that has been sent.
func (e *explorer) endMovesFrom(w *world, i int) {
	for j := range e.ordinals {
		if p := &w.pods[j]; p.receiving == copying && int(p.source) == i {
			p.hangUp()
		}
	}
}

// moveSteps are those of the moves into a pod.
func (e *explorer) moveSteps(w *world, i int) {
	p := &w.pods[i]
	if p.receiving == idle {
		for _, move := range e.owner(w, i).wanted {
			for source := range e.ordinals {
				e.beginMove(w, i, source, move)
			}
		}
		return
	}
	n := *w
	if p.receiving == copying {
		e.surrender(&n, i)
		e.take(step{text: "& ends its copy to $", pod: i, other: int(p.source)}, &n)
	} else {
		e.granted(&n, i)
		e.take(step{text: "$ gets the grant", pod: i}, &n)
	}
	if w.hangUps > 0 {
		n = *w
		n.hangUps--
		n.pods[i].hangUp()
		e.take(step{text: "$ loses its move's connection", pod: i, fault: true}, &n)
	}
}

func (e *explorer) beginMove(w *world, i, source int, wanted ref) {
	move := e.moves.at(wanted)
	if e.ordinals[source] != move.From || !e.free(w, i) || !e.free(w, source) || !e.owner(w, source).Gives(*move) {
		return
	}
	receiving := e.apply(receive, w.pods[i].owner, wanted, func(s ownership.State) (ownership.State, bool) { return s.Receive(*move) })
	if receiving == 0 {
		return
	}
	n := *w
	p := &n.pods[i]
	p.receiving, p.source, p.move = copying, uint8(source), wanted
	e.become(&n, i, receiving)
	e.copyItem(&n, i)
	// The steps of another slot's move make no difference to the key.
	if !move.Slots.Has(e.slot) {
		e.surrender(&n, i)
		e.granted(&n, i)
	}
	e.take(step{text: "$ copies slots # and up from &", pod: i, other: source, n: lowest(&move.Slots)}, &n)
}

func lowest(set *slots.Set) (slot int) {
	for set[slot/64] == 0 {
		slot += 64
	}
	for !set.Has(slots.Slot(slot)) {
		slot++
	}
	return slot
}

func (e *explorer) copyItem(w *world, target int) {
	p := &w.pods[target]
	if source := int(p.source); e.moves.at(p.move).Slots.Has(e.slot) && e.owner(w, source).serves && w.pods[source].item != absent {
		p.item = w.pods[source].item
	}
}

func (e *explorer) surrender(w *world, target int) {
	p := &w.pods[target]
	source := int(p.source)
	next := e.apply(surrender, w.pods[source].owner, p.move, func(s ownership.State) (ownership.State, bool) { return s.Surrender(*e.moves.at(p.move)) })
	if next == 0 {
		p.hangUp()
		return
	}
	e.copyItem(w, target)
	p.receiving = granting
	e.become(w, source, next)
}

func (e *explorer) granted(w *world, i int) {
	p := &w.pods[i]
	move, served := e.moves.at(p.move), e.owner(w, i).serves
	next := e.apply(grantSlots, p.owner, p.move, func(s ownership.State) (ownership.State, bool) { return s.Granted(*move) })
	p.hangUp()
	if next != 0 {
		e.become(w, i, next)
	}
	if !served {
		e.takeOverStreams(w, i)
	}
}

// A successor is the pod that is taking over. It has the item that was copied, and is sent it again if that has changed.
type successor struct {
	phase            phase
	copied           item
	changed, spoiled bool
}

// handoverSteps has none for a lost grant, which ends the ID as a restart does.
func (e *explorer) handoverSteps(w *world, i int) {
	phase := w.pods[i].successor.phase
	if phase == idle && (w.handovers == 0 || !e.owner(w, i).named || !e.free(w, i)) {
		return
	}
	n, o := *w, e.owner(w, i)
	p := &n.pods[i]
	switch phase {
	case idle:
		n.handovers--
		p.successor.phase = copying
		if o.serves || o.follows != 0 {
			p.successor.copied = p.item
		}
		e.take(step{text: "$ begins to hand over", pod: i, fault: true}, &n)
	case copying:
		e.surrenderID(&n, i)
		e.take(step{text: "$ surrenders to its successor", pod: i}, &n)
	case granting:
		p.successor = successor{}
		e.takeOverStreams(&n, i)
		e.take(step{text: "the successor of $ gets the grant", pod: i}, &n)
	}
}

// surrenderID leaves the pod with what its successor will have, and stops it until the grant arrives.
func (e *explorer) surrenderID(w *world, i int) {
	p, o := &w.pods[i], e.owner(w, i)
	e.disconnect(w, i)
	if !p.successor.changed || !o.serves && o.follows == 0 {
		p.item = p.successor.copied
	}
	var spoiled slots.Set
	if p.successor.spoiled {
		spoiled = spoiled.With(e.slot)
	}
	p.owner = e.apply(inheritSlots, p.owner, ref(spoiled.Len()), func(s ownership.State) (ownership.State, bool) { return s.Inherit(spoiled), true })
	p.voter = e.once(call{inheritLeases, [4]ref{p.voter}}, func() ref {
		handover := e.voters.at(p.voter).HandOver(now)
		if e.flaw == successorForgets {
			handover.State.Given, handover.State.Late = nil, nil
		}
		return e.addVoter(handover.Inherit(now))
	})
	p.handovers++
	p.successor, p.primary, p.stream = successor{phase: granting}, primary{}, stream{}
}

// store changes a pod's item in a way that a handover's copy learns of.
func (p *pod) store(value item) {
	p.item = value
	p.successor.changed = p.successor.phase == copying
}
