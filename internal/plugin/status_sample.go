package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// A liveSample is what the plugin has asked of one cache's pods itself.
type liveSample struct {
	figures.Sample
	// activities are the members'.
	activities []string
	// forbidden is a right that the user lacks to ask them, or nil.
	forbidden error
}

// sampleCaches reads each pod twice, the given time apart.
func sampleCaches(ctx context.Context, caches []*cluster.Cache, duration time.Duration) []liveSample {
	type job struct {
		ask    func(context.Context) error
		sample *liveSample
		source *figures.Source
	}
	var jobs []job
	samples := make([]liveSample, len(caches))
	for i, cache := range caches {
		s := &samples[i]
		s.Members, s.Routers = make([]figures.Source, len(cache.Members)), make([]figures.Source, len(cache.Routers))
		s.activities = make([]string, len(cache.Members))
		for at, member := range cache.Members {
			source := &s.Members[at]
			source.Name = member.Name
			jobs = append(jobs, job{func(ctx context.Context) (err error) {
				s.activities[at], err = sampleMember(ctx, cache, member, source, duration)
				return err
			}, s, source})
		}
		for at, pod := range cache.Routers {
			source := &s.Routers[at]
			source.Name = pod.Name
			jobs = append(jobs, job{func(ctx context.Context) error { return samplePod(ctx, pod, source, duration) }, s, source})
		}
	}
	answered := map[*liveSample]time.Duration{}
	for i, err := range askEach(ctx, len(jobs), duration+answerTimeout, func(ctx context.Context, i int) error { return jobs[i].ask(ctx) }) {
		s, source := jobs[i].sample, jobs[i].source
		if err == nil {
			s.Took += source.After.Time.Sub(source.Before.Time)
			answered[s]++
			continue
		}
		source.Before, source.After, source.Error, source.Full = nil, nil, err.Error(), strings.Contains(err.Error(), vitals.Full)
		if _, is := errors.AsType[*cluster.MissingRightError](err); is {
			s.forbidden = err
		}
	}
	for i := range samples {
		// Each pod's sample is longer than was asked by the time of one reading, so the mean stands for all.
		s := &samples[i]
		s.Took, s.End = s.Took/max(answered[s], 1), time.Now()
	}
	return samples
}

func samplePod(ctx context.Context, pod *cluster.Pod, into *figures.Source, duration time.Duration) error {
	into.Pod = pod.Name
	before, err := pod.Reading(ctx)
	if err != nil || !pause.For(ctx, duration) {
		return cmp.Or(err, context.Cause(ctx))
	}
	after, err := pod.Reading(ctx)
	into.Before, into.After = &before, &after
	return err
}

func sampleMember(ctx context.Context, cache *cluster.Cache, member cluster.Member, into *figures.Source, duration time.Duration) (doing string, _ error) {
	serving, err := member.Serving(ctx)
	doing = activity(cache.Memcached, serving)
	if err == nil {
		err = samplePod(ctx, serving.Pod, into, duration)
	}
	if err != nil || cache.Spec.Routed() {
		return doing, err
	}
	into.After.Vitals.Connections = 0
	for _, pod := range member.Pods {
		// Clients stay on an old pod while it forwards. One that has just gone has none.
		open, err := pod.Connections(ctx)
		if err != nil && pod == serving.Pod {
			return doing, err
		}
		into.After.Vitals.Connections += open
	}
	return doing, nil
}

func activity(cache *cachev1alpha1.Memcached, serving cluster.Serving) string {
	own, next := serving.Report, serving.Successor
	switch {
	case next != nil && next.Listed > 0:
		return "handing over: " + copied(next.Items, next.Listed)
	case next != nil:
		return "handing over: " + cmp.Or(next.Reason, "the new pod is starting")
	case own.Refusing != "":
		return "takes no writes: " + own.Refusing
	case own.Slots != nil && own.Slots.Receiving != nil:
		move := own.Slots.Receiving
		return fmt.Sprintf("taking slots from %s: %s", naming.MemberName(cache.Name, move.From), copied(move.Items, move.Listed))
	case own.Slots != nil:
		return fmt.Sprintf("serves %d slots", own.Slots.Serving.Len())
	case own.Outcome == report.Warm:
		return fmt.Sprintf("took over %d items", own.Items)
	case own.Outcome == report.Cold:
		return "started empty: " + own.Reason
	}
	return ""
}

func copied(items, listed int64) string {
	if listed == 0 {
		return "listing keys"
	}
	return fmt.Sprintf("%d of %d items (%s)", min(items, listed), listed, percent(min(1, float64(items)/float64(listed))))
}
