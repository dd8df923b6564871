package rollout

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/podhealth"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
)

// recheck is how often a held scale-in, moves that fail, or members that are out of reach, are judged again. Neither items that expire nor silence cause an event.
const recheck = 10 * time.Second

// Routing is what is observed of a cache with a router, besides its members. It is the zero value for any other.
type Routing struct {
	// Record is the stored one, unless Lost says why there is none to trust.
	Record slots.Record
	Lost   string
	// Identity is a random one, for a record that has to start again.
	Identity string
	// Undelivered says why some relay could not be given the record, if one could not.
	Undelivered string
	Routers     Routers
	// Failovers is the log that is stored beside the record.
	Failovers failover.Log
	// Zones has those of the members' pods, where their nodes have one.
	Zones map[types.UID]string
	// Backoffs has the members that have been late as replicas, by ordinal.
	Backoffs map[int]resize.Backoff
	// VanishedUntil is how long a pod that was deleted by force may run on. It is looked up only for a new record.
	VanishedUntil time.Time
}

// Routers are a cache's routers as observed. An object is nil if the cache has none of its own.
type Routers struct {
	Deployment *appsv1.Deployment
	Service    *corev1.Service
	// AddressDenied says that the Service's name is taken, or that the API server refuses to create it.
	AddressDenied bool
	Pods          []Pod
}

// Ready counts the routers that take clients.
func (r Routers) Ready() int {
	return len(podsWhere(r.Pods, func(p Pod) bool { return p.Ready() && !p.Terminating() && p.Labels[naming.InServiceLabel] != "false" }))
}

// Problem says why a router does not start, if that is known.
func (r Routers) Problem() podhealth.Problem {
	var current []corev1.Pod
	for _, p := range r.Pods {
		if p.templateID() == r.templateID() {
			current = append(current, *p.Pod)
		}
	}
	return podhealth.Of(r.Deployment, current)
}

func (r Routers) templateID() string { return Member{Deployment: r.Deployment}.TemplateID() }

// RoutersDone says whether the cache has just the routers that it should, all ready.
func (s State) RoutersDone() bool {
	if !s.Cache.Spec.Routed() || s.Stopped() {
		return true
	}
	r := s.Routing.Routers
	staying := podsWhere(r.Pods, func(p Pod) bool { return !p.Terminating() })
	unfit := func(p Pod) bool { return !p.Ready() || p.templateID() != s.Target.RouterID }
	return r.Service != nil && r.templateID() == s.Target.RouterID &&
		len(staying) == int(resource.WantedRouters(s.Cache, r.Deployment)) && !slices.ContainsFunc(staying, unfit)
}

// forRouters gives the revision that the routers should run, or nil to leave their Deployment as it is.
func (s State) forRouters() *revision.Revision {
	if s.Stopped() {
		return nil
	}
	if !s.Hold {
		return s.Target
	}
	r := s.Routing.Routers
	at := slices.IndexFunc(s.History, func(old *revision.Revision) bool {
		return old.Router != nil && (r.Deployment == nil || old.RouterID == r.templateID())
	})
	if at < 0 {
		return nil
	}
	return s.History[at]
}

// planRouting plans the record and the routers, and holds the rollout back while slots move, while the cache is Exposed, or while the routers go first.
func (p *Plan) planRouting(s State) {
	p.Resize, p.Routers = s.Resize(), s.forRouters()
	p.planMembership(s)
	if p.Resize.Held != nil || s.AwaitsRouters() || p.Resize.Failing || p.Resize.Awaited != nil && slices.ContainsFunc(s.Members, Member.Unconfirmed) {
		p.wakeAt(s.Now.Add(recheck))
	}
	// A member that is down is replaced all the same, since the moves may be waiting for it.
	// So is any member once they have failed for long and cannot be given up, since a new pod may mend what stops them.
	stuck := p.Resize.Overdue && p.Resize.Change == resize.Keep
	waits := (p.Resize.Busy() || p.Exposed) && !stuck || s.AwaitsRouters()
	if waits && (p.Replace == nil || p.Replace.Up()) {
		p.Step = Step{}
	}
	if p.Replace != nil && slices.Contains(p.Resize.Remove, p.Replace.Ordinal) {
		p.Step = Step{}
	}
}

// Endpoints are the addresses that applications are told.
func (s State) Endpoints() []string {
	if !s.Cache.Spec.Routed() {
		return resource.Endpoints(s.Cache, slices.Concat(s.Published(), s.Sharding.Leaving))
	}
	if former := s.formerEndpoints(); former != nil {
		return former
	}
	// Like a member's, the address stays published while its Service is being repaired.
	if r := s.Routing.Routers; r.Service != nil || !r.AddressDenied && len(s.Cache.Status.Endpoints) > 0 {
		return []string{resource.RouterEndpoint(s.Cache)}
	}
	return nil
}

// AwaitsRouters says that a required update replaces no member yet, since a router of the earlier release still runs.
//
// Routers take seconds to replace and members minutes, so this order ends the most harm soonest. It also spares
// the new members the old routers, and leaves the members alone if the new image does not start.
func (s State) AwaitsRouters() bool {
	return s.Required && slices.ContainsFunc(s.Routing.Routers.Pods, func(p Pod) bool {
		return p.templateID() != s.Target.RouterID && !p.nodeLost() && !p.Overdue(s.Now)
	})
}
