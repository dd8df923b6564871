package controller

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/convert"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// leadOf selects the pods to which the addresses from before a change of the router lead. It is nil for the members' own.
func leadOf(state rollout.State) map[string]string {
	switch routers := state.Routing.Routers.Service; {
	case state.Conversion.Lead == convert.ToMembers:
		return nil
	case state.Conversion.Lead == convert.ToSource:
		return resource.SourceLabels(state.Cache)
	case routers != nil && resource.LeadsToRouters(routers):
		return routers.Spec.Selector
	}
	return naming.RouterLabels(state.Cache.Name)
}

func memberService(state rollout.State, ordinal int, evenIfUnready bool) *corev1.Service {
	if ordinal < state.Conversion.Addresses() {
		return resource.MemberAddress(state.Cache, ordinal, leadOf(state))
	}
	return resource.MemberService(state.Cache, ordinal, evenIfUnready)
}

func discoveryService(state rollout.State) *corev1.Service {
	if state.Conversion.Addresses() > 0 {
		return resource.DiscoveryAddress(state.Cache, leadOf(state))
	}
	return resource.HeadlessService(state.Cache)
}

// writeFormerAddresses writes those that belong to no present member or router.
func writeFormerAddresses(ctx context.Context, objects *owned.Set, state rollout.State) (err error) {
	cache, c := state.Cache, state.Conversion
	for ordinal := len(state.Members); ordinal < c.Addresses(); ordinal++ {
		err = errors.Join(err, objects.Apply(ctx, memberService(state, ordinal, false)))
	}
	if c.UsesSource() {
		err = errors.Join(err, objects.Apply(ctx, resource.SourceService(cache)))
	}
	if cache.Spec.Routed() || c.Lead == convert.ToRouters {
		return err
	}
	// Only a cache that has had a router has this one.
	var sole corev1.Service
	if getErr := objects.Client.Get(ctx, client.ObjectKeyFromObject(cache), &sole); getErr != nil || !objects.Owns(&sole) {
		return errors.Join(err, client.IgnoreNotFound(getErr))
	}
	return errors.Join(err, applyOrDelete(ctx, objects, resource.SoleAddress(cache), &sole))
}
