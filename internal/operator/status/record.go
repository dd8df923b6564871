package status

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
	"example.com/memcached-operator/internal/operator/rollout"
)

// unreachableAfter is how long ready pods may leave the operator's questions unanswered before its route to them is blamed.
const unreachableAfter = 30 * time.Second

// Undelivered words why a pod's relay did not take the record, without the port numbers that differ at each attempt.
func Undelivered(pod string, err error) string {
	if network, is := errors.AsType[*net.OpError](err); is {
		err = network.Err
	}
	return fmt.Sprintf("pod %s did not take the record (%v)", pod, err)
}

// slotsObstacle finds what keeps the slots from their members until a person acts.
func slotsObstacle(s rollout.State, next resize.Plan) finding {
	cache := s.Cache
	// A rollout that is under way may be the one that adds the memory.
	rollingOut := !s.Done() && slices.ContainsFunc(s.History, func(r *revision.Revision) bool { return r != s.Target })
	if short := next.Held; short != nil && !rollingOut {
		lowered := "spec.size"
		if aim := cache.Spec.Autoscaling; aim != nil && ptr.Equal(aim.MaxSize, cache.Spec.Size) {
			lowered = "spec.autoscaling.maxSize"
		}
		return finding{cachev1alpha1.ReasonScaleInHeld, steady(cache, cachev1alpha1.ReasonScaleInHeld, fmt.Sprintf(
			"the scale-in from %d to %d members is held, and the cache serves on as it was: the items took %dMi when it was asked for, and that size has room for %dMi. "+
				"Raise %s, raise spec.memory to %dMi or more, or set spec.router.scaleInPolicy to Evict to lose the items that do not fit",
			next.Record.Ordinals(), *cache.Spec.Size, mebibytesUp(short.UsedBytes), short.RoomBytes>>20, lowered, mebibytesUp(short.NeededBytes)))}
	}
	if short := next.Protection.Held; short != nil && !rollingOut {
		return copiesHeld(cache, *short)
	}
	if next.Awaited == nil {
		return finding{}
	}
	members := slices.Concat(s.Members, s.Departing)
	pods := members[slices.IndexFunc(members, func(m rollout.Member) bool { return m.Ordinal == next.Awaited.Ordinal })].Pods
	if len(pods) > 0 && !next.Awaited.Deployed && !slices.ContainsFunc(pods, func(p rollout.Pod) bool { return !p.Overdue(s.Now) }) {
		return finding{cachev1alpha1.ReasonPodNotTerminating, fmt.Sprintf(
			"slots cannot be given to other members while pod %s, which may still serve them, does not terminate: if that pod's node is dead, delete the Node", pods[0].Name)}
	}
	if !slices.ContainsFunc(s.Members, func(m rollout.Member) bool { return !m.Unconfirmed() || s.Now.Sub(m.UpSince()) < unreachableAfter }) {
		return finding{cachev1alpha1.ReasonMembersUnreachable, fmt.Sprintf(
			"the operator cannot reach port %d of the members' pods, and so cannot give them their slots: run it inside the cluster, and let it through any NetworkPolicy", naming.RelayStatusPort)}
	}
	return finding{}
}

func mebibytesUp(bytes int64) int64 { return (bytes + 1<<20 - 1) >> 20 }

// RecordEvents tell of a change to the record, once it has been stored.
func RecordEvents(before rollout.State, plan resize.Plan) []events.Event {
	cache, was := before.Cache, before.Routing.Record
	// A cache that has never had slots loses nothing.
	hadSlots := was.Ordinals() > 0 || cache.Status.Router != nil && cache.Status.Router.Size > 0 || slices.ContainsFunc(before.Members, rollout.Member.Up)
	switch {
	case plan.Change == resize.Replace && hadSlots && !before.Conversion.Mixed():
		return []events.Event{events.Warning(cachev1alpha1.ReasonRecordReplaced, fmt.Sprintf(
			"the record in ConfigMap %s cannot be trusted (%s), so the cache starts again empty, with a new one", resource.RecordName(cache), plan.Cause))}
	case plan.Change == resize.Abandon:
		return []events.Event{events.Warning(cachev1alpha1.ReasonMemberAbandoned, fmt.Sprintf(
			"surplus member %s was dead, so its %d slots go to the others without their items", naming.MemberName(cache.Name, plan.Abandoned), was.Owned(plan.Abandoned).Len()))}
	case plan.Change == resize.GiveUp:
		return []events.Event{events.Warning(cachev1alpha1.ReasonMovesGivenUp, fmt.Sprintf(
			"%d slots have failed to move for %s, so they go to their new members without their items: %s", was.Moving().Len(), resize.GiveUpAfter, troubleOf(before)))}
	case plan.Change == resize.Join:
		return rejoined(before, plan.Joined)
	case plan.Change == resize.EndPermits:
		return []events.Event{events.Normal(cachev1alpha1.ReasonMigrated, "the members have leases from each other, so a failed one's keys go to the others within seconds")}
	case plan.Record.Source.InUse() && plan.Record.Source.Phase != slots.Forwarding:
		// These moves are no resize.
	case len(was.Moves) == 0 && len(plan.Record.Moves) > 0 && resize.Destination(plan.Record) != int(spreadOver(before)):
		return []events.Event{events.Normal(cachev1alpha1.ReasonResizeStarted, fmt.Sprintf(
			"resizing from %d to %d members: %d of %d slots move", spreadOver(before), resize.Destination(plan.Record), plan.Record.Moving().Len(), slots.Count))}
	}
	return nil
}
