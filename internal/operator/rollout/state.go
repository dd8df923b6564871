package rollout

import (
	"crypto/x509"
	"slices"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
)

// State is all that a plan and a status rest on.
type State struct {
	Cache *cachev1alpha1.Memcached
	// Members has one for each ordinal that spec.size asks for, whether or not it exists.
	// It also has the higher ones that the record or the roster still needs.
	Members []Member
	// Surplus are the members beyond those that still have an object.
	Surplus []Member
	// Departing are the members beyond Members whose pods have yet to end, with nothing but those pods.
	Departing  []Member
	Sharding   Sharding
	Routing    Routing
	Conversion Conversion
	History    revision.History
	revision.Choice
	Access Access
	// Hold is set when pods of the target revision could not start, for want of a Secret.
	Hold bool
	// Certificate is the one in the cache's TLS Secret, if that is usable.
	Certificate *x509.Certificate
	// Connection is what the binding should tell clients.
	Connection resource.Connection
	// PasswordPending says that it still has the previous password, since some pod lacks the new one.
	PasswordPending bool
	Now             time.Time
}

// Published gives the ordinals of the members that have an address, and that applications are told of if they shard.
func (s State) Published() (ordinals []int) {
	for _, m := range s.Members {
		if s.Listed(m.Ordinal) && s.addressed(m) {
			ordinals = append(ordinals, m.Ordinal)
		}
	}
	return ordinals
}

// Done says whether every member and router has settled on the target revision, and no other pod lets clients in.
func (s State) Done() bool {
	return s.LaxPod() == nil && s.RoutersDone() && !slices.ContainsFunc(s.Members, func(m Member) bool { return m.TemplateID() != s.Target.ID || isUnsettled(m) })
}

// LaxPod gives a pod that lingers under an earlier template while the cache has TLS or a
// password, or nil. Its clients may have come in with no login, or with one that has leaked.
func (s State) LaxPod() *Pod {
	if s.Cache.Spec.TLS == nil && s.Cache.Spec.Auth == nil {
		return nil
	}
	pods, target := s.Routing.Routers.Pods, s.Target.RouterID
	if !s.Cache.Spec.Routed() {
		pods, target = podsOf(s.Members), s.Target.ID
	}
	for _, p := range pods {
		if p.Terminating() && p.templateID() != target && !p.nodeLost() && !p.lost(s.Now) {
			return &p
		}
	}
	return nil
}

// Access is who may connect to a cache.
type Access struct {
	// Reason is that of the condition AccessRestricted, going by the cache alone.
	Reason string
	// MembersLeftTo and RoutersLeftTo name somebody else's NetworkPolicy, if one stands in for the default one.
	MembersLeftTo, RoutersLeftTo string
	// Missing says that a policy does not exist, and could not be written.
	Missing bool
}

// Pods are those of the routers and of Members.
func (s State) Pods() []Pod { return slices.Concat(s.Routing.Routers.Pods, podsOf(s.Members)) }

func podsOf(members []Member) (pods []Pod) {
	for _, m := range members {
		pods = append(pods, m.Pods...)
	}
	return pods
}
