package resource

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

// meshPorts are where each mesh's proxy takes the traffic for all of a pod's ports.
var meshPorts = map[cachev1alpha1.Mesh][]int32{cachev1alpha1.MeshLinkerd: {4143}, cachev1alpha1.MeshIstioAmbient: {15008}}

// ambientProbes are the addresses that Istio's ambient mode gives the kubelet's probes.
var ambientProbes = []networkingv1.NetworkPolicyPeer{
	{IPBlock: &networkingv1.IPBlock{CIDR: "169.254.7.127/32"}},
	{IPBlock: &networkingv1.IPBlock{CIDR: "fd16:9254:7127:1337:ffff:ffff:ffff:ffff/128"}},
}

// NetworkPolicy admits the listed peers to the members, or is nil without spec.networkPolicy. With relay it also admits the operator
// to the relays' status, and with warm the members to each other. Behind routers, the cache's own pods take the clients' place.
func NetworkPolicy(cache *cachev1alpha1.Memcached, relay, warm bool) *networkingv1.NetworkPolicy {
	peers := cache.Spec.NetworkPolicy
	if peers == nil {
		return nil
	}
	var rules ingress
	mesh, clients := meshPorts[peers.Mesh], peers.Clients
	if cache.Spec.Routed() {
		clients = []networkingv1.NetworkPolicyPeer{{PodSelector: routerSelector(cache)}, {PodSelector: podSelector(cache)}}
	}
	rules.admit(clients, append([]int32{cache.Spec.ContainerPort}, mesh...)...)
	rules.admit(peers.Scrapers, append([]int32{exporterPort, naming.RelayStatusPort}, mesh...)...)
	if peers.Mesh == cachev1alpha1.MeshIstioAmbient {
		rules.admit(ambientProbes, cache.Spec.ContainerPort, exporterPort, naming.RelayStatusPort)
	}
	if warm {
		rules.admit([]networkingv1.NetworkPolicyPeer{{PodSelector: podSelector(cache)}}, append([]int32{handoverPort}, mesh...)...)
	}
	if relay {
		rules.admitOperator()
	}
	return rules.policy(Meta(cache, PolicyName(cache)), podSelector(cache))
}

// RouterNetworkPolicy admits the listed peers to the routers, and the operator to their status, or is nil without spec.networkPolicy.
func RouterNetworkPolicy(cache *cachev1alpha1.Memcached) *networkingv1.NetworkPolicy {
	peers := cache.Spec.NetworkPolicy
	if peers == nil {
		return nil
	}
	var rules ingress
	mesh := meshPorts[peers.Mesh]
	rules.admit(peers.Clients, append([]int32{cache.Spec.ContainerPort}, mesh...)...)
	rules.admit(peers.Scrapers, append([]int32{naming.RelayStatusPort}, mesh...)...)
	if peers.Mesh == cachev1alpha1.MeshIstioAmbient {
		rules.admit(ambientProbes, naming.RelayStatusPort)
	}
	rules.admitOperator()
	return rules.policy(Meta(cache, RouterName(cache)), routerSelector(cache))
}

type ingress []networkingv1.NetworkPolicyIngressRule

// admit lets peers reach the given ports, or every port if none is given.
func (rules *ingress) admit(from []networkingv1.NetworkPolicyPeer, ports ...int32) {
	if len(from) == 0 {
		return // A rule with no peers would admit everybody.
	}
	*rules = append(*rules, networkingv1.NetworkPolicyIngressRule{From: from, Ports: tcpPorts(ports)})
}

// admitOperator opens the status port. Anybody can give a pod the operator's label, so it does not get the mesh's port, which leads to the clients' too.
func (rules *ingress) admitOperator() {
	rules.admit([]networkingv1.NetworkPolicyPeer{{
		NamespaceSelector: &metav1.LabelSelector{},
		PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{naming.NameLabel: naming.Operator}},
	}}, naming.RelayStatusPort)
}

func (rules *ingress) admitAnybody(ports ...int32) {
	*rules = append(*rules, networkingv1.NetworkPolicyIngressRule{Ports: tcpPorts(ports)})
}

func tcpPorts(numbers []int32) (ports []networkingv1.NetworkPolicyPort) {
	for _, number := range numbers {
		ports = append(ports, networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(number))})
	}
	return ports
}

func (rules *ingress) policy(meta metav1.ObjectMeta, pods *metav1.LabelSelector) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{
		ObjectMeta: meta,
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: *pods,
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress:     *rules,
		},
	}
}
