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
}

func routingOf(s rollout.State) (r routing) {
	if !s.Cache.Spec.Routed() {
		return r
	}
	record, next := s.Routing.Record, s.Resize()
	r.router = &cachev1alpha1.RouterStatus{ReadyReplicas: int32(s.Routing.Routers.Ready()), Size: int32(record.Ordinals())}
	r.router.Replicas = resource.WantedRouters(s.Cache, s.Routing.Routers.Deployment)
	if last := s.Cache.Status.Router; last != nil && last.Size > 0 && record.Ordinals() > 0 && (resize.Plan{Record: record}).Busy() {
		r.router.Size = last.Size
	}
	r.resize = resizeOf(s, r.router.Size)
	if r.resize != nil && next.Failing {
		r.resize.FailingSince = cmp.Or(ptr.Deref(s.Cache.Status.Resize, cachev1alpha1.Resize{}).FailingSince, new(metav1.NewTime(s.Now)))
	}
	r.obstacle = slotsObstacle(s, next)

	switch {
	case !record.Unowned().Empty() || next.Change == resize.Replace:
		r.pending = finding{cachev1alpha1.ReasonAssigningSlots, fmt.Sprintf("%d of %d slots have no member%s", next.Record.Unowned().Len(), slots.Count, waitsFor(s, next))}
	case r.resize != nil:
		r.pending = finding{cachev1alpha1.ReasonResizing, resizing(s, r.resize) + waitsFor(s, next)}
	case (next.Awaited != nil || next.Change != resize.Keep) && s.Done():
		r.pending = finding{cachev1alpha1.ReasonAssigningSlots, "not every member serves its slots yet" + waitsFor(s, next)}
	}
	return r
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

func resizing(s rollout.State, r *cachev1alpha1.Resize) string {
	message := fmt.Sprintf("resizing from %d to %d members", r.From, r.To)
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
