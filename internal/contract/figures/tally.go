package figures

import (
	"cmp"
	"math"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
)

// fewestPeriods of the scheduler, each a tenth of a second, say anything about throttling.
const fewestPeriods = 5

// A tally is Figures with what it takes to add them up.
type tally struct {
	cachev1alpha1.Figures
	latency stats.Histogram
	evicted stats.Change
}

// readings gives the two ends of a source's sample. With no earlier reading nothing has changed, and after a restart all has.
func (s Source) readings() (before, after Reading) {
	after = *cmp.Or(s.After, &Reading{})
	before = *cmp.Or(s.Before, &after)
	if after.Vitals.UptimeSeconds < before.Vitals.UptimeSeconds {
		before.Vitals = Reading{}.Vitals
	}
	if after.Counters.UptimeSeconds < before.Counters.UptimeSeconds {
		before.Counters = stats.Counters{}
	}
	return before, after
}

// podTally has what members and routers both tell.
func podTally(cache *cachev1alpha1.Memcached, kind string, s Source) (t tally) {
	before, after := s.readings()
	was, is := before.Vitals, after.Vitals
	t.Kind, t.Name, t.Error = kind, s.Name, s.Error
	t.Connections, t.UptimeSeconds = is.Connections, is.UptimeSeconds
	if s.Full {
		t.Connections = int64(cache.Spec.MaxConnections)
	}
	for cause, count := range is.Errors {
		// A pod does not get to choose what is written to the status.
		if _, known := causes[cause]; known {
			t.addErrors(cause, count-was.Errors[cause])
		}
	}
	if periods := is.CPU.Periods - was.CPU.Periods; periods >= fewestPeriods {
		t.ThrottledPercent = percent(float64(is.CPU.Throttled-was.CPU.Throttled), float64(periods))
	}
	return t
}

// routerTally also adds the router's requests to byMember.
func routerTally(cache *cachev1alpha1.Memcached, s Source, byMember map[string]stats.Requests) tally {
	t := podTally(cache, cachev1alpha1.FiguresOfRouter, s)
	before, after := s.readings()
	for ordinal, requests := range after.Vitals.Members {
		requests.Add(before.Vitals.Members[ordinal], -1)
		t.addRequests(requests)
		name := naming.MemberName(cache.Name, ordinal)
		requests.Add(byMember[name], 1)
		byMember[name] = requests
	}
	return t
}

func memberTally(cache *cachev1alpha1.Memcached, s Source) tally {
	t := podTally(cache, cachev1alpha1.FiguresOfMember, s)
	before, after := s.readings()
	was, is := before.Counters, after.Counters
	t.UsedBytes, t.LimitBytes, t.UptimeSeconds = is.UsedBytes(), is.LimitBytes, is.UptimeSeconds
	for _, class := range is.Classes {
		t.Items += class.Items
	}
	// There are no counts for a sample in which somebody has reset them.
	if change, ok := is.Since(was); ok {
		t.evicted, t.Reads, t.Hits, t.Writes = change, change.Hits+change.Misses, change.Hits, max(is.Writes-was.Writes, 0)
		t.addErrors(stats.TooLarge.String(), is.TooLarge-was.TooLarge)
		t.addErrors(stats.OutOfMemory.String(), is.NoMemory-was.NoMemory)
	}
	return t
}

func (t *tally) addErrors(cause string, count int64) {
	if count <= 0 {
		return
	}
	if t.Errors == nil {
		t.Errors = map[string]int64{}
	}
	t.Errors[cause] += count
}

// addRequests counts a read that failed as its client sees it, which is as a miss.
func (t *tally) addRequests(r stats.Requests) {
	t.Reads, t.Hits, t.Writes = t.Reads+r.Hits+r.Misses+r.FailedReads, t.Hits+r.Hits, t.Writes+r.Writes+r.FailedWrites
	t.latency.Add(r.Latency, 1)
}

// takeRequests puts the routers' requests for a member in place of those that it counted itself.
func (t *tally) takeRequests(r stats.Requests) {
	t.Reads, t.Hits, t.Writes, t.Connections, t.Errors = 0, 0, 0, 0, nil
	t.addRequests(r)
	t.addErrors(Failed, r.FailedReads+r.FailedWrites)
}

func (t *tally) addClients(other tally) {
	t.Reads, t.Hits, t.Writes, t.Connections = t.Reads+other.Reads, t.Hits+other.Hits, t.Writes+other.Writes, t.Connections+other.Connections
	t.latency.Add(other.latency, 1)
	for cause, count := range other.Errors {
		t.addErrors(cause, count)
	}
}

func (t *tally) addMemory(member tally) {
	if member.LimitBytes == 0 {
		return
	}
	if t.LimitBytes == 0 || member.UptimeSeconds < t.UptimeSeconds {
		t.UptimeSeconds = member.UptimeSeconds
	}
	t.Items, t.UsedBytes, t.LimitBytes = t.Items+member.Items, t.UsedBytes+member.UsedBytes, t.LimitBytes+member.LimitBytes
	t.evicted = t.evicted.Plus(member.evicted)
}

func (t *tally) figures() cachev1alpha1.Figures {
	f := t.Figures
	f.P50Microseconds, f.P99Microseconds = t.latency.Quantile(0.5).Microseconds(), t.latency.Quantile(0.99).Microseconds()
	f.Evictions, f.EvictedAgeSeconds = t.evicted.Evictions, int64(math.Round(t.evicted.EvictedAgeSeconds()))
	f.EvictedUnreadPercent = percent(t.evicted.EvictedUnreadBytes, t.evicted.EvictedBytes)
	return f
}
