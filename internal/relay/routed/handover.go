package routed

import (
	"context"
	"net/netip"

	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/warm"
)

// slotKeeper is the warm.SlotKeeper of a Member: it ties the slots to the member's authority.
type slotKeeper struct{ *Member }

func (s slotKeeper) Reset() {
	defer s.tasks.interrupt()()
	s.forget()
	if err := s.removeSavedRecord(); err != nil {
		s.log.Warn("cannot remove the saved record", "error", err)
	}
}

// Resume spares a relay that has crashed the wait for the operator. The saved record is the last that
// this pod adopted, and the member has lost no slot without adopting one.
func (s slotKeeper) Resume() { s.Inherit(warm.Assignment{Record: s.saved}) }

func (s slotKeeper) Inherit(from warm.Assignment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if from.Record.Identity == "" {
		return
	}
	// Only served items are copied, so no slot is dirty.
	inherited := ownership.State{Ordinal: s.config.Ordinal, Record: from.Record, Serving: from.Serving}
	if err := s.adopt(inherited, from.Record); err != nil {
		s.log.Warn("cannot take the record over", "error", err)
		// The items come all the same, and their slots may be changed elsewhere before a record is adopted.
		s.become(ownership.State{Ordinal: s.config.Ordinal, Dirty: from.Serving})
	}
}

func (s slotKeeper) HandOver(successor netip.Addr) (warm.Transfer, bool) {
	_, endTask, ok := s.tasks.begin(context.Background(), handingOver)
	if !ok {
		s.tasks.reserve(10 * s.timing.Survey)
		return warm.Transfer{}, false
	}
	state := s.freeze(true)
	copying := s.beginTransfer(state.Serving, netip.AddrPortFrom(successor, s.config.ClientPort))
	endTransfer := copying.End
	copying.Assignment = warm.Assignment{Record: state.Record, Serving: state.Serving}
	copying.End = func() {
		endTransfer()
		s.freeze(false)
		endTask()
	}
	return copying, true
}

func (s slotKeeper) freeze(frozen bool) ownership.State {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frozen = frozen
	return s.state
}

func (s slotKeeper) Busy() bool { return s.tasks.running(moving) }
func (s slotKeeper) Changed()   { nudge(s.readvertise) }
