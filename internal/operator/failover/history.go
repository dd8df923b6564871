package failover

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
)

// A Poll is one round of questions. It must have begun after the one before it had ended.
type Poll struct {
	// At is when it ended.
	At   time.Time
	Pods []Pod
	// Complete says that Pods has every pod that may be running, by a list that was made after the last poll.
	// One that was deleted by force may be, for a while.
	Complete bool
	// Presumed says that a pod which may have had an ID is left out, although it was not seen to stop.
	Presumed bool
}

// A History is what one observer remembers of a cache from poll to poll. Its zero value is ready for use.
type History struct {
	last Poll
	// ended has the IDs that were found to have ended, and suspected since when each has been a suspect.
	ended     map[slots.ID]ending
	suspected map[slots.ID]time.Time
	// lacked has the IDs that the record named and the last poll showed no pod to have.
	lacked map[slots.ID]bool
	// missing has since when no pod has answered for each member.
	missing map[slots.ID]time.Time
	// unheard has since when each router has been, by its name.
	unheard map[string]time.Time
}

// An ending is when an ID was found to have ended, and whether that was by a Presumed poll.
type ending struct {
	at       time.Time
	presumed bool
}

// Decide takes in a poll, and makes the plan. The record must have been read before the poll began.
func (h *History) Decide(record slots.Record, poll Poll) Plan {
	h.noteMissing(record, poll)
	h.noteEnded(record, poll)
	state := State{Record: record, Pods: poll.Pods, Ended: h.endedIDs(record, poll.At), Suspected: map[slots.ID]time.Duration{}}
	for id, since := range h.suspected {
		state.Suspected[id] = poll.At.Sub(since)
	}

	plan := Decide(state)
	if plan.Stale {
		return plan
	}
	suspected := map[slots.ID]time.Time{}
	for _, suspect := range plan.Suspects {
		suspected[suspect.ID] = poll.At.Add(-state.Suspected[suspect.ID])
	}
	h.suspected = suspected
	return plan
}

// endedIDs gives State.Ended. A presumption can be wrong, so it confirms a change only where
// the other members are too few to do so, and only once a lease that they gave has run out.
func (h *History) endedIDs(record slots.Record, now time.Time) map[slots.ID]bool {
	lease, asked := timing.MemberLease(record.LongestSilence()), len(record.Unconfirmed)
	others := count(record.Unconfirmed, func(m slots.Member) bool { return !h.ended[m.ID].presumed })
	wait := lease + lease/10
	if len(record.Replicas) > 0 {
		// An ID that has ended cannot say which replicas are late. If it confirmed in the place of a member that is only slow, they would all be lost.
		wait += record.Silence()
	}
	ended := map[slots.ID]bool{}
	for id, e := range h.ended {
		recent := now.Sub(e.at) < wait
		if !e.presumed || asked <= 1 || !recent && 2*others < asked {
			ended[id] = recent
		}
	}
	return ended
}

// FailedAt estimates when a suspect of the last plan stopped taking writes. Most causes show only after the silence.
func (h *History) FailedAt(record slots.Record, suspect Suspect) time.Time {
	switch since := h.suspected[suspect.ID]; suspect.Cause {
	case Ended:
		return h.missing[suspect.ID]
	case Restarted:
		return since
	default:
		return since.Add(-record.Silence())
	}
}

func (h *History) noteMissing(record slots.Record, poll Poll) {
	missing := map[slots.ID]time.Time{}
	for _, member := range record.Members {
		if reportOf(poll.Pods, member.ID) == nil {
			missing[member.ID] = cmp.Or(h.missing[member.ID], poll.At)
		}
	}
	h.missing = missing
}

// Missing counts the members for which no pod answered in the last poll.
func (h *History) Missing() int { return len(h.missing) }

// NeedsList reports whether a Complete poll could show that an ID has ended. No other needs to be Complete.
func (h *History) NeedsList() bool { return len(h.lacked) > 0 }

// noteEnded needs two polls that agree, since the pods of one are not asked at the same instant, and a handover could take
// the ID from a pod that has yet to be asked to one that has been. If none has changed, there was an instant when none had it.
func (h *History) noteEnded(record slots.Record, poll Poll) {
	ended, lacked := map[slots.ID]ending{}, map[slots.ID]bool{}
	for _, member := range slices.Concat(record.Members, record.Unconfirmed) {
		found, known := h.ended[member.ID]
		before, _ := lacking(record, member, h.last.Pods)
		after, lacks := lacking(record, member, poll.Pods)
		switch {
		case reportOf(poll.Pods, member.ID) != nil:
		case known:
			ended[member.ID] = found
		case poll.Presumed && heard(record, poll.Pods, member.ID):
		case lacks && h.lacked[member.ID] && poll.Complete && maps.Equal(before, after):
			ended[member.ID] = ending{poll.At, poll.Presumed}
		case lacks:
			lacked[member.ID] = true
		}
	}
	h.last, h.ended, h.lacked = poll, ended, lacked
	if len(lacked) == 0 {
		h.last = Poll{}
	}
}

// heard reports whether another member is in touch with one, which outweighs a presumption that it has stopped.
func heard(record slots.Record, pods []Pod, id slots.ID) bool {
	hears := func(w witness) bool { return !slices.Contains(w.Unheard, id) }
	return record.Names(id) && slices.ContainsFunc(State{Record: record, Pods: pods}.witnesses(), hears)
}

// A life is the part of a relay's report that changes whenever it gets or loses an ID.
type life struct {
	id      slots.ID
	changes uint64
}

// lacking reports whether every pod of a member's ordinal has said that it lacks the ID and is not about to get it.
func lacking(record slots.Record, member slots.Member, pods []Pod) (lives map[string]life, all bool) {
	pods = slices.DeleteFunc(slices.Clone(pods), func(p Pod) bool { return p.Ordinal != member.Ordinal })
	lives = map[string]life{}
	for _, pod := range pods {
		switch m := pod.Membership(); {
		case m != nil && record.Permits && (pod.Status.Slots.Identity != record.Identity || pod.Status.Slots.Epoch < record.Generation):
			return nil, false // It may serve by format 1, which asks for no ID.
		case m != nil && m.ID != member.ID:
			lives[pod.Name] = life{m.ID, m.Handovers}
		case m != nil, pod.Status == nil, pod.Status.Seeker == nil, pod.Status.Seeker.Receiving:
			return nil, false
		default:
			seeker := pod.Status.Seeker
			if seeker.Successor.IsValid() && !slices.ContainsFunc(pods, func(p Pod) bool { return p.Address == seeker.Successor }) {
				return nil, false
			}
			lives[pod.Name] = life{changes: seeker.Generation}
		}
	}
	return lives, true
}
