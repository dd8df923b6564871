package rollout

import (
	"slices"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/convert"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
)

// Conversion is what a change of the router, past or under way, asks of the usual plan.
type Conversion struct {
	convert.Plan
	// FormerMembers is how many members' addresses clients may have, although the cache has a router.
	FormerMembers int
	// NextMembers is the length of the list that clients will need once the router is off, or 0 if its one address will do.
	NextMembers int
}

// Addresses is how many members' Services are for clients, and lead where Lead says.
func (c Conversion) Addresses() int {
	if c.Mixed() {
		return max(1, c.FormerMembers)
	}
	return c.FormerMembers
}

// Stopped says that a cache with a router has size 0, and so has no routers and no record either.
func (s State) Stopped() bool { return s.Cache.Spec.Routed() && len(s.Members) == 0 }

// HoldsRecord says that no record is written: slots that were given out now could be served beside an old pod's items.
func (s State) HoldsRecord() bool {
	return s.Stopped() || slices.ContainsFunc(s.Conversion.OldPods, func(name string) bool {
		return !slices.ContainsFunc(podsOf(s.Members), func(p Pod) bool { return p.Name == name && p.Report.Lingering })
	})
}

// SourceAlone says that the old pod has no client but the routed member.
func (s State) SourceAlone() bool {
	return slices.ContainsFunc(podsOf(s.Members), func(p Pod) bool { return p.Report.Slots != nil && p.Report.Slots.Source.Alone })
}

// besideSource takes from a plan any step that would have a member serve its own items while the old pod may have clients.
func (s State) besideSource(plan resize.Plan) resize.Plan {
	was, next := s.Routing.Record.Source.Phase, plan.Record.Source.Phase
	opens := plan.Change == resize.Open && next != slots.Forwarding
	copies := was == slots.Switched && next == slots.Copying && (s.Now.Before(s.Conversion.CopyAt) || !s.SourceAlone())
	if s.Conversion.UsesSource() && (opens || copies) {
		plan.Change, plan.Record = resize.Keep, s.Routing.Record
	}
	return plan
}

// planConversion replaces a sole member of the other kind when that is due, whatever a rollout would wait for.
func (p *Plan) planConversion(s State) {
	if !s.Conversion.Mixed() {
		return
	}
	p.permits = true
	p.wakeAt(s.Now.Add(recheck / 2))
	m := &s.Members[0]
	if runs := s.History.WithTemplate(m.TemplateID()); runs == nil || s.ofThisKind(runs) {
		return
	}
	p.Step = Step{}
	if !s.Hold && !s.Conversion.HoldMember {
		p.Replace = m
	}
}

func (s State) ofThisKind(r *revision.Revision) bool {
	return (r.Router != nil) == s.Cache.Spec.Routed()
}

// formerEndpoints are what a cache with a router publishes in place of its one address, or nil.
func (s State) formerEndpoints() []string {
	count := 0
	switch c := s.Conversion; {
	case c.Mixed() && c.Lead != convert.ToRouters:
		count = 1
	case c.In(cachev1alpha1.ChangeWaiting) && !c.Change.Enabled:
		count = c.NextMembers
	case s.Certificate != nil && s.Certificate.VerifyHostname(resource.RouterHost(s.Cache)) != nil:
		count = c.FormerMembers
	}
	var endpoints []string
	for ordinal := range count {
		endpoints = append(endpoints, resource.Endpoint(s.Cache, ordinal))
	}
	return endpoints
}
