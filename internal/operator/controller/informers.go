package controller

import (
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

// Informers keeps the operator's memory in proportion to its own objects, and
// other people's Secrets out of it.
func Informers() cache.Options {
	return cache.Options{
		DefaultLabelSelector: labels.SelectorFromSet(labels.Set{naming.ManagedByLabel: naming.Operator}),
		ByObject: map[client.Object]cache.ByObject{
			&cachev1alpha1.Memcached{}:   {Label: labels.Everything()},
			&discoveryv1.EndpointSlice{}: {Label: zoneSlices()},
		},
		DefaultTransform: newSlimmer().slim,
	}
}
