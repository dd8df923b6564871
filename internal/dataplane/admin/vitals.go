package admin

import (
	"errors"
	"strings"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

// clockAtStart is what the clock by which memcached dates a flush reads at an uptime of 0.
const clockAtStart = 60

// Vitals is what a memcached with no relay can tell of what a relay would, given its Counters.
func (c *Conn) Vitals(counters stats.Counters) (vitals.Report, error) {
	report := vitals.Report{
		UptimeSeconds: counters.UptimeSeconds, Connections: max(counters.Connections-1, 0),
		Errors: map[string]int64{vitals.OverLimit: counters.Rejected},
	}
	if counters.Flushes == 0 {
		return report, nil
	}
	// This is the last second whose items are flushed. With a delay, it is still to come.
	oldest, err := c.Stat("stats settings", "oldest")
	ago := counters.UptimeSeconds + clockAtStart - oldest
	if err == nil && oldest > 0 && ago >= 0 {
		report.Flushes = vitals.Flushes{Count: counters.Flushes, SecondsAgo: max(ago-1, 0)}
	}
	return report, err
}

// AtConnectionLimit reports whether an error is memcached's refusal of one more connection.
func AtConnectionLimit(err error) bool {
	refusal, is := errors.AsType[*ReplyError](err)
	return is && strings.Contains(refusal.Reply, "Too many open connections")
}
