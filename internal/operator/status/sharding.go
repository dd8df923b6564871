package status

import (
	"fmt"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/rollout"
)

// membersWithLeftovers names the members of a cache that clients shard which may hold old copies of keys.
func membersWithLeftovers(s rollout.State) (names []string) {
	// Each look at a roster that cannot be stored assumes another.
	if !s.Sharding.Stored {
		return s.Cache.Status.MembersWithLeftovers
	}
	for _, m := range s.Members {
		if s.HasLeftovers(m) {
			names = append(names, naming.MemberName(s.Cache.Name, m.Ordinal))
		}
	}
	return names
}

// relisting says what a resize of a cache that clients shard waits for. It has no reason if none is due.
func relisting(s rollout.State, plan rollout.Plan) finding {
	roster := s.Sharding.Roster
	from, to := len(roster.Members), len(s.WantedMembers())
	var clause string
	switch due := s.ToEmpty(); {
	case len(roster.Leaving) > 0:
		from, to = from+len(roster.Leaving), from
		clause = ": the shorter list is published when the members that leave have stopped"
	case !s.Relisting() && roster.ID != "" && len(s.Members) != int(*s.Cache.Spec.Size):
		// The roster has just been written. Members are still to be removed, or the size has been raised again.
		from, to = len(s.Members), int(*s.Cache.Spec.Size)
	case !s.Relisting() || from == 0:
		return finding{}
	case len(due) > 0:
		clause = fmt.Sprintf(": first emptying the members that have leftovers of an earlier resize (spec.resizePolicy), with %d to go%s", len(due), emptyingAwaits(s, plan))
	case s.StoppingPod() != nil:
		clause = ": waiting for pod " + s.StoppingPod().Name + " to go"
	}
	return finding{cachev1alpha1.ReasonResizing, fmt.Sprintf("resizing from %d to %d members%s", from, to, clause)}
}

func emptyingAwaits(s rollout.State, plan rollout.Plan) string {
	if clause := stepAwaits(plan.Step); clause != "" {
		return clause
	}
	for _, m := range s.Members {
		if s.Listed(m.Ordinal) && m.Settled() == nil {
			return "; waiting for " + naming.MemberName(s.Cache.Name, m.Ordinal)
		}
	}
	return ""
}

// keysMoved tells of a list of members that has changed since the last status.
func keysMoved(cache *cachev1alpha1.Memcached, next cachev1alpha1.MemcachedStatus) []events.Event {
	was, is := len(cache.Status.Endpoints), len(next.Endpoints)
	if was == is || was == 0 || is == 0 || cache.Status.Router != nil || next.Router != nil {
		return nil
	}
	message := fmt.Sprintf("the cache went from %d to %d members, so clients move keys", was, is)
	if cache.Spec.ResizePolicy == cachev1alpha1.ResizeKeep {
		return []events.Event{events.Normal(cachev1alpha1.ReasonKeysMoved, message+"; spec.resizePolicy is Keep, so a key that moves back has the value that it had there")}
	}
	return []events.Event{events.Warning(cachev1alpha1.ReasonKeysMoved, message+": give them all the new list, since clients with different lists do not see each other's writes")}
}
