package status

import (
	"fmt"
	"math/bits"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	apiresource "k8s.io/apimachinery/pkg/api/resource"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/rollout"
)

// addProtection rounds the lag, so that a busy cache's status is not written at each look.
func addProtection(router *cachev1alpha1.RouterStatus, s rollout.State, p resize.Protection) {
	router.Copies, router.ProtectedSlots = int32(max(1, s.Routing.Record.Copies)), int32(p.Slots)
	if mebibytes := int64(p.Worth * float64(s.Cache.Spec.Memory.Value()>>20)); mebibytes > 0 {
		router.Capacity = apiresource.NewQuantity(mebibytes<<20, apiresource.BinarySI).String()
	}
	if p.LagSeconds >= 1 {
		router.ReplicaLagSeconds = 1 << (bits.Len32(uint32(min(p.LagSeconds, 1<<20))) - 1)
	}
	if last := s.Cache.Status.Router; last != nil && s.MidHandover() {
		router.ProtectedSlots, router.Capacity = last.ProtectedSlots, last.Capacity
	}
}

// setProtected leaves the condition as it is for the moment of a handover's switch.
func (c conditions) setProtected(s rollout.State, p resize.Protection) {
	switch {
	case !s.Cache.Spec.Routed() || s.Stopped() || s.Cache.Spec.Router.Copies < 2:
		meta.RemoveStatusCondition(c.list, cachev1alpha1.ConditionProtected)
	case !s.MidHandover():
		c.set(cachev1alpha1.ConditionProtected, p.Lack == resize.None, protection(p))
	}
}

func protection(p resize.Protection) finding {
	const protected = "every slot has a second copy"
	lacking := func(reason, why string) finding {
		return finding{reason, fmt.Sprintf("%d of %d slots have no second copy: %s", slots.Count-p.Slots, slots.Count, why)}
	}
	switch p.Lack {
	case resize.None:
		if p.Crowded == "" {
			return finding{cachev1alpha1.ReasonProtected, protected}
		}
		return finding{cachev1alpha1.ReasonMajorityInOnePlace, fmt.Sprintf("%s, but %s has most of the members, so its loss would stop its keys' writes "+
			"for minutes, and lose them. Delete a pod there, which hands over warm, once another has room for it, or choose a size that spreads evenly", protected, p.Crowded)}
	case resize.NotAsked:
		return lacking(cachev1alpha1.ReasonPaused, "spec.paused holds the change")
	case resize.Migrating:
		return lacking(cachev1alpha1.ReasonAwaitingUpdate, "the cache has yet to finish its update from release 0.2.0")
	case resize.MovingIn:
		return lacking(cachev1alpha1.ReasonMovingIn, "the items have yet to move in; see the condition MovedIn")
	case resize.Held:
		return lacking(cachev1alpha1.ReasonCopiesHeld, "the items would not fit twice. Raise spec.size or spec.memory, for which the condition Stalled has the figure")
	case resize.MemberDown:
		return lacking(cachev1alpha1.ReasonMemberDown, "a member does not answer, or is failing")
	case resize.AwaitsMember:
		return lacking(cachev1alpha1.ReasonMemberDown, "the other members cannot hold it, so it waits for the one that is missing")
	case resize.NoRoom:
		return lacking(cachev1alpha1.ReasonNoRoomForReplicas, "so many members share a node or a zone that the rest would have to evict. "+
			"Delete one of their pods, which hands over warm, once there is room elsewhere, or set spec.router.scaleInPolicy to Evict")
	case resize.OneNode:
		return lacking(cachev1alpha1.ReasonSharedNode, "all members are on one node. Delete a pod, which hands over warm, once another node has room for it")
	case resize.Late:
		return lacking(cachev1alpha1.ReasonReplicaLate, "a member has held up writes again and again, and is tried again after a pause. Check its CPU and its network")
	default:
		return filling(p)
	}
}

func filling(p resize.Protection) finding {
	return finding{cachev1alpha1.ReasonFillingReplicas, fmt.Sprintf("copying items: %d of %d slots have their second copy", p.Slots, slots.Count)}
}

func copiesHeld(cache *cachev1alpha1.Memcached, short resize.Shortage) finding {
	raise := "spec.size"
	if cache.Spec.Autoscaling != nil {
		raise = "spec.autoscaling.maxSize"
	}
	return finding{cachev1alpha1.ReasonCopiesHeld, steady(cache, cachev1alpha1.ReasonCopiesHeld, fmt.Sprintf(
		"the second copy is held, and the cache serves on as it was: the items took %dMi when it was asked for, and two copies leave room for %dMi. "+
			"Raise %s, raise spec.memory to %dMi or more, or set spec.router.scaleInPolicy to Evict to lose the items that do not fit",
		mebibytesUp(short.UsedBytes), short.RoomBytes>>20, raise, mebibytesUp(short.NeededBytes)))}
}

// protectionChanged leaves out the reasons that have an Event of their own, or pass by themselves.
func protectionChanged(last, next cachev1alpha1.MemcachedStatus) []events.Event {
	was, is := meta.FindStatusCondition(last.Conditions, cachev1alpha1.ConditionProtected), meta.FindStatusCondition(next.Conditions, cachev1alpha1.ConditionProtected)
	warnings := []string{
		cachev1alpha1.ReasonMajorityInOnePlace, cachev1alpha1.ReasonNoRoomForReplicas, cachev1alpha1.ReasonSharedNode, cachev1alpha1.ReasonReplicaLate,
	}
	switch {
	case is == nil || was != nil && was.Reason == is.Reason:
	case is.Reason == cachev1alpha1.ReasonProtected:
		return []events.Event{events.Normal(is.Reason, is.Message)}
	case slices.Contains(warnings, is.Reason):
		return []events.Event{events.Warning(is.Reason, is.Message)}
	}
	return nil
}
