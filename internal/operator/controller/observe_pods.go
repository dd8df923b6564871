package controller

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// addPods gives the members their pods, each with its latest answer, or a new one if afresh is set.
// Behind routers it asks the pods of removed members too, since they may still serve slots.
func (r *reconciler) addPods(ctx context.Context, state *rollout.State, pods []corev1.Pod, afresh bool) {
	cache := state.Cache
	state.Departing = nil
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	targets, running := map[types.UID]probe.Pod{}, map[int][]rollout.Pod{}
	for i := range pods {
		pod := rollout.Pod{Pod: &pods[i]}
		ordinal, is := ordinalOf(pod)
		departing := ordinal >= len(state.Members)
		switch target, askable := targetOf(cache, pod); {
		case !is, pod.Ended() && departing:
			continue
		case pod.Ended():
			state.Members[ordinal].Ended = append(state.Members[ordinal].Ended, pod)
			continue
		case pod.Status.PodIP == "", departing && !cache.Spec.Routed():
		case askable:
			target.Lease = r.leaseOf(state, ordinal, pod)
			receiving := !state.Routing.Record.Arriving(ordinal).Empty()
			targets[pod.UID] = probe.Pod{Target: target, Ready: pod.Ready(), Terminating: pod.Terminating(), Receiving: receiving}
		default:
			pod.Contact = rollout.OutOfReach
		}
		running[ordinal] = append(running[ordinal], pod)
	}
	answers := r.pods.Read(ctx, client.ObjectKeyFromObject(cache), targets, afresh)
	for _, ordinal := range slices.Sorted(maps.Keys(running)) {
		own := running[ordinal]
		for i, pod := range own {
			if answer, asked := answers[pod.UID]; asked {
				own[i].Answer = answer
			}
		}
		if ordinal < len(state.Members) {
			state.Members[ordinal].Pods = own
		} else {
			state.Departing = append(state.Departing, rollout.Member{Ordinal: ordinal, Pods: own})
		}
	}
}

func routerPods(cache *cachev1alpha1.Memcached, pods []corev1.Pod) (routers []rollout.Pod) {
	selector := labels.SelectorFromValidatedSet(naming.RouterLabels(cache.Name))
	for i := range pods {
		if pod := (rollout.Pod{Pod: &pods[i]}); selector.Matches(labels.Set(pod.Labels)) && !pod.Ended() {
			routers = append(routers, pod)
		}
	}
	return routers
}

// targetOf says how to ask a pod. A memcached with no relay has only its clients' port,
// which spec.networkPolicy does not open to the operator.
func targetOf(cache *cachev1alpha1.Memcached, pod rollout.Pod) (target probe.Target, askable bool) {
	port := int(cache.Spec.ContainerPort)
	target.Relay = pod.Container(resource.RelayContainer) != nil
	if target.Relay {
		port = naming.RelayStatusPort
	}
	target.Address = net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(port))
	return target, target.Relay || cache.Spec.NetworkPolicy == nil
}

// leaseOf says how to renew a pod's lease. It is zero if the pod has none, or gets it from the other members, or that has been withdrawn.
func (r *reconciler) leaseOf(state *rollout.State, ordinal int, pod rollout.Pod) probe.Lease {
	address, err := netip.ParseAddr(pod.Status.PodIP)
	record := state.Routing.Record
	fromMembers := record.Format > slots.FormatOfPermits && !record.Permits
	if err != nil || fromMembers || pod.Labels[resource.LeaseLabel] != "true" {
		return probe.Lease{}
	}
	alone := ordinal < len(state.Members) && r.holders.alone(pod.Pod, state.Members[ordinal].Deployment, time.Now())
	return probe.Lease{HandoverKey: string(r.keys.of(state.Cache)), Pod: address, Alone: alone}
}
