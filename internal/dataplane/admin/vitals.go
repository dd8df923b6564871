package admin

import (
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

// Vitals are those of a memcached that has no relay, and has just given these counters.
func (c *Conn) Vitals(counters stats.Counters) (vitals.Report, error) {
	oldest, err := c.Stat(vitals.OldestCommand, vitals.OldestStat)
	return vitals.OfMemcached(counters, oldest), err
}
