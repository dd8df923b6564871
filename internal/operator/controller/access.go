package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// observeAccess finds out who is to be admitted to a cache whose revision has been chosen.
func (r *reconciler) observeAccess(ctx context.Context, objects *owned.Set, state rollout.State) (access rollout.Access, err error) {
	cache := state.Cache
	// A new login protects nothing until the last pod without it has gone.
	login := cache.Spec.RequiresLogin() && state.History.RequiresLogin()
	access.Reason = resource.Access(&cache.Spec, login, state.Target.Closed)
	if access.Reason != cachev1alpha1.ReasonOwnNamespace {
		return access, nil
	}
	access.MembersLeftTo, err = r.policyInstead(ctx, objects, resource.Meta(cache, resource.PolicyName(cache)), &state.Target.Template)
	if err == nil && cache.Spec.Routed() {
		access.RoutersLeftTo, err = r.policyInstead(ctx, objects, resource.Meta(cache, resource.RouterName(cache)), state.Target.Router)
	}
	return access, err
}

// policyInstead names somebody else's policy that makes the default one needless for the given pods, if there is one.
//
// Policies add up, so beside one that isolates the pods already, ours could only open what it closes. But ours stays once it
// exists: a later policy is often meant to admit one more client, and would then be all that admits anybody.
func (r *reconciler) policyInstead(ctx context.Context, objects *owned.Set, slot metav1.ObjectMeta, pods *corev1.PodTemplateSpec) (string, error) {
	ours, err := ownPolicy(ctx, objects, slot)
	if err != nil || resource.IsNamespacePolicy(ours) {
		return "", err
	}
	// The informers hold only our own objects.
	var policies networkingv1.NetworkPolicyList
	if err := r.Live.List(ctx, &policies, client.InNamespace(slot.Namespace)); err != nil {
		return "", fmt.Errorf("listing the namespace's NetworkPolicies: %w", err)
	}
	for _, policy := range policies.Items {
		if policy.Labels[naming.ManagedByLabel] != naming.Operator && isolates(&policy, pods.Labels) {
			return policy.Name, nil
		}
	}
	return "", nil
}

func isolates(policy *networkingv1.NetworkPolicy, pod labels.Set) bool {
	selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
	return err == nil && selector.Matches(pod) && slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress)
}

// ownPolicy gives nil if the name is free or taken. Writing the policy reports the latter.
func ownPolicy(ctx context.Context, objects *owned.Set, slot metav1.ObjectMeta) (*networkingv1.NetworkPolicy, error) {
	policy, err := owned.Get(ctx, objects, &networkingv1.NetworkPolicy{ObjectMeta: slot})
	return policy, fault.Unexpected(err)
}

// writePolicies writes or removes the members' and the routers' NetworkPolicy. missing says that one is wanted and does not exist.
func (r *reconciler) writePolicies(ctx context.Context, objects *owned.Set, state rollout.State, plan rollout.Plan) (missing bool, err error) {
	cache, access := state.Cache, state.Access
	write := func(name string, listed, byNamespace *networkingv1.NetworkPolicy, leftTo string) {
		desired, slot := listed, resource.Meta(cache, name)
		if access.Reason == cachev1alpha1.ReasonListedNamespaces || access.Reason == cachev1alpha1.ReasonOwnNamespace && leftTo == "" {
			desired = byNamespace
		}
		writeErr := applyOrDelete(ctx, objects, desired, &networkingv1.NetworkPolicy{ObjectMeta: *slot.DeepCopy()})
		if writeErr != nil && desired != nil {
			live, _ := ownPolicy(ctx, objects, slot)
			missing = missing || live == nil
		}
		err = errors.Join(err, writeErr)
	}
	forMembers := func(build func(*cachev1alpha1.Memcached) *networkingv1.NetworkPolicy) *networkingv1.NetworkPolicy {
		if state.Conversion.Mixed() {
			return resource.ForBothKinds(cache, build)
		}
		return build(cache)
	}
	listed := forMembers(func(c *cachev1alpha1.Memcached) *networkingv1.NetworkPolicy {
		return resource.NetworkPolicy(c, plan.Relay(), plan.Warm())
	})
	byNamespace := forMembers(func(c *cachev1alpha1.Memcached) *networkingv1.NetworkPolicy {
		return resource.NamespacePolicy(c, r.defaults)
	})
	write(resource.PolicyName(cache), listed, byNamespace, access.MembersLeftTo)
	if cache.Spec.Routed() {
		write(resource.RouterName(cache), resource.RouterNetworkPolicy(cache), resource.RouterNamespacePolicy(cache), access.RoutersLeftTo)
	}
	return missing, err
}
