package failover

import (
	"cmp"
	"slices"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

// A witness is a member that answers, and has the record's generation. Only its word on the others counts.
type witness struct {
	member slots.Member
	*report.Membership
}

func (s State) witnesses() (witnesses []witness) {
	for _, member := range s.Record.Members {
		says := reportOf(s.Pods, member.ID)
		if says != nil && says.Identity == s.Record.Identity && says.Epoch >= s.Record.Generation {
			witnesses = append(witnesses, witness{member, says.Membership})
		}
	}
	return witnesses
}

func (w witness) well() bool { return w.Unwell == "" && !w.Emptied }

// links has the members that each is known not to hear, or not to be heard by.
type links map[slots.ID]map[slots.ID]bool

func brokenLinks(record slots.Record, witnesses []witness) links {
	broken := links{}
	for _, member := range record.Members {
		broken[member.ID] = map[slots.ID]bool{}
	}
	for _, w := range witnesses {
		for _, id := range w.Unheard {
			if broken[id] != nil && id != w.ID {
				broken[w.ID][id], broken[id][w.ID] = true, true
			}
		}
	}
	return broken
}

// to counts those of a group to which a member's link is broken.
func (l links) to(group []witness, id slots.ID) int {
	return count(group, func(w witness) bool { return l[id][w.ID] })
}

// largestGroup returns witnesses that all hear each other. It takes out the worst connected until that is so, which
// leaves the larger side of any cut. Both pods of the operator choose alike between equal sides, if they see the same.
func largestGroup(witnesses []witness, broken links) []witness {
	group := slices.Clone(witnesses)
	cuts := map[slots.ID]int{}
	for _, w := range group {
		cuts[w.ID] = broken.to(group, w.ID)
	}
	for len(group) > 0 {
		worst := slices.MaxFunc(group, func(a, b witness) int {
			return cmp.Or(
				cmp.Compare(cuts[a.ID], cuts[b.ID]),
				compareFlags(!a.well(), !b.well()),
				cmp.Compare(len(b.Routers), len(a.Routers)),
				cmp.Compare(len(a.Unheard), len(b.Unheard)),
				cmp.Compare(a.member.Ordinal, b.member.Ordinal),
			)
		})
		if cuts[worst.ID] == 0 {
			break
		}
		group = slices.DeleteFunc(group, func(w witness) bool { return w.ID == worst.ID })
		for id := range broken[worst.ID] {
			cuts[id]--
		}
	}
	return group
}

func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func count[T any](all []T, match func(T) bool) (n int) {
	for _, one := range all {
		if match(one) {
			n++
		}
	}
	return n
}
