package harness

import (
	"slices"
	"strconv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// Images that every provider of the local cluster has.
const (
	BusyboxImage        = "docker.io/library/busybox:1.37"
	OtherMemcachedImage = "docker.io/library/memcached:1.6.44"
)

// CreateCache creates a cache and does not wait. Unless the spec says otherwise, its rollouts do not pause between members.
func (e *Env) CreateCache(name string, spec cachev1alpha1.MemcachedSpec) *cachev1alpha1.Memcached {
	e.t.Helper()
	if spec.MinReadySeconds == nil {
		spec.MinReadySeconds = new(int32(0))
	}
	cache := &cachev1alpha1.Memcached{ObjectMeta: e.Meta(name), Spec: spec}
	e.Create(cache)
	return cache
}

// UpdateCache changes a cache and does not wait.
func (e *Env) UpdateCache(name string, change func(*cachev1alpha1.Memcached)) {
	e.t.Helper()
	cache := &cachev1alpha1.Memcached{ObjectMeta: e.Meta(name)}
	e.Update(cache, func() { change(cache) })
}

// WaitCache waits until the status is that of the current spec, and check passes.
func (e *Env) WaitCache(name, what string, check func(*assert.CollectT, *cachev1alpha1.Memcached)) *cachev1alpha1.Memcached {
	e.t.Helper()
	var cache *cachev1alpha1.Memcached
	e.Eventually("cache "+name+": "+what, func(c *assert.CollectT) {
		cache = &cachev1alpha1.Memcached{}
		require.NoError(c, e.Client.Get(e.t.Context(), e.Key(name), cache))
		require.Equal(c, cache.Generation, cache.Status.ObservedGeneration, "observedGeneration")
		check(c, cache)
	})
	return cache
}

// WaitReady waits until the cache is Ready and no longer Reconciling.
// Services reach a new pod a moment later: Store and Hits allow for that.
func (e *Env) WaitReady(name string) *cachev1alpha1.Memcached {
	e.t.Helper()
	return e.WaitCache(name, "Ready", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		conditions := cache.Status.Conditions
		assert.True(c, meta.IsStatusConditionTrue(conditions, "Ready") && !meta.IsStatusConditionTrue(conditions, "Reconciling"),
			"%+v", conditions)
	})
}

// WaitCondition waits until a condition has the status, and a message that contains each of the texts.
func (e *Env) WaitCondition(name, conditionType string, status metav1.ConditionStatus, texts ...string) metav1.Condition {
	e.t.Helper()
	cache := e.WaitCache(name, conditionType+"="+string(status), func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		require.True(c, meta.IsStatusConditionPresentAndEqual(cache.Status.Conditions, conditionType, status), "%+v", cache.Status.Conditions)
		for _, text := range texts {
			assert.Contains(c, meta.FindStatusCondition(cache.Status.Conditions, conditionType).Message, text)
		}
	})
	return *meta.FindStatusCondition(cache.Status.Conditions, conditionType)
}

// CachePods selects all pods of a cache.
func (e *Env) CachePods(name string) *client.ListOptions {
	return (&client.ListOptions{}).ApplyOptions([]client.ListOption{
		client.InNamespace(e.Namespace),
		client.MatchingLabels{"app.kubernetes.io/name": "memcached", "app.kubernetes.io/instance": name},
	})
}

// Pods lists the pods of a cache that are not being deleted, in the order of their members.
func (e *Env) Pods(name string) []corev1.Pod {
	e.t.Helper()
	var list corev1.PodList
	require.NoError(e.t, e.Client.List(e.t.Context(), &list, e.CachePods(name)))
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return Member(&a) - Member(&b) })
	return pods
}

// Ended says whether a pod's containers have stopped for good.
func Ended(pod corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// PodNames is Pods, as names. A pod that replaces another has a new name.
func (e *Env) PodNames(name string) []string {
	e.t.Helper()
	var names []string
	for _, pod := range e.Pods(name) {
		names = append(names, pod.Name)
	}
	return names
}

// WaitMember waits until a member's only pod is ready. After deleting a pod, it waits for the replacement.
func (e *Env) WaitMember(name string, member int) *corev1.Pod {
	e.t.Helper()
	var pod *corev1.Pod
	e.Eventually("member "+strconv.Itoa(member)+" of "+name, func(c *assert.CollectT) {
		var list corev1.PodList
		require.NoError(c, e.Client.List(e.t.Context(), &list, e.CachePods(name)))
		pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return Member(&pod) != member })
		require.Equal(c, 1, len(pods), "pods") //nolint:testifylint // Len would print whole pods.
		pod = &pods[0]
		assert.True(c, Serving(pod), "pod %s is not ready", pod.Name)
	})
	return pod
}

// Member is the number of the member that a pod belongs to, or -1.
func Member(pod *corev1.Pod) int {
	member, err := strconv.Atoi(pod.Labels["cache.example.com/member"])
	if err != nil {
		return -1
	}
	return member
}

// Serving reports whether a pod is ready and not being deleted.
func Serving(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
