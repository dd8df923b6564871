package proxy

import (
	"math/bits"
	"net"

	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/stream"
)

// Under cgroup v2 the relay is charged for what waits in its sockets, and its limit cannot follow the number of routers.
// So their connections share a budget, with one share for each direction of each. A few get all that a socket can have.
const (
	routerSockets      = 8 << 20
	minShare, maxShare = 32 << 10, 512 << 10
)

// ServeRouter serves one connection of a router.
func (p *Proxy) ServeRouter(router net.Conn, id deadline.ID) {
	p.serve(&session{client: router, id: id, isRouter: true}, nil)
}

// shareSockets follows the arrival or the end of a router's session. It needs mu.
func (p *Proxy) shareSockets() {
	routers := 0
	for s := range p.sessions {
		if s.isRouter {
			routers++
		}
	}
	// In powers of two, so that it seldom changes.
	share := max(minShare, min(maxShare, routerSockets>>bits.Len(uint(2*max(routers, 1)-1))))
	for s := range p.sessions {
		if s.isRouter && s.share != share {
			s.share = share
			stream.Control(s.client, func(fd int) {
				stream.SetReceiveBuffer(fd, share)
				stream.SetSendBuffer(fd, share)
			})
		}
	}
}
