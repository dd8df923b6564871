package controller

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// observe finds every member that exists or should, with its objects, its pods and their answers.
func (r *reconciler) observe(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, conversion rollout.Conversion) (state rollout.State, err error) {
	state = rollout.State{Cache: cache, Conversion: conversion, Now: time.Now()}
	if err := resource.CheckSize(cache); err != nil {
		return state, err
	}
	if cache.Spec.Routed() {
		state.Routing, err = observeRouting(ctx, objects, cache)
	} else {
		state.Sharding, err = r.observeSharding(ctx, objects, cache)
	}
	if err != nil {
		return state, err
	}
	state.Members = make([]rollout.Member, max(state.Sharding.MembersNeeded(int(*cache.Spec.Size)), resize.Needed(state.Routing.Record)))
	var (
		pods        corev1.PodList
		services    corev1.ServiceList
		deployments appsv1.DeploymentList
		revisions   appsv1.ControllerRevisionList
	)
	for _, list := range []client.ObjectList{&pods, &services, &deployments, &revisions} {
		if err := r.Client.List(ctx, list, client.InNamespace(cache.Namespace), client.MatchingFields{instanceIndex: cache.Name}, client.UnsafeDisableDeepCopy); err != nil {
			return state, err
		}
	}

	for i := range state.Members {
		m := &state.Members[i]
		var deploymentErr, serviceErr error
		m.Ordinal = i
		m.Deployment, deploymentErr = owned.Get(ctx, objects, &appsv1.Deployment{ObjectMeta: resource.MemberMeta(cache, i)})
		m.Service, serviceErr = owned.Get(ctx, objects, &corev1.Service{ObjectMeta: resource.MemberMeta(cache, i)})
		// A name that is taken leaves the object absent. Creating it reports why.
		m.AddressDenied = fault.Reason(serviceErr) != ""
		if err := fault.Unexpected(errors.Join(deploymentErr, serviceErr)); err != nil {
			return state, err
		}
	}
	addTheRest(&state, objects, services.Items, deployments.Items)
	if err := r.learnHandoverKey(ctx, objects, cache, pods.Items); err != nil {
		return state, err
	}
	r.addPods(ctx, &state, pods.Items, false)
	if err := r.confirmNotBehind(ctx, state); err != nil {
		return state, err
	}
	if err := r.observeMembership(ctx, &state); err != nil {
		return state, err
	}
	state.Routing.Routers.Pods = routerPods(cache, pods.Items)
	state.Now = time.Now()

	state.History, state.Choice, err = r.chooseRevision(ctx, objects, state, revisions.Items)
	if err != nil {
		return state, err
	}
	state.Access, err = r.observeAccess(ctx, objects, state)
	return state, err
}

// addTheRest adds the objects that may have to be removed: the peers' Services, and all those of surplus members.
func addTheRest(state *rollout.State, objects *owned.Set, services []corev1.Service, deployments []appsv1.Deployment) {
	surplus := map[int]*rollout.Member{}
	memberName := func(c *cachev1alpha1.Memcached, ordinal int) string { return naming.MemberName(c.Name, ordinal) }
	memberOf := func(o client.Object, name func(*cachev1alpha1.Memcached, int) string) *rollout.Member {
		ordinal, is := ordinalOf(o)
		switch {
		case !is || o.GetName() != name(state.Cache, ordinal) || !objects.Owns(o) || o.GetDeletionTimestamp() != nil:
			return nil
		case ordinal < len(state.Members):
			return &state.Members[ordinal]
		case surplus[ordinal] == nil:
			surplus[ordinal] = &rollout.Member{Ordinal: ordinal}
		}
		return surplus[ordinal]
	}
	for i := range services {
		if m := memberOf(&services[i], resource.PeersName); m != nil {
			m.Peers = &services[i]
		} else if m := memberOf(&services[i], memberName); m != nil && surplus[m.Ordinal] == m {
			m.Service = &services[i]
		}
	}
	for i := range deployments {
		if m := memberOf(&deployments[i], memberName); m != nil && surplus[m.Ordinal] == m {
			m.Deployment = &deployments[i]
		}
	}
	for _, ordinal := range slices.Sorted(maps.Keys(surplus)) {
		state.Surplus = append(state.Surplus, *surplus[ordinal])
	}
}

func ordinalOf(o client.Object) (int, bool) {
	ordinal, err := strconv.Atoi(o.GetLabels()[naming.MemberLabel])
	return ordinal, err == nil && ordinal >= 0
}
