package routed

import (
	"encoding/json"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/peer"
)

// serveFlush empties memcached for a router, and tells it which slots are now empty.
func (m *Member) serveFlush(call peer.Call[struct{}, peer.Verdict]) {
	if call.Answer(peer.Verdict{Accepted: true}) == nil {
		_ = json.NewEncoder(call.Conn).Encode(m.flush())
	}
}

func (m *Member) flush() slots.Set { return m.flushWith(m.Proxy().Flush) }

// flushWith ends a move first, since its target has copies that this flush cannot reach. A
// handover goes on, and passes the flush to the successor unless it has come to the switch.
func (m *Member) flushWith(flush func() error) slots.Set {
	defer m.tasks.interrupt()()
	m.switching <- struct{}{}
	defer func() { <-m.switching }()
	served := m.current().Serving
	if served.Empty() || !m.Serves() {
		return slots.Set{}
	}
	if err := flush(); err != nil {
		m.log.Warn("flushing failed", "error", err)
		return slots.Set{}
	}
	// A drop lets go of a flush that a replica holds up, and that replica may be promoted with its items.
	return served.Intersect(m.current().Serving)
}
