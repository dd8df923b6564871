package cachetest

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// A router's replies to a write that has certainly not taken effect, and to one that may have.
const (
	UnsentWrite = "SERVER_ERROR no member is serving this key"
	LostWrite   = "SERVER_ERROR the connection to this key's member was lost"
)

// A Router runs inside the test, on the loopback interface.
type Router struct {
	StatusPort
	Address string
	// IP is where it calls the members from.
	IP netip.Addr
	// Terminate returns when the router has exited.
	Terminate func()
	// Kill cuts the router off from the members with no warning. It needs the option Partitions.
	Kill func()

	cache *Cache
}

// StartRouter is LaunchRouter, and returns when the router is ready and reaches every slot.
func (c *Cache) StartRouter(config router.Config) *Router {
	c.T.Helper()
	r := c.LaunchRouter(config)
	r.AwaitServed(slots.Count)
	await.Condition(c.T, "a router to be ready", r.Ready)
	return r
}

// LaunchRouter fills in what config leaves out. The time-outs are those of the members.
func (c *Cache) LaunchRouter(config router.Config) *Router {
	c.T.Helper()
	host := c.Network.Host(netip.AddrFrom4([4]byte{198, 51, 100, byte(100 + c.routers.Add(1))}))
	ctx, terminate := context.WithCancel(c.T.Context())
	if config.Clients == nil {
		config.Clients = c.listen()
	}
	if config.Directory == nil {
		config.Directory = c.Directory
	}
	config.Status, config.Dial, config.Log = c.listen(), host.Dial, c.Logger("router")
	config.KeyFile, config.CacheID = c.KeyFile, cmp.Or(config.CacheID, c.CacheID)
	timing := c.Timing
	config.Silence, config.Hold, config.Stall = cmp.Or(config.Silence, timing.Call), cmp.Or(config.Hold, timing.Stall), cmp.Or(config.Stall, timing.SlowClient)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, c.WriteTimeout, min(config.Silence, 6*time.Second))
	config.Frontend.MaxConnections, config.Frontend.Timeout = cmp.Or(config.Frontend.MaxConnections, 1024), await.Timeout

	var running sync.WaitGroup
	running.Go(func() { assert.NoError(c.T, router.Run(ctx, config)) })
	c.T.Cleanup(running.Wait)
	return &Router{
		Address: config.Clients.Addr().String(), IP: host.IP, cache: c,
		StatusPort: StatusPort{HostPort: netip.MustParseAddrPort(config.Status.Addr().String()), Dial: new(net.Dialer).DialContext, Timeout: await.Timeout},
		Kill: func() {
			host.Close()
			terminate()
		},
		Terminate: func() {
			terminate()
			running.Wait()
		},
	}
}

func (c *Cache) listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(c.T, err)
	return listener
}

// Client opens a connection for the rest of the test.
func (r *Router) Client() *memcachedtest.Client {
	return memcachedtest.Connect(r.cache.T, "tcp", r.Address)
}

// Metric takes a name without its prefix, and gives -1 for a series that is not there.
func (r *Router) Metric(series string) int {
	for line := range strings.Lines(r.Metrics()) {
		if text, is := strings.CutPrefix(line, "memcached_router_"+series+" "); is {
			value, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
			return int(value)
		}
	}
	return -1
}

// AwaitMetric returns when a Metric has the given value.
func (r *Router) AwaitMetric(series string, want int) {
	r.cache.T.Helper()
	await.Condition(r.cache.T, fmt.Sprint(series, " to be ", want), func() bool { return r.Metric(series) == want })
}

// AwaitServed returns when the router reaches so many slots.
func (r *Router) AwaitServed(count int) {
	r.cache.T.Helper()
	r.AwaitMetric(`slots{state="served"}`, count)
}
