package router

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/router/protocol"
)

const lookUpWithin = 2 * time.Second

var errNoServiceAddress = errors.New("the router cannot resolve the name of its Service")

// A service is the one node that clients discover. It is never a router's pod, whose
// address would go with it, and which the certificate does not name.
type service struct {
	host   string
	port   uint16
	lookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// last stands in while DNS is down.
	last atomic.Pointer[protocol.Node]
}

func newService(config Config) *service {
	// A listener that is not TCP has no port to tell of.
	listening, _ := netip.ParseAddrPort(config.Clients.Addr().String())
	return &service{host: config.ServiceHost, port: listening.Port(), lookUp: net.DefaultResolver.LookupNetIP}
}

// node fails if it has no address. The format allows for that, but some clients would then turn to localhost.
func (s *service) node(ctx context.Context) (protocol.Node, error) {
	ctx, cancel := context.WithTimeout(ctx, lookUpWithin)
	defer cancel()
	addresses, err := s.lookUp(ctx, "ip", peer.Qualified(s.host))
	if err == nil && len(addresses) > 0 {
		// Some clients can parse only IPv4.
		best := max(0, slices.IndexFunc(addresses, func(a netip.Addr) bool { return a.Unmap().Is4() }))
		s.last.Store(&protocol.Node{Host: s.host, Address: netip.AddrPortFrom(addresses[best].Unmap(), s.port)})
	}
	if node := s.last.Load(); node != nil {
		return *node, nil
	}
	return protocol.Node{}, errNoServiceAddress
}
