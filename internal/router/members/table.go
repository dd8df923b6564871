// Package members follows the member pods of a cache, and works out from their advertisements where each slot's requests go.
package members

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

// A Pod is one unbroken stream of advertisements. A pod that is lost and found again is another Pod.
type Pod struct {
	Address netip.AddrPort
	// Ordinal is that of its member, or stats.UnknownMember. It is set before the Pod is in any Table.
	Ordinal int

	// advertisement is the latest, and arrival its place among all pods' advertisements. Tracker.mu guards both.
	advertisement uplink.Advertisement
	arrival       uint64

	// followed ends with the stream.
	followed context.Context
	console  console
}

// names reports whether the pod's advertisement names another's address. The caller holds Tracker.mu.
func (p *Pod) names(address netip.AddrPort) bool {
	return slices.Contains(p.advertisement.Next, address) || slices.Contains(p.advertisement.Members, address)
}

// A Table says where requests go. It never changes.
type Table struct {
	// Pods has each pod that is being followed, with the Seq of its advertisement.
	Pods map[*Pod]uint64
	// Owners is nil for a slot that no pod serves.
	Owners [slots.Count]*Pod
	Served slots.Set
	// ReadOnly has the served slots whose writes fail.
	ReadOnly slots.Set
	// Held has the unserved slots whose requests wait, since a pod is about to serve them.
	Held slots.Set

	// replaced is closed when there is a later table.
	replaced chan struct{}
}

func (t *Table) ownersOf(some slots.Set) (pods []*Pod) {
	for slot := range some.Intersect(t.Served).All() {
		if !slices.Contains(pods, t.Owners[slot]) {
			pods = append(pods, t.Owners[slot])
		}
	}
	return pods
}

// routing is what a table depends on beside the latest advertisements.
type routing struct {
	// holds has the time until which each slot's requests wait.
	holds   [slots.Count]time.Time
	tenures tenures
}

// assign gives each slot to the pod with its latest tenure. Among claims that have no order, the last to arrive wins.
func (r *routing) assign(t *Table, pods []*Pod) {
	if r.tenures == nil {
		r.tenures = tenures{}
	}
	r.tenures.note(pods)
	for _, pod := range pods {
		for slot := range pod.advertisement.Serving.All() {
			if rival := t.Owners[slot]; (rival == nil || rival.arrival < pod.arrival) && !r.tenures.outdated(&pod.advertisement, slot) {
				t.Owners[slot], t.Served = pod, t.Served.With(slot)
			}
		}
	}
	for slot := range t.Served.All() {
		if t.Owners[slot].advertisement.ReadOnly.Has(slot) {
			t.ReadOnly = t.ReadOnly.With(slot)
		}
	}
}

// table also returns when the next hold ends, or zero. A hold outlasts the advertisement
// that began it, because the news that a slot has left may come before the news that it has arrived.
func (r *routing) table(pods []*Pod, now time.Time, hold time.Duration) (t *Table, next time.Time) {
	t = &Table{Pods: make(map[*Pod]uint64, len(pods)), replaced: make(chan struct{})}
	var leaving slots.Set
	for _, pod := range pods {
		t.Pods[pod], leaving = pod.advertisement.Seq, leaving.Union(pod.advertisement.Leaving)
	}
	r.assign(t, pods)
	for slot := range slots.Slot(slots.Count) {
		until := &r.holds[slot]
		switch {
		case t.Served.Has(slot), !leaving.Has(slot) && !now.Before(*until):
			*until = time.Time{}
		case until.IsZero():
			*until = now.Add(hold)
		}
		if now.Before(*until) {
			t.Held = t.Held.With(slot)
			if next.IsZero() || until.Before(next) {
				next = *until
			}
		}
	}
	return t, next
}
