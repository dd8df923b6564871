package stats

import (
	"math"
	"math/bits"
	"time"
)

// FirstBucket is the bound of a Histogram's first bucket. Each of the others has twice the one before, and the last has none.
const FirstBucket = 125 * time.Microsecond

// A Histogram counts durations.
type Histogram struct {
	Buckets [16]int64 `json:"buckets"`
	Seconds float64   `json:"seconds"`
}

// Observe counts a duration n times.
func (h *Histogram) Observe(d time.Duration, n int64) {
	h.Buckets[min(bits.Len64(uint64(max(d-1, 0)/FirstBucket)), len(h.Buckets)-1)] += n
	h.Seconds += float64(int64(d)*n) * 1e-9
}

// Add adds another's counts, times a factor. With -1 it takes an earlier reading off.
func (h *Histogram) Add(other Histogram, factor float64) {
	for i, n := range other.Buckets {
		h.Buckets[i] = addScaled(h.Buckets[i], n, factor)
	}
	h.Seconds = max(h.Seconds+other.Seconds*factor, 0)
}

// Count is how many durations there were.
func (h *Histogram) Count() (total int64) {
	for _, n := range h.Buckets {
		total += n
	}
	return total
}

// Quantile interpolates within a bucket, as Prometheus does. It is 0 if nothing was counted.
func (h *Histogram) Quantile(q float64) time.Duration {
	rank, lower := q*float64(h.Count()), time.Duration(0)
	for i, n := range h.Buckets[:len(h.Buckets)-1] {
		upper := FirstBucket << i
		if rank <= float64(n) {
			return lower + time.Duration(float64(upper-lower)*rank/float64(max(n, 1)))
		}
		rank, lower = rank-float64(n), upper
	}
	return lower
}

// addScaled never goes below zero.
func addScaled(to, n int64, factor float64) int64 {
	return max(to+int64(math.Round(float64(n)*factor)), 0)
}
