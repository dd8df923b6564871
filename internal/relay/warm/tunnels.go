package warm

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/proxy"
)

const (
	// maxSpares stays well within the ports that one pod has for calling another.
	maxSpares = 16384
	// spareDialers overlaps the handshakes' round trips.
	spareDialers = 4
)

// tunnels is another relay as a destination: one connection for each client.
type tunnels struct {
	proxy.Destination
	peers   *peer.Client
	groups  *deadline.Groups
	address netip.AddrPort
	spares  chan proxy.Tunnel
}

func newTunnels(peers *peer.Client, groups *deadline.Groups, address netip.AddrPort, place proxy.Place) *tunnels {
	t := &tunnels{peers: peers, groups: groups, address: address}
	t.Destination = proxy.Destination{Dial: t.take, Place: place}
	return t
}

// forwardedWrite is how long a forwarded write stays good while the two relays are out of touch. It is short enough
// for a terminating relay to wait it out within Exit.
func (t Timing) forwardedWrite() time.Duration { return t.Stall / 4 }

// A tunnel is a proxy.Tunnel.
type tunnel struct {
	*tls.Conn
	deadline.Membership
}

func (t *tunnels) take() (net.Conn, error) {
	select {
	case spare := <-t.spares:
		return spare, nil
	default:
		return t.dial(context.Background())
	}
}

func (t *tunnels) dial(ctx context.Context) (proxy.Tunnel, error) {
	membership, err := t.groups.Join(ctx, t.address)
	if err != nil {
		return nil, err
	}
	conn, err := forwardCall.Open(ctx, t.peers, t.address, deadline.Request{Connection: membership.ID})
	if err != nil {
		membership.Leave()
		return nil, err
	}
	stream.ResetOnClose(peer.Plain(conn))
	stream.Bound(peer.Plain(conn))
	return &tunnel{conn.(*tls.Conn), membership}, nil
}

// openSpares connects ahead of need, so that the clients which were held at the
// switch do not then queue for TLS handshakes. It must come before any other use,
// and fails only if the other relay cannot be reached at all.
func (t *tunnels) openSpares(ctx context.Context, clients int, hurry <-chan struct{}) error {
	count := min(clients, maxSpares)
	t.spares = make(chan proxy.Tunnel, count)
	var dialers sync.WaitGroup
	errs := make([]error, spareDialers)
	for i := range errs {
		dialers.Go(func() { errs[i] = t.addSpares(ctx, (count+i)/spareDialers, hurry) })
	}
	dialers.Wait()
	if err := cmp.Or(errs...); err != nil && len(t.spares) == 0 {
		return fmt.Errorf("it cannot connect to the new pod: %w", err)
	}
	return nil
}

func (t *tunnels) addSpares(ctx context.Context, count int, hurry <-chan struct{}) error {
	for range count {
		conn, err := t.dial(ctx)
		if err != nil {
			return err
		}
		t.spares <- conn
		select {
		case <-hurry:
			return nil
		default:
		}
	}
	return nil
}

func (t *tunnels) closeSpares() {
	for {
		select {
		case conn := <-t.spares:
			stream.Abort(conn)
			conn.Leave()
		default:
			return
		}
	}
}

// serveForward serves the far end of another relay's tunnel.
func (r *Relay) serveForward(call peer.Call[deadline.Request, struct{}]) {
	r.mu.Lock()
	local := r.local
	r.mu.Unlock()
	// A tunnel takes the place of a client, in the memory limit too.
	r.proxy.ServeRelay(stream.Bound(call.Conn), call.Request.Connection, local)
}
