package controller

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/status"
)

// write carries the plan out, unless the cache is paused, and returns the state as that has left it.
// One object's failure keeps no other from being repaired.
func (r *reconciler) write(ctx context.Context, objects *owned.Set, observed rollout.State, plan rollout.Plan) (rollout.State, error) {
	cache, after := observed.Cache, observed
	if cache.Spec.Paused {
		return r.heal(ctx, objects, observed, plan.Resize)
	}
	after.Members = slices.Clone(observed.Members)
	var errs []error
	// done notes an error, and reports whether there was none.
	done := func(err error) bool {
		errs = append(errs, err)
		return err == nil
	}

	for _, action := range plan.Pods {
		done(r.actOnPod(ctx, cache, action))
	}
	stored := map[*revision.Revision]bool{}
	for _, keep := range plan.Keep {
		stored[keep] = done(objects.Apply(ctx, keep.Object(cache)))
	}
	hasKey := done(r.writeHandoverKey(ctx, objects, cache, plan.Warm()))
	done(objects.Apply(ctx, discoveryService(observed)))
	hasLeases := done(applyOrDelete(ctx, objects, resource.LeasesService(cache, plan.Leases()),
		&corev1.Service{ObjectMeta: resource.Meta(cache, resource.LeasesName(cache))}))
	missing, err := r.writePolicies(ctx, objects, observed, plan)
	done(err)
	after.Access.Missing = missing

	if cache.Spec.Routed() {
		routers := plan.Routers
		if !stored[routers] || !hasKey || !hasLeases {
			routers = nil
		}
		done(r.writeRouting(ctx, objects, observed, &after, plan.Resize, routers))
	}

	done(writeFormerAddresses(ctx, objects, after))
	for i, next := range plan.Members {
		if m := &after.Members[i]; !next.Remove {
			done(writeService(ctx, objects, memberService(after, m.Ordinal, next.EvenIfUnready), &m.Service, &m.AddressDenied))
		}
	}
	// Applications learn of a member after it has an address, and before its pod shows in DNS.
	done(r.writeBinding(ctx, objects, &after))
	for i, next := range plan.Members {
		m := &after.Members[i]
		if next.Remove || m.Deployment == nil && !after.Listed(m.Ordinal) {
			continue
		}
		findsPeers := !next.Leases || done(objects.Apply(ctx, resource.PeersService(cache, m.Ordinal))) && hasLeases
		// No pod is started that could not be restored, reached, or given authority.
		if stored[next.Runs] && (m.Service != nil || m.Deployment != nil) && (!next.Runs.Warm() || hasKey && findsPeers) {
			done(r.writeDeployment(ctx, objects, observed, m, next))
		}
	}

	published := after.Published()
	done(applyOrDelete(ctx, objects, resource.Budget(cache, len(published), plan.MayBeDown(published)),
		&policyv1.PodDisruptionBudget{ObjectMeta: resource.Meta(cache, resource.PolicyName(cache))}))
	if done(r.removeMembers(ctx, objects, observed, plan)) {
		after.Surplus = nil
	}

	if err := errors.Join(errs...); err != nil {
		return after, err
	}
	return after, r.dropRevisions(ctx, objects, cache, plan.Drop)
}

// writeRouting writes the record and the routers, and notes the outcome in after. With no revision to run, their Deployment stays as it is.
func (r *reconciler) writeRouting(
	ctx context.Context, objects *owned.Set, observed rollout.State, after *rollout.State, plan resize.Plan, runs *revision.Revision,
) error {
	var recordErr error
	// Before any pod starts, so that a new cache gives out its slots without waiting for one.
	if !observed.HoldsRecord() {
		recordErr = r.writeRecord(ctx, objects, observed, plan)
		if recordErr == nil {
			*after = r.stored(*after, plan)
		}
	}
	relaysErr := objects.Apply(ctx, resource.RelaysService(observed.Cache))
	if relaysErr != nil {
		runs = nil
	}
	routersErr := r.writeRouters(ctx, objects, observed.Cache, &after.Routing.Routers, runs, observed.Conversion.Addresses() > 0)
	return errors.Join(recordErr, relaysErr, routersErr)
}

func (r *reconciler) writeDeployment(ctx context.Context, objects *owned.Set, observed rollout.State, m *rollout.Member, next rollout.MemberPlan) (err error) {
	if m.Deployment == nil && m.Ordinal >= int(*observed.Cache.Spec.Size) {
		// The roster may be later than the spec, and the member a new one for another template.
		if err := r.confirmSpec(ctx, observed.Cache); err != nil {
			return err
		}
	}
	if next.Replace {
		if err := r.confirmStep(ctx, observed, m.Ordinal, next.Empty); err != nil {
			return err
		}
		if err := r.stopSoon(ctx, next.StopFirst); err != nil {
			return err
		}
	}
	nonce, emptied := rand.Text(), m.Emptied()
	if next.Empty {
		// With a new nonce, too, no relay of the member can hand over to the next.
		emptied = observed.Sharding.ID
	} else if m.Warm() {
		nonce = m.Deployment.Spec.Template.Annotations[resource.NonceAnnotation]
	}
	desired := resource.Deployment(observed.Cache, resource.Member{
		Ordinal: m.Ordinal, Template: &next.Runs.Template, TemplateID: next.Runs.ID, Nonce: nonce, Emptied: emptied,
		Overlap: next.Overlap, Paused: next.Pause, Retry: next.Retry,
	})
	if err := objects.Apply(ctx, desired); err != nil {
		return err
	}
	if was := m.Deployment; was != nil && *was.Spec.Replicas != 1 {
		message := status.ScaledDirectly(observed.Cache, m.Ordinal, *was.Spec.Replicas)
		events.Emit(ctx, r.events, observed.Cache, events.Warning(cachev1alpha1.ReasonScaledDirectly, message).About(was))
	}
	m.Deployment, err = owned.Get(ctx, objects, desired)
	if err == nil && next.Replace {
		events.Emit(ctx, r.events, observed.Cache, status.Replacing(observed, m.Ordinal, next.Empty).About(m.Deployment))
	}
	return err
}

// applyOrDelete applies desired or, if that is nil, removes our object from slot.
func applyOrDelete[T interface {
	client.Object
	comparable
}](ctx context.Context, objects *owned.Set, desired, slot T) error {
	var none T
	if desired != none {
		return objects.Apply(ctx, desired)
	}
	if err := objects.Client.Get(ctx, client.ObjectKeyFromObject(slot), slot); err != nil {
		return client.IgnoreNotFound(err)
	}
	return objects.Delete(ctx, slot)
}

// writeService writes an address. It sets live to the Service, and denied to whether that cannot be had.
func writeService(ctx context.Context, objects *owned.Set, desired *corev1.Service, live **corev1.Service, denied *bool) (err error) {
	err = objects.Apply(ctx, desired)
	if err == nil {
		*live, err = owned.Get(ctx, objects, desired)
	}
	*denied = *live == nil && fault.Reason(err) != ""
	return err
}
