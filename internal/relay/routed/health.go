package routed

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/ownership"
)

// keepUsage asks memcached how full it is, so that a report never waits for it. In the rounds between, it only asks for an answer.
func (m *Member) keepUsage(ctx context.Context) {
	var conn *memcached.Conn
	var measured time.Time
	ask := func() error {
		if time.Since(measured) < 4*m.timing.Survey {
			return conn.Expect("mn", "MN")
		}
		usage, err := conn.Usage()
		if err == nil {
			measured = time.Now()
			m.usage.Store(&usage)
		}
		return err
	}
	repeat(ctx, timing.Renewal, nil, func() {
		if conn == nil {
			conn, _ = m.backend.Open(ctx)
		}
		switch {
		case conn == nil:
		case ask() == nil:
			m.unanswered.Store(0)
		default:
			conn.Close()
			conn = nil
			m.usage.Store(&memcached.Usage{})
		}
	})
}

// keepHealth counts rounds and not time, so that a relay which is paused or starved does not blame its memcached.
func (m *Member) keepHealth(ctx context.Context) {
	last := time.Now()
	repeat(ctx, timing.Renewal, nil, func() {
		m.unanswered.Add(1)
		state := m.current()
		record := state.Record
		if !replicated(state) {
			m.emptied.Store(false)
		}
		unwell, elapsed := m.unwell(record), time.Since(last)
		last = time.Now()
		heard := record.Identity != "" && 2*len(m.quorum.Status().Unheard) < max(1, len(record.Members))
		m.probation.pass(elapsed, unwell == "" && heard && elapsed < record.Silence())
		m.changed()
	})
}

// replicated reports whether any slot that the member serves has a replica.
func replicated(state ownership.State) bool {
	return slices.ContainsFunc(state.Record.Replicas, func(replica slots.Replica) bool { return !replica.Slots.Intersect(state.Serving).Empty() })
}

// unwell says, for a user, what has kept the member from serving for the record's silence.
func (m *Member) unwell(record slots.Record) string {
	if time.Duration(m.unanswered.Load())*timing.Renewal <= record.Silence() {
		return ""
	}
	return cmp.Or(m.Health().Trouble(), memcached.Hung.Trouble())
}
