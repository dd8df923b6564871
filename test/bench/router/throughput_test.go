//go:build bench

package router

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/memcached-operator/internal/testing/secrettest"
)

const mediumSize, largeSize = 10 << 10, 500 << 10

var (
	loads = []load{
		{name: "gets, 1 connection", clients: 1, depth: 1, keys: 1},
		{name: "gets, 32 connections", clients: 32, depth: 1, keys: 1},
		{name: "9 gets to 1 set, 32 connections", clients: 32, depth: 1, keys: 1, setEvery: 10},
		{name: "gets of 100 keys, 8 connections", clients: 8, depth: 1, keys: 100},
		{name: "gets 64 deep, 8 connections", clients: 8, depth: 64, keys: 1},
		{name: "gets, 1,000 connections", clients: 1000, depth: 1, keys: 1},
	}
	largeLoads = []load{
		{name: "9:1 of 10 KiB, 32 connections", clients: 32, depth: 1, keys: 1, setEvery: 10, size: mediumSize},
		{name: "9:1 of 500 KiB, 8 connections", clients: 8, depth: 1, keys: 1, setEvery: 10, size: largeSize},
	}
	securedLoad = load{name: "9:1 with TLS, 32 connections", clients: 32, depth: 1, keys: 1, setEvery: 10}
	steadyLoad  = load{name: "9:1 at 5,000 a second, 32 connections", clients: 32, depth: 1, keys: 1, setEvery: 10, rate: 5000}
)

// A comparison is one load on clients that shard, on the other proxies, and last on the router.
type comparison struct {
	load
	setups []*setup
	runs   []series
}

// A spread is the median of some figures, with the least and the most.
type spread struct{ median, least, most float64 }

func spreadOf(figures []float64) spread {
	slices.Sort(figures)
	return spread{figures[len(figures)/2], figures[0], figures[len(figures)-1]}
}

func (s spread) String() string { return fmt.Sprintf("%.2f (%.2f to %.2f)", s.median, s.least, s.most) }

// lead is the router's rate over that of the proxy with the better median, round by round.
func (c comparison) lead() spread {
	ours, better := c.runs[len(c.runs)-1], c.runs[1]
	for _, other := range c.runs[2 : len(c.runs)-1] {
		if c.median(other).perSecond > c.median(better).perSecond {
			better = other
		}
	}
	var ratios []float64
	for round := range ours {
		ratios = append(ratios, ours[round].perSecond/better[round].perSecond)
	}
	return spreadOf(ratios)
}

// row has a cell for each name, which is empty if no setup has that name.
func (c comparison) row(names []string, cell func(*setup, series) string) string {
	text := "| " + c.name + " |"
	for _, name := range names {
		if i := slices.IndexFunc(c.setups, func(s *setup) bool { return s.name == name }); i >= 0 {
			text += " " + cell(c.setups[i], c.runs[i])
		}
		text += " |"
	}
	return text
}

func (c comparison) rate(_ *setup, runs series) string {
	return fmt.Sprintf("%.1fk/s", c.median(runs).perSecond/1000)
}

func (c comparison) latency(_ *setup, runs series) string {
	var p99 []float64
	for _, r := range runs {
		p99 = append(p99, r.p99.Seconds()*1e3)
	}
	return fmt.Sprintf("p50 %.2f, p99 %s ms", c.median(runs).p50.Seconds()*1e3, spreadOf(p99))
}

func (c comparison) cost(b *testing.B) func(*setup, series) string {
	return func(s *setup, runs series) string {
		r := c.median(runs)
		microseconds := func(d time.Duration) float64 { return d.Seconds() * 1e6 }
		return fmt.Sprintf("%.1f + %.1f µs, %.2f, %.2f", microseconds(r.between), microseconds(r.memcached), c.systemCalls(b, s), r.switches)
	}
}

func BenchmarkThroughput(b *testing.B) {
	plain := []*setup{startDirect(b, nil), startTwemproxy(b), startBuiltInProxy(b, nil), startRouter(b, nil)}
	// twemproxy has no TLS.
	certificate := new(secrettest.NewCertificate(b))
	secured := []*setup{startDirect(b, certificate), startBuiltInProxy(b, certificate), startRouter(b, certificate)}
	var names []string
	for _, s := range plain {
		names = append(names, s.fill(b, mediumSize, largeSize).name)
	}
	for _, s := range secured {
		s.fill(b)
	}

	var (
		charted              []comparison
		speed, latency, cost string
	)
	for _, l := range slices.Concat(loads, largeLoads, []load{securedLoad, steadyLoad}) {
		b.Run(l.name, func(b *testing.B) {
			c := comparison{load: l, setups: plain}
			if l == securedLoad {
				c.setups = secured
			}
			c.runs = l.alternate(b, c.setups)
			cost += c.row(names[1:], c.cost(b)) + "\n"
			if l.rate > 0 {
				latency += c.row(names, c.latency) + "\n"
				return
			}
			speed, charted = speed+fmt.Sprintf("%s %s |\n", c.row(names, c.rate), c.lead()), append(charted, c)
		})
	}
	fmt.Print(tableHead(append(names, "Router / better proxy")), speed, tableHead(names), latency,
		"\nFor each request, the CPU time of the proxies + that of memcached, and the proxies' system calls and context switches:\n", tableHead(names[1:]), cost)
	drawChart(b, charted)
}

func tableHead(columns []string) string {
	head, rule := "\n| Load |", "\n|---|"
	for _, column := range columns {
		head, rule = head+" "+column+" |", rule+"---|"
	}
	return head + rule + "\n"
}
