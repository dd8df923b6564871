package model_test

import (
	"example.com/memcached-operator/internal/contract/slots"
)

// A primary is what the pod that serves the key knows of its replicas. The sets have their ordinals.
type primary struct {
	// write is the one that has been admitted, and unacknowledged the replicas that it waits for.
	write          write
	unacknowledged bits
	// holds has the replicas that may have a value, and spared those of them that a majority knows to be late.
	holds, spared bits
	// noted has the pods that have granted, under this generation, a Request with the late replicas in note.
	note, noted bits
	// fetched has been read from memcached, and is yet to be sent.
	fetched item
}

type write uint8

const (
	noWrite write = iota
	setting
	flushing
)

// deletion stands in a stream for the deletion of the key, or for a flush.
const deletion = old + 1

// A stream is the one that a replica has accepted last.
type stream struct {
	// from is one more than the primary's pod, or zero if that has hung up. What it has sent may still arrive.
	from  uint8
	queue [2]item
	// stray is a value of the stream before.
	stray item
}

func (s *stream) push(message item) {
	if s.queue[0] == absent {
		s.queue[0] = message
	} else {
		s.queue[1] = message
	}
}

func (e *explorer) replicasOf(o *owner) (replicas bits) {
	for ordinal, epoch := range e.records.at(o.record).replicas {
		if epoch != 0 && o.serves {
			replicas |= 1 << ordinal
		}
	}
	return replicas
}

// late returns those of a primary's replicas of which it has a note.
func (e *explorer) late(w *world, i int) bits {
	p, o := &w.pods[i], e.owner(w, i)
	if !o.serves || len(e.voters.at(p.voter).Late) == 0 {
		return 0
	}
	return bits(e.once(call{lateOrdinals, [4]ref{p.owner, p.voter}}, func() (late ref) {
		for _, replica := range o.Record.Replicas {
			if common := replica.Common(e.voters.at(p.voter).Late); common.Has(e.slot) {
				late |= 1 << replica.Ordinal
			}
		}
		return late
	}))
}

// takeOverStreams follows a grant: the replicas may have values from the pod before.
func (e *explorer) takeOverStreams(w *world, i int) {
	if e.flaw != granteeDoesNotHold {
		w.pods[i].primary.holds = e.replicasOf(e.owner(w, i))
	}
}

func (e *explorer) leaveStreams(w *world, i int, ordinals bits) {
	for j, ordinal := range e.ordinals {
		if s := &w.pods[j].stream; int(s.from) == i+1 && ordinals.has(ordinal) {
			s.from = 0
		}
	}
}

// reviewStreams has a pod forget the replicas that it has no more, and fails its write if it has lost the slot.
func (e *explorer) reviewStreams(w *world, i int, before, after *owner) {
	p := &w.pods[i].primary
	var gone bits
	for ordinal, epoch := range e.records.at(before.record).replicas {
		if epoch != e.records.at(after.record).replicas[ordinal] || !after.serves {
			gone |= 1 << ordinal
		}
	}
	e.leaveStreams(w, i, gone)
	p.unacknowledged, p.holds, p.spared = p.unacknowledged&^gone, p.holds&^gone, p.spared&^gone
	if gone != 0 || before.Record.Generation != after.Record.Generation {
		p.note, p.noted = 0, 0
	}
	if !after.serves && e.flaw != slotIsCheckedOnce {
		*p = primary{}
	}
}

func (e *explorer) spare(w *world, i int, late bits) {
	p := &w.pods[i].primary
	p.spared, p.unacknowledged, p.note, p.noted = p.spared|late, p.unacknowledged&^late, 0, 0
	e.leaveStreams(w, i, late)
}

func (e *explorer) streamsAreOpen(w *world, i int) bool {
	p := &w.pods[i].primary
	closed := p.holds &^ p.spared
	for j, ordinal := range e.ordinals {
		if int(w.pods[j].stream.from) == i+1 {
			closed &^= 1 << ordinal
		}
	}
	return closed == 0 && p.write == noWrite
}

func (e *explorer) primarySteps(w *world, i int) {
	p, o := &w.pods[i], e.owner(w, i)
	if p.primary.write != noWrite {
		e.heldWriteSteps(w, i)
	}
	if !o.serves {
		return
	}
	if e.writes != noWrite && p.primary.write == noWrite && e.leased(w, i) {
		n := *w
		e.admit(&n, i)
		if !e.streams {
			e.applyWrite(&n, i)
		}
		e.take(step{text: "$ admits a write", pod: i, fault: true}, &n)
	}
	if e.evicts && p.item != absent {
		n := *w
		n.pods[i].item = absent
		e.take(step{text: "$ evicts the key", pod: i, fault: true}, &n)
	}
	for j, ordinal := range e.ordinals {
		if j != i && w.pods[j].runs() && (e.replicasOf(o) &^ p.primary.spared).has(ordinal) {
			e.senderSteps(w, i, j)
		}
	}
}

func (e *explorer) admit(w *world, i int) {
	p := &w.pods[i]
	p.primary.write, p.primary.unacknowledged = e.writes, p.primary.holds&^p.primary.spared
	if e.flaw == deletesByTheReply && p.item == absent || e.flaw == flushIsBroadcast {
		p.primary.unacknowledged = 0
	}
	if e.flaw != fetchIsUnguarded {
		p.primary.fetched = absent
	}
	if e.writes == flushing {
		e.endMovesFrom(w, i)
	}
	for j, ordinal := range e.ordinals {
		if s := &w.pods[j].stream; int(s.from) == i+1 && p.primary.unacknowledged.has(ordinal) {
			s.push(deletion)
		}
	}
}

func (e *explorer) heldWriteSteps(w *world, i int) {
	p := &w.pods[i]
	if (p.primary.unacknowledged == 0 || e.flaw == appliesFirst) && e.leased(w, i) {
		n := *w
		e.applyWrite(&n, i)
		e.take(step{text: "$ applies the write", pod: i}, &n)
	}
	for ordinal := range maxPods {
		if w.giveUps == 0 || !(p.primary.unacknowledged &^ e.late(w, i)).has(ordinal) {
			continue
		}
		n := *w
		n.giveUps--
		n.pods[i].voter = e.once(call{giveUp, [4]ref{p.voter, p.owner, ref(ordinal)}}, func() ref {
			o := e.owner(w, i)
			epoch := e.records.at(o.record).replicas[ordinal]
			return e.addVoter(e.voters.at(p.voter).GiveUp(slots.Replica{Ordinal: ordinal, Slots: o.Serving, Epoch: uint64(epoch)}))
		})
		if e.flaw == givesUpAlone {
			e.spare(&n, i, 1<<ordinal)
		}
		e.take(step{text: "$ gives up the replica at ordinal #", pod: i, n: ordinal, fault: true}, &n)
	}
}

// applyWrite makes every other copy old at once, since a client may read the new value before the writer has its reply.
func (e *explorer) applyWrite(w *world, i int) {
	p := &w.pods[i]
	for j := range e.ordinals {
		other := &w.pods[j]
		for _, copied := range []*item{&other.item, &other.successor.copied, &other.primary.fetched, &other.stream.queue[0], &other.stream.queue[1], &other.stream.stray} {
			if *copied == latest {
				*copied = old
			}
		}
		tracked := other.receiving == copying && int(other.source) == i && e.moves.at(other.move).Slots.Has(e.slot)
		if tracked || e.flaw == flushIsBroadcast {
			other.item = absent
		}
	}
	p.store(latest)
	if p.primary.write == flushing {
		p.store(absent)
	}
	p.primary.write, p.primary.unacknowledged = noWrite, 0
}

// senderSteps are those of the stream from the primary i to the pod j. They need no lease.
func (e *explorer) senderSteps(w *world, i, j int) {
	n, ordinal := *w, e.ordinals[j]
	p, s := &n.pods[i], &n.pods[j].stream
	if int(s.from) != i+1 {
		follows, named := e.owner(w, j).follows, e.records.at(e.owner(w, i).record).replicas[ordinal]
		if follows == 0 || follows != named && e.flaw != streamNamesNoEpoch || e.owner(w, i).identity != e.owner(w, j).identity {
			return
		}
		before := s.queue[0]
		*s = stream{from: uint8(i + 1)}
		if e.flaw == oldStreamGoesOn && before != deletion {
			s.stray = before
		}
		p.primary.holds |= 1 << ordinal
		if p.primary.unacknowledged.has(ordinal) {
			s.push(deletion)
		}
		e.take(step{text: "& accepts a stream from $", pod: i, other: j}, &n)
		return
	}
	quiet := p.primary.write == noWrite || e.flaw == fetchIsUnguarded
	switch {
	case !e.streams || s.queue[1] != absent || s.queue[0] != absent && s.queue[0] != deletion:
	case p.primary.fetched != absent:
		s.push(p.primary.fetched)
		p.primary.fetched = absent
		e.take(step{text: "$ sends the value to &", pod: i, other: j}, &n)
	case quiet && p.item != absent && n.pods[j].item != latest:
		p.primary.fetched = p.item
		e.take(step{text: "$ fetches the value", pod: i}, &n)
	}
	if e.breaks {
		n = *w
		n.pods[j].stream.from = 0
		e.take(step{text: "the stream from $ to & breaks", pod: i, other: j, fault: true}, &n)
	}
}

func (e *explorer) replicaSteps(w *world, i int) {
	if w.pods[i].stream.stray != absent {
		n := *w
		p := &n.pods[i]
		p.item, p.stream.stray = p.stream.stray, absent
		e.take(step{text: "$ stores a value of the stream before", pod: i}, &n)
	}
	head := w.pods[i].stream.queue[0]
	if head == absent {
		return
	}
	n := *w
	p := &n.pods[i]
	p.stream.queue = [2]item{p.stream.queue[1]}
	s := step{text: "$ stores the value", pod: i}
	if head == deletion {
		head, s.text = absent, "$ deletes the key"
		if p.stream.from != 0 {
			n.pods[p.stream.from-1].primary.unacknowledged &^= 1 << e.ordinals[i]
		}
	}
	p.store(head)
	if e.flaw == replicaCopyIsUntracked {
		p.successor.changed = false
	}
	e.take(s, &n)
}
