package failover

import (
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
)

// A Router is a router's pod.
type Router struct {
	Name string
	// Addresses has one for each IP family.
	Addresses [2]netip.Addr
	// Ready is Kubernetes' opinion, which lags a dead node by most of a minute. InService says that it has the label that the Service selects.
	Ready, InService bool
}

// A RouterPlan says which routers leave the Service, and which come back.
type RouterPlan struct {
	Remove, Restore []Router
	// Settled says that nothing is being done or waited for.
	Settled bool
}

// DecideRouters takes a router out of the Service if no member hears it while they hear another, or if some do not while all
// hear another. So the last always stays. It comes back when it is heard as well as any, or when the Service would be empty.
func (h *History) DecideRouters(record slots.Record, poll Poll, routers []Router) RouterPlan {
	s := State{Record: record, Pods: poll.Pods}
	witnesses := s.witnesses()
	broken := brokenLinks(record, witnesses)
	group := largestGroup(witnesses, broken)
	trusted := !s.mayBeCutOff(group)
	// The other pod of the operator may have removed a router on the word of a member that does not answer this one.
	allAnswer := len(witnesses) == len(record.Members)
	owners := slices.DeleteFunc(slices.Clone(witnesses), func(w witness) bool {
		inGroup := slices.ContainsFunc(group, func(other witness) bool { return other.ID == w.ID })
		stays := inGroup || s.judgeOutsider(w.member, group, broken).Cause == ""
		// Routers may be slow to find a member that has nothing for them.
		return !stays || record.Owned(w.member.Ordinal).Empty()
	})
	hearers := func(r Router) int {
		return count(owners, func(w witness) bool {
			return slices.Contains(w.Routers, r.Addresses[0]) || slices.Contains(w.Routers, r.Addresses[1])
		})
	}
	best, empty := 0, true
	for _, router := range routers {
		if router.Ready && router.InService {
			best, empty = max(best, hearers(router)), false
		}
	}

	var plan RouterPlan
	unheard := map[string]time.Time{}
	for _, router := range routers {
		heard := hearers(router)
		switch {
		case !router.InService && (empty || trusted && heard > 0 && (heard > best || heard == best && allAnswer)):
			plan.Restore = append(plan.Restore, router)
		case router.InService && router.Ready && trusted && heard < best && (heard == 0 || best == len(owners)):
			since, known := h.unheard[router.Name]
			if !known {
				since = poll.At
			}
			unheard[router.Name] = since
			// Routers find a member's new pod one after another.
			wait := record.Silence()
			if heard == 0 {
				wait /= 3
			}
			if poll.At.Sub(since) >= wait {
				plan.Remove = append(plan.Remove, router)
			}
		}
	}
	h.unheard, plan.Settled = unheard, len(unheard)+len(plan.Restore) == 0
	return plan
}
