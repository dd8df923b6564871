package rollout

import (
	"net/netip"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
)

// Resize plans the record of a cache with a router.
func (s State) Resize() resize.Plan {
	spec, record := &s.Cache.Spec, s.Routing.Record
	if s.HoldsRecord() {
		return resize.Plan{Record: record}
	}
	input := resize.State{
		Record: record, Lost: s.Routing.Lost, Identity: s.Routing.Identity, Size: int(*spec.Size), Copies: int(spec.Router.Copies),
		Legacy:   s.Required && slices.ContainsFunc(s.History, func(r *revision.Revision) bool { return s.ofThisKind(r) && r.PredatesMembership() }),
		Vanished: s.Now.Before(s.Routing.VanishedUntil),
		MayEvict: spec.Router.ScaleInPolicy == cachev1alpha1.ScaleInEvict,
	}
	phase := slots.Phase(s.Cache.Status.MoveInPhase)
	// The status may lag behind the record, so Switched is as doubtful as Copying.
	input.Source, input.SourceBehind = resource.Source(spec), phase != "" && phase != slots.Forwarding
	if seconds := int(spec.Router.FailoverAfterSeconds); seconds > int(timing.Silence.Seconds()) {
		input.SilenceSeconds = seconds
	}
	if spec.Paused && record.Generation > 0 {
		// It makes up for failures, and starts on nothing that the spec asks for.
		spread := ptr.Deref(s.Cache.Status.Router, cachev1alpha1.RouterStatus{}).Size
		input.Size = max(1, resize.Destination(record), int(min(spread, *spec.Size)))
		input.Copies, input.SilenceSeconds, input.Source = record.Copies, record.SilenceSeconds, record.Source
	}
	if last := s.Cache.Status.Resize; last != nil && last.FailingSince != nil {
		input.FailingFor = s.Now.Sub(last.FailingSince.Time)
	}
	for _, m := range slices.Concat(s.Members, s.Departing) {
		input.Members = append(input.Members, s.forResize(m))
	}
	return s.besideSource(resize.Decide(input))
}

func (s State) forResize(m Member) resize.Member {
	out := resize.Member{
		Ordinal: m.Ordinal, Deployed: m.Deployment != nil, HasPods: len(m.Pods) > 0, Pods: map[slots.ID]resize.Pod{},
		Stuck: s.stuck(m), Blocked: m.Problem().Reason != "", BackingOff: s.Now.Before(s.Routing.Backoffs[m.Ordinal].Until),
	}
	// Of two pods with one ID, the later one's place counts.
	handovers := map[slots.ID]uint64{}
	for _, p := range m.Pods {
		out.Running = out.Running || p.MayServe() || p.Status.PodIP != "" && s.Routing.Record.Format == slots.FormatOfPermits
		if p.Report.Slots == nil {
			out.Unaccounted = out.Unaccounted || p.MayServe() && !p.Report.Lingering
			continue
		}
		out.Reports = append(out.Reports, *p.Report.Slots)
		// A replacement that cannot start is not waited for: a scale-in may be what makes room for it.
		out.Steady = out.Steady || out.Deployed && !p.Terminating() && p.refusal() == "" && (m.isCurrent(p) || out.Blocked)
		if says := p.Report.Slots.Membership; says != nil && says.Handovers >= handovers[says.ID] {
			address, _ := netip.ParseAddr(p.Status.PodIP) // The record can do without one.
			handovers[says.ID], out.Pods[says.ID] = says.Handovers, resize.Pod{
				Address: address, Node: p.Spec.NodeName, Zone: s.Routing.Zones[p.UID], Terminating: p.Terminating(),
				MayStandBy: (p.standsBy() || m.awaitsNode()) && s.Now.Before(s.patienceFrom(p.CreationTimestamp.Time)),
			}
		}
	}
	return out
}

// InRecord is false for a routed member that has been dropped, or has yet to join.
func (s State) InRecord(ordinal int) bool {
	return s.Routing.Record.Format <= slots.FormatOfPermits || s.Routing.Record.Has(ordinal)
}

// HasKeys is false too for one that has joined, and owns no slot yet. No client notices if it takes no writes.
func (s State) HasKeys(ordinal int) bool {
	record := s.Routing.Record
	return record.Format <= slots.FormatOfPermits || record.Has(ordinal) && !record.Owned(ordinal).Empty()
}

// awaitsNode says that an evicted pod of the member is on a lost node. The pod goes when that node is back, or is deleted.
func (m Member) awaitsNode() bool {
	return slices.ContainsFunc(m.Pods, func(p Pod) bool { return p.Terminating() && p.nodeLost() })
}

func (p Pod) standsBy() bool { return p.Annotations[resource.StandbyAnnotation] != "" }

// patienceFrom is when the cache stops waiting for what began at some time.
func (s State) patienceFrom(start time.Time) time.Time {
	return start.Add(time.Duration(s.Cache.Spec.DisruptionBudget.StuckAfterSeconds) * time.Second)
}

// planStandby gives the scheduler one more try at each standby, when its member's lost node is back. The pod has no items to lose.
func (p *Plan) planStandby(s State) {
	for _, ordinal := range p.Resize.Standby {
		m := s.Members[ordinal]
		for _, pod := range m.staying() {
			p.wakeAt(s.patienceFrom(pod.CreationTimestamp.Time))
			switch {
			case m.awaitsNode() && !pod.standsBy():
				p.Pods = append(p.Pods, PodAction{StandBy, pod})
			case !m.awaitsNode() && pod.standsBy():
				p.Pods = append(p.Pods, PodAction{Reschedule, pod})
			}
		}
	}
}

// planExposure holds drains and rollouts while a member is out of the cache, or a slot lacks its second copy.
// The pods' readiness shows neither. It gives up in the end, so that no node is kept from its upgrade for good.
func (p *Plan) planExposure(s State) {
	missing := slices.ContainsFunc(s.Members[:*s.Cache.Spec.Size], func(m Member) bool { return !s.InRecord(m.Ordinal) })
	if s.Routing.Record.Generation == 0 || !missing && !s.Routing.Record.FailingOver() && !p.Resize.Protection.Pending() {
		return
	}
	since := s.Now
	// Protected wins, since a long rollout keeps Ready false throughout.
	for _, kind := range []string{cachev1alpha1.ConditionReady, cachev1alpha1.ConditionProtected} {
		switch c := meta.FindStatusCondition(s.Cache.Status.Conditions, kind); {
		case c != nil && c.Status == metav1.ConditionFalse:
			since = c.LastTransitionTime.Time
		case c != nil && !missing:
			since = s.Now
		}
	}
	if until := s.patienceFrom(since); s.Now.Before(until) {
		p.Exposed = true
		p.wakeAt(until)
	}
}

// planMembership plans what follows from the record for the cache's pods, budget and Services, and says when to look again.
func (p *Plan) planMembership(s State) {
	needsPermits := func(r slots.Record) bool { return r.Format == slots.FormatOfPermits || r.Permits }
	// The stored record counts too, since the next one may fail to be written.
	p.permits = needsPermits(s.Routing.Record) || needsPermits(p.Resize.Record)
	p.planStandby(s)
	p.planExposure(s)

	if lack := p.Resize.Protection.Lack; p.Resize.Protection.LagSeconds >= 1 || lack == resize.Held || lack == resize.NoRoom || lack == resize.AwaitsMember {
		p.wakeAt(s.Now.Add(recheck))
	}
	for _, backoff := range s.Routing.Backoffs {
		if s.Now.Before(backoff.Until) {
			p.wakeAt(backoff.Until)
		}
	}
	if s.Routing.Record.Epoch == 1 && s.Now.Before(s.Routing.VanishedUntil) {
		p.wakeAt(s.Routing.VanishedUntil)
	}
}

// MidHandover says that a member's ID is between two of its pods, so that neither reports it.
func (s State) MidHandover() bool {
	return slices.ContainsFunc(s.Members, func(m Member) bool {
		passing := func(p Pod) bool {
			return p.Report.Seeker != nil && (p.Report.Seeker.Receiving || p.Report.Seeker.Successor.IsValid())
		}
		return slices.ContainsFunc(m.Pods, passing) && !slices.ContainsFunc(m.Pods, func(p Pod) bool { return p.Report.Slots != nil })
	})
}
