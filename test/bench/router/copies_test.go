//go:build bench

package router

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/test/bench/process"
	"example.com/memcached-operator/test/bench/routed"
)

var copiesLoads = []load{
	{name: "gets 64 deep, 8 connections", clients: 8, depth: 64, keys: 1},
	{name: "gets, 32 connections", clients: 32, depth: 1, keys: 1},
	{name: "9 gets to 1 set, 64 deep, 8 connections", clients: 8, depth: 64, keys: 1, setEvery: 10},
	{name: "9 gets to 1 set, 32 connections", clients: 32, depth: 1, keys: 1, setEvery: 10},
	{name: "9 gets to 1 set, 1,000 connections", clients: 1000, depth: 1, keys: 1, setEvery: 10},
	{name: "sets, 1 connection", clients: 1, depth: 1, keys: 1, setEvery: 1},
}

// startTwoPools has the built-in proxy read from one pool, and wait for both when it writes. The pools have the same
// three servers, one place apart, so that it too keeps two copies on three.
func startTwoPools(b *testing.B) *setup {
	s, address := startDirect(b, nil), process.FreeAddress(b)
	pool := func(servers []string) string { return `{ backends = { "` + strings.Join(servers, `", "`) + `" } }` }
	config := `pools{ first = ` + pool(s.addresses) + `, second = ` + pool(slices.Concat(s.addresses[1:], s.addresses[:1])) + ` }
routes{ cmap = { [mcp.CMD_SET] = route_allsync{ children = { "first", "second" } } }, default = route_direct{ child = "first" } }`
	pid := startMemcached(b, address, fmt.Sprint("--threads=", router.DefaultThreads), "--extended=proxy_config=routelib,proxy_arg="+process.WriteFile(b, config))
	servers := s.addresses
	s.name, s.addresses, s.between = "Built-in proxy, two pools", []string{address}, []int{pid}
	s.fill(b)
	var held int64
	for _, server := range servers {
		held += memcachedtest.Connect(b, "tcp", server).Stat("stats", "curr_items")
	}
	require.EqualValues(b, 2*items, held, "the proxy keeps two copies")
	return s
}

func BenchmarkTwoCopies(b *testing.B) {
	protected := routed.Start(b, members, memcachedFlags...)
	protected.Protect()
	setups := []*setup{startTwoPools(b), setupOf("One copy", routed.Start(b, members, memcachedFlags...)).fill(b), setupOf("Two copies", protected).fill(b)}
	head := "\n| Load |"
	for _, s := range setups {
		head += " " + s.name + " |"
	}
	speed, cost := head+" Two / one | Two / proxy |\n|---|---|---|---|---|---|\n", head+"\n|---|---|---|---|\n"
	for _, l := range copiesLoads {
		b.Run(l.name, func(b *testing.B) {
			protected.Protect()
			epoch := protected.Epoch()
			results := l.medians(b, setups)
			require.Equal(b, epoch, protected.Epoch(), "a replica was given up, so the figures are not those of two copies")
			speed, cost = speed+"| "+l.name+" |", cost+"| "+l.name+" |"
			for _, r := range results {
				speed += fmt.Sprintf(" %.1fk/s, p99 %.2f ms |", r.perSecond/1000, r.p99.Seconds()*1e3)
				cost += fmt.Sprintf(" %.1f + %.1f µs |", r.between.Seconds()*1e6, r.memcached.Seconds()*1e6)
			}
			proxy, one, two := results[0], results[1], results[2]
			speed, cost = speed+fmt.Sprintf(" %.2f | %.2f |\n", two.perSecond/one.perSecond, two.perSecond/proxy.perSecond), cost+"\n"
		})
	}
	fmt.Print("\nRequests a second:\n", speed, "\nFor each request, the CPU time of the proxies + that of memcached:\n", cost)
}
