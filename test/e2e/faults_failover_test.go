//go:build e2e && faults

package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

// startInside starts a client on doomedNode for each cache, which uses the router there.
// Its result ends them, and requires that they were shut out for the span, if any, and that neither side read an old value of the other's.
func (trial trial) startInside() (check func(shutOut traffic.Span)) {
	pod := trial[0].e.StartClientPod("inside", func(pod *corev1.Pod) { pod.Spec.NodeName = doomedNode })
	var clients []stopwatch
	for _, s := range trial {
		inside := startStopwatch(s.t, pod, traffic.StopwatchConfig{Name: "inside", Writers: []string{"outside"}, Router: s.routerOn(doomedNode), Lanes: s.record.Owners})
		inside.awaitWrites()
		clients = append(clients, inside)
	}
	return func(shutOut traffic.Span) {
		within := func(at time.Time) bool { return at.After(shutOut.From) && at.Before(shutOut.To) }
		for i, s := range trial {
			clients[i].awaitWrites()
			inside, outside := clients[i].ask(""), s.outside.ask("")
			clients[i].Stop()
			assert.Empty(s.t, inside.OldValues(outside), "%s: the client that was cut off", s.name)
			assert.Empty(s.t, outside.OldValues(inside), "%s: the keys of the client that was cut off", s.name)
			for ordinal, lane := range inside.Lanes {
				assert.NotEmpty(s.t, lane.Reads["outside"])
				if shutOut.Length() == 0 {
					continue
				}
				assert.True(s.t, lane.Failures > 0 && lane.Missed.After(shutOut.From), "%s: no miss or no error for member %d", s.name, ordinal)
				assert.False(s.t, slices.ContainsFunc(lane.Writes, func(ack traffic.Ack) bool { return within(ack.At) }), "%s: member %d took a write", s.name, ordinal)
			}
		}
	}
}

func TestFaultFailoverWhenANodeIsCutOffWithAClientAndThenComesAndGoes(t *testing.T) {
	e, caches := stageOnDoomedNode(t, twoAndThreeMembers())
	checkInside := caches.startInside()

	var join func()
	began := caches.strike(on(doomedNode), func() { join = cause(t, e, "node "+doomedNode+" cut", "join") })

	caches.assertRecovery("cut", began)
	caches.assertFailedOver()
	shutOut := traffic.Span{From: began.Add(longestOutage), To: time.Now()}
	var owners [][]slots.Set
	for _, s := range caches {
		owners = append(owners, recordOfCache(t, e, s.name).Owners)
	}
	// Each spell is longer than it takes to join, or to be dropped. After the last, the Service has only the living router.
	for _, length := range []time.Duration{5 * time.Second, longestOutage} {
		join()
		lasts(e, 6*time.Second)
		join = cause(t, e, "node "+doomedNode+" cut", "join")
		lasts(e, length)
	}
	for i, s := range caches {
		assert.Equal(t, owners[i], recordOfCache(t, e, s.name).Owners, "the slots of %s flap", s.name)
	}
	caches.assertReturnsWarm(join)
	checkInside(shutOut)
	caches.assertReported()
}

func TestFaultFailoverWhenANodeFreezes(t *testing.T) {
	e, caches := stageOnDoomedNode(t, twoAndThreeMembers())
	checkInside := caches.startInside()

	var thaw func()
	began := caches.strike(on(doomedNode), func() { thaw = cause(t, e, "node "+doomedNode+" freeze", "thaw") })

	caches.assertRecovery("freeze", began)
	caches.assertFailedOver()
	caches.assertReturnsWarm(thaw)
	checkInside(traffic.Span{})
}

func TestFaultFailoverWhenANodeLosesPower(t *testing.T) {
	e, caches := stageOnDoomedNode(t, twoAndThreeMembers())

	var boot func()
	began := caches.strike(on(doomedNode), func() { boot = cause(t, e, "node "+doomedNode+" off", "on") })

	caches.assertRecovery("power loss", began)
	caches.assertFailedOver()
	caches.assertReturnsWarm(boot)
}

func TestFaultFailoverWhenALinkWorksOneWay(t *testing.T) {
	for name, link := range map[string]string{
		"nothing arrives": "all " + doomedNode + " drop",
		"nothing leaves":  doomedNode + " all drop",
	} {
		t.Run(name, func(t *testing.T) {
			e, caches := stageOnDoomedNode(t, threeMembers())

			var restore func()
			began := caches.strike(on(doomedNode), func() { restore = cause(t, e, "link "+link, "restore") })

			caches.assertRecovery(name, began)
			caches.assertFailedOver()
			caches.assertNoOldValue(restore)
		})
	}
}

// The member can still call the others, and so it serves out its probation.
func TestFaultFailoverWhenNoConnectionReachesAMember(t *testing.T) {
	e, caches := stageOnDoomedNode(t, threeMembers())

	var restore func()
	began := caches.strike(on(spareNode), func() { restore = cause(t, e, "link all "+spareNode+" firewall", "restore") })

	caches.assertRecovery("no connection arrives", began)
	caches.assertFailedOver()
	for _, s := range caches {
		s.record = recordOfCache(t, e, s.name)
	}
	lasts(e, time.Until(began.Add(55*time.Second)))
	caches.assertSameMembers()
	caches.assertReturnsWarm(restore)
}

// Both members still reach the third, so neither needs to be dropped.
func TestFaultFailoverWhenALinkBetweenTwoMembersWorksOneWay(t *testing.T) {
	e, caches := stageOnDoomedNode(t, threeMembers())

	var restore func()
	began := caches.strike(on(doomedNode), func() { restore = cause(t, e, "link "+spareNode+" "+doomedNode+" drop", "restore") })

	caches.assertRecovery("one link", began)
	caches.assertNoOldValue(restore)
}

func (trial trial) deleteVictimsByForce() {
	for _, s := range trial {
		s.e.Delete(&s.pods[s.victims[0]], client.GracePeriodSeconds(0))
	}
}

func TestFaultFailoverWhenAPodIsDeletedByForceOnACutNode(t *testing.T) {
	e, caches := stageOnDoomedNode(t, threeMembers())
	checkInside := caches.startInside()

	openNodes(e, safeNode, spareNode)
	t.Cleanup(func() { openNodes(e) })
	began := caches.strike(on(doomedNode), func() {
		join := cause(t, e, "node "+doomedNode+" cut", "join")
		caches.deleteVictimsByForce()
		lasts(e, 5*time.Second)
		join()
	})

	caches.assertRecovery("forced deletion on a cut node", began)
	checkInside(traffic.Span{})
	caches.assertReturnsWarm(func() {})
}

// observeAnywhere is stage for a fault of one pod.
func observeAnywhere(t *testing.T, e *harness.Env, caches cast) (observed trial) {
	for name, spec := range caches {
		e.CreateCache(name, spec)
	}
	e.ClientPod()
	for name := range caches {
		observed = append(observed, observe(t, e, name, ""))
	}
	return observed
}

func TestFaultFailoverWhenAPodIsDeletedByForceAndWhenMemcachedHangs(t *testing.T) {
	e := harness.NewAlone(t)
	caches := observeAnywhere(t, e, threeMembers())

	began := caches.strike(isMember(1), caches.deleteVictimsByForce)

	caches.assertRecovery("forced deletion", began)
	caches.assertReturnsWarm(func() {})

	caches = caches.again()
	began = caches.strike(isMember(2), func() {
		for _, s := range caches {
			hang(e, s.pods[2], "memcached")
		}
	})

	caches.assertRecovery("memcached hangs", began)
	caches.assertFailedOver()
	caches.assertReported()
}

func TestFaultFailoverIsNotCausedByBusyLoops(t *testing.T) {
	e := harness.NewAlone(t)
	caches := observeAnywhere(t, e, twoAndThreeMembers())
	var hogs []*harness.Pod
	for _, node := range []string{safeNode, doomedNode, spareNode} {
		hogs = append(hogs, e.StartPod("busy-"+node, func(pod *corev1.Pod) {
			pod.Spec.NodeName = node
			// With no request it would yield to every other pod.
			pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("500m")}
		}))
	}

	var loops []*harness.Process
	for _, hog := range hogs {
		loops = append(loops, hog.Start("sh", "-c", "for n in 1 2 3 4 5 6 7 8; do while :; do :; done & pids=\"$pids $!\"; done; cat; kill $pids"))
	}
	lasts(e, 20*time.Second)
	for _, loop := range loops {
		loop.Stop()
	}

	caches.assertSameMembers()
	for _, s := range caches {
		_, pause := s.pauses(s.outside.ask(""))
		t.Logf("RESULT busy loops, %s: writes paused %.2f s", s.name, pause.Seconds())
		assertNothingLost(t, s.application())
	}
}

// replaceMember deletes a member's pod in each cache, and returns the new pods once they have addresses.
func (trial trial) replaceMember(ordinal int) (successors []corev1.Pod) {
	for _, s := range trial {
		s.e.Delete(&s.pods[ordinal])
	}
	for _, s := range trial {
		var successor corev1.Pod
		s.e.Eventually("the next pod of "+s.name, func(c *assert.CollectT) {
			pods := s.e.Pods(s.name)
			at := slices.IndexFunc(pods, isMember(ordinal))
			require.GreaterOrEqual(c, at, 0)
			successor = pods[at]
			assert.NotEmpty(c, successor.Status.PodIP)
		})
		successors = append(successors, successor)
	}
	return successors
}

// outcomeOf asks a relay without the API server. It is empty if the relay does not answer.
func outcomeOf(pod corev1.Pod) report.Outcome {
	response, err := (&http.Client{Timeout: time.Second}).Get("http://" + pod.Status.PodIP + ":" + relayPort + "/status") //nolint:noctx // It has a timeout.
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	var status report.Status
	_ = json.NewDecoder(response.Body).Decode(&status)
	return status.Outcome
}

func TestFaultFailoverIsNotCausedByAnOutageOfDNSTheOperatorOrTheAPIServer(t *testing.T) {
	// This is longer than any lease.
	const length = 17 * time.Second
	e, specs := harness.NewAlone(t), threeMembers()
	for name, spec := range specs {
		// It gives the test the time to stop the API server between a pod's creation and its handover.
		spec.InitContainers = []corev1.Container{{
			Name: "delay", Image: harness.BusyboxImage, Command: []string{"sleep", "5"},
			SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}},
		}}
		specs[name] = spec
	}
	caches := observeAnywhere(t, e, specs)
	handOver := func(successors []corev1.Pod) {
		began := time.Now()
		for _, pod := range successors {
			e.Eventually("a warm handover to "+pod.Name, func(c *assert.CollectT) { assert.Equal(c, report.Warm, outcomeOf(pod)) })
		}
		lasts(e, time.Until(began.Add(length)))
	}

	startDNS := cause(t, e, "dns stop", "start")
	handOver(caches.replaceMember(0))
	startDNS()
	startOperator := e.StopOperator()
	handOver(caches.replaceMember(1))
	startOperator()
	var applications []func() traffic.Report
	for _, s := range caches {
		s.assertUndisturbed("handovers without DNS and without the operator")
		s.outside.Stop()
		waitSettled(e, s.name)
		applications = append(applications, detachedTraffic(t, e, "traffic-light", s.address))
	}

	successors := caches.replaceMember(2)
	startAPIServer := stopAPIServer(t, e)
	for _, pod := range successors {
		require.NotEqual(t, report.Warm, outcomeOf(pod), "the handover came before the outage")
	}
	handOver(successors)
	startAPIServer()

	for _, application := range applications {
		assertNothingFelt(t, application())
	}
	caches.assertSameMembers()
	e.StopOperator()() // It may have lost its Lease, and be backing off.
}
