package sentinel

import (
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// A pod is a member's that may be running, or a router's that can be taken out of the Service.
type pod struct {
	uid types.UID
	// ordinal is negative for a router.
	ordinal int
	// vanished says that it was deleted, and has not been seen to stop.
	vanished bool
	failover.Router
}

func podOf(object *corev1.Pod) (p pod, matters bool) {
	observed := rollout.Pod{Pod: object}
	p = pod{uid: object.UID, ordinal: -1, Router: failover.Router{Name: object.Name}}
	p.Addresses[0], _ = netip.ParseAddr(object.Status.PodIP)
	if inService, isRouter := object.Labels[naming.InServiceLabel]; isRouter {
		if len(object.Status.PodIPs) > 1 {
			p.Addresses[1], _ = netip.ParseAddr(object.Status.PodIPs[1].IP)
		}
		p.Ready, p.InService = observed.Ready(), inService == "true"
		return p, object.Labels[naming.MemberLabel] == "" && !observed.Terminating() && !observed.Ended()
	}
	ordinal, err := strconv.Atoi(object.Labels[naming.MemberLabel])
	p.ordinal = ordinal
	return p, err == nil && ordinal >= 0 && p.Addresses[0].IsValid() && observed.MayServe()
}

func (p pod) isRouter() bool { return p.ordinal < 0 }

// statusAddress is where the relay in a pod answers.
func statusAddress(pod netip.Addr) string {
	return netip.AddrPortFrom(pod, naming.RelayStatusPort).String()
}

// podIndex has each cache's pods. It follows their events, because an informer forgets a pod that is deleted by force while it runs.
type podIndex struct {
	vanishedFor time.Duration
	changed     func(cache client.ObjectKey)

	mu      sync.Mutex // mu guards all that follows.
	byCache map[client.ObjectKey]*cachePods
	doubts  doubt
}

// A doubt numbers a time at which a member's pod was left out without being seen to stop. Zero is for a cache of which nothing is known.
type doubt uint64

type cachePods struct {
	pods      []pod
	lastDoubt doubt
}

func (x *podIndex) note(object client.Object, deleted bool) {
	cache := cacheOf(object)
	typed, _ := object.(*corev1.Pod)
	p, matters := podOf(typed)
	p.vanished = deleted
	var changed bool
	switch {
	case !matters, deleted && p.isRouter():
		changed = x.remove(cache, func(known pod) bool { return known.uid == p.uid }, p.isRouter() || stopped(typed))
	case deleted:
		time.AfterFunc(x.vanishedFor, func() {
			// A pod can come back, as one does whose labels were away for a moment.
			x.remove(cache, func(known pod) bool { return known == p }, false)
			x.changed(cache)
		})
		fallthrough
	default:
		changed = x.put(cache, p)
	}
	if changed {
		x.changed(cache)
	}
}

func stopped(object *corev1.Pod) bool {
	observed := rollout.Pod{Pod: object}
	relay := observed.Container(resource.RelayContainer)
	return observed.Ended() && (relay == nil || relay.State.Running == nil)
}

// put reports whether it has changed anything, as remove does.
func (x *podIndex) put(cache client.ObjectKey, p pod) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.byCache[cache] == nil {
		x.doubts++
		x.byCache[cache] = &cachePods{lastDoubt: x.doubts}
	}
	c := x.byCache[cache]
	if slices.Contains(c.pods, p) {
		return false
	}
	c.pods = append(slices.DeleteFunc(c.pods, func(known pod) bool { return known.uid == p.uid }), p)
	return true
}

func (x *podIndex) remove(cache client.ObjectKey, match func(pod) bool, beyondDoubt bool) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	c := x.byCache[cache]
	if c == nil || !slices.ContainsFunc(c.pods, match) {
		return false
	}
	c.pods = slices.DeleteFunc(c.pods, match)
	if !beyondDoubt {
		x.doubts++
		c.lastDoubt = x.doubts
	}
	if len(c.pods) == 0 {
		delete(x.byCache, cache)
	}
	return true
}

func (x *podIndex) of(cache client.ObjectKey) (copied cachePods) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if c := x.byCache[cache]; c != nil {
		copied = cachePods{slices.Clone(c.pods), c.lastDoubt}
	}
	return copied
}

func (x *podIndex) noteInService(cache client.ObjectKey, name string, inService bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	c := x.byCache[cache]
	if c == nil {
		return
	}
	if at := slices.IndexFunc(c.pods, func(p pod) bool { return p.Name == name }); at >= 0 {
		c.pods[at].InService = inService
	}
}
