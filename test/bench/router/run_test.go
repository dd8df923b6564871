//go:build bench

package router

import (
	"cmp"
	"flag"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/test/bench/process"
)

var (
	rounds = flag.Int("rounds", 7, "how often each setup runs each load")
	runFor = flag.Duration("run-for", time.Second, "the length of one run")
)

// A result is one run. All but the latencies, which are those of a whole batch, is by request.
type result struct {
	perSecond float64
	p50, p99  time.Duration
	// between and memcached are CPU time.
	between, memcached time.Duration
	// switches are those of the processes between.
	switches float64
}

func (l load) run(b *testing.B, s *setup, length time.Duration) result {
	return l.runBeside(b, s, length, func() {})
}

// runBeside calls meanwhile once the clients have begun.
func (l load) runBeside(b *testing.B, s *setup, length time.Duration, meanwhile func()) result {
	var (
		running   sync.WaitGroup
		begin     = make(chan struct{})
		start     time.Time
		latencies = make([][]time.Duration, l.clients)
	)
	for i := range l.clients {
		c, batches := s.connect(b), l.batches(s, i)
		defer c.close()
		require.NoError(b, c.do(batches[0]), s.name)
		running.Go(func() {
			<-begin
			for n, sent := 0, l.awaitTurn(start, i, start); sent.Sub(start) < length; n++ {
				if err := c.do(batches[(i+n)%len(batches)]); err != nil {
					assert.NoError(b, err, s.name)
					return
				}
				now := time.Now()
				latencies[i] = append(latencies[i], now.Sub(sent))
				sent = l.awaitTurn(start, i+(n+1)*l.clients, now)
			}
		})
	}

	switches, between, memcached := process.Switches(b, s.between...), process.CPU(b, s.between...), process.CPU(b, s.memcacheds...)
	start = time.Now()
	close(begin)
	meanwhile()
	running.Wait()
	elapsed := time.Since(start)
	between, memcached = process.CPU(b, s.between...)-between, process.CPU(b, s.memcacheds...)-memcached
	switches = process.Switches(b, s.between...) - switches

	all := slices.Concat(latencies...)
	require.NotEmpty(b, all)
	slices.Sort(all)
	requests := len(all) * l.depth
	return result{
		perSecond: float64(requests) / elapsed.Seconds(), p50: all[len(all)/2], p99: all[len(all)*99/100],
		between: between / time.Duration(requests), memcached: memcached / time.Duration(requests), switches: switches / float64(requests),
	}
}

// awaitTurn returns the time from which a batch's latency counts. At a fixed rate, a batch that is
// overdue because the last was slow counts from when it was due, so that a stall is not seen only once.
func (l load) awaitTurn(start time.Time, batch int, now time.Time) time.Time {
	if l.rate == 0 {
		return now
	}
	due := start.Add(time.Duration(batch) * time.Second / time.Duration(l.rate))
	if !due.After(now) {
		return due
	}
	time.Sleep(due.Sub(now))
	return time.Now()
}

// systemCalls takes a run of its own, and is NaN if they cannot be counted.
func (l load) systemCalls(b *testing.B, s *setup) float64 {
	var perSecond float64
	var counted bool
	r := l.runBeside(b, s, *runFor, func() { perSecond, counted = process.SystemCalls(*runFor/2, s.between...) })
	if !counted {
		b.Log("system calls were NOT counted: that needs perf, and the right to trace")
		return math.NaN()
	}
	return perSecond / r.perSecond
}

// A series is one setup's results, by round.
type series []result

// alternate has the setups take turns, so that a slow spell of the machine falls on all of them.
func (l load) alternate(b *testing.B, setups []*setup) []series {
	all := make([]series, len(setups))
	for range *rounds {
		for i, s := range setups {
			all[i] = append(all[i], process.Undisturbed(b, func() result { return l.run(b, s, *runFor) }))
		}
	}
	return all
}

// median is the run with the middle rate or, at a fixed rate, the middle p99.
func (l load) median(s series) result {
	return slices.SortedFunc(slices.Values(s), func(a, b result) int {
		if l.rate > 0 {
			return cmp.Compare(a.p99, b.p99)
		}
		return cmp.Compare(a.perSecond, b.perSecond)
	})[len(s)/2]
}

func (l load) medians(b *testing.B, setups []*setup) (middle []result) {
	for _, s := range l.alternate(b, setups) {
		middle = append(middle, l.median(s))
	}
	return middle
}
