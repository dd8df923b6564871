package controller

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/memcached-operator/internal/contract/naming"
)

// A slimmer makes objects small before an informer stores them. It drops what the operator never reads, and has
// equal parts share their memory, as a cache's twenty objects can for most of their labels. Nobody may change an informer's objects.
type slimmer struct {
	words  pool[string]
	maps   pool[map[string]string]
	owners pool[[]metav1.OwnerReference]
	fields pool[*metav1.FieldsV1]
	specs  pool[corev1.PodSpec]
}

func newSlimmer() *slimmer {
	s := &slimmer{}
	s.words.room, s.maps.room, s.owners.room, s.fields.room, s.specs.room = 4096, 16384, 8192, 256, 256
	return s
}

func (s *slimmer) slim(item any) (any, error) {
	switch o := item.(type) {
	case *corev1.Pod:
		o.Spec, o.Annotations = corev1.PodSpec{NodeName: s.word(o.Spec.NodeName)}, s.shared(o.Annotations)
		s.slimContainers(o.Status.InitContainerStatuses)
		s.slimContainers(o.Status.ContainerStatuses)
	case *appsv1.Deployment:
		// A message about a quota needs only the containers' names and resources.
		pod := &o.Spec.Template
		pod.Spec = s.specs.share(corev1.PodSpec{InitContainers: resourcesOf(pod.Spec.InitContainers), Containers: resourcesOf(pod.Spec.Containers)})
		pod.Labels, pod.Annotations = s.shared(pod.Labels), s.shared(pod.Annotations)
		if o.Spec.Selector != nil {
			o.Spec.Selector.MatchLabels = s.shared(o.Spec.Selector.MatchLabels)
		}
	case *corev1.Service:
		o.Spec.Selector = s.shared(o.Spec.Selector)
	}
	if object, is := item.(metav1.Object); is {
		s.slimMeta(object)
	}
	return item, nil
}

func (s *slimmer) slimMeta(object metav1.Object) {
	object.SetLabels(s.shared(object.GetLabels()))
	object.SetOwnerReferences(s.owners.share(object.GetOwnerReferences()))
	var ours []metav1.ManagedFieldsEntry
	for _, entry := range object.GetManagedFields() {
		if entry.Manager == naming.Operator {
			entry.Manager, entry.FieldsV1 = naming.Operator, s.fields.share(entry.FieldsV1)
			ours = append(ours, entry)
		}
	}
	object.SetManagedFields(ours)
}

func (s *slimmer) slimContainers(statuses []corev1.ContainerStatus) {
	for i, c := range statuses {
		statuses[i] = corev1.ContainerStatus{
			Name: s.word(c.Name), Image: s.word(c.Image), Ready: c.Ready, Started: c.Started,
			State: c.State, LastTerminationState: c.LastTerminationState, RestartCount: c.RestartCount,
		}
	}
}

func resourcesOf(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i, c := range containers {
		containers[i] = corev1.Container{Name: c.Name, Resources: c.Resources}
	}
	return containers
}

func (s *slimmer) word(text string) string { return s.words.share(text) }

func (s *slimmer) shared(entries map[string]string) map[string]string {
	if len(entries) == 0 {
		return entries
	}
	return s.maps.shareAs(entries, func() map[string]string {
		small := make(map[string]string, len(entries))
		for key, value := range entries {
			small[s.word(key)] = s.word(value)
		}
		return small
	})
}

// A pool has the values that were seen lately. It starts again when it is full, so it keeps few that nothing else needs.
type pool[T any] struct {
	room int

	mu    sync.Mutex // mu guards known.
	known map[[sha256.Size]byte]T
}

// share returns an equal value, which is the same one each time for as long as the pool has it.
func (p *pool[T]) share(value T) T { return p.shareAs(value, func() T { return value }) }

// shareAs is share, and has first make the value to keep.
func (p *pool[T]) shareAs(value T, first func() T) T {
	text, err := json.Marshal(value)
	if err != nil {
		return value
	}
	key := sha256.Sum256(text)
	p.mu.Lock()
	defer p.mu.Unlock()
	if known, found := p.known[key]; found {
		return known
	}
	if len(p.known) == 0 || len(p.known) >= p.room {
		p.known = map[[sha256.Size]byte]T{}
	}
	p.known[key] = first()
	return p.known[key]
}
