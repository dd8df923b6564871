//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/plugin"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

const (
	// usualKeys fill about two thirds of two members of 16Mi.
	usualKeys = 280
	// phaseTimeout covers several steps, each of which replaces pods or moves slots.
	phaseTimeout = 15 * time.Minute
	floorBytes   = 2 * 16 << 20
)

// An autoscaled is a cache named "cache" of two members of 16Mi, under an application's load.
type autoscaled struct {
	*harness.Env
	t           *testing.T
	application *harness.Process
	keys        int
	// hot adds up the reads of hot keys.
	hot traffic.Keys
}

// slow leaves a test to its own make target.
func slow(t *testing.T) {
	if os.Getenv("E2E_AUTOSCALING") == "" {
		t.Skip("NOT RUN: this takes many minutes. Use make test-e2e-autoscaling")
	}
}

// growing is the spec of a cache that grows in field, which is "size" or "memory", to so many times its floor.
func growing(field string, times float64) cachev1alpha1.MemcachedSpec {
	spec := cachev1alpha1.MemcachedSpec{
		Size: new(int32(2)), Memory: new(resource.MustParse("16Mi")),
		Autoscaling: &cachev1alpha1.Autoscaling{RetentionSeconds: 30, ScaleDownDelaySeconds: 20},
	}
	if field == "size" {
		spec.Router, spec.Autoscaling.MaxSize = &cachev1alpha1.Router{Enabled: true, ScaleInPolicy: cachev1alpha1.ScaleInEvict}, new(int32(2*times))
	} else {
		spec.WarmHandover, spec.Autoscaling.MaxMemory = warmHandover(), resource.NewQuantity(int64(16*times)<<20, resource.BinarySI)
	}
	return spec
}

// cramped has room for one step, and an aim that it falls short of even where a busy machine slows the load.
func cramped(field string) cachev1alpha1.MemcachedSpec {
	spec := growing(field, 1.5)
	spec.Autoscaling.RetentionSeconds = 60
	return spec
}

func startAutoscaled(t *testing.T, e *harness.Env, spec cachev1alpha1.MemcachedSpec) *autoscaled {
	a := &autoscaled{Env: e, t: t, keys: usualKeys}
	a.CreateCache("cache", spec)
	pod := a.StartPod("application")
	a.application = pod.Start(append([]string{pod.Install("test/e2e/autoscaleload")}, a.WaitReady("cache").Status.Endpoints...)...)
	a.felt()
	a.until("the cache has filled", func(s plugin.Status, _ traffic.Report) bool { return s.Total.Items > usualKeys*9/10 })
	return a
}

func (a *autoscaled) checkHotKeys() {
	a.t.Logf("reads of hot keys: %+v", a.hot)
	assert.Positive(a.t, a.hot.Kept)
	assert.Zero(a.t, a.hot.Lost, "reads of hot keys that missed")
}

// felt is what the application has felt since the last call. From now on, it uses a.keys.
func (a *autoscaled) felt() (report traffic.Report) {
	a.application.Send(strconv.Itoa(a.keys))
	require.NoError(a.t, json.Unmarshal([]byte(a.application.Line()), &report))
	assert.Empty(a.t, report.Wrong)
	a.hot.Kept, a.hot.Lost = a.hot.Kept+report.Busy.Kept, a.hot.Lost+report.Busy.Lost
	return report
}

// until follows the cache with the plugin, and logs what that shows at each change. It gives the reads of the whole time.
func (a *autoscaled) until(what string, reached func(plugin.Status, traffic.Report) bool) (all traffic.Report) {
	a.t.Helper()
	for began, last := time.Now(), ""; ; {
		s, felt := pluginJSON[plugin.Status](a.t, a.Env, "status", "cache", "--sample", "3s"), a.felt()
		all.Reads, all.Hits, all.Errors = all.Reads+felt.Reads, all.Hits+felt.Hits, all.Errors+felt.Errors
		if now := strconv.Itoa(int(s.Size)) + " of " + s.Memory + ", " + s.State; now != last {
			last = now
			a.t.Logf("%4.0f s: %s, hit rate %.1f%%. %s", time.Since(began).Seconds(), now, 100*felt.HitRate(), s.Advice)
		}
		if s.State == cachev1alpha1.ReasonReady && s.Total != nil && reached(s, felt) {
			a.t.Logf("%s after %.0f s, with %d failed requests:\n%s", what, time.Since(began).Seconds(), all.Errors, runPlugin(a.t, a.Env, "status", "cache"))
			return all
		}
		require.Less(a.t, time.Since(began), phaseTimeout, "waiting until %s: %+v", what, s)
	}
}

func (a *autoscaled) events(reason string) string {
	return a.Kubectl("get", "events", "--field-selector", "reason="+reason, "--output", `jsonpath={range .items[*]}{.message}{"\n"}{end}`)
}

func (a *autoscaled) awaitAdvice(words string) {
	a.t.Helper()
	a.until("it says: "+words, func(s plugin.Status, _ traffic.Report) bool {
		return slices.ContainsFunc(s.Findings, func(f cachev1alpha1.Finding) bool { return strings.Contains(f.Message, words) })
	})
}

// reachCeiling gives a cramped cache far more keys than it can ever hold.
func (a *autoscaled) reachCeiling(field string) {
	a.keys = 10 * usualKeys
	a.awaitAdvice(field + " is at its ceiling")
	a.WaitCondition("cache", cachev1alpha1.ConditionAutoscaling, metav1.ConditionFalse, "Raise spec.autoscaling.max")
	waitEvents(a.t, a.Env, cachev1alpha1.ReasonAtCeiling, 1)
}

func TestAutoscalingAddsAMemberAndStopsAtTheCeiling(t *testing.T) {
	a := startAutoscaled(t, harness.New(t), cramped("size"))

	a.reachCeiling("size")

	assert.Contains(t, waitEvents(t, a.Env, cachev1alpha1.ReasonScaledUp, 1)[0], "raised size from 2 to 3")
	cache := a.WaitReady("cache")
	assert.EqualValues(t, 3, cache.Status.ReadyMembers)
	assert.EqualValues(t, 1, cache.Generation, "the spec was written")
}

func TestAutoscalingKeepsItsChoiceWhenTheOperatorRestarts(t *testing.T) {
	slow(t)
	for _, field := range []string{"memory", "size"} {
		t.Run(field, func(t *testing.T) {
			a := startAutoscaled(t, harness.NewAlone(t), cramped(field))
			a.reachCeiling(field)
			before, pods := a.WaitReady("cache"), a.PodNames("cache")

			a.StopOperator()()

			// A change that restarts nothing shows when the new operator has judged the cache.
			a.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Autoscaling.RetentionSeconds++ })
			a.WaitCondition("cache", cachev1alpha1.ConditionAutoscaling, metav1.ConditionFalse, "where the aim is 1m1s")
			assert.Equal(t, before.Status.Autoscaling, a.WaitReady("cache").Status.Autoscaling)
			assert.Equal(t, pods, a.PodNames("cache"))
		})
	}
}

func TestAutoscalingFollowsAWorkingSetThatTriples(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, field := range []string{"memory", "size"} {
		t.Run(field, func(t *testing.T) {
			a := startAutoscaled(t, harness.New(t), growing(field, 4))
			assert.Empty(t, a.events(cachev1alpha1.ReasonScaledUp), "a step for a working set that fits")

			a.keys = 3 * usualKeys
			short := a.until("it has grown", func(s plugin.Status, felt traffic.Report) bool {
				// Until the new keys have been asked for once, their misses do not count.
				return s.Total.Items > 3*usualKeys*9/10 && felt.HitRate() > 0.99 && s.Total.HitRate != nil && *s.Total.HitRate > 0.97
			})
			assert.Less(t, short.Hits, short.Reads, "the cache was never too small")
			assert.Regexp(t, `raised `+field+` from \S+ to \S+: a member evicts \S+ MiB a minute of items unused for \d+s, where the aim is 30s`,
				a.events(cachev1alpha1.ReasonScaledUp))

			a.keys = usualKeys
			shrinking := a.until("it is back at its floor", func(s plugin.Status, _ traffic.Report) bool { return s.Total.LimitBytes == floorBytes })
			t.Logf("the hit rate on the way down was %.2f%%\n%s%s", 100*shrinking.HitRate(), a.events(cachev1alpha1.ReasonScaledUp), a.events(cachev1alpha1.ReasonScaledDown))
			assert.Greater(t, shrinking.HitRate(), 0.99)
			assert.Contains(t, a.events(cachev1alpha1.ReasonScaledDown), "lowered "+field)

			a.checkSteady()
			a.checkHotKeys()
		})
	}
}

// checkSteady waits until the last step has ended, and then follows the operator's requests.
func (a *autoscaled) checkSteady() {
	a.WaitMember("cache", 0)
	a.WaitMember("cache", 1)
	a.WaitCache("cache", "the step to end", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		assert.Nil(c, cache.Status.Autoscaling.Previous)
	})
	// The status and Events may follow the last pod by a moment. The rest is longer than it takes to judge a cache.
	from := time.Now().Add(15 * time.Second)
	a.until("it has rested", func(plugin.Status, traffic.Report) bool { return time.Since(from) > 70*time.Second })

	requests, err := harness.OperatorRequests()
	require.NoError(a.t, err)
	var earlier int
	for _, request := range requests {
		if request.ObjectRef.Namespace != a.Namespace || slices.Contains([]string{"get", "list", "watch"}, request.Verb) {
			continue
		}
		if assert.False(a.t, request.RequestReceivedTimestamp.After(from), "a steady cache caused %s %s", request.Verb, request.RequestURI) {
			earlier++
		}
	}
	assert.Positive(a.t, earlier, "the audit log lacks the writes of the steps")
	assert.EqualValues(a.t, 1, a.WaitReady("cache").Generation, "the spec was written")
}

func TestAutoscalingIsHeldUntilThereIsRoom(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, field := range []string{"memory", "size"} {
		t.Run(field+" under a quota", func(t *testing.T) {
			a := startAutoscaled(t, harness.New(t), cramped(field))
			quota := limit(t, a.Env, "full", corev1.ResourcePods, "1")
			a.keys = 3 * usualKeys
			a.awaitAdvice("Raise pods in ResourceQuota full")
			assert.Empty(t, a.events(cachev1alpha1.ReasonScaledUp))
			a.Delete(quota)
			a.reachCeiling(field)
		})
		t.Run(field+" on full nodes", func(t *testing.T) {
			// The nodes are full of a resource that only this cache asks for, so other tests still find room.
			e, spec := harness.New(t), cramped(field)
			seat := corev1.ResourceName("example.com/" + e.Namespace)
			spec.Resources.Limits = corev1.ResourceList{seat: resource.MustParse("1")}
			offer(t, e, seat, "2")
			t.Cleanup(func() { offer(t, e, seat, "0") })
			a := startAutoscaled(t, e, spec)
			a.checkHeld("Insufficient " + string(seat))
			offer(t, e, seat, "4")
			a.reachCeiling(field)
		})
	}
}

func TestAutoscalingLeavesRoomForAHandoverAndCanBeRemoved(t *testing.T) {
	slow(t)
	spec := growing("size", 3)
	spec.Autoscaling.RetentionSeconds = 60
	a := startAutoscaled(t, harness.New(t), spec)
	// The application, two routers, three members, and one pod to spare.
	limit(t, a.Env, "team", corev1.ResourcePods, "7")
	a.keys = 10 * usualKeys
	a.awaitAdvice("a size above 3 would leave no room")

	a.Delete(&a.Pods("cache")[0])
	waitEvents(t, a.Env, cachev1alpha1.ReasonWarmHandover, 1)
	a.WaitMember("cache", 0)
	pods := a.PodNames("cache")

	a.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Autoscaling = nil })
	a.awaitAdvice("keeps its size of 3 until its items fit in 2")
	assert.Subset(t, pods, a.PodNames("cache"))
	assert.EqualValues(t, 3, a.WaitReady("cache").Status.ReadyMembers)
}

// checkHeld triples the working set of a cache that has no room for another pod.
func (a *autoscaled) checkHeld(cause string) {
	pods := a.PodNames("cache")
	a.keys = 3 * usualKeys
	held := a.until("the step is withdrawn", func(plugin.Status, traffic.Report) bool { return a.events(cachev1alpha1.ReasonStepWithdrawn) != "" })
	a.t.Log(a.events(cachev1alpha1.ReasonStepWithdrawn))
	assert.Contains(a.t, a.events(cachev1alpha1.ReasonStepHeld), "finds no room")
	assert.Contains(a.t, a.events(cachev1alpha1.ReasonStepWithdrawn), cause)
	assert.Subset(a.t, a.PodNames("cache"), pods)
	assert.Zero(a.t, held.Errors)
	a.checkHotKeys()
}

// offer gives one node an amount of an extended resource.
func offer(t *testing.T, e *harness.Env, name corev1.ResourceName, amount string) {
	patch := fmt.Appendf(nil, `{"status": {"capacity": {%q: %q}}}`, name, amount)
	var nodes corev1.NodeList
	require.NoError(t, e.Client.List(context.Background(), &nodes))
	// The first may be a control plane that takes no pods.
	require.NoError(t, e.Client.Status().Patch(context.Background(), &nodes.Items[len(nodes.Items)-1], client.RawPatch(types.MergePatchType, patch)))
}
