package resize

import (
	"fmt"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
)

// A Change is what a plan does to the record.
type Change uint8

const (
	// Keep leaves it as it is.
	Keep Change = iota
	// Replace starts again with a record in which nobody owns anything.
	Replace
	// Commit ends the moves that have arrived.
	Commit
	// Abandon takes out a surplus member of which no pod is left.
	Abandon
	// Assign gives out the slots that have no owner, and starts any moves that the size needs besides.
	Assign
	// Start begins the moves of a resize.
	Start
	// GiveUp ends the moves that keep failing, and leaves their slots for Assign to give out empty.
	GiveUp
)

// Plan is the next step. The zero value does nothing, and waits for nothing.
type Plan struct {
	Change Change
	// Record is the record after the change.
	Record slots.Record
	// Cause says why a record is replaced.
	Cause string
	// Abandoned is the member that Abandon takes out.
	Abandoned int
	// Remove are dead surplus members. Their objects go now, so that they can be abandoned once their pods have.
	Remove []int
	// Awaited is the member that the next step waits for, if there is one.
	Awaited *Member
	// Held is set while a scale-in is held.
	Held *Shortage
	// Failing says that every move that is left fails. Overdue says that they have done so for GiveUpAfter.
	Failing, Overdue bool
}

// Busy says that slots are, or are about to be, without an owner or on the move.
func (p Plan) Busy() bool { return len(p.Record.Moves) > 0 || !p.Record.Unowned().Empty() }

// Decide makes the plan. It changes the record by one step at most, since the relays must hear of each.
func Decide(s State) Plan {
	if cause := s.distrust(); cause != "" {
		return Plan{Change: Replace, Record: slots.New(s.Identity), Cause: cause}
	}
	if next, ended := s.Record.Commit(s.slotStatusOf); ended {
		return Plan{Change: Commit, Record: next}
	}

	plan := Plan{Record: s.Record}
	shortage, measured := s.shortage()
	if shortage != nil {
		plan.Held = shortage
		return plan
	}
	plan.removeDead(s, measured)
	switch {
	case plan.Change == Abandon:
	case len(plan.Remove) > 0:
		plan.Awaited = &s.Members[plan.Remove[0]]
	case s.failing():
		plan.Failing, plan.Overdue = true, s.FailingFor >= GiveUpAfter
		if plan.Overdue && s.canGiveUp() {
			plan.Change = GiveUp
			plan.Record, _ = s.Record.GiveUp()
		}
	case len(s.Record.Moves) > 0:
		plan.Awaited = s.first(func(m Member) bool { return s.inMove(m) && len(m.Reports) == 0 })
	case !s.Record.Unowned().Empty():
		// A relay that has not heard of this record may still serve any slot.
		plan.Awaited = s.first(func(m Member) bool { return !m.follows(s.Record) })
		if plan.Awaited == nil {
			plan.balance(Assign, s.Size)
		}
	case s.Record.Ordinals() != s.Size || s.uneven():
		plan.Awaited = s.first(func(m Member) bool {
			return s.takesPart(m) && (!m.Steady || !m.serves(s.Record) || !measured && !s.isMeasured(m))
		})
		if plan.Awaited == nil && measured {
			plan.balance(Start, s.Size)
		}
	default:
		plan.Awaited = s.first(func(m Member) bool { return s.takesPart(m) && !m.serves(s.Record) })
	}
	return plan
}

// removeDead removes the dead surplus members that hold up the next step, and abandons the first of which nothing is left.
func (p *Plan) removeDead(s State, measured bool) {
	for _, m := range s.Members[min(s.Size, s.Record.Ordinals()):s.Record.Ordinals()] {
		if !s.holdsUp(m) || !m.dead() || m.Deployed && !measured {
			continue
		}
		if !m.Deployed && !m.HasPods && p.Change == Keep {
			p.Change, p.Abandoned = Abandon, m.Ordinal
			p.Record, _ = s.Record.Abandon(m.Ordinal)
		}
		p.Remove = append(p.Remove, m.Ordinal)
	}
}

func (p *Plan) balance(change Change, size int) {
	if next, changed := p.Record.Balance(size); changed {
		p.Change, p.Record = change, next
	}
}

// distrust says why the stored record may not be the latest that the relays were given, or is empty.
func (s State) distrust() string {
	if s.Lost != "" {
		return s.Lost
	}
	// Until slots are given out, relays with another identity are those that have yet to hear of this one.
	assigned := s.Record.Epoch > 1
	for _, m := range s.Members {
		for _, r := range m.Reports {
			switch {
			case r.Identity == s.Record.Identity && r.Epoch > s.Record.Epoch:
				return fmt.Sprintf("it has epoch %d, and member %d has seen epoch %d", s.Record.Epoch, m.Ordinal, r.Epoch)
			case r.Identity != s.Record.Identity && r.Identity != "" && assigned:
				return fmt.Sprintf("member %d follows another record", m.Ordinal)
			}
		}
	}
	return ""
}

func (s State) slotStatusOf(ordinal int) slots.SlotStatus {
	return s.Members[ordinal].latest(s.Record).SlotStatus
}

// uneven is true when the right number of members own slots, but not their shares, as after a move to a member that was abandoned.
func (s State) uneven() bool {
	_, changed := s.Record.Balance(s.Size)
	return changed
}

// takesPart says that the member owns slots, or should.
func (s State) takesPart(m Member) bool {
	return m.Ordinal < s.Size || !s.Record.Owned(m.Ordinal).Empty()
}

func (s State) inMove(m Member) bool {
	return slices.ContainsFunc(s.Record.Moves, func(move slots.Move) bool { return move.From == m.Ordinal || move.To == m.Ordinal })
}

// holdsUp says that the next step needs a surplus member. One that is in none of the moves under way has until they end.
// Even one that owns nothing is needed while slots have no owner, because it must be known not to serve them.
func (s State) holdsUp(m Member) bool {
	if len(s.Record.Moves) > 0 {
		return s.inMove(m)
	}
	return !s.Record.Owned(m.Ordinal).Empty() || !s.Record.Unowned().Empty() && !m.follows(s.Record)
}

func (s State) first(match func(Member) bool) *Member {
	if at := slices.IndexFunc(s.Members, match); at >= 0 {
		return &s.Members[at]
	}
	return nil
}
