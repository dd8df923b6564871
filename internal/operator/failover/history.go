package failover

import (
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
}

// A History is what one observer remembers of a cache from poll to poll. Its zero value is ready for use.
type History struct {
	last Poll
	// ended has when each ID was found to have ended, and suspected since when each has been a suspect.
	ended, suspected map[slots.ID]time.Time
	// named has the IDs that the record had at the last poll. A later one may have been drawn since.
	named map[slots.ID]bool
	// silence is the longest that a record has had, since a lease may have been granted under that one.
	silence time.Duration
}

// Decide takes in a poll, and makes the plan. The record must have been read before the poll began.
func (h *History) Decide(record slots.Record, poll Poll) Plan {
	h.silence = max(h.silence, Silence(record))
	h.noteEnded(record, poll)
	state := State{Record: record, Pods: poll.Pods, Ended: map[slots.ID]bool{}, Suspected: map[slots.ID]time.Duration{}}
	lease := timing.MemberLease(h.silence)
	for id, at := range h.ended {
		state.Ended[id] = poll.At.Sub(at) < lease+lease/10
	}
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

// FailedAt estimates when a suspect of the last plan stopped taking writes. Most causes show only after the silence.
func (h *History) FailedAt(record slots.Record, suspect Suspect) time.Time {
	since := h.suspected[suspect.ID]
	if suspect.Cause == Ended || suspect.Cause == Restarted {
		return since
	}
	return since.Add(-Silence(record))
}

func (h *History) noteEnded(record slots.Record, poll Poll) {
	ended, named := map[slots.ID]time.Time{}, map[slots.ID]bool{}
	for _, member := range slices.Concat(record.Members, record.Unconfirmed) {
		named[member.ID] = true
		at, known := h.ended[member.ID]
		switch {
		case reportOf(poll.Pods, member.ID) != nil:
		case known:
			ended[member.ID] = at
		case h.named[member.ID] && hasEnded(member, h.last, poll):
			ended[member.ID] = poll.At
		}
	}
	h.last, h.ended, h.named = poll, ended, named
}

// hasEnded needs two polls that agree, since the pods of one are not asked at the same instant, and a handover could take
// the ID from a pod that has yet to be asked to one that has been. If none has changed, there was an instant when none had it.
func hasEnded(member slots.Member, first, second Poll) bool {
	before, lackedBefore := lacking(member, first.Pods)
	after, lacksNow := lacking(member, second.Pods)
	return second.Complete && lackedBefore && lacksNow && maps.Equal(before, after)
}

// A life is the part of a relay's report that changes whenever it gets or loses an ID.
type life struct {
	id      slots.ID
	changes uint64
}

// lacking reports whether every pod of a member's ordinal has said that it lacks the ID and is not about to get it.
func lacking(member slots.Member, pods []Pod) (lives map[string]life, all bool) {
	pods = slices.DeleteFunc(slices.Clone(pods), func(p Pod) bool { return p.Ordinal != member.Ordinal })
	lives = map[string]life{}
	for _, pod := range pods {
		switch m := pod.Membership(); {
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
