package resource

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// lruOption matches those that stats.LRUOptions has.
var lruOption = regexp.MustCompile(`_lru_pct|warm_max_factor`)

// ApplyAutoscaling puts the size and memory that the autoscaler has chosen in the spec
// of cache, which must be a copy whose spec is never written back.
func ApplyAutoscaling(cache *cachev1alpha1.Memcached) {
	cache.ApplyRouterInEffect()
	spec, chosen := &cache.Spec, cache.Status.Autoscaling
	outlasts := ChoiceOutlasts(cache)
	if spec.Autoscaling == nil && !outlasts {
		return
	}
	cache.ApplyChoice()
	if !outlasts {
		return
	}
	// The pods stay as they are, which needs no room for a handover, unless the user has LRU options to give them.
	if !slices.ContainsFunc(spec.ExtraArgs, lruOption.MatchString) {
		spec.Autoscaling = &cachev1alpha1.Autoscaling{}
	}
	if chosen.Memory != nil {
		// These were written for the floor, and the chosen memory would not fit in them.
		delete(spec.Resources.Requests, corev1.ResourceMemory)
		delete(spec.Resources.Limits, corev1.ResourceMemory)
	}
}

// ChoiceOutlasts says that spec.autoscaling has been removed, and that the cache stays above its floor for the sake of its items.
func ChoiceOutlasts(cache *cachev1alpha1.Memcached) bool {
	spec, chosen := &cache.Spec, cache.Status.Autoscaling
	if spec.Autoscaling != nil || !spec.Warm() {
		return false
	}
	return spec.Autoscaling.Size(*spec.Size, chosen) > *spec.Size || spec.Memory.Cmp(spec.Autoscaling.Memory(*spec.Memory, chosen)) < 0
}
