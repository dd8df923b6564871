package model_test

import (
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
)

// The operator has two pods. A write is conditional, so one that has read an earlier record writes nothing. What is
// left of having two is that a write may rest on a report of any age, and that records arrive late and out of order.

const firstIdentity, secondIdentity = "first", "second"

// A view is what the operator has heard from one pod. It is zero if that is nothing.
type view struct {
	owner, voter      ref
	pod, life         uint8
	lingering, filled bool
}

// A hearing is all that a confirmation or a promotion rests on.
type hearing struct {
	record ref
	views  [maxPods]view
}

func (e *explorer) viewOf(w *world, i int) view {
	p := &w.pods[i]
	if !p.runs() {
		return view{}
	}
	return view{owner: p.owner, voter: p.voter, pod: uint8(i), life: p.life, lingering: p.lingering > 0, filled: e.keeps && p.item == latest}
}

func (e *explorer) statusOf(v view) slots.SlotStatus {
	o := e.owners.at(v.owner)
	return slots.SlotStatus{Identity: o.Record.Identity, Epoch: o.Record.Epoch, Serving: o.Serving}
}

func (e *explorer) observe(h hearing, id slots.ID) slots.Observation {
	i, life := podOf(id)
	v := h.views[i]
	switch {
	case v.owner == 0 || v.life < life:
		return slots.Observation{}
	case v.life > life:
		return slots.Observation{Ended: true, Vote: slots.Vote{Granting: v.lingering}}
	}
	o := slots.Observation{SlotStatus: e.statusOf(v), Vote: e.voters.at(v.voter).Vote()}
	if v.filled {
		o.Filled = e.owners.at(v.owner).Followed()
	}
	return e.misread(o, e.voters.at(v.voter), e.records.at(h.record).Record)
}

// write stores a record, if it is a change.
func (e *explorer) write(w world, s step, next ref) {
	if next == 0 {
		return
	}
	before, r := e.records.at(w.record), e.records.at(next)
	w.earlier[slices.Index(w.earlier[:], 0)], w.record = w.record, next
	// Under permits, a member may carry its lease from format 1 past a confirmation. Only those that have ended are dropped then.
	if len(before.Unconfirmed) > 0 && len(r.Unconfirmed) == 0 && r.identity == before.identity && !r.Permits {
		w.confirmed[r.identity] = uint8(before.Generation)
	}
	if !r.restsOnReports() {
		w.heard = view{}
	}
	e.forgetRecords(&w)
	s.n = int(r.Epoch)
	e.take(s, &w)
}

func (e *explorer) changed(r slots.Record, changed bool) ref {
	if !changed {
		return 0
	}
	return e.addRecord(r)
}

// operatorSteps has the next change of the plan, and whatever the operator does by itself to bring every slot back.
func (e *explorer) operatorSteps(w *world) {
	r := e.records.at(w.record)
	if int(w.planned) < len(e.plan) {
		n := *w
		n.planned++
		e.plan[w.planned](e, &n)
	}
	e.hearLate(w)
	e.dropLost(w)
	switch {
	case r.failingOver:
		e.failOver(w)
	case r.unassigned && e.balance(w.record, e.size) == 0:
		if e.allHave(w, func(o *owner) bool { return !o.wasMember || r.Names(o.ID) || r.identity > o.identity }) {
			e.join(w, step{text: "epoch # names members, for slots that have no owner"})
		}
	case r.unassigned && e.allHave(w, func(o *owner) bool { return o.record == w.record || r.Format > slots.FormatOfPermits && !r.Names(o.ID) }):
		e.write(*w, step{text: "epoch # gives out the slots that have no owner"}, e.balance(w.record, e.size))
	}
	if r.Permits && e.mayEndPermits(w) {
		e.write(*w, step{text: "epoch # ends the permits"}, e.once(call{endPermits, [4]ref{w.record}}, func() ref { return e.changed(r.EndPermits()) }))
	}
	for i := range e.ordinals {
		e.commit(w, e.viewOf(w, i))
	}
	e.commit(w, w.heard)
}

func (e *explorer) allHave(w *world, holds func(*owner) bool) bool {
	for i := range e.ordinals {
		if !w.pods[i].dead && !holds(e.owner(w, i)) {
			return false
		}
	}
	return true
}

// restsOnReports reports whether the next change does.
func (r *record) restsOnReports() bool {
	return r.failingOver || len(r.Moves) > 0 || r.Format == slots.FormatOfPermits
}

func (e *explorer) hearLate(w *world) {
	for i := range e.ordinals {
		if w.lateReports > 0 && w.pods[i].runs() && e.records.at(w.record).restsOnReports() {
			n := *w
			n.lateReports--
			n.heard = e.viewOf(w, i)
			e.take(step{text: "a report of $ is delayed", pod: i, fault: true}, &n)
		}
	}
}

func (e *explorer) commit(w *world, v view) {
	r := e.records.at(w.record)
	if v.owner == 0 || len(r.Moves) == 0 {
		return
	}
	e.write(*w, step{text: "epoch # commits the moves to $", pod: int(v.pod)}, e.once(call{commit, [4]ref{w.record, v.owner}}, func() ref {
		return e.changed(r.Commit(func(ordinal int) slots.SlotStatus {
			if ordinal != e.ordinals[v.pod] {
				return slots.SlotStatus{}
			}
			return e.statusOf(v)
		}))
	}))
}

func (e *explorer) balance(r ref, size int) ref {
	return e.once(call{balance, [4]ref{r, ref(size)}}, func() ref { return e.changed(e.records.at(r).Balance(size)) })
}

// failOver confirms or promotes, on the word of any of the pods.
func (e *explorer) failOver(w *world) {
	if e.keeps && slices.ContainsFunc(w.pods[:], func(p pod) bool { return p.successor.phase == granting }) {
		return
	}
	all := bits(1<<len(e.ordinals) - 1)
	var written []ref
	for answering := range all + 1 {
		h := hearing{record: w.record}
		for i := range e.ordinals {
			if answering.has(i) || e.keeps {
				h.views[i] = e.viewOf(w, i)
			}
		}
		if w.heard.owner != 0 && !answering.has(int(w.heard.pod)) && !e.keeps {
			written = append(written, e.verdict(w, h))
			h.views[w.heard.pod] = w.heard
		}
		written = append(written, e.verdict(w, h))
	}
	s := step{text: "epoch # confirms"}
	if len(e.records.at(w.record).Unconfirmed) == 0 {
		s.text = "epoch # promotes"
	}
	slices.Sort(written)
	for _, next := range slices.Compact(written) {
		e.write(*w, s, next)
	}
}

func (e *explorer) verdict(w *world, h hearing) ref {
	r := e.records.at(h.record).Record
	if e.flaw == confirmsOnATimer && len(r.Unconfirmed) > 0 {
		return e.confirmOnATimer(w)
	}
	next, known := e.verdicts[h]
	if !known {
		observe := func(id slots.ID) slots.Observation { return e.observe(h, id) }
		next = e.changed(r.Promote(observe))
		if len(r.Unconfirmed) > 0 {
			next = e.changed(e.confirm(r, observe))
		}
		e.verdicts[h] = next
	}
	return next
}

// drop takes out the members that are some pods.
func (e *explorer) drop(from ref, pods bits) ref {
	return e.once(call{dropIDs, [4]ref{from, ref(pods)}}, func() ref {
		r := e.records.at(from).Record
		var ids []slots.ID
		for _, member := range r.Members {
			if i, _ := podOf(member.ID); pods.has(i) {
				ids = append(ids, member.ID)
			}
		}
		if e.flaw == changesOverlap {
			r.Unconfirmed = nil
		}
		return e.changed(r.Drop(ids...))
	})
}

// dropLost drops the members that have died or ended. Under permits, it waits until the ordinal's pod has left format 1.
func (e *explorer) dropLost(w *world) {
	r := e.records.at(w.record)
	var lost bits
	for _, member := range r.Members {
		i, life := podOf(member.ID)
		p, upgraded := &w.pods[i], e.owner(w, i).Record.Format > slots.FormatOfPermits || e.flaw == dropsUnderPermits
		if p.dead && !r.Permits || p.life > life && (!r.Permits || upgraded) {
			lost |= 1 << i
		}
	}
	if lost != 0 {
		e.write(*w, step{text: "epoch # drops those that are lost"}, e.drop(w.record, lost))
	}
}

func (e *explorer) mayEndPermits(w *world) bool {
	r := e.records.at(w.record)
	return !slices.ContainsFunc(r.Members, func(member slots.Member) bool {
		i, life := podOf(member.ID)
		o, carrying := e.owner(w, i), e.voters.at(w.pods[i].voter).Vote().Carrying
		return w.pods[i].life != life || o.Record.Generation != r.Generation || !e.leased(w, i) || carrying && e.flaw != carriedLeaseEndsPermits
	})
}

// join names a pod for each ordinal that has no member, even one that has yet to learn of its own drop. A record that
// has replaced another has no old members to confirm anything, so it waits until no pod serves by the one before.
func (e *explorer) join(w *world, s step) {
	r := e.records.at(w.record)
	if r.identity > 0 && e.flaw != newRecordAtOnce && !e.allHave(w, func(o *owner) bool { return o.identity > 0 }) {
		return
	}
	args := [4]ref{w.record}
	for i := range e.ordinals {
		if w.pods[i].runs() {
			args[1] |= ref(w.pods[i].life+1) << (4 * i)
		}
	}
	e.write(*w, s, e.once(call{join, args}, func() ref {
		var joining []slots.Member
		for i, ordinal := range slices.Backward(e.ordinals) {
			taken := r.Has(ordinal) || slices.ContainsFunc(joining, func(m slots.Member) bool { return m.Ordinal == ordinal })
			if w.pods[i].runs() && !taken {
				joining = append(joining, slots.Member{Ordinal: ordinal, ID: idOf(i, w.pods[i].life)})
			}
		}
		return e.changed(r.Join(joining...))
	}))
}
