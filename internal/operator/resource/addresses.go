package resource

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

// These are the addresses that a cache keeps from before its router was turned on or off.

const (
	// SourceLabel is "true" on a plain pod whose items a routed member is to take over.
	SourceLabel = "cache.example.com/source"
	// hostnameAnnotation on the routers' pods says that they have the host name of member 0.
	hostnameAnnotation = "cache.example.com/hostname"
)

// SourceLabels select that pod.
func SourceLabels(cache *cachev1alpha1.Memcached) map[string]string {
	return merged(Labels(cache), map[string]string{SourceLabel: "true"})
}

// SourceService is how the routed member reaches it. The pod's own address could pass to another memcached.
func SourceService(cache *cachev1alpha1.Memcached) *corev1.Service {
	s := clientService(withoutClientOptions(cache), Meta(cache, cache.Name+"-source"), SourceLabels(cache))
	s.Spec.PublishNotReadyAddresses = true
	return s
}

// SourceAddress is that of the SourceService.
func SourceAddress(cache *cachev1alpha1.Memcached) string {
	return fmt.Sprintf("%s-source.%s.svc:%d", cache.Name, cache.Namespace, cache.Spec.ContainerPort)
}

// MemberAddress is a member's Service as clients know it, leading to the selected pods or, with no selector, to the member.
func MemberAddress(cache *cachev1alpha1.Memcached, ordinal int, selector map[string]string) *corev1.Service {
	if selector == nil {
		selector = memberLabels(cache, ordinal)
	}
	s := clientService(cache, MemberMeta(cache, ordinal), selector)
	// These are for the routers' own Service.
	s.Spec.Ports[0].NodePort, s.Spec.InternalTrafficPolicy = 0, nil
	return s
}

// DiscoveryAddress is the same for the SRV name. It lists routers only while they are ready, since their order means nothing.
func DiscoveryAddress(cache *cachev1alpha1.Memcached, selector map[string]string) *corev1.Service {
	if selector == nil {
		selector = listedLabels(cache)
	}
	s := headless(service(cache, Meta(cache, headlessName(cache))), cache, selector)
	s.Spec.PublishNotReadyAddresses = !LeadsToRouters(s)
	return s
}

// LeadsToRouters says whether a Service selects a cache's routers.
func LeadsToRouters(s *corev1.Service) bool {
	return s.Spec.Selector[naming.NameLabel] == naming.RouterLabels("")[naming.NameLabel]
}

// SoleAddress is the routers' Service once they have gone, or nil if the cache has several members. It
// could then lead to only one, which would get keys that clients with the whole list keep on another.
func SoleAddress(cache *cachev1alpha1.Memcached) *corev1.Service {
	if *cache.Spec.Size > 1 {
		return nil
	}
	return clientService(cache, Meta(cache, cache.Name), memberLabels(cache, 0))
}

// KeepHostname gives routers the host name of member 0, so that SRV clients are led to a name which their certificate
// has. That is settled when the Deployment is created, since a change would replace them. live is that Deployment, or nil.
func KeepHostname(cache *cachev1alpha1.Memcached, desired, live *appsv1.Deployment, wanted bool) {
	if live == nil && !wanted || live != nil && live.Spec.Template.Annotations[hostnameAnnotation] == "" {
		return
	}
	pod := &desired.Spec.Template
	pod.Spec.Hostname, pod.Spec.Subdomain = naming.MemberName(cache.Name, 0), headlessName(cache)
	pod.Annotations[hostnameAnnotation] = pod.Spec.Hostname
}

// ForBothKinds builds a members' policy that admits both clients and routers. It is nil if build gives nil.
func ForBothKinds(cache *cachev1alpha1.Memcached, build func(*cachev1alpha1.Memcached) *networkingv1.NetworkPolicy) *networkingv1.NetworkPolicy {
	other := cache.DeepCopy()
	other.SetRouted(!cache.Spec.Routed())
	policy := build(cache)
	if policy != nil {
		policy.Spec.Ingress = append(policy.Spec.Ingress, build(other).Spec.Ingress...)
	}
	return policy
}
