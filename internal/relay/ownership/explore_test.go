package ownership_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/testing/explore"
)

// The model has the real State and the real Record. Around them it has the operator, the
// connections between members, and one key in each of the two slots that a resize can move.
// A pod handover is no step of its own, since it carries the State and the items as they are.
// The record has format 1. Package testing/model explores what format 2 adds.

const members = 3

var watched = [...]slots.Slot{500, 1023}

// An item is a member's copy of a watched key.
type item uint8

const (
	absent item = iota
	latest
	old
)

// A call is a move's connection, as far as it has come.
type call uint8

const (
	noCall call = iota
	copying
	// granting has the grant on its way.
	granting
)

type member struct {
	state ownership.State
	items [len(watched)]item
	// offered is a record that the operator has sealed for the current challenge, and that has yet to arrive.
	offered *slots.Record
	// These are the target's half of a call.
	call     call
	transfer ownership.Move
	gone     bool
}

type world struct {
	members [members]member
	record  slots.Record
	// backup is an earlier record, and heard an earlier status of each member. Both may be of any age.
	backup slots.Record
	heard  [members]slots.SlotStatus
	// unflushed has the watched keys that a flush_all has yet to see flushed. It has none between flushes.
	unflushed [len(watched)]bool
	// asked has the members that have answered that flush_all.
	asked [members]bool
	budget
}

// A shortcut is a simpler rule that a test puts in the place of a real one.
type shortcut string

const (
	recordGrantsService  shortcut = "the record grants service"
	restartKeepsRecord   shortcut = "a restart uses a cached record"
	sourceResumes        shortcut = "a restarted source resumes"
	movesAbort           shortcut = "moves can be called off"
	sourceDoesNotCheck   shortcut = "the source does not check the move"
	noPurge              shortcut = "there is no purge"
	deadTargetsSlotsMove shortcut = "a dead target's slots go to anyone at once"
	anyRecordIsTrusted   shortcut = "a restored record is trusted"
	newRecordAtOnce      shortcut = "a new record gives slots out at once"
	givenUpAtOnce        shortcut = "slots that were given up are given out at once"
	oldStatusCommits     shortcut = "any status commits a move"
	flushIsBroadcast     shortcut = "a flush is simply broadcast"
	flushLeavesCopies    shortcut = "a flush lets a move go on"
)

type explorer struct {
	shortcut shortcut
	// visit is given each world that can follow the current one.
	visit func(step string, next world)
	// numbers shortens records and sets in the keys of worlds.
	numbers map[string]int
	sets    map[slots.Set]int
}

func slotStatus(m member) slots.SlotStatus {
	return slots.SlotStatus{Identity: m.state.Record.Identity, Epoch: m.state.Record.Epoch, Serving: m.state.Serving}
}

func (e *explorer) steps(w world) {
	e.operatorSteps(w)
	for i, m := range w.members {
		if !m.gone {
			e.memberSteps(w, i)
			e.moveSteps(w, i)
			e.clientSteps(w, i)
			e.faults(w, i)
		}
	}
}

func (e *explorer) operatorSteps(w world) {
	with := func(step string, record slots.Record, changed bool) {
		if next := w; changed {
			next.record = record
			e.visit(step, next)
		}
	}
	informed := !slices.ContainsFunc(w.members[:], func(m member) bool {
		behind := m.state.Record.Epoch < w.record.Epoch && e.shortcut != givenUpAtOnce && e.shortcut != deadTargetsSlotsMove
		return !m.gone && (m.state.Record.Identity != w.record.Identity || behind)
	})
	for size := 1; size <= members && w.resizes > 0 && !w.members[size-1].gone; size++ {
		if record, changed := w.record.Balance(size); changed && (informed || w.record.Unowned().Empty() || e.shortcut == newRecordAtOnce) {
			next := w
			next.record, next.resizes = record, w.resizes-1
			e.visit(fmt.Sprint("resize to ", size), next)
		}
	}
	record, changed := w.record.Commit(func(i int) slots.SlotStatus { return slotStatus(w.members[i]) })
	with("commit", record, changed)
	if e.shortcut == movesAbort && len(w.record.Moves) > 0 {
		with("call the moves off", slots.Record{Format: slots.FormatOfPermits, Identity: w.record.Identity, Epoch: w.record.Epoch + 1, Owners: w.record.Owners}, true)
	}
	record, changed = w.record.Commit(func(i int) slots.SlotStatus {
		heard := w.heard[i]
		if e.shortcut == oldStatusCommits {
			heard.Epoch = w.record.Epoch
		}
		return heard
	})
	with("commit on old reports", record, changed)
	if w.faults == 0 {
		return
	}
	w.faults--
	record, changed = w.record.GiveUp()
	with("give the moves up", record, changed)
	if e.shortcut == anyRecordIsTrusted {
		with("restore the record", w.backup, true)
	} else {
		with("lose the record, or see that it was restored", formatOne(w.record.Identity+"'"), true)
	}
}

func (e *explorer) memberSteps(w world, i int) {
	m := w.members[i]
	current := m.state.Record.Identity == w.record.Identity && m.state.Record.Epoch == w.record.Epoch
	adopt := func(record slots.Record) {
		next := w
		state, _ := m.state.Adopt(record)
		switch {
		case e.shortcut == recordGrantsService:
			state.Serving = state.Serving.Union(record.Arriving(i))
		case e.shortcut == sourceResumes && m.state.Record.Identity == "":
			state.Serving = record.Owned(i)
		}
		next.members[i].state, next.members[i].offered = state, nil
		e.visit(fmt.Sprint(i, " adopts epoch ", record.Epoch), next)
	}
	if !current {
		adopt(w.record)
	}
	if m.offered != nil {
		adopt(*m.offered)
	} else if next := w; !current && w.delays > 0 {
		next.members[i].offered, next.delays = &w.record, w.delays-1
		e.visit(fmt.Sprint("a record for ", i, " is delayed"), next)
	}
	if next := w; w.delays > 0 && !m.state.Serving.Intersect(w.record.Arriving(i)).Empty() {
		next.heard[i], next.delays = slotStatus(m), w.delays-1
		e.visit(fmt.Sprint("a report of ", i, " is delayed"), next)
	}
	if m.state.WantsPurge() && !w.busy(i) {
		next := w
		for k, slot := range watched {
			if m.state.Dirty.Has(slot) && e.shortcut != noPurge {
				next.members[i].items[k] = absent
			}
		}
		next.members[i].state = m.state.Purged(m.state.Dirty)
		e.visit(fmt.Sprint(i, " purges"), next)
	}
}

// busy says that a member is in a move. A purge takes one step, so nothing can interleave with it.
func (w world) busy(i int) bool {
	return w.members[i].call != noCall || slices.ContainsFunc(w.members[:], func(m member) bool { return m.call == copying && m.transfer.From == i })
}

// moveSteps are those of the moves into member i.
func (e *explorer) moveSteps(w world, i int) {
	m, next := w.members[i], w
	target, from := &next.members[i], m.transfer.From
	switch m.call {
	case noCall:
		for _, t := range m.state.Wanted() {
			next, source := w, w.members[t.From]
			state, ok := m.state.Receive(t)
			if ok && !w.busy(i) && !w.busy(t.From) && !source.gone && (source.state.Gives(t) || e.shortcut == sourceDoesNotCheck) {
				next.members[i].state, next.members[i].call, next.members[i].transfer = state, copying, t
				next.copy(i, false)
				e.visit(fmt.Sprint(i, " copies from ", t.From), next)
			}
		}
	case copying:
		next.copy(i, true)
		state, ok := w.members[from].state.Surrender(m.transfer)
		if !ok && e.shortcut == sourceDoesNotCheck {
			state.Serving, state.Dirty, ok = state.Serving.Minus(m.transfer.Slots), state.Dirty.Union(m.transfer.Slots), true
		}
		next.members[from].state, target.call = state, granting
		if !ok {
			target.hangUp()
		}
		e.visit(fmt.Sprint(from, " sends the changes and surrenders to ", i), next)
	case granting:
		target.state, _ = m.state.Granted(m.transfer)
		target.hangUp()
		e.visit(fmt.Sprint(i, " gets the grant"), next)
	}
}

func (m *member) hangUp() { m.call, m.transfer = noCall, ownership.Move{} }

// copy sends the items that the source has, or the changes since. It knows nothing of what the target had before.
func (w *world) copy(i int, changes bool) {
	target := &w.members[i]
	source := w.members[target.transfer.From]
	for k, slot := range watched {
		if target.transfer.Slots.Has(slot) && source.state.Serving.Has(slot) && source.items[k] != absent && (!changes || target.items[k] != latest) {
			target.items[k] = source.items[k]
		}
	}
}

// delete deletes a key at member i. A copy under way from there learns of it.
func (w *world) delete(i, k int) {
	for j := range w.members {
		switch m := &w.members[j]; {
		case m.call == copying && m.transfer.From == i && m.transfer.Slots.Has(watched[k]):
			m.items[k] = absent
		case m.items[k] == latest:
			m.items[k] = old
		}
	}
	w.members[i].items[k] = absent
}

func (e *explorer) clientSteps(w world, i int) {
	m := w.members[i]
	for k, slot := range watched {
		// A deletion stands for every write: it too leaves all other copies old. With no other copy, it changes nothing that matters.
		copied := slices.ContainsFunc(w.members[:], func(other member) bool { return other.state.Ordinal != i && other.items[k] == latest })
		if next := w; m.state.Serving.Has(slot) && m.items[k] == latest && copied {
			next.delete(i, k)
			e.visit(fmt.Sprint("delete key ", k, " at ", i), next)
		}
	}
	if w.flush == 0 || w.asked[i] && e.shortcut == flushIsBroadcast {
		return
	}
	next := w
	if e.shortcut != flushLeavesCopies {
		next.breakCalls(i)
	}
	next.members[i].items, next.asked[i] = [len(watched)]item{}, e.shortcut == flushIsBroadcast
	for k, slot := range watched {
		next.unflushed[k] = w.unflushed[k] && !m.state.Serving.Has(slot)
	}
	if next.unflushed == [len(watched)]bool{} || next.asked == [members]bool{true, true, true} {
		// The client is told OK, so every copy that is left is old.
		next.flush = 0
		for j := range next.members {
			for k, copied := range next.members[j].items {
				next.members[j].items[k] = min(2*copied, old)
			}
		}
	}
	e.visit(fmt.Sprint("flush ", i), next)
}

// breakCalls ends member i's moves. A grant that it has sent may still arrive.
func (w *world) breakCalls(i int) {
	for j := range w.members {
		if m := &w.members[j]; j == i || m.call == copying && m.transfer.From == i {
			m.hangUp()
		}
	}
}

func (e *explorer) faults(w world, i int) {
	if w.faults == 0 {
		return
	}
	w.faults--
	m := w.members[i]
	if next := w; m.call != noCall {
		next.members[i].hangUp()
		e.visit(fmt.Sprint(i, " loses its connection"), next)
	}

	w.breakCalls(i)
	w.members[i] = member{state: ownership.State{Ordinal: i}}
	e.visit(fmt.Sprint(i, " starts cold"), w)
	resumed, saved := w, m.state.Record
	if e.shortcut == restartKeepsRecord {
		saved = w.backup
	}
	resumed.members[i].state, _ = w.members[i].state.Adopt(saved)
	e.visit(fmt.Sprint(i, " restarts with its saved record"), resumed)

	if record, changed := w.record.Abandon(i); changed && i > 0 {
		if arriving := w.record.Arriving(i); e.shortcut == deadTargetsSlotsMove {
			for j := range record.Owners {
				record.Owners[j] = record.Owners[j].Minus(arriving)
			}
		}
		w.members[i].gone, w.record = true, record
		e.visit(fmt.Sprint(i, " is gone for good"), w)
	}
}

// violation says how a world breaks the promise, if it does.
func (w world) violation() string {
	var served slots.Set
	for i, m := range w.members {
		if !served.Intersect(m.state.Serving).Empty() {
			return "two members serve one slot"
		}
		served = served.Union(m.state.Serving)
		for k, slot := range watched {
			if m.state.Serving.Has(slot) && m.items[k] == old {
				return fmt.Sprint(i, " serves an old value")
			}
		}
	}
	return ""
}

func number[K comparable](numbers map[K]int, key K) int {
	if _, known := numbers[key]; !known {
		numbers[key] = len(numbers)
	}
	return numbers[key]
}

// key is the same for two worlds only if they are.
func (e *explorer) key(w world) string {
	var key []byte
	add := func(numbers ...int) {
		for _, n := range numbers {
			key = append(key, byte(n), byte(n>>8))
		}
	}
	move := func(m slots.Move) { add(m.From, m.To, int(m.Epoch), number(e.sets, m.Slots)) }
	record := func(r slots.Record) {
		at := len(key)
		add(len(r.Identity), int(r.Epoch), len(r.Owners))
		for _, owned := range r.Owners {
			add(number(e.sets, owned))
		}
		for _, m := range r.Moves {
			move(m)
		}
		n := number(e.numbers, string(key[at:]))
		key = key[:at]
		add(n + 1)
	}
	record(w.record)
	add(w.resizes, w.faults, w.delays, w.flush, bits(w.unflushed[:]...), bits(w.asked[:]...))
	for i, m := range w.members {
		record(m.state.Record)
		add(bits(m.offered != nil, m.gone), int(m.call))
		if m.offered != nil {
			record(*m.offered)
		}
		move(m.transfer.Move)
		add(len(m.transfer.Identity), number(e.sets, m.state.Serving), number(e.sets, m.state.Dirty), int(m.items[0]), int(m.items[1]))
		add(len(w.heard[i].Identity), int(w.heard[i].Epoch), number(e.sets, w.heard[i].Serving))
	}
	return string(key)
}

func bits(flags ...bool) (n int) {
	for _, flag := range flags {
		n *= 2
		if flag {
			n++
		}
	}
	return n
}

// A budget bounds an exploration. The cache begins with size members, and may grow to most.
type budget struct{ size, most, resizes, faults, delays, flush int }

func (b budget) world() world {
	w := world{budget: b}
	w.record, _ = formatOne("i").Balance(b.size)
	w.backup = w.record
	for i := range w.members {
		w.members[i].state, _ = ownership.State{Ordinal: i}.Adopt(w.record)
		w.members[i].gone, w.asked[i] = i >= b.most, i >= b.most
		for k, slot := range watched {
			w.unflushed[k] = b.flush > 0
			if w.members[i].state.Serving.Has(slot) {
				w.members[i].items[k] = latest
			}
		}
	}
	return w
}

// model stops at the first world that breaks the promise.
func model(b budget, s shortcut) explore.Model[world, string, string] {
	e := &explorer{shortcut: s, numbers: map[string]int{}, sets: map[slots.Set]int{}}
	steps := func(w world, visit func(string, world)) {
		e.visit = visit
		e.steps(w)
	}
	return explore.Model[world, string, string]{Start: b.world(), Key: e.key, Steps: steps, Violation: world.violation}
}

// settled reports whether no move is left, and every slot that has an owner is served.
func (w world) settled() bool {
	served := w.record.Unowned()
	for _, m := range w.members {
		served = served.Union(m.state.Serving)
	}
	return served == slots.All() && len(w.record.Moves) == 0
}

func formatOne(identity string) slots.Record {
	return slots.Record{Format: slots.FormatOfPermits, Identity: identity, Epoch: 1}
}

func TestNoInterleavingServesAnOldValueOrLeavesASlotUnserved(t *testing.T) {
	for _, b := range []budget{
		{size: 1, most: 2, resizes: 3, faults: 2, delays: 1},
		{size: 1, most: 2, resizes: 2, faults: 3},
		{size: 1, most: 2, resizes: 2, faults: 2, flush: 1},
		{size: 3, most: 3, resizes: 1, faults: 1},
		{size: 2, most: 3, resizes: 2},
		{size: 2, most: 3, resizes: 1, faults: 1},
	} {
		t.Run(fmt.Sprintf("%+v", b), func(t *testing.T) {
			t.Parallel()
			m := model(b, "")
			m.Goal = world.settled

			result := m.Search()

			assert.Empty(t, result.Story())
			t.Log(result.Worlds, "worlds")
		})
	}
}

func TestExplorationCatchesEachSimplerRule(t *testing.T) {
	for s, b := range map[shortcut]budget{
		recordGrantsService:  {size: 1, most: 2, resizes: 1},
		restartKeepsRecord:   {size: 1, most: 2, resizes: 1, faults: 1},
		sourceResumes:        {size: 1, most: 2, resizes: 1, faults: 1},
		movesAbort:           {size: 1, most: 2, resizes: 1},
		sourceDoesNotCheck:   {size: 1, most: 2, resizes: 1, faults: 1},
		noPurge:              {size: 1, most: 2, resizes: 2},
		deadTargetsSlotsMove: {size: 2, most: 3, resizes: 2, faults: 1},
		anyRecordIsTrusted:   {size: 1, most: 2, resizes: 1, faults: 2},
		newRecordAtOnce:      {size: 2, most: 3, resizes: 1, faults: 1},
		givenUpAtOnce:        {size: 1, most: 2, resizes: 2, faults: 1},
		oldStatusCommits:     {size: 1, most: 2, resizes: 3, delays: 1},
		flushIsBroadcast:     {size: 1, most: 2, resizes: 1, flush: 1},
		flushLeavesCopies:    {size: 1, most: 2, resizes: 1, flush: 1},
	} {
		t.Run(string(s), func(t *testing.T) {
			t.Parallel()
			story := model(b, s).Search().Story()

			require.NotEmpty(t, story)
			t.Log(story)
		})
	}
}
