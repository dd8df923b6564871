package failover

import (
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
)

// A Cause says why a member is dropped. Users see it in Events, in the status and as a metric's label.
type Cause string

const (
	// Unreachable means that the other members do not hear it, as when its node has died or is cut off.
	Unreachable Cause = "Unreachable"
	// Unresponsive means that its relay runs but cannot serve, as when memcached hangs.
	Unresponsive Cause = "Unresponsive"
	// NoRouter means that no router reaches it, while they do reach the others.
	NoRouter Cause = "NoRouter"
	// Restarted means that its memcached has restarted, and that its replicas still have the items.
	Restarted Cause = "Restarted"
	// Ended means that its relay has restarted, or that its pod has gone without a handover.
	Ended Cause = "Ended"
)

// Causes has every Cause.
var Causes = []Cause{Unreachable, Unresponsive, NoRouter, Restarted, Ended}

// A Suspect is a member that should be dropped.
type Suspect struct {
	slots.Member
	Cause Cause
	// Detail is the relay's own word on why it is Unresponsive.
	Detail string
	// Wait is how long it must have been a suspect first.
	Wait time.Duration
}

// minorityWait is how many silences a group waits that may be on the wrong side of a cut. The
// other pod of the operator needs a fraction of one to drop that group instead, if it is on the right side.
const minorityWait = 3

func (s State) suspects(witnesses []witness) (suspects []Suspect) {
	broken := brokenLinks(s.Record, witnesses)
	group := largestGroup(witnesses, broken)
	for _, member := range s.Record.Members {
		var suspect Suspect
		at := slices.IndexFunc(group, func(w witness) bool { return w.ID == member.ID })
		switch {
		case s.observe(member.ID).Ended:
			suspect = Suspect{Cause: Ended}
		case s.Record.Permits || len(group) == 0:
			// A relay that serves by format 1 needs no lease from the others, so nothing would stop it.
		case at < 0:
			suspect = s.judgeOutsider(member, group, broken)
		default:
			suspect = s.judgeInsider(group[at], group)
		}
		if suspect.Cause == "" {
			continue
		}
		if suspect.Cause != Ended && s.mayBeCutOff(group) {
			suspect.Wait = minorityWait * s.Record.Silence()
		}
		suspect.Member = member
		suspects = append(suspects, suspect)
	}
	return suspects
}

// judgeOutsider spares a member that has lost only some links, and can still get its lease.
func (s State) judgeOutsider(member slots.Member, group []witness, broken links) Suspect {
	size := len(s.Record.Members)
	mayGrant := size - 1 - len(broken[member.ID])
	switch {
	case broken.to(group, member.ID) < len(group) && mayGrant >= size/2:
		return Suspect{}
	case reportOf(s.Pods, member.ID) != nil:
		// It answers us, so this may be the end of a pause or a cut, which the others are about to notice.
		return Suspect{Cause: Unreachable, Wait: s.Record.Silence() / 3}
	}
	return Suspect{Cause: Unreachable}
}

// judgeInsider drops nobody for a fault that all have, since no other member would do better.
func (s State) judgeInsider(w witness, group []witness) Suspect {
	usable := count(group, func(w witness) bool { return w.well() && len(w.Routers) > 0 })
	switch {
	case !slices.ContainsFunc(group, witness.well):
	case w.Unwell != "":
		return Suspect{Cause: Unresponsive, Detail: w.Unwell}
	case w.Emptied:
		return Suspect{Cause: Restarted}
	case len(w.Routers) == 0 && 2*usable >= len(group) && !s.Record.Owned(w.member.Ordinal).Empty():
		// A pod that has just taken over has had no time to hear a router.
		return Suspect{Cause: NoRouter, Wait: s.Record.Silence()}
	}
	return Suspect{}
}

// mayBeCutOff reports whether the members that we do not hear could be the better part of the cache.
func (s State) mayBeCutOff(group []witness) bool {
	size := count(s.Record.Members, func(m slots.Member) bool { return !s.observe(m.ID).Ended })
	routed := slices.ContainsFunc(group, func(w witness) bool { return len(w.Routers) > 0 })
	return 2*len(group) < size || 2*len(group) == size && !routed
}

// due returns the suspects to drop now. Those that are unreachable all go with the first, or else the
// survivors could be left with no majority, and with a change that too few can confirm.
func (s State) due(suspects []Suspect) []Suspect {
	waited := func(suspect Suspect) bool { return s.Suspected[suspect.ID] >= suspect.Wait }
	cut := slices.ContainsFunc(suspects, func(suspect Suspect) bool { return suspect.Cause == Unreachable && waited(suspect) })
	return slices.DeleteFunc(slices.Clone(suspects), func(suspect Suspect) bool {
		return !waited(suspect) && (!cut || suspect.Cause != Unreachable)
	})
}
