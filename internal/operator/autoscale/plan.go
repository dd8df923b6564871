package autoscale

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/autoscale/decision"
	"example.com/memcached-operator/internal/operator/resource"
)

// retryAfter is the pause after a step has been withdrawn, in scale-down delays.
const retryAfter = 4

// noRoom are the reasons for which a quota or a full node stalls a cache.
var noRoom = []string{
	cachev1alpha1.ReasonNoRoomForHandover, cachev1alpha1.ReasonUnschedulable, cachev1alpha1.ReasonPodRefused, cachev1alpha1.ReasonRefused,
}

// An observation is what is known of a cache's members.
type observation struct {
	// members has every member's history, or is empty unless all run as chosen and have answered.
	members []decision.History
	// unreadable says why some member has for a while given no counters.
	unreadable string
	// fit is the least amount that holds all the items, and limit how far a step up may go. They come with members.
	fit   int64
	limit quotaLimit
}

// A plan is the autoscaler's part of a cache's next status, and what to announce once that is written.
type plan struct {
	cache *cachev1alpha1.Memcached
	scale scale
	now   time.Time

	status *cachev1alpha1.AutoscalingStatus
	events []events.Event
}

// advance changes the autoscaler's part of the cache's status. It reads and writes nothing else.
func advance(cache *cachev1alpha1.Memcached, seen observation, now time.Time) []events.Event {
	if cache.Spec.Autoscaling == nil {
		return windDown(cache, seen, now)
	}
	p := &plan{cache: cache, scale: scaleOf(cache), now: now, status: cmp.Or(cache.Status.Autoscaling, &cachev1alpha1.AutoscalingStatus{})}
	cache.Status.Autoscaling = p.status
	// The user may have moved the floor or the ceiling past the last choice.
	p.scale.choose(p.status, p.scale.current())
	p.status.Floor = p.scale.quantity(p.scale.Floor)
	if len(seen.members) > 0 {
		p.status.Previous = nil
	}

	switch {
	case cache.Spec.Paused:
		p.report(metav1.ConditionUnknown, cachev1alpha1.ReasonPaused, "spec.paused is set, so the cache keeps its "+p.scale.field())
	case p.stalledForRoom() != nil:
		p.hold(p.stalledForRoom())
	case p.stalledBy(cachev1alpha1.ReasonScaleInHeld) != nil && p.origin() > p.scale.current():
		// The items have outgrown the step since it was chosen.
		p.take(p.origin())
		p.status.Previous = nil
		p.reportKeeping()
	case p.awaitsRetry():
	case seen.unreadable != "":
		p.report(metav1.ConditionFalse, cachev1alpha1.ReasonNoCounters, seen.unreadable)
	case len(seen.members) > 0:
		p.follow(p.scale.decide(seen), seen)
	case !p.standing(cachev1alpha1.ReasonAtCeiling, cachev1alpha1.ReasonAtQuota, cachev1alpha1.ReasonKeepingItems, cachev1alpha1.ReasonNoCounters):
		p.reportFollowing()
	}
	return p.events
}

// retractReady keeps a new choice from ever standing beside a Ready that was true of the last.
// No generation tells a reader that it is out of date. The main controller sets it again.
func retractReady(before, cache *cachev1alpha1.Memcached, now time.Time) {
	was, is := before.DeepCopy(), cache.DeepCopy()
	resource.ApplyAutoscaling(was)
	resource.ApplyAutoscaling(is)
	condition := metav1.Condition{ObservedGeneration: cache.Generation, LastTransitionTime: metav1.NewTime(now)}
	switch {
	case !meta.IsStatusConditionTrue(cache.Status.Conditions, cachev1alpha1.ConditionReady) && !scaleOf(cache).copiesHeld:
		return
	case *was.Spec.Size != *is.Spec.Size:
		condition.Reason, condition.Message = cachev1alpha1.ReasonResizing, fmt.Sprintf("resizing from %d to %d members", *was.Spec.Size, *is.Spec.Size)
	case !was.Spec.Memory.Equal(*is.Spec.Memory):
		condition.Reason, condition.Message = cachev1alpha1.ReasonRollingOut, fmt.Sprintf("0 of %d members are updated", *is.Spec.Size)
	default:
		return
	}
	condition.Type, condition.Status = cachev1alpha1.ConditionReady, metav1.ConditionFalse
	meta.SetStatusCondition(&cache.Status.Conditions, condition)
	condition.Type, condition.Status = cachev1alpha1.ConditionReconciling, metav1.ConditionTrue
	meta.SetStatusCondition(&cache.Status.Conditions, condition)
}

// stalledBy gives the condition Stalled, if a step is under way and stalled for one of the reasons.
func (p *plan) stalledBy(reasons ...string) *metav1.Condition {
	stalled := meta.FindStatusCondition(p.cache.Status.Conditions, cachev1alpha1.ConditionStalled)
	if p.status.Previous == nil || stalled == nil || stalled.Status != metav1.ConditionTrue || !slices.Contains(reasons, stalled.Reason) {
		return nil
	}
	return stalled
}

func (p *plan) stalledForRoom() *metav1.Condition { return p.stalledBy(noRoom...) }

// origin is where the step that is under way came from, within the user's bounds.
func (p *plan) origin() int64 {
	return max(p.scale.Floor, min(p.scale.amountOf(p.status.Previous), p.scale.Ceiling))
}

// hold waits for room, as a cluster autoscaler may add a node. Then it goes back,
// since a stalled cache is not Ready, and would hold up every other change.
func (p *plan) hold(stalled *metav1.Condition) {
	from, to := p.origin(), p.scale.current()
	if p.now.Sub(stalled.LastTransitionTime.Time) < p.scale.ScaleDownDelay {
		p.report(metav1.ConditionFalse, cachev1alpha1.ReasonStepHeld, fmt.Sprintf(
			"the step of %s finds no room, and is withdrawn if it finds none in %s: see the condition Stalled", p.scale.step(from, to), p.scale.ScaleDownDelay))
		return
	}
	p.take(from)
	p.status.Previous, p.status.RetryTime = nil, new(metav1.NewTime(p.now.Add(retryAfter*p.scale.ScaleDownDelay)))
	message := fmt.Sprintf("the step of %s found no room, and is withdrawn until %s: %s",
		p.scale.step(from, to), p.status.RetryTime.UTC().Format(time.RFC3339), stalled.Message)
	p.report(metav1.ConditionFalse, cachev1alpha1.ReasonStepHeld, message)
	p.events = []events.Event{events.Warning(cachev1alpha1.ReasonStepWithdrawn, message)}
}

// awaitsRetry ends the pause early if the user has changed the spec, which may have made room.
func (p *plan) awaitsRetry() bool {
	if p.status.RetryTime != nil && (!p.now.Before(p.status.RetryTime.Time) || !p.standing(cachev1alpha1.ReasonStepHeld)) {
		p.status.RetryTime = nil
	}
	return p.status.RetryTime != nil
}

func (p *plan) follow(v decision.Verdict, seen observation) {
	current, wanted := p.scale.current(), v.Amount
	switch limit := seen.limit; {
	case limit.quota != "" && (p.scale.inMembers || decision.WorthGrowing(current, limit.most)):
		v.Amount = limit.most
	case limit.quota != "":
		v.Amount = current
	case wanted < current && p.scale.inMembers && p.cache.Spec.Router.ScaleInPolicy != cachev1alpha1.ScaleInEvict:
		v.Amount = min(max(wanted, seen.fit), current)
	}
	switch {
	case v.Amount > current:
		p.take(v.Amount)
		p.events = append(p.events, events.Normal(cachev1alpha1.ReasonScaledUp, fmt.Sprintf("raised %s: %s", p.scale.step(current, v.Amount), p.shortage(v))))
	case v.Amount < current:
		p.take(v.Amount)
		p.events = append(p.events, events.Normal(cachev1alpha1.ReasonScaledDown, fmt.Sprintf(
			"lowered %s: for %s, no member has needed more than %.0f%% of its memory to keep unused items for %s",
			p.scale.step(current, v.Amount), p.scale.ScaleDownDelay, 100*v.Share, p.scale.Retention)))
	case wanted > current:
		p.report(metav1.ConditionFalse, cachev1alpha1.ReasonAtQuota, fmt.Sprintf(
			"items are evicted too early, but a %s above %s would leave no room for the extra pod of a handover. Raise %s in ResourceQuota %s",
			p.scale.field(), p.scale.quantity(current), seen.limit.short, seen.limit.quota))
		return
	case wanted < current:
		p.reportKeeping()
		return
	case p.standing(cachev1alpha1.ReasonAtCeiling, cachev1alpha1.ReasonAtQuota) && v.Calm < p.scale.ScaleDownDelay:
		// The figures stay as they first were, or a cache at its ceiling would be written to for ever.
		return
	case v.Short:
		p.report(metav1.ConditionFalse, cachev1alpha1.ReasonAtCeiling, fmt.Sprintf(
			"%s is at its ceiling of %s, and %s. Raise spec.autoscaling.%s, or lower retentionSeconds",
			p.scale.field(), p.scale.quantity(current), p.shortage(v), p.scale.ceilingField()))
		return
	}
	p.reportFollowing()
}

func (p *plan) shortage(v decision.Verdict) string {
	if p.scale.copiesHeld {
		return "the items need room for their second copy"
	}
	return fmt.Sprintf("a member evicts %.3g MiB a minute of items unused for %s, where the aim is %s (%.0f%% of them were never read)",
		v.EvictedBytesPerSecond*60/mebibyte, v.EvictedAge.Round(time.Second), p.scale.Retention, 100*v.EvictedUnreadShare)
}

func (p *plan) take(amount int64) {
	p.status.Previous, p.status.LastStepTime = p.scale.quantity(p.scale.current()), new(metav1.NewTime(p.now))
	p.scale.choose(p.status, amount)
}

func (p *plan) reportKeeping() {
	p.report(metav1.ConditionFalse, cachev1alpha1.ReasonKeepingItems, fmt.Sprintf(
		"fewer than %d members would hold the items that are in use, but not the idle ones too. Set spec.router.scaleInPolicy to Evict to let those go", p.scale.current()))
}

func (p *plan) reportFollowing() {
	p.report(metav1.ConditionTrue, cachev1alpha1.ReasonFollowingLoad, fmt.Sprintf("choosing a %s from %s to %s that keeps unused items for %s",
		p.scale.field(), p.scale.quantity(p.scale.Floor), p.scale.quantity(p.scale.Ceiling), p.scale.Retention))
}

// standing says that the condition has one of these reasons, and was set for the current spec.
func (p *plan) standing(reasons ...string) bool {
	c := meta.FindStatusCondition(p.cache.Status.Conditions, cachev1alpha1.ConditionAutoscaling)
	return c != nil && slices.Contains(reasons, c.Reason) && c.ObservedGeneration == p.cache.Generation
}

func (p *plan) report(status metav1.ConditionStatus, reason, message string) {
	if status == metav1.ConditionFalse && !p.standing(reason) {
		p.events = append(p.events, events.Warning(reason, message))
	}
	meta.SetStatusCondition(&p.cache.Status.Conditions, metav1.Condition{
		Type: cachev1alpha1.ConditionAutoscaling, Status: status, Reason: reason, Message: message,
		ObservedGeneration: p.cache.Generation, LastTransitionTime: metav1.NewTime(p.now),
	})
}
