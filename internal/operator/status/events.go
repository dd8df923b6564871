package status

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/rollout"
)

// Events says what is new in a status. The last status is the only memory, so
// a restarted operator repeats nothing.
func Events(cache *cachev1alpha1.Memcached, next cachev1alpha1.MemcachedStatus) []events.Event {
	last := cache.Status
	return slices.Concat(keysMoved(cache, next), ignoredVariables(cache), resized(last, next), crashEvents(cache, next.Crashes),
		accessChanged(last, next), conditionsChanged(last, next), protectionChanged(last, next), moveInChanged(last, next), handedOver(cache, next.Handovers))
}

func conditionsChanged(last, next cachev1alpha1.MemcachedStatus) (all []events.Event) {
	for _, watched := range []struct {
		condition string
		status    metav1.ConditionStatus
		event     func(reason, message string) events.Event
	}{
		{cachev1alpha1.ConditionStalled, metav1.ConditionTrue, events.Warning},
		{cachev1alpha1.ConditionLimitTooLow, metav1.ConditionTrue, events.Warning},
		{cachev1alpha1.ConditionUpdateAvailable, metav1.ConditionTrue, events.Normal},
		{cachev1alpha1.ConditionCertificateValid, metav1.ConditionFalse, events.Warning},
	} {
		was, is := meta.FindStatusCondition(last.Conditions, watched.condition), meta.FindStatusCondition(next.Conditions, watched.condition)
		if is != nil && is.Status == watched.status && (was == nil || was.Message != is.Message) {
			all = append(all, watched.event(is.Reason, is.Message))
		}
	}
	was, is := meta.FindStatusCondition(last.Conditions, cachev1alpha1.ConditionReady), meta.FindStatusCondition(next.Conditions, cachev1alpha1.ConditionReady)
	if is != nil && is.Reason == cachev1alpha1.ReasonMemberNotWritable && (was == nil || was.Reason != is.Reason) {
		all = append(all, events.Warning(is.Reason, is.Message))
	}
	return all
}

func handedOver(cache *cachev1alpha1.Memcached, next []cachev1alpha1.Handover) (all []events.Event) {
	for _, h := range next {
		switch message := "member " + h.Member + " " + h.Message; {
		case slices.Contains(cache.Status.Handovers, h):
		case h.Outcome == string(report.Warm):
			all = append(all, events.Normal(cachev1alpha1.ReasonWarmHandover, message).About(podReference(cache, h.Pod)))
		case h.Outcome == string(report.Cold):
			all = append(all, events.Warning(cachev1alpha1.ReasonColdHandover, message).About(podReference(cache, h.Pod)))
		}
	}
	return all
}

// PodFenced tells that a pod has been taken from the names by which its replacement finds it.
func PodFenced(cache *cachev1alpha1.Memcached, pod string) events.Event {
	outcome := "its replacement may start empty"
	if cache.Spec.Routed() {
		outcome = "nothing waits for it any more"
	}
	return events.Warning(cachev1alpha1.ReasonPodFenced, "pod "+pod+" is on a lost node and its lease has run out, so "+outcome).About(podReference(cache, pod))
}

// Replacing tells that a member has been given a new pod, which is an empty one if empty is set.
func Replacing(s rollout.State, ordinal int, empty bool) events.Event {
	name := naming.MemberName(s.Cache.Name, ordinal)
	if !empty {
		return events.Event{Type: corev1.EventTypeNormal, Reason: cachev1alpha1.ReasonReplacingMember, Action: "Replace", Message: "replacing the pod of member " + name}
	}
	return events.Event{Type: corev1.EventTypeNormal, Reason: cachev1alpha1.ReasonEmptyingMember, Action: "Empty", Message: fmt.Sprintf(
		"emptying member %s, so that the resize from %d to %d members cannot bring back old values that an earlier one may have left there",
		name, len(s.Sharding.Members), len(s.WantedMembers()))}
}

func podReference(cache *cachev1alpha1.Memcached, name string) *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: cache.Namespace, Name: name}
}
