package controller

import (
	"cmp"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/operator/rollout"
)

// No event announces a change to a foreign object, a quota or a user's Secret,
// so those are looked at again on a timer.
const (
	staleRetry    = time.Second
	obstacleRetry = 10 * time.Second
	secretRecheck = time.Minute
	policyRecheck = time.Minute
	passwordRetry = 5 * time.Second
	deliveryRetry = 2 * time.Second
)

// requeue says when to look at the cache again, if no event comes first. wake is the plan's time for that, or zero.
func requeue(state rollout.State, wake time.Time, err error) (result ctrl.Result, _ error) {
	if unexpected := fault.Unexpected(err); unexpected != nil {
		return result, unexpected
	}
	within := func(wait time.Duration, applies bool) {
		if applies {
			result.RequeueAfter = min(wait, cmp.Or(result.RequeueAfter, wait))
		}
	}
	stale, _ := fault.SplitStale(err)
	within(staleRetry, stale)
	within(obstacleRetry, err != nil)
	within(secretRecheck, state.Cache.Spec.TLS != nil || state.Cache.Spec.Auth != nil)
	within(passwordRetry, state.PasswordPending)
	within(policyRecheck, state.Access.MembersLeftTo != "" || state.Access.RoutersLeftTo != "")
	within(deliveryRetry, state.Routing.Undelivered != "")
	within(max(time.Until(wake), time.Millisecond), !wake.IsZero())
	return result, nil
}
