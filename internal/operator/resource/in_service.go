package resource

import (
	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

// inServiceLabels are on a new router. Its Deployment does not select on the last, so one that loses it keeps its owner.
func inServiceLabels(cache *cachev1alpha1.Memcached) map[string]string {
	return merged(naming.RouterLabels(cache.Name), map[string]string{naming.InServiceLabel: "true"})
}

// RouterServiceFor is the RouterService, which leaves out dead routers if it can. That takes the label on
// every router that runs or may start, each given by its labels, and those of release 0.2.0 do not have it.
func RouterServiceFor(cache *cachev1alpha1.Memcached, routers ...map[string]string) *corev1.Service {
	service := RouterService(cache)
	for _, labels := range routers {
		if labels[naming.InServiceLabel] == "" {
			return service
		}
	}
	if len(routers) > 0 {
		service.Spec.Selector = inServiceLabels(cache)
	}
	return service
}
