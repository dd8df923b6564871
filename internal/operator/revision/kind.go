package revision

import (
	"slices"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// Restore makes a cache one with a router or one without, and gives it the settings that its pods last had as such. Those
// of its spec may hold only for the other kind. What restarts nothing stays as it is. The spec must never be written back.
func (h History) Restore(cache *cachev1alpha1.Memcached, routed bool) {
	cache.SetRouted(routed)
	for _, r := range slices.Backward(h) {
		if r.Settings.Spec.Routed() == routed {
			cache.Spec = withSettings(&cache.Spec, r.Settings.Spec.DeepCopy())
			return
		}
	}
}

// withSettings undoes settingsOf: it gives the stored settings, with all else from spec.
func withSettings(spec, stored *cachev1alpha1.MemcachedSpec) cachev1alpha1.MemcachedSpec {
	stored.Size, stored.MinReadySeconds, stored.Paused = spec.Size, spec.MinReadySeconds, spec.Paused
	stored.UpdatePolicy, stored.AcceptUpdate, stored.AcceptEmptyCache = spec.UpdatePolicy, spec.AcceptUpdate, spec.AcceptEmptyCache
	stored.ResizePolicy, stored.ClientNamespaces = spec.ResizePolicy, spec.ClientNamespaces
	stored.CommonLabels, stored.CommonAnnotations = spec.CommonLabels, spec.CommonAnnotations
	stored.NetworkPolicy, stored.DisruptionBudget, stored.Service = spec.NetworkPolicy, spec.DisruptionBudget, spec.Service
	if router := stored.Router; stored.Routed() {
		router.Replicas, router.ScaleInPolicy, router.DisruptionBudget = spec.Router.Replicas, spec.Router.ScaleInPolicy, spec.Router.DisruptionBudget
		router.Copies, router.FailoverAfterSeconds = spec.Router.Copies, spec.Router.FailoverAfterSeconds
	}
	return *stored
}
