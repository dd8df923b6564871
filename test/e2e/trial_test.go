//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

// What the manual promises of a failover.
const (
	longestOutage = 10 * time.Second
	longestPause  = time.Second
	leastKept     = 0.999
)

func copiesSpec(size, copies int32) cachev1alpha1.MemcachedSpec {
	spec := routedSpec(size)
	spec.Router.Copies = copies
	return spec
}

// waitSettled waits until a routed cache is Ready, all of its members own slots, and the slots have their copies on different nodes.
func waitSettled(e *harness.Env, name string) (record slots.Record) {
	e.WaitCache(name, "settled", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		conditions := cache.Status.Conditions
		require.True(c, meta.IsStatusConditionTrue(conditions, "Ready") && !meta.IsStatusConditionTrue(conditions, "Reconciling"), "%+v", conditions)
		record = recordOfCache(c, e, name)
		require.False(c, record.FailingOver() || record.Permits || len(record.Moves) > 0, "%s", record.Marshal())
		require.Len(c, record.Members, int(*cache.Status.Size))
		for _, member := range record.Members {
			require.InDelta(c, slots.Count/len(record.Members), record.Owned(member.Ordinal).Len(), 1, "%s", record.Marshal())
		}
		if cache.Spec.Router.Copies < 2 {
			require.Empty(c, record.Replicas)
			return
		}
		require.True(c, meta.IsStatusConditionTrue(conditions, cachev1alpha1.ConditionProtected), "%+v", conditions)
		assert.Equal(c, slots.All(), copiedAcross(c, e, name, record, corev1.LabelHostname))
	})
	return record
}

// copiedAcross returns the slots whose primary and replica are on nodes that differ in a label.
func copiedAcross(t require.TestingT, e *harness.Env, name string, record slots.Record, label string) (copied slots.Set) {
	var pods corev1.PodList
	require.NoError(t, e.Client.List(context.Background(), &pods, e.CachePods(name)))
	places := map[int]string{}
	for _, pod := range pods.Items {
		if harness.Serving(&pod) {
			var node corev1.Node
			require.NoError(t, e.Client.Get(context.Background(), client.ObjectKey{Name: pod.Spec.NodeName}, &node))
			places[harness.Member(&pod)] = node.Labels[label]
		}
	}
	for primary, place := range places {
		for replica, other := range places {
			if place != other {
				copied = copied.Union(record.Owned(primary).Intersect(record.Replicated(replica)))
			}
		}
	}
	return copied
}

func routersOf(t require.TestingT, e *harness.Env, name string) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, e.Client.List(context.Background(), &pods, client.InNamespace(e.Namespace),
		client.MatchingLabels{"app.kubernetes.io/name": "memcached-router", "app.kubernetes.io/instance": name}))
	return pods.Items
}

// A stopwatch is a traffic.Stopwatch in a pod.
type stopwatch struct {
	*harness.Process
	t *testing.T
}

func startStopwatch(t *testing.T, pod *harness.Pod, config traffic.StopwatchConfig) stopwatch {
	text, err := json.Marshal(config)
	require.NoError(t, err)
	return stopwatch{pod.Start(harness.CacheClient, "stopwatch", string(text)), t}
}

func (s stopwatch) ask(line string) (timings traffic.Timings) {
	s.Send(line)
	require.NoError(s.t, json.Unmarshal([]byte(s.Line()), &timings))
	return timings
}

// awaitWrites returns when every lane has had a write acknowledged since the call, and none fails.
func (s stopwatch) awaitWrites() {
	for began := time.Now(); ; time.Sleep(250 * time.Millisecond) {
		waiting := slices.IndexFunc(s.ask("").Lanes, func(lane traffic.Lane) bool {
			return lane.Failing || len(lane.Writes) == 0 || lane.Writes[len(lane.Writes)-1].At.Before(began)
		})
		if waiting < 0 {
			return
		}
		require.Less(s.t, time.Since(began), time.Minute, "the slots of member %d take no writes", waiting)
	}
}

// A subject is a routed cache under checked traffic, whose writes are timed through a router that stays alive.
type subject struct {
	t       *testing.T
	e       *harness.Env
	name    string
	address string
	// record and pods are from before the fault, and victims are the members that it strikes.
	record  slots.Record
	pods    []corev1.Pod
	victims []int

	outside     stopwatch
	application func() traffic.Report
}

// observe waits until a cache has settled, and starts its traffic. The router on routerNode is timed, or any if that is empty.
func observe(t *testing.T, e *harness.Env, name, routerNode string) *subject {
	return observeAs(t, e, name, routerNode, waitSettled(e, name))
}

// observeAs is observe for a cache that has the given record, and need not have settled.
func observeAs(t *testing.T, e *harness.Env, name, routerNode string, record slots.Record) *subject {
	pods := slices.DeleteFunc(e.Pods(name), func(pod corev1.Pod) bool { return !record.Has(harness.Member(&pod)) })
	s := &subject{t: t, e: e, name: name, record: record, pods: pods, address: name + "." + e.Namespace + ".svc:11211"}
	s.startApplication()
	var service corev1.Service
	e.Get(name, &service)
	s.outside = startStopwatch(t, e.ClientPod(), traffic.StopwatchConfig{
		Name: "outside", Writers: []string{"outside", "inside"},
		Router: s.routerOn(routerNode), Service: service.Spec.ClusterIP + ":11211", Lanes: s.record.Owners,
	})
	s.outside.awaitWrites()
	return s
}

func (s *subject) startApplication() {
	s.application = startTraffic(s.t, s.e, "traffic-light", s.address)
}

func (s *subject) routerOn(node string) string {
	routers := routersOf(s.t, s.e, s.name)
	at := slices.IndexFunc(routers, func(pod corev1.Pod) bool { return harness.Serving(&pod) && (node == "" || pod.Spec.NodeName == node) })
	require.GreaterOrEqual(s.t, at, 0, "%s has no router on %s", s.name, node)
	return routers[at].Status.PodIP + ":11211"
}

// A trial puts several caches through one fault.
type trial []*subject

// strike causes a fault that hits the members which victim selects, and returns when it began.
func (trial trial) strike(victim func(corev1.Pod) bool, fault func()) time.Time {
	for _, s := range trial {
		s.victims = nil
		for _, pod := range s.pods {
			if victim(pod) {
				s.victims = append(s.victims, harness.Member(&pod))
			}
		}
		s.outside.ask("lap")
	}
	began := time.Now()
	fault()
	return began
}

// assertRecovery holds each cache to the manual's limits, and ends its application.
func (trial trial) assertRecovery(fault string, began time.Time) {
	// A connection that is opened at the limit has two seconds to fail.
	lasts(trial[0].e, time.Until(began.Add(longestOutage+3*time.Second)))
	for _, s := range trial {
		s.outside.awaitWrites()
	}
	for _, s := range trial {
		s.assertRecovery(fault, began)
	}
}

// pauses returns the longest wait of a write to the victims' slots, and to the others'.
func (s *subject) pauses(timings traffic.Timings) (outage, pause time.Duration) {
	for ordinal, lane := range timings.Lanes {
		if slices.Contains(s.victims, ordinal) {
			outage = max(outage, lane.Pause.Length())
		} else {
			pause = max(pause, lane.Pause.Length())
		}
	}
	return outage, pause
}

func (s *subject) assertRecovery(fault string, began time.Time) {
	t, timings := s.t, s.outside.ask("")
	report := s.application()
	outage, pause := s.pauses(timings)
	var unanswered time.Duration
	for _, at := range timings.Unanswered {
		unanswered = max(unanswered, at.Sub(began))
	}
	var readPause time.Duration
	for ordinal, lane := range timings.Lanes {
		if !slices.Contains(s.victims, ordinal) {
			readPause = max(readPause, lane.SlowestRead)
		}
	}
	wrong := slices.Concat(report.Wrong, timings.OldValues(timings))
	t.Logf("RESULT %s, %s: no writes for %.1f s, others paused %.2f s (reads %.2f s), new connections failed for %.1f s, %d wrong reads, %d of %d resting keys kept",
		fault, s.name, outage.Seconds(), pause.Seconds(), readPause.Seconds(), unanswered.Seconds(), len(wrong), report.Resting.Kept, report.Resting.Kept+report.Resting.Lost)

	assert.Empty(t, wrong, s.name)
	assert.Less(t, outage, longestOutage, "%s: the time with no writes", s.name)
	assert.Less(t, unanswered, longestOutage, "%s: new connections to the Service", s.name)
	assert.Positive(t, timings.Connections)
	assert.Less(t, readPause, longestPause, "%s: reads of the other members' keys", s.name)
	twoCopies := len(s.record.Replicas) > 0
	if twoCopies && 2*len(s.victims) >= len(s.pods) {
		// It takes a majority to give a replica up, so the survivors take no writes until the drop.
		assert.Less(t, pause, longestOutage, "%s: the pause of the other members' keys", s.name)
	} else {
		assert.Less(t, pause, longestPause, "%s: the pause of the other members' keys", s.name)
	}
	if twoCopies {
		assert.GreaterOrEqual(t, report.Resting.Share(), leastKept, "%s: resting keys kept", s.name)
		return
	}
	for _, victim := range s.victims {
		report.LostSlots = report.LostSlots.Minus(s.record.Owned(victim))
	}
	assert.True(t, report.LostSlots.Empty(), "%s lost keys of living members, in the slots %s", s.name, report.LostSlots)
}

// assertFailedOver requires the record to lack the victims, and no other member.
func (trial trial) assertFailedOver() {
	for _, s := range trial {
		require.NotEmpty(s.t, s.victims, "%s had no member there", s.name)
		record := recordOfCache(s.t, s.e, s.name)
		for _, member := range s.record.Members {
			assert.Equal(s.t, !slices.Contains(s.victims, member.Ordinal), record.Names(member.ID), "%s: is member %d still named?", s.name, member.Ordinal)
		}
	}
}

// assertReported requires the status and an Event to tell of each cache's failover.
func (trial trial) assertReported() {
	for _, s := range trial {
		cache := s.e.WaitCache(s.name, "a failover", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
			require.NotNil(c, cache.Status.LastFailover)
			require.NotNil(c, cache.Status.LastFailover.Duration)
			var events corev1.EventList
			require.NoError(c, s.e.Client.List(context.Background(), &events, client.InNamespace(s.e.Namespace),
				client.MatchingFields{"reason": cachev1alpha1.ReasonFailedOver, "involvedObject.name": s.name}))
			assert.NotEmpty(c, events.Items)
		})
		s.t.Logf("%s: %s", s.name, cache.Status.LastFailover.Message)
		assert.Contains(s.t, cache.Status.LastFailover.Members, fmt.Sprint(s.name, "-", s.victims[0]))
	}
}

// hang stops the named containers of a pod where they are.
func hang(e *harness.Env, pod corev1.Pod, containers ...string) {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if slices.Contains(containers, status.Name) {
			e.Run("hack/cluster/ctl", "hang", strings.TrimPrefix(status.ContainerID, "containerd://"))
		}
	}
}

// stopPod stops a member's pod with no word to anybody, as the death of its node would.
func stopPod(t *testing.T, e *harness.Env, pod corev1.Pod) {
	hang(e, pod, "relay", "memcached")
	// It could not end by itself within its grace period.
	t.Cleanup(func() { _ = e.Client.Delete(context.Background(), &pod, client.GracePeriodSeconds(0)) })
}

func isMember(ordinal int) func(corev1.Pod) bool {
	return func(pod corev1.Pod) bool { return harness.Member(&pod) == ordinal }
}
