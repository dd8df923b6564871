package sentinel

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"example.com/memcached-operator/internal/operator/failover"
)

// keepDoorbells makes the given pods those that are listened to, and reports whether all of their doorbells work.
func (w *watcher) keepDoorbells(ctx context.Context, pods []failover.Pod) (working bool) {
	if w.Listen == nil {
		return false
	}
	for address, stop := range w.doorbells {
		if !slices.ContainsFunc(pods, func(p failover.Pod) bool { return p.Address == address }) {
			stop()
			delete(w.doorbells, address)
		}
	}
	working = true
	for _, pod := range pods {
		if w.doorbells[pod.Address] == nil {
			listening, stop := context.WithCancel(ctx)
			w.doorbells[pod.Address] = stop
			w.running.Go(func() { w.listen(listening, pod.Address) })
		}
		working = working && w.Listening(statusAddress(pod.Address))
	}
	return working
}

// listen holds one pod's doorbell until ctx ends. That it connects or breaks is news too.
func (w *watcher) listen(ctx context.Context, pod netip.Addr) {
	address, since := statusAddress(pod), time.Now()
	for ctx.Err() == nil {
		connected := false
		err := w.Listen(ctx, address, func() {
			if !connected {
				connected = true
				w.countDoorbell(address, 1)
			}
			w.rang()
		})
		if connected {
			log.FromContext(ctx).V(1).Info("A relay's doorbell has broken", "address", address, "error", err)
			since = time.Now()
			w.countDoorbell(address, -1)
			w.rang()
		}
		sleep(ctx, w.Timing.pause(time.Since(since)))
	}
}

func (w *watcher) rang() {
	w.wake()
	if w.Rang != nil {
		w.Rang(w.name)
	}
}
