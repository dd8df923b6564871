package tally

import (
	"bytes"
	"cmp"
	"slices"

	"example.com/memcached-operator/internal/contract/stats"
)

// A table counts requests by name. When it is full, it forgets all but the best of each ranking. So its counts
// are never too high, and a name that has a fair share of the requests outgrows the rare ones before the table is full again.
type table struct {
	capacity, keep int
	rankings       []ranking
	tallies        map[string]*stats.Tally
}

// A ranking gives a score. A name that scores 0 is not kept for it.
type ranking func(*stats.Tally) int64

func byRequests(t *stats.Tally) int64 { return t.Total() }
func bySize(t *stats.Tally) int64     { return t.Largest }
func byRefusals(t *stats.Tally) int64 { return t.FailedWrites }

func (t *table) count(name []byte, e *stats.Event) {
	tally := t.tallies[string(name)]
	if tally == nil {
		if t.tallies == nil || len(t.tallies) >= t.capacity {
			t.prune()
		}
		tally = new(stats.Tally)
		t.tallies[string(name)] = tally
	}
	tally.Count(e)
}

func (t *table) prune() {
	type scored struct {
		name  string
		score int64
	}
	kept, all := make(map[string]*stats.Tally, len(t.tallies)), make([]scored, 0, len(t.tallies))
	for _, rank := range t.rankings {
		all = all[:0]
		for name, tally := range t.tallies {
			if score := rank(tally); score > 0 {
				all = append(all, scored{name, score})
			}
		}
		slices.SortFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
		for _, best := range all[:min(t.keep, len(all))] {
			kept[best.name] = t.tallies[best.name]
		}
	}
	t.tallies = kept
}

// best has the busiest first.
func (t *table) best() []stats.Tally {
	t.prune()
	best := make([]stats.Tally, 0, len(t.tallies))
	for name, tally := range t.tallies {
		named := *tally
		named.Name = []byte(name)
		best = append(best, named)
	}
	slices.SortFunc(best, func(a, b stats.Tally) int {
		return cmp.Or(cmp.Compare(b.Total(), a.Total()), bytes.Compare(a.Name, b.Name))
	})
	return best
}
