package resource

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/fault"
)

const routed = "router: {enabled: true, replicas: 2, drainSeconds: 10, disruptionBudget: {enabled: true, maxUnavailable: 1}}"

func TestChangeReplacesOnlyThePodsThatItConcerns(t *testing.T) {
	assert.Nil(t, RouterTemplate(cacheOf(t, "router: {enabled: false}"), Defaults{}))
	before := cacheOf(t, routed)
	for fields, want := range map[string]string{
		"size: 5":                      "",
		"memory: 1Gi":                  "members",
		"threads: 2":                   "members",
		"monitoring: {enabled: true}":  "members",
		"extraContainers: [{name: a}]": "members",
		"maxConnections: 5000":         "routers",
		"auth: {secretName: login}":    "routers",
		"tls: {secretName: tls}":       "members routers",
		"nodeSelector: {disk: ssd}":    "members routers",
	} {
		after := cacheOf(t, routed+", "+fields)
		var replaced []string
		if !assert.ObjectsAreEqual(Template(before, Defaults{}), Template(after, Defaults{})) {
			replaced = append(replaced, "members")
		}
		if !assert.ObjectsAreEqual(RouterTemplate(before, Defaults{}), RouterTemplate(after, Defaults{})) {
			replaced = append(replaced, "routers")
		}
		assert.Equal(t, want, strings.Join(replaced, " "), fields)
	}
}

func TestRoutersHaveAnnotationsAndLabelsOfTheirOwn(t *testing.T) {
	const shared = "podAnnotations: {a: b, c: d, prometheus.io/port: '9150'}, podLabels: {team: shop, tier: store}, "
	cache := cacheOf(t, shared+"router: {enabled: true, podAnnotations: {c: e}, podLabels: {tier: front}}")
	router := RouterTemplate(cache, Defaults{})
	assert.Equal(t, map[string]string{"a": "b", "c": "e", "prometheus.io/port": "9151"}, router.Annotations)
	assert.Subset(t, router.Labels, map[string]string{"team": "shop", "tier": "front"})
	assert.Equal(t, Template(cacheOf(t, shared+routed), Defaults{}), Template(cache, Defaults{}))
}

func TestRoutersServiceHasTheUsualFields(t *testing.T) {
	cache := cacheOf(t, routed+`, service: {type: LoadBalancer, externalTrafficPolicy: Local, internalTrafficPolicy: Local, loadBalancerClass: example.com/balancer,
		allocateLoadBalancerNodePorts: false, nodePort: 31211, sessionAffinity: ClientIP, trafficDistribution: PreferClose}`)
	want := RouterService(cacheOf(t, routed+", service: {type: LoadBalancer}")).Spec
	want.ExternalTrafficPolicy, want.InternalTrafficPolicy = corev1.ServiceExternalTrafficPolicyLocal, new(corev1.ServiceInternalTrafficPolicyLocal)
	want.LoadBalancerClass, want.AllocateLoadBalancerNodePorts, want.Ports[0].NodePort = new("example.com/balancer"), new(false), 31211
	want.SessionAffinity, want.TrafficDistribution = corev1.ServiceAffinityClientIP, new("PreferClose")
	assert.Equal(t, want, RouterService(cache).Spec)
	assert.Equal(t, MemberService(cacheOf(t, routed), 0, false), MemberService(cache, 0, false))
}

func TestRouterHasAThreadForEachWholeCoreThatItRequests(t *testing.T) {
	for resources, want := range map[string]string{"": "1", "limits: {cpu: 8}": "1", "requests: {cpu: 1900m}": "1", "requests: {cpu: 2}": "2", "requests: {cpu: 16}": "4"} {
		cache := cacheOf(t, "router: {enabled: true, resources: {"+resources+"}}")
		assert.Contains(t, RouterTemplate(cache, Defaults{}).Spec.Containers[0].Args, "--threads="+want, resources)
	}
}

func TestRoutersEndTLSAndLoginInPlaceOfTheMembers(t *testing.T) {
	cache := cacheOf(t, routed+", tls: {secretName: tls}, auth: {secretName: login}")
	secretsOf := func(pod corev1.PodSpec) (names []string) {
		for _, volume := range pod.Volumes {
			if volume.Secret != nil {
				names = append(names, volume.Secret.SecretName)
			}
		}
		return names
	}
	router, member := RouterTemplate(cache, Defaults{}).Spec, podOf(cache, 0).Spec

	assert.Equal(t, []string{"pages-handover", "tls", "login"}, secretsOf(router))
	assert.Equal(t, []string{"pages-handover"}, secretsOf(member))
	assert.Subset(t, member.Containers[0].Args, []string{"--routed", "--encrypt-requests", "--peers-host-of=pages-peer%d.$(POD_NAMESPACE).svc"})
}

func TestSelectorsKeepRoutersAndMembersApart(t *testing.T) {
	cache := cacheOf(t, routed+", networkPolicy: {}, disruptionBudget: {enabled: true}")
	router, member := labels.Set(RouterTemplate(cache, Defaults{}).Labels), labels.Set(podOf(cache, 0).Labels)
	matches := func(selector map[string]string) [2]bool {
		return [2]bool{labels.SelectorFromSet(selector).Matches(router), labels.SelectorFromSet(selector).Matches(member)}
	}
	for _, selector := range []map[string]string{
		RouterService(cache).Spec.Selector, RouterBudget(cache, 2).Spec.Selector.MatchLabels, RouterNetworkPolicy(cache).Spec.PodSelector.MatchLabels,
		RouterTemplate(cache, Defaults{}).Spec.TopologySpreadConstraints[0].LabelSelector.MatchLabels,
	} {
		assert.Equal(t, [2]bool{true, false}, matches(selector))
	}
	for _, selector := range []map[string]string{
		Labels(cache), Budget(cache, 2, 0).Spec.Selector.MatchLabels, LeasesService(cache, true).Spec.Selector, NetworkPolicy(cache, true, true).Spec.PodSelector.MatchLabels,
	} {
		assert.Equal(t, [2]bool{false, true}, matches(selector))
	}
}

func TestClientsReachOnlyTheRouters(t *testing.T) {
	cache := cacheOf(t, routed+", service: {type: LoadBalancer, annotations: {a: b}}, networkPolicy: {clients: [{podSelector: {matchLabels: {app: shop}}}]}")

	assert.Equal(t, corev1.ServiceTypeLoadBalancer, RouterService(cache).Spec.Type)
	assert.Equal(t, map[string]string{"a": "b"}, RouterService(cache).Annotations)
	for _, service := range []*corev1.Service{MemberService(cache, 0, false), HeadlessService(cache)} {
		assert.Equal(t, corev1.ServiceTypeClusterIP, service.Spec.Type)
		assert.Empty(t, service.Annotations)
	}
	client := cache.Spec.NetworkPolicy.Clients[0]
	assert.Contains(t, RouterNetworkPolicy(cache).Spec.Ingress[0].From, client)
	for _, rule := range NetworkPolicy(cache, true, true).Spec.Ingress {
		assert.NotContains(t, rule.From, client)
	}
}

// The file stands for users' clusters. If this fails, an upgrade would empty their caches: do not edit the file.
func TestStoredRecordIsTrustedOnlyWhereItWasWritten(t *testing.T) {
	text, err := os.ReadFile("testdata/record-format1.yaml")
	require.NoError(t, err)
	var stored corev1.ConfigMap
	require.NoError(t, yaml.UnmarshalStrict(text, &stored))

	record, lost, err := RecordIn(&stored)
	require.NoError(t, err)
	require.Empty(t, lost)
	assert.Equal(t, "512-1023", record.Arriving(1).String())
	assert.Equal(t, stored.Data, Record(cacheOf(t, routed), stored.UID, record).Data)

	edit := func(from, to string) func(*corev1.ConfigMap) {
		return func(c *corev1.ConfigMap) { c.Data[recordField] = strings.Replace(c.Data[recordField], from, to, 1) }
	}
	for _, c := range []struct {
		change func(*corev1.ConfigMap)
		want   string
	}{
		{func(c *corev1.ConfigMap) { c.UID = "restored" }, "restored from a backup"},
		{edit("512-", "600-"), "it was edited"},
		{edit("{", ""), "cannot be read"},
		{func(c *corev1.ConfigMap) { c.Data = nil }, "it is missing"},
	} {
		changed := stored.DeepCopy()
		c.change(changed)
		record, lost, err := RecordIn(changed)
		require.NoError(t, err)
		assert.Contains(t, lost, c.want)
		assert.Zero(t, record)
	}

	edit(`"format":1`, `"format":3`)(&stored)
	_, _, err = RecordIn(&stored)
	assert.Equal(t, cachev1alpha1.ReasonRecordUnreadable, fault.Reason(err))
}
