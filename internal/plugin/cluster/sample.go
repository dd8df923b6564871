package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
)

// Sample counts the requests that pass through a router, or that a member's memcached serves. Nothing else can be asked of the pod afterwards.
func (p *Pod) Sample(ctx context.Context, by stats.Grouping, duration time.Duration) (stats.Sample, error) {
	if p.hasRelay() {
		// They are counted in the pod, so that only the result crosses the API server.
		path := fmt.Sprintf("%s?%s=%s&%s=%s", stats.SamplePath, stats.GroupingParameter, by, stats.DurationParameter, duration)
		return decode[stats.Sample](p.private(ctx, path))
	}
	sampling, stop := context.WithCancel(ctx)
	defer stop()
	conn, err := p.asClient(sampling)
	if err != nil {
		return stats.Sample{}, err
	}
	defer time.AfterFunc(duration, stop).Stop()
	return conn.Sample(sampling, by)
}

// SampleOfOldRelay samples keys at a member of release 0.2.0, which an upgrade leaves running. That cannot tell a hit from a miss, so all reads are given as hits.
func (p *Pod) SampleOfOldRelay(ctx context.Context, duration time.Duration) (stats.Sample, error) {
	old, err := decode[struct {
		Seconds  float64 `json:"seconds"`
		Requests int64   `json:"requests"`
		Keys     []struct {
			Name   []byte `json:"name"`
			Reads  int64  `json:"reads"`
			Writes int64  `json:"writes"`
			Bytes  int64  `json:"bytes"`
		} `json:"keys"`
	}](p.private(ctx, "/keys?duration="+duration.String()))
	sample := stats.Sample{Seconds: old.Seconds, All: stats.Tally{Requests: stats.Requests{Hits: old.Requests}}}
	for _, key := range old.Keys {
		sample.Keys = append(sample.Keys, stats.Tally{Name: key.Name, Requests: stats.Requests{Hits: key.Reads, Writes: key.Writes}, Largest: key.Bytes})
	}
	return sample, err
}

// TooOld reports whether an error means that the pod is of a release that does not know the question.
func TooOld(err error) bool { return errors.Is(err, errOldRelay) }

// Slow gives a router's latest slow requests.
func (p *Pod) Slow(ctx context.Context) ([]stats.SlowRequest, error) {
	return decode[[]stats.SlowRequest](p.private(ctx, stats.SlowPath))
}

// Again returns the same pod with connections of its own, for another goroutine or after a failure.
func (p *Pod) Again() *Pod {
	return &Pod{Pod: p.Pod, cache: p.cache, forward: p.forward, relay: newRelayClient(p.forward, p.cache.cluster.certificates...)}
}

// Again returns the same member, whose pods have connections of their own.
func (m Member) Again() Member {
	again := Member{Name: m.Name}
	for _, pod := range m.Pods {
		again.Pods = append(again.Pods, pod.Again())
	}
	return again
}
