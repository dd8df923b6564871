//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func TestRoutersAreAutoscaledAndScrapedByAnnotation(t *testing.T) {
	e := harness.New(t)
	// The autoscaler's floor stands in for load, so that no metrics server is needed.
	require.NoError(t, e.Apply(cacheHeader+`
spec:
  router: {enabled: true, replicas: 1}
  monitoring: {enabled: true}
  podAnnotations: {prometheus.io/scrape: "true", prometheus.io/port: "9150"}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: routers}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cache-router}
  minReplicas: 2
  maxReplicas: 2
`))
	e.WaitCache("cache", "two routers", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		assert.Equal(c, &cachev1alpha1.RouterStatus{Replicas: 2, ReadyReplicas: 2, Size: 1, Copies: 1, Capacity: "64Mi"}, cache.Status.Router)
	})
	e.WaitReady("cache")
	e.Get("cache-router", &policyv1.PodDisruptionBudget{})
	assert.NotContains(t, e.Kubectl("get", "events", "--field-selector", "involvedObject.name=cache-router"), "Scaled down")

	var pods corev1.PodList
	require.NoError(t, e.Client.List(t.Context(), &pods, client.InNamespace(e.Namespace), client.MatchingLabels{"app.kubernetes.io/instance": "cache"}))
	require.Len(t, pods.Items, 3)
	for _, pod := range pods.Items {
		url := fmt.Sprintf("http://%s/metrics", net.JoinHostPort(pod.Status.PodIP, pod.Annotations["prometheus.io/port"]))
		e.Eventually("the metrics of "+pod.Name, func(c *assert.CollectT) {
			metrics, err := e.ClientPod().Try("wget", "-qO-", url)
			assert.Contains(c, metrics, "\nmemcached_", err)
		})
	}
}
