package relay

import (
	"net/http"

	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/relay/warm"
)

// traceFlushes leaves out a routed member, since only the routers know who sent a flush.
func traceFlushes(m mode, front *frontend.Frontend) {
	switch m := m.(type) {
	case *standalone:
		m.Flushed = front.FlushedOn
	case *warm.Relay:
		m.Proxy().Flushed = front.FlushedOn
	}
}

func serveVitals(front *frontend.Frontend, m mode) http.Handler {
	return front.Vitals(func(report *vitals.Report) error {
		if slots := m.Report().Slots; slots != nil && slots.Membership != nil {
			report.LagSeconds = slots.Membership.LagSeconds
		}
		return nil
	})
}
