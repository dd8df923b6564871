package replication

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/transfer"
)

// Writes wait while a stream is opened again, so the first pauses are short. Each is a quarter of the time that it has been down.
const shortestPause = 2 * time.Millisecond

var (
	errChanged = errors.New("its slots have changed")
	errMoved   = errors.New("it has handed over")
)

// An outgoing is a stream that keeps one other member up to date, over one connection after another.
type outgoing struct {
	primary *Primary
	to      slots.ID
	log     *slog.Logger
	backlog *transfer.Backlog
	// running ends when the member is sent nothing any more.
	running context.Context
	cancel  context.CancelFunc
	// ticks is the clock of waiting writes. It stands still while this relay does, so that its own pause makes no replica late.
	ticks atomic.Int64
	// slowUntil is the tick at which the last slow wait ended.
	slowUntil atomic.Int64
	// readOnly says that a write has failed for want of an answer, and that there has been none since.
	readOnly atomic.Bool

	// Primary.mu guards the fields below.
	parts []slots.Replica
	// filled has the slots whose items the replica has all been sent.
	filled slots.Set
	// address is that of the latest connection, and hangUp ends it.
	address netip.AddrPort
	hangUp  context.CancelCauseFunc
	// forgive is nil unless the replica is being given up.
	forgive context.CancelFunc
}

// startStream needs Primary.mu, for which the stream waits before its first call.
func startStream(p *Primary, member slots.Member) *outgoing {
	s := &outgoing{
		primary: p, to: member.ID, log: p.config.Log.With("replica", member.Ordinal), backlog: transfer.NewBacklog(p.config.SpoolDir), hangUp: func(error) {},
	}
	s.slowUntil.Store(-ticksUntilLate)
	s.running, s.cancel = context.WithCancel(p.running)
	go s.keepTime()
	go s.keepOpen()
	return s
}

// change needs Primary.mu.
func (s *outgoing) change(parts []slots.Replica, inherited slots.Set) {
	if slices.Equal(parts, s.parts) {
		return
	}
	kept := shared(s.parts, parts)
	s.parts, s.filled = parts, s.filled.Intersect(kept)
	// In this order, so that a connection for the old parts cannot be attached after the change.
	s.hangUp(errChanged)
	s.backlog.Change(slots.All().Minus(kept), slotsOf(parts).Intersect(inherited))
}

// stop needs Primary.mu.
func (s *outgoing) stop() {
	// The writes are released first, since those that are still held when the stream ends must fail.
	s.change(nil, slots.Set{})
	s.cancel()
}

func (s *outgoing) keepTime() {
	tick := time.NewTicker(s.primary.config.Late / ticksUntilLate)
	defer tick.Stop()
	for s.running.Err() == nil {
		select {
		case <-tick.C:
		case <-s.running.Done():
		}
		s.ticks.Add(1)
		s.backlog.Wake()
		// A pod that has handed over may be gone before it could hang up.
		address, _ := s.primary.config.Quorum.Address(s.to)
		s.locked(func() {
			if address != s.address {
				s.hangUp(errMoved)
			}
		})
	}
}

func (s *outgoing) keepOpen() {
	defer s.backlog.Discard()
	var downSince time.Time
	var said string
	for s.running.Err() == nil {
		began := time.Now()
		err := s.connect()
		if downSince.IsZero() || time.Since(began) > timing.Renewal {
			downSince = time.Now()
		}
		if errors.Is(err, errChanged) || errors.Is(err, errMoved) || s.running.Err() != nil {
			downSince = time.Time{}
			continue
		}
		if err.Error() != said {
			said = err.Error()
			s.log.Info("the stream to a replica has ended", "error", err)
		}
		pause.For(s.running, min(max(time.Since(downSince)/4, shortestPause), timing.Renewal))
	}
}

// connect returns when the connection has failed or has been ended.
func (s *outgoing) connect() error {
	p, config := s.primary, &s.primary.config
	ctx, hangUp := context.WithCancelCause(s.running)
	defer hangUp(nil)
	address, known := config.Quorum.Address(s.to)
	request := streamRequest{CopyVersion: transfer.Version, To: s.to}
	s.locked(func() {
		s.address, s.hangUp = address, hangUp
		request.Identity, request.Handovers, request.Parts = p.state.Record.Identity, p.handovers, s.parts
		request.Terms, request.Resumes = p.state.Record.TermsAt(p.state.Ordinal, slotsOf(s.parts)), s.backlog.Resumes()
	})
	if !known {
		return errors.New("its address is not known")
	}
	conn, answer, err := streamCall.Call(ctx, config.Peers, address, request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("its pod cannot be reached: %w", err))
	}
	defer stream.Abort(conn)
	if !answer.Accepted {
		return fmt.Errorf("its pod takes no stream: %s", cmp.Or(answer.Refused, "it does not know the call"))
	}
	accepted := answer.Slots.Intersect(slotsOf(request.Parts))
	protect := func(filled slots.Set) {
		s.locked(func() { s.filled = filled.Intersect(shared(request.Parts, s.parts)) })
	}
	sender := transfer.Sender{
		Backend: config.Backend, Clock: config.Clock, Proxy: config.Proxy, SpoolDir: config.SpoolDir,
		Capacity: answer.Capacity, Timeout: config.Stall, Log: s.log, OnStep: config.OnStep,
	}
	return sender.Replicate(ctx, conn, transfer.Stream{
		Backlog: s.backlog, Accepted: accepted, Filled: answer.Filled, Filling: p.filling,
		OnFilled: func() { protect(accepted) },
		OnAttached: func() {
			protect(answer.Filled)
			if s.readOnly.Load() {
				s.recover()
			}
		},
	})
}

func (s *outgoing) locked(change func()) {
	s.primary.mu.Lock()
	defer s.primary.mu.Unlock()
	change()
}
