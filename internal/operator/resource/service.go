package resource

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

// MemberService is a member's lasting address. With evenIfUnready, it routes to
// a pod that Kubernetes calls unready. Behind routers, it only tells a relay that its member is still wanted.
func MemberService(cache *cachev1alpha1.Memcached, ordinal int, evenIfUnready bool) *corev1.Service {
	if cache.Spec.Routed() {
		cache = withoutClientOptions(cache)
	}
	s := clientService(cache, MemberMeta(cache, ordinal), memberLabels(cache, ordinal))
	s.Spec.PublishNotReadyAddresses = evenIfUnready
	return s
}

// clientService has the options of spec.service.
func clientService(cache *cachev1alpha1.Memcached, meta metav1.ObjectMeta, selector map[string]string) *corev1.Service {
	s := service(cache, meta)
	s.Spec.Selector = selector
	options := cache.Spec.Service
	s.Spec.Type = cmp.Or(options.Type, s.Spec.Type)
	s.Spec.IPFamilyPolicy, s.Spec.IPFamilies = new(cmp.Or(options.IPFamilyPolicy, corev1.IPFamilyPolicySingleStack)), options.IPFamilies
	s.Spec.SessionAffinity = options.SessionAffinity
	s.Spec.InternalTrafficPolicy, s.Spec.TrafficDistribution = nilIfEmpty(options.InternalTrafficPolicy), nilIfEmpty(options.TrafficDistribution)
	// A Service refuses even the default of a field that is not for its type, and charts write such defaults out.
	if s.Spec.Type != corev1.ServiceTypeClusterIP {
		s.Spec.ExternalTrafficPolicy, s.Spec.Ports[0].NodePort = options.ExternalTrafficPolicy, options.NodePort
	}
	if s.Spec.Type == corev1.ServiceTypeLoadBalancer {
		s.Spec.LoadBalancerSourceRanges, s.Spec.LoadBalancerClass = options.LoadBalancerSourceRanges, nilIfEmpty(options.LoadBalancerClass)
		s.Spec.AllocateLoadBalancerNodePorts = options.AllocateLoadBalancerNodePorts
	}
	return s
}

func nilIfEmpty[T ~string](value T) *T {
	if value == "" {
		return nil
	}
	return &value
}

// withoutClientOptions gives a shallow copy of a cache, for a Service that clients do not use.
func withoutClientOptions(cache *cachev1alpha1.Memcached) *cachev1alpha1.Memcached {
	plain := *cache
	plain.Spec.Service = cachev1alpha1.Service{}
	return &plain
}

// HeadlessService names every pod, ready or not, so that the list of SRV names keeps its order through a rollout.
func HeadlessService(cache *cachev1alpha1.Memcached) *corev1.Service {
	if !cache.Spec.Routed() {
		return headless(service(cache, Meta(cache, headlessName(cache))), cache, listedLabels(cache))
	}
	cache = withoutClientOptions(cache)
	s := headless(service(cache, Meta(cache, headlessName(cache))), cache, listedLabels(cache))
	// These members take no clients, so the SRV name that clients look for must not lead to them.
	s.Spec.Ports[0].Name = "from-routers"
	return s
}

// PeersService names a member's pods for its relays. The pods' own hostname will
// not do, because kube-dns and Istio's DNS proxy keep one address for each hostname.
func PeersService(cache *cachev1alpha1.Memcached, ordinal int) *corev1.Service {
	meta := MemberMeta(cache, ordinal)
	meta.Name = PeersName(cache, ordinal)
	return relayService(cache, meta, merged(memberLabels(cache, ordinal), listedLabels(cache)))
}

// LeasesService names the pods that may serve, or is nil if it is not wanted.
func LeasesService(cache *cachev1alpha1.Memcached, wanted bool) *corev1.Service {
	if !wanted {
		return nil
	}
	return relayService(cache, Meta(cache, LeasesName(cache)), merged(Labels(cache), map[string]string{LeaseLabel: "true"}))
}

// RelaysService names the members' pods for the routers. HeadlessService will not do, for the reason that PeersService gives.
func RelaysService(cache *cachev1alpha1.Memcached) *corev1.Service {
	return relayService(cache, Meta(cache, RelaysName(cache)), merged(Labels(cache), map[string]string{LeaseLabel: "true"}))
}

// relayService is for the relays alone, so it gets none of the annotations that are meant for clients' Services.
func relayService(cache *cachev1alpha1.Memcached, meta metav1.ObjectMeta, selector map[string]string) *corev1.Service {
	// A mesh encrypts traffic to a pod's own address only on the ports that some Service declares.
	ports := []corev1.ServicePort{servicePort(handoverPortName, handoverPort), servicePort(relayStatusPortName, naming.RelayStatusPort)}
	return headless(&corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Ports: ports}}, cache, selector)
}

func headless(s *corev1.Service, cache *cachev1alpha1.Memcached, selector map[string]string) *corev1.Service {
	s.Spec.ClusterIP, s.Spec.Selector = corev1.ClusterIPNone, selector
	s.Spec.PublishNotReadyAddresses = true
	s.Spec.IPFamilyPolicy = new(corev1.IPFamilyPolicySingleStack)
	// Relays need the pods' first family, whichever the user wants for clients.
	if options := cache.Spec.Service; options.IPFamilyPolicy != "" || len(options.IPFamilies) > 0 {
		s.Spec.IPFamilyPolicy = new(corev1.IPFamilyPolicyPreferDualStack)
	}
	return s
}

func service(cache *cachev1alpha1.Memcached, meta metav1.ObjectMeta) *corev1.Service {
	meta.Annotations = merged(meta.Annotations, merged(cache.Spec.Service.Annotations, nil))
	return &corev1.Service{
		ObjectMeta: meta,
		Spec: corev1.ServiceSpec{
			Type:  corev1.ServiceTypeClusterIP,
			Ports: []corev1.ServicePort{servicePort(clientPortName, cache.Spec.ContainerPort)},
		},
	}
}

func servicePort(name string, number int32) corev1.ServicePort {
	return corev1.ServicePort{
		Name: name, Port: number, TargetPort: intstr.FromInt32(number),
		// Meshes would otherwise guess the protocol, or wait to sniff it.
		Protocol: corev1.ProtocolTCP, AppProtocol: new("tcp"),
	}
}
