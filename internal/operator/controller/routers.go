package controller

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/status"
)

func observeRouters(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (routers rollout.Routers, err error) {
	var deploymentErr, serviceErr error
	routers.Deployment, deploymentErr = owned.Get(ctx, objects, &appsv1.Deployment{ObjectMeta: resource.Meta(cache, resource.RouterName(cache))})
	routers.Service, serviceErr = owned.Get(ctx, objects, resource.RouterService(cache))
	routers.AddressDenied = fault.Reason(serviceErr) != ""
	return routers, fault.Unexpected(errors.Join(deploymentErr, serviceErr))
}

// writeRouters writes the routers' objects, and updates routers to match. If runs is nil, it leaves their Deployment as it is.
// inherits says that clients may know them by members' addresses.
func (r *reconciler) writeRouters(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, routers *rollout.Routers, runs *revision.Revision, inherits bool) error {
	slot := resource.Meta(cache, resource.RouterName(cache))
	errs := []error{
		applyOrDelete(ctx, objects, resource.RouterBudget(cache, resource.WantedRouters(cache, routers.Deployment)), &policyv1.PodDisruptionBudget{ObjectMeta: *slot.DeepCopy()}),
		writeService(ctx, objects, resource.RouterServiceFor(cache, routerLabels(*routers, runs)...), &routers.Service, &routers.AddressDenied),
	}
	if runs != nil && (routers.Service != nil || routers.Deployment != nil) {
		errs = append(errs, r.writeRouterDeployment(ctx, objects, cache, routers, runs, inherits))
	}
	return errors.Join(errs...)
}

// routerLabels has those of each router's pod, and of each template from which one may start.
func routerLabels(routers rollout.Routers, runs *revision.Revision) (all []map[string]string) {
	for _, pod := range routers.Pods {
		if !pod.Terminating() {
			all = append(all, pod.Labels)
		}
	}
	if routers.Deployment != nil {
		all = append(all, routers.Deployment.Spec.Template.Labels)
	}
	if runs != nil {
		all = append(all, runs.Router.Labels)
	}
	return all
}

func (r *reconciler) writeRouterDeployment(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, routers *rollout.Routers, runs *revision.Revision, inherits bool) (err error) {
	live := routers.Deployment
	desired := resource.RouterDeployment(cache, runs.Router, runs.RouterID, resource.WantedRouters(cache, live))
	resource.KeepHostname(cache, desired, live, inherits)
	// Each of these closes clients' connections.
	if live != nil &&
		(live.Spec.Template.Annotations[resource.TemplateAnnotation] != runs.RouterID || *live.Spec.Replicas > *desired.Spec.Replicas) {
		if err := r.confirmSpec(ctx, cache); err != nil {
			return err
		}
	}
	if err := objects.Apply(ctx, desired); err != nil {
		return err
	}
	if live != nil && (*live.Spec.Replicas < 1 || *live.Spec.Replicas > resource.MaxRouters) {
		message := status.RoutersOutOfRange(live.Name, *live.Spec.Replicas, *desired.Spec.Replicas)
		events.Emit(ctx, r.events, cache, events.Warning(cachev1alpha1.ReasonScaledDirectly, message).About(live))
	}
	routers.Deployment, err = owned.Get(ctx, objects, desired)
	return err
}
