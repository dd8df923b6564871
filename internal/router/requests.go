package router

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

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

// items leaves a trace of a delete, without the prefix: whoever may read logs may not see keys.
func (r *router) items(ctx context.Context, request stats.ItemsRequest, report func(stats.Progress)) error {
	var deleted atomic.Int64
	err := r.Items(ctx, request, func(progress stats.Progress) {
		deleted.Add(progress.Deleted)
		report(progress)
	})
	if request.Delete {
		r.config.Log.Info("deleted the items of a prefix", "items", deleted.Load(), "finished", err == nil)
	}
	return err
}
