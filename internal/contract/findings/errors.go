package findings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

const (
	// aRun is more refusals than somebody makes who tries a cache out by hand.
	aRun = 5
	// crowded is the share of maxConnections at which a finding is due.
	crowded = 0.9
	// refilled is the hit rate at which a flush is of no more concern.
	refilled = 0.9
)

// run words the errors of some causes that have not ended, and names the pod that saw the latest. It is empty if they are fewer than least.
func (e evidence) run(least int64, causes ...string) (words, pod string) {
	var (
		counts      []string
		total       int64
		since, last time.Time
	)
	for _, cause := range causes {
		incident := figures.IncidentOf(e.Status.Traffic, cause)
		if incident == nil || e.now.Sub(incident.Last.Time) >= figures.RunEndsAfter {
			continue
		}
		counts, total = append(counts, fmt.Sprintf("%s: %d", figures.Words(cause), incident.Count)), total+incident.Count
		if since.IsZero() || incident.Since.Time.Before(since) {
			since = incident.Since.Time
		}
		if incident.Last.After(last) {
			last, pod = incident.Last.Time, incident.Pod
		}
	}
	switch {
	case total < least:
		return "", ""
	case since.Equal(last):
		return fmt.Sprintf("%s, at %s", strings.Join(counts, ", "), clock(last)), pod
	}
	return fmt.Sprintf("%s, from %s to %s", strings.Join(counts, ", "), clock(since), clock(last)), pod
}

func (e evidence) hasRelay() bool { return e.Spec.Warm() || e.Spec.TLS != nil || e.Spec.Auth != nil }

// logOf is the command that shows what the relay or router in a pod has logged.
func (e evidence) logOf(pod string) string {
	if e.Spec.Routed() {
		return "`kubectl logs " + pod + "`"
	}
	return "`kubectl logs " + pod + " -c relay`"
}

func handshakesFailed(e evidence) finding {
	run, pod := e.run(aRun, vitals.BadHandshake)
	if run == "" {
		return finding{}
	}
	return found(cachev1alpha1.ReasonHandshakesFailed,
		"Clients cannot connect (%s). Have them use TLS and trust the certificate's CA: %s has their addresses, and the cause.", run, e.logOf(pod))
}

func loginsRefused(e evidence) finding {
	run, pod := e.run(aRun, vitals.WrongLogin, vitals.NoLogin)
	if run == "" {
		return finding{}
	}
	return found(cachev1alpha1.ReasonLoginsRefused,
		"Clients cannot log in (%s). Give them the login in spec.auth's Secret, or put their password in its previous-password: %s has their addresses.",
		run, e.logOf(pod))
}

func connectionsRefused(e evidence) finding {
	run, _ := e.run(1, vitals.OverLimit)
	if run == "" {
		return finding{}
	}
	return found(cachev1alpha1.ReasonConnectionLimit, "Clients are refused at the limit of %d (%s): %s.", e.Spec.MaxConnections, run, e.fewerConnections())
}

func nearConnectionLimit(e evidence) finding {
	var most cachev1alpha1.Figures
	for _, f := range slices.Concat(e.members, e.routers) {
		if f.Connections > most.Connections {
			most = f
		}
	}
	if most.Connections == 0 || float64(most.Connections) < crowded*float64(e.Spec.MaxConnections) || connectionsRefused(e).Reason != "" {
		return finding{}
	}
	return found(cachev1alpha1.ReasonConnectionLimit, "%s has %d of %d connections: %s.", most.Name, most.Connections, e.Spec.MaxConnections, e.fewerConnections())
}

func (e evidence) fewerConnections() string {
	return "raise spec.maxConnections, or see who holds them with " + e.command("clients")
}

func requestsFailed(e evidence) finding {
	if run, _ := e.run(aRun, stats.NoMember.String(), stats.ConnectionLost.String(), stats.MemberError.String()); run != "" {
		return found(cachev1alpha1.ReasonRequestsFailed,
			"Reads missed and writes failed (%s). If no member was down, check the network between the routers and the members.", run)
	}
	if run, _ := e.run(aRun, stats.OutOfMemory.String()); run != "" {
		return found(cachev1alpha1.ReasonRequestsFailed, "Writes failed (%s): %s, and take any -M out of spec.extraArgs.", run, e.moreRoom())
	}
	return finding{}
}

func requestsRejected(e evidence) finding {
	run, _ := e.run(aRun, stats.Malformed.String(), stats.Unsupported.String())
	if run == "" {
		return finding{}
	}
	return found(cachev1alpha1.ReasonRequestsRejected, "Requests were rejected (%s): %s shows whose requests fail.", run, e.command("top"))
}

func valuesTooLarge(e evidence) finding {
	run, _ := e.run(1, stats.TooLarge.String())
	if run == "" {
		return finding{}
	}
	return found(cachev1alpha1.ReasonValuesTooLarge, "Values above %s are refused, so their keys miss (%s): raise spec.maxItemSize, or store less in each. %s shows the keys.",
		e.Spec.MaxItemSize, run, e.command("hotkeys"))
}

func flushed(e evidence) finding {
	flush := figures.IncidentOf(e.Status.Traffic, figures.Flush)
	if flush == nil || e.now.Sub(flush.Last.Time) >= recent {
		return finding{}
	}
	// A sample that began before the flush has hits that say nothing of now.
	sampleBegan := e.Status.Traffic.Time.Add(-time.Duration(e.Status.Traffic.Milliseconds) * time.Millisecond)
	if rate, known := hitRate(e.total); known && rate >= refilled && sampleBegan.After(flush.Last.Add(time.Minute)) {
		return finding{}
	}
	return e.flushFinding(flush)
}

func (e evidence) flushFinding(flush *cachev1alpha1.Incident) finding {
	who, hint := "A client", ""
	switch {
	case flush.Client != "":
		who = "The client " + flush.Client
	case e.hasRelay():
		hint = " " + e.logOf(flush.Pod) + " has its address."
	default:
		hint = " Without a relay, memcached does not say which."
	}
	when := "at " + clock(flush.Last.Time)
	if flush.Count > 1 && flush.Since.Before(&flush.Last) {
		when = fmt.Sprintf("%d times from %s to %s", flush.Count, clock(flush.Since.Time), clock(flush.Last.Time))
	}
	return found(cachev1alpha1.ReasonFlushed, "%s sent flush_all %s, so reads miss until the cache has filled again: if that was not meant, stop it.%s", who, when, hint)
}

func noAnswer(e evidence) finding {
	var silent []string
	for _, f := range slices.Concat(e.members, e.routers) {
		if f.Error != "" {
			silent = append(silent, f.Name)
		}
	}
	switch {
	case !e.asked:
	case silent != nil:
		return found(cachev1alpha1.ReasonNoAnswer, "No answer from %s, so the figures are not whole.", list(silent))
	case e.Status.Traffic == nil && e.Spec.NetworkPolicy != nil && !e.hasRelay():
		return found(cachev1alpha1.ReasonNoAnswer, "spec.networkPolicy keeps the operator from a memcached with no relay, so only a user who may forward ports gets figures.")
	}
	return finding{}
}
