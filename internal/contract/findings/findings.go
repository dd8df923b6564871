// Package findings says what is wrong with a cache, worst first. It reads nothing but the
// resource, so the operator and the plugin, which puts fresher traffic in it, always agree.
//
// A message has no relative time in it, since the operator would have to write it again every second.
package findings

import (
	"fmt"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
)

// recent is for how long something that has happened may explain what clients see.
const recent = 10 * time.Minute

type finding = cachev1alpha1.Finding

// A rule gives the zero finding if it does not apply.
type rule func(evidence) finding

// ranked has first what fails clients, then what costs them hits or time, then what may, and last what is only worth knowing.
// A cause comes before its effects.
var ranked = []rule{
	certificateInvalid, failingOver, notWritable, stalled, handshakesFailed, loginsRefused, connectionsRefused,
	crashed, failedOver, podsMissing, requestsFailed,
	throttled, flushed, coldMember, valuesTooLarge, prefixMisses, slowMember, slow,
	nearConnectionLimit, noAnswer, unprotected, copiesLag, autoscalingHeld, lowHitRate, evictingEarly, requestsRejected,
	paused, notObserved, atWork, noMembers, certificateExpiring, killedEarlier, limitTooLow, oversized,
}

// evidence is what the rules go by.
type evidence struct {
	*cachev1alpha1.Memcached
	now              time.Time
	total            cachev1alpha1.Figures
	members, routers []cachev1alpha1.Figures
	// asked says that the findings are for somebody who is asking now, and will not be stored.
	asked    bool
	prefixes []Prefix
}

// A Prefix is the reads of the keys that begin alike. It is users' text, so it is never stored.
type Prefix struct {
	// Text is fit to print. It is empty for the keys that have none of the other prefixes.
	Text         string
	Hits, Misses int64
}

// Of gives the findings for a cache's status. Its spec has the autoscaler's choice.
func Of(cache *cachev1alpha1.Memcached, now time.Time) []cachev1alpha1.Finding {
	return evidenceOf(cache, now).findings()
}

// Asked adds to Of what the operator cannot know or say: that it is behind, that figures are missing, and which prefix misses.
func Asked(cache *cachev1alpha1.Memcached, now time.Time, prefixes []Prefix) []cachev1alpha1.Finding {
	e := evidenceOf(cache, now)
	e.asked, e.prefixes = true, prefixes
	return e.findings()
}

func evidenceOf(cache *cachev1alpha1.Memcached, now time.Time) evidence {
	traffic := cache.Status.Traffic
	return evidence{
		Memcached: cache, now: now, total: figures.Total(traffic),
		members: figures.OfKind(traffic, cachev1alpha1.FiguresOfMember), routers: figures.OfKind(traffic, cachev1alpha1.FiguresOfRouter),
	}
}

func (e evidence) findings() (all []finding) {
	for _, check := range ranked {
		if f := check(e); f.Reason != "" {
			all = append(all, f)
		}
	}
	return all
}

func found(reason, format string, args ...any) finding {
	return finding{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// command is one of the plugin's, for this cache.
func (e evidence) command(verb string) string {
	return "`kubectl memcached " + verb + " " + e.Name + "`"
}
