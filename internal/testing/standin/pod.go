package standin

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/operator/resource"
)

var (
	// subnet keeps apart the addresses of processes that run at once.
	subnet    = byte(16 + rand.IntN(200))
	addresses atomic.Uint32
)

func nextAddress() netip.Addr {
	n := addresses.Add(1)
	return netip.AddrFrom4([4]byte{127, subnet, byte(n >> 8), byte(n)})
}

// A Cache is the pods of one routed cache.
type Cache struct {
	Routers []*corev1.Pod
	// Members and Relays are by ordinal.
	Members []*corev1.Pod
	Relays  []*Relay

	routers []*http.Server
}

// Start gives each Deployment of a cache its pods, all ready. The members hear every router.
func Start(ctx context.Context, c client.Client, cache *cachev1alpha1.Memcached) (*Cache, error) {
	pods := &Cache{}
	for range cache.Routers() {
		address := nextAddress()
		server, err := serve(address, http.NewServeMux())
		if err != nil {
			return pods, err
		}
		pods.routers = append(pods.routers, server)
		pod, err := startPod(ctx, c, cache.Namespace, resource.RouterName(cache), address)
		if err != nil {
			return pods, err
		}
		pods.Routers = append(pods.Routers, pod)
	}
	pods.Members, pods.Relays = make([]*corev1.Pod, *cache.Spec.Size), make([]*Relay, *cache.Spec.Size)
	for ordinal := range pods.Members {
		if err := pods.StartMember(ctx, c, cache, ordinal); err != nil {
			return pods, err
		}
	}
	return pods, nil
}

// StartMember gives a member a new pod and relay, and leaves its old ones to the caller.
func (p *Cache) StartMember(ctx context.Context, c client.Client, cache *cachev1alpha1.Memcached, ordinal int) error {
	var secret corev1.Secret
	if err := c.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: resource.HandoverKeyName(cache)}, &secret); err != nil {
		return err
	}
	relay, err := StartRelay(nextAddress(), ordinal, resource.HandoverKeyOf(&secret))
	if err != nil {
		return err
	}
	relay.Change(func(says *report.Membership) { says.Routers = AddressesOf(p.Routers...) })
	p.Relays[ordinal] = relay
	p.Members[ordinal], err = startPod(ctx, c, cache.Namespace, naming.MemberName(cache.Name, ordinal), relay.Address)
	return err
}

// Close ends the routers and the relays.
func (p *Cache) Close() {
	for _, router := range p.routers {
		_ = router.Close()
	}
	for _, relay := range p.Relays {
		if relay != nil {
			relay.Close()
		}
	}
}

// AddressesOf gives each pod's address.
func AddressesOf(pods ...*corev1.Pod) (all []netip.Addr) {
	for _, pod := range pods {
		all = append(all, netip.MustParseAddr(pod.Status.PodIP))
	}
	return all
}

func startPod(ctx context.Context, c client.Client, namespace, deployment string, address netip.Addr) (*corev1.Pod, error) {
	var d appsv1.Deployment
	if err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: deployment}, &d); err != nil {
		return nil, err
	}
	pod := &corev1.Pod{ObjectMeta: d.Spec.Template.ObjectMeta, Spec: d.Spec.Template.Spec}
	pod.Namespace, pod.GenerateName = namespace, deployment+"-"
	if err := c.Create(ctx, pod); err != nil {
		return nil, err
	}
	pod.Status = runningStatus(pod.Spec, address)
	if err := c.Status().Update(ctx, pod); err != nil {
		return nil, err
	}
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d,"conditions":[{"type":"Available","status":"True","lastTransitionTime":%q}]}}`,
		d.Generation, metav1.Now().UTC().Format(time.RFC3339))
	return pod, c.Status().Patch(ctx, &d, client.RawPatch(types.MergePatchType, patch))
}

// runningStatus is as long as a kubelet's, since the operator keeps it in memory.
func runningStatus(spec corev1.PodSpec, address netip.Addr) corev1.PodStatus {
	now := metav1.Now()
	status := corev1.PodStatus{Phase: corev1.PodRunning, PodIP: address.String(), PodIPs: []corev1.PodIP{{IP: address.String()}}, StartTime: &now}
	for _, kind := range []corev1.PodConditionType{
		corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady, corev1.PodScheduled,
	} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: now})
	}
	running := func(containers []corev1.Container) (all []corev1.ContainerStatus) {
		for _, c := range containers {
			digest := fmt.Sprintf("%064x", rand.Uint64())
			one := corev1.ContainerStatus{
				Name: c.Name, Image: c.Image, ImageID: c.Image + "@sha256:" + digest, ContainerID: "containerd://" + digest, Ready: true, Started: new(true),
				State:     corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
				Resources: &c.Resources, AllocatedResources: c.Resources.Requests,
			}
			for _, mount := range c.VolumeMounts {
				one.VolumeMounts = append(one.VolumeMounts, corev1.VolumeMountStatus{Name: mount.Name, MountPath: mount.MountPath})
			}
			all = append(all, one)
		}
		return all
	}
	status.InitContainerStatuses, status.ContainerStatuses = running(spec.InitContainers), running(spec.Containers)
	return status
}
