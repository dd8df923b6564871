package cachetest

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/relay"
	"example.com/memcached-operator/internal/relay/routed"
	"example.com/memcached-operator/internal/relay/source"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// A pod's ports. Only the first is a real socket.
const (
	ClientPort   = 11211
	HandoverPort = 11212
	statusPort   = 9151
	inspectPort  = 9152
)

// A Pod is what outlives a restart of its relay.
type Pod struct {
	StatusPort
	IP netip.Addr
	// Server is also Memcached, unless the option of that name has made it.
	Server    Memcached
	Memcached *memcachedtest.Memcached
	// Spool is the pod's directory on disk.
	Spool string
	// StillLeased has the pod's own DNS server go on renewing its lease, whatever has happened.
	// Surplus has DNS say that its member has been removed.
	StillLeased, Surplus atomic.Bool

	cache   *Cache
	socket  *faultnet.Socket
	process atomic.Pointer[process]
	// skipped is how far the clock of the lease is ahead. The relay's lookups and renewals wait until thawed ends.
	skipped atomic.Int64
	thawed  atomic.Pointer[context.Context]
}

// A process is one run of a relay. It runs inside the test, so to kill it is to cut every way that it has to the world.
type process struct {
	*faultnet.Host
	terminate func()
	exited    chan struct{}
}

// CreatePod adds a pod that DNS lists, but in which no relay runs yet.
func (c *Cache) CreatePod(ordinal int) *Pod {
	c.T.Helper()
	p := &Pod{cache: c, Spool: memcachedtest.ShortTempDir(c.T)}
	if c.Memcached != nil {
		p.Server = c.Memcached(c.T)
	} else {
		p.Memcached = memcachedtest.StartMemcached(c.T, memcachedtest.PodArgs(c.MemcachedArgs...)...)
		p.Server, p.socket = p.Memcached, faultnet.NewSocket(c.T)
	}
	c.locked(func() {
		c.created++
		p.IP = netip.AddrFrom4([4]byte{192, 0, 2, byte(c.created)})
		p.Ordinal, p.HostPort, p.Dial, p.Timeout = ordinal, netip.AddrPortFrom(p.IP, statusPort), c.Dial, await.Timeout
		if c.Kind == Routed {
			// A pod that is cut off must not hold up the operator.
			p.Timeout = c.Timing.Call
		}
		c.pods = append(c.pods, p)
	})
	c.T.Cleanup(p.Kill)
	return p
}

// AddPod creates a pod for a member, and starts its relay.
func (c *Cache) AddPod(ordinal int) *Pod {
	c.T.Helper()
	p := c.CreatePod(ordinal)
	p.Start()
	return p
}

// RemovePod terminates a pod, and unlists it when it has exited.
func (c *Cache) RemovePod(p *Pod) {
	c.T.Helper()
	p.Terminate()
	p.awaitExit()
	c.Unlist(p)
	p.Server.Kill()
}

// Start starts the pod's relay.
func (p *Pod) Start() {
	ctx, terminate := context.WithCancel(context.Background())
	r := &process{p.cache.Network.Host(p.IP), terminate, make(chan struct{})}
	config := p.config(r)
	p.process.Store(r)
	p.Exited.Store(false)
	go func() {
		defer close(r.exited)
		defer p.Exited.Store(true)
		defer r.Close()
		assert.NoError(p.cache.T, relay.Run(ctx, config))
	}()
}

func (p *Pod) config(r *process) relay.Config {
	c := p.cache
	config := relay.Config{
		Status: r.Listen(statusPort), Inspect: r.Listen(inspectPort), Frontend: c.Frontend,
		Backend: func() (net.Conn, error) { return r.Adopt(p.Server.Dial) }, Log: c.Logger(fmt.Sprintf("member-%d-at-%s", p.Ordinal, p.IP)),
	}
	if p.socket != nil {
		config.Clients = r.Expose(ClientPort, p.socket, !c.Partitions)
	} else {
		config.Clients = r.Listen(ClientPort)
	}
	if c.Kind == Plain {
		return config
	}
	config.Warm = &warm.Config{
		Listener: r.Listen(HandoverPort), Self: netip.AddrPortFrom(p.IP, HandoverPort), Directory: resolver{p, r}, Dial: r.Dial,
		KeyFile: c.KeyFile, MemberID: c.MemberID(p.Ordinal), SpoolDir: p.Spool, GracePeriod: c.GracePeriod, Linger: c.Linger, Timing: c.Timing,
		Now: func() time.Time { return time.Now().Add(time.Duration(p.skipped.Load())) },
		OnStep: func(s step.Step) {
			if s == step.Renewing {
				p.awaitThaw()
			}
			var hook func(*Pod)
			c.locked(func() { hook = c.hooks[s] })
			if hook != nil && r.Err() == nil {
				hook(p)
			}
		},
	}
	if c.Kind == Routed {
		config.Routed = &routed.Config{
			Ordinal: p.Ordinal, CacheID: c.CacheID, ClientPort: ClientPort, EncryptRequests: c.EncryptRequests,
			Probation: c.Probation, Late: cmp.Or(c.Silence, await.Timeout) / 6, Pods: resolver{p, r}.podsOf,
			Source: source.Config{
				Dial:    func(context.Context, string, string) (net.Conn, error) { return r.Adopt(c.Source) },
				Timeout: c.Timing.Call, Quiet: cmp.Or(c.SourceQuiet, time.Second),
			},
		}
	}
	return config
}

// Address is the pod's client port on the cache's Network.
func (p *Pod) Address() netip.AddrPort { return netip.AddrPortFrom(p.IP, ClientPort) }

// RealAddress is the same port on the loopback interface. A cache in memory has none.
func (p *Pod) RealAddress() string { return p.socket.Address() }

// Client opens a connection for the rest of the test.
func (p *Pod) Client() *memcachedtest.Client {
	t := p.cache.T
	t.Helper()
	if p.socket != nil {
		return memcachedtest.Connect(t, "tcp", p.RealAddress())
	}
	conn, err := p.Dial(t.Context(), "tcp", p.Address().String())
	require.NoError(t, err)
	return memcachedtest.NewClient(t, conn)
}

// Started reports whether a relay has ever run in the pod.
func (p *Pod) Started() bool { return p.process.Load() != nil }

// Terminate is the kubelet's SIGTERM.
func (p *Pod) Terminate() { p.process.Load().terminate() }

// Kill ends the relay at one stroke, and leaves memcached running.
func (p *Pod) Kill() {
	if r := p.process.Load(); r != nil {
		r.Close()
		r.terminate()
		p.Exited.Store(true)
	}
}

// Restart kills the relay, if it still runs, and starts it again beside the same memcached.
func (p *Pod) Restart() {
	p.cache.T.Helper()
	p.Kill()
	p.awaitExit()
	p.Start()
}

func (p *Pod) awaitExit() {
	p.cache.T.Helper()
	await.Closed(p.cache.T, "a relay to exit", p.process.Load().exited)
}

// Partition makes every packet to or from the pod vanish, until heal is called. DNS still answers it.
func (p *Pod) Partition() (heal func()) { return p.cache.Network.Cut(p.around()) }

// Island cuts the pod and some other hosts off from the rest, but not from each other.
func (p *Pod) Island(with ...netip.Addr) (heal func()) {
	ashore := append([]netip.Addr{p.IP}, with...)
	return p.cache.Network.Cut(func(from, to netip.AddrPort) bool {
		return slices.Contains(ashore, from.Addr()) != slices.Contains(ashore, to.Addr())
	})
}

// Delay is the Network's, for the pod's open connections.
func (p *Pod) Delay() (release func()) { return p.cache.Network.Delay(p.around()) }

func (p *Pod) around() faultnet.Path {
	require.True(p.cache.T, p.cache.Partitions || p.socket == nil, "this fault needs the option Partitions")
	return faultnet.Around(p.IP)
}

// Skip moves the clock of the relay's lease on.
func (p *Pod) Skip(length time.Duration) { p.skipped.Add(int64(length)) }

// Freeze is Skip, and keeps the relay's background work from noticing until thaw is called.
// That is the worst order in which a frozen process can wake: sockets first.
func (p *Pod) Freeze(length time.Duration) (thaw func()) {
	thawed, thaw := context.WithCancel(p.cache.T.Context())
	p.thawed.Store(&thawed)
	p.Skip(length)
	return thaw
}

func (p *Pod) awaitThaw() {
	if thawed := p.thawed.Load(); thawed != nil {
		<-(*thawed).Done()
	}
}

// LapseLease makes the pod's lease run out at once, and it is renewed only after renew. The relay keeps its
// items if that comes within Timing.DNSLag or, under a lease from other members, before it is dropped.
func (p *Pod) LapseLease() (renew func()) {
	if c := p.cache; c.Kind == Routed && !c.Record().NeedsPermits() {
		return p.Freeze(timing.MemberLease(c.Record().Silence()))
	}
	p.Withdrawn.Store(true)
	p.Skip(p.cache.Timing.Lease)
	return func() { p.Withdrawn.Store(false) }
}

// AwaitAuthority returns the pod's report once it has its member's authority.
func (p *Pod) AwaitAuthority() (status report.Status) {
	p.cache.T.Helper()
	await.Condition(p.cache.T, "a pod to take authority", func() bool {
		status = p.Report()
		return status.Outcome != "" && status.Outcome != report.Pending && (status.Slots != nil || p.cache.Kind != Routed)
	})
	return status
}

// ID is blank unless the pod is a routed member's, answers, and has one.
func (p *Pod) ID() slots.ID {
	if held := p.Report().Slots; held != nil {
		return held.Membership.ID
	}
	return ""
}

// AwaitOutcome is AwaitAuthority, and requires that the pod started in the given way.
func (p *Pod) AwaitOutcome(want report.Outcome) report.Status {
	p.cache.T.Helper()
	status := p.AwaitAuthority()
	require.Equal(p.cache.T, want, status.Outcome, status.Reason)
	return status
}

// AwaitServing returns the first pod of a member when that is ready.
func (p *Pod) AwaitServing() *Pod {
	p.cache.T.Helper()
	p.AwaitOutcome(report.First)
	await.Condition(p.cache.T, "the first pod to be ready", p.Ready)
	return p
}
