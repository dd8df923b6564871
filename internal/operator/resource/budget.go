package resource

import (
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// Budget lets so many of the published members be down, or is nil if the cache
// has none. It counts with minAvailable because maxUnavailable overlooks a
// member that has no pod.
func Budget(cache *cachev1alpha1.Memcached, published, down int) *policyv1.PodDisruptionBudget {
	if published < 2 || !*cache.Spec.DisruptionBudget.Enabled {
		return nil
	}
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: Meta(cache, PolicyName(cache)),
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   podSelector(cache),
			MinAvailable:               new(intstr.FromInt(max(0, published-down))),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}
}
