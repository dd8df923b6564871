package relay

import (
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
