package routed

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/dataplane/metrics"
	"example.com/memcached-operator/internal/relay/replication"
)

func (m *Member) prepareReplication() {
	config := replication.Config{
		Backend: m.backend, Clock: m.Clock(), Proxy: m.Proxy(), Peers: m.cache, Quorum: m.quorum, SpoolDir: m.spoolDir,
		Late: cmp.Or(m.config.Late, replication.Late), Stall: m.timing.Stall, Room: m.room, Changed: m.changed, Log: m.log, OnStep: m.onStep,
	}
	m.primary, m.follower = replication.NewPrimary(config), replication.NewFollower(config)
}

var (
	protectedDesc = metrics.Desc("slots_protected", "Slots that this pod serves, and whose replica has been sent every item.")
	readOnlyDesc  = metrics.Desc("slots_read_only", "Slots that this pod serves, and that take no writes since their replica does not answer.")
	followedDesc  = metrics.Desc("replica_slots", "Slots of which this pod is a replica.", "state")
	lagDesc       = metrics.Desc("replica_lag_seconds", "Age of this pod's oldest write whose value a replica has yet to get.")
	givenUpDesc   = metrics.Desc("replicas_given_up_total", "Times that this pod has gone on without a replica that was late.")
)

func (m *Member) collectReplication(samples chan<- prometheus.Metric) {
	status, filled := m.primary.Status(), m.follower.Filled()
	samples <- metrics.Gauge(protectedDesc, status.Protected.Len())
	samples <- metrics.Gauge(readOnlyDesc, status.ReadOnly.Len())
	samples <- metrics.Gauge(followedDesc, m.current().Followed().Minus(filled).Len(), "filling")
	samples <- metrics.Gauge(followedDesc, filled.Len(), "filled")
	samples <- metrics.Gauge(lagDesc, status.Lag.Seconds())
	samples <- metrics.Counter(givenUpDesc, status.GivenUp)
}
