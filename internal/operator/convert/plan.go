package convert

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/timing"
)

// An Action is done before the cache's other objects are written.
type Action uint8

const (
	// None leaves all to the usual plan.
	None Action = iota
	// StopAll removes the record, every Deployment and every pod.
	StopAll
	// StopRouters removes the routers' Deployment and pods.
	StopRouters
	// Mark gives the Direct pod the label of a Source.
	Mark
	// SetAside takes that pod from its Deployment, and removes the Deployment.
	SetAside
	// EndSource deletes the Source.
	EndSource
	// ClearSource removes what is left of one, and ClearRouting all that only a cache with a router has, too.
	ClearSource
	ClearRouting
)

// A Lead is where the addresses of members lead.
type Lead uint8

const (
	// ToMembers is each one to its own.
	ToMembers Lead = iota
	// ToRouters is all of them to the routers.
	ToRouters
	// ToSource is to the Marked pod.
	ToSource
)

// Plan is the next step.
type Plan struct {
	// Change is what the status should have, and Commit says that it must be stored before anything but Action is done. That
	// write fails if the spec has changed, and an operator that starts afterwards goes on from it, whatever the spec then says.
	Change *cachev1alpha1.RouterChange
	Commit bool
	// Routed is the kind of cache that the usual plan is to keep.
	Routed bool
	Action Action
	Lead   Lead
	// HoldMember keeps a member's pod of the other kind from being replaced.
	HoldMember bool
	// OldPods may serve clients from their own items. The record is not written until they have handed over.
	OldPods []string
	// CopyAt is the earliest time at which a Source's items may be copied.
	CopyAt time.Time
	// Message is for the user. Obstacle is the reason of Stalled, if the change needs a person.
	Obstacle, Message string
}

// In reports whether there is a change in the given phase.
func (p Plan) In(phase cachev1alpha1.RouterChangePhase) bool {
	return p.Change != nil && p.Change.Phase == phase
}

// UsesSource says that the routed member is to take over from the old pod as from another memcached.
func (p Plan) UsesSource() bool {
	return p.In(cachev1alpha1.ChangeForwarding) || p.In(cachev1alpha1.ChangeDraining)
}

// Mixed says that pods of both kinds may run. The cache has one member meanwhile.
func (p Plan) Mixed() bool { return p.UsesSource() || p.In(cachev1alpha1.ChangeHandingOver) }

// Steady is the plan for a cache that has nothing to change.
func Steady(routed bool) Plan {
	if routed {
		return Plan{Routed: true, Lead: ToRouters}
	}
	return Plan{}
}

// Decide makes the plan.
func Decide(s State) Plan {
	if s.Change == nil || s.Change.Phase == cachev1alpha1.ChangeWaiting {
		return s.begin()
	}
	var plan Plan
	switch phase := s.Change.Phase; {
	case phase == cachev1alpha1.ChangeStopping:
		plan = s.stop()
	case !s.Spec.Paused && (s.accepted() || *s.Spec.Size == 0):
		return s.enter(cachev1alpha1.ChangeStopping, s.Spec.Routed())
	case phase == cachev1alpha1.ChangeHandingOver && s.Change.Enabled:
		plan = s.handOver()
	case phase == cachev1alpha1.ChangeHandingOver:
		plan = s.handBack()
	default:
		plan = s.forward()
	}
	if s.Spec.Paused {
		plan.Change, plan.Commit, plan.Routed, plan.Action = s.Change, false, s.Change.Enabled, None
		plan.Message = "spec.paused holds a change of the router halfway"
	}
	return plan
}

func (s State) accepted() bool { return s.Change != nil && s.Spec.AcceptEmptyCache == s.Change.Token }

// enter gives a change that turns round a new token, so that no acceptance outlasts the question that it answered.
func (s State) enter(phase cachev1alpha1.RouterChangePhase, routed bool) Plan {
	change := &cachev1alpha1.RouterChange{Enabled: routed, Phase: phase, Since: metav1.NewTime(s.Now), Token: s.Token}
	if s.Change != nil && s.Change.Enabled == routed {
		change.Token = s.Change.Token
	}
	return Plan{Change: change, Commit: true, Routed: routed, Message: s.doing(routed)}
}

func (s State) end(routed bool, action Action) Plan {
	return Plan{Commit: true, Routed: routed, Action: action, Message: s.doing(routed)}
}

func (s State) doing(routed bool) string {
	switch {
	case *s.Spec.Size == 0:
		return "stopping the cache"
	case routed:
		return "turning the router on"
	}
	return "turning the router off"
}

// begin is for a cache to which nothing has been done yet.
func (s State) begin() Plan {
	wanted, empty := s.Spec.Routed(), *s.Spec.Size == 0
	if wanted == s.Routed && (!wanted || !empty || s.stopped()) {
		return Steady(wanted)
	}
	if s.Change != nil && s.Change.Enabled != wanted {
		s.Change = nil
	}
	waiting := Steady(s.Routed)
	waiting.Change = s.Change
	if s.Change == nil {
		waiting.Change = s.enter(cachev1alpha1.ChangeWaiting, wanted).Change
	}
	switch why := s.whyNotKept(); {
	case s.Spec.Paused:
		waiting.Message = "spec.paused keeps the operator from " + s.doing(wanted)
	case s.NameTaken && !s.Routed:
		waiting.Obstacle = cachev1alpha1.ReasonNameClash
		waiting.Message = "the router cannot be turned on while a Service with the cache's own name belongs to something else. The cache serves on as it was"
	case empty || s.accepted() || len(s.Members)+len(s.Pods) == 0:
		return s.enter(cachev1alpha1.ChangeStopping, wanted)
	case why != "":
		waiting.Obstacle = cachev1alpha1.ReasonWouldEmptyCache
		waiting.Message = fmt.Sprintf("%s would empty the cache, as %s. It serves on as it was, and other changes of its pods and size wait too. %s%s",
			s.doing(wanted), why, s.advice(), Acceptance(waiting.Change))
	case s.Members[0].Plain:
		return s.enter(cachev1alpha1.ChangeForwarding, wanted)
	default:
		return s.enter(cachev1alpha1.ChangeHandingOver, wanted)
	}
	return waiting
}

// Acceptance words how a user lets a change go on without the items.
func Acceptance(change *cachev1alpha1.RouterChange) string {
	return "To go on with an empty cache, set spec.acceptEmptyCache to " + change.Token
}

func (s State) advice() string {
	if s.Routed && *s.Spec.Size > 1 {
		return "First give every client the list in status.endpoints, which leads to the routers until then: the cache's one address will go. "
	}
	return ""
}

// whyNotKept says why the items cannot be kept, or is empty.
func (s State) whyNotKept() string {
	switch {
	case !s.Routed && (len(s.Members) > 1 || s.Leftovers):
		return "clients shard its keys, so that a member may hold old copies of another's"
	case s.Routed && (len(s.Members) > 1 || *s.Spec.Size > 1):
		return "with more than one member, clients would look for keys on other members than the routers do"
	case s.Routed && !s.Spec.Warm():
		return "only a pod with spec.warmHandover can take over the items"
	case s.Record.Source.InUse():
		return "its items are still at the source of spec.moveIn"
	case len(s.Members) == 0 || s.Members[0].Ordinal != 0 || !s.settled():
		return "its member is down, or is being replaced"
	case s.Routed && !s.Members[0].Warm:
		return "its pods have yet to be updated"
	case !s.Members[0].Warm && !s.Members[0].Plain:
		return "its pod has TLS or a login, and no warm handover"
	case s.Spec.Memory.Value() < s.Members[0].MemoryBytes:
		return fmt.Sprintf("spec.memory is less than the %dMi that its member has", s.Members[0].MemoryBytes>>20)
	}
	return ""
}

func (s State) settled() bool {
	pods := s.pods(roleOf(s.Routed))
	serves := !s.Routed || len(s.Record.Members) == 1 && s.Record.Unowned().Empty()
	return serves && len(pods) == 1 && pods[0].Ready && !pods[0].Terminating && !s.has(roleOf(!s.Routed))
}

// stop ends with nothing left, so the cache can then become whichever kind the spec has come to ask for.
func (s State) stop() Plan {
	if s.stopped() {
		return s.end(s.Spec.Routed(), ClearRouting)
	}
	plan := Plan{Change: s.Change, Routed: s.Change.Enabled, Action: StopAll, Message: s.doing(s.Spec.Routed()) + ": the old pods are stopping"}
	if len(s.Pods) > 0 && s.Now.Sub(s.Change.Since.Time) > stopWithin {
		plan.Obstacle = cachev1alpha1.ReasonPodNotTerminating
		plan.Message = fmt.Sprintf("no new pod starts while pod %s, which may still serve clients, does not terminate: if its node is dead, delete the Node", s.Pods[0].Name)
	}
	return plan
}

// stopWithin is how long pods may take to stop before something is wrong.
const stopWithin = 2 * time.Minute

func (s State) underWay(waitsFor string) Plan {
	plan := Plan{Change: s.Change, Routed: s.Change.Enabled, Message: s.doing(s.Change.Enabled) + ", with the items: " + waitsFor}
	for _, pod := range s.pods(Direct) {
		plan.OldPods = append(plan.OldPods, pod.Name)
	}
	return plan
}

// handOver has a routed pod take over from a warm one, which then passes its remaining clients' requests on to it.
func (s State) handOver() Plan {
	plan, assigned := s.underWay("waiting for the old pod to hand over and go"), s.Record.Generation > 0
	plan.HoldMember = !s.started(Router)
	if assigned || s.deploys(true) && !s.staying(Direct) {
		plan.Lead = ToRouters
	}
	switch {
	case s.Spec.Paused:
	case !s.Spec.Routed() && !s.started(Routed) && !assigned:
		return s.enter(cachev1alpha1.ChangeHandingOver, false)
	case assigned && s.Record.Unowned().Empty() && !s.has(Direct) && !s.deploys(false):
		return s.end(true, ClearSource)
	}
	return plan
}

// handBack has a warm pod take over from a routed one. No address leads to it before the last router has
// gone, so it does not matter what the routed pod still does. It also undoes a change that has hardly begun.
func (s State) handBack() Plan {
	plan, routers := s.underWay("waiting for the old pod to hand over, and for it and the routers to go"), s.HasRouters || s.has(Router)
	if routers && s.Record.Generation > 0 {
		plan.Lead = ToRouters
	}
	switch {
	case s.Spec.Paused:
	case s.Spec.Routed() && s.HasRouters && s.Record.Generation > 0 && !s.started(Direct):
		return s.enter(cachev1alpha1.ChangeHandingOver, true)
	case s.deploys(true) || s.staying(Routed):
	case routers:
		plan.Action = StopRouters
	case !s.has(Routed):
		return s.end(false, ClearRouting)
	}
	return plan
}

// forward keeps a plain pod's items. Nothing but its end can part such a pod from its clients, and nothing tells
// of its last writes. So it stays the only copy until they have all left, and is ended as soon as it is not.
func (s State) forward() Plan {
	if s.Change.Phase == cachev1alpha1.ChangeDraining {
		return s.drain()
	}
	plan, old := s.underWay("waiting for the routers to reach the old pod"), s.pods(Direct)
	plan.HoldMember = true
	marked := len(old) == 1 && old[0].Marked && !old[0].Terminating
	if marked || s.has(Source) || !s.deploys(false) {
		plan.Lead = ToSource
	}
	switch {
	case s.Spec.Paused:
	case s.has(Source) && s.deploys(false):
		plan.Action = SetAside
	case s.has(Source) && s.staying(Source) && !s.Forwards:
	case s.has(Source), !s.deploys(false):
		return s.enter(cachev1alpha1.ChangeDraining, true)
	case !s.Spec.Routed():
		return s.enter(cachev1alpha1.ChangeHandingOver, false)
	case marked && s.AtSource:
		// Its ReplicaSet starts an empty pod in its place, which no address may lead to.
		plan.Action = SetAside
	case !marked && len(old) == 1 && old[0].Ready && s.started(Router):
		plan.Action = Mark
	}
	return plan
}

func (s State) drain() Plan {
	plan := s.underWay("every address leads to the routers, and the items move once no client is connected to the old pod")
	// By then no name leads a client back to it.
	plan.Lead, plan.CopyAt = ToRouters, s.Change.Since.Add(timing.DNSLag)
	switch {
	case s.Spec.Paused:
	case !s.has(Source) && !s.has(Direct):
		return s.end(true, ClearSource)
	case s.staying(Source) && !s.Record.Source.InUse():
		plan.Action = EndSource
	}
	return plan
}
