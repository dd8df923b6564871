//go:build e2e && faults

package e2e

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func canReach(from *harness.Pod, pod corev1.Pod, port string) bool {
	_, err := from.Try("nc", "-w", "2", pod.Status.PodIP, port, "-e", "true")
	return err == nil
}

// cutMembersApart keeps every move from ending, until heal is called. A policy stops only new connections,
// so the members keep their leases. Routers and the operator still reach them.
func cutMembersApart(t *testing.T, e *harness.Env) (heal func()) {
	cause(t, e, "network-policy start", "stop")
	// Policies add up, and the default one admits the members to each other.
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) {
		cache.Spec.ClientNamespaces = []string{cachev1alpha1.AllNamespaces}
	})
	policy := &networkingv1.NetworkPolicy{ObjectMeta: e.Meta("partition")}
	require.NoError(t, e.Apply(`
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: partition}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: memcached}}
  ingress:
  - from:
    - namespaceSelector: {}
      podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [memcached-router, memcached-operator]}]}
`))
	e.Eventually("the policy to be enforced", func(c *assert.CollectT) {
		for _, member := range e.Pods("cache") {
			assert.False(c, canReach(e.ClientPod(), member, relayPort))
		}
	})
	return func() { e.Delete(policy) }
}

func waitMoves(e *harness.Env, want cachev1alpha1.Resize) {
	e.WaitCache("cache", "moves", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		require.NotNil(c, cache.Status.Resize)
		want.StartTime, want.FailingSince = cache.Status.Resize.StartTime, cache.Status.Resize.FailingSince
		assert.Equal(c, want, *cache.Status.Resize)
	})
}

func TestFaultRouterMovesOutlastTheOperatorAndAChangeOfMind(t *testing.T) {
	e := harness.NewAlone(t)
	e.CreateCache("cache", routedSpec(4))
	application := mixedTraffic(t, e, waitAddress(t, e))
	heal := cutMembersApart(t, e)
	scale(e, 2)
	waitMoves(e, cachev1alpha1.Resize{From: 4, To: 2, Slots: 512})

	scale(e, 3)
	waitMoves(e, cachev1alpha1.Resize{From: 4, To: 2, Slots: 512})
	startOperator := e.StopOperator()
	heal()
	for ordinal := range 2 {
		waitMetric(e, e.WaitMember("cache", ordinal), relayPort, "memcached_relay_slots_served 512")
	}
	require.NotEmpty(t, recordOf(t, e).Moves, "the moves have ended, and nobody has committed them")
	startOperator()

	waitSize(e, 3)
	assertNothingFelt(t, application())
}

func TestFaultRouterResizesDuringARollout(t *testing.T) {
	e := harness.NewAlone(t)
	e.CreateCache("cache", routedSpec(3))
	application := mixedTraffic(t, e, waitAddress(t, e))

	for _, step := range []struct {
		memory string
		size   int
	}{{"96Mi", 4}, {"128Mi", 2}} {
		old := e.Pods("cache")
		setMemory(e, step.memory)
		e.WaitCache("cache", "a rollout under way", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
			assert.True(c, cache.Status.UpdatedMembers > 0 && cache.Status.UpdatedMembers < cache.Status.Members, "%+v", cache.Status)
		})
		scale(e, step.size)
		waitSize(e, step.size)
		for _, pod := range old {
			e.WaitGone(&pod)
		}
	}
	assertNothingFelt(t, application())
}

func TestFaultRouterStartsEmptyFromALostOrRestoredRecord(t *testing.T) {
	e := harness.NewAlone(t)
	e.CreateCache("cache", routedSpec(1))
	address := waitAddress(t, e)
	var backup corev1.ConfigMap
	e.Get("cache-slots", &backup)
	scale(e, 2)
	waitSize(e, 2)

	for i, restored := range []bool{false, true} {
		application, identity := mixedTraffic(t, e, address), recordOf(t, e).Identity
		startOperator := e.StopOperator()
		e.Delete(&corev1.ConfigMap{ObjectMeta: e.Meta(backup.Name)})
		if restored {
			e.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: backup.Name, Labels: backup.Labels}, Data: backup.Data})
		}
		startOperator()
		waitEvents(t, e, cachev1alpha1.ReasonRecordReplaced, i+1)
		e.Eventually("a new record that gives out every slot", func(c *assert.CollectT) {
			record := recordOf(t, e)
			assert.True(c, record.Identity != identity && record.Unowned().Empty())
		})
		e.Eventually("writes to work again", func(c *assert.CollectT) {
			_, err := e.ClientPod().Try(harness.CacheClient, "check", "100", address)
			assert.NoError(c, err)
		})
		waitSize(e, 2)

		report := application()
		assert.Empty(t, report.Wrong)
		assert.Zero(t, report.Resting.Kept)
	}
}

func TestFaultRouterEndsTLSAndLoginBehindAnEnforcedNetworkPolicy(t *testing.T) {
	e, authority, spec := harness.NewAlone(t), newIssuer(t), routedSpec(1)
	cause(t, e, "network-policy start", "stop")
	e.Create(authority.secret(e, "cache"))
	e.Create(loginSecret(e, "secret"))
	role := map[string]string{"role": "app"}
	spec.TLS, spec.Auth = &cachev1alpha1.TLS{SecretName: "tls"}, &cachev1alpha1.Auth{SecretName: "login"}
	spec.NetworkPolicy = &cachev1alpha1.NetworkPolicy{Clients: []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{MatchLabels: role}}}}
	e.CreateCache("cache", spec)
	plain := visitor{t: t, e: e, pod: e.StartClientPod("app", func(pod *corev1.Pod) { pod.Labels = role })}
	secure, stranger, address := plain.withTLS(authority.trust()), e.ClientPod(), waitAddress(t, e)
	v, keys := secure.withLogin("app secret").enter(address), placedKeyNames()[:100]
	for _, key := range keys {
		v.put(t, key, "kept")
	}

	scale(e, 2)
	waitSize(e, 2)
	member := e.Pods("cache")[1]
	e.Delete(&member)
	waitReplaced(e, []corev1.Pod{member})

	for _, key := range keys {
		assert.Equal(t, "kept", v.value(t, key))
	}
	assert.ErrorIs(t, plain.refusal(address), io.EOF)
	assert.ErrorContains(t, secure.withLogin("app wrong").refusal(address), "authentication failure")
	assert.ErrorContains(t, secure.refusal(address), "unauthenticated")
	for _, router := range routerPods(t, e) {
		assert.True(t, canReach(plain.pod, router, "11211"))
		assert.False(t, canReach(stranger, router, "11211") || canReach(plain.pod, router, relayPort))
	}
	for _, member := range e.Pods("cache") {
		assert.False(t, canReach(plain.pod, member, "11211"), "clients reach only the routers")
	}
}
