// Package router is the one endpoint of a routed cache. It looks like one memcached, and sends each
// key to the member that serves its slot. docs/resizing.md describes how slots move.
package router

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/dataplane/crowd"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/dataplane/inspect"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/router/loop"
	"example.com/memcached-operator/internal/router/members"
)

// The defaults of Config.
const (
	DefaultThreads     = 1
	DefaultMaxItemSize = 1 << 20
	DefaultWideClients = 64
	DefaultStall       = 2 * time.Second
)

// Config is everything that a router needs.
type Config struct {
	// Clients is the listener for memcached's protocols, and Status the one for probes and metrics.
	Clients, Status net.Listener
	Frontend        frontend.Config

	// Directory lists the members' pods, and Dial reaches them.
	Directory uplink.Directory
	Dial      peer.Dialer
	// KeyFile and CacheID are what the router proves itself to the members with.
	KeyFile, CacheID string

	// ServiceHost is the name of the routers' Service, for clients that discover their servers. Its port is that of Clients.
	ServiceHost string

	// MaxItemSize is the members' limit, in bytes.
	MaxItemSize int
	// WideClients is how many clients may upload 64 KiB in a round trip, where the others have a third of that.
	WideClients int
	// Threads is the number of event loops.
	Threads int
	// Drain is how long the router serves on when it is terminating, so that its Service can stop sending it clients.
	Drain time.Duration
	// Silence and Hold are those of package uplink, unless they are set.
	Silence, Hold time.Duration
	// WriteTimeout is how long the router's writes stay good while it is out of touch with their member. It is Silence unless it is set.
	WriteTimeout time.Duration
	// Stall is how long a client may stop reading or writing while others wait for its memory.
	Stall time.Duration
	Log   *slog.Logger
	// Sleep waits out Drain. It is time.Sleep unless a test sets it.
	Sleep func(time.Duration)

	dedicated bool
}

func (c Config) withDefaults() Config {
	c.MaxItemSize, c.Threads = cmp.Or(c.MaxItemSize, DefaultMaxItemSize), cmp.Or(c.Threads, DefaultThreads)
	c.Silence, c.Hold = cmp.Or(c.Silence, uplink.Silence), cmp.Or(c.Hold, uplink.Hold)
	c.WriteTimeout, c.Stall = cmp.Or(c.WriteTimeout, c.Silence), cmp.Or(c.Stall, DefaultStall)
	c.WideClients = cmp.Or(c.WideClients, DefaultWideClients)
	if c.Sleep == nil {
		c.Sleep = time.Sleep
	}
	return c
}

type router struct {
	*members.Tracker
	config  Config
	front   *frontend.Frontend
	loops   []*loop.Loop
	started time.Time

	terminating atomic.Bool
	// clients has the number on each loop, and admitted counts all that there have been.
	clients  []atomic.Int64
	admitted atomic.Int64
}

// Run serves clients, and closes the listeners. The end of ctx means that the pod is terminating.
func Run(ctx context.Context, config Config) error {
	defer config.Clients.Close()
	defer config.Status.Close()
	config.Clients = stream.BoundInput(config.Clients, stream.NarrowInput)
	r, err := newRouter(config.withDefaults())
	if err != nil {
		return err
	}
	var running sync.WaitGroup
	defer running.Wait()
	alive, exit := context.WithCancel(context.WithoutCancel(ctx))
	defer exit()
	senders, err := r.startLoops(alive, &running)
	if err != nil {
		return err
	}
	mux := r.statusMux()
	inspection := inspect.Config{
		Clients: config.Clients.Addr(), Requests: r, Items: r.items, Admits: r.front.Admits, ClientTLS: r.front.ClientTLS(), Outdated: r.front.Outdated,
	}
	if err := inspect.Start(alive, mux, inspection); err != nil {
		return err
	}
	running.Go(func() { crowd.ServeHTTP(alive, config.Status, mux, crowd.StatusTimeout) })
	running.Go(func() { r.Run(alive, senders) })
	clients := stream.OnAccept(config.Clients, stream.Detachable)
	running.Go(func() { r.front.Serve(alive, clients, func() int { return 0 }, r.serve) })

	<-ctx.Done()
	r.terminating.Store(true)
	config.Log.Info("terminating", "drain", config.Drain.String())
	r.config.Sleep(config.Drain)
	_ = config.Clients.Close()
	r.closeClients()
	return nil
}

func newRouter(config Config) (*router, error) {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := config.Dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		stream.ResetOnClose(conn)
		return stream.Detachable(conn), nil
	}
	calls, err := uplink.NewClient(config.KeyFile, config.CacheID, dial, config.Silence, config.WriteTimeout, config.Log)
	if err != nil {
		return nil, err
	}
	r := &router{config: config, started: time.Now(), clients: make([]atomic.Int64, config.Threads)}
	r.Tracker = members.NewTracker(members.Config{Directory: config.Directory, Uplink: calls, Silence: config.Silence, Hold: config.Hold, Log: config.Log})
	config.Frontend.KeyFile = config.KeyFile
	r.front, err = frontend.New(config.Frontend, r.Version, config.Log)
	return r, err
}

func (r *router) startLoops(ctx context.Context, running *sync.WaitGroup) (senders []members.Sender, _ error) {
	service := newService(r.config)
	for range r.config.Threads {
		l, err := loop.New(loop.Config{
			Cache: r, Node: service.node, MaxItemSize: r.config.MaxItemSize, Loops: r.config.Threads, WideClients: r.config.WideClients,
			KeepProcessor: r.config.dedicated,
			ReplyTimeout:  r.config.Silence + r.config.Hold, StallTimeout: r.config.Stall, Flushed: r.front.Flushed, Log: r.config.Log,
		})
		if err != nil {
			return nil, err
		}
		running.Go(func() { l.Run(ctx) })
		r.loops, senders = append(r.loops, l), append(senders, l)
	}
	return senders, nil
}

// serve gives a client to the loop that has the fewest.
func (r *router) serve(client net.Conn, early []byte) {
	least := 0
	for i := range r.clients {
		if r.clients[i].Load() < r.clients[least].Load() {
			least = i
		}
	}
	r.admitted.Add(1)
	r.clients[least].Add(1)
	defer r.clients[least].Add(-1)
	r.loops[least].Serve(client, early)
}

func (r *router) connections() (n int64) {
	for i := range r.clients {
		n += r.clients[i].Load()
	}
	return n
}

func (r *router) closeClients() {
	for _, l := range r.loops {
		l.Leave()
	}
	for deadline := time.Now().Add(loop.LeaveWithin); r.connections() > 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}
