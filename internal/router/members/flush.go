package members

import (
	"context"
	"fmt"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/pause"
)

// flushTimeout bounds one pod's flush, which may first have to end a move.
const flushTimeout = time.Minute

// Flush empties every slot at the pod that serves it. It is not enough to flush each pod
// once: a slot could move, with its items, from a pod that is yet to be flushed to one that has been.
// It waits for an unserved slot for twice a hold, which outlasts a failover.
func (t *Tracker) Flush(ctx context.Context) error {
	left, deadline := slots.All(), time.Now().Add(2*t.Hold)
	for {
		left = left.Minus(t.flushOwners(left))
		if left.Empty() {
			return nil
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return fmt.Errorf("%d of %d slots were not flushed, since their members are not serving", left.Len(), slots.Count)
		}
		pause.For(ctx, retryEvery/10)
	}
}

func (t *Tracker) flushOwners(wanted slots.Set) (flushed slots.Set) {
	var (
		calls sync.WaitGroup
		mu    sync.Mutex // guards flushed
	)
	// A pod cannot flush a read-only slot, and each try would empty its other slots again.
	table := t.Table()
	for _, pod := range table.ownersOf(wanted.Minus(table.ReadOnly)) {
		calls.Go(func() {
			ctx, cancel := context.WithTimeout(pod.followed, flushTimeout)
			defer cancel()
			if empty, err := t.Uplink.Flush(ctx, pod.Address); err == nil {
				mu.Lock()
				defer mu.Unlock()
				flushed = flushed.Union(empty)
			}
		})
	}
	calls.Wait()
	return flushed
}
