//go:build bench

// Package routed runs a routed cache for a benchmark: a router, and members with a relay and a memcached, each a process of its own.
package routed

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/test/bench/process"
	"example.com/memcached-operator/test/bench/routed/layout"
)

// started counts the caches of this process.
var started int

// A Cache runs until its benchmark ends.
type Cache struct {
	// Address is the router's for clients, and RouterStatus that of its metrics.
	Address, RouterStatus string
	RouterPID             int
	RelayPIDs             []int
	Memcacheds            []*memcachedtest.Memcached

	b                          *testing.B
	options                    Options
	network                    layout.Network
	program, keyFile, sizeFile string
	operator                   *cachetest.Operator

	mu    sync.Mutex
	ports []*cachetest.StatusPort
}

// Options are for a cache that is not the usual one.
type Options struct {
	MemcachedFlags []string
	// TLSDir has the cache's certificate, if it has one. Clients may do without TLS all the same.
	TLSDir string
	// Routers is 1 unless it is set. The Cache's fields are those of the first.
	Routers int
	// Around, if it is set, is called to start each process, with the name of its container.
	Around func(container string, start func())
}

// Start returns when the router can reach every key.
func Start(b *testing.B, size int, memcachedFlags ...string) *Cache {
	return StartWith(b, size, Options{MemcachedFlags: memcachedFlags})
}

// StartWith is Start with Options.
func StartWith(b *testing.B, size int, options Options) *Cache {
	started++
	options.Routers = max(options.Routers, 1)
	if options.Around == nil {
		options.Around = func(_ string, start func()) { start() }
	}
	dir, network := b.TempDir(), layout.Network(os.Getpid()+started<<11)
	c := &Cache{
		Address: at(network.Router(0), layout.ClientPort), RouterStatus: at(network.Router(0), layout.StatusPort),
		b: b, options: options, network: network, program: process.Build(b, "test/bench/routed/pod"),
		keyFile: filepath.Join(dir, "key"), sizeFile: filepath.Join(dir, "size"),
	}
	require.NoError(b, os.WriteFile(c.keyFile, []byte(cachetest.HandoverKey), 0o600))
	c.operator = cachetest.StartOperator(b, warm.ClusterTiming, func() []*cachetest.StatusPort {
		c.mu.Lock()
		defer c.mu.Unlock()
		return slices.Clone(c.ports)
	})
	c.Resize(size)
	for ordinal := range options.Routers {
		pid := c.startPod(resource.RouterContainer, ordinal, "--size-file="+c.sizeFile)
		c.RouterPID = cmp.Or(c.RouterPID, pid)
		await.Condition(b, "a router", func() bool {
			conn, err := net.Dial("tcp", at(network.Router(ordinal), layout.ClientPort))
			return err == nil && memcachedtest.NewClient(b, conn).Ask("flush_all\r\nquit") == "OK" && conn.Close() == nil
		})
	}
	return c
}

func at(ip netip.Addr, port uint16) string { return netip.AddrPortFrom(ip, port).String() }

func (c *Cache) startPod(container string, ordinal int, args ...string) (pid int) {
	args = append(args, fmt.Sprint("--network=", c.network), "--key-file="+c.keyFile, fmt.Sprint("--ordinal=", ordinal), "--tls-dir="+c.options.TLSDir)
	c.options.Around(container, func() { pid = process.Start(c.b, c.program, args...) })
	return pid
}

// Ports gives every router's address for clients. Of the first router and member, it gives the status ports and those for other pods.
func (c *Cache) Ports() (clients, statuses, peers []string) {
	for ordinal := range c.options.Routers {
		clients = append(clients, at(c.network.Router(ordinal), layout.ClientPort))
	}
	member := c.network.Member(0)
	return clients, []string{c.RouterStatus, at(member, layout.StatusPort)}, []string{at(member, layout.ClientPort), at(member, layout.HandoverPort)}
}

// Resize adds the members that are missing, and returns when the slots are served where they belong.
func (c *Cache) Resize(size int) {
	for ordinal := len(c.RelayPIDs); ordinal < size; ordinal++ {
		c.Memcacheds, c.RelayPIDs = append(c.Memcacheds, nil), append(c.RelayPIDs, 0)
		c.StartMember(ordinal)
	}
	require.NoError(c.b, os.WriteFile(c.sizeFile+".new", []byte(strconv.Itoa(len(c.RelayPIDs))), 0o600))
	require.NoError(c.b, os.Rename(c.sizeFile+".new", c.sizeFile))
	c.operator.Want(size)
	c.await(c.operator.Settled)
}

// AwaitPurged returns when no member has items left of slots that it gave away.
func (c *Cache) AwaitPurged() {
	for _, port := range c.ports {
		c.await(func() bool {
			held := port.Report().Slots
			return held != nil && !held.Purging
		})
	}
}

func (c *Cache) await(condition func() bool) {
	require.Eventually(c.b, condition, 10*time.Minute, 100*time.Millisecond)
}

// Protect gives the cache two copies, and returns when it has them.
func (c *Cache) Protect() {
	c.operator.WantCopies(2)
	c.await(c.operator.Protected)
}

// Protection is what the operator would report.
func (c *Cache) Protection() resize.Protection { return c.operator.Plan().Protection }

// Lose ends a member's pod, and returns when the others serve its slots and have nothing left to do.
func (c *Cache) Lose(ordinal int) {
	require.NoError(c.b, syscall.Kill(c.RelayPIDs[ordinal], syscall.SIGKILL))
	c.Memcacheds[ordinal].Kill()
	c.mu.Lock()
	at := slices.IndexFunc(c.ports, func(port *cachetest.StatusPort) bool { return port.Ordinal == ordinal })
	c.ports[at].Exited.Store(true)
	c.ports = slices.Delete(c.ports, at, at+1)
	c.mu.Unlock()
	c.await(func() bool {
		record, lack := c.operator.Record(), c.Protection().Lack
		return !record.Has(ordinal) && !record.FailingOver() && lack != resize.Filling
	})
}

// StartMember starts a member's pod, with an empty memcached.
func (c *Cache) StartMember(ordinal int) {
	c.options.Around(resource.MemcachedContainer, func() { c.Memcacheds[ordinal] = memcachedtest.StartMemcached(c.b, c.options.MemcachedFlags...) })
	c.RelayPIDs[ordinal] = c.startPod(resource.RelayContainer, ordinal, "--backend="+c.Memcacheds[ordinal].Socket, "--spool-dir="+c.b.TempDir())
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ports = append(c.ports, &cachetest.StatusPort{
		Ordinal: ordinal, HostPort: netip.AddrPortFrom(c.network.Member(ordinal), layout.StatusPort),
		Dial: new(net.Dialer).DialContext, Timeout: warm.ClusterTiming.Call,
	})
}

// Protected reports whether the slots are spread evenly, and each has one replica, which is filled.
func (c *Cache) Protected() bool { return c.operator.Protected() }

// Epoch is that of the record. It stays the same unless a member or a replica is lost.
func (c *Cache) Epoch() uint64 { return c.operator.Record().Epoch }
