package resize

import (
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
)

// GiveUpAfter is how long moves may keep failing before their slots go on without their items.
const GiveUpAfter = 2 * time.Minute

// failing says that every move that is left fails, although both of its ends are well. A move with
// an end that is down does not count: that end may yet come back with its items.
func (s State) failing() bool {
	hasHope := func(move slots.Move) bool {
		source, target := s.Members[move.From], s.Members[move.To]
		well := func(m Member) bool { return m.Steady && m.latest(s.Record).Epoch >= move.Epoch }
		return !well(source) || !well(target) || target.latest(s.Record).Trouble == ""
	}
	return len(s.Record.Moves) > 0 && !slices.ContainsFunc(s.Record.Moves, hasHope)
}

// canGiveUp says that the moving slots would be served again at once. Every member must hear that they have
// no owner, and each target be rid of their items. A copy that is under way is left to end, since it may succeed.
func (s State) canGiveUp() bool {
	busy := func(move slots.Move) bool {
		target := s.Members[move.To].latest(s.Record)
		return target.Receiving != nil || target.Purging
	}
	return !slices.ContainsFunc(s.Record.Moves, busy) && s.first(s.unaware) == nil
}
