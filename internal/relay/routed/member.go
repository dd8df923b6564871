// Package routed is the relay of a member of a cache with routers. It is a warm relay that serves only its
// own slots, under a lease from the other members, and moves them as package ownership allows. docs/resizing.md describes the design.
package routed

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/relay/lease"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/quorum"
	"example.com/memcached-operator/internal/relay/replication"
	"example.com/memcached-operator/internal/relay/source"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/warm"
)

// Config places a member in its cache.
type Config struct {
	Ordinal int
	// CacheID and the handover key make the identity that the cache's routers and members share.
	CacheID string
	// ClientPort is where every member pod takes their calls.
	ClientPort uint16
	// Pods returns the client address of each pod of another member.
	Pods func(ctx context.Context, ordinal int) ([]netip.AddrPort, error)
	// EncryptRequests keeps the routers' requests inside the TLS of their call.
	EncryptRequests bool
	// Probation is how long a pod must be healthy after its first failure, before it joins again.
	Probation time.Duration
	// Late is how long a write waits for a replica. Zero means replication.Late.
	Late time.Duration
	// Source is how to reach a memcached that the record names as the one to take over from.
	Source source.Config
}

// A Member is one pod's relay.
type Member struct {
	*warm.Relay
	config    Config
	timing    warm.Timing
	spoolDir  string
	onStep    step.Hook
	backend   memcached.Server
	log       *slog.Logger
	cache     *peer.Client
	publisher *uplink.Publisher
	quorum    *quorum.Quorum
	primary   *replication.Primary
	follower  *replication.Follower
	probation *probation
	doorbell  doorbell
	tasks     tasks
	progress  progress
	audit     source.Audit
	usage     atomic.Pointer[memcached.Usage]
	// unanswered counts the rounds since memcached last answered, and emptied says that it has lost the member's items.
	unanswered atomic.Int64
	emptied    atomic.Bool
	// concluded says that the relay expects no copy from a predecessor, and predecessorHasPermit that it expects one which needs DNS.
	concluded, predecessorHasPermit atomic.Bool
	// readvertise and rework wake the goroutines that keep the advertisement and the slots up to date.
	readvertise, rework chan struct{}
	// switching is a lock that keeps a flush out of the end of a copy. It is held from the pause of the routers to that end, and for a flush.
	switching chan struct{}
	// adopting is the lock of lockRecord.
	adopting chan struct{}

	// mu guards the fields below, and makes a change of state and the changes of the proxy and the quorum that go with it one step.
	mu sync.Mutex
	// state has a blank ID while the relay has none. wasNamed says that a record has named that ID.
	state     ownership.State
	wasNamed  bool
	challenge string
	hint      hint
	// successor is the pod that this one has handed over to, if any.
	successor netip.Addr
	outgoing  outgoing
	moveIn    moveIn
	// surrendered has the slots that this pod was serving when it surrendered them, by their move.
	surrendered map[ownership.Move]slots.Set
}

// New returns a Member that has no ID yet.
func New(config Config, handover warm.Config, backend memcached.Server, log *slog.Logger) (m *Member, err error) {
	m = &Member{
		config: config, timing: handover.Timing, spoolDir: handover.SpoolDir, onStep: handover.OnStep, backend: backend, log: log,
		publisher: uplink.NewPublisher(), probation: newProbation(handover.SpoolDir, config.Probation), doorbell: doorbell{rung: make(chan struct{})},
		readvertise: make(chan struct{}, 1), rework: make(chan struct{}, 1), switching: make(chan struct{}, 1), adopting: make(chan struct{}, 1),
	}
	m.usage.Store(&memcached.Usage{})
	if handover.Now == nil {
		handover.Now = time.Now
	}
	handover.Keeper, handover.Lease = keeper{m}, lease.New(handover.Now)
	m.Relay, err = warm.New(handover, backend, log)
	if err != nil {
		return nil, err
	}
	self := netip.AddrPortFrom(handover.Self.Addr(), config.ClientPort)
	m.cache, err = peer.NewClient(self, handover.KeyFile, uplink.Identity(config.CacheID), handover.Dial, m.timing.Call, log)
	if err != nil {
		return nil, err
	}
	m.quorum = quorum.New(quorum.Config{
		Peers: m.cache, Port: config.ClientPort, Pods: config.Pods, Lease: handover.Lease, Now: handover.Now,
		Permit: m.Permit, Offer: m.offer, Changed: m.changed, OnStep: m.onStep,
	})
	m.prepareReplication()
	m.start("")
	return m, nil
}

// Accept takes the calls of the routers and the other members, and makes this member's own, until ctx ends.
func (m *Member) Accept(ctx context.Context, listener net.Listener) {
	defer m.primary.Close()
	go m.keepAdvertising(ctx)
	go m.keepSlots(ctx)
	go m.keepUsage(ctx)
	go m.keepHealth(ctx)
	go m.watchSource(ctx)
	go m.quorum.Run(ctx)
	go repeat(ctx, timing.Renewal, nil, m.probation.save)
	m.cache.Serve(ctx, listener, m.Proxy().Deadlines.Handler(), m.quorum.Handler(), m.follower.Handler(ctx),
		uplink.Requests.Handler(m.serveRequests), uplink.Flush.Handler(m.serveFlush), discardCall.Handler(m.serveDiscard), m.sweepHandler(ctx),
		moveCall.Handler(func(call peer.Call[moveRequest, peer.Verdict]) { m.give(ctx, call) }),
		uplink.Follow.Handler(func(call peer.Call[struct{}, peer.Verdict]) {
			if call.Answer(peer.Verdict{Accepted: true}) == nil {
				m.publisher.Serve(ctx, call.Conn)
			}
		}))
}

func (m *Member) serveRequests(call peer.Call[deadline.Request, uplink.RequestsAnswer]) {
	router := call.Conn
	if !m.config.EncryptRequests {
		router = peer.Plain(call.Conn)
		// Closed first, so that the TLS above it cannot add its goodbye to memcached's replies.
		defer stream.Abort(router)
	}
	if call.Answer(uplink.RequestsAnswer{Verdict: peer.Verdict{Accepted: true}, Plain: !m.config.EncryptRequests}) == nil {
		m.Proxy().ServeRouter(router, call.Request.Connection)
	}
}

func (m *Member) current() ownership.State {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.state
}

// apply changes the state, if the event is allowed.
func (m *Member) apply(event func(ownership.State) (ownership.State, bool)) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	state, ok := event(m.state)
	if ok {
		m.become(state)
	}
	return ok
}

// become is where the promise is kept: the proxy lets through only what the state serves. The caller holds mu.
func (m *Member) become(state ownership.State) {
	state = m.followSource(state)
	m.state = state
	if state.Named() {
		m.wasNamed = true
		m.probation.begin()
	}
	m.follower.Update(state)
	m.Proxy().RestrictAt(state.Serving, m.primary.Update(state, m.quorum.Handovers()), m.moveIn.front)
	m.advertise()
}

// start is begin, for a caller that holds no lock.
func (m *Member) start(id slots.ID) {
	defer m.lockRecord()()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.begin(id)
}

// begin ends the relay's ID, and starts again with another or with none. It has no record then, and
// accepts none that was read before now. The caller holds lockRecord and mu.
func (m *Member) begin(id slots.ID) {
	m.probation.end(true)
	m.challenge, m.wasNamed, m.successor = rand.Text(), false, netip.Addr{}
	m.surrendered = map[ownership.Move]slots.Set{}
	m.quorum.Begin(id)
	m.become(ownership.State{Ordinal: m.config.Ordinal, ID: id})
	m.changed()
}

// podsOf returns the pods that may have another member's ID. It asks DNS only if the members do not know.
func (m *Member) podsOf(ctx context.Context, ordinal int) ([]netip.AddrPort, error) {
	member, _ := m.current().Record.Member(ordinal)
	if address, known := m.quorum.Address(member.ID); known {
		return []netip.AddrPort{address}, nil
	}
	return m.config.Pods(ctx, ordinal)
}

// changed has the advertisement and the doorbell brought up to date. It does not wait.
func (m *Member) changed() { nudge(m.readvertise) }

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// repeat calls work at once, then whenever it is nudged or the time is up, until ctx ends.
func repeat(ctx context.Context, every time.Duration, wake <-chan struct{}, work func()) {
	tick := time.NewTicker(every)
	defer tick.Stop()
	for ctx.Err() == nil {
		work()
		select {
		case <-wake:
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}
