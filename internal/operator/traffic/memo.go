package traffic

import (
	"math"
	"time"

	"k8s.io/apimachinery/pkg/types"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
)

const (
	// usualOver is the time over which the usual hit rate follows the present one.
	usualOver = 30 * time.Minute
	// fewestReads say anything about a hit rate.
	fewestReads = 20
)

// A memo is what is remembered of one cache. Losing it loses one sample, and the errors that were yet to be written.
type memo struct {
	cache types.UID
	// readings are the latest that each pod gave, by its name, and readAt is when the pods were last asked.
	readings map[string]*figures.Reading
	readAt   time.Time
	// traffic is the latest, whether or not it was written.
	traffic *cachev1alpha1.Traffic
	// usualHitPercent is the traffic's, before it is rounded.
	usualHitPercent float64
}

func newMemo(cache *cachev1alpha1.Memcached) *memo {
	m := &memo{cache: cache.UID, traffic: cache.Status.Traffic}
	if m.traffic != nil {
		m.usualHitPercent = float64(m.traffic.UsualHitPercent)
	}
	return m
}

// baseline is the reading from which a pod's present one counts: its last, or nothing at all if it has started since.
func (m *memo) baseline(pod string, present *figures.Reading) *figures.Reading {
	if last := m.readings[pod]; last != nil || m.readAt.IsZero() {
		return last
	}
	// A pod may run for a while before it is listed as running.
	const slack = 30 * time.Second
	if uptime := time.Duration(max(present.Vitals.UptimeSeconds, present.Counters.UptimeSeconds)) * time.Second; uptime <= present.Time.Sub(m.readAt)+slack {
		return &figures.Reading{}
	}
	return nil
}

func (m *memo) advance(cache *cachev1alpha1.Memcached, sample figures.Sample) {
	m.traffic = figures.Of(cache, m.traffic, sample)
	if total := figures.Total(m.traffic); total.Reads >= fewestReads {
		weight := min(sample.Took.Seconds()/usualOver.Seconds(), 1)
		if m.usualHitPercent == 0 {
			weight = 1
		}
		m.usualHitPercent += weight * (100*float64(total.Hits)/float64(total.Reads) - m.usualHitPercent)
	}
	m.traffic.UsualHitPercent = int32(math.Round(m.usualHitPercent))
}
