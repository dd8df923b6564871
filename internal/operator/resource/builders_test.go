package resource

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

const warm = "warmHandover: {enabled: true}"

func cacheOf(t *testing.T, fields string) *cachev1alpha1.Memcached {
	t.Helper()
	return &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "pages"}, Spec: *specOf(t, fields)}
}

func podOf(cache *cachev1alpha1.Memcached, ordinal int) corev1.PodTemplateSpec {
	return Deployment(cache, Member{Ordinal: ordinal, Template: new(Template(cache, Defaults{}))}).Spec.Template
}

func TestFeaturesChooseTheContainers(t *testing.T) {
	for fields, want := range map[string]string{
		"":                            "memcached",
		"monitoring: {enabled: true}": "memcached exporter",
		"tls: {secretName: s}":        "(memcached) relay",
		"auth: {secretName: s}, initContainers: [{name: first}]": "(first) (memcached) relay",
		"auth: {secretName: s}":                                  "(memcached) relay",
		warm + ", extraContainers: [{name: log}]":                "(memcached) relay log",
	} {
		var names []string
		pod := podOf(cacheOf(t, fields), 0).Spec
		for _, c := range pod.InitContainers {
			names = append(names, "("+c.Name+")")
		}
		for _, c := range pod.Containers {
			names = append(names, c.Name)
		}
		assert.Equal(t, want, strings.Join(names, " "), fields)
	}
}

func TestPodsLeaveALostNodeSoonUnlessTheUserSaysOtherwise(t *testing.T) {
	for fields, want := range map[string]string{
		"":                                  "not-ready 30, unreachable 30",
		"tolerations: [{operator: Exists}]": "",
		"tolerations: [{operator: Exists, effect: NoSchedule}]":                                          "not-ready 30, unreachable 30",
		"tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 600}]": "unreachable 600, not-ready 30",
	} {
		var got []string
		for _, toleration := range podOf(cacheOf(t, fields), 0).Spec.Tolerations {
			if toleration.TolerationSeconds != nil {
				got = append(got, fmt.Sprint(strings.TrimPrefix(toleration.Key, "node.kubernetes.io/"), " ", *toleration.TolerationSeconds))
			}
		}
		assert.Equal(t, want, strings.Join(got, ", "), fields)
	}
}

func TestEachServiceSelectsItsPods(t *testing.T) {
	cache := cacheOf(t, warm)
	services := []*corev1.Service{MemberService(cache, 0, false), HeadlessService(cache), PeersService(cache, 0), LeasesService(cache, true)}
	for _, c := range []struct {
		ordinal int
		labels  map[string]string
		want    string
	}{
		{0, nil, "pages-0 pages-members pages-peer0 pages-permits"},
		{1, nil, "pages-members pages-permits"},
		{0, map[string]string{LeaseLabel: "false"}, "pages-0 pages-members pages-peer0"},
		{0, map[string]string{ListedLabel: "false"}, "pages-0 pages-permits"},
	} {
		pod := podOf(cache, c.ordinal)
		var got []string
		for _, service := range services {
			if labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Merge(pod.Labels, c.labels)) {
				got = append(got, service.Name)
			}
		}
		assert.Equal(t, c.want, strings.Join(got, " "))
		assert.Equal(t, "pages-members", pod.Spec.Subdomain, "only that Service's records carry the pod's hostname")
	}
	assert.Subset(t, podOf(cache, 0).Spec.Containers[0].Args,
		[]string{"--peers-host=pages-peer$(ORDINAL).$(POD_NAMESPACE).svc", "--permits-host=pages-permits.$(POD_NAMESPACE).svc"})
}

func TestLongestCacheHasValidServiceNames(t *testing.T) {
	cache := cacheOf(t, "")
	cache.Name = strings.Repeat("a", 55)
	for _, name := range []string{naming.MemberName(cache.Name, 255), PeersName(cache, 255), LeasesName(cache), RelaysName(cache), headlessName(cache)} {
		assert.Empty(t, validation.IsDNS1035Label(name))
	}
}

func TestDeploymentOverlapsOnlyWhenAsked(t *testing.T) {
	cache := cacheOf(t, warm)
	member := Member{Template: new(Template(cache, Defaults{})), Nonce: "nonce"}
	assert.Equal(t, appsv1.RecreateDeploymentStrategyType, Deployment(cache, member).Spec.Strategy.Type)

	before := Deployment(cache, member).Spec.Template
	member.Overlap, member.Retry = true, "now"
	deployment := Deployment(cache, member)
	assert.Zero(t, deployment.Spec.Strategy.RollingUpdate.MaxUnavailable.IntValue())
	assert.Equal(t, "now", deployment.Annotations[RetryAnnotation])
	assert.Equal(t, before, deployment.Spec.Template, "neither restarts the pod")
}

func TestBindingNamesOnlyPublishedMembers(t *testing.T) {
	for _, c := range []struct {
		size          string
		published     []int
		host, servers string
	}{
		{"size: 3", []int{0, 2}, "pages-0.shop.svc", "pages-0.shop.svc:11211,pages-2.shop.svc:11211"},
		{"size: 1", nil, "", ""},
		{"size: 0", nil, "pages-0.shop.svc", ""},
	} {
		cache := cacheOf(t, c.size)
		data := Binding(cache, Endpoints(cache, c.published)).Data
		assert.Equal(t, []string{c.host, c.servers}, []string{string(data["host"]), string(data["servers"])})
	}
}

func TestBudgetLetsOneMemberGoBeyondTheStuck(t *testing.T) {
	cache := cacheOf(t, "disruptionBudget: {enabled: true}")
	assert.Nil(t, Budget(cache, 1, 0))
	assert.Nil(t, Budget(cacheOf(t, "disruptionBudget: {enabled: false}"), 3, 0))
	for stuck, want := range []int{2, 1, 0, 0} {
		assert.Equal(t, want, Budget(cache, 3, stuck+1).Spec.MinAvailable.IntValue())
	}
}

func TestNetworkPolicyOpensOnlyThePortsInUse(t *testing.T) {
	require.Nil(t, NetworkPolicy(cacheOf(t, ""), true, true))
	for _, c := range []struct {
		policy      string
		relay, warm bool
		want        string
	}{
		{"{}", false, false, "[]"},
		{"{clients: [{podSelector: {}}], scrapers: [{podSelector: {}}]}", false, false, "[11211 9150 9151]"},
		{"{clients: [{podSelector: {}}], mesh: Linkerd}", true, true, "[11211 4143 9152 4143 9151]"},
		{"{clients: [{podSelector: {}}], mesh: IstioAmbient}", false, false, "[11211 15008 11211 9150 9151]"},
		{"{}", true, false, "[9151]"},
		{"{}", true, true, "[9152 9151]"},
	} {
		var ports []int
		for _, rule := range NetworkPolicy(cacheOf(t, "networkPolicy: "+c.policy), c.relay, c.warm).Spec.Ingress {
			require.NotEmpty(t, rule.From, "a rule with no peers admits everybody")
			for _, port := range rule.Ports {
				ports = append(ports, port.Port.IntValue())
			}
		}
		assert.Equal(t, c.want, fmt.Sprint(ports))
	}
}

func TestEveryContainerHasAProbeAndALimitWithinTwiceItsRequest(t *testing.T) {
	for _, fields := range []string{"", "threads: 16", warm, warm + ", memory: 2Mi, maxConnections: 16384", "tls: {secretName: s}, memory: 8Gi"} {
		pod := podOf(cacheOf(t, strings.TrimPrefix(fields+", monitoring: {enabled: true}", ", ")), 0).Spec
		for _, c := range append(pod.InitContainers, pod.Containers...) {
			assert.True(t, c.ReadinessProbe != nil || c.LivenessProbe != nil, "%s: %s", fields, c.Name)
			assert.Equal(t, c.Name != RelayContainer, c.LivenessProbe != nil, "a relay that is crowded must not be restarted")
			assert.LessOrEqual(t, c.Resources.Limits.Memory().Value(), 2*c.Resources.Requests.Memory().Value(), "%s: %s", fields, c.Name)
		}
	}
}

// The manual's table must be what the builders give.
func TestManualHasTheCostOfAWholePod(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/configuration.md")
	require.NoError(t, err)
	rows := regexp.MustCompile("(?m)^\\| `\\{(.*)\\}` \\| (.*) \\|$").FindAllStringSubmatch(string(manual), -1)
	require.NotEmpty(t, rows)
	for _, row := range rows {
		var cpu, requests, limits int64
		pod := podOf(cacheOf(t, row[1]), 0).Spec
		for _, c := range append(pod.InitContainers, pod.Containers...) {
			cpu += c.Resources.Requests.Cpu().MilliValue()
			requests += c.Resources.Requests.Memory().Value()
			limits += c.Resources.Limits.Memory().Value()
		}
		assert.Equal(t, fmt.Sprintf("%dm | %dMi | %dMi", cpu, requests/mebibyte, limits/mebibyte), row[2], row[1])
	}
}

func TestOpenShiftPicksTheUserExceptWhereItSkipsAdmission(t *testing.T) {
	cache := cacheOf(t, "")
	assert.Nil(t, Template(cache, Defaults{AssignedUser: true}).Spec.SecurityContext.RunAsUser)
	cache.Namespace = "default"
	assert.EqualValues(t, 11211, *Template(cache, Defaults{AssignedUser: true}).Spec.SecurityContext.RunAsUser)
}

func TestDiskTierRequestsItsRoomAndHasFewEnoughPages(t *testing.T) {
	disk := func(fields string) corev1.Container { return podOf(cacheOf(t, fields), 0).Spec.Containers[0] }
	assert.Equal(t, "9Gi", new(disk("extstore: {size: 8Gi}").Resources.Requests[corev1.ResourceEphemeralStorage]).String())
	assert.NotContains(t, disk("extstore: {size: 8Gi, storageClassName: fast}").Resources.Requests, corev1.ResourceEphemeralStorage)
	assert.Contains(t, disk("extstore: {size: 64Ti}").Args, "--extended=ext_page_size=2048")
}

func TestUserNameStaysText(t *testing.T) {
	assert.Contains(t, podOf(cacheOf(t, "auth: {secretName: s, username: '$(HOME)'}"), 0).Spec.Containers[0].Args, "--auth-username=$$(HOME)")
}
