// Package controller reconciles Memcached resources: it observes, has a pure
// package plan, writes the plan, and has another report.
package controller

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/secrets"
)

// +kubebuilder:rbac:groups=cache.example.com,resources=memcacheds,verbs=get;list;watch
// +kubebuilder:rbac:groups=cache.example.com,resources=memcacheds/status,verbs=patch
// +kubebuilder:rbac:groups=cache.example.com,resources=memcacheds/finalizers,verbs=update
// +kubebuilder:rbac:groups=apps,resources=deployments;controllerrevisions,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=services;secrets;configmaps,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;patch;delete
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=list;watch
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

type reconciler struct {
	owned.Writer

	defaults   resource.Defaults
	events     events.EventRecorder
	pods       *probe.Monitor
	sendRecord probe.RecordSender
	keys       handoverKeys
	maker      secrets.Maker
	holders    *holders
	backoffs   backoffs
	// vanishedFor is how long a pod may run on after it was deleted by force.
	vanishedFor time.Duration
	// superseded has, by name, the resourceVersion that a cache had before our last status write.
	superseded sync.Map
}

// Reconcile brings one cache a step closer to its spec. There is no finalizer:
// owner references remove everything, whether or not the operator runs.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	cache, err := r.fetch(ctx, request.NamespacedName)
	if cache == nil {
		return ctrl.Result{}, err
	}
	objects := r.For(cache, resource.Labels(cache))

	converting, goOn, err := r.convert(ctx, objects, cache)
	if !goOn {
		return requeue(rollout.State{Cache: cache}, time.Now().Add(obstacleRetry), err)
	}
	state, err := r.observe(ctx, objects, cache, converting)
	if err != nil {
		return requeue(state, time.Time{}, errors.Join(err, r.reportUnobserved(ctx, state, err)))
	}
	binding, err := observeBinding(ctx, objects, cache)
	if err != nil {
		return ctrl.Result{}, err
	}
	state, secretsErr := r.keepSecrets(ctx, objects, state, binding)

	plan := rollout.Decide(state)
	state, writeErr := r.write(ctx, objects, state, plan)
	state, deliveryErr := r.deliver(ctx, state)

	err = errors.Join(secretsErr, writeErr, deliveryErr)
	reportErr := r.report(ctx, state, plan, err)
	return requeue(state, plan.Wake, errors.Join(err, reportErr))
}

// fetch gives the cache, or nil if there is nothing to do for it now.
func (r *reconciler) fetch(ctx context.Context, name client.ObjectKey) (*cachev1alpha1.Memcached, error) {
	cache := &cachev1alpha1.Memcached{}
	err := r.Client.Get(ctx, name, cache)
	if r.awaitsOwnWrite(name, cache) {
		return nil, nil
	}
	if err != nil || cache.DeletionTimestamp != nil {
		// Drop what is kept in memory for it.
		r.pods.Read(ctx, name, nil, false)
		r.keys.forget(name)
		r.maker.Forget(name)
		r.backoffs.forget(name)
		return nil, client.IgnoreNotFound(err)
	}
	return cache, nil
}
