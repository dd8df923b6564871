package autoscale

import (
	"math"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/operator/resize"
)

// fill is how full a step down that keeps every item may leave the members. It is less
// than a scale-in allows, so that the items which are stored meanwhile do not hold that up.
const fill = (resize.FillPercent - 5) / 100.0

// unknownFit is for items that may need any amount.
const unknownFit = math.MaxInt64

// fitOf gives the least amount, in members or else in mebibytes for each, that holds all the items with their copies.
func fitOf(readings []reading, s scale) int64 {
	var used, fullest, smallest int64
	for _, r := range readings {
		slots := r.status.Slots
		switch {
		case r.status.Outcome == report.Pending:
			return unknownFit
		case !s.inMembers:
			// Each slab class has a page that is part empty.
			fullest = max(fullest, r.counters.UsedBytes()+int64(len(r.counters.Classes))*mebibyte)
		case slots == nil || slots.CapacityBytes == 0:
			return unknownFit
		default:
			used += servedBytes(slots) * s.copies
			if smallest == 0 || slots.CapacityBytes < smallest {
				smallest = slots.CapacityBytes
			}
		}
	}
	if s.inMembers {
		return int64(math.Ceil(float64(used) / fill / float64(smallest)))
	}
	return int64(math.Ceil(float64(fullest) / fill / mebibyte))
}

// servedBytes leaves out a member's part as a replica, which a failover takes away for a while.
func servedBytes(member *report.Slots) int64 {
	if member.Membership == nil || member.Membership.Filled.Empty() {
		return member.UsedBytes
	}
	return member.UsedBytes * int64(member.Serving.Len()) / int64(member.Serving.Union(member.Membership.Filled).Len())
}
