package admin

import (
	"errors"
	"strings"

	"example.com/memcached-operator/internal/contract/stats"
)

// clockAtStart is what the clock by which memcached dates a flush reads at an uptime of 0.
const clockAtStart = 60

// Traffic is what a memcached with no relay can tell of what a relay would, given its Counters.
func (c *Conn) Traffic(counters stats.Counters) (stats.Traffic, error) {
	traffic := stats.Traffic{
		UptimeSeconds: counters.UptimeSeconds, Connections: max(counters.Connections-1, 0),
		Errors: map[stats.Cause]int64{stats.OverLimit: counters.Rejected},
	}
	if counters.Flushes == 0 {
		return traffic, nil
	}
	// This is the last second whose items are flushed. With a delay, it is still to come.
	oldest, err := c.Stat("stats settings", "oldest")
	ago := counters.UptimeSeconds + clockAtStart - oldest
	if err == nil && oldest > 0 && ago >= 0 {
		traffic.Flushes = stats.Flushes{Count: counters.Flushes, SecondsAgo: max(ago-1, 0)}
	}
	return traffic, err
}

// AtConnectionLimit reports whether an error is memcached's refusal of one more connection.
func AtConnectionLimit(err error) bool {
	refusal, is := errors.AsType[*ReplyError](err)
	return is && strings.Contains(refusal.Reply, "Too many open connections")
}
