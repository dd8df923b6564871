package replication

import (
	"context"

	"example.com/memcached-operator/internal/contract/slots"
)

// Barrier returns when no value that was fetched before the call can still reach a replica, or ctx ends.
// It gives the slots for which it could not make sure of that.
func (p *Primary) Barrier(ctx context.Context) (unsure slots.Set) {
	for _, s := range p.view.Load().streams {
		waiting, cancel := context.WithCancel(ctx)
		stop := context.AfterFunc(s.running, cancel)
		if s.backlog.Barrier(waiting) != nil {
			s.locked(func() { unsure = unsure.Union(slotsOf(s.parts)) })
		}
		stop()
		cancel()
	}
	return unsure
}
