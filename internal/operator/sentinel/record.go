package sentinel

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/resource"
)

// stored is one version of a record's ConfigMap. The record is the zero value if there is none to trust, which is the controller's to mend.
type stored struct {
	version string
	record  slots.Record
}

func storedIn(object *corev1.ConfigMap) stored {
	if object == nil {
		return stored{}
	}
	record, _, _ := resource.RecordIn(object)
	return stored{object.ResourceVersion, record}
}

// mayBeRouted is true too of a cache whose router has been turned off in the spec, and not yet in fact.
func mayBeRouted(cache *cachev1alpha1.Memcached) bool {
	return cache.Spec.Routed() || cache.RunsRouted()
}

// readInformers takes what they have that is news. It returns nil if the cache needs no watcher.
func (w *watcher) readInformers(ctx context.Context) *cachev1alpha1.Memcached {
	var (
		cache  cachev1alpha1.Memcached
		record corev1.ConfigMap
		secret corev1.Secret
	)
	found := func(name string, into client.Object) bool {
		return w.informers.Get(ctx, client.ObjectKey{Namespace: w.name.Namespace, Name: name}, into, client.UnsafeDisableDeepCopy) == nil
	}
	if !found(w.name.Name, &cache) || cache.DeletionTimestamp != nil || !mayBeRouted(&cache) || !found(resource.RecordName(&cache), &record) {
		return nil
	}
	if order, err := resourceversion.CompareResourceVersion(record.ResourceVersion, w.stored.version); err != nil || order > 0 {
		w.stored = storedIn(&record)
	}
	if found(resource.HandoverKeyName(&cache), &secret) && resource.HandoverKeyOf(&secret) != nil {
		w.key = resource.HandoverKeyOf(&secret)
	}
	return &cache
}

// advance writes the plan's record, and gives the stored one to the relays that lack it. It reports whether there was nothing to do.
//
// The relays' challenges are in the poll, and the record is read or written after that, which is what proves to them that it is no old one.
func (w *watcher) advance(ctx context.Context, cache *cachev1alpha1.Memcached, plan failover.Plan, poll failover.Poll) (current bool, _ error) {
	if !plan.Changed && !plan.Stale && len(w.lacking(poll)) == 0 {
		return true, nil
	}
	basis := w.stored
	call := w.api.try
	if plan.Changed || plan.Stale || len(plan.Suspects) > 0 || basis.record.FailingOver() {
		call = w.api.do
	}
	err := call(ctx, func(ctx context.Context, c client.Client) error {
		objects := owned.NewLiveWriter(c, naming.Operator).For(cache, resource.Labels(cache))
		live, err := owned.Get(ctx, objects, resource.EmptyRecord(cache))
		if err != nil {
			return err
		}
		w.stored = storedIn(live)
		if !plan.Changed || w.stored.record.Identity != basis.record.Identity || w.stored.record.Epoch != basis.record.Epoch {
			return nil
		}
		return w.write(ctx, objects, cache, live, plan)
	})
	if err != nil {
		if apierrors.IsConflict(err) {
			w.wake()
		}
		return false, fmt.Errorf("storing the record: %w", err)
	}
	w.deliver(ctx, poll)
	return false, nil
}

// write applies the same object that the controller would, under the same name, so that neither finds anything of the other's to undo.
func (w *watcher) write(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, live *corev1.ConfigMap, plan failover.Plan) error {
	now := time.Now()
	failedAt := now
	for _, suspect := range plan.Dropped {
		if at := w.history.FailedAt(plan.Record, suspect); at.Before(failedAt) {
			failedAt = at
		}
	}
	failovers := resource.FailoversIn(live).Dropped(plan.Record, plan.Dropped, failedAt).Follow(plan.Record, now)
	written, err := owned.Write(ctx, objects, resource.WithFailovers(resource.Record(cache, live.UID, plan.Record), failovers))
	if err != nil {
		return err
	}
	w.stored = storedIn(written)
	for _, suspect := range plan.Dropped {
		log.FromContext(ctx).Info("Dropped a member", "member", naming.MemberName(cache.Name, suspect.Ordinal), "cause", suspect.Cause, "epoch", plan.Record.Epoch)
	}
	if len(plan.Dropped) == 0 {
		log.FromContext(ctx).Info("Confirmed a change of members, or promoted", "epoch", plan.Record.Epoch, "done", !plan.Record.FailingOver())
	}
	return nil
}
