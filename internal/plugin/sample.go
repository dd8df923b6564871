package plugin

import (
	"context"
	"errors"
	"time"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

var errNoRouter = errors.New("no router is running")

// A podSample is that of one router, or of one member.
type podSample struct {
	stats.Sample
	// member is empty for a router.
	member string
	// undivided says that the hits include the misses.
	undivided bool
}

// sampleRequests asks the routers, which also see what they refuse, or else the members. It shares no connection with other questions.
// It gives no samples if nobody answered, and an error if anybody did not.
func sampleRequests(ctx context.Context, cache *cluster.Cache, by stats.Grouping, duration time.Duration) ([]podSample, []Failure, error) {
	if !cache.Spec.Routed() {
		return sampleMembers(ctx, cache, by, duration)
	}
	if len(cache.Routers) == 0 {
		return nil, nil, errNoRouter
	}
	samples := make([]podSample, len(cache.Routers))
	errs := askEach(ctx, len(samples), duration+answerTimeout, func(ctx context.Context, i int) (err error) {
		samples[i].Sample, err = cache.Routers[i].Again().Sample(ctx, by, duration)
		return err
	})
	if by == stats.ByKey && cluster.TooOld(errors.Join(errs...)) {
		return sampleMembers(ctx, cache, by, duration)
	}
	return answered(samples, errs, routerNames(cache))
}

func sampleMembers(ctx context.Context, cache *cluster.Cache, by stats.Grouping, duration time.Duration) ([]podSample, []Failure, error) {
	samples := make([]podSample, len(cache.Members))
	errs := askEach(ctx, len(samples), duration+answerTimeout, func(ctx context.Context, i int) error {
		sample := &samples[i]
		sample.member = cache.Members[i].Name
		serving, err := cache.Members[i].Again().Serving(ctx)
		if err != nil {
			return err
		}
		sample.Sample, err = serving.Sample(ctx, by, duration)
		if by == stats.ByKey && cluster.TooOld(err) {
			sample.undivided = true
			sample.Sample, err = serving.SampleOfOldRelay(ctx, duration)
		}
		return err
	})
	return answered(samples, errs, memberNames(cache))
}

func answered(samples []podSample, errs []error, name func(int) string) (good []podSample, _ []Failure, _ error) {
	for i, sample := range samples {
		if errs[i] == nil && sample.Seconds > 0 {
			good = append(good, sample)
		}
	}
	failures, err := failuresOf("sample", errs, name)
	return good, failures, err
}

func routerNames(cache *cluster.Cache) func(int) string {
	return func(i int) string { return cache.Routers[i].Name }
}

// memberName is empty for stats.UnknownMember.
func memberName(cache string, ordinal int) string {
	if ordinal == stats.UnknownMember {
		return ""
	}
	return naming.MemberName(cache, ordinal)
}
