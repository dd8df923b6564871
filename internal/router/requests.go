package router

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/memcached-operator/internal/contract/stats"
)

// Observe implements inspect.Requests.
func (r *router) Observe(ctx context.Context, see func(*stats.Event)) {
	for _, l := range r.loops {
		l.Observe(ctx, see)
	}
}

// Slow implements inspect.Requests.
func (r *router) Slow(ctx context.Context) ([]stats.SlowRequest, error) {
	ctx, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	all := []stats.SlowRequest{}
	for _, l := range r.loops {
		requests, ok := l.Slow(ctx)
		if !ok {
			return nil, errors.New("an event loop is stuck")
		}
		all = append(all, requests...)
	}
	slices.SortStableFunc(all, func(a, b stats.SlowRequest) int { return cmp.Compare(a.Age, b.Age) })
	return all[:min(len(all), stats.SlowKept)], nil
}
