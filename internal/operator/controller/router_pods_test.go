package controller

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// scaleRouters does what a HorizontalPodAutoscaler does.
func (f *fixture) scaleRouters(replicas int32) {
	f.t.Helper()
	scale := &autoscalingv1.Scale{ObjectMeta: f.meta("cache-router"), Spec: autoscalingv1.ScaleSpec{Replicas: replicas}}
	require.NoError(f.t, env.Client.SubResource("scale").Update(f.t.Context(), &appsv1.Deployment{ObjectMeta: scale.ObjectMeta}, client.WithSubResourceBody(scale)))
}

func (f *fixture) waitRouters(want int32) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		assert.Equal(t, &cachev1alpha1.RouterStatus{Replicas: want, ReadyReplicas: want, Size: 1, Copies: 1, Capacity: "64Mi"}, f.cache().Status.Router)
	})
	f.waitReady()
	assert.Equal(f.t, want, *get[appsv1.Deployment](f, "cache-router").Spec.Replicas)
}

func TestRoutersFollowTheirAutoscaler(t *testing.T) {
	t.Parallel()
	f := ready(t, "router: {enabled: true, replicas: 1}")

	f.scaleRouters(3)
	f.waitRouters(3)
	assert.Contains(t, f.names(), "PodDisruptionBudget/cache-router")
	f.assertIdleAfterRestart()
	assert.Equal(t, 3, f.nodes.podsStarted()["cache-router"])

	f.set("router: {enabled: true, replicas: 1}, maxConnections: 100")
	f.waitRouters(3)
	f.set("router: {enabled: true, replicas: 2}, maxConnections: 100")
	f.waitRouters(2)

	f.scaleRouters(0)
	f.waitEvent(cachev1alpha1.ReasonScaledDirectly, "cache-router was scaled to 0")
	f.waitRouters(1)
	assert.NotContains(t, f.names(), "PodDisruptionBudget/cache-router")
}

func TestRouterThatIsKilledAndBackAtOnceIsReported(t *testing.T) {
	t.Parallel()
	f := ready(t, "router: {enabled: true, replicas: 1}")

	pod := get[corev1.Pod](f, "cache-router-pod1")
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "router", Ready: true, RestartCount: 1,
		LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "OOMKilled", ExitCode: 137, FinishedAt: metav1.Now()}},
	}}
	require.NoError(t, env.Client.Status().Update(t.Context(), pod))

	f.waitEvent(cachev1alpha1.ReasonOutOfMemory, "pod cache-router-pod1 was killed at its memory limit: raise that in spec.router.resources")
	assert.Len(t, f.cache().Status.Crashes, 1)
	f.assertIdleAfterRestart()
}
