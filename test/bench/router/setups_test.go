//go:build bench

// Package router measures the router beside twemproxy, memcached's own proxy and clients that shard. Run it with `make bench-router`.
package router

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/test/bench/process"
	"example.com/memcached-operator/test/bench/routed"
)

const members = 3

var memcachedFlags = []string{"--user=root", "--threads=2", "--conn-limit=4096"}

// A setup is one way to spread keys over members, each of which has a memcached of its own.
type setup struct {
	name string
	// addresses has more than one only if clients shard.
	addresses []string
	// between has the processes that lie between clients and memcached, with the one that clients call first.
	between, memcacheds []int
	// status is the router's.
	status string
}

func startServer(b *testing.B, address, program string, args ...string) (pid int) {
	pid = process.Start(b, program, args...)
	await.Condition(b, program, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return pid
}

func startMemcached(b *testing.B, address string, args ...string) (pid int) {
	return startServer(b, address, "memcached", slices.Concat(memcachedFlags, args, []string{"--listen=" + address})...)
}

func startDirect(b *testing.B) *setup {
	s := &setup{name: "Clients shard"}
	for range members {
		address := process.FreeAddress(b)
		s.addresses, s.memcacheds = append(s.addresses, address), append(s.memcacheds, startMemcached(b, address))
	}
	return s
}

// startTwemproxy leaves it its defaults: one thread, which is all that it can have, and one connection to each member.
func startTwemproxy(b *testing.B) *setup {
	s, address := startDirect(b), process.FreeAddress(b)
	config := "cache:\n  listen: " + address + "\n  backlog: 4096\n  preconnect: true\n  hash: murmur\n  distribution: modula\n  servers:\n"
	for _, member := range s.addresses {
		config += "  - " + member + ":1\n"
	}
	host, port, _ := net.SplitHostPort(process.FreeAddress(b))
	pid := startServer(b, address, "nutcracker", "--verbose=0", "--stats-addr="+host, "--stats-port="+port, "--conf-file="+process.WriteFile(b, config))
	s.name, s.addresses, s.between = "twemproxy", []string{address}, []int{pid}
	return s
}

// startBuiltInProxy uses the route library that comes with it, and as many threads as the router has.
func startBuiltInProxy(b *testing.B) *setup {
	s, address := startDirect(b), process.FreeAddress(b)
	config := `pools{ cache = { backends = { "` + strings.Join(s.addresses, `", "`) + `" } } }
routes{ default = route_direct{ child = "cache" } }`
	pid := startMemcached(b, address, fmt.Sprint("--threads=", router.DefaultThreads), "--extended=proxy_config=routelib,proxy_arg="+process.WriteFile(b, config))
	s.name, s.addresses, s.between = "Built-in proxy", []string{address}, []int{pid}
	return s
}

func startRouter(b *testing.B) *setup {
	return setupOf("Router and relays", routed.Start(b, members, memcachedFlags...))
}

func setupOf(name string, cache *routed.Cache) *setup {
	s := &setup{name: name, addresses: []string{cache.Address}, between: append([]int{cache.RouterPID}, cache.RelayPIDs...), status: cache.RouterStatus}
	for _, server := range cache.Memcacheds {
		s.memcacheds = append(s.memcacheds, server.PID())
	}
	return s
}

// allocations counts the objects that the router has allocated, and is 0 for the other setups.
func (s *setup) allocations(b *testing.B) float64 {
	if s.status == "" {
		return 0
	}
	response, err := http.Get("http://" + s.status + "/metrics")
	require.NoError(b, err)
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	_, rest, _ := strings.Cut(string(page), "\nmemcached_router_heap_allocations_total ")
	text, _, _ := strings.Cut(rest, "\n")
	count, err := strconv.ParseFloat(text, 64)
	require.NoError(b, err)
	return count
}
