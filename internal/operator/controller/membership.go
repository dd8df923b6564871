package controller

import (
	"context"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/rollout"
)

// observeMembership adds what a routed cache's plan needs besides its objects and its pods' answers.
func (r *reconciler) observeMembership(ctx context.Context, state *rollout.State) (err error) {
	cache := state.Cache
	if !cache.Spec.Routed() {
		return nil
	}
	state.Routing.Backoffs = r.backoffs.of(client.ObjectKeyFromObject(cache))
	if state.Routing.Record.Epoch == 1 {
		state.Routing.VanishedUntil = r.holders.lastVanished(*state).Add(r.vanishedFor)
	}
	state.Routing.Zones, err = r.zonesOf(ctx, cache)
	return err
}

// zonesOf gives the zones of the members' pods. Kubernetes copies them from the nodes into
// EndpointSlices, so the operator needs no right beyond its namespaces to learn them.
func (r *reconciler) zonesOf(ctx context.Context, cache *cachev1alpha1.Memcached) (map[types.UID]string, error) {
	var slices discoveryv1.EndpointSliceList
	err := r.Client.List(ctx, &slices, client.InNamespace(cache.Namespace), client.MatchingFields{instanceIndex: cache.Name}, client.UnsafeDisableDeepCopy)
	zones := map[types.UID]string{}
	for _, slice := range slices.Items {
		for _, endpoint := range slice.Endpoints {
			if endpoint.TargetRef != nil && endpoint.Zone != nil {
				zones[endpoint.TargetRef.UID] = *endpoint.Zone
			}
		}
	}
	return zones, err
}

// zoneSlices selects those of the Services that name all of a cache's members. A slice has its Service's labels.
func zoneSlices() labels.Selector {
	selector, err := labels.Parse(naming.ManagedByLabel + "=" + naming.Operator + "," + corev1.IsHeadlessService + ",!" + naming.MemberLabel)
	utilruntime.Must(err)
	return selector
}

// heal is all that is written for a paused cache: the steps by which its record makes up for a failed member.
func (r *reconciler) heal(ctx context.Context, objects *owned.Set, observed rollout.State, plan resize.Plan) (rollout.State, error) {
	switch plan.Change {
	case resize.Keep, resize.Replace, resize.Leave:
		return observed, nil
	default:
	}
	if observed.Routing.Record.Generation == 0 {
		return observed, nil
	}
	if err := r.writeRecord(ctx, objects, observed, plan); err != nil {
		return observed, err
	}
	return r.stored(observed, plan), nil
}

// stored gives the state once the plan's record has been written.
func (r *reconciler) stored(state rollout.State, plan resize.Plan) rollout.State {
	state.Routing.Record, state.Routing.Lost = plan.Record, ""
	if len(plan.Late) > 0 {
		state.Routing.Backoffs = r.backoffs.late(client.ObjectKeyFromObject(state.Cache), plan.Late, state.Now)
	}
	return state
}

// backoffs remembers which members of each cache have been late as replicas. Losing that only costs one more try.
type backoffs struct {
	// mu guards byCache, whose inner maps never change.
	mu      sync.Mutex
	byCache map[client.ObjectKey]map[int]resize.Backoff
}

func (b *backoffs) of(cache client.ObjectKey) map[int]resize.Backoff {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.byCache[cache]
}

func (b *backoffs) late(cache client.ObjectKey, ordinals []int, now time.Time) map[int]resize.Backoff {
	b.mu.Lock()
	defer b.mu.Unlock()
	next := map[int]resize.Backoff{}
	maps.Copy(next, b.byCache[cache])
	for _, ordinal := range ordinals {
		next[ordinal] = next[ordinal].Late(now)
	}
	if b.byCache == nil {
		b.byCache = map[client.ObjectKey]map[int]resize.Backoff{}
	}
	b.byCache[cache] = next
	return next
}

func (b *backoffs) forget(cache client.ObjectKey) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.byCache, cache)
}

// lastVanished is the latest time at which a pod of a cache may have been deleted by force. That is
// when the events began, if the cache had members by then.
func (h *holders) lastVanished(state rollout.State) (last time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range state.Members {
		if m.Deployment != nil && m.Deployment.CreationTimestamp.Time.Before(h.since.Truncate(time.Second)) {
			last = h.since
		}
	}
	for member, at := range h.vanished {
		ours := member.namespace == state.Cache.Namespace && member.cache == state.Cache.Name && at.After(state.Cache.CreationTimestamp.Time)
		if ours && at.After(last) {
			last = at
		}
	}
	return last
}
