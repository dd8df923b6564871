//go:build e2e && faults

package e2e

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func TestFaultNetworkPolicyIsEnforced(t *testing.T) {
	e := harness.NewAlone(t)
	cause(t, e, "network-policy start", "stop")
	checkNetworkPolicy(t, e, true)
}

// The operator takes a cluster that has this kind for OpenShift. Nothing here picks a user, as in OpenShift's default namespace.
func TestFaultSampleStartsWhereOpenShiftSkipsAdmission(t *testing.T) {
	const crd = "securitycontextconstraints.security.openshift.io"
	e := harness.NewAlone(t)
	require.NoError(t, e.Apply(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: `+crd+`}
spec:
  group: security.openshift.io
  scope: Cluster
  names: {kind: SecurityContextConstraints, plural: securitycontextconstraints}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`))
	defer func() {
		e.Kubectl("delete", "crd", crd)
		e.StopOperator()()
	}()
	e.Kubectl("wait", "crd/"+crd, "--for", "condition=Established")
	e.StopOperator()()

	sample := []string{"--namespace", "default", "--filename", "config/samples/cache_v1alpha1_memcached.yaml"}
	e.Run("kubectl", append([]string{"apply"}, sample...)...)
	defer e.Run("kubectl", append([]string{"delete"}, sample...)...)
	e.Run("kubectl", append([]string{"wait", "--for", "condition=Ready", "--timeout", harness.Timeout.String()}, sample...)...)

	e.CreateCache("cache", cachev1alpha1.MemcachedSpec{})
	waitStalled(t, e, "set spec.podSecurityContext.runAsUser")
}

func TestFaultLargestResourceLeavesTheOperatorWithinItsLimit(t *testing.T) {
	const size = 256
	e := harness.NewAlone(t)
	e.StopOperator()()
	operator := func() corev1.Pod { return e.OperatorPods()[0] }
	peak := func() int64 {
		status := operator().Status.ContainerStatuses[0]
		require.Zero(t, status.RestartCount, "%+v", status.LastTerminationState)
		id := strings.TrimPrefix(status.ContainerID, "containerd://")
		return wholeNumber(t, e.Run("find", "/sys/fs/cgroup/memory", "-path", "*/"+id+"/memory.max_usage_in_bytes", "-exec", "cat", "{}", ";")) >> 20
	}
	// The pods exist, and fit no node. As many variables would cost the operator more than these
	// tolerations, but take a small control plane half an hour, so `make bench-scale` measures that.
	spec := cachev1alpha1.MemcachedSpec{Size: new(int32(size))}
	spec.NodeSelector = map[string]cachev1alpha1.LabelValue{"no": "node"}
	for i := range 1930 {
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: "ab" + strconv.FormatInt(int64(i), 36)})
	}
	spec.Env = []corev1.EnvVar{{Name: "A", Value: strings.Repeat("x", 33<<10)}}
	cache := e.CreateCache("cache", spec)
	defer func() {
		require.NoError(t, e.Client.DeleteAllOf(context.Background(), cache, client.InNamespace(e.Namespace)))
		require.NoError(t, e.Client.DeleteAllOf(context.Background(), &appsv1.Deployment{}, client.InNamespace(e.Namespace)))
		e.Eventually("its pods to go", func(c *assert.CollectT) { assert.Empty(c, e.Kubectl("get", "pods", "--output", "name")) })
	}()
	waitStalled(t, e, fmt.Sprintf("%d members are stuck", size))
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Threads = 2 })
	waitEvents(t, e, cachev1alpha1.ReasonReplacingMember, 1)
	e.CreateCache("neighbour", cachev1alpha1.MemcachedSpec{})
	e.WaitReady("neighbour")
	running := peak()

	e.StopOperator()()
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { *cache.Spec.MinReadySeconds++ })
	waitStalled(t, e, "members are stuck")
	restarted := peak()
	t.Logf("the operator's peak: %d MiB, and %d MiB after a restart", running, restarted)
	assert.Less(t, max(running, restarted), operator().Spec.Containers[0].Resources.Limits.Memory().Value()>>20)

	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) {
		cache.Spec.Env[0].Value += strings.Repeat("x", 4<<10)
	})
	e.WaitCondition("cache", cachev1alpha1.ConditionStalled, metav1.ConditionTrue, "it may take 64")
}
