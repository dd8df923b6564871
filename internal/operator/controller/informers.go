package controller

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
		DefaultTransform: slim,
	}
}

// slim drops the bulky parts that the operator never reads.
func slim(item any) (any, error) {
	if pod, is := item.(*corev1.Pod); is {
		pod.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName}
	}
	if deployment, is := item.(*appsv1.Deployment); is {
		// A message about a quota needs only the containers' names and resources.
		pod := &deployment.Spec.Template.Spec
		*pod = corev1.PodSpec{InitContainers: resourcesOf(pod.InitContainers), Containers: resourcesOf(pod.Containers)}
	}
	if object, is := item.(metav1.Object); is {
		object.SetManagedFields(slices.DeleteFunc(object.GetManagedFields(), func(e metav1.ManagedFieldsEntry) bool {
			return e.Manager != naming.Operator
		}))
	}
	return item, nil
}

func resourcesOf(containers []corev1.Container) []corev1.Container {
	for i, c := range containers {
		containers[i] = corev1.Container{Name: c.Name, Resources: c.Resources}
	}
	return containers
}
