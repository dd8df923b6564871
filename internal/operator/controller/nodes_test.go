package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/operator/probe"
)

const (
	// badImage is one that the nodes cannot pull.
	badImage = "memcached:1.6.999"
	// startUp leaves a faulty operator time to take down a second member.
	startUp = 50 * time.Millisecond
)

// nodes stands in for the Deployment controller and the kubelets, which a bare
// API server lacks. The tests under test/e2e have the real ones.
type nodes struct {
	t         *testing.T
	namespace string
	started   chan *corev1.Pod

	// mu guards all that follows.
	mu      sync.Mutex
	members map[string]*running
	// starts counts each member's pods so far.
	starts map[string]int
	// replaced lists the members in the order in which their templates changed.
	replaced []string
	// used is the strategy of each of those replacements.
	used []string
	// overlaps are the times at which a serving member was replaced while another was down.
	overlaps []string
	// answers are those of the pods that do not simply take writes, by address.
	answers   map[string]func() (report.Status, error)
	addresses int
	// leases has what each pod was last told about its lease, by address.
	leases  map[string]probe.Lease
	relays  relays
	routers []*corev1.Pod
}

type running struct {
	deployment *appsv1.Deployment
	pods       []*corev1.Pod // The newest is last.
	// upAt is the etcd revision from which the newest pod is ready, or 0.
	upAt int
}

func runNodes(t *testing.T, namespace string) *nodes {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	events, err := env.Client.Watch(ctx, &appsv1.DeploymentList{}, client.InNamespace(namespace),
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	require.NoError(t, err)
	n := &nodes{t: t, namespace: namespace, relays: relays{byOrdinal: map[int]*relay{}},
		started: make(chan *corev1.Pod, 1024), members: map[string]*running{}, starts: map[string]int{},
		answers: map[string]func() (report.Status, error){}, leases: map[string]probe.Lease{}}
	var loop sync.WaitGroup
	loop.Go(func() {
		for ctx.Err() == nil {
			var err error
			select {
			case pod := <-n.started:
				err = n.start(ctx, pod)
			case event, open := <-events.ResultChan():
				if deployment, is := event.Object.(*appsv1.Deployment); is {
					err = n.follow(ctx, event.Type, deployment)
				} else {
					err = fmt.Errorf("the watch broke (open: %t): %v", open, event.Object)
				}
			}
			if ctx.Err() == nil && !assert.NoError(t, client.IgnoreNotFound(err), "running pods") {
				return
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		loop.Wait()
		assert.Empty(t, n.overlaps, "the operator took down a second member")
	})
	return n
}

func (n *nodes) follow(ctx context.Context, change watch.EventType, d *appsv1.Deployment) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	m := n.members[d.Name]
	switch {
	case d.Name == "cache-router":
		return n.followRouters(ctx, change, d)
	case change == watch.Deleted:
		delete(n.members, d.Name)
		return m.keep(ctx, 0)
	case m == nil:
		m = &running{}
		n.members[d.Name] = m
	case equality.Semantic.DeepEqual(m.deployment.Spec.Template, d.Spec.Template):
		m.deployment = d
		if d.Status.ObservedGeneration == d.Generation {
			return nil
		}
		return m.report(ctx)
	default:
		n.replaced, n.used = append(n.replaced, d.Name), append(n.used, string(d.Spec.Strategy.Type))
		for name, other := range n.members {
			if at := revisionOf(d); other != m && m.upAt != 0 && other.down(at) {
				n.overlaps = append(n.overlaps, fmt.Sprintf("%s while %s was down, after %v", d.Name, name, n.replaced))
			}
		}
	}

	m.deployment, m.upAt = d, 0
	// A rolling update keeps the pod that serves.
	if d.Spec.Strategy.RollingUpdate == nil {
		if err := m.keep(ctx, 0); err != nil {
			return err
		}
	}
	n.starts[d.Name]++
	pod := &corev1.Pod{ObjectMeta: *d.Spec.Template.ObjectMeta.DeepCopy(), Spec: *d.Spec.Template.Spec.DeepCopy()}
	pod.Namespace, pod.Name = d.Namespace, d.Name+"-pod"+strconv.Itoa(n.starts[d.Name])
	if err := env.Client.Create(ctx, pod); err != nil {
		return err
	}
	m.pods = append(m.pods, pod)
	time.AfterFunc(startUp, func() { n.started <- pod })
	return m.report(ctx)
}

// down says whether a member that existed at an etcd revision had no settled pod then.
func (m *running) down(at int) bool { return m.upAt == 0 || m.upAt > at }

func (n *nodes) start(ctx context.Context, pod *corev1.Pod) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	m := n.members[pod.Spec.Hostname]
	if m == nil || m.pods[len(m.pods)-1] != pod {
		return nil
	}
	ready := corev1.ConditionTrue
	n.addresses++
	// Nothing connects to these addresses: ask answers for them.
	pod.Status.Phase, pod.Status.PodIP = corev1.PodRunning, fmt.Sprintf("127.1.%d.%d", n.addresses/256, n.addresses%256)
	for _, c := range pod.Spec.Containers {
		status := corev1.ContainerStatus{Name: c.Name, Image: c.Image, Ready: !strings.HasSuffix(c.Image, badImage)}
		if !status.Ready {
			ready, status.State.Waiting = corev1.ConditionFalse, &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}
		}
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, status)
	}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Now()}}
	if err := env.Client.Status().Update(ctx, pod); err != nil || ready == corev1.ConditionFalse {
		return err
	}
	m.upAt = revisionOf(pod)
	n.relays.started(pod)
	if err := m.keep(ctx, 1); err != nil {
		return err
	}
	return m.report(ctx)
}

// keep deletes all pods but the newest count.
func (m *running) keep(ctx context.Context, count int) error {
	for ; len(m.pods) > count; m.pods = m.pods[1:] {
		if err := env.Client.Delete(ctx, m.pods[0]); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

func (m *running) report(ctx context.Context) error {
	available := corev1.ConditionFalse
	if m.upAt != 0 || len(m.pods) > 1 {
		available = corev1.ConditionTrue
	}
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d,"conditions":[{"type":"Available","status":%q,"lastTransitionTime":%q}]}}`,
		m.deployment.Generation, available, time.Now().UTC().Format(time.RFC3339))
	return env.Client.Status().Patch(ctx, m.deployment.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
}

// ask stands in for the pods' relays and memcached servers.
func (n *nodes) ask(_ context.Context, target probe.Target) (report.Status, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	host, _, _ := strings.Cut(target.Address, ":")
	n.leases[host] = target.Lease
	ordinal, routed := n.relays.at(target)
	switch answer := n.answers[host]; {
	case answer != nil:
		return answer()
	case routed != nil && routed.dead:
		return report.Status{}, probe.ErrHung
	case routed != nil:
		return n.relays.report(ordinal, routed), nil
	case target.Relay:
		return report.Status{Outcome: report.First}, nil
	}
	return report.Status{}, nil
}

func (n *nodes) answer(pod *corev1.Pod, status report.Status, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.answers[pod.Status.PodIP] = func() (report.Status, error) { return status, err }
}

// podsStarted gives the number of pods that each member has had.
func (n *nodes) podsStarted() map[string]int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return maps.Clone(n.starts)
}

func (n *nodes) replacements() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.replaced, " ")
}

func (n *nodes) strategies() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.used)
}

// revisionOf orders changes across kinds, which one etcd numbers from one counter.
func revisionOf(o client.Object) int {
	revision, _ := strconv.Atoi(o.GetResourceVersion())
	return revision
}
