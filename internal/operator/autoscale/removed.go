package autoscale

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resource"
)

// keptPeriod is the time between two readings of a cache whose choice has outlasted spec.autoscaling.
const keptPeriod = 30 * time.Second

// observeKept measures the items of such a cache, if each member has just one pod and none of them is on the move.
func (r *reconciler) observeKept(ctx context.Context, cache *cachev1alpha1.Memcached) (observation, error) {
	s, seen := scaleOf(cache), observation{fit: unknownFit}
	pods, err := memberPods(ctx, r.client, cache)
	members := map[string]bool{}
	for _, pod := range pods {
		members[pod.Labels[naming.MemberLabel]] = true
	}
	if err != nil || int64(len(pods)) != s.members || len(members) != len(pods) || cache.Status.Resize != nil || cache.Spec.Paused {
		return seen, err
	}
	if readings, err := r.readAll(ctx, pods); err != nil {
		log.FromContext(ctx).V(1).Info("Cannot read the members' counters", "error", err)
	} else {
		seen.fit = fitOf(readings, s)
	}
	return seen, nil
}

// windDown is advance for a cache without spec.autoscaling. It goes back to the floor once that costs no item.
func windDown(cache *cachev1alpha1.Memcached, seen observation, now time.Time) []events.Event {
	p := &plan{cache: cache, now: now, status: cache.Status.Autoscaling}
	if resource.ChoiceOutlasts(cache) && p.stalledForRoom() != nil {
		// Nothing else would withdraw the step.
		s := scaleOf(cache)
		s.choose(p.status, s.amountOf(p.status.Previous))
		p.status.Previous = nil
	}
	if resource.ChoiceOutlasts(cache) {
		p.scale = scaleOf(cache)
		floor := p.scale.quantity(p.scale.Floor)
		if seen.fit > p.scale.Floor {
			p.status.Floor = floor
			if seen.fit != unknownFit {
				p.status.Previous = nil
			}
			p.report(metav1.ConditionFalse, cachev1alpha1.ReasonKeepingItems, fmt.Sprintf(
				"spec.autoscaling has been removed, and the cache keeps its %[1]s of %[2]s until its items fit in %[3]s. Set spec.%[1]s to %[2]s to keep that for good, or to another value to take it at once",
				p.scale.field(), p.scale.quantity(p.scale.current()), floor))
			return p.events
		}
		p.events = append(p.events, events.Normal(cachev1alpha1.ReasonScaledDown, fmt.Sprintf(
			"lowered %s: spec.autoscaling has been removed, and the items fit", p.scale.step(p.scale.current(), p.scale.Floor))))
	}
	cache.Status.Autoscaling = nil
	meta.RemoveStatusCondition(&cache.Status.Conditions, cachev1alpha1.ConditionAutoscaling)
	return p.events
}
