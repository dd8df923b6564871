package traffic

import (
	"slices"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/findings"
)

const (
	// soonest and latest bound the time between two writes of a busy cache's traffic. The first also bounds its Events.
	soonest, latest = time.Minute, 5 * time.Minute
	// muchChanged is the factor by which a rate has to change to be written before its time.
	muchChanged = 2
)

// due says whether next should replace the traffic in a cache's status.
func due(cache *cachev1alpha1.Memcached, next *cachev1alpha1.Traffic, now time.Time) bool {
	stored := cache.Status.Traffic
	if stored != nil && now.Sub(stored.Time.Time) < soonest {
		return false
	}
	renewed := *cache
	renewed.Status.Traffic = next
	sameReason := func(a, b cachev1alpha1.Finding) bool { return a.Reason == b.Reason }
	switch {
	case !slices.EqualFunc(findings.Of(cache, now), findings.Of(&renewed, now), sameReason), incidentsGoOn(stored, next):
		return true
	case figures.Idle(stored):
		return !figures.Idle(next)
	}
	was, is := requestRate(stored), requestRate(next)
	return now.Sub(stored.Time.Time) >= latest || max(was, is) > muchChanged*min(was, is)+1
}

func incidentsGoOn(stored, next *cachev1alpha1.Traffic) bool {
	return slices.ContainsFunc(next.Incidents, func(is cachev1alpha1.Incident) bool {
		was := figures.IncidentOf(stored, is.Cause)
		return was == nil || was.Count != is.Count || !was.Since.Equal(&is.Since)
	})
}

func requestRate(traffic *cachev1alpha1.Traffic) float64 {
	total := figures.Total(traffic)
	return figures.PerSecond(traffic, total.Reads+total.Writes)
}
