package controller

import (
	"context"
	"crypto/rand"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// observeSharding reads the roster of a cache that clients shard.
func (r *reconciler) observeSharding(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (rollout.Sharding, error) {
	sharding := rollout.Sharding{NextID: rand.Text()}
	// A name that is taken leaves the Secret absent. Writing it reports why.
	binding, err := owned.Get(ctx, objects, &corev1.Secret{ObjectMeta: resource.Meta(cache, resource.BindingName(cache))})
	if err := fault.Unexpected(err); err != nil {
		return sharding, err
	}
	sharding.Roster, sharding.Stored = resource.RosterIn(binding)
	if sharding.Stored {
		return sharding, nil
	}
	// A member that an informer has yet to show would pass for a new one, with no leftovers.
	var deployments appsv1.DeploymentList
	if err := r.Live.List(ctx, &deployments, client.InNamespace(cache.Namespace), client.MatchingLabels(resource.Labels(cache))); err != nil {
		return sharding, fmt.Errorf("listing the members: %w", err)
	}
	var deployed []int
	for i := range deployments.Items {
		d := &deployments.Items[i]
		if ordinal, is := ordinalOf(d); is && ordinal < resource.MostMembers && d.Name == naming.MemberName(cache.Name, ordinal) && objects.Owns(d) {
			deployed = append(deployed, ordinal)
		}
	}
	sharding.Roster = rollout.AssumedRoster(cache, rand.Text(), deployed)
	return sharding, nil
}

// writeBinding publishes the cache's addresses, and updates the state's roster to match.
func (r *reconciler) writeBinding(ctx context.Context, objects *owned.Set, state *rollout.State) error {
	cache := state.Cache
	if cache.Spec.Routed() {
		return objects.Apply(ctx, state.Connection.AddTo(resource.Binding(cache, state.Endpoints())))
	}
	next, isNew := *state, len(state.Sharding.Members)+len(state.Sharding.Leaving) == 0
	next.Sharding.Roster = state.NextRoster()
	if !isNew && !sameRoster(state.Sharding.Roster, next.Sharding.Roster) {
		// No list is published, and no member let go, on the word of an informer that lags.
		again, err := r.observeAgain(ctx, *state)
		if err != nil {
			return err
		}
		if !sameRoster(again.NextRoster(), next.Sharding.Roster) {
			return fault.ErrStale
		}
	}
	binding := state.Connection.AddTo(resource.Binding(cache, next.Endpoints()))
	next.Sharding.StoreIn(binding)
	err := objects.Apply(ctx, binding)
	// A new cache starts even if it cannot have its Secret, since the roster that is then assumed is this one.
	if err == nil || isNew && !state.Sharding.Stored {
		state.Sharding.Roster, state.Sharding.Stored = next.Sharding.Roster, err == nil
	}
	return err
}

// confirmRoster reads the roster from the API server itself, and requires it to be the state's.
func (r *reconciler) confirmRoster(ctx context.Context, state rollout.State) error {
	if !state.Sharding.Stored {
		return nil
	}
	var live corev1.Secret
	if err := r.Live.Get(ctx, client.ObjectKey{Namespace: state.Cache.Namespace, Name: resource.BindingName(state.Cache)}, &live); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("confirming the list of members: %w", err)
	}
	if roster, _ := resource.RosterIn(&live); !sameRoster(roster, state.Sharding.Roster) {
		return fault.ErrStale
	}
	return nil
}

func sameRoster(a, b resource.Roster) bool { return equality.Semantic.DeepEqual(a, b) }
