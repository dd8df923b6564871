package resize

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// domains has, by ordinal, what each of some members would fail together with.
type domains map[int]string

// domains goes by zones if the members are in several, and else by nodes.
func (s State) domains(members []Member) domains {
	zones := s.zones(members)
	if _, crowd := zones.largest(); crowd < len(zones) {
		return zones
	}
	return s.nodes(members)
}

// zones is empty unless that of each member is known.
func (s State) zones(members []Member) domains {
	zones := domains{}
	for _, m := range members {
		zone := m.pod(s.Record).Zone
		if zone == "" {
			return nil
		}
		zones[m.Ordinal] = "zone " + zone
	}
	return zones
}

// nodes takes a member whose node is not known to have one to itself.
func (s State) nodes(members []Member) domains {
	nodes := domains{}
	for _, m := range members {
		nodes[m.Ordinal] = "node " + cmp.Or(m.pod(s.Record).Node, "of member "+strconv.Itoa(m.Ordinal))
	}
	return nodes
}

// largest gives the domain with the most members, and their number.
func (d domains) largest() (name string, members int) {
	counts := map[string]int{}
	for _, domain := range slices.Sorted(maps.Values(d)) {
		counts[domain]++
		if counts[domain] > members {
			name, members = domain, counts[domain]
		}
	}
	return name, members
}

// A pair is a primary and a replica, by their ordinals.
type pair struct{ primary, replica int }

// A layout says how many slots each pair has.
type layout map[pair]int

// ideal lays out the replicas of the slots that each member owns, so that none is in its primary's domain, the fullest
// member is as empty as it can be, and a primary has about two. It needs two domains, and an owner for every ordinal in them.
//
// The primaries' slots lie around a circle, domain by domain, and so do the replicas' shares. The second circle is
// turned until no domain faces itself, which is always possible since no domain's two arcs are longer than the circle.
func (d domains) ideal(owned map[int]int) layout {
	order := slices.SortedFunc(maps.Keys(d), func(a, b int) int { return cmp.Or(cmp.Compare(d[a], d[b]), cmp.Compare(a, b)) })
	var primaries, replicas []int
	for _, ordinal := range order {
		primaries = append(primaries, slices.Repeat([]int{ordinal}, owned[ordinal])...)
	}
	total, shares := len(primaries), d.shares(order, owned, len(primaries))
	for _, ordinal := range order {
		replicas = append(replicas, slices.Repeat([]int{ordinal}, shares[ordinal])...)
	}

	least, most := 0, total
	var ownedBefore, sharesBefore, ownedTo, sharesTo int
	for i, ordinal := range order {
		ownedTo, sharesTo = ownedTo+owned[ordinal], sharesTo+shares[ordinal]
		if i+1 == len(order) || d[order[i+1]] != d[ordinal] {
			least, most = max(least, ownedTo-sharesBefore), min(most, ownedBefore+total-sharesTo)
			ownedBefore, sharesBefore = ownedTo, sharesTo
		}
	}
	// Half a member further, so that two survivors share a dead member's load.
	turn := least + min(most-least, total/len(order))/2

	ideal := layout{}
	for at, replica := range replicas {
		ideal[pair{primaries[(at+turn)%total], replica}]++
	}
	return ideal
}

// shares says how many slots each member replicates. The next one always goes to the emptiest whose domain does not have them all.
func (d domains) shares(order []int, owned map[int]int, total int) map[int]int {
	shares, held := map[int]int{}, map[string]int{}
	for _, ordinal := range order {
		held[d[ordinal]] += owned[ordinal]
	}
	for range total {
		emptiest, least := 0, total
		for _, ordinal := range order {
			if load := owned[ordinal] + shares[ordinal]; load < least && held[d[ordinal]] < total {
				emptiest, least = ordinal, load
			}
		}
		shares[emptiest]++
		held[d[emptiest]]++
	}
	return shares
}

// loads gives the slots that each member has as a primary or a replica.
func (l layout) loads() map[int]int {
	loads := map[int]int{}
	for p, count := range l {
		loads[p.primary] += count
		loads[p.replica] += count
	}
	return loads
}

// peak is the load of the fullest member.
func (l layout) peak() int { return highest(l.loads()) }

// fanout is the most replicas that any primary has.
func (l layout) fanout() int {
	replicas := map[int]int{}
	for p, count := range l {
		replicas[p.primary] += min(count, 1)
	}
	return highest(replicas)
}

func highest(counts map[int]int) (most int) {
	for _, count := range counts {
		most = max(most, count)
	}
	return most
}
