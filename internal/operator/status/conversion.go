package status

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/convert"
	"example.com/memcached-operator/internal/operator/rollout"
)

// addConversion has a change of the router speak first, and for the move from the old pod, which no spec.moveIn has asked for.
func (r *routing) addConversion(s rollout.State) {
	c := s.Conversion
	if c.Change == nil {
		return
	}
	r.pending = finding{cachev1alpha1.ReasonChangingRouter, c.Message}
	if c.Obstacle != "" {
		r.obstacle = finding{c.Obstacle, c.Message}
	}
	if !c.UsesSource() {
		return
	}
	r.moveIn.message = c.Message
	if slices.Contains(sourceObstacles, r.obstacle.reason) {
		r.obstacle = finding{}
	}
	says, orElse := sourceReport(s), ". "+convert.Acceptance(c.Change)
	switch source := s.Routing.Record.Source; {
	case !source.Revocable():
	case says.Unusable != "":
		r.obstacle = finding{cachev1alpha1.ReasonSourceUnusable, "the routed member cannot use the old pod, as " + says.Unusable + orElse}
	case says.Unlisted != "":
		r.obstacle = finding{cachev1alpha1.ReasonCannotListKeys, "the old pod's items cannot be copied, as " + says.Unlisted + orElse}
	case r.plan.SourceHeld != nil:
		r.obstacle = finding{cachev1alpha1.ReasonItemsDoNotFit, "the old pod's items do not fit: raise spec.memory, or set spec.router.scaleInPolicy to Evict" + orElse}
	case source.Phase == slots.Switched && says.Tried && !says.Alone && s.Now.After(c.CopyAt):
		r.obstacle = finding{cachev1alpha1.ReasonClientsOnOldPod, "clients are still connected to the old pod, so the routers pass every request to it, " +
			"and all see the same items. Restart those clients, or have them connect again, and the items move" + orElse}
	}
}

// Converting gives the next status of a cache for which nothing but a step of a change of its router has been done.
func Converting(cache *cachev1alpha1.Memcached, c rollout.Conversion, err error, now time.Time) cachev1alpha1.MemcachedStatus {
	status := *cache.Status.DeepCopy()
	status.ObservedGeneration, status.Selector = cache.Generation, selectorOf(cache)
	status.RouterChange, status.FormerMembers = c.Change, int32(c.FormerMembers)
	if c.In(cachev1alpha1.ChangeStopping) {
		status.ReadyMembers, status.Resize = 0, nil
		meta.RemoveStatusCondition(&status.Conditions, cachev1alpha1.ConditionProtected)
	}
	if c.Change != nil {
		// The choice was made for other pods, and in other units.
		status.Autoscaling = nil
		meta.RemoveStatusCondition(&status.Conditions, cachev1alpha1.ConditionAutoscaling)
	}
	switch stopped := cache.Status.RouterChange != nil && cache.Status.RouterChange.Phase == cachev1alpha1.ChangeStopping; {
	case c.Change != nil:
	case !c.Routed && stopped:
		// A roster that is lost is assumed from these, and no member is left.
		status.Router, status.Endpoints = nil, nil
	case !c.Routed:
		status.Router = nil
	case stopped || status.Router == nil:
		status.Router = &cachev1alpha1.RouterStatus{}
	}
	summary, stalled := stalledBy(cache, err)
	if !stalled {
		summary, stalled = finding{cmp.Or(c.Obstacle, cachev1alpha1.ReasonChangingRouter), c.Message}, c.Obstacle != ""
	}
	conditions{cache, &status.Conditions, now}.sumUp(summary, false, stalled)
	return status
}
