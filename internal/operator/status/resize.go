package status

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// routing is the part of a status that only a cache with a router has.
type routing struct {
	router *cachev1alpha1.RouterStatus
	resize *cachev1alpha1.Resize
	// obstacle and pending have no reason unless the slots need a person, or more time.
	obstacle, pending finding
	// moveIn has no reason unless the cache has spec.moveIn.
	moveIn finding
	// plan is the record's next step.
	plan resize.Plan
}

func routingOf(s rollout.State, written rollout.Plan) (r routing) {
	if !s.Cache.Spec.Routed() {
		return r
	}
	if s.Stopped() {
		return routing{router: &cachev1alpha1.RouterStatus{}}
	}
	record, next := s.Routing.Record, s.Resize()
	if written.Exposed && next.Protection.Lack == resize.None {
		// The last replica was filled after the disruption budget had been written, so that still holds
		// drains. The news brings another reconcile, which opens the budget and then tells of it.
		next.Protection = written.Resize.Protection
	}
	r.plan = next
	r.router = &cachev1alpha1.RouterStatus{ReadyReplicas: int32(s.Routing.Routers.Ready()), Size: spreadOver(s)}
	r.router.Replicas = resource.WantedRouters(s.Cache, s.Routing.Routers.Deployment)
	addProtection(r.router, s, next.Protection)
	r.resize = resizeOf(s, r.router.Size)
	if r.resize != nil && next.Failing {
		r.resize.FailingSince = cmp.Or(ptr.Deref(s.Cache.Status.Resize, cachev1alpha1.Resize{}).FailingSince, new(metav1.NewTime(s.Now)))
	}
	r.obstacle = slotsObstacle(s, next)

	away := awayMember(s, r.router.Size)
	switch {
	case !record.Orphaned().Empty():
		r.pending = failingOver(s)
	case !record.Unowned().Empty() || next.Change == resize.Replace:
		r.pending = finding{cachev1alpha1.ReasonAssigningSlots, fmt.Sprintf("%d of %d slots have no member%s", next.Record.Unowned().Len(), slots.Count, waitsFor(s, next))}
	case away != nil:
		r.pending = rejoining(s, next, *away)
	case r.resize != nil && r.resize.From == r.resize.To:
		r.pending = finding{cachev1alpha1.ReasonRejoining, "evening out the members" + moving(s, r.resize) + waitsFor(s, next)}
	case r.resize != nil:
		r.pending = finding{cachev1alpha1.ReasonResizing, fmt.Sprintf("resizing from %d to %d members", r.resize.From, r.resize.To) + moving(s, r.resize) + waitsFor(s, next)}
	case !s.Done():
	case record.Permits || next.Change == resize.Upgrade:
		r.pending = finding{cachev1alpha1.ReasonMigrating, "the members are changing over to leases from each other" + waitsFor(s, next)}
	case next.Awaited != nil || record.FailingOver() || !slices.Contains([]resize.Change{resize.Keep, resize.Amend, resize.Replicate}, next.Change):
		r.pending = finding{cachev1alpha1.ReasonAssigningSlots, "not every member serves its slots yet" + waitsFor(s, next)}
	case next.Protection.Lack == resize.Filling:
		r.pending = filling(next.Protection)
	}
	r.addMoveIn(s)
	return r
}

// spreadOver is the size that the last resize ended with. Neither moves nor a member that is only away change it.
func spreadOver(s rollout.State) int32 {
	record, size := s.Routing.Record, int32(s.Routing.Record.Ordinals())
	last := ptr.Deref(s.Cache.Status.Router, cachev1alpha1.RouterStatus{}).Size
	switch {
	case last == 0, size == 0 && record.Generation == 0:
		return size
	case (resize.Plan{Record: record}).Busy(), size < min(last, *s.Cache.Spec.Size):
		return last
	}
	return size
}

// resizeOf gives the resize that is due or under way, or nil. from is the size that the last one ended with.
func resizeOf(s rollout.State, from int32) *cachev1alpha1.Resize {
	record, last := s.Routing.Record, s.Cache.Status.Resize
	current := &cachev1alpha1.Resize{From: from, To: *s.Cache.Spec.Size, StartTime: metav1.NewTime(s.Now)}
	moving := int32(record.Moving().Len())
	switch {
	case from == 0:
		return nil
	case moving > 0:
		current.To = int32(resize.Destination(record))
	case current.To != from:
	case len(s.Members) > int(current.To):
		// Only the removal of the surplus members is left.
		current.From = int32(len(s.Members))
	default:
		return nil
	}
	if last != nil && last.From == current.From && last.To == current.To {
		current.StartTime, current.Slots = last.StartTime, last.Slots
	}
	current.Slots = max(current.Slots, moving)
	current.MovedSlots = current.Slots - moving
	return current
}

// moving words how far the moves have come.
func moving(s rollout.State, r *cachev1alpha1.Resize) (message string) {
	if r.Slots > 0 {
		message += fmt.Sprintf(": %d of %d slots have moved", r.MovedSlots, r.Slots)
	}
	var items, listed int64
	for _, p := range s.Pods() {
		if says := p.Report.Slots; says != nil && says.Receiving != nil {
			items, listed = items+says.Receiving.Items, listed+says.Receiving.Listed
		}
	}
	if listed > 0 {
		message += fmt.Sprintf(", and %d of the next %d items", min(items, listed), listed)
	}
	if trouble := troubleOf(s); trouble != "" {
		message += "; trying again, as " + trouble
	}
	if r.FailingSince != nil {
		message += "; if that lasts until " + r.FailingSince.Add(resize.GiveUpAfter).UTC().Format(time.RFC3339) + ", the slots go on without their items"
	}
	return message
}

// troubleOf says why the last attempt at some move failed, if one did.
func troubleOf(s rollout.State) string {
	for _, m := range s.Members {
		for _, p := range m.Pods {
			if says := p.Report.Slots; says != nil && says.Trouble != "" && !s.Routing.Record.Arriving(m.Ordinal).Empty() {
				return naming.MemberName(s.Cache.Name, m.Ordinal) + " reports that " + says.Trouble
			}
		}
	}
	return ""
}

// waitsFor words what the record's next step waits for.
func waitsFor(s rollout.State, next resize.Plan) string {
	switch {
	case s.Routing.Undelivered != "":
		return "; " + s.Routing.Undelivered
	case next.Held != nil:
		return "; the items do not fit yet, and a rollout is under way"
	case next.Awaited == nil && s.Now.Before(s.Routing.VanishedUntil):
		return "; waiting until " + s.Routing.VanishedUntil.UTC().Format(time.RFC3339) + ", by when any pod that was deleted by force has stopped"
	case next.Awaited == nil:
		return ""
	case slices.Contains(next.Remove, next.Awaited.Ordinal):
		return "; waiting for the pods of dead member " + naming.MemberName(s.Cache.Name, next.Awaited.Ordinal) + " to go"
	}
	return "; waiting for " + naming.MemberName(s.Cache.Name, next.Awaited.Ordinal)
}

// resized tells of a resize whose last slots have arrived since the last status.
func resized(last, next cachev1alpha1.MemcachedStatus) []events.Event {
	if last.Router == nil || next.Router == nil || last.Router.Size == next.Router.Size || min(last.Router.Size, next.Router.Size) == 0 {
		return nil
	}
	message := fmt.Sprintf("resized from %d to %d members", last.Router.Size, next.Router.Size)
	if r := last.Resize; r != nil && r.Slots > 0 {
		message += fmt.Sprintf(": %d of %d slots moved", r.Slots, slots.Count)
	}
	return []events.Event{events.Normal(cachev1alpha1.ReasonResized, message)}
}
