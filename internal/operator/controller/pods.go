package controller

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/status"
)

// actOnPod does one thing to a pod, on the condition that it is still as it was observed.
func (r *reconciler) actOnPod(ctx context.Context, cache *cachev1alpha1.Memcached, action rollout.PodAction) error {
	observed := action.Pod.Pod
	pod := observed.DeepCopy()
	patch := func() error {
		return r.Client.Patch(ctx, pod, client.MergeFromWithOptions(observed, client.MergeFromWithOptimisticLock{}), client.FieldOwner(naming.Operator))
	}
	var err error
	switch action.Verb {
	case rollout.Withdraw:
		pod.Labels[resource.LeaseLabel] = "false"
		pod.Annotations[resource.WithdrawnAnnotation] = time.Now().UTC().Format(time.RFC3339Nano)
		// The wait counts from that time, and allows only so long for this request.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, rollout.WithdrawalTimeout)
		defer cancel()
		err = patch()
	case rollout.Restore:
		pod.Labels[resource.LeaseLabel] = "true"
		delete(pod.Annotations, resource.WithdrawnAnnotation)
		err = patch()
	case rollout.Fence, rollout.Unlist:
		pod.Labels[resource.ListedLabel] = "false"
		err = patch()
	case rollout.StandBy:
		pod.Annotations[resource.StandbyAnnotation] = "true"
		err = patch()
	case rollout.Delete, rollout.Reschedule:
		err = r.Client.Delete(ctx, pod, client.Preconditions{UID: &pod.UID})
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("trying to %s pod %s: %w", action.Verb, pod.Name, err)
	}
	if err == nil && action.Verb == rollout.Fence {
		events.Emit(ctx, r.events, cache, status.PodFenced(cache, pod.Name))
	}
	return nil
}

// stopSoon deletes pods with the grace period of one that does not hand over.
func (r *reconciler) stopSoon(ctx context.Context, pods []rollout.Pod) error {
	for _, pod := range pods {
		err := r.Client.Delete(ctx, pod.DeepCopy(), client.Preconditions{UID: &pod.UID}, client.GracePeriodSeconds(resource.ColdGraceSeconds))
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("trying to stop pod %s: %w", pod.Name, err)
		}
	}
	return nil
}
