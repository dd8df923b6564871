package findings

import (
	"slices"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

const (
	// throttledPercent of the periods is where a CPU limit shows in the latency of many requests.
	throttledPercent = 25
	// slowMicroseconds is the p99 of a slow cache, as in the alert. Many clients give up at twice that.
	slowMicroseconds = 50_000
	// A member is slow if its latency is slowerBy times the others', and more than noiseMicroseconds above it.
	slowerBy, noiseMicroseconds = 4, 5000
)

func timed(f cachev1alpha1.Figures) bool {
	return f.P99Microseconds > 0 && f.Reads+f.Writes >= fewestRequests
}

func throttled(e evidence) finding {
	var worst cachev1alpha1.Figures
	for _, f := range slices.Concat(e.routers, e.members) {
		if f.ThrottledPercent > worst.ThrottledPercent && f.Reads+f.Writes > 0 {
			worst = f
		}
	}
	if worst.ThrottledPercent < throttledPercent {
		return finding{}
	}
	who, field, effect := "Router ", "spec.router.resources, or add to spec.router.replicas", ""
	if worst.Kind == cachev1alpha1.FiguresOfMember {
		who, field = "The relay of ", "spec.relayResources"
	}
	if worst.P99Microseconds > 0 {
		effect = ", and its p99 is " + Latency(worst.P99Microseconds)
	}
	return found(cachev1alpha1.ReasonThrottled, "%s%s runs into its CPU limit %d%% of the time%s: raise or remove the limit in %s.",
		who, worst.Name, worst.ThrottledPercent, effect, field)
}

func slowMember(e evidence) finding {
	for _, quantile := range []struct {
		name string
		of   func(cachev1alpha1.Figures) int64
		// requests are enough that the quantile is not that of one or two of them.
		requests int64
	}{
		{"p50", func(f cachev1alpha1.Figures) int64 { return f.P50Microseconds }, fewestRequests},
		{"p99", func(f cachev1alpha1.Figures) int64 { return f.P99Microseconds }, 500},
	} {
		members := slices.DeleteFunc(slices.Clone(e.members), func(f cachev1alpha1.Figures) bool { return !timed(f) || f.Reads+f.Writes < quantile.requests })
		if len(members) < 2 {
			continue
		}
		slices.SortStableFunc(members, func(a, b cachev1alpha1.Figures) int { return int(quantile.of(a) - quantile.of(b)) })
		slowest, usual := members[len(members)-1], quantile.of(members[(len(members)-2)/2])
		if own := quantile.of(slowest); own >= slowerBy*usual && own-usual > noiseMicroseconds {
			return found(cachev1alpha1.ReasonSlowMember, "%s has a %s of %s, and the other members %s: look for a hot or large key with %s, then at its node and its CPU limit.",
				slowest.Name, quantile.name, Latency(own), Latency(usual), e.command("hotkeys"))
		}
	}
	return finding{}
}

func slow(e evidence) finding {
	if !timed(e.total) || e.total.P99Microseconds < slowMicroseconds || throttled(e).Reason != "" || slowMember(e).Reason != "" {
		return finding{}
	}
	return found(cachev1alpha1.ReasonSlow, "The cache has a p99 of %s, and a p50 of %s: %s shows where the time goes.",
		Latency(e.total.P99Microseconds), Latency(e.total.P50Microseconds), e.command("slow"))
}
