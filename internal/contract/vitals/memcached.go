package vitals

import "example.com/memcached-operator/internal/contract/stats"

const (
	// OldestStat, in the reply to OldestCommand, is the last second whose items memcached has flushed.
	OldestCommand, OldestStat = "stats settings", "oldest"
	// clockAtStart is what the clock of OldestStat reads at an uptime of 0.
	clockAtStart = 60
	// Full is in what a memcached answers to one connection too many.
	Full = "Too many open connections"
)

// OfMemcached is what a memcached with no relay can tell of what a relay would.
func OfMemcached(counters stats.Counters, oldest int64) Report {
	report := Report{
		UptimeSeconds: counters.UptimeSeconds, Connections: max(counters.Connections-1, 0),
		Errors: map[string]int64{OverLimit: counters.Rejected},
	}
	// A flush with a delay counts from when it takes effect.
	if ago := counters.UptimeSeconds + clockAtStart - oldest; counters.Flushes > 0 && oldest > 0 && ago >= 0 {
		report.Flushes = Flushes{Count: counters.Flushes, SecondsAgo: max(ago-1, 0)}
	}
	return report
}
