package rollout

import (
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/operator/resource"
)

const (
	// WithdrawalTimeout is how long the request that withdraws a lease may take.
	WithdrawalTimeout = 5 * time.Second
	// FenceAfter is how long a lease can outlive its withdrawal: DNS may go on listing
	// the pod, and each such answer renews the lease.
	FenceAfter = WithdrawalTimeout + timing.DNSLag + timing.Lease
)

// A Verb is something that the operator does to a pod.
type Verb string

const (
	// Withdraw takes a pod out of the name that renews leases.
	Withdraw Verb = "withdraw the lease of"
	// Restore puts it back.
	Restore Verb = "restore the lease of"
	// Fence takes a pod whose lease has run out from the names by which others find it, for good.
	// Its replacement then no longer waits for it.
	Fence Verb = "fence"
	// Unlist does the same to a pod that can have no authority. SRV clients keep a pod's address
	// until their next refresh, so it must go well before the pod does.
	Unlist Verb = "unlist"
	// Delete removes a pod that has ended. While one is listed, the Deployment controller
	// does not notice that the last running pod has gone, and Recreate waits for minutes.
	Delete Verb = "delete"
	// StandBy marks a pod that is kept out of its cache, and Reschedule deletes it once there may be a better node for it.
	StandBy    Verb = "mark as a standby"
	Reschedule Verb = "reschedule"
)

// A PodAction is one Verb for one pod.
type PodAction struct {
	Verb Verb
	Pod  Pod
}

// planPods decides what to do to a member's pods. next is the member's part of the plan.
func (p *Plan) planPods(m Member, next MemberPlan, now time.Time) {
	recreates := next.Runs != nil && !next.Overlap
	for _, pod := range m.Pods {
		verb, at := dnsVerb(m, pod, now)
		p.wakeAt(at)
		if verb != "" {
			p.Pods = append(p.Pods, PodAction{verb, pod})
		}
		if pod.Terminating() && !pod.Overdue(now) {
			p.wakeAt(pod.DeletionTimestamp.Add(overdueAfter + time.Second))
		}
	}
	for _, pod := range m.Ended {
		if !recreates || pod.Terminating() {
			continue
		}
		outdated := next.Empty || pod.templateID() != next.Runs.ID || pod.emptied() != m.Emptied()
		if outdated && (next.Replace || isUnsettled(m)) {
			p.Pods = append(p.Pods, PodAction{Delete, pod})
		}
	}
}

// dnsVerb says what to change about the names that list a pod, or else when to ask again.
//
// A replacement trusts DNS to list every pod that may have authority. So a pod with a
// relay leaves DNS only on that relay's own word, or once its lease has run out.
func dnsVerb(m Member, pod Pod, now time.Time) (verb Verb, at time.Time) {
	lost := pod.lost(now)
	switch leased := pod.Labels[resource.LeaseLabel]; {
	case pod.Labels[resource.ListedLabel] != "true":
	case pod.Terminating() && pod.Report.Lingering:
		return Unlist, at
	case !pod.warm():
		// The member's SRV name must not go with it, or clients would move keys.
		named := slices.ContainsFunc(m.staying(), func(p Pod) bool { return p.Status.PodIP != "" })
		if lost && pod.Terminating() && named {
			return Unlist, at
		}
	case leased == "true" && lost:
		return Withdraw, at
	case leased == "false" && !lost:
		return Restore, at
	case leased == "false":
		since, err := time.Parse(time.RFC3339Nano, pod.Annotations[resource.WithdrawnAnnotation])
		switch {
		case err != nil:
			return Withdraw, at
		case now.Before(since.Add(FenceAfter)):
			return "", since.Add(FenceAfter)
		case pod.Terminating():
			return Fence, at
		}
	}
	return "", at
}

// lost says that a pod is probably on a dead node. Withdrawing a lease is always
// safe, but stops a pod that may be serving, so it takes two signs of three.
func (p Pod) lost(now time.Time) bool {
	if p.Ready() || p.Contact == Answering {
		return false
	}
	silent := p.Contact == Silent
	return p.nodeLost() && (silent || p.Terminating()) || p.Terminating() && silent || p.Overdue(now)
}
