package plugin

import (
	"bytes"
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

const (
	// A prefix gets a row of its own with this share of the requests, and one within another prefix with this share of that one's too.
	// Below fewRequests it does not, since in a quiet cache every key has a large share.
	leastShare, leastInnerShare = 0.01, 0.1
	fewRequests                 = 10
	// A row always misses if it has at least fewReads, of which less than this share are hits.
	fewReads, noHits = 20, 0.01
)

// A sampleSum is the pods' samples together, as if each had lasted equally long.
type sampleSum struct {
	seconds           float64
	all               stats.Tally
	prefixes, clients tallies
}

type tallies map[string]*stats.Tally

func (t tallies) add(name string, tally *stats.Tally, factor float64) {
	if t[name] == nil {
		t[name] = &stats.Tally{Name: []byte(name)}
	}
	t[name].Add(tally, factor)
}

func sumSamples(samples []podSample, duration time.Duration) *sampleSum {
	sum := &sampleSum{seconds: duration.Seconds(), prefixes: tallies{}, clients: tallies{}}
	for _, sample := range samples {
		factor := sum.seconds / sample.Seconds
		sum.all.Add(&sample.All, factor)
		for _, prefix := range sample.Prefixes {
			sum.prefixes.add(string(prefix.Name), &prefix, factor)
		}
		for _, client := range sample.Clients {
			sum.clients.add(string(client.Name), &client, factor)
		}
	}
	return sum
}

func (s *sampleSum) top(origins map[netip.Addr]cluster.Origin, rows int) Top {
	return Top{Total: s.row(&s.all), Prefixes: s.byPrefix(rows), Clients: s.byWorkload(origins, rows)}
}

// byPrefix lists the prefixes that matter. It takes a longer prefix's requests out of the row of the shorter.
func (s *sampleSum) byPrefix(most int) []TopRow {
	var chosen []*stats.Tally
	own := tallies{}
	// In this order, a prefix comes after those that it is within.
	for _, name := range slices.Sorted(maps.Keys(s.prefixes)) {
		prefix, outer := s.prefixes[name], longestWithin(chosen, name)
		if !s.matters(prefix, outer) {
			continue
		}
		chosen = append(chosen, prefix)
		own.add(name, prefix, 1)
		if outer != nil {
			own.add(string(outer.Name), prefix, -1)
		}
	}
	rows := s.rows(own, most)
	for i := range rows {
		if rows[i].Name != "" {
			rows[i].PrefixBase64 = []byte(rows[i].Name)
			rows[i].Name = keyText(rows[i].PrefixBase64)
		}
	}
	return rows
}

// longestWithin takes prefixes in sorted order.
func longestWithin(prefixes []*stats.Tally, name string) *stats.Tally {
	for _, prefix := range slices.Backward(prefixes) {
		if bytes.HasPrefix([]byte(name), prefix.Name) {
			return prefix
		}
	}
	return nil
}

func (s *sampleSum) matters(prefix, outer *stats.Tally) bool {
	requests := float64(prefix.Total())
	switch {
	case requests < leastShare*float64(s.all.Total()):
		return false
	case outer == nil:
		return true
	case s.alwaysMisses(outer):
		// Its parts would only repeat that.
		return false
	}
	return s.alwaysMisses(prefix) || requests >= max(fewRequests, leastInnerShare*float64(outer.Total()))
}

func (s *sampleSum) alwaysMisses(t *stats.Tally) bool {
	reads := float64(t.Hits + t.Misses)
	return reads >= max(fewReads, leastShare*float64(s.all.Total())) && float64(t.Hits) < noHits*reads
}

func (s *sampleSum) byWorkload(origins map[netip.Addr]cluster.Origin, most int) []TopRow {
	workloads := tallies{}
	for text, client := range s.clients {
		address, _ := netip.ParseAddr(text)
		workloads.add(workloadName(address, origins[address]), client, 1)
	}
	if len(workloads) == 0 {
		return []TopRow{}
	}
	return s.rows(workloads, most)
}

func workloadName(address netip.Addr, origin cluster.Origin) string {
	if origin.Pod != "" {
		return origin.Namespace + "/" + cmp.Or(origin.Workload, "Pod/"+origin.Pod)
	}
	return clientName(address, origin)
}

func clientName(address netip.Addr, origin cluster.Origin) string {
	if name := (Client{Address: address, Origin: origin}).describe(); name != none || !address.IsValid() {
		return name
	}
	return address.String()
}

// rows has the busiest first, those that always miss whatever their rank, and then the rest as one.
func (s *sampleSum) rows(all tallies, most int) []TopRow {
	rows, rest := []TopRow{}, s.all
	for rank, tally := range slices.SortedFunc(maps.Values(all), func(a, b *stats.Tally) int {
		return cmp.Or(cmp.Compare(b.Total(), a.Total()), bytes.Compare(a.Name, b.Name))
	}) {
		if tally.Total() > 0 && (rank < most || s.alwaysMisses(tally)) {
			rows = append(rows, s.row(tally))
			rest.Add(tally, -1)
		}
	}
	if rest.Total() > 0 {
		rows = append(rows, s.row(&rest))
		rows[len(rows)-1].AlwaysMisses = false
	}
	return rows
}

func (s *sampleSum) row(t *stats.Tally) TopRow {
	row := TopRow{
		Name: string(t.Name), Share: float64(t.Total()) / float64(max(s.all.Total(), 1)), AlwaysMisses: s.alwaysMisses(t),
		ReadsPerSecond: float64(t.Hits+t.Misses) / s.seconds, WritesPerSecond: float64(t.Writes) / s.seconds,
		ErrorsPerSecond: float64(t.FailedReads+t.FailedWrites) / s.seconds, BytesPerSecond: float64(t.Bytes) / s.seconds,
	}
	if reads := t.Hits + t.Misses; reads > 0 {
		row.HitRate = new(float64(t.Hits) / float64(reads))
	}
	if t.Latency.Count() > 0 {
		row.P50Seconds, row.P99Seconds = new(t.Latency.Quantile(0.5).Seconds()), new(t.Latency.Quantile(0.99).Seconds())
	}
	return row
}
