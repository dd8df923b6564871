// Package failover decides which members of a routed cache are dropped, and when their slots get a new primary.
// It reads and writes nothing. Package sentinel runs it in every pod of the operator.
//
// A wrong drop costs items, but never the promise: that rests on slots.Record.Confirm, and on which IDs have ended.
package failover

import (
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

// A Pod is a member's pod that may be running.
type Pod struct {
	// Name is unique among the pods.
	Name    string
	Ordinal int
	Address netip.Addr
	// Status is nil if it did not answer.
	Status *report.Status
}

// State is all that a plan rests on.
type State struct {
	Record slots.Record
	Pods   []Pod
	// Ended has the IDs that no relay has or will have again. The value says whether one had it less than a lease ago.
	Ended map[slots.ID]bool
	// Suspected has for how long each plan has had a suspect.
	Suspected map[slots.ID]time.Duration
}

// Plan is the next step.
type Plan struct {
	// Record is the record after the step, and is to be written if Changed.
	Record  slots.Record
	Changed bool
	// Stale says that a member has a later record than the one in the State. Nothing else is decided then.
	Stale bool
	// Suspects should be dropped if nothing changes, and Dropped are those of them that this step drops.
	Suspects, Dropped []Suspect
	// Settled says that there is nothing to wait for: every member answers, and hears all the others.
	Settled bool
}

// Decide makes the plan. It confirms and promotes in one step where it can, and drops only when neither is left to do.
func Decide(s State) Plan {
	plan := Plan{Record: s.Record}
	if s.Record.Format <= slots.FormatOfPermits {
		plan.Settled = true
		return plan
	}
	if slices.ContainsFunc(s.Pods, func(p Pod) bool { return p.ahead(s.Record) }) {
		plan.Stale = true
		return plan
	}
	witnesses := s.witnesses()
	plan.Suspects = s.suspects(witnesses)

	next, confirmed := s.Record.Confirm(s.observe)
	next, promoted := next.Promote(s.observe)
	if confirmed || promoted {
		plan.Record, plan.Changed = next, true
		return plan
	}

	due := s.due(plan.Suspects)
	ids := make([]slots.ID, len(due))
	for i, suspect := range due {
		ids[i] = suspect.ID
	}
	plan.Record, plan.Changed = s.Record.Drop(ids...)
	if plan.Changed {
		plan.Dropped = due
	}
	allHeard := !slices.ContainsFunc(witnesses, func(w witness) bool { return len(w.Unheard) > 0 })
	plan.Settled = !s.Record.FailingOver() && len(plan.Suspects) == 0 && len(witnesses) == len(s.Record.Members) && allHeard
	return plan
}

// Membership is nil unless the pod has answered, and has an ID.
func (p Pod) Membership() *report.Membership {
	if p.Status == nil || p.Status.Slots == nil {
		return nil
	}
	return p.Status.Slots.Membership
}

func (p Pod) ahead(record slots.Record) bool {
	return p.Membership() != nil && p.Status.Slots.Identity == record.Identity && p.Status.Slots.Epoch > record.Epoch
}

// Holders counts the members of a record whose ID one of the pods has.
func Holders(record slots.Record, pods []Pod) int {
	return count(record.Members, func(m slots.Member) bool { return reportOf(pods, m.ID) != nil })
}

// reportOf returns the report of the pod that has an ID, or nil. A poll takes time, so both ends of a handover may claim it.
func reportOf(pods []Pod, id slots.ID) (latest *report.Slots) {
	for _, pod := range pods {
		m := pod.Membership()
		if m != nil && m.ID == id && (latest == nil || m.Handovers > latest.Membership.Handovers) {
			latest = pod.Status.Slots
		}
	}
	return latest
}

func (s State) observe(id slots.ID) slots.Observation {
	if says := reportOf(s.Pods, id); says != nil {
		return slots.Observation{SlotStatus: says.SlotStatus, Vote: says.Membership.Vote, Filled: says.Membership.Filled}
	}
	granting, ended := s.Ended[id]
	return slots.Observation{Ended: ended, Vote: slots.Vote{Granting: granting}}
}
