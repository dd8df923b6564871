package stats

import "time"

// firstBucket is the bound of a Latency's first bucket.
const firstBucket = 125 * time.Microsecond

// Latency counts requests by how long they took. Each bucket's bound is twice the one before, and the last has none.
type Latency [16]int64

// Plus adds two histograms up.
func (l Latency) Plus(other Latency) Latency {
	for i, n := range other {
		l[i] += n
	}
	return l
}

// Since leaves the requests that an earlier reading did not have.
func (l Latency) Since(before Latency) Latency {
	for i, n := range before {
		l[i] = max(l[i]-n, 0)
	}
	return l
}

// Quantile interpolates within a bucket as Prometheus does, so that the dashboard shows the same. It is 0 with no requests.
func (l Latency) Quantile(q float64) time.Duration {
	var total int64
	for _, n := range l {
		total += n
	}
	if total == 0 {
		return 0
	}
	rank, lower := q*float64(total), time.Duration(0)
	for i, n := range l[:len(l)-1] {
		upper := firstBucket << i
		if n > 0 && rank <= float64(n) {
			return lower + time.Duration(float64(upper-lower)*rank/float64(n))
		}
		rank, lower = rank-float64(n), upper
	}
	return lower
}
