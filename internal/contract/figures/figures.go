// Package figures turns two readings of a cache's pods into a sample of its traffic. The operator
// and the plugin read the pods in different ways, and come by the same figures through it.
package figures

import (
	"math"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

// Failed is the one cause of a routed member's errors. The routers' figures and the cache's tell the causes apart.
const Failed = "failed"

// A Reading is what one pod has counted since it started.
type Reading struct {
	Time time.Time
	// Vitals has no Errors, not even an empty map, if the pod is of release 0.2.0.
	Vitals vitals.Report
	// Counters are zero for a router.
	Counters stats.Counters
}

// A Source is a member or a router.
type Source struct {
	Name, Pod string
	// Before is nil if the pod was not read then. After is nil if it has an Error.
	Before, After *Reading
	Error         string
	// Full says that it refused the reader at its connection limit.
	Full bool
}

// A Sample is the readings of one cache.
type Sample struct {
	// Members are by ordinal, but for any beyond the cache's size.
	Members, Routers []Source
	Took             time.Duration
	End              time.Time
	// Sender, if not nil, says who is behind the sealed address of a new flush.
	Sender func(sealed []byte) string
}

// Of gives a cache's traffic. Its incidents and its usual hit rate go on from last, which may be nil.
func Of(cache *cachev1alpha1.Memcached, last *cachev1alpha1.Traffic, s Sample) *cachev1alpha1.Traffic {
	var total tally
	routers, routed := make([]tally, len(s.Routers)), map[string]stats.Requests{}
	for i, source := range s.Routers {
		routers[i] = routerTally(cache, source, routed)
		total.addClients(routers[i])
	}
	// What members count includes the copies between them, so the routers' word is better.
	byRouters := slices.ContainsFunc(s.Routers, func(r Source) bool { return r.After != nil && r.After.Vitals.Errors != nil })
	members := make([]tally, len(s.Members))
	for i, source := range s.Members {
		members[i] = memberTally(cache, source)
		if byRouters {
			members[i].takeRequests(routed[source.Name])
		} else {
			total.addClients(members[i])
		}
		total.addMemory(members[i])
	}
	total.Kind, total.Name = cachev1alpha1.FiguresOfCache, cache.Name

	next := &cachev1alpha1.Traffic{Time: second(s.End), Milliseconds: max(s.Took.Milliseconds(), 1)}
	for _, t := range slices.Concat([]tally{total}, members, routers) {
		next.Figures = append(next.Figures, t.figures())
	}
	if last == nil {
		last = &cachev1alpha1.Traffic{}
	}
	next.UsualHitPercent, next.Incidents = last.UsualHitPercent, slices.Clone(last.Incidents)
	// Incidents are counted where the clients are.
	facing, tallies := s.Members, members
	if byRouters {
		facing, tallies = s.Routers, routers
	}
	for i, source := range facing {
		noteErrors(next, source.Pod, tallies[i].Errors)
	}
	noteFlush(next, facing, s.Sender)
	return next
}

// second is a time as the API server keeps it.
func second(t time.Time) metav1.Time { return metav1.NewTime(t.Truncate(time.Second)) }

func percent(part, whole float64) int32 {
	if whole <= 0 {
		return 0
	}
	return int32(math.Round(100 * min(max(part/whole, 0), 1)))
}

// Total is the whole cache's figures. They are zero if traffic is nil.
func Total(traffic *cachev1alpha1.Traffic) cachev1alpha1.Figures {
	if all := OfKind(traffic, cachev1alpha1.FiguresOfCache); len(all) > 0 {
		return all[0]
	}
	return cachev1alpha1.Figures{}
}

// OfKind gives the figures of the members, or of the routers. traffic may be nil.
func OfKind(traffic *cachev1alpha1.Traffic, kind string) []cachev1alpha1.Figures {
	if traffic == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(traffic.Figures), func(f cachev1alpha1.Figures) bool { return f.Kind != kind })
}

// Idle reports that no client asked for anything, or was refused. traffic may be nil.
func Idle(traffic *cachev1alpha1.Traffic) bool {
	total := Total(traffic)
	return total.Reads == 0 && total.Writes == 0 && len(total.Errors) == 0
}

// PerSecond gives a count of the sample as a rate.
func PerSecond(traffic *cachev1alpha1.Traffic, count int64) float64 {
	return float64(count) * 1000 / float64(max(traffic.Milliseconds, 1))
}
