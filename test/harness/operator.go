package harness

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Where the operator runs. Its Deployment and its service account have the same name.
const (
	OperatorNamespace = "memcached-operator-system"
	OperatorName      = "memcached-operator-controller-manager"
)

// OperatorReplicas is how many pods the operator has by default.
const OperatorReplicas = 2

// StopOperator stops the operator, until start is called or the test ends. The test must use NewAlone.
func (e *Env) StopOperator() (start func()) {
	e.t.Helper()
	start = sync.OnceFunc(func() { e.ScaleOperator(OperatorReplicas) })
	e.t.Cleanup(start)
	e.ScaleOperator(0)
	return start
}

// ScaleOperator returns when the operator has so many pods, and all are ready. The test must use NewAlone.
func (e *Env) ScaleOperator(replicas int32) {
	e.t.Helper()
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: OperatorName}}
	e.Update(deployment, func() { deployment.Spec.Replicas = &replicas })
	e.Eventually("the operator to scale", func(c *assert.CollectT) {
		var pods corev1.PodList
		require.NoError(c, e.Client.List(context.Background(), &pods,
			client.InNamespace(OperatorNamespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels)))
		require.EqualValues(c, replicas, len(pods.Items), "pods") //nolint:testifylint // Len would print whole pods.
		for _, pod := range pods.Items {
			assert.True(c, Serving(&pod), "pod %s is not ready", pod.Name)
		}
	})
}

// OperatorPods waits until all of the operator's pods are ready and one leads, and returns them with the leader first.
func (e *Env) OperatorPods() []corev1.Pod {
	e.t.Helper()
	var pods corev1.PodList
	e.Eventually("the operator to have a leader", func(c *assert.CollectT) {
		var lease coordinationv1.Lease
		require.NoError(c, e.Client.Get(context.Background(), client.ObjectKey{Namespace: OperatorNamespace, Name: "memcached-operator"}, &lease))
		require.NotNil(c, lease.Spec.HolderIdentity)
		require.NoError(c, e.Client.List(context.Background(), &pods, client.InNamespace(OperatorNamespace)))
		require.False(c, slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return !Serving(&pod) }), "a pod is not ready")
		leader := slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool { return strings.HasPrefix(*lease.Spec.HolderIdentity, pod.Name+"_") })
		require.GreaterOrEqual(c, leader, 0, "the Lease names %q", *lease.Spec.HolderIdentity)
		pods.Items[0], pods.Items[leader] = pods.Items[leader], pods.Items[0]
	})
	return pods.Items
}

// OperatorLogs returns the logs of all of the operator's pods.
func OperatorLogs() (string, error) {
	return Try("kubectl", "logs", "--namespace", OperatorNamespace, "--selector", "control-plane=controller-manager", "--tail", "-1", "--ignore-errors")
}
