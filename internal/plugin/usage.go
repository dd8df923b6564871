package plugin

import (
	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
)

// Requests are what clients asked of a member, a router or a whole cache during a sample.
type Requests struct {
	Connections     int64   `json:"connections"`
	ReadsPerSecond  float64 `json:"readsPerSecond"`
	WritesPerSecond float64 `json:"writesPerSecond"`
	// HitRate is from 0 to 1, and absent if nothing was read.
	HitRate *float64 `json:"hitRate,omitempty"`
	// ErrorsPerSecond are by cause.
	ErrorsPerSecond map[string]float64 `json:"errorsPerSecond,omitempty"`
	// P50Microseconds and P99Microseconds are absent unless a router has timed some request.
	P50Microseconds int64 `json:"p50Microseconds,omitempty"`
	P99Microseconds int64 `json:"p99Microseconds,omitempty"`
	// ThrottledPercent is how often the relay or router ran into its CPU limit.
	ThrottledPercent int32 `json:"throttledPercent,omitempty"`
}

// Usage is what one memcached, or all of a cache's, did during a sample.
type Usage struct {
	Requests
	UsedBytes  int64 `json:"usedBytes"`
	LimitBytes int64 `json:"limitBytes"`
	Items      int64 `json:"items"`
	// UptimeSeconds is the least, in a total.
	UptimeSeconds      int64   `json:"uptimeSeconds"`
	EvictionsPerSecond float64 `json:"evictionsPerSecond"`
	// EvictedAgeSeconds is how long the evicted items had gone unused, and absent if there were none.
	EvictedAgeSeconds *float64 `json:"evictedAgeSeconds,omitempty"`
}

func requestsOf(traffic *cachev1alpha1.Traffic, f cachev1alpha1.Figures) Requests {
	r := Requests{
		Connections: f.Connections, ReadsPerSecond: figures.PerSecond(traffic, f.Reads), WritesPerSecond: figures.PerSecond(traffic, f.Writes),
		P50Microseconds: f.P50Microseconds, P99Microseconds: f.P99Microseconds, ThrottledPercent: f.ThrottledPercent, ErrorsPerSecond: map[string]float64{},
	}
	if f.Reads > 0 {
		r.HitRate = new(float64(f.Hits) / float64(f.Reads))
	}
	for cause, count := range f.Errors {
		r.ErrorsPerSecond[cause] = figures.PerSecond(traffic, count)
	}
	return r
}

// usageOf is nil if no memcached answered.
func usageOf(traffic *cachev1alpha1.Traffic, f cachev1alpha1.Figures) *Usage {
	if f.LimitBytes == 0 {
		return nil
	}
	u := &Usage{
		Requests: requestsOf(traffic, f), UsedBytes: f.UsedBytes, LimitBytes: f.LimitBytes, Items: f.Items,
		UptimeSeconds: f.UptimeSeconds, EvictionsPerSecond: figures.PerSecond(traffic, f.Evictions),
	}
	if f.Evictions > 0 {
		u.EvictedAgeSeconds = new(float64(f.EvictedAgeSeconds))
	}
	return u
}

// fill can pass 1, since memcached gives each slab class a first page whatever its limit.
func (u *Usage) fill() float64 { return float64(u.UsedBytes) / float64(u.LimitBytes) }
