package loop

import (
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/router/members"
)

// A member is this loop's connections to one pod.
type member struct {
	// seq is that of the pod's advertisement.
	seq uint64
	// links are by protocol.
	links [2]link
	// uploads is the member's part of the budget's. Its links share that, since they stop together.
	uploads [tiers]int
}

// Use implements members.Sender.
func (l *Loop) Use(table *members.Table) { l.post(func() { l.use(table) }) }

func (l *Loop) use(table *members.Table) {
	for pod, m := range l.members {
		if _, followed := table.Pods[pod]; !followed {
			delete(l.members, pod)
			m.links[wire.Text].retire()
			m.links[wire.Binary].retire()
		}
	}
	for pod, seq := range table.Pods {
		m, known := l.members[pod]
		if !known {
			counts := l.counts.member(pod.Ordinal)
			m = &member{links: [2]link{{loop: l, pod: pod, protocol: wire.Text, counts: counts}, {loop: l, pod: pod, protocol: wire.Binary, counts: counts}}}
			l.members[pod] = m
		}
		if !known || m.seq != seq {
			m.seq = seq
			m.links[wire.Text].renew()
			m.links[wire.Binary].renew()
		}
	}
	for slot, pod := range &table.Owners {
		l.owners[slot] = l.members[pod]
	}
	l.held, l.readOnly = table.Held, table.ReadOnly
	l.shareLinks()
	l.wakeWaiting()
}

func (l *Loop) shareLinks() {
	share := shareOf(len(l.members))
	if share == l.budget.linkShare {
		return
	}
	l.budget.linkShare = share
	for _, m := range l.members {
		m.links[wire.Text].fitSocket()
		m.links[wire.Binary].fitSocket()
	}
}

func (l *Loop) checkLinks() {
	for _, m := range l.members {
		m.links[wire.Text].check()
		m.links[wire.Binary].check()
	}
}
