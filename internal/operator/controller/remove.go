package controller

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/revision"
	"example.com/memcached-operator/internal/operator/rollout"
)

func (r *reconciler) dropRevisions(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, drop []*revision.Revision) error {
	var live []client.Object
	for _, old := range drop {
		object := &appsv1.ControllerRevision{}
		if err := r.Client.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: old.Name}, object); err == nil {
			live = append(live, object)
		} else if client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return r.remove(ctx, objects, cache, live)
}

// removeMembers deletes the objects that no member needs any more.
func (r *reconciler) removeMembers(ctx context.Context, objects *owned.Set, observed rollout.State, plan rollout.Plan) error {
	unwanted := slices.Concat(asObjects(plan.RemoveServices), asObjects(plan.RemoveDeployments))
	if len(unwanted) > 0 {
		if err := r.confirmRoster(ctx, observed); err != nil {
			return err
		}
	}
	if len(unwanted) > 0 && observed.Cache.Spec.Routed() && !observed.Stopped() {
		// A later record could have given these members slots, and a dead one could be back.
		err := r.confirmRecord(ctx, observed.Cache, plan.Resize.Record)
		if err == nil && len(plan.Resize.Remove) > 0 {
			err = r.confirmResize(ctx, observed, plan.Resize)
		}
		if err != nil {
			return err
		}
	}
	return r.remove(ctx, objects, observed.Cache, unwanted)
}

// remove deletes objects in order, and stops at the first that it cannot.
func (r *reconciler) remove(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, unwanted []client.Object) error {
	if len(unwanted) == 0 {
		return nil
	}
	if err := r.confirmSpec(ctx, cache); err != nil {
		return err
	}
	for _, object := range unwanted {
		if err := objects.Delete(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

func asObjects[T client.Object](typed []T) (objects []client.Object) {
	for _, object := range typed {
		objects = append(objects, object)
	}
	return objects
}
