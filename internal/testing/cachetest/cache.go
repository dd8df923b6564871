// Package cachetest runs a cache inside a test: real relays and routers, real memcached, and the operator's
// own decisions. It plays the parts of Kubernetes and of DNS, and can make each part fail.
package cachetest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/secrettest"
)

// A Kind says what the relays of a cache do.
type Kind int

const (
	Routed Kind = iota
	Warm
	// Plain has relays only for TLS and login.
	Plain
)

// Patient never times out on a busy machine.
var Patient = warm.Timing{
	Survey: 40 * time.Millisecond, Call: 20 * time.Second, DNSLag: time.Second, Stall: 50 * time.Second,
	SlowClient: 40 * time.Second, Stuck: 20 * time.Second, Abandon: time.Hour, Exit: time.Second,
	Lease: time.Minute, Hung: 50 * time.Second,
}

// Memcached is what a pod needs of its server. Start starts it again, empty, after Kill.
type Memcached interface {
	Dial() (net.Conn, error)
	Kill()
	Start()
}

// Options are a cache's settings, and the zero value is a good one. A change applies to the relays that start after it.
type Options struct {
	Kind Kind
	// Timing is Patient unless it is set.
	Timing              warm.Timing
	GracePeriod, Linger time.Duration
	CacheID             string
	Frontend            frontend.Config
	MemcachedArgs       []string
	EncryptRequests     bool
	// WriteTimeout is the routers'. A write that is lost with its member fails only after this long.
	WriteTimeout time.Duration
	// Silence is how long a routed member may go unheard, in whole seconds. Unless it is set, a busy machine never reaches it.
	Silence time.Duration
	// Copies is spec.router.copies. A write waits for a replica for a sixth of the Silence, as it does by default in a cluster.
	Copies int
	// Probation is a dropped pod's first. Unless it is set, there is none.
	Probation time.Duration
	// Partitions lets faults meet the open connections to a routed member's client port, at the cost of one more hop.
	Partitions bool
	// Source connects to the memcached that the cache takes over from, whatever address the record has.
	Source func() (net.Conn, error)
	// SourceQuiet is for how long nobody else may write there before a copy. It is a second unless it is set.
	SourceQuiet time.Duration
	// Memcached, if set, starts each pod's server in place of the real one. The pods then use
	// no socket, and run inside a synctest bubble. A router does not.
	Memcached func(testing.TB) Memcached
}

// A Cache has pods with made-up addresses, on a Network of their own. Only a routed one has an Operator.
type Cache struct {
	Options
	*Operator
	T       testing.TB
	Network *faultnet.Network
	KeyFile string

	// outside is where the operator and the test call from.
	outside          *faultnet.Host
	lookups, routers atomic.Int64

	// mu guards the fields below.
	mu      sync.Mutex
	created int
	pods    []*Pod
	dns     func() ([]netip.AddrPort, error)
	hooks   map[step.Step]func(*Pod)
	log     bytes.Buffer
}

var (
	podNetwork = netip.MustParsePrefix("192.0.2.0/24")
	outsideIP  = netip.MustParseAddr("198.51.100.1")
)

// BetweenPods is the faultnet.Path from any member's pod to any other.
func BetweenPods(from, to netip.AddrPort) bool {
	return podNetwork.Contains(from.Addr()) && podNetwork.Contains(to.Addr())
}

// New returns a cache that has no pods yet. If the test fails, it shows their log.
func New(t testing.TB, options Options) *Cache {
	t.Helper()
	options.Timing, options.CacheID = cmp.Or(options.Timing, Patient), cmp.Or(options.CacheID, "cache-uid")
	options.GracePeriod, options.Linger = cmp.Or(options.GracePeriod, time.Hour), cmp.Or(options.Linger, 100*time.Millisecond)
	options.Frontend.MaxConnections = cmp.Or(options.Frontend.MaxConnections, 512)
	keys := secrettest.Mount(t, t.TempDir(), map[string]string{"key": HandoverKey})
	c := &Cache{Options: options, T: t, KeyFile: filepath.Join(keys, "key"), hooks: map[step.Step]func(*Pod){}}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the cache's log:\n" + c.Log())
		}
		if options.Memcached != nil {
			// A bubble's clock stops with its test, so the relays' last timers must pass first.
			<-time.After(24 * time.Hour)
		}
	})
	c.Network = faultnet.New(t)
	c.outside = c.Network.Host(outsideIP)
	if options.Kind == Routed {
		c.Operator = StartOperator(t, options.Timing, func() (ports []*StatusPort) {
			for _, p := range c.Pods() {
				ports = append(ports, &p.StatusPort)
			}
			return ports
		})
		c.WantCopies(options.Copies)
		c.Configure(func(s *resize.State) { s.SilenceSeconds = int(cmp.Or(options.Silence, await.Timeout) / time.Second) })
	}
	return c
}

// Start returns a cache whose members serve.
func Start(t testing.TB, size int, options Options) *Cache {
	t.Helper()
	c := New(t, options)
	if c.Kind == Routed {
		c.Resize(size)
		return c
	}
	for ordinal := range size {
		c.AddPod(ordinal).AwaitServing()
	}
	return c
}

// Dial reaches a pod's address from outside the cache.
func (c *Cache) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return c.outside.Dial(ctx, network, address)
}

// MemberID is what the pods of a member prove to each other.
func (c *Cache) MemberID(ordinal int) string { return fmt.Sprint(c.CacheID, "/", ordinal) }

// Member returns a member's newest pod.
func (c *Cache) Member(ordinal int) *Pod {
	pods := c.podsOf(ordinal)
	return pods[len(pods)-1]
}

// SetSize creates the members that are missing, and has the operator begin a resize.
func (c *Cache) SetSize(size int) {
	c.T.Helper()
	for ordinal := range size {
		if len(c.podsOf(ordinal)) == 0 {
			c.AddPod(ordinal)
		}
	}
	c.Want(size)
}

// AwaitSettled returns when the cache is Settled.
func (c *Cache) AwaitSettled() {
	c.T.Helper()
	await.Condition(c.T, "the slots to settle", c.Settled)
}

// Resize returns when the cache has settled at a new size, and the surplus members are gone.
func (c *Cache) Resize(size int) {
	c.T.Helper()
	c.SetSize(size)
	c.AwaitSettled()
	for _, p := range c.Pods() {
		if p.Ordinal >= size {
			p.Surplus.Store(true)
			c.RemovePod(p)
		}
	}
}

// Replace does a rollout of one member, and returns how its new pod started.
func (c *Cache) Replace(ordinal int) report.Status {
	c.T.Helper()
	old := c.Member(ordinal)
	status := c.AddPod(ordinal).AwaitAuthority()
	c.RemovePod(old)
	return status
}

// At runs do whenever a relay reaches the step, and the relay goes on when do returns.
func (c *Cache) At(s step.Step, do func(*Pod)) { c.locked(func() { c.hooks[s] = do }) }

// Once is At for the first time only. wait returns when do has, and the test fails if that never happens.
func (c *Cache) Once(s step.Step, do func()) (wait func()) {
	var begun atomic.Bool
	done := make(chan struct{})
	c.At(s, func(*Pod) {
		if begun.CompareAndSwap(false, true) {
			defer close(done)
			do()
			return
		}
		<-done
	})
	wait = func() { await.Closed(c.T, "a relay to pass the step "+string(s), done) }
	c.T.Cleanup(func() {
		if !c.T.Failed() {
			wait()
		}
	})
	return wait
}

// Logger returns a logger that writes to the cache's Log.
func (c *Cache) Logger(name string) *slog.Logger {
	return slog.New(slog.NewTextHandler(logWriter{c}, nil)).With("pod", name)
}

// Log returns all that the relays and routers have logged.
func (c *Cache) Log() (text string) {
	c.locked(func() { text = c.log.String() })
	return text
}

type logWriter struct{ *Cache }

func (w logWriter) Write(line []byte) (n int, err error) {
	w.locked(func() { n, err = w.log.Write(line) })
	return n, err
}

func (c *Cache) locked(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}
