//go:build bench

package relay

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/memcached-operator/test/bench/process"
)

var rounds = flag.Int("rounds", 9, "how often each server runs each load")

// medians has the servers take turns, so that a slow spell of the machine falls on all of them.
func medians(b *testing.B, servers []*server, run func(*testing.B, string) result) (middle []result) {
	runs := make([][]result, len(servers))
	for range *rounds {
		for i, s := range servers {
			runs[i] = append(runs[i], process.Undisturbed(b, func() result { return run(b, s.address) }))
		}
	}
	for _, results := range runs {
		slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.perSecond, b.perSecond) })
		middle = append(middle, results[*rounds/2])
	}
	return middle
}

func BenchmarkThroughput(b *testing.B) {
	servers := []*server{startDirect(b), startHAProxy(b), startRelay(b)}
	rows := "\n| Load | Direct | HAProxy | Relay | Relay / HAProxy | Relay / direct |\n|---|---|---|---|---|---|\n"
	for _, load := range []struct {
		name string
		run  func(*testing.B, string) result
	}{
		{"memcaslap, 32 connections", memcaslap},
		{"gets, 1 connection", gets(1, 1)},
		{"gets, 32 connections", gets(32, 1)},
		{"gets 64 deep, 8 connections", gets(8, 64)},
	} {
		b.Run(load.name, func(b *testing.B) {
			results := medians(b, servers, load.run)
			direct, proxy, relay := results[0], results[1], results[2]
			rows += fmt.Sprintf("| %s | %s | %s | %s | %.2f | %.2f |\n", load.name, direct, proxy, relay, relay.perSecond/proxy.perSecond, relay.perSecond/direct.perSecond)
		})
	}
	fmt.Print(rows)
}

func (r result) String() string {
	text := fmt.Sprintf("%.0fk/s", r.perSecond/1000)
	if r.p99 > 0 {
		text += fmt.Sprintf(", p99 %.2f ms", float64(r.p99)/float64(time.Millisecond))
	}
	return text
}
