package members

import (
	"cmp"
	"maps"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

// A tenure orders the pods that have served a slot under one identity. It is zero under format 1, which has no such order.
type tenure struct{ term, handovers uint64 }

func (t tenure) before(other tenure) bool {
	return cmp.Or(cmp.Compare(t.term, other.term), cmp.Compare(t.handovers, other.handovers)) < 0
}

func tenureOf(advertisement *uplink.Advertisement, slot slots.Slot) tenure {
	for i := range advertisement.Terms {
		if term := &advertisement.Terms[i]; term.Slots.Has(slot) {
			return tenure{term.Epoch, advertisement.Handovers}
		}
	}
	return tenure{}
}

// tenures has the latest that the router has seen of each slot, by the record's identity. It outlasts the pod that
// claimed it, so that the router never returns to a pod that has been replaced and has yet to learn of that.
type tenures map[string]*[slots.Count]tenure

// note takes the pods' advertisements into account, and forgets an identity once only others are advertised.
func (t tenures) note(pods []*Pod) {
	var advertised []string
	for _, pod := range pods {
		advertisement := &pod.advertisement
		if len(advertisement.Terms) == 0 {
			continue
		}
		advertised = append(advertised, advertisement.Identity)
		if t[advertisement.Identity] == nil {
			t[advertisement.Identity] = new([slots.Count]tenure)
		}
		latest := t[advertisement.Identity]
		for slot := range advertisement.Serving.All() {
			if claimed := tenureOf(advertisement, slot); latest[slot].before(claimed) {
				latest[slot] = claimed
			}
		}
	}
	if len(advertised) > 0 {
		maps.DeleteFunc(t, func(identity string, _ *[slots.Count]tenure) bool { return !slices.Contains(advertised, identity) })
	}
}

// outdated reports whether another pod has claimed the slot with a later tenure.
func (t tenures) outdated(advertisement *uplink.Advertisement, slot slots.Slot) bool {
	latest := t[advertisement.Identity]
	return latest != nil && tenureOf(advertisement, slot).before(latest[slot])
}
