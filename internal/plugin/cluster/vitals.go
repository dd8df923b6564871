package cluster

import (
	"context"
	"errors"
	"time"

	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/vitals"
)

// Reading is what a member's pod or a router has counted so far.
func (p *Pod) Reading(ctx context.Context) (reading figures.Reading, err error) {
	if p.Labels[naming.MemberLabel] != "" {
		reading.Counters, err = p.Counters(ctx)
	}
	switch {
	case err != nil:
	case p.hasRelay():
		reading.Vitals, err = decode[vitals.Report](p.public(ctx, vitals.Path))
		if errors.Is(err, errOldRelay) {
			reading.Vitals.Connections, err = p.Connections(ctx)
		}
	default:
		reading.Vitals, err = p.memcached.Vitals(reading.Counters)
	}
	reading.Time = time.Now()
	return reading, err
}
