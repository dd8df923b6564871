package sentinel

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/operator/failover"
)

// A watcher looks after one cache. Only its own goroutine uses its fields, but for woken.
type watcher struct {
	*Sentinel
	name  client.ObjectKey
	woken chan struct{}

	// stored is the latest record that it knows of, and key the last handover key.
	stored    stored
	key       []byte
	history   failover.History
	doorbells map[netip.Addr]context.CancelFunc
	// sought has what each pod with no ID was last given, by its name.
	sought map[string]seekerOffer

	// unsettledAt is when the cache last needed attention after it had needed none, or its record last changed. It is zero while settled.
	unsettledAt time.Time
	// knownFrom is from when a pod that vanished before the watcher began can have no ID any more.
	knownFrom time.Time
	// dispelled is the last doubt after which every ID has been found.
	dispelled doubt
	// listed has the pods in the API server's last list, which was made at listedAt.
	listed   []pod
	listedAt time.Time
	// complainedAt is when an error was last logged.
	complainedAt time.Time
}

func newWatcher(s *Sentinel, name client.ObjectKey) *watcher {
	return &watcher{
		Sentinel: s, name: name, woken: make(chan struct{}, 1),
		doorbells: map[netip.Addr]context.CancelFunc{}, sought: map[string]seekerOffer{},
		knownFrom: time.Now().Add(s.Timing.Vanished),
	}
}

func (w *watcher) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// run ends when the cache has gone, or has no record that names its members.
func (w *watcher) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for ctx.Err() == nil {
		select {
		case <-w.woken:
		default:
		}
		var pause time.Duration
		var needed bool
		// A round needs a deep stack, which this goroutine would keep while its cache is idle.
		var round sync.WaitGroup
		round.Go(func() {
			cache := w.readInformers(ctx)
			needed = cache != nil && w.stored.record.Format > slots.FormatOfPermits
			if needed {
				pause = w.round(ctx, cache)
			}
		})
		round.Wait()
		if !needed {
			if w.retire(w) {
				return
			}
			continue
		}
		// However often the relays ring, they are asked only so often.
		sleep(ctx, w.Timing.Fast/5)
		select {
		case <-w.woken:
		case <-time.After(pause - w.Timing.Fast/5):
		case <-ctx.Done():
		}
	}
}

// round asks the pods once, does what their answers call for, and returns the pause until the next.
func (w *watcher) round(ctx context.Context, cache *cachev1alpha1.Memcached) time.Duration {
	before := w.stored.version
	complete, listErr := w.listPods(ctx, cache)
	informed := w.pods.of(w.name)
	members, routers := w.knownPods(informed.pods)
	listening := w.keepDoorbells(ctx, members)
	record := w.stored.record
	poll := w.poll(ctx, members)
	poll.Complete, poll.Presumed = complete, w.presumes(record, poll.Pods, informed.lastDoubt)

	plan := w.history.Decide(record, poll)
	routerPlan := w.history.DecideRouters(record, poll, routers)
	current, recordErr := w.advance(ctx, cache, plan, poll)
	var routersErr error
	if !plan.Stale {
		routersErr = w.relabel(ctx, cache, routerPlan)
	}
	err := errors.Join(listErr, recordErr, routersErr)
	w.complain(ctx, err)

	if plan.Settled && routerPlan.Settled && current && err == nil {
		w.unsettledAt = time.Time{}
		if !listening {
			return w.Timing.Slow
		}
		return wait.Jitter(w.Timing.Idle, 0.5)
	}
	if w.unsettledAt.IsZero() || w.stored.version != before {
		w.unsettledAt = time.Now()
	}
	if w.stored.version != before {
		return 0
	}
	return w.pause()
}

func (w *watcher) pause() time.Duration {
	if w.unsettledAt.IsZero() {
		return w.Timing.Fast
	}
	return w.Timing.pause(time.Since(w.unsettledAt))
}

// pause grows with the time for which something has been tried, so that a lasting fault costs little.
func (t Timing) pause(after time.Duration) time.Duration { return min(max(after/20, t.Fast), t.Slow) }

// complain logs at most one error in a while, since rounds are frequent.
func (w *watcher) complain(ctx context.Context, err error) {
	_, err = fault.SplitStale(err)
	if err != nil && ctx.Err() == nil && time.Since(w.complainedAt) > 30*time.Second {
		w.complainedAt = time.Now()
		log.FromContext(ctx).Error(err, "A failover may be held up")
	}
}

func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}
