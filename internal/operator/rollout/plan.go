package rollout

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
)

// Plan is what the cache's objects should be after this reconcile.
type Plan struct {
	Step
	// Members is parallel to the State's.
	Members []MemberPlan
	// Keep are the revisions to store, and Drop those to remove once all else has worked.
	Keep, Drop []*revision.Revision
	// RemoveServices go before RemoveDeployments, which tells a relay that no replacement will come.
	RemoveServices    []*corev1.Service
	RemoveDeployments []*appsv1.Deployment
	Pods              []PodAction
	// Resize is the record's next step, and Routers the routers' revision, or nil to leave them as they are.
	Resize  resize.Plan
	Routers *revision.Revision
	// Exposed says that the cache is making up for a loss, and should be spared another meanwhile.
	Exposed bool
	// permits says that the pods need the Service that renews leases, which routed members do only until their migration ends.
	permits bool
	// Wake is when the plan changes by the clock alone, or zero.
	Wake time.Time
}

// MemberPlan is what one member should be.
type MemberPlan struct {
	// Remove says that the member is surplus and dead, so that nothing is written for it.
	Remove bool
	// Runs is the member's revision, or nil to leave its Deployment as it is.
	Runs *revision.Revision
	// Replace says that Runs is not what the member has, and Overlap that its next pod may start beside its last.
	Replace, Overlap bool
	// Empty says that the member is replaced to be rid of its items, whether or not Runs is new to it.
	Empty bool
	// StopFirst are pods to delete with a short grace period before the member is replaced. Their relays
	// would spend a long one waiting for a successor, which Recreate does not start until they have gone.
	// It has to come first, since the kubelet does not shorten a grace period that has begun.
	StopFirst []Pod
	// Pause keeps the Deployment from rolling out on anybody else's word, while the operator has nothing for it to do.
	// Otherwise one kubectl rollout restart in the namespace would empty all members at once.
	Pause bool
	// Leases says that the member has, or will have, a pod that needs the Services for peers and leases.
	Leases bool
	// EvenIfUnready has the member's Service ignore readiness.
	EvenIfUnready bool
	// Retry is the value of the Deployment's RetryAnnotation.
	Retry string
	// ExpectsRoom says that if the member's pod has no room, an old pod is about to make some.
	ExpectsRoom bool
	// Stuck says that the member has been down for so long that the disruption budget leaves it out.
	Stuck bool
}

// Decide makes the plan.
func Decide(s State) Plan {
	plan := Plan{permits: true}
	if !s.Hold {
		plan.Step = Next(s.Members, s.Target, time.Duration(*s.Cache.Spec.MinReadySeconds)*time.Second, s.Now)
		plan.wakeAt(plan.Until)
	}
	if s.Cache.Spec.Routed() {
		plan.planRouting(s)
	} else {
		plan.planSharding(s)
	}
	plan.planConversion(s)
	forNew := s.forNewMembers()
	for _, m := range s.Members {
		if slices.Contains(plan.Resize.Remove, m.Ordinal) {
			plan.Members = append(plan.Members, MemberPlan{Remove: true, Stuck: true})
			plan.planPods(m, MemberPlan{}, s.Now)
			plan.remove(s, m)
			continue
		}
		next := plan.planMember(s, m, forNew)
		plan.Members = append(plan.Members, next)
		plan.planPods(m, next, s.Now)
		if !next.Leases {
			plan.RemoveServices = appendPresent(plan.RemoveServices, m.Peers)
		}
	}
	for _, m := range s.Surplus {
		plan.remove(s, m)
	}
	plan.planRevisions(s)
	return plan
}

func (p *Plan) remove(s State, m Member) {
	if m.Ordinal < s.Conversion.Addresses() {
		m.Service = nil // It outlasts its member, and leads to the routers.
	}
	p.RemoveServices = appendPresent(appendPresent(p.RemoveServices, m.Service), m.Peers)
	p.RemoveDeployments = appendPresent(p.RemoveDeployments, m.Deployment)
}

func (p *Plan) planMember(s State, m Member, forNew *revision.Revision) MemberPlan {
	next := MemberPlan{Runs: s.History.WithTemplate(m.TemplateID())}
	switch {
	case m.Deployment == nil && slices.ContainsFunc(m.Pods, Pod.obsolete):
		next.Runs = nil
	case m.Deployment == nil:
		next.Runs = forNew
	case p.Empty && p.Replace.Ordinal == m.Ordinal:
		next.Runs, next.Replace, next.Empty = s.Target, true, true
	case m.TemplateID() == s.Target.ID:
		next.Runs = s.Target
	case p.Replace != nil && p.Replace.Ordinal == m.Ordinal:
		next.Runs, next.Replace = s.Target, true
	}
	next.Pause = !next.Replace && m.resting() != nil
	next.Leases = slices.ContainsFunc(m.Pods, func(pod Pod) bool { return resource.HasLease(&pod.ObjectMeta) })
	if next.Runs != nil {
		next.Overlap = !next.Empty && Overlaps(m, next.Runs)
		next.Leases = next.Leases || resource.HasLease(&next.Runs.Template.ObjectMeta)
	}
	if next.Replace && !next.Overlap {
		next.StopFirst = podsWhere(m.staying(), Pod.warm)
	}
	var until time.Time
	next.EvenIfUnready, until = m.shieldsExporter(s.Now)
	p.wakeAt(until)
	next.Retry, next.ExpectsRoom = p.planRetry(s, m)
	next.Stuck = s.stuck(m)
	if !next.Stuck {
		p.wakeAt(s.stuckAt(m))
	}
	return next
}

func (p *Plan) planRevisions(s State) {
	if !s.Hold {
		p.Keep = append(p.Keep, s.Target)
	}
	for i, old := range s.History {
		inUse := old == p.Routers || slices.ContainsFunc(p.Members, func(m MemberPlan) bool { return m.Runs == old })
		// The oldest is the way back, until the target has proved itself.
		wayBack := i == 0 && (s.Hold || !s.Done())
		switch {
		case slices.ContainsFunc(p.Keep, func(kept *revision.Revision) bool { return kept.Name == old.Name }):
		case inUse || wayBack:
			p.Keep = append(p.Keep, old)
		default:
			p.Drop = append(p.Drop, old)
		}
	}
}

// Warm says whether any revision in use hands over.
func (p Plan) Warm() bool { return slices.ContainsFunc(p.Keep, (*revision.Revision).Warm) }

// Relay says whether any revision in use has a relay.
func (p Plan) Relay() bool { return slices.ContainsFunc(p.Keep, (*revision.Revision).Relay) }

// Leases says whether any member needs the Service that renews leases.
func (p Plan) Leases() bool {
	return p.permits && slices.ContainsFunc(p.Members, func(m MemberPlan) bool { return m.Leases })
}

// Stuck counts those of the given members that the disruption budget leaves out.
func (p Plan) Stuck(ordinals []int) (count int) {
	for _, ordinal := range ordinals {
		if p.Members[ordinal].Stuck {
			count++
		}
	}
	return count
}

// MayBeDown is how many of the given members the disruption budget can do without.
func (p Plan) MayBeDown(ordinals []int) int {
	if p.Exposed {
		return p.Stuck(ordinals)
	}
	return p.Stuck(ordinals) + 1
}

func (p *Plan) wakeAt(t time.Time) {
	if !t.IsZero() && (p.Wake.IsZero() || t.Before(p.Wake)) {
		p.Wake = t
	}
}

func appendPresent[T corev1.Service | appsv1.Deployment](list []*T, object *T) []*T {
	if object == nil {
		return list
	}
	return append(list, object)
}

// forNewMembers spares a new or repaired member a target that is seen to fail.
func (s State) forNewMembers() *revision.Revision {
	var failing, working bool
	for _, m := range s.Members {
		if m.TemplateID() == s.Target.ID {
			failing = failing || m.Problem().Reason != ""
			working = working || isSettled(m)
		}
	}
	switch at := slices.IndexFunc(s.History, s.ofThisKind); {
	case at >= 0 && (s.Hold || failing && !working):
		return s.History[at]
	case s.Hold:
		return nil
	}
	return s.Target
}

func (s State) stuck(m Member) bool {
	deadline := s.stuckAt(m)
	return !deadline.IsZero() && !deadline.After(s.Now)
}

// stuckAt is when a member that is down has been so for too long. It is zero for any other.
func (s State) stuckAt(m Member) time.Time {
	since := s.downSince(m)
	if since.IsZero() {
		return since
	}
	return since.Add(time.Duration(s.Cache.Spec.DisruptionBudget.StuckAfterSeconds) * time.Second)
}

// downSince is zero for a member that is up, or that is only about to be created.
func (s State) downSince(m Member) time.Time {
	if m.Deployment != nil {
		return m.downSince()
	}
	if stalled := meta.FindStatusCondition(s.Cache.Status.Conditions, cachev1alpha1.ConditionStalled); stalled != nil && stalled.Status == metav1.ConditionTrue {
		return stalled.LastTransitionTime.Time
	}
	return time.Time{}
}
