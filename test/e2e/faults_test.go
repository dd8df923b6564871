//go:build e2e && faults

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

// The deadlines in these tests are the manual's. They are made of timeouts, and not of the machine's speed.

// The tests' own commands reach Services through safeNode.
const safeNode, doomedNode, spareNode = "node1", "node2", "node3"

// doomed runs the caches on one node, and the operator and the clients on the other.
func doomed(t *testing.T, caches map[string]cachev1alpha1.MemcachedSpec) *harness.Env {
	e := harness.NewAlone(t)
	only(e, safeNode, func() {
		e.StopOperator()()
		e.ClientPod()
	})
	only(e, doomedNode, func() {
		for name, spec := range caches {
			e.CreateCache(name, spec)
		}
		for name := range caches {
			e.Store(e.WaitReady(name).Status.Endpoints...)
		}
	})
	return e
}

func startWitness(t *testing.T, e *harness.Env, name string) *harness.Process {
	witness := e.ClientPod().Start(harness.CacheClient, "witness", e.WaitReady(name).Status.Endpoints[0], "_memcache._tcp."+name+"-members."+e.Namespace+".svc.cluster.local")
	require.Equal(t, "started", witness.Line())
	return witness
}

func observationOf(t *testing.T, name string, witness *harness.Process) (observation traffic.Observation) {
	require.NoError(t, json.Unmarshal([]byte(strings.Join(witness.Stop(), "")), &observation))
	t.Logf("%s: no writes for %.0f s, %d hits, %d requests turned away by the old pod, %d idle connections survived, %d wrong",
		name, observation.Outage.Seconds(), observation.Hits, observation.TurnedAway, observation.Survivors, len(observation.Wrong))
	return observation
}

// waitNotWritable requires the status to tell of a member that has taken no writes since the given time.
func waitNotWritable(t *testing.T, e *harness.Env, name string, since time.Time, why string) {
	cache := e.WaitCache(name, "no ready member", func(c *assert.CollectT, cache *cachev1alpha1.Memcached) { assert.Zero(c, cache.Status.ReadyMembers) })
	ready := meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionReady)
	t.Logf("%s after %.0f s: %s", name, time.Since(since).Seconds(), ready.Message)
	assert.Less(t, time.Since(since), 30*time.Second)
	assert.Equal(t, metav1.ConditionFalse, ready.Status)
	assert.Contains(t, ready.Message, why)
}

func defaultWarm() cachev1alpha1.MemcachedSpec {
	return cachev1alpha1.MemcachedSpec{WarmHandover: &cachev1alpha1.WarmHandover{Enabled: true}}
}

func TestFaultNodeDiesAndReturns(t *testing.T) {
	for fault, end := range map[string]string{"cut": "join", "freeze": "thaw"} {
		t.Run(fault, func(t *testing.T) {
			large := defaultWarm()
			large.Memory = new(resource.MustParse("8Gi"))
			e := doomed(t, map[string]cachev1alpha1.MemcachedSpec{
				"cold": {}, "warm": defaultWarm(), "large": large, "paused": {Monitoring: &cachev1alpha1.Monitoring{Enabled: true}},
			})
			e.UpdateCache("paused", func(cache *cachev1alpha1.Memcached) { cache.Spec.Paused = true })
			deadlines := map[string]time.Duration{"cold": 100 * time.Second, "paused": 100 * time.Second, "warm": 150 * time.Second, "large": 150 * time.Second}
			witnesses, old := map[string]*harness.Process{}, map[string]corev1.Pod{}
			for name := range deadlines {
				witnesses[name], old[name] = startWitness(t, e, name), e.Pods(name)[0]
			}

			began, heal := time.Now(), cause(t, e, "node "+doomedNode+" "+fault, end)

			for name := range deadlines {
				waitNotWritable(t, e, name, began, "has stopped answering")
			}
			for name := range deadlines {
				e.Store(e.WaitReady(name).Status.Endpoints...)
			}
			var routes discoveryv1.EndpointSliceList
			require.NoError(t, e.Client.List(t.Context(), &routes, client.InNamespace(e.Namespace), client.MatchingLabels{discoveryv1.LabelServiceName: "paused-0"}))
			for _, endpoint := range routes.Items[0].Endpoints {
				assert.Equal(t, endpoint.TargetRef.Name != old["paused"].Name, ptr.Deref(endpoint.Conditions.Ready, true), "the route to %s", endpoint.TargetRef.Name)
			}
			waitEvents(t, e, cachev1alpha1.ReasonPodFenced, 2)
			waitEvents(t, e, cachev1alpha1.ReasonColdHandover, 2)

			for _, witness := range witnesses {
				witness.Send("")
			}
			heal()
			for _, pod := range old {
				e.WaitGone(&pod)
			}

			for name, deadline := range deadlines {
				observation := observationOf(t, name, witnesses[name])
				assert.Less(t, observation.Outage, deadline, name)
				assert.Greater(t, observation.Outage, 30*time.Second, "%s never lost its node", name)
				if name == "warm" || name == "large" {
					assert.Empty(t, observation.Wrong, name)
					assert.Positive(t, observation.TurnedAway, "no client reached the old pod of %s", name)
				}
			}
		})
	}
}

func TestFaultForcedDeletionOnACutNodeLeavesNoKeyWrong(t *testing.T) {
	e := doomed(t, map[string]cachev1alpha1.MemcachedSpec{"cache": defaultWarm()})
	witness, old := startWitness(t, e, "cache"), e.Pods("cache")[0]

	heal := cause(t, e, "node "+doomedNode+" cut", "join")
	e.Kubectl("cordon", doomedNode)
	t.Cleanup(func() { e.Kubectl("uncordon", doomedNode) })
	e.Delete(&old, client.GracePeriodSeconds(0))
	e.Eventually("another pod to serve", func(c *assert.CollectT) {
		assert.True(c, slices.ContainsFunc(e.Pods("cache"), func(p corev1.Pod) bool { return p.Name != old.Name && harness.Serving(&p) }))
	})
	witness.Send("")
	heal()
	e.Store(e.WaitReady("cache").Status.Endpoints...)
	lasts(e, 15*time.Second) // The witness tries each of its connections to the old pod.

	observation := observationOf(t, "cache", witness)
	assert.Empty(t, observation.Wrong)
	assert.Less(t, observation.Outage, 90*time.Second)
}

// The node returns before its pods are replaced, so that it is not the kubelet that ends their connections.
func TestFaultCutEndsThePlainMembersIdleConnections(t *testing.T) {
	var without cachev1alpha1.MemcachedSpec
	without.PodSecurityContext = &corev1.PodSecurityContext{Sysctls: []corev1.Sysctl{{Name: "net.ipv4.tcp_keepalive_time"}}}
	e := doomed(t, map[string]cachev1alpha1.MemcachedSpec{"cache": {}, "without": without})
	witness, control := startWitness(t, e, "cache"), startWitness(t, e, "without")

	heal := cause(t, e, "node "+doomedNode+" cut", "join")
	lasts(e, 40*time.Second)
	heal()
	witness.Send("")
	control.Send("")
	lasts(e, 15*time.Second) // The witnesses try each of their connections.

	assert.Zero(t, observationOf(t, "cache", witness).Survivors)
	assert.Positive(t, observationOf(t, "without", control).Survivors)
}

func TestFaultShortCutCostsNoKey(t *testing.T) {
	e := doomed(t, map[string]cachev1alpha1.MemcachedSpec{"cache": defaultWarm()})
	witness, pod := startWitness(t, e, "cache"), e.Pods("cache")[0]

	began, heal := time.Now(), cause(t, e, "node "+doomedNode+" cut", "join")
	waitNotWritable(t, e, "cache", began, "has stopped answering")
	lasts(e, 10*time.Second) // Its lease has run out by then.
	witness.Send("")
	heal()

	assert.Equal(t, []int{harness.Keys}, e.Hits(e.WaitReady("cache").Status.Endpoints...))
	assert.Equal(t, []string{pod.Name}, e.PodNames("cache"))
	assert.Empty(t, observationOf(t, "cache", witness).Wrong)
}

func TestFaultOutageOfDNSTheAPIServerOrTheOperatorStopsNoMember(t *testing.T) {
	// Past both the lease, and the time after which a relay with none gives up its items.
	const length = time.Minute
	e := harness.NewAlone(t)
	e.CreateCache("idle", defaultWarm())
	e.CreateCache("cache", defaultWarm())
	idle := e.WaitReady("idle").Status.Endpoints
	e.Store(idle...)
	application := trafficTo(t, e, "cache")

	startDNS := cause(t, e, "dns stop", "start")
	_, err := e.ClientPod().Try("nslookup", "cache-0."+e.Namespace+".svc.cluster.local")
	require.Error(t, err, "DNS still answers")
	lasts(e, length)
	startDNS()
	assert.Equal(t, []int{harness.Keys}, e.Hits(idle...), "the idle member")

	startOperator := e.StopOperator()
	lasts(e, length)
	startOperator()
	assertUndisturbedTraffic(t, application())

	application = detachedTraffic(t, e, "traffic", e.WaitReady("cache").Status.Endpoints[0])
	startAPIServer := stopAPIServer(t, e)
	lasts(e, length)
	startAPIServer()
	assertUndisturbedTraffic(t, application())
	e.StopOperator()() // It lost its Lease, and may be backing off.
}

// detachedTraffic is startTraffic for an outage of the API server, through which the client's usual tunnel goes.
// This client runs on its own, until a file appears.
func detachedTraffic(t *testing.T, e *harness.Env, command, server string) func() traffic.Report {
	file := "/tmp/report-" + server
	e.ClientPod().Run("sh", "-c", `(until [ -e "$0.stop" ]; do sleep 1; done | "$@") >"$0" 2>&1 &`, file, harness.CacheClient, command, server)
	waitReport := func(lines int) (report []string) {
		e.Eventually("the client", func(c *assert.CollectT) {
			text, _ := e.ClientPod().Try("cat", file)
			report = slices.Collect(strings.Lines(text))
			assert.Len(c, report, lines)
		})
		return report
	}
	waitReport(1)
	return func() (report traffic.Report) {
		e.Eventually("the client to be told to stop", func(c *assert.CollectT) {
			_, err := e.ClientPod().Try("touch", file+".stop")
			assert.NoError(c, err)
		})
		require.NoError(t, json.Unmarshal([]byte(waitReport(2)[1]), &report))
		return report
	}
}

func stopAPIServer(t *testing.T, e *harness.Env) (start func()) {
	began, undo := time.Now(), cause(t, e, "api-server stop", "start")
	_, err := e.TryKubectl("get", "pods")
	require.Error(t, err, "the API server still answers")
	return func() {
		undo()
		apiOutages = append(apiOutages, traffic.Span{From: began, To: time.Now()})
	}
}

func assertUndisturbedTraffic(t *testing.T, report traffic.Report) {
	t.Helper()
	assertWarm(t, report)
	assert.Zero(t, report.Errors)
	assert.Equal(t, report.Reads, report.Hits)
}

func TestFaultDNSKeepsOneAddressForEachHostname(t *testing.T) {
	for _, kept := range []string{"old", "new"} {
		t.Run(kept, func(t *testing.T) {
			e := harness.NewAlone(t)
			cause(t, e, "dns keep-"+kept, "start")
			spec := cachev1alpha1.MemcachedSpec{WarmHandover: warmHandover()}
			e.CreateCache("cache", spec)
			application, witness, old := trafficTo(t, e, "cache"), startWitness(t, e, "cache"), e.Pods("cache")
			addresses := func(name string) (found []string) {
				answer, _ := e.ClientPod().Try("nslookup", "-type=a", name+"."+e.Namespace+".svc.cluster.local")
				return slices.DeleteFunc(strings.Fields(answer), func(word string) bool { return !strings.HasPrefix(word, "10.244.") })
			}
			require.Equal(t, []string{old[0].Status.PodIP}, addresses("cache-0.cache-members"))

			e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Threads = 2 })
			e.Eventually("DNS to hide one of two pods", func(c *assert.CollectT) {
				require.Len(c, addresses("cache-peer0"), 2)
				named := addresses("cache-0.cache-members")
				require.Len(c, named, 1)
				assert.Equal(c, kept == "old", named[0] == old[0].Status.PodIP)
			})
			waitReplaced(e, old)

			report := application()
			assert.Empty(t, report.Wrong)
			assert.Zero(t, report.Resting.Lost+report.Busy.Lost)
			assert.Empty(t, observationOf(t, "cache", witness).Wrong)
		})
	}
}

// replacedSoon requires another pod to take the member's writes within 30 seconds of a change.
func replacedSoon(t *testing.T, e *harness.Env, name string, change func()) {
	old, began := e.PodNames(name), time.Now()
	change()
	e.Eventually("another pod", func(c *assert.CollectT) {
		pods := e.Pods(name)
		assert.True(c, slices.ContainsFunc(pods, func(p corev1.Pod) bool { return harness.Serving(&p) && !slices.Contains(old, p.Name) }))
	})
	e.Store(e.WaitReady(name).Status.Endpoints...)
	t.Logf("%s was replaced and serving after %.0f s", name, time.Since(began).Seconds())
	assert.Less(t, time.Since(began), 30*time.Second)
}

func TestFaultHungMemcachedIsReportedAndReplacedSoon(t *testing.T) {
	e := harness.NewAlone(t)
	e.ClientPod()
	for name, spec := range map[string]cachev1alpha1.MemcachedSpec{"cold": {}, "warm": defaultWarm(), "deleted": defaultWarm()} {
		e.CreateCache(name, spec)
		e.WaitReady(name)
	}

	pod := e.Pods("deleted")[0]
	replacedSoon(t, e, "deleted", func() {
		hang(e, pod, "memcached")
		e.Delete(&pod)
	})

	for name, why := range map[string]string{"cold": "has stopped answering", "warm": "memcached does not answer"} {
		pod, began := e.Pods(name)[0], time.Now()
		hang(e, pod, "memcached")
		waitNotWritable(t, e, name, began, why)
		replacedSoon(t, e, name, func() { e.Delete(&pod) })
	}
}

func TestFaultColdReplacementWaitsForNoOldPod(t *testing.T) {
	e := harness.NewAlone(t)
	e.ClientPod()
	e.CreateCache("warm", defaultWarm())
	e.WaitReady("warm")
	replacedSoon(t, e, "warm", func() {
		e.UpdateCache("warm", func(cache *cachev1alpha1.Memcached) { cache.Spec.WarmHandover.Enabled = false })
	})

	cacheWithAnEvictedPod(t, e)
	replacedSoon(t, e, "cache", func() {
		e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Threads = 2 })
	})
}
