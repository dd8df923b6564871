// Package status sums up an observed cache as its status and Events. It reads
// and writes nothing.
package status

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// finding is the reason and message of a condition.
type finding struct{ reason, message string }

// Of gives the cache's next status. s is the state after the plan was written, and err joins what went wrong.
func Of(s rollout.State, plan rollout.Plan, err error) cachev1alpha1.MemcachedStatus {
	cache, routed := s.Cache, routingOf(s, plan)
	status := cachev1alpha1.MemcachedStatus{
		ObservedGeneration: cache.Generation,
		Selector:           selectorOf(cache),
		Endpoints:          s.Endpoints(),
		Binding:            &corev1.LocalObjectReference{Name: resource.BindingName(cache)},
		AvailableUpdate:    s.Update,
		RestartedAt:        s.Target.RestartedAt(),
		Handovers:          handovers(s),
		Crashes:            crashes(s),
		Router:             routed.router,
		Resize:             routed.resize,
		RouterChange:       s.Conversion.Change,
		FormerMembers:      int32(s.Conversion.FormerMembers),
		LastFailover:       lastFailover(cache, s.Routing.Failovers),
		MoveInPhase:        moveInPhase(s),
		Autoscaling:        cache.Status.Autoscaling,
		Conditions:         slices.Clone(cache.Status.Conditions),
	}
	if !cache.Spec.Routed() {
		status.MembersWithLeftovers, routed.pending = membersWithLeftovers(s), relisting(s, plan)
	}
	routed.addConversion(s)
	if cache.Spec.Paused {
		// The binding has not been written, so the list stays as it has it.
		status.Endpoints, status.Binding = cache.Status.Endpoints, cache.Status.Binding
	}
	for _, m := range slices.Concat(s.Members, s.Surplus) {
		if m.Deployment != nil {
			status.Members++
		}
	}
	for _, m := range s.Members {
		if m.Writable() && m.Service != nil && s.InRecord(m.Ordinal) {
			status.ReadyMembers++
		}
		if m.TemplateID() == s.Target.ID {
			status.UpdatedMembers++
		}
	}

	summary, stalled := obstacle(s, plan, err, routed.obstacle)
	if !stalled {
		summary = progress(s, plan, err, status, routed.pending)
	}
	ready := !stalled && err == nil && s.Done() && routed.pending.reason == "" && int(status.ReadyMembers) == len(s.Members)
	c := conditions{cache, &status.Conditions, s.Now}
	c.sumUp(summary, ready, stalled)
	c.checkLimits()
	available, offer := update(s)
	c.set(cachev1alpha1.ConditionUpdateAvailable, available, offer)
	c.setAccess(s)
	c.setMovedIn(s, routed.moveIn)
	c.setProtected(s, routed.plan.Protection)
	if s.Certificate != nil {
		valid, f := certificate(s)
		c.set(cachev1alpha1.ConditionCertificateValid, valid, f)
	} else if cache.Spec.TLS == nil || stalled {
		meta.RemoveStatusCondition(&status.Conditions, cachev1alpha1.ConditionCertificateValid)
	}
	return status
}

func selectorOf(cache *cachev1alpha1.Memcached) string {
	return labels.FormatLabels(resource.Labels(cache))
}

// Unobserved gives the next status of a cache whose state could not be read, for the stalling error in err. With none, it is the last.
func Unobserved(cache *cachev1alpha1.Memcached, err error, now time.Time) cachev1alpha1.MemcachedStatus {
	status := *cache.Status.DeepCopy()
	if f, stalled := stalledBy(cache, err); stalled {
		status.ObservedGeneration = cache.Generation
		conditions{cache, &status.Conditions, now}.sumUp(f, false, true)
	}
	return status
}

type conditions struct {
	cache *cachev1alpha1.Memcached
	list  *[]metav1.Condition
	now   time.Time
}

// sumUp sets the three conditions that kstatus reads, and so Flux.
func (c conditions) sumUp(summary finding, ready, stalled bool) {
	c.set(cachev1alpha1.ConditionReady, ready, summary)
	if !stalled && !ready && !c.cache.Spec.Paused {
		c.set(cachev1alpha1.ConditionReconciling, true, summary)
	} else {
		c.set(cachev1alpha1.ConditionReconciling, false, finding{reason: cachev1alpha1.ReasonNotReconciling})
	}
	if !stalled {
		summary = finding{reason: cachev1alpha1.ReasonNotStalled}
	}
	c.set(cachev1alpha1.ConditionStalled, stalled, summary)
}

func (c conditions) set(kind string, holds bool, f finding) {
	condition := metav1.Condition{
		Type: kind, Status: metav1.ConditionFalse, Reason: f.reason, Message: f.message,
		ObservedGeneration: c.cache.Generation, LastTransitionTime: metav1.NewTime(c.now),
	}
	if holds {
		condition.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(c.list, condition)
}
