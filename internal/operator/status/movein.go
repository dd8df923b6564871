package status

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/rollout"
)

// sourceObstacles are the reasons of MovedIn that need a person.
var sourceObstacles = []string{
	cachev1alpha1.ReasonSourceUnusable, cachev1alpha1.ReasonCannotListKeys, cachev1alpha1.ReasonItemsDoNotFit, cachev1alpha1.ReasonWriterLeft,
}

// addMoveIn has a move from another memcached speak for the slots, whose moves are then no resize to the user.
func (r *routing) addMoveIn(s rollout.State) {
	if s.Cache.Spec.MoveIn == nil {
		return
	}
	r.moveIn = moveIn(s, r.plan)
	switch reason := r.moveIn.reason; {
	case slices.Contains(sourceObstacles, reason):
		r.pending = finding{cachev1alpha1.ReasonMovingIn, r.moveIn.message}
		if r.obstacle.reason == "" {
			r.obstacle = r.moveIn
		}
	case reason == cachev1alpha1.ReasonAwaitingQuiet, reason == cachev1alpha1.ReasonCopying,
		reason == cachev1alpha1.ReasonConnecting && r.pending.reason == "":
		r.pending = finding{cachev1alpha1.ReasonMovingIn, r.moveIn.message}
	}
}

// moveInPhase outlasts the record, so that a new one knows whether the source still has every write.
func moveInPhase(s rollout.State) string {
	switch phase := s.Routing.Record.Source.Phase; {
	case s.Cache.Spec.MoveIn == nil:
		return ""
	case phase == "":
		return s.Cache.Status.MoveInPhase
	default:
		return string(phase)
	}
}

func moveIn(s rollout.State, next resize.Plan) finding {
	source, says := s.Routing.Record.Source, sourceReport(s)
	about := func(reason, format string) finding { return finding{reason, fmt.Sprintf(format, source.Address)} }
	switch {
	case says.Disturbed && source.Revocable():
		return about(cachev1alpha1.ReasonWriterLeft, "another client still writes to %s, so nothing is copied, and both addresses go on showing the same items. "+
			"Find it with that server's `stats conns`, and switch it")
	case says.Disturbed:
		return about(cachev1alpha1.ReasonWriterLeft, "another client has written to %s, so the cache empties all that has left it, and will at each such write. "+
			"Find it with that server's `stats conns` and switch it, or remove the server")
	case source.Phase == slots.Moved && source.Partial:
		return about(cachev1alpha1.ReasonItemsLeftBehind, "%s is not used, and can go. Some or all of its items were not copied, since they might have been old: "+
			"a member failed during the copy, the record was lost, or spec.moveIn.switched was set before the cache was ready")
	case source.Phase == slots.Moved:
		return about(cachev1alpha1.ReasonMoved, "the items of %s have moved. Remove that server, and then spec.moveIn, which watches it for writes")
	case says.Unusable != "":
		return finding{cachev1alpha1.ReasonSourceUnusable, fmt.Sprintf(
			"requests to %s fail, as %s. Mend that, or remove spec.moveIn to go on without its items", source.Address, says.Unusable)}
	case source.Phase == slots.Copying:
		return copying(s, source)
	case !says.Tried:
		return finding{cachev1alpha1.ReasonConnecting, "no member has tried " + s.Cache.Spec.MoveIn.Address + " yet"}
	case says.Unlisted != "":
		return finding{cachev1alpha1.ReasonCannotListKeys, fmt.Sprintf("both addresses show the items of %s, but they cannot be copied, as %s. "+
			"Mend that, or switch the clients and remove spec.moveIn to go on without them", source.Address, says.Unlisted)}
	case source.Phase == slots.Forwarding:
		return about(cachev1alpha1.ReasonForwarding, "both addresses show the items of %s. Switch every client to this cache, and then set spec.moveIn.switched")
	case next.SourceHeld != nil:
		short := next.SourceHeld
		return finding{cachev1alpha1.ReasonItemsDoNotFit, steady(s.Cache, cachev1alpha1.ReasonItemsDoNotFit, fmt.Sprintf(
			"the copy is held, and both addresses show the same items: those of %s take %dMi, and the cache has room for %dMi. "+
				"Raise spec.size, raise spec.memory to %dMi or more, or set spec.router.scaleInPolicy to Evict to lose the items that do not fit",
			source.Address, mebibytesUp(short.UsedBytes), short.RoomBytes>>20, mebibytesUp(short.NeededBytes)))}
	}
	return about(cachev1alpha1.ReasonAwaitingQuiet, "the copy begins when every member is ready, and no other client has written to %s for 10 s")
}

func copying(s rollout.State, source slots.Source) finding {
	message := fmt.Sprintf("copying the items of %s, to which there is no way back: %d of %d slots have moved",
		source.Address, slots.Count-s.Routing.Record.Owned(slots.Gateway).Len(), slots.Count)
	for _, p := range s.Pods() {
		if says := p.Report.Slots; says != nil && says.Trouble != "" {
			return finding{cachev1alpha1.ReasonCopying, message + "; trying again, as " + says.Trouble}
		}
	}
	return finding{cachev1alpha1.ReasonCopying, message}
}

// sourceReport gives the word of the member that looks at the source.
func sourceReport(s rollout.State) report.Source {
	record := s.Routing.Record
	for _, p := range s.Pods() {
		says := p.Report.Slots
		if says != nil && says.Membership != nil && len(record.Members) > 0 && says.Membership.ID == record.Members[0].ID && says.Identity == record.Identity {
			return says.Source
		}
	}
	return report.Source{}
}

// setMovedIn leaves the condition as it is for the moment of a handover's switch.
func (c conditions) setMovedIn(s rollout.State, f finding) {
	switch {
	case f.reason == "":
		meta.RemoveStatusCondition(c.list, cachev1alpha1.ConditionMovedIn)
	case !s.MidHandover() || meta.FindStatusCondition(*c.list, cachev1alpha1.ConditionMovedIn) == nil:
		c.set(cachev1alpha1.ConditionMovedIn, f.reason == cachev1alpha1.ReasonMoved || f.reason == cachev1alpha1.ReasonItemsLeftBehind, f)
	}
}

// moveInChanged leaves the obstacles to the Event of Stalled.
func moveInChanged(last, next cachev1alpha1.MemcachedStatus) []events.Event {
	was, is := meta.FindStatusCondition(last.Conditions, cachev1alpha1.ConditionMovedIn), meta.FindStatusCondition(next.Conditions, cachev1alpha1.ConditionMovedIn)
	switch {
	case is == nil || was != nil && was.Reason == is.Reason:
	case is.Reason == cachev1alpha1.ReasonForwarding:
		return []events.Event{events.Normal(is.Reason, is.Message)}
	case last.MoveInPhase == next.MoveInPhase:
	case is.Reason == cachev1alpha1.ReasonCopying, is.Reason == cachev1alpha1.ReasonMoved:
		return []events.Event{events.Normal(is.Reason, is.Message)}
	case is.Reason == cachev1alpha1.ReasonItemsLeftBehind:
		return []events.Event{events.Warning(is.Reason, is.Message)}
	}
	return nil
}
