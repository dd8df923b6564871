package members

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

const (
	// sweptAtOnce bounds the replies that are in memory.
	sweptAtOnce = 16
	// longestPause is between two rounds, each of which may have a member read all of its keys.
	longestPause = 2 * time.Second
	// listingHolds is for how many holds a listing waits for slots that it cannot finish. A delete waits for as long as its caller does.
	listingHolds = 3
)

// Items lists or deletes a prefix in every slot, at the pod that serves it. As with Flush, it is not enough to
// ask each pod once. report may be called from several goroutines at a time.
func (t *Tracker) Items(ctx context.Context, request stats.ItemsRequest, report func(stats.Progress)) error {
	sweep := uplink.SweepRequest{ItemsRequest: request, Slots: slots.All()}
	advanced := time.Now()
	for wait := retryEvery / 4; ; wait = min(2*wait, longestPause) {
		finished, trouble := t.sweepOnce(ctx, sweep, report)
		sweep.Slots, sweep.Repeated = sweep.Slots.Minus(finished), true
		if sweep.Slots.Empty() {
			return nil
		}
		if !finished.Empty() {
			advanced = time.Now()
		}
		why := fmt.Sprintf("%d of %d slots are left: %s", sweep.Slots.Len(), slots.Count, cmp.Or(trouble, "they are changing hands, or no member serves them"))
		if !request.Delete && time.Since(advanced) > listingHolds*t.Hold {
			return errors.New(why)
		}
		report(stats.Progress{Waiting: why})
		if !pause.For(ctx, wait) {
			return errors.New(why)
		}
	}
}

// sweepOnce has the replicas swept after their primaries, since a replica may hold a key that its primary has evicted.
// From the end of a primary's sweep on, nothing older can reach them. So a slot is finished once each of the replicas
// that it then had is swept too, and was that replica throughout: it cannot have been promoted, and passed the key on.
func (t *Tracker) sweepOnce(ctx context.Context, request uplink.SweepRequest, report func(stats.Progress)) (finished slots.Set, trouble string) {
	primaries := t.sweep(ctx, t.Table().ownersOf(request.Slots), request, report)
	if len(primaries.Replicas) == 0 {
		return primaries.Served, primaries.Trouble
	}
	pods := slices.DeleteFunc(slices.Collect(maps.Keys(t.Table().Pods)), func(pod *Pod) bool {
		return !slices.ContainsFunc(primaries.Replicas, func(replica slots.Replica) bool { return replica.Ordinal == pod.Ordinal })
	})
	request.Slots, request.AsReplica = primaries.Served, true
	replicas := t.sweep(ctx, pods, request, report)
	finished, trouble = primaries.Served, primaries.Trouble
	for _, replica := range primaries.Replicas {
		if left := replica.Slots.Minus(replica.Common(replicas.Replicas)); !left.Empty() {
			finished = finished.Minus(left)
			trouble = cmp.Or(trouble, replicas.Trouble, fmt.Sprintf("member %d, their replica, is out of reach or not ready", replica.Ordinal))
		}
	}
	return finished, trouble
}

// sweep adds the pods' results up.
func (t *Tracker) sweep(ctx context.Context, pods []*Pod, request uplink.SweepRequest, report func(stats.Progress)) (all uplink.SweepResult) {
	results, table := make([]uplink.SweepResult, len(pods)), t.Table()
	var calls errgroup.Group
	calls.SetLimit(sweptAtOnce)
	for i, pod := range pods {
		own := request
		if !request.AsReplica {
			// No slot is asked of two pods, or one that changes hands between their sweeps would be counted twice.
			own.Slots = request.Slots.Intersect(table.slotsOf(pod))
		}
		calls.Go(func() error {
			results[i] = t.sweepPod(ctx, pod, own, report)
			return nil
		})
	}
	_ = calls.Wait()
	for _, result := range results {
		all.Served, all.Replicas, all.Trouble = all.Served.Union(result.Served), append(all.Replicas, result.Replicas...), cmp.Or(all.Trouble, result.Trouble)
	}
	return all
}

func (t *Tracker) sweepPod(ctx context.Context, pod *Pod, request uplink.SweepRequest, report func(stats.Progress)) uplink.SweepResult {
	if pod.Ordinal == stats.UnknownMember {
		return uplink.SweepResult{Trouble: "their member's relay is too old, and must be updated first"}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(pod.followed, cancel)()
	result, err := t.Uplink.Sweep(ctx, pod.Address, request, func(progress stats.Progress) {
		progress.Member = pod.Ordinal
		report(progress)
	})
	if err != nil {
		result.Trouble = "it stopped answering"
	}
	if result.Trouble != "" {
		result.Trouble = fmt.Sprintf("member %d: %s", pod.Ordinal, result.Trouble)
	}
	return result
}

func (t *Table) slotsOf(pod *Pod) (owned slots.Set) {
	for slot := range t.Served.All() {
		if t.Owners[slot] == pod {
			owned = owned.With(slot)
		}
	}
	return owned
}
