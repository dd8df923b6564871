package controller

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
	"example.com/memcached-operator/internal/operator/rollout"
)

// chooseRevision reads a cache's history from the informer's listing, and chooses what its pods should run.
func (r *reconciler) chooseRevision(ctx context.Context, objects *owned.Set, state rollout.State, listed []appsv1.ControllerRevision) (revision.History, revision.Choice, error) {
	history, err := historyOf(objects, listed)
	var remains revision.Remains
	if err == nil && len(history) == 0 {
		history, remains, err = r.confirmNoHistory(ctx, objects, state)
	}
	if err != nil {
		return nil, revision.Choice{}, err
	}
	choice, err := revision.Choose(state.Cache, r.defaults, history, remains)
	return history, choice, err
}

// confirmNoHistory asks the API server. To an informer that lags, a cache
// which has just been made looks like an old one that has lost its revision.
func (r *reconciler) confirmNoHistory(ctx context.Context, objects *owned.Set, state rollout.State) (revision.History, revision.Remains, error) {
	cache := state.Cache
	history, err := r.liveHistory(ctx, objects, cache)
	if err != nil || len(history) > 0 {
		return history, revision.Remains{}, err
	}
	policy, err := ownPolicy(ctx, objects, resource.Meta(cache, resource.PolicyName(cache)))
	deployed := slices.ContainsFunc(state.Members, func(m rollout.Member) bool { return m.Deployment != nil })
	return nil, revision.Remains{Deployment: deployed, NetworkPolicy: policy != nil}, err
}

func historyOf(objects *owned.Set, revisions []appsv1.ControllerRevision) (revision.History, error) {
	return revision.Read(slices.DeleteFunc(revisions, func(o appsv1.ControllerRevision) bool { return !objects.Owns(&o) }))
}
