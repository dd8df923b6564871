package traffic

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

const (
	cacheIndex      = "cache"
	readersPerCache = 16
)

var podKind = &corev1.Pod{}

func cacheOf(pod client.Object) []string { return []string{pod.GetLabels()[naming.InstanceLabel]} }

// An asking is one source, and how to read it.
type asking struct {
	figures.Source
	target target
}

// sample reads a cache's pods, and keeps the readings for the next time.
func (r *reconciler) sample(ctx context.Context, cache *cachev1alpha1.Memcached, m *memo) (figures.Sample, error) {
	var pods corev1.PodList
	if err := r.client.List(ctx, &pods, client.InNamespace(cache.Namespace), client.MatchingFields{cacheIndex: cache.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return figures.Sample{}, err
	}
	members, routers := askings(cache, pods.Items)
	now := r.now()
	sample := figures.Sample{Routers: r.askAll(ctx, m, routers), Took: now.Sub(m.readAt), End: now}
	if figures.Idle(m.traffic) && len(routers) > 0 && !slices.ContainsFunc(sample.Routers, mayBeBusy) {
		// No request has passed a router, so an idle cache costs nothing for each member.
		for i := range members {
			members[i].After = m.readings[members[i].Pod]
		}
	}
	sample.Members = r.askAll(ctx, m, members)

	m.readAt, m.readings = now, map[string]*figures.Reading{}
	for _, source := range slices.Concat(sample.Members, sample.Routers) {
		m.readings[source.Pod] = source.After
	}
	return sample, nil
}

func mayBeBusy(router figures.Source) bool {
	if router.Before == nil || router.After == nil {
		return true
	}
	was, is := router.Before.Vitals, router.After.Vitals
	return is.Errors == nil || is.Flushes.Count != was.Flushes.Count || !maps.Equal(is.Members, was.Members)
}

// askAll reads those that have neither a reading nor an error yet.
func (r *reconciler) askAll(ctx context.Context, m *memo, all []asking) []figures.Source {
	sources := make([]figures.Source, len(all))
	var group errgroup.Group
	group.SetLimit(readersPerCache)
	for i, a := range all {
		sources[i] = a.Source
		if a.After != nil || a.Error != "" {
			continue
		}
		group.Go(func() error {
			s := &sources[i]
			switch reading, err := r.read(ctx, a.target); {
			case errors.Is(err, errFull):
				s.Error, s.Full = err.Error(), true
			case err != nil:
				// The error may quote whatever answers at the pod's address, so it is not for the status.
				s.Error = "the operator gets no figures from its pod"
			default:
				reading.Time = r.now()
				s.Before, s.After = m.baseline(s.Pod, &reading), &reading
			}
			return nil
		})
	}
	_ = group.Wait()
	return sources
}

// askings has each member's newest pod that is ready, or else its newest, and every router.
func askings(cache *cachev1alpha1.Memcached, pods []corev1.Pod) (members, routers []asking) {
	slices.SortFunc(pods, func(a, b corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
	isRouter, serving := labels.SelectorFromValidatedSet(naming.RouterLabels(cache.Name)), map[int]rollout.Pod{}
	for i := range pods {
		pod := rollout.Pod{Pod: &pods[i]}
		ordinal, err := strconv.Atoi(pod.Labels[naming.MemberLabel])
		switch older, has := serving[ordinal]; {
		case pod.Status.Phase != corev1.PodRunning || pod.Status.PodIP == "":
		case isRouter.Matches(labels.Set(pod.Labels)):
			routers = append(routers, asking{figures.Source{Name: pod.Name, Pod: pod.Name}, target{statusAddress(pod), router}})
		case err == nil && (!has || pod.Ready() || !older.Ready()):
			serving[ordinal] = pod
		}
	}
	for ordinal := range max(int(*cache.Spec.Size), int(cache.Status.Members)) {
		member := asking{Source: figures.Source{Name: naming.MemberName(cache.Name, ordinal), Error: "it has no running pod"}}
		if pod, has := serving[ordinal]; has {
			member.Pod = pod.Name
			member.target, member.Error = memberTarget(cache, pod)
		}
		members = append(members, member)
	}
	return members, routers
}

func memberTarget(cache *cachev1alpha1.Memcached, pod rollout.Pod) (_ target, whyNot string) {
	switch {
	case pod.Container(resource.RelayContainer) != nil:
		return target{statusAddress(pod), relay}, ""
	case cache.Spec.NetworkPolicy != nil:
		return target{}, "spec.networkPolicy keeps the operator from a memcached with no relay"
	}
	return target{net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(cache.Spec.ContainerPort))), memcached}, ""
}

func statusAddress(pod rollout.Pod) string {
	return net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(naming.RelayStatusPort))
}
