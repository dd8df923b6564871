package findings

import (
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/vitals"
)

// repeatAfter is how often a run of refusals is told of again while it lasts.
const repeatAfter = 10 * time.Minute

// Traces are the findings that deserve an Event, when a cache's traffic has replaced last, which may be nil.
// That is the only memory, so a restarted operator repeats nothing.
func Traces(cache *cachev1alpha1.Memcached, last *cachev1alpha1.Traffic) (all []cachev1alpha1.Finding) {
	next := cache.Status.Traffic
	is := evidenceOf(cache, next.Time.Time)
	earlier := *cache
	earlier.Status.Traffic = last
	was := evidenceOf(&earlier, next.Time.Time)

	flush, known := figures.IncidentOf(next, figures.Flush), figures.IncidentOf(last, figures.Flush)
	if flush != nil && (known == nil || flush.Count != known.Count || !flush.Since.Equal(&known.Since)) {
		all = append(all, is.flushFinding(flush))
	}
	for _, refusal := range []struct {
		check  rule
		causes []string
	}{
		{handshakesFailed, []string{vitals.BadHandshake}},
		{loginsRefused, []string{vitals.WrongLogin, vitals.NoLogin}},
		{connectionsRefused, []string{vitals.OverLimit}},
	} {
		f := refusal.check(is)
		if f.Reason != "" && (refusal.check(was).Reason == "" || repeats(next, refusal.causes) > repeats(last, refusal.causes)) {
			all = append(all, f)
		}
	}
	return all
}

// repeats counts the times that repeatAfter has passed during the longest run of some causes.
func repeats(traffic *cachev1alpha1.Traffic, causes []string) (most int) {
	for _, cause := range causes {
		if run := figures.IncidentOf(traffic, cause); run != nil {
			most = max(most, int(run.Last.Sub(run.Since.Time)/repeatAfter))
		}
	}
	return most
}
