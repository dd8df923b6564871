package sentinel

import (
	"maps"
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

	mu      sync.Mutex // mu guards byCache.
	byCache map[client.ObjectKey]map[types.UID]pod
}

func (x *podIndex) note(object client.Object, deleted bool) {
	cache := cacheOf(object)
	typed, _ := object.(*corev1.Pod)
	p, matters := podOf(typed)
	p.vanished = deleted
	if matters && deleted && !p.isRouter() {
		time.AfterFunc(x.vanishedFor, func() { x.forget(cache, p) })
	} else {
		matters = matters && !deleted
	}
	if x.set(cache, p, matters) {
		x.changed(cache)
	}
}

// forget leaves a pod that has come back, as one does whose labels were away for a moment.
func (x *podIndex) forget(cache client.ObjectKey, vanished pod) {
	x.mu.Lock()
	if x.byCache[cache][vanished.uid] == vanished {
		x.remove(cache, vanished.uid)
	}
	x.mu.Unlock()
	x.changed(cache)
}

// set reports whether it has changed anything.
func (x *podIndex) set(cache client.ObjectKey, p pod, present bool) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	before, known := x.byCache[cache][p.uid]
	if !present {
		x.remove(cache, p.uid)
		return known
	}
	if x.byCache == nil {
		x.byCache = map[client.ObjectKey]map[types.UID]pod{}
	}
	if x.byCache[cache] == nil {
		x.byCache[cache] = map[types.UID]pod{}
	}
	x.byCache[cache][p.uid] = p
	return before != p
}

func (x *podIndex) remove(cache client.ObjectKey, uid types.UID) {
	delete(x.byCache[cache], uid)
	if len(x.byCache[cache]) == 0 {
		delete(x.byCache, cache)
	}
}

func (x *podIndex) of(cache client.ObjectKey) []pod {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Collect(maps.Values(x.byCache[cache]))
}

func (x *podIndex) noteInService(cache client.ObjectKey, name string, inService bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for uid, p := range x.byCache[cache] {
		if p.Name == name {
			p.InService = inService
			x.byCache[cache][uid] = p
		}
	}
}
