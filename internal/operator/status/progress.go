package status

import (
	"fmt"
	"slices"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/operator/rollout"
)

// progress says how far a cache that is not stalled has come. ofSlots is what its slots still wait for, if anything.
func progress(s rollout.State, plan rollout.Plan, err error, status cachev1alpha1.MemcachedStatus, ofSlots finding) finding {
	ready := fmt.Sprintf("%d of %d members are ready", status.ReadyMembers, len(s.Members))
	why, failed := refusal(s)
	if failed && s.Routing.Undelivered != "" {
		why += "; " + s.Routing.Undelivered
	}
	switch {
	case s.Cache.Spec.Paused:
		return finding{cachev1alpha1.ReasonPaused, ready + why + "; spec.paused keeps the operator from changing anything"}
	case failed:
		return finding{cachev1alpha1.ReasonMemberNotWritable, ready + why}
	case err != nil:
		return finding{cachev1alpha1.ReasonRetrying, steady(s.Cache, cachev1alpha1.ReasonRetrying, err.Error())}
	case ofSlots.reason != "":
		return ofSlots
	case s.Done() && slices.ContainsFunc(s.Members, rollout.Member.Unconfirmed):
		return finding{cachev1alpha1.ReasonReady, ready + ", going by their pods: the operator cannot reach them to tell whether they take writes"}
	case s.Done():
		return finding{cachev1alpha1.ReasonReady, ready}
	case !s.RoutersDone() && int(min(status.UpdatedMembers, status.ReadyMembers)) == len(s.Members):
		return waitingForRouters(s)
	case status.UpdatedMembers == status.Members && len(s.History) < 2 && s.LaxPod() == nil:
		return finding{cachev1alpha1.ReasonWaitingForMembers, ready + why}
	}
	return finding{cachev1alpha1.ReasonRollingOut, fmt.Sprintf("%d of %d members are updated%s%s", status.UpdatedMembers, len(s.Members), awaited(s, plan), why)}
}

// refusal words why a member takes no writes, if one gives a reason. failed says that it is not merely starting.
func refusal(s rollout.State) (clause string, failed bool) {
	for _, m := range s.Members {
		if why := m.Refusal(); why != "" && s.HasKeys(m.Ordinal) && !failed && (clause == "" || !m.Starting()) {
			clause, failed = fmt.Sprintf("; %s takes no writes: %s", naming.MemberName(s.Cache.Name, m.Ordinal), why), !m.Starting()
		}
	}
	return clause, failed
}

// awaited words what a rollout waits for.
func awaited(s rollout.State, plan rollout.Plan) string {
	at := slices.IndexFunc(s.Members, func(m rollout.Member) bool { return m.Settled() == nil })
	switch {
	case s.AwaitsRouters():
		return "; the routers go first"
	case stepAwaits(plan.Step) != "":
		return stepAwaits(plan.Step)
	case at >= 0 && awaitsRoom(s.Members[at], plan.Members[at]):
		return "; " + naming.MemberName(s.Cache.Name, at) + " waits for an old pod to go and make room"
	case at >= 0:
		return "; waiting for " + naming.MemberName(s.Cache.Name, at)
	case plan.Exposed:
		return "; the next follows when every slot has its second copy"
	case s.LaxPod() != nil:
		return "; old pod " + s.LaxPod().Name + " still serves clients that came in under the earlier settings"
	}
	return ""
}

// stepAwaits words what holds up the member whose turn it is, if anything does.
func stepAwaits(step rollout.Step) string {
	switch {
	case !step.Until.IsZero():
		return "; the next follows at " + step.Until.UTC().Format(time.RFC3339) + " (spec.minReadySeconds)"
	case step.Blocked != nil:
		return "; waiting for pod " + step.Blocked.Terminating().Name + " to go"
	}
	return ""
}
