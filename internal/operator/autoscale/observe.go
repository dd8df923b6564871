package autoscale

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/operator/autoscale/decision"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
)

const (
	// failuresTolerated is how many readings in a row may fail before the condition says so.
	failuresTolerated = 3
	// copyStartsWithin is how long after memcached's start a handover has begun, at the latest.
	copyStartsWithin = time.Minute
	readersPerCache  = 16
)

// A memo is what is remembered of one cache. Losing it only delays the next step.
type memo struct {
	// readySince is when the cache last turned Ready. A resize has ended by then, and so has a
	// failover with its rejoin, whose evictions say nothing of the load.
	readySince time.Time
	pods       map[types.UID]decision.History
	failures   int
}

// observe reads the counters of a cache at rest, and returns its next memo.
func (r *reconciler) observe(ctx context.Context, cache *cachev1alpha1.Memcached, last memo) (observation, memo, error) {
	s, ready := scaleOf(cache), meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionReady)
	if cache.Spec.Paused || ready == nil || ready.Status != metav1.ConditionTrue && !s.copiesHeld || ready.ObservedGeneration != cache.Generation {
		return observation{}, memo{}, nil
	}
	pods, err := memberPods(ctx, r.client, cache)
	// The informer of pods may be behind that of caches.
	if err != nil || int64(len(pods)) != s.members || int64(cache.Status.Members) != s.members {
		return observation{}, memo{}, err
	}
	if !last.readySince.Equal(ready.LastTransitionTime.Time) {
		last = memo{readySince: ready.LastTransitionTime.Time}
	}
	readings, err := r.readAll(ctx, pods)
	if err != nil {
		return failed(ctx, last, err)
	}

	seen := observation{fit: fitOf(readings, s)}
	replacing := !s.inMembers && cache.Status.Autoscaling != nil && cache.Status.Autoscaling.Previous != nil
	now, next := r.now(), memo{readySince: last.readySince, pods: map[types.UID]decision.History{}}
	for i, reading := range readings {
		// The limit tells an old pod from a new one only during a step. Later a client may have changed it, with cache_memlimit.
		if reading.status.Outcome == report.Pending || replacing && reading.counters.LimitBytes != s.mebibytes*mebibyte {
			return observation{}, memo{}, nil
		}
		history, known := last.pods[pods[i].UID]
		if known {
			history = history.With(s.Policy, now, reading.counters)
		} else {
			history = decision.NewHistory(now, reading.copied(now, last.readySince), reading.counters)
		}
		next.pods[pods[i].UID], seen.members = history, append(seen.members, history)
	}
	if wanted := s.decide(seen).Amount; wanted > s.current() {
		seen.limit, err = r.readQuotas(ctx, cache, wanted)
	}
	return seen, next, err
}

// copied is the latest time at which a handover or a resize may have stored items in this pod.
// It need not be known exactly, but a restarted operator should not take it for the present.
func (r reading) copied(now, readySince time.Time) time.Time {
	started := now.Add(-time.Duration(r.counters.UptimeSeconds) * time.Second)
	handedOver := started.Add(copyStartsWithin + time.Duration(r.status.Seconds*float64(time.Second)))
	if handedOver.After(now) {
		handedOver = now
	}
	if readySince.After(handedOver) {
		return readySince
	}
	return handedOver
}

func failed(ctx context.Context, last memo, err error) (seen observation, _ memo, _ error) {
	last.failures++
	if last.failures > failuresTolerated {
		seen.unreadable = fmt.Sprintf("the operator cannot read every member's counters: let it reach port %d of the cache's pods, and see its log", naming.RelayStatusPort)
	}
	if last.failures == failuresTolerated+1 {
		log.FromContext(ctx).Error(err, "reading counters")
	}
	return seen, last, nil
}

func memberPods(ctx context.Context, from client.Reader, cache *cachev1alpha1.Memcached) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := from.List(ctx, &pods, client.InNamespace(cache.Namespace), client.MatchingLabels(resource.Labels(cache)), client.UnsafeDisableDeepCopy)
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.Labels[naming.MemberLabel] == "" || pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning
	}), err
}

func (r *reconciler) readAll(ctx context.Context, pods []corev1.Pod) ([]reading, error) {
	readings := make([]reading, len(pods))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readersPerCache)
	for i := range pods {
		group.Go(func() (err error) {
			readings[i], err = r.read(ctx, pods[i].Status.PodIP)
			if err != nil {
				return fmt.Errorf("pod %s: %w", pods[i].Name, err)
			}
			return nil
		})
	}
	return readings, group.Wait()
}

// readTimeout bounds the two requests of a reading.
const readTimeout = 6 * time.Second

// A reading is what one member's relay says.
type reading struct {
	status   report.Status
	counters stats.Counters
}

func readRelay(ctx context.Context, podIP string) (r reading, err error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	r.status, r.counters, err = probe.ReadCounters(ctx, net.JoinHostPort(podIP, strconv.Itoa(naming.RelayStatusPort)))
	return r, err
}
