package replication

import (
	"context"
	"errors"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
)

// A wait begins between two ticks, so it has lasted Late when it has seen one more than ticksUntilLate.
const (
	ticksUntilLate    = 10
	ticksUntilFailure = 18
	// Requests queue behind a write that waits. So a replica is late too when two waits in a row take this long.
	ticksUntilSlow = 5
)

var (
	errReadOnly  = errors.New("a replica does not answer, and no majority of the members knows")
	errNotServed = errors.New("the slot has gone while its write was held")
)

// A wait is that of some writes for one stream.
type wait struct {
	ticket transfer.Ticket
	began  int64
}

// Invalidate implements proxy.Replicas.
func (p *Primary) Invalidate(writes *proxy.Writes) (err error) {
	streams := p.view.Load().streams
	for _, s := range streams {
		if s.readOnly.Load() && s.backlog.Holds(writes) {
			return errReadOnly
		}
	}
	waits := make([]wait, 0, 8)
	for _, s := range streams {
		waits = append(waits, wait{s.backlog.Invalidate(writes), s.ticks.Load()})
	}
	for i := 0; i < len(waits) && err == nil; i++ {
		err = streams[i].await(writes, waits[i])
	}
	// A stream also lets go of the writes to a slot that is served no more, and whose replica may be promoted.
	if !writes.Slots.Minus(p.view.Load().serving).Empty() {
		return errNotServed
	}
	return err
}

// await returns when the replica has acknowledged the deletions, or need not.
func (s *outgoing) await(writes *proxy.Writes, w wait) error {
	limit, suspected := int64(ticksUntilLate), false
	if w.began-s.slowUntil.Load() <= 1 {
		limit = ticksUntilSlow
	}
	for !s.backlog.Await(s.running, writes, &w.ticket) {
		switch waited := s.ticks.Load() - w.began; {
		case waited >= ticksUntilFailure, s.readOnly.Load(), s.running.Err() != nil:
			s.refuse()
			return errReadOnly
		case waited > limit:
			suspected = true
			s.locked(s.suspect)
		}
	}
	if now := s.ticks.Load(); now-w.began > ticksUntilSlow {
		s.slowUntil.Store(now)
	}
	if suspected {
		s.recover()
	}
	return nil
}

// suspect begins to give the replica up. It needs Primary.mu.
func (s *outgoing) suspect() {
	if s.forgive != nil {
		return
	}
	ctx, forgive := context.WithCancel(s.running)
	s.forgive = forgive
	go s.giveUp(ctx)
}

// refuse makes the stream's slots read-only. Its next connection is the proof that the replica answers again.
func (s *outgoing) refuse() {
	if s.running.Err() != nil || s.readOnly.Swap(true) {
		return
	}
	s.log.Warn("refusing writes", "reason", errReadOnly)
	s.locked(func() {
		s.suspect()
		s.hangUp(errReadOnly)
	})
	s.primary.config.Changed()
}

// recover says that no write has to wait for the replica any more.
func (s *outgoing) recover() {
	s.locked(func() {
		if s.forgive != nil {
			s.forgive()
			s.forgive = nil
		}
	})
	if s.readOnly.Swap(false) {
		s.log.Info("taking writes again")
		s.primary.config.Changed()
	}
}

// giveUp goes on without the replica once a majority knows that it must not be promoted.
//
// A primary that is itself cut off accuses nobody. It is about to be dropped, and a note that got out would cost all of its keys.
func (s *outgoing) giveUp(ctx context.Context) {
	p, quorum := s.primary, s.primary.config.Quorum
	asked := quorum.Ask()
	if !until(ctx, func() (bool, <-chan struct{}) { return quorum.HeardSince(asked) }) {
		return
	}
	// If the majority has only just come back, the replica may have too, and its call takes a moment.
	if s.readOnly.Load() && !pause.For(ctx, 4*p.config.Late) {
		return
	}
	var identity string
	var late []slots.Replica
	s.locked(func() { identity, late = p.state.Record.Identity, within(s.parts, s.backlog.Held()) })
	p.config.OnStep.Reach(step.GivingReplicaUp)
	quorum.GiveUp(late...)
	if !until(ctx, func() (bool, <-chan struct{}) { return quorum.Noted(late...) }) {
		return
	}
	s.log.Warn("gave a replica up, as it was late", "slots", slotsOf(late).Len())
	p.abandon(identity, late)
	s.recover()
}

// until reports false if ctx has ended before the condition held.
func until(ctx context.Context, condition func() (holds bool, changed <-chan struct{})) bool {
	for ctx.Err() == nil {
		holds, changed := condition()
		if holds {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return false
}
