//go:build e2e

// Package install tests the ways to install the operator without OLM. Run it with `make test-install`.
package install

import (
	"log"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

const crd = "crd/memcacheds.cache.example.com"

// hack/test/install loads the operator under both names.
var image, nextImage = os.Getenv("IMG"), os.Getenv("IMG") + "-next"

func TestMain(m *testing.M) {
	harness.RequireLocalCluster()
	if found, err := harness.Try("kubectl", "get", crd, "--ignore-not-found"); found != "" || err != nil {
		log.Fatalf("these tests need a cluster without the operator: use another CLUSTER_NAME\n%s%v", found, err)
	}
	m.Run()
}

// fillCache creates a cache and stores keys on it. The function that it returns checks that the same pod still has them.
func fillCache(t *testing.T, e *harness.Env) (assertUntouched func()) {
	t.Helper()
	e.Kubectl("wait", crd, "--for", "condition=Established", "--timeout", harness.Timeout.String())
	e.CreateCache("cache", cachev1alpha1.MemcachedSpec{})
	servers := e.WaitReady("cache").Status.Endpoints
	e.Store(servers...)
	pods := e.PodNames("cache")
	return func() {
		t.Helper()
		var cache cachev1alpha1.Memcached
		e.Get("cache", &cache)
		assert.Nil(t, cache.DeletionTimestamp)
		assert.Equal(t, pods, e.PodNames("cache"))
		assert.Equal(t, []int{harness.Keys}, e.Hits(servers...))
	}
}

// waitUpgraded waits until only nextImage runs, and has been through the cache.
func waitUpgraded(t *testing.T, e *harness.Env, namespace string) {
	t.Helper()
	e.Run("kubectl", "rollout", "status", "--namespace", namespace, "deployment/"+harness.OperatorName, "--timeout", harness.Timeout.String())
	var operator appsv1.Deployment
	require.NoError(t, e.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: harness.OperatorName}, &operator))
	require.Equal(t, nextImage, operator.Spec.Template.Spec.Containers[0].Image)
	e.Eventually("the old operator to end", func(c *assert.CollectT) {
		images, err := harness.Try("kubectl", "get", "pods", "--namespace", namespace, "--output", "jsonpath={.items[*].spec.containers[0].image}")
		require.NoError(c, err)
		assert.Equal(c, nextImage+" "+nextImage, images)
	})
	nodes := strings.Fields(e.Run("kubectl", "get", "pods", "--namespace", namespace, "--output", "jsonpath={.items[*].spec.nodeName}"))
	assert.NotEqual(t, nodes[0], nodes[1], "the operator's pods share a node")
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { *cache.Spec.MinReadySeconds++ })
	e.WaitReady("cache")
}

// operatorObjects are the arguments with which kubectl finds the operator's objects, less the CRD and the namespace.
func operatorObjects(namespace string) []string {
	return []string{
		"deployment,service,serviceaccount,role,rolebinding,clusterrole,clusterrolebinding",
		"--namespace", namespace, "--selector", "app.kubernetes.io/name=memcached-operator",
	}
}

func assertOperatorGone(t *testing.T, e *harness.Env, namespace string) {
	t.Helper()
	assert.Empty(t, e.Run("kubectl", append([]string{"get", "--output", "name"}, operatorObjects(namespace)...)...))
}

// removeCRDAtTheEnd leaves the cluster as the next test needs it.
func removeCRDAtTheEnd(t *testing.T) {
	t.Cleanup(func() {
		_, err := harness.Try("kubectl", "delete", crd, "--ignore-not-found")
		assert.NoError(t, err)
	})
}
