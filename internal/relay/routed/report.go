package routed

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/metrics"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/transfer"
)

// progress is what the user is told about this member's moves.
type progress struct {
	given, taken, failures atomic.Int64
	// trouble is why the last attempt at a move or a purge failed, or nil.
	trouble atomic.Pointer[string]
	// incoming is nil unless a move into this member is under way.
	incoming atomic.Pointer[incoming]
}

type incoming struct {
	transfer.Progress
	// from is the source's ordinal.
	from int
}

func (p *progress) receiving() *report.Receiving {
	move := p.incoming.Load()
	if move == nil {
		return nil
	}
	return &report.Receiving{From: move.from, Items: move.Stored.Load(), Listed: move.Listed.Load()}
}

// keepUsage asks memcached how full it is, so that a report never waits for it.
func (m *Member) keepUsage(ctx context.Context) {
	var conn *memcached.Conn
	repeat(ctx, 4*m.timing.Survey, nil, func() {
		if conn == nil {
			conn, _ = m.backend.Open(ctx)
		}
		if conn == nil {
			return
		}
		usage, err := conn.Usage()
		if err != nil {
			conn.Close()
			conn, usage = nil, memcached.Usage{}
		}
		m.usage.Store(&usage)
	})
}

// Report adds the member's slots to what a warm relay reports.
func (m *Member) Report() report.Status {
	status, usage := m.Relay.Report(), m.usage.Load()
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.Holds() {
		return status
	}
	record := m.state.Record
	status.Slots = &report.Slots{
		SlotStatus: slots.SlotStatus{Identity: record.Identity, Epoch: record.Epoch, Serving: m.state.Serving},
		Challenge:  m.challenge, Items: usage.Items, UsedBytes: usage.UsedBytes, CapacityBytes: usage.CapacityBytes,
		Receiving: m.progress.receiving(), Trouble: *cmp.Or(m.progress.trouble.Load(), new("")),
	}
	status.Slots.Purging = !m.state.Dirty.Empty() && status.Slots.Receiving == nil
	if record.Identity == "" && status.Refusing == "" {
		status.Refusing = "it waits for the operator to tell it which keys are its own"
	}
	return status
}

var (
	servedDesc   = metrics.Desc("slots_served", "Slots, of the cache's 1024, that this pod serves.")
	routersDesc  = metrics.Desc("routers", "Routers that follow this pod.")
	movesDesc    = metrics.Desc("moves_total", "Moves of slots into and out of this pod that have ended well.", "direction")
	failuresDesc = metrics.Desc("move_failures_total", "Attempts to move slots into this pod that failed.")
	itemsDesc    = metrics.Desc("move_items", "Items that the move into this pod has copied so far, or 0 with no move.")
	expectedDesc = metrics.Desc("move_expected_items", "Items that the source listed for the move into this pod, or 0 with no move.")
)

// Collect adds the member's slots and moves to a scrape.
func (m *Member) Collect(samples chan<- prometheus.Metric) {
	m.Relay.Collect(samples)
	var served slots.Set
	if m.Serves() {
		served = m.current().Serving
	}
	receiving := cmp.Or(m.progress.receiving(), &report.Receiving{})
	samples <- metrics.Gauge(servedDesc, served.Len())
	samples <- metrics.Gauge(routersDesc, m.publisher.Routers())
	samples <- metrics.Counter(movesDesc, m.progress.taken.Load(), "in")
	samples <- metrics.Counter(movesDesc, m.progress.given.Load(), "out")
	samples <- metrics.Counter(failuresDesc, m.progress.failures.Load())
	samples <- metrics.Gauge(itemsDesc, receiving.Items)
	samples <- metrics.Gauge(expectedDesc, receiving.Listed)
}
