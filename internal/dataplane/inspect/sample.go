package inspect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/tally"
)

// samplesAtOnce bounds the memory of the samples together.
const samplesAtOnce = 4

// Requests are those that pass through a router.
type Requests interface {
	// Observe shows see a sample of them until ctx ends. It does not wait.
	Observe(ctx context.Context, see func(*stats.Event))
	// Slow has the latest first.
	Slow(ctx context.Context) ([]stats.SlowRequest, error)
}

func (i *inspector) sample(r *http.Request) (stats.Sample, error) {
	by := stats.Grouping(r.URL.Query().Get(stats.GroupingParameter))
	duration, err := time.ParseDuration(r.URL.Query().Get(stats.DurationParameter))
	switch {
	case err != nil || duration <= 0 || duration > stats.LongestSample:
		return stats.Sample{}, fmt.Errorf("%s must be above 0 and at most %s", stats.DurationParameter, stats.LongestSample)
	case by != stats.ByKey && by != stats.ByPrefix:
		return stats.Sample{}, fmt.Errorf("%s must be %s or %s", stats.GroupingParameter, stats.ByKey, stats.ByPrefix)
	}
	defer i.samples.Add(-1)
	if i.samples.Add(1) > samplesAtOnce {
		return stats.Sample{}, errors.New("too many samples are being taken: try again within a minute")
	}
	ctx, cancel := context.WithTimeout(r.Context(), duration)
	defer cancel()
	if i.Requests != nil {
		counter := tally.New(by)
		i.Requests.Observe(ctx, counter.Count)
		<-ctx.Done()
		return counter.Sample(), nil
	}
	conn, err := i.open(ctx)
	if err != nil {
		return stats.Sample{}, err
	}
	return conn.Sample(ctx, by)
}
