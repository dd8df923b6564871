// Package warm is a relay with warm handover. It surveys the member's other
// pods, does what package authority advises, and routes clients to match.
package warm

import (
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/lease"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
)

// A Relay is that of one pod of a warm member.
type Relay struct {
	config      Config
	backend     memcached.Server
	log         *slog.Logger
	peers       *peer.Client
	groups      *deadline.Groups
	clock       memcached.Clock
	proxy       *proxy.Proxy
	challenges  lease.Challenges
	keeper      Keeper
	now         func() time.Time
	spool       spool
	start       startup
	peerClients peerClients
	// lease is what the relay serves under. Unless the cache has routers it is the permit, which DNS and the operator renew.
	lease, permit *lease.Lease
	// holding follows the role, for the proxy: a copy under way sets routes of its own,
	// and may go on doing so for a moment after the relay has forfeited.
	holding atomic.Bool
	// alone runs while the operator's word holds that no other pod of the member can be serving.
	alone *lease.Lease
	// invalidating is a lock that lets one refused write at a time open a connection to memcached.
	invalidating chan struct{}
	// hurry is closed when the grace period is nearly over.
	hurry chan struct{}

	// mu guards the fields below, and makes a change of state and the change of route that goes with it one step.
	mu    sync.Mutex
	state authority.State
	// local is this pod's memcached, or Nowhere while that is down.
	local  *proxy.Destination
	health memcached.Health
	// abortCopy ends the copy that this relay is sending, if any.
	abortCopy context.CancelCauseFunc
	// remote is the peer that a relay without authority forwards to, if any.
	remote *tunnels
	// giving says that a Sender sets the route, in place of the relay.
	giving bool
	// surveyed says that the relay has looked for a holder. Until then it holds
	// requests, as it will most likely be able to forward them.
	surveyed bool
	// stuckSince is when this relay turned ready for want of a way to authority.
	stuckSince time.Time
}

// New returns a Relay, which holds requests until it is Run.
func New(config Config, backend memcached.Server, log *slog.Logger) (*Relay, error) {
	peers, err := peer.NewClient(config.Self, config.KeyFile, config.MemberID, config.Dial, config.Timing.Call, log)
	if err != nil {
		return nil, err
	}
	r := &Relay{
		config:       config,
		backend:      backend,
		log:          log,
		peers:        peers,
		groups:       deadline.NewGroups(peers, config.Timing.forwardedWrite()),
		keeper:       cmp.Or[Keeper](config.Keeper, unrouted{}),
		now:          config.Now,
		spool:        spool{dir: config.SpoolDir},
		hurry:        make(chan struct{}),
		state:        authority.Start(rand.Uint64()),
		local:        proxy.Nowhere,
		invalidating: make(chan struct{}, 1),
		abortCopy:    func(error) {},
		peerClients:  peerClients{told: map[netip.AddrPort]clientCount{}},
	}
	if r.now == nil {
		r.now = time.Now
	}
	r.permit, r.alone = lease.New(r.now), lease.New(r.now)
	r.lease = cmp.Or(config.Lease, r.permit)
	r.proxy = proxy.New(config.Timing.SlowClient, r.Leased)
	return r, nil
}

// Leased reports whether the relay may use its own memcached. The data path asks, so it takes no lock.
func (r *Relay) Leased() bool { return r.lease.Running() && r.holding.Load() }

// Serve serves one client.
func (r *Relay) Serve(client net.Conn, early []byte) { r.proxy.Serve(client, early) }

// Ready reports whether the pod should get new clients. A relay that is stuck
// says yes, so that its Deployment removes the pod that it is stuck on. One that
// is terminating says yes to the end, since its successor may not be ready yet.
func (r *Relay) Ready() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch r.state.Role {
	case authority.Holding:
		return r.serves()
	case authority.Retired:
		return !r.state.Forfeited()
	default:
		return !r.stuckSince.IsZero()
	}
}

// Run does the relay's work. The end of ctx means that the pod is terminating,
// and Run returns when it has handed over and lingered, or has no reason to.
func (r *Relay) Run(ctx context.Context) {
	alive, exit := context.WithCancel(context.WithoutCancel(ctx))
	defer exit()
	go r.peers.Serve(alive, r.config.Listener, r.proxy.Deadlines.Handler(),
		askCall.Handler(r.serveAsk), forwardCall.Handler(r.serveForward), yieldCall.Handler(r.surviveOverlap),
		takeOverCall.Handler(func(call peer.Call[takeOverRequest, takeOverAnswer]) { r.give(alive, call) }))
	go r.backend.Watch(alive, r.config.Timing.Hung, r.memcachedChanged)
	go r.keepPermit(alive)
	go r.clock.Follow(alive, r.backend)
	defer time.AfterFunc(r.config.Timing.Call, r.markSurveyed).Stop()

	s := &Seeker{Relay: r, surveyor: &surveyor{relay: r}}
	r.keeper.Seek(ctx, s)
	r.apply(authority.Terminate)
	r.leave(alive, s.surveyor)
}

// Close closes every client's connection between two requests.
func (r *Relay) Close() {
	if holder := r.remoteAddress(); holder.IsValid() {
		// They are about to connect to the holder, which must not count them twice.
		_, _ = r.ask(context.Background(), holder, 0)
	}
	r.proxy.Close()
}

func (r *Relay) memcachedChanged(health memcached.Health) {
	r.log.Info("memcached changed", "trouble", health.Trouble())
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case health == memcached.Hung:
		r.abortCopy(errHung)
	case health == memcached.Down:
		r.local = proxy.Nowhere
		r.keeper.Emptied()
		if r.state.Role == authority.Holding {
			r.start.reset()
			r.start.conclude(report.Cold, "memcached restarted", 0)
		}
	case r.health == memcached.Down:
		r.local = &proxy.Destination{Dial: r.backend.Dial, Purge: r.backend.Purge, Invalidate: r.invalidate, Offset: r.newOffset()}
	}
	r.health = health
	r.route()
}

// newOffset keeps the CAS tokens of a memcached that has just started apart from those of any other. Tokens stay exact in a float64.
func (r *Relay) newOffset() wire.Offset {
	if r.config.Keeper != nil {
		// Keys also move between members that started at the same time, and count at different speeds.
		return wire.Offset(1 + rand.Uint64N(1<<52))
	}
	// Microseconds outrun any memcached's count.
	return wire.Offset(time.Now().UnixMicro())
}

func (r *Relay) markSurveyed() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.surveyed {
		r.surveyed = true
		r.route()
	}
}

// stuckFor is zero unless the relay is stuck.
func (r *Relay) stuckFor() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stuckSince.IsZero() {
		return 0
	}
	return time.Since(r.stuckSince)
}

func (r *Relay) current() authority.State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

// apply changes the state, if the event is allowed, and the route with it.
func (r *Relay) apply(event authority.Event) (ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state, ok = event(r.state)
	if ok {
		if r.state.Role == authority.Holding || r.state.Forfeited() {
			r.setRemote(nil)
			r.stuckSince = time.Time{}
		}
		r.route()
	}
	return ok
}

// forwardTo names the peer that has authority. The zero address means none.
func (r *Relay) forwardTo(holder netip.AddrPort) {
	r.mu.Lock()
	defer r.mu.Unlock()
	place := proxy.Predecessor
	if r.state.Role == authority.Retired {
		place = proxy.Successor
	}
	switch {
	case !holder.IsValid() || r.state.Forfeited():
		r.setRemote(nil)
	case r.remote == nil || r.remote.address != holder || r.remote.Place != place:
		r.setRemote(newTunnels(r.peers, r.groups, holder, place))
	default:
		return
	}
	r.route()
}

func (r *Relay) remoteAddress() netip.AddrPort {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.remote == nil {
		return netip.AddrPort{}
	}
	return r.remote.address
}

func (r *Relay) setRemote(remote *tunnels) {
	if r.remote != nil {
		r.remote.closeSpares()
	}
	r.remote = remote
}

// route is where the promise is kept: only a holder uses its own memcached.
// The proxy then asks the lease about each request that it has read.
func (r *Relay) route() {
	r.holding.Store(r.state.Role == authority.Holding)
	defer r.keeper.Changed()
	switch {
	case r.state.Role == authority.Holding && r.giving:
	case r.state.Role == authority.Holding:
		r.proxy.Set(proxy.Route{To: r.local})
	case r.remote != nil:
		r.proxy.Set(proxy.Route{To: &r.remote.Destination})
	case r.surveyed:
		r.proxy.Set(proxy.Route{To: proxy.Nowhere})
	}
}

// pause reports false if ctx ended first.
func (r *Relay) pause(ctx context.Context) bool { return pause.For(ctx, r.config.Timing.Survey) }
