package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/convert"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/status"
)

// convert takes a change of the router one step on, and makes the cache's spec the one to keep meanwhile.
// It reports false if nothing else may be done in this reconcile.
func (r *reconciler) convert(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (next rollout.Conversion, goOn bool, _ error) {
	next = rollout.Conversion{Plan: convert.Steady(cache.Spec.Routed()), FormerMembers: int(cache.Status.FormerMembers)}
	may, err := r.mayConvert(ctx, objects, cache)
	var seen conversion
	if may && err == nil {
		seen, err = r.observeConversion(ctx, objects, cache)
	}
	if err != nil {
		return next, false, errors.Join(err, r.writeStatus(ctx, withRunningSize(cache), status.Unobserved(cache, err, metav1.Now().Time)))
	}
	if may {
		next = conversionOf(cache, seen, convert.Decide(seen.State))
		err = r.actOnConversion(ctx, objects, cache, seen, next.Action)
	}
	if err != nil {
		return next, false, errors.Join(err, r.writeStatus(ctx, withRunningSize(cache), status.Unobserved(cache, err, seen.Now)))
	}
	if next.Commit || next.In(cachev1alpha1.ChangeStopping) {
		return next, false, r.writeStatus(ctx, withRunningSize(cache), status.Converting(cache, next, nil, seen.Now))
	}
	keepMeanwhile(cache, seen, next.Plan)
	return next, true, nil
}

// withRunningSize keeps status.size, from which a change that waits learns the size to keep.
func withRunningSize(cache *cachev1alpha1.Memcached) *cachev1alpha1.Memcached {
	running := cache.DeepCopy()
	if cache.Status.Size != nil {
		running.Spec.Size = cache.Status.Size
	}
	return running
}

// conversionOf adds the addresses that clients may have. They are only ever forgotten when they lead to members again.
func conversionOf(cache *cachev1alpha1.Memcached, seen conversion, plan convert.Plan) rollout.Conversion {
	c := rollout.Conversion{Plan: plan, FormerMembers: int(cache.Status.FormerMembers)}
	begins := plan.Commit && (seen.Change == nil || seen.Change.Phase == cachev1alpha1.ChangeWaiting)
	switch size := int(*cache.Spec.Size); {
	case plan.Change == nil && !plan.Routed:
		c.FormerMembers = 0
	case begins && !seen.Routed:
		c.FormerMembers = max(1, len(seen.Members))
		for _, endpoint := range cache.Status.Endpoints {
			if ordinal, is := resource.OrdinalAt(cache, endpoint); is {
				c.FormerMembers = max(c.FormerMembers, ordinal+1)
			}
		}
	case plan.In(cachev1alpha1.ChangeWaiting) && !plan.Change.Enabled && size > 1:
		c.FormerMembers, c.NextMembers = max(c.FormerMembers, size), size
	case cache.Status.Selector == "":
		c.FormerMembers = seen.addresses
	}
	return c
}

// keepMeanwhile changes the spec of the reconcile's own copy of a cache.
func keepMeanwhile(cache *cachev1alpha1.Memcached, seen conversion, plan convert.Plan) {
	spec := &cache.Spec
	if plan.Change == nil {
		resource.ApplyAutoscaling(cache)
		return
	}
	if plan.Routed != spec.Routed() || !plan.Mixed() {
		seen.history.Restore(cache, plan.Routed)
	}
	if !plan.Mixed() {
		spec.Size = new(ptr.Deref(cache.Status.Size, int32(len(seen.Members))))
		if spec.MoveIn != nil && spec.MoveIn.Address == resource.SourceAddress(cache) {
			spec.MoveIn = nil
		}
		return
	}
	spec.Size, spec.MoveIn = new(int32(1)), nil
	if plan.Routed {
		spec.Router.Copies = 1
	}
	if plan.UsesSource() {
		spec.MoveIn = &cachev1alpha1.MoveIn{Address: resource.SourceAddress(cache), Switched: plan.In(cachev1alpha1.ChangeDraining)}
	}
}

func (r *reconciler) actOnConversion(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, seen conversion, action convert.Action) error {
	pods := func(roles ...convert.Role) []*corev1.Pod {
		return slices.DeleteFunc(slices.Clone(seen.pods), func(pod *corev1.Pod) bool {
			role, _ := roleOf(cache, pod)
			return !slices.Contains(roles, role)
		})
	}
	remove := func(slots ...client.Object) (err error) {
		for _, slot := range slots {
			err = errors.Join(err, applyOrDelete[client.Object](ctx, objects, nil, slot))
		}
		return err
	}
	routers := func() metav1.ObjectMeta { return resource.Meta(cache, resource.RouterName(cache)) }
	switch action {
	case convert.None:
	case convert.StopAll:
		// The record goes first, so that nobody makes up for members that fail.
		return errors.Join(remove(resource.EmptyRecord(cache)), r.endPods(ctx, seen.pods), r.endDeployments(ctx, seen.deployments))
	case convert.StopRouters:
		own := slices.DeleteFunc(slices.Clone(seen.deployments), func(d *appsv1.Deployment) bool { return d.Name != resource.RouterName(cache) })
		return errors.Join(r.endPods(ctx, pods(convert.Router)), r.endDeployments(ctx, own))
	case convert.Mark, convert.SetAside:
		return r.makeSource(ctx, cache, seen, pods(convert.Direct, convert.Source), action == convert.SetAside)
	case convert.EndSource:
		return r.endPods(ctx, pods(convert.Source))
	case convert.ClearSource:
		return errors.Join(r.endPods(ctx, pods(convert.Source)), remove(resource.SourceService(cache)))
	case convert.ClearRouting:
		return remove(resource.EmptyRecord(cache), resource.SourceService(cache), resource.RelaysService(cache),
			&policyv1.PodDisruptionBudget{ObjectMeta: routers()}, &networkingv1.NetworkPolicy{ObjectMeta: routers()})
	}
	return nil
}

// endPods leaves them no time to drain or hand over, since nothing takes their place meanwhile. It comes
// before the removal of their Deployments, as the kubelet does not shorten a grace period that has begun.
func (r *reconciler) endPods(ctx context.Context, pods []*corev1.Pod) error {
	const grace = 1 // With none, a pod would leave the API server while it still ran.
	for _, pod := range pods {
		if ptr.Deref(pod.DeletionGracePeriodSeconds, grace+1) <= grace {
			continue
		}
		err := r.Client.Delete(ctx, pod.DeepCopy(), client.Preconditions{UID: &pod.UID}, client.GracePeriodSeconds(grace))
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("trying to stop pod %s: %w", pod.Name, err)
		}
	}
	return nil
}

// endDeployments sets no condition on their versions. The loss of a pod changes its
// Deployment's status at once, so each attempt would conflict, and start another pod.
func (r *reconciler) endDeployments(ctx context.Context, deployments []*appsv1.Deployment) error {
	for _, d := range deployments {
		err := r.Client.Delete(ctx, d.DeepCopy(), client.Preconditions{UID: &d.UID}, client.PropagationPolicy(metav1.DeletePropagationBackground))
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("trying to remove Deployment %s: %w", d.Name, err)
		}
	}
	return nil
}

// makeSource marks the member's plain pod, or sets the marked one aside: it then belongs to the cache itself, and is no member.
func (r *reconciler) makeSource(ctx context.Context, cache *cachev1alpha1.Memcached, seen conversion, pods []*corev1.Pod, aside bool) error {
	for _, observed := range pods {
		_, isMember := ordinalOf(observed)
		if !isMember || (rollout.Pod{Pod: observed}).Ended() || aside && observed.Labels[resource.SourceLabel] == "" {
			continue
		}
		pod := observed.DeepCopy()
		pod.Labels[resource.SourceLabel] = "true"
		if aside {
			delete(pod.Labels, naming.MemberLabel)
			delete(pod.Labels, resource.ListedLabel)
			owner := metav1.NewControllerRef(cache, cachev1alpha1.GroupVersion.WithKind("Memcached"))
			pod.OwnerReferences = []metav1.OwnerReference{*owner}
		}
		if err := r.Client.Patch(ctx, pod, client.MergeFromWithOptions(observed, client.MergeFromWithOptimisticLock{}), client.FieldOwner(naming.Operator)); err != nil {
			return fmt.Errorf("trying to keep pod %s for its items: %w", pod.Name, err)
		}
	}
	if !aside {
		return nil
	}
	members := slices.DeleteFunc(slices.Clone(seen.deployments), func(d *appsv1.Deployment) bool { return d.Name == resource.RouterName(cache) })
	return r.endDeployments(ctx, members)
}
