package sentinel

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/failover"
)

// relabel takes routers out of the Service, and puts them back.
func (w *watcher) relabel(ctx context.Context, cache *cachev1alpha1.Memcached, plan failover.RouterPlan) error {
	var errs []error
	for _, router := range plan.Restore {
		told := events.Normal(cachev1alpha1.ReasonRouterRestored, "router "+router.Name+" is back in the Service")
		errs = append(errs, w.setInService(ctx, cache, router.Name, true, told))
	}
	for _, router := range plan.Remove {
		told := events.Warning(cachev1alpha1.ReasonRouterRemoved, "no member hears router "+router.Name+", so it gets no new connections until they do")
		errs = append(errs, w.setInService(ctx, cache, router.Name, false, told))
	}
	return errors.Join(errs...)
}

// setInService changes the label only if it has the other value, so that only one sentinel tells of it.
func (w *watcher) setInService(ctx context.Context, cache *cachev1alpha1.Memcached, name string, inService bool, told events.Event) error {
	path := "/metadata/labels/" + strings.ReplaceAll(naming.InServiceLabel, "/", "~1")
	patch := fmt.Appendf(nil, `[{"op":"test","path":%[1]q,"value":"%[2]t"},{"op":"replace","path":%[1]q,"value":"%[3]t"}]`, path, !inService, inService)
	object := &corev1.Pod{}
	object.Namespace, object.Name = cache.Namespace, name
	err := w.api.do(ctx, func(ctx context.Context, c client.Client) error {
		return c.Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner(naming.Operator))
	})
	switch {
	case err == nil:
		events.Emit(ctx, w.events, cache, told.About(object))
	case !apierrors.IsInvalid(err) && !apierrors.IsNotFound(err):
		return fmt.Errorf("labelling router %s: %w", name, err)
	}
	// The informer may be slow to say so, or not at all.
	w.pods.noteInService(w.name, name, inService)
	return nil
}
