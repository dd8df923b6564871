//go:build e2e

package e2e

import (
	"encoding/json"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

// cacheOfEveryKind is filledCache, with an object of each kind that Kubernetes itself serves.
func cacheOfEveryKind(e *harness.Env) []string {
	neighbours := &cachev1alpha1.NetworkPolicy{Clients: []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}}}
	return filledCache(e, cachev1alpha1.MemcachedSpec{Size: new(int32(2)), NetworkPolicy: neighbours})
}

func assertDeletionLeavesNothing(t *testing.T, e *harness.Env, flags ...string) {
	t.Helper()
	list := []string{
		"get", "deployments,replicasets,pods,services,secrets,controllerrevisions,pdb,networkpolicies",
		"--selector", "app.kubernetes.io/instance=cache", "--output", "name",
	}
	require.Len(t, strings.Fields(e.Kubectl(list...)), 13)

	e.Kubectl(append([]string{"delete", "memcached/cache", "--timeout", harness.Timeout.String()}, flags...)...)
	e.Eventually("every object to go", func(c *assert.CollectT) {
		objects, err := e.TryKubectl(list...)
		require.NoError(c, err)
		assert.Empty(c, objects)
	})
}

func TestDeletingACacheRemovesEverything(t *testing.T) {
	// In the foreground, as Argo CD deletes, the cache outlasts its objects, and the operator must not repair them.
	for _, cascade := range []string{"background", "foreground"} {
		t.Run(cascade, func(t *testing.T) {
			e := harness.New(t)
			cacheOfEveryKind(e)
			assertDeletionLeavesNothing(t, e, "--cascade="+cascade)
		})
	}
}

func TestCachesServeAndAreDeletedWithoutTheOperator(t *testing.T) {
	e := harness.NewAlone(t)
	servers := cacheOfEveryKind(e)
	e.StopOperator()

	var lease coordinationv1.Lease
	require.NoError(t, e.Client.Get(t.Context(), client.ObjectKey{Namespace: harness.OperatorNamespace, Name: "memcached-operator"}, &lease))
	assert.Empty(t, lease.Spec.HolderIdentity, "a graceful stop gives up the Lease")
	assert.Equal(t, []int{harness.Keys, harness.Keys}, e.Hits(servers...))
	assertDeletionLeavesNothing(t, e)
}

func TestOperatorRestartsUnderAnArbitraryUserAndWritesNothing(t *testing.T) {
	e, other := harness.NewAlone(t), harness.NewAlone(t)
	e.CreateCache("cache", cachev1alpha1.MemcachedSpec{Size: new(int32(2))})
	e.WaitReady("cache")
	writes := func() []string {
		requests, err := harness.OperatorRequests()
		require.NoError(t, err)
		var writes []string
		for _, request := range requests {
			if request.ObjectRef.Namespace == e.Namespace && !slices.Contains([]string{"get", "list", "watch"}, request.Verb) {
				writes = append(writes, request.Verb+" "+request.RequestURI)
			}
		}
		return writes
	}

	start := e.StopOperator()
	before := writes()
	require.NotEmpty(t, before)
	operator := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: harness.OperatorNamespace, Name: harness.OperatorName}}
	// The setting stays, so the tests that follow run under it too.
	e.Update(operator, func() {
		operator.Spec.Template.Spec.SecurityContext.RunAsUser = new(int64(arbitraryUser))
		operator.Spec.Template.Spec.SecurityContext.RunAsGroup = new(int64(0))
	})
	start()

	// The operator queues every cache at its start, so it has been through the idle one when a later one is ready.
	other.CreateCache("cache", cachev1alpha1.MemcachedSpec{})
	other.WaitReady("cache")
	assert.Empty(t, writes()[len(before):])
}

func TestOperatorsPodsTakeTwoNodesAndMakeDoWithOne(t *testing.T) {
	e := harness.NewAlone(t)
	operator := func(args ...string) {
		e.Run("kubectl", append(args, "--namespace", harness.OperatorNamespace, "deployment/"+harness.OperatorName)...)
	}
	restart := func() (nodes []string) {
		operator("rollout", "restart")
		operator("rollout", "status", "--timeout", harness.Timeout.String())
		e.ScaleOperator(harness.OperatorReplicas)
		for _, pod := range e.OperatorPods() {
			nodes = append(nodes, pod.Spec.NodeName)
		}
		return nodes
	}
	sole := e.OperatorPods()[0].Spec.NodeName

	only(e, sole, func() {
		assert.Equal(t, []string{sole, sole}, restart())
		e.Kubectl("drain", sole, "--pod-selector", "control-plane=controller-manager", "--timeout", "1m")
		e.Kubectl("uncordon", sole)
		e.ScaleOperator(harness.OperatorReplicas)
	})

	nodes := restart()
	assert.NotEqual(t, nodes[0], nodes[1])
}

func TestOperatorMetricsNeedTheReaderRole(t *testing.T) {
	e := harness.New(t)
	for _, name := range []string{"reader", "stranger"} {
		e.Create(&corev1.ServiceAccount{ObjectMeta: e.Meta(name)})
	}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: e.Namespace},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "memcached-operator-metrics-reader"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: e.Namespace, Name: "reader"}},
	}
	e.Create(binding)
	defer e.Delete(binding)
	tokenOf := func(account string) string { return strings.TrimSpace(e.Kubectl("create", "token", account)) }
	scrape := func(token ...string) (status, body string) {
		url := "https://" + harness.OperatorName + "-metrics-service." + harness.OperatorNamespace + ".svc:8443/metrics"
		status, body, _ = strings.Cut(e.ClientPod().Run(append([]string{harness.CacheClient, "scrape", url}, token...)...), "\n")
		return status, body
	}

	// The client offers HTTP/2.
	status, _ := scrape()
	assert.Equal(t, "HTTP/1.1 401", status)
	status, _ = scrape(tokenOf("stranger"))
	assert.Equal(t, "HTTP/1.1 403", status)
	status, body := scrape(tokenOf("reader"))
	assert.Equal(t, "HTTP/1.1 200", status)
	assert.Contains(t, body, "leader_election_master_status")
}

func TestManagerAnswersProbesAndLogsJSON(t *testing.T) {
	e := harness.New(t)
	var pods corev1.PodList
	require.NoError(t, e.Client.List(t.Context(), &pods, client.InNamespace(harness.OperatorNamespace)))
	serving := slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool { return harness.Serving(&pod) })
	require.GreaterOrEqual(t, serving, 0, "no pod of the operator is ready")
	pod := pods.Items[serving]

	for _, path := range []string{"/healthz", "/readyz"} {
		url := "http://" + net.JoinHostPort(pod.Status.PodIP, "8081") + path
		assert.Equal(t, "HTTP/1.1 200\nok", e.ClientPod().Run(harness.CacheClient, "scrape", url))
	}
	logs := e.Run("kubectl", "logs", "--namespace", pod.Namespace, pod.Name)
	assert.Contains(t, logs, `"msg":"Starting"`)
	for line := range strings.Lines(logs) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
}
