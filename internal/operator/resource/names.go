// Package resource builds the objects of a cache. Every builder is a pure
// function, of a resource that the API server has defaulted.
package resource

import (
	"fmt"
	"maps"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

// The labels and annotations that only the operator reads.
const (
	// ListedLabel is "true" on the pods that the Services for members and peers name.
	ListedLabel = "cache.example.com/listed"
	// LeaseLabel is on the pods whose relay serves only under a lease. It is "true" unless that has been withdrawn.
	LeaseLabel = "cache.example.com/permit"

	// TemplateAnnotation on a pod identifies the revision's template that it runs.
	TemplateAnnotation = "cache.example.com/template"
	// NonceAnnotation on a pod tells its member from an earlier one of the same
	// name, whose items may be stale. Only pods with warm handover have it.
	NonceAnnotation = "cache.example.com/nonce"
	// WithdrawnAnnotation on a pod is when its lease was withdrawn.
	WithdrawnAnnotation = "cache.example.com/permit-withdrawn-at"
	// StandbyAnnotation is on a pod that has been kept from joining its cache, until a lost node is back.
	StandbyAnnotation = "cache.example.com/standby"
	// RetryAnnotation on a Deployment changes when its ReplicaSet should try again to create a pod.
	RetryAnnotation = "cache.example.com/retry"
)

// The names of the operator's containers.
const (
	MemcachedContainer = "memcached"
	RelayContainer     = "relay"
	ExporterContainer  = "exporter"
	RouterContainer    = "router"
)

// RouterMetricsPortName is the name of the status port in a router's pod.
const RouterMetricsPortName = "router-metrics"

const (
	exporterPort = 9150
	handoverPort = 9152

	clientPortName      = "memcache"
	relayStatusPortName = "relay-metrics"
	handoverPortName    = "handover"
)

// Labels are on every object of a cache, and select its pods.
func Labels(cache *cachev1alpha1.Memcached) map[string]string {
	return map[string]string{naming.NameLabel: "memcached", naming.InstanceLabel: cache.Name, naming.ManagedByLabel: naming.Operator}
}

// MemberAndRouterLabels select the pods of both kinds.
func MemberAndRouterLabels(cache *cachev1alpha1.Memcached) map[string]string {
	return map[string]string{naming.InstanceLabel: cache.Name, naming.ManagedByLabel: naming.Operator}
}

func memberLabels(cache *cachev1alpha1.Memcached, ordinal int) map[string]string {
	labels := Labels(cache)
	labels[naming.MemberLabel] = strconv.Itoa(ordinal)
	return labels
}

func listedLabels(cache *cachev1alpha1.Memcached) map[string]string {
	labels := Labels(cache)
	labels[ListedLabel] = "true"
	return labels
}

// peersInfix is short, so that the longest cache and the highest ordinal make a name of 63 characters.
const peersInfix = "-peer"

// PeersName names the Service by which a member's relays find each other.
func PeersName(cache *cachev1alpha1.Memcached, ordinal int) string {
	return cache.Name + peersInfix + strconv.Itoa(ordinal)
}

// LeasesName names the Service that lists the pods which may serve.
func LeasesName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-permits" }

// RelaysName names the Service by which routers find the members.
func RelaysName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-relays" }

// BindingName names the Secret with the server list.
func BindingName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-binding" }

// HandoverKeyName names the Secret by which the members' relays know each other.
func HandoverKeyName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-handover" }

// PolicyName names the PodDisruptionBudget and the NetworkPolicy. Applications
// tend to have their own under the cache's bare name.
func PolicyName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-memcached" }

// RouterName names the routers' Deployment, PodDisruptionBudget and NetworkPolicy. Their Service has the cache's own name.
func RouterName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-router" }

// RecordName names the ConfigMap that says which member owns which slots.
func RecordName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-slots" }

// RouterHost is the host of a cache with a router.
func RouterHost(cache *cachev1alpha1.Memcached) string {
	return cache.Name + "." + cache.Namespace + ".svc"
}

// RouterEndpoint is the one address of a cache with a router.
func RouterEndpoint(cache *cachev1alpha1.Memcached) string {
	return fmt.Sprintf("%s:%d", RouterHost(cache), cache.Spec.ContainerPort)
}

func headlessName(cache *cachev1alpha1.Memcached) string { return cache.Name + "-members" }

// MemberHost leaves the cluster's domain to the client's search path.
func MemberHost(cache *cachev1alpha1.Memcached, ordinal int) string {
	return naming.MemberName(cache.Name, ordinal) + "." + cache.Namespace + ".svc"
}

// PodHost is the name of a member's pods, to which its SRV record points.
func PodHost(cache *cachev1alpha1.Memcached, ordinal int) string {
	return naming.MemberName(cache.Name, ordinal) + "." + headlessName(cache) + "." + cache.Namespace + ".svc"
}

// Endpoint is a member's address.
func Endpoint(cache *cachev1alpha1.Memcached, ordinal int) string {
	return fmt.Sprintf("%s:%d", MemberHost(cache, ordinal), cache.Spec.ContainerPort)
}

// Endpoints are the addresses of the given members.
func Endpoints(cache *cachev1alpha1.Memcached, ordinals []int) (endpoints []string) {
	for _, ordinal := range ordinals {
		endpoints = append(endpoints, Endpoint(cache, ordinal))
	}
	return endpoints
}

// Meta is the metadata of an object that belongs to the whole cache.
func Meta(cache *cachev1alpha1.Memcached, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: cache.Namespace, Name: name,
		Labels: merged(cache.Spec.CommonLabels, Labels(cache)), Annotations: merged(cache.Spec.CommonAnnotations, nil),
	}
}

// MemberMeta is the metadata of a member's Deployment and Service.
func MemberMeta(cache *cachev1alpha1.Memcached, ordinal int) metav1.ObjectMeta {
	meta := Meta(cache, naming.MemberName(cache.Name, ordinal))
	meta.Labels[naming.MemberLabel] = strconv.Itoa(ordinal)
	return meta
}

// merged gives the user's entries and ours in a new map. Ours win.
func merged[V ~string](user map[string]V, ours map[string]string) map[string]string {
	all := make(map[string]string, len(user)+len(ours))
	for key, value := range user {
		all[key] = string(value)
	}
	maps.Copy(all, ours)
	return all
}
