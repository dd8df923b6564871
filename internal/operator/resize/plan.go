package resize

import (
	"cmp"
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
	// Abandon takes a surplus member of which no pod is left out of a record of format 1.
	Abandon
	// Assign gives out the slots that have no owner, and starts any moves that the size needs besides.
	Assign
	// Start begins the moves of a resize.
	Start
	// GiveUp ends the moves that keep failing, and leaves their slots for Assign to give out empty.
	GiveUp
	// Open notes that no relay follows an earlier record any more, so that members may join this one.
	Open
	// Join adds members.
	Join
	// Leave drops the surplus members, which have nothing left.
	Leave
	// Amend changes a member's address, the silence or the number of copies.
	Amend
	// Upgrade goes from format 1 to format 2.
	Upgrade
	// EndPermits ends the migration.
	EndPermits
	// Replicate names replicas, or takes some out.
	Replicate
	// MoveIn changes the source that the cache takes over from, or its phase.
	MoveIn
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
	// Joined are the members that Join adds, and Late the replicas that Replicate takes out for being late.
	Joined, Late []int
	// Standby are the members that do not join, because their pod's node or zone would then have most of the members.
	Standby []int
	// Remove are surplus members whose objects go now: they have left the record or, under format 1, are dead and cannot until their pods have gone.
	Remove []int
	// Awaited is the member that the next step waits for, if there is one.
	Awaited *Member
	// Held is set while a scale-in is held.
	Held *Shortage
	// SourceHeld is set while the copy from a source is held.
	SourceHeld *Shortage
	// Protection is that of the record before the change.
	Protection Protection
	// Failing says that every move that is left fails. Overdue says that they have done so for GiveUpAfter.
	Failing, Overdue bool
}

// Busy says that slots are, or are about to be, without an owner or on the move, or that the members are changing.
func (p Plan) Busy() bool {
	return len(p.Record.Moves) > 0 || !p.Record.Unowned().Empty() || p.Record.FailingOver()
}

// Decide makes the plan. It changes the record by one step at most, since the relays must hear of each.
func Decide(s State) Plan {
	plan := Plan{Record: s.Record}
	switch cause := s.distrust(); {
	case cause != "":
		plan = Plan{Change: Replace, Record: slots.New(s.Identity), Cause: cause}
		if s.legacy() {
			plan.Record.Format = slots.FormatOfPermits
		}
		s.Record = plan.Record
	case s.Record.Format == slots.FormatOfPermits:
		plan.underPermits(s)
	default:
		plan.underLeases(s)
	}
	plan.Protection = s.protection(plan.Protection)
	return plan
}

// underLeases plans a record of format 2.
func (p *Plan) underLeases(s State) {
	p.Remove = s.unneeded()
	switch {
	case s.Record.FailingOver():
	case s.Record.Permits:
		p.endPermits(s)
	case s.Record.Epoch == 1:
		p.open(s)
	default:
		for _, step := range []func(State){p.commit, p.removeLate, p.amend, p.join, p.moveIn, p.moveSlots, p.raiseCopies, p.replicate, p.leave} {
			if p.Change == Keep {
				step(s)
			}
		}
	}
}

func (p *Plan) commit(s State) {
	next, ended := s.Record.Commit(s.slotStatusOf)
	p.take(Commit, next, ended)
}

// moveSlots gives out the slots that have no owner, and evens out the rest.
func (p *Plan) moveSlots(s State) {
	shortage, measured := s.shortage()
	size := s.Size
	if shortage != nil {
		// The cache stays at the size that it has, and a member that returns gets its share of that.
		p.Held, size = shortage, s.Record.Ordinals()
	}
	size = s.spreadSize(size)
	switch {
	case s.failing():
		p.Failing, p.Overdue = true, s.FailingFor >= GiveUpAfter
		if p.Overdue && s.canGiveUp() {
			p.Change = GiveUp
			p.Record, _ = s.Record.GiveUp()
		}
	case len(s.Record.Moves) > 0:
		p.Awaited = s.first(func(m Member) bool { return s.inMove(m) && len(m.Reports) == 0 })
	case !s.Record.Unowned().Empty():
		p.Awaited = cmp.Or(s.first(s.unaware), s.first(s.unleased))
		if p.Awaited == nil {
			p.balance(Assign, size)
		}
	case s.wantsBalance(size):
		p.Awaited = s.first(func(m Member) bool {
			if !s.Record.Has(m.Ordinal) {
				return s.missing(m) && m.expected()
			}
			return s.takesPart(m) && (!m.Steady || !m.serves(s.Record) || !measured && !s.isMeasured(m))
		})
		if p.Awaited == nil && measured {
			p.balance(Start, size)
		}
	default:
		p.Awaited = s.first(func(m Member) bool { return s.takesPart(m) && !m.servesItsSlots(s.Record) })
	}
	if p.Change == Keep && p.Awaited == nil {
		p.Awaited = s.first(s.missing)
	}
}

func (p *Plan) balance(change Change, size int) {
	next, changed := p.Record.Balance(size)
	p.take(change, next, changed)
}

// take makes a step the plan's, if it changes the record.
func (p *Plan) take(change Change, next slots.Record, changed bool) {
	if changed {
		p.Change, p.Record = change, next
	}
}

// distrust says why the stored record may not be the latest that the relays were given, or is empty.
func (s State) distrust() string {
	if s.Lost != "" {
		return s.Lost
	}
	// Until the second epoch, relays with another identity are those that have yet to hear of this one.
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

// wantsBalance says that slots should move. They do not merely to even out the survivors of a member that will be back.
func (s State) wantsBalance(size int) bool {
	_, uneven := s.Record.Balance(size)
	idle := func(m Member) bool {
		return m.Ordinal < size && s.Record.Has(m.Ordinal) && s.Record.Owned(m.Ordinal).Empty()
	}
	return uneven && (s.first(s.missing) == nil || s.first(idle) != nil || s.Record.Ordinals() > size)
}

// unaware says that a member may be serving under an earlier record, and so any slot.
// Under format 2 one that is not named cannot: it has yet to join, or its drop is confirmed.
func (s State) unaware(m Member) bool {
	if s.Record.Format == slots.FormatOfPermits {
		return !m.follows(s.Record)
	}
	return s.Record.Has(m.Ordinal) && m.latest(s.Record).Epoch < s.Record.Epoch
}

// unleased says that a member would refuse the writes of any slots that it got, as it does just after it has joined.
func (s State) unleased(m Member) bool {
	says := m.latest(s.Record).Membership
	return s.Record.Format > slots.FormatOfPermits && says != nil && !says.Leased
}

// takesPart says that the member owns slots, or should.
func (s State) takesPart(m Member) bool {
	return m.Ordinal < s.Size || !s.Record.Owned(m.Ordinal).Empty()
}

func (s State) inMove(m Member) bool {
	return slices.ContainsFunc(s.Record.Moves, func(move slots.Move) bool { return move.From == m.Ordinal || move.To == m.Ordinal })
}
