package model_test

import (
	mathbits "math/bits"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/membership"
)

// It is always now. Time passes in a step of its own, which makes every lease older, and which may come at any moment or never.
var now = time.Unix(1e9, 0).UTC()

const (
	leaseLength = 20 * time.Second
	// A lease survives one tick, so that one can outlast another. The second ends it at both ends.
	ticksOfALease = 2
	tickLength    = 11 * time.Second
)

// A letter is a Request, which the sender made in the state request, or its answer.
type letter struct {
	request, grantor ref
	from, to, age    uint8
	// unanswerable says that the relay which sent it has gone.
	unanswerable bool
}

// addVoter leaves out the leases that the scenario does not follow. They could only hold a confirmation up.
func (e *explorer) addVoter(s membership.State) ref {
	ignored := func(id slots.ID) bool { return string(id[:1]) != e.leasesOf }
	s.Given = slices.DeleteFunc(slices.Clone(s.Given), func(lease membership.Lease) bool { return ignored(lease.Peer) })
	if ignored(s.ID) {
		s.Held, s.Carried = nil, time.Time{}
	}
	s.Held = slices.SortedFunc(slices.Values(s.Held), func(a, b membership.Lease) int { return int(a.Peer[0]) - int(b.Peer[0]) })
	s.Given, s.Late = append([]membership.Lease(nil), s.Given...), append([]slots.Replica(nil), s.Late...)
	return e.voters.add(keyOf(s), func() membership.State { return s })
}

func (e *explorer) followsLeases(i int) bool { return e.leasesOf != "" && int(e.leasesOf[0]-'A') == i }

func (e *explorer) leased(w *world, i int) bool {
	if !e.mayBeLeased(w, i) && !e.followsLeases(i) || !w.pods[i].runs() {
		return false
	}
	return !e.followsLeases(i) || e.owner(w, i).Record.Format == slots.FormatOfPermits || e.voters.at(w.pods[i].voter).Leased(now)
}

// mayBeLeased is what the leases must see to. Under format 1, DNS gives each ordinal's one pod its lease.
func (e *explorer) mayBeLeased(w *world, i int) bool {
	o := e.owner(w, i)
	return o.Record.Format == slots.FormatOfPermits || o.named && o.Record.Generation >= uint64(w.confirmed[o.identity])
}

func (e *explorer) timeSteps(w *world) {
	if e.leasesOf == "" {
		return
	}
	n := *w
	for i := range e.ordinals {
		p := &n.pods[i]
		p.lingering -= min(p.lingering, 1)
		if e.flaw != clockStops || !e.followsLeases(i) {
			p.voter = e.once(call{tick, [4]ref{p.voter}}, func() ref { return e.addVoter(older(*e.voters.at(p.voter))) })
		}
	}
	if n.letter.request != 0 {
		n.letter.age = min(n.letter.age+1, ticksOfALease)
	}
	e.take(step{text: "half a lease passes"}, &n)
	if w.letter.request != 0 {
		e.letterSteps(w)
	}
}

func older(s membership.State) membership.State {
	s = s.Expire(now.Add(tickLength))
	for _, leases := range [][]membership.Lease{s.Held, s.Given} {
		for i := range leases {
			leases[i].Until = leases[i].Until.Add(-tickLength)
		}
	}
	if !s.Carried.IsZero() {
		s.Carried = s.Carried.Add(-tickLength)
	}
	return s
}

// grant returns the voter's next state, or zero if it refuses.
func (e *explorer) grant(voter, asker ref) ref {
	return e.once(call{grantLease, [4]ref{voter, asker}}, func() ref {
		s, ok := e.voters.at(voter).Grant(e.voters.at(asker).Request(leaseLength), now)
		if !ok {
			return 0
		}
		return e.addVoter(s)
	})
}

func (e *explorer) renew(holder, voter, asker ref, age uint8) ref {
	return e.once(call{renew, [4]ref{holder, voter, asker, ref(age)}}, func() ref {
		asked := now.Add(-time.Duration(age) * tickLength)
		return e.addVoter(e.voters.at(holder).Renewed(e.voters.at(voter).ID, e.voters.at(asker).Request(leaseLength), asked).Expire(now))
	})
}

func (e *explorer) leaseSteps(w *world, i int) {
	p := &w.pods[i]
	late := e.late(w, i) &^ p.primary.spared
	if !e.followsLeases(i) && late == 0 {
		return
	}
	for v := range e.ordinals {
		granted := e.grant(w.pods[v].voter, p.voter)
		if granted == 0 || !w.pods[v].runs() {
			continue
		}
		n := *w
		n.pods[v].voter, n.pods[i].voter = granted, e.renew(p.voter, granted, p.voter, 0)
		e.countNote(&n, i, v, late)
		e.take(step{text: "& renews $", pod: i, other: v}, &n)
		if w.lateLetters > 0 && w.letter.request == 0 {
			n = *w
			n.lateLetters--
			n.letter = letter{request: p.voter, from: uint8(i), to: uint8(v)}
			e.take(step{text: "$ asks &", pod: i, other: v, fault: true}, &n)
		}
	}
}

// countNote lets a primary go on without its late replicas once a majority has heard of them.
func (e *explorer) countNote(w *world, i, voter int, late bits) {
	p := &w.pods[i]
	if late == 0 {
		return
	}
	if p.primary.note != late {
		p.primary.note, p.primary.noted = late, 0
	}
	p.primary.noted |= 1 << voter
	if e.voters.at(p.voter).Majority(mathbits.OnesCount8(uint8(p.primary.noted))) {
		e.spare(w, i, late)
	}
}

func (e *explorer) letterSteps(w *world) {
	n, l := *w, w.letter
	from, to := &n.pods[l.from], &n.pods[l.to]
	s := step{pod: int(l.from), other: int(l.to)}
	n.letter = letter{}
	switch {
	case l.grantor != 0 && !l.unanswerable:
		from.voter, s.text = e.renew(from.voter, l.grantor, l.request, l.age), "$ gets the answer of &"
	case l.grantor == 0 && to.runs() && e.grant(to.voter, l.request) != 0:
		to.voter, s.text = e.grant(to.voter, l.request), "& grants what $ has asked"
		l.grantor = to.voter
		n.letter = l
	default:
		s.text = "nothing comes of what $ has asked"
	}
	e.take(s, &n)
}
