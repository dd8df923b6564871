package routed

import (
	"cmp"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/metrics"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/transfer"
)

// progress is what the user is told about this member's moves, and the failovers that it has seen.
type progress struct {
	given, taken, failures, failovers atomic.Int64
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

// Report adds the member's ID and slots to what a warm relay reports.
func (m *Member) Report() report.Status {
	status, usage := m.Relay.Report(), m.usage.Load()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.state.ID == "" {
		role := m.Authority()
		status.Seeker = &report.Seeker{
			Receiving: role.Role == authority.Receiving, Successor: m.successor, Generation: role.Generation, Challenge: m.challenge,
		}
		return status
	}
	record := m.state.Record
	status.Slots = &report.Slots{
		SlotStatus: slots.SlotStatus{Identity: record.Identity, Epoch: record.Epoch, Serving: m.state.Serving},
		Challenge:  m.challenge, Items: usage.Items, UsedBytes: usage.UsedBytes, CapacityBytes: usage.CapacityBytes,
		Receiving: m.progress.receiving(), Trouble: *cmp.Or(m.progress.trouble.Load(), new("")), Membership: m.membership(),
		Source: m.sourceReport(),
	}
	status.Slots.Purging = !m.state.Dirty.Empty() && status.Slots.Receiving == nil
	status.Refusing = m.refusing(status.Slots.Membership)
	return status
}

// membership needs mu.
func (m *Member) membership() *report.Membership {
	leases, record := m.quorum.Status(), m.state.Record
	return &report.Membership{
		ID: m.state.ID, Handovers: m.quorum.Handovers(), Vote: leases.Vote, Leased: leases.Leased, Unheard: leases.Unheard,
		Routers: m.publisher.Heard(record.Silence()), Unwell: m.unwell(record), Emptied: m.emptied.Load() && replicated(m.state),
		ProbationSeconds: m.probation.seconds(), Failures: m.probation.failures(),
		Filled: m.follower.Filled(), LagSeconds: m.primary.Status().Lag.Seconds(),
	}
}

// refusing says, for a user, why writes through a pod that has an ID fail. It needs mu.
func (m *Member) refusing(membership *report.Membership) string {
	record := m.state.Record
	switch trouble := cmp.Or(m.Health().Trouble(), membership.Unwell); {
	case trouble != "":
		return trouble
	case membership.ProbationSeconds > 0:
		return "it has failed lately, and joins again when it has been healthy for a while"
	case record.Identity == "":
		return "it waits for the operator to tell it which keys are its own"
	case !m.state.Named():
		return "it waits for the operator to make it a member"
	case m.Leased() && !m.primary.Status().ReadOnly.Empty():
		return "a replica of its keys does not answer, and too few members are in reach to go on without it"
	case m.Leased():
		return ""
	case record.Format == slots.FormatOfPermits || membership.Leased && record.Permits:
		return "its lease has run out, as DNS does not answer or no longer lists it"
	}
	return "it has no lease, as it does not reach most of the members"
}

var (
	servedDesc   = metrics.Desc("slots_served", "Slots, of the cache's 1024, that this pod serves.")
	routersDesc  = metrics.Desc("routers", "Routers that follow this pod.")
	movesDesc    = metrics.Desc("moves_total", "Moves of slots into and out of this pod that have ended well.", "direction")
	failuresDesc = metrics.Desc("move_failures_total", "Attempts to move slots into this pod that failed.")
	itemsDesc    = metrics.Desc("move_items", "Items that the move into this pod has copied so far, or 0 with no move.")
	expectedDesc = metrics.Desc("move_expected_items", "Items that the source listed for the move into this pod, or 0 with no move.")

	memberDesc    = metrics.Desc("member", "1 while the record names this pod as a member.")
	leasedDesc    = metrics.Desc("leased", "1 while this pod has the lease that it needs to serve.")
	unheardDesc   = metrics.Desc("unheard_members", "Members that have not answered this pod for the cache's silence.")
	probationDesc = metrics.Desc("probation_seconds", "For how much longer this pod must be healthy before it joins again.")
	failoversDesc = metrics.Desc("failovers_total", "Times that this pod has seen a member dropped that had slots.")
)

// Collect adds the member's slots, moves and leases to a scrape.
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
	samples <- metrics.Bool(memberDesc, m.current().Named())
	samples <- metrics.Bool(leasedDesc, m.Leased())
	samples <- metrics.Gauge(unheardDesc, len(m.quorum.Status().Unheard))
	samples <- metrics.Gauge(probationDesc, m.probation.seconds())
	samples <- metrics.Counter(failoversDesc, m.progress.failovers.Load())
	m.collectReplication(samples)
}
