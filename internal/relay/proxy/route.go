package proxy

import (
	"iter"
	"net"
	"sync/atomic"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// A Destination is a server that requests can be sent to.
type Destination struct {
	Dial   func() (net.Conn, error)
	Offset wire.Offset
	Place  Place
	// Purge, if not nil, removes the items that the server's own flush could overlook.
	Purge func() error
	// Invalidate, if not nil, removes the keys of a write that was refused for want of a lease.
	// It reports false if it could not, or if the lease will not come back.
	Invalidate func(keys iter.Seq[[]byte]) bool

	// clientsSetTokens says that a client has chosen an item's CAS token here.
	clientsSetTokens atomic.Bool
}

// A Tunnel is what Dial returns for another relay. Its user calls Leave or GiveUp once, as for a deadline.Membership.
type Tunnel interface {
	net.Conn
	Leave()
	GiveUp()
}

// A Place is where a Destination is.
type Place uint8

const (
	// Here is this pod.
	Here Place = iota
	// Predecessor is the relay that this one is waiting to take over from. A
	// request that another relay has passed on is held rather than sent there,
	// so that it cannot go round in a circle.
	Predecessor
	// Successor is a relay that got authority after this one.
	Successor
)

// A Route says what becomes of each request that begins while it is in force.
type Route struct {
	// To is where requests go. While it is nil they are held.
	To *Destination
	// Changes, if not nil, collects what the requests may change.
	Changes *Changes
}

// A routing is a Route, with all else that decides where a request goes. It never changes: over is closed when another replaces it.
type routing struct {
	Route
	// purging holds every request, whatever the Route.
	purging bool
	// overdue counts the connections that were cut, and whose requests this pod's memcached may still be working
	// on. Their clients know of a failure, so a write that began now could be undone by an earlier one.
	overdue int
	// served is nil unless the Proxy is restricted.
	served *slots.Set
	// replicas is nil unless some of those slots have one.
	replicas Replicas
	// front, if not nil, takes the place of this pod's memcached.
	front *Front
	over  chan struct{}
}

// destination returns nil for a request that must wait.
func (r *routing) destination(kind wire.Kind, passedOn, leased bool) *Destination {
	switch {
	case r.To == nil || r.purging || r.To.Place == Predecessor && passedOn:
		return nil
	case r.To.Place == Here && !leased:
		return Nowhere
	case r.Changes != nil && (kind == wire.Opaque || kind == wire.Crawl):
		return Nowhere
	case r.overdue > 0 && r.To.Place == Here && r.To != Nowhere && mayChangeItems(kind):
		return nil
	}
	return r.To
}

func mayChangeItems(kind wire.Kind) bool {
	return kind == wire.Write || kind == wire.Flush || kind == wire.Opaque
}
