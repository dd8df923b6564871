// Package convert plans how a cache gains or loses its router, and how one with a router stops. It reads and writes nothing.
//
// Pods of both kinds must never answer from different copies of a key. Moving an address does not see to that, since
// clients keep their connections. So either every old pod ends before a new one starts, or a sole member's old pod
// hands over, or the routers pass everything to that pod for as long as it has a client.
package convert

import (
	"slices"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
)

// State is all that a plan rests on. It comes from the API server itself, and from no informer.
type State struct {
	// Spec is the user's, without the autoscaler's choice.
	Spec *cachev1alpha1.MemcachedSpec
	// Change is the stored one, or nil.
	Change *cachev1alpha1.RouterChange
	// Routed says whether the cache has a router, unless a change is under way.
	Routed bool
	// Token is for a change that begins now.
	Token string
	// NameTaken says that the routers cannot have their Service.
	NameTaken bool
	// Members has each one's Deployment, and HasRouters says that the routers have theirs.
	Members    []Member
	HasRouters bool
	// Pods are those that may still run.
	Pods []Pod
	// Record is the zero value if there is none to trust.
	Record slots.Record
	// Leftovers says that a resize of a cache that clients shard is under way, or may have left old items on member 0.
	Leftovers bool
	// AtSource says that the member's addresses select the Marked pod alone.
	AtSource bool
	// Forwards says that a router is ready, and that its requests reach the Source.
	Forwards bool
	Now      time.Time
}

// Member is what a member's Deployment runs.
type Member struct {
	Ordinal int
	Routed  bool
	// Plain says that its pod has no relay, and Warm that it can hand over to one of the other kind.
	Plain, Warm bool
	MemoryBytes int64
}

// A Role is what a pod is for.
type Role uint8

const (
	// Direct is a member that clients connect to.
	Direct Role = iota
	// Routed is a member behind routers.
	Routed
	// Router is one of those.
	Router
	// Source is a plain pod that has been taken from its Deployment, for a Routed one to forward to.
	Source
)

// Pod is one pod as observed.
type Pod struct {
	Name string
	Role Role
	// Started says that a container of it has run. Marked says that it has the label of a Source.
	Started, Ready, Terminating, Marked bool
}

func (s State) pods(role Role) []Pod {
	return slices.DeleteFunc(slices.Clone(s.Pods), func(p Pod) bool { return p.Role != role })
}

func (s State) has(role Role) bool { return len(s.pods(role)) > 0 }

func (s State) staying(role Role) bool {
	return slices.ContainsFunc(s.pods(role), func(p Pod) bool { return !p.Terminating })
}

func (s State) started(role Role) bool {
	return slices.ContainsFunc(s.pods(role), func(p Pod) bool { return p.Started })
}

// deploys says that some member's Deployment is of the given kind.
func (s State) deploys(routed bool) bool {
	return slices.ContainsFunc(s.Members, func(m Member) bool { return m.Routed == routed })
}

func (s State) stopped() bool {
	return len(s.Members) == 0 && !s.HasRouters && len(s.Pods) == 0 && s.Record.Identity == ""
}

func roleOf(routed bool) Role {
	if routed {
		return Routed
	}
	return Direct
}
