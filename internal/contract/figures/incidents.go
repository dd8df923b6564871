package figures

import (
	"maps"
	"slices"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

const (
	// Flush is the cause of the incident that is no error.
	Flush = "flush"
	// RunEndsAfter is the pause after which an error begins a new incident.
	RunEndsAfter = 5 * time.Minute
	// forgottenAfter is the age of a flush that is no news, even to a reader that has not heard of it.
	forgottenAfter = time.Hour
	// clockSlack is by how much two readers may differ on the time of one flush.
	clockSlack = 30 * time.Second
)

// causes has each cause of errors in words that follow a number.
var causes = map[string]string{
	vitals.WrongLogin: "wrong logins", vitals.NoLogin: "requests with no login", vitals.BadHandshake: "failed TLS handshakes",
	vitals.OverLimit: "connections over the limit",

	stats.TooLarge.String(): "values too large", stats.OutOfMemory.String(): "values with no room", stats.Malformed.String(): "malformed requests",
	stats.Unsupported.String(): "unsupported commands", stats.NoMember.String(): "requests with no member",
	stats.ConnectionLost.String(): "requests that a member did not answer", stats.MemberError.String(): "other errors of members",
}

// Words say what a cause of errors counts.
func Words(cause string) string {
	if words, known := causes[cause]; known {
		return words
	}
	return cause
}

// IncidentOf is nil if the traffic, which may be nil, has no incident of that cause.
func IncidentOf(traffic *cachev1alpha1.Traffic, cause string) *cachev1alpha1.Incident {
	if traffic == nil {
		return nil
	}
	at := slices.IndexFunc(traffic.Incidents, func(i cachev1alpha1.Incident) bool { return i.Cause == cause })
	if at < 0 {
		return nil
	}
	return &traffic.Incidents[at]
}

func noteErrors(traffic *cachev1alpha1.Traffic, pod string, errors map[string]int64) {
	for _, cause := range slices.Sorted(maps.Keys(errors)) {
		note(traffic, cachev1alpha1.Incident{Cause: cause, Count: errors[cause], Last: traffic.Time, Pod: pod})
	}
}

// noteFlush goes by a flush's time as well as by the count, so that it finds one from before the sample.
// Where clients shard, one flush goes to every member, so the counts are not added up.
func noteFlush(traffic *cachev1alpha1.Traffic, sources []Source, sender func([]byte) string) {
	var (
		known, latest = IncidentOf(traffic, Flush), cachev1alpha1.Incident{Cause: Flush}
		sealed        []byte
	)
	for _, source := range sources {
		before, after := source.readings()
		flushes := after.Vitals.Flushes
		age, count := time.Duration(flushes.SecondsAgo)*time.Second, flushes.Count-before.Vitals.Flushes.Count
		at := second(after.Time.Add(-age))
		unheardOf := flushes.Count > 0 && age < forgottenAfter && (known == nil || at.Sub(known.Last.Time) > clockSlack)
		if count <= 0 && !unheardOf {
			continue
		}
		latest.Count = max(latest.Count, count, 1)
		if at.After(latest.Last.Time) {
			latest.Last, latest.Pod, sealed = at, source.Pod, flushes.Sender
		}
	}
	if sealed != nil && sender != nil {
		latest.Client = sender(sealed)
	}
	if latest.Count > 0 {
		note(traffic, latest)
	}
}

// note adds to the run of an incident's cause, or begins one.
func note(traffic *cachev1alpha1.Traffic, next cachev1alpha1.Incident) {
	next.Since = next.Last
	run := IncidentOf(traffic, next.Cause)
	if run == nil {
		traffic.Incidents = append(traffic.Incidents, next)
		return
	}
	if next.Last.Sub(run.Last.Time) < RunEndsAfter {
		next.Count, next.Since = next.Count+run.Count, run.Since
	}
	*run = next
}
