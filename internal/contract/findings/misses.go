package findings

import (
	"slices"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
)

const (
	// fewestRequests say anything about a hit rate or a latency.
	fewestRequests = 20
	poorHitRate    = 0.5
	// aFall is by how much a hit rate is below another, to be worth a finding.
	aFall = 0.2
	// A prefix always misses if its hit rate is below neverHits.
	neverHits = 0.02
	// Noticeable is the share of the reads from which such a prefix is a finding.
	Noticeable = 0.05

	// usualRetention is the aim of a cache that states none. It is the default of retentionSeconds.
	usualRetention = time.Hour
	// The long tail of an ordinary cache is mostly never read either, so only nearly all is a sign of a scan.
	mostlyUnreadPercent = 97
	// A cache that has run for a day, and so seen its daily peak, should have filled more than roomy.
	roomy, longEnough = 0.5, 24 * time.Hour
)

func hitRate(f cachev1alpha1.Figures) (rate float64, known bool) {
	return float64(f.Hits) / float64(max(f.Reads, 1)), f.Reads >= fewestRequests
}

// coldMember finds young members that miss more than the rest, or a whole cache that has just begun to fill. One that evicts has filled.
func coldMember(e evidence) finding {
	var young, rest cachev1alpha1.Figures
	var names []string
	for _, m := range e.members {
		rate, _ := hitRate(m)
		if m.Error != "" || m.UptimeSeconds >= int64(recent.Seconds()) || m.Reads == 0 || m.Evictions > 0 || rate >= poorHitRate || e.tookOver(m.Name) {
			rest.Reads, rest.Hits = rest.Reads+m.Reads, rest.Hits+m.Hits
			continue
		}
		if names == nil || m.UptimeSeconds < young.UptimeSeconds {
			young.UptimeSeconds = m.UptimeSeconds
		}
		young.Reads, young.Hits, names = young.Reads+m.Reads, young.Hits+m.Hits, append(names, m.Name)
	}
	rate, known := hitRate(young)
	others, compared := hitRate(rest)
	if !known || compared && rate > others-aFall || flushed(e).Reason != "" {
		return finding{}
	}
	started, contrast := e.Status.Traffic.Time.Add(-time.Duration(young.UptimeSeconds)*time.Second), ""
	if compared {
		contrast = " and " + percent(others) + " elsewhere"
	}
	return found(cachev1alpha1.ReasonColdMember, "%s started empty at %s, and the hit rate is %s there%s: that passes as clients store the keys again.%s",
		list(names), clock(started), percent(rate), contrast, e.stayWarm())
}

func (e evidence) tookOver(member string) bool {
	return slices.ContainsFunc(e.Status.Handovers, func(h cachev1alpha1.Handover) bool { return h.Member == member && h.Outcome == string(report.Warm) })
}

func (e evidence) stayWarm() string {
	if e.Spec.Warm() {
		return ""
	}
	return " With spec.warmHandover, a pod that is replaced passes its items on."
}

// prefixMisses needs other keys that hit, or it would blame a prefix for a cache that is empty.
func prefixMisses(e evidence) finding {
	var worst Prefix
	var hits, reads int64
	for _, p := range e.prefixes {
		hits, reads = hits+p.Hits, reads+p.Hits+p.Misses
		if p.Text != "" && p.Misses > worst.Misses && float64(p.Hits) < neverHits*float64(p.Hits+p.Misses) {
			worst = p
		}
	}
	own := worst.Hits + worst.Misses
	share := float64(own) / float64(max(reads, 1))
	if worst.Misses < fewestRequests || share < Noticeable || float64(hits-worst.Hits) <= poorHitRate*float64(reads-own) {
		return finding{}
	}
	return found(cachev1alpha1.ReasonPrefixMisses, "Keys that begin with %s are %s of the reads, and %s of them miss: check that they are stored, and under the same names. %s shows who reads them.",
		worst.Text, percent(share), percent(float64(worst.Misses)/float64(own)), e.command("top"))
}

func lowHitRate(e evidence) finding {
	rate, known := hitRate(e.total)
	if !known || slices.ContainsFunc([]rule{flushed, coldMember, prefixMisses}, func(cause rule) bool { return cause(e).Reason != "" }) {
		return finding{}
	}
	switch usual := float64(e.Status.Traffic.UsualHitPercent) / 100; {
	case rate <= usual-aFall:
		return found(cachev1alpha1.ReasonLowHitRate, "The hit rate has fallen from %s to %s: %s shows which keys miss, and whose.", percent(usual), percent(rate), e.command("top"))
	case rate < poorHitRate && e.total.Evictions == 0:
		return found(cachev1alpha1.ReasonLowHitRate, "The hit rate is %s, but nothing is evicted, so more memory would not help: %s shows which keys expire or are never stored.",
			percent(rate), e.command("top"))
	}
	return finding{}
}

func (e evidence) autoscaled() bool {
	return e.Spec.Autoscaling != nil && e.Spec.Autoscaling.RetentionSeconds > 0
}

// evictingEarly goes by the age of what is evicted, since a healthy cache is full.
func evictingEarly(e evidence) finding {
	aim := int64(usualRetention.Seconds())
	if e.autoscaled() {
		aim = int64(e.Spec.Autoscaling.RetentionSeconds)
	}
	neediest := cachev1alpha1.Figures{EvictedAgeSeconds: aim}
	for _, m := range e.members {
		if m.Evictions > 0 && m.EvictedAgeSeconds < neediest.EvictedAgeSeconds {
			neediest = m
		}
	}
	const reason = cachev1alpha1.ReasonEvictingEarly
	switch evicts := "Items are evicted after " + age(neediest.EvictedAgeSeconds) + " unused"; {
	case neediest.Evictions == 0 || autoscalingHeld(e).Reason != "":
		return finding{}
	case e.autoscaled():
		return found(reason, "%s, where the aim is %s: the autoscaler grows the cache if this lasts.", evicts, age(aim))
	case neediest.EvictedUnreadPercent >= mostlyUnreadPercent:
		return found(reason, "%s, and %d%% of them were never read: look for a scan or needless writes before you %s.", evicts, neediest.EvictedUnreadPercent, e.moreRoom())
	default:
		return found(reason, "%s. If they are needed for longer, the cache is too small: %s.", evicts, e.moreRoom())
	}
}

// moreRoom is the way to grow that costs this kind of cache the least.
func (e evidence) moreRoom() string {
	switch {
	case e.Spec.Routed():
		return "raise spec.size, or set spec.autoscaling.maxSize"
	case e.Spec.Warm():
		return "raise spec.memory, or set spec.autoscaling.maxMemory"
	}
	return "raise spec.memory, which empties each member in turn"
}

func oversized(e evidence) finding {
	t := e.total
	fill := float64(t.UsedBytes) / float64(max(t.LimitBytes, 1))
	if e.autoscaled() || t.Reads == 0 || t.Evictions > 0 || fill >= roomy || float64(t.UptimeSeconds) < longEnough.Seconds() {
		return finding{}
	}
	return found(cachev1alpha1.ReasonOversized, "Only %s of the memory is in use after %s: spec.memory could be lower.", percent(fill), age(t.UptimeSeconds))
}
