//go:build bench

// Package protect measures how soon a cache with two copies has them again after the loss of a member. Run it with `make bench-copies`.
package protect

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/test/bench/process"
	"example.com/memcached-operator/test/bench/routed"
	"example.com/memcached-operator/test/bench/traffic"
)

const (
	members = 3
	clients = 8
	// busyKeys are those that the clients of traffic.SlowestRequest write.
	busyKeys = clients * 100
)

// A size has too little memory for two members to hold both copies, so the cache must wait for the new pod.
type size struct{ items, bytes, mebibytes int }

func BenchmarkProtectionAfterALoss(b *testing.B) {
	rows := "\n| Items | Every slot protected | And spread evenly | CPU time of relays + memcached | Slowest request | Peak memory of a relay |\n|---|---|---|---|---|---|\n"
	for _, s := range []size{{100_000, 1024, 105}, {1_000_000, 1024, 1024}, {1_000_000, 100, 165}, {10_000_000, 100, 1650}} {
		b.Run(fmt.Sprintf("%d items of %d bytes", s.items, s.bytes), func(b *testing.B) {
			rows += fmt.Sprintf("| %d of %d bytes | %s |\n", s.items, s.bytes, replace(b, s))
		})
	}
	fmt.Print(rows)
}

// replace counts from the start of the new pod.
func replace(b *testing.B, s size) (cells string) {
	cache := routed.Start(b, members, fmt.Sprint("--memory-limit=", s.mebibytes))
	traffic.Load(b, cache.Address, s.items, s.bytes)
	cache.Protect()
	cache.Lose(0)
	require.Less(b, cache.Protection().Slots, slots.Count/2)
	servers := func() (pids []int) {
		for _, server := range cache.Memcacheds {
			pids = append(pids, server.PID())
		}
		return pids
	}
	awaitWrites(b, cache)

	stop, start := traffic.SlowestRequest(b, cache.Address, clients), time.Now()
	relays, memcacheds := process.CPU(b, cache.RelayPIDs[1:]...), process.CPU(b, servers()[1:]...)
	cache.StartMember(0)
	var protected time.Duration
	require.Eventually(b, func() bool {
		done := cache.Protected()
		if !done && cache.Protection().Slots < slots.Count || protected == 0 {
			protected = time.Since(start)
		}
		return done
	}, 20*time.Minute, 100*time.Millisecond)
	spread, slowest := time.Since(start), stop()
	relays, memcacheds = process.CPU(b, cache.RelayPIDs...)-relays, process.CPU(b, servers()...)-memcacheds

	cache.AwaitPurged()
	var held int64
	var peaks []float64
	for i, server := range cache.Memcacheds {
		held, peaks = held+server.Client().Stat("stats", "curr_items"), append(peaks, process.PeakMebibytes(b, cache.RelayPIDs[i]))
	}
	require.InDelta(b, 2*s.items+busyKeys, held, busyKeys, "each item is in two members")
	return fmt.Sprintf("%.1f s | %.1f s | %.1f + %.1f s | %.0f ms | %.0f MiB",
		protected.Seconds(), spread.Seconds(), relays.Seconds(), memcacheds.Seconds(), 1000*slowest.Seconds(), slices.Max(peaks))
}

// awaitWrites returns when the router has heard of the failover.
func awaitWrites(b *testing.B, cache *routed.Cache) {
	client := memcachedtest.Connect(b, "tcp", cache.Address)
	for i := range 100 {
		await.Condition(b, "a write", func() bool { return client.Ask(fmt.Sprint("delete absent-", i)) == "NOT_FOUND" })
	}
}
