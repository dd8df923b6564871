package cachetest

import (
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/resize"
)

// fenceAfter is how long the operator allows for a pod that was deleted by force to run on.
const fenceAfter = timing.DNSLag + timing.Lease

// A view is what one pass of the operator has seen.
type view struct {
	pods, vanished []*StatusPort
	// reports lacks the pods that have not answered.
	reports map[*StatusPort]report.Status
}

func look(pods []*StatusPort) view {
	v := view{pods: pods, reports: askAll(pods, (*StatusPort).Report)}
	for p, status := range v.reports {
		if status.Outcome == "" {
			delete(v.reports, p)
		}
	}
	return v
}

// askAll asks the pods side by side, and returns the answers that have come in time. It hardly waits for one that was late before.
func askAll[Answer any](pods []*StatusPort, ask func(*StatusPort) Answer) map[*StatusPort]Answer {
	answers, came := map[*StatusPort]Answer{}, make(chan func(), len(pods))
	for _, p := range pods {
		go func() {
			answer := ask(p)
			came <- func() { answers[p] = answer }
		}()
	}
	awaited := func(p *StatusPort) bool {
		_, answered := answers[p]
		return !answered && !p.late.Load()
	}
	timeUp := time.After(answerWithin)
	for range pods {
		if !slices.ContainsFunc(pods, awaited) {
			timeUp = time.After(answerWithin / 10)
		}
		select {
		case note := <-came:
			note()
		case <-timeUp:
			for _, p := range pods {
				p.late.CompareAndSwap(false, awaited(p))
			}
			return answers
		}
	}
	return answers
}

func (v view) poll() failover.Poll {
	poll := failover.Poll{At: time.Now(), Complete: len(v.vanished) == 0}
	for _, p := range v.pods {
		pod := failover.Pod{Name: p.HostPort.String(), Ordinal: p.Ordinal, Address: p.HostPort.Addr()}
		if status, answered := v.reports[p]; answered {
			pod.Status = &status
		}
		poll.Pods = append(poll.Pods, pod)
	}
	return poll
}

// members describes at least count members to the planner. No pod is about to be replaced, and none is given up as stuck.
func (v view) members(count, size int) []resize.Member {
	for _, p := range slices.Concat(v.pods, v.vanished) {
		count = max(count, p.Ordinal+1)
	}
	members := make([]resize.Member, count)
	for ordinal := range members {
		members[ordinal] = resize.Member{Ordinal: ordinal, Deployed: ordinal < size, Pods: map[slots.ID]resize.Pod{}}
	}
	for _, p := range v.vanished {
		members[p.Ordinal].Unaccounted = true
	}
	for _, p := range v.pods {
		m, status := &members[p.Ordinal], v.reports[p]
		m.Deployed, m.HasPods, m.Running = true, true, true
		if status.Slots == nil {
			m.Unaccounted = m.Unaccounted || v.mayHold(p)
			continue
		}
		m.Reports, m.Steady = append(m.Reports, *status.Slots), m.Steady || status.Refusing == ""
		m.Pods[status.Slots.Membership.ID] = resize.Pod{Address: p.HostPort.Addr()}
	}
	return members
}

func (v view) mayHold(p *StatusPort) bool {
	seeker := v.reports[p].Seeker
	if seeker == nil {
		return !v.reports[p].Lingering
	}
	return seeker.Receiving
}

// lacks reports whether a pod is to be given the record, and for which challenge.
func (v view) lacks(p *StatusPort, record slots.Record) (challenge string, due bool) {
	status := v.reports[p]
	if seeker := status.Seeker; seeker != nil {
		return seeker.Challenge, !seeker.Receiving && !seeker.Successor.IsValid()
	}
	held := status.Slots
	if held == nil {
		return "", false
	}
	rival := func(other *StatusPort) bool { return other != p && other.Ordinal == p.Ordinal && v.mayHold(other) }
	if record.Format == slots.FormatOfPermits && held.Identity == "" && slices.ContainsFunc(slices.Concat(v.pods, v.vanished), rival) {
		// Format 1 names no IDs, so both pods would serve by it.
		return "", false
	}
	return held.Challenge, held.Identity != record.Identity || held.Epoch < record.Epoch
}
