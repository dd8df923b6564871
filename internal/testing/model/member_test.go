package model_test

import (
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/membership"
	"example.com/memcached-operator/internal/relay/ownership"
)

func (e *explorer) memberSteps(w *world, i int) {
	for _, r := range append(w.earlier[:len(w.earlier):len(w.earlier)], w.record) {
		if r != 0 && e.accepts(w, i, r) {
			n := *w
			e.adopt(&n, i, r)
			e.forgetRecords(&n)
			e.take(step{text: "$ adopts epoch #", pod: i, n: int(e.records.at(r).Epoch)}, &n)
		}
	}
	if e.owner(w, i).wantsPurge && !e.inMove(w, i) {
		n := *w
		e.purge(&n, i)
		e.take(step{text: "$ purges", pod: i}, &n)
	}
}

// accepts reports whether a record can reach a pod, and be news to it.
func (e *explorer) accepts(w *world, i int, offered ref) bool {
	p, r, own := &w.pods[i], e.records.at(offered), e.owner(w, i)
	switch {
	case own.Record.Identity == r.Identity:
		return r.Epoch > own.Record.Epoch
	case own.Record.Identity != "":
		return r.identity > own.identity
	case r.Format == slots.FormatOfPermits:
		return p.started > 0 && r.Epoch >= uint64(p.started)
	}
	// A record that does not name a new pod leaves it as it was, unless the operator waits for that.
	return r.Names(own.ID) || r.Permits || r.identity > 0
}

// forgetRecords spares the search the earlier records that no pod would take.
func (e *explorer) forgetRecords(w *world) {
	kept := slices.DeleteFunc(w.earlier[:], func(r ref) bool {
		for i := range e.ordinals {
			if r != 0 && !w.pods[i].dead && e.accepts(w, i, r) {
				return false
			}
		}
		return e.flaw != unconditionalWrite || r == 0
	})
	clear(w.earlier[len(kept):])
}

func (e *explorer) adopt(w *world, i int, offered ref) {
	p, r, before := &w.pods[i], e.records.at(offered), e.owner(w, i)
	if before.wasMember && !r.Names(before.ID) && !r.Awaits(before.ID) {
		e.restart(w, i)
		if !e.accepts(w, i, offered) {
			return
		}
	}
	p.started = 0
	p.voter = e.once(call{adoptLeases, [4]ref{p.voter, offered}}, func() ref {
		return e.addVoter(e.voters.at(p.voter).Adopt(r.Record, now, leaseLength))
	})
	e.become(w, i, e.apply(adoptSlots, p.owner, offered, func(s ownership.State) (ownership.State, bool) {
		if e.flaw == termsAreIgnored {
			s.Record.Format = slots.FormatOfPermits
		}
		s, err := s.Adopt(r.Record)
		return s, err == nil
	}))
}

// become gives a pod its next ownership.State, and ends the streams that this one has no place for.
func (e *explorer) become(w *world, i int, next ref) {
	p, before, after := &w.pods[i], e.owner(w, i), e.owners.at(next)
	p.owner = next
	if after.dirty && p.successor.copied != absent && e.flaw != successorTrustsPurges {
		p.successor.spoiled = true
	}
	if after.follows != before.follows && e.flaw != replicaTakesOldTerm {
		p.stream = stream{}
	}
	e.reviewStreams(w, i, before, after)
	// When other slots are purged makes no difference to the key.
	if after.wantsPurge && !after.dirty && !e.inMove(w, i) {
		e.purge(w, i)
	}
}

func (e *explorer) purge(w *world, i int) {
	p := &w.pods[i]
	if e.owner(w, i).dirty && e.flaw != noPurge {
		p.item = absent
	}
	e.become(w, i, e.apply(purge, p.owner, 0, func(s ownership.State) (ownership.State, bool) { return s.Purged(s.Dirty), true }))
}

// start gives a pod an empty memcached, and the ID of the given life.
func (e *explorer) start(w *world, i int, life uint8) {
	args := [4]ref{ref(i), ref(life)}
	w.pods[i] = pod{
		life:  life,
		owner: e.once(call{freshOwner, args}, func() ref { return e.addOwner(ownership.State{Ordinal: e.ordinals[i], ID: idOf(i, life)}) }),
		voter: e.once(call{freshVoter, args}, func() ref { return e.addVoter(membership.State{ID: idOf(i, life)}) }),
	}
	if r := e.records.at(w.record); r.Format == slots.FormatOfPermits {
		w.pods[i].started = uint8(r.Epoch)
	}
}

func (e *explorer) restart(w *world, i int) {
	e.disconnect(w, i)
	e.start(w, i, w.pods[i].life+1)
	if e.leasesOf != "" && e.flaw != endedConfirmsAtOnce {
		w.pods[i].lingering = ticksOfALease
	}
}

// disconnect ends a pod's calls. What it has sent may still arrive.
func (e *explorer) disconnect(w *world, i int) {
	e.endMovesFrom(w, i)
	e.leaveStreams(w, i, 1<<maxPods-1)
	if w.letter.request != 0 && int(w.letter.from) == i {
		w.letter.unanswerable = true
	}
}

func (e *explorer) faults(w *world, i int) {
	if w.restarts > 0 && e.owner(w, i).named {
		n := *w
		n.restarts--
		e.restart(&n, i)
		if e.flaw == restartKeepsID {
			e.start(&n, i, w.pods[i].life)
		}
		e.forgetRecords(&n)
		e.take(step{text: "$ restarts", pod: i, fault: true}, &n)
	}
	if w.deaths > 0 && e.owner(w, i).named {
		n := *w
		n.deaths--
		e.disconnect(&n, i)
		e.start(&n, i, w.pods[i].life)
		n.pods[i].dead = true
		e.forgetRecords(&n)
		e.take(step{text: "$ dies", pod: i, fault: true}, &n)
	}
}
