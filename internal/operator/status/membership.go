package status

import (
	"fmt"
	"slices"
	"strings"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/rollout"
)

// failingOver words the time between a drop and the promotion.
func failingOver(s rollout.State) finding {
	record := s.Routing.Record
	var dropped []string
	for ordinal := range record.Ordinals() {
		if !record.Has(ordinal) && !record.Owned(ordinal).Union(record.Arriving(ordinal)).Empty() {
			dropped = append(dropped, naming.MemberName(s.Cache.Name, ordinal))
		}
	}
	until := "the leases of the old members have ended"
	if 2*len(record.Members) < len(record.Unconfirmed) {
		until = "the dropped members answer or their pods have gone, since fewer than half are left to confirm it"
	}
	return finding{cachev1alpha1.ReasonFailingOver, fmt.Sprintf("dropped %s: %d of %d slots go to the others once %s",
		strings.Join(dropped, ", "), record.Orphaned().Len(), slots.Count, until)}
}

// awayMember gives one that is wanted and out of the record, among so many that the keys were spread over, or nil.
func awayMember(s rollout.State, spreadOver int32) *rollout.Member {
	for i := range min(spreadOver, *s.Cache.Spec.Size) {
		if !s.InRecord(int(i)) {
			return &s.Members[i]
		}
	}
	return nil
}

func rejoining(s rollout.State, next resize.Plan, away rollout.Member) finding {
	why := away.Refusal()
	switch {
	case slices.Contains(next.Standby, away.Ordinal):
		why = "its new pod stands by until the lost node is back or is deleted, since it would put most of the members on one node or in one zone"
	case why == "":
		why = "waiting for its pod"
	}
	return finding{cachev1alpha1.ReasonRejoining, fmt.Sprintf("%s is out of the cache, and the others serve its keys: %s", naming.MemberName(s.Cache.Name, away.Ordinal), why)}
}

// rejoined tells of those joining members that are not new to the cache.
func rejoined(before rollout.State, joined []int) (all []events.Event) {
	for _, ordinal := range joined {
		if ordinal < int(spreadOver(before)) {
			all = append(all, events.Normal(cachev1alpha1.ReasonMemberRejoined, naming.MemberName(before.Cache.Name, ordinal)+" has joined again, and gets its share of the slots back"))
		}
	}
	return all
}
