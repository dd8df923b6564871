package simulated_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/history"
)

// A seed repeats the schedule of changes and faults, the generators of the clients' calls, and the latency of each
// connection's packets. It does not repeat the order of goroutines that can run at the same simulated instant, nor what
// the relays draw at random. So a failure that turns on such an order may need -count to show again.
var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of each simulation")
	seeds     = flag.Uint64("seeds", 1, "how many seeds each simulation runs")
)

var kindNames = map[cachetest.Kind]string{cachetest.Warm: "warm", cachetest.Routed: "routed"}

func simulate(t *testing.T, s scenario, kinds ...cachetest.Kind) {
	t.Parallel()
	for _, kind := range kinds {
		name := kindNames[kind]
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			repeat := fmt.Sprintf("go test ./internal/testing/simulated -run %s/%s -seed %d", t.Name(), name, seed)
			t.Run(fmt.Sprint(name, "/seed=", seed), func(t *testing.T) {
				t.Parallel()
				drawn := s.draw(kind, seed)
				t.Logf("to repeat this schedule: %s\n%s", repeat, drawn)
				bubble.Test(t, func(t *testing.T) {
					r := start(t, kind, drawn, seed)
					for _, round := range drawn.rounds {
						r.play(round)
						r.checkResting()
					}
					r.finish(s.lossless)
				})
			})
		}
	}
}

func TestSlowHandoversAndMovesLoseNothing(t *testing.T) {
	simulate(t, scenario{
		rounds: 4, changes: []change{rollout, resize}, lossless: true,
		faults: []fault{stall}, steps: []step.Step{step.ReceivingChanges, step.AboutToHold}, lengths: []time.Duration{time.Second},
	}, cachetest.Warm, cachetest.Routed)
}

func TestAPodThatIsDeletedByForceStopsBeforeItsReplacementServes(t *testing.T) {
	simulate(t, scenario{
		rounds: 1, changes: []change{forcedDeletion},
		faults: []fault{reset}, steps: []step.Step{beforehand}, lengths: []time.Duration{time.Second},
	}, cachetest.Warm, cachetest.Routed)
}

func TestALeaseThatLapsesLeavesNoOldValue(t *testing.T) {
	simulate(t, scenario{
		rounds: 2, changes: []change{idle, rollout, resize},
		// After the first length the relay keeps its items, and after the second it forfeits them.
		faults: []fault{withdraw}, steps: append([]step.Step{beforehand}, copySteps...), lengths: []time.Duration{20 * time.Second, 55 * time.Second},
	}, cachetest.Warm, cachetest.Routed)
}

func TestAWriteThatWasReportedAsFailedDoesNotLandLate(t *testing.T) {
	simulate(t, scenario{
		rounds: 4, changes: []change{idle, rollout, resize},
		faults: []fault{delay}, steps: []step.Step{step.SendingItems, step.ReceivedGrant}, lengths: []time.Duration{25 * time.Second},
	}, cachetest.Warm, cachetest.Routed)
}

func TestNoFaultAtAnyStepLeavesAnOldValue(t *testing.T) {
	simulate(t, scenario{
		rounds: 4, changes: []change{idle, rollout, rollout, rollout, resize, resize, resize, forcedDeletion},
		faults: allFaults, steps: copySteps, lengths: []time.Duration{200 * time.Millisecond, 3 * time.Second, 12 * time.Second, time.Minute},
	}, cachetest.Warm, cachetest.Routed)
}

func TestNoFailoverAtAnyStepLeavesAnOldValue(t *testing.T) {
	simulate(t, scenario{
		size: 3, rounds: 3, changes: []change{idle, rollout, rollout, resize, resize, forcedDeletion},
		// The first length ends between the drop and the promotion.
		faults: outages, steps: copySteps, lengths: []time.Duration{4 * time.Second, 8 * time.Second, 20 * time.Second},
	}, cachetest.Routed)
}

func TestTwoCopiesKeepTheRestingKeysThroughAFaultAtAnyStep(t *testing.T) {
	simulate(t, scenario{
		size: 3, copies: 2, rounds: 3, changes: []change{idle, idle, rollout, rollout, resize, resize, forcedDeletion},
		faults: slices.Concat(outages, []fault{delay, drop, reset}), steps: copySteps,
		// After the first length a replica is given up, and after the second its member is about to be dropped.
		lengths: []time.Duration{time.Second, 3 * time.Second, 8 * time.Second, 20 * time.Second},
	}, cachetest.Routed)
}

func TestCheckCatchesABuildThatDoesNotRecordChanges(t *testing.T) {
	history.FailsWithout(t, "TestSlowHandovers", "../../relay/proxy/session.go", "now.Changes.track(request)")
}

func TestCheckCatchesABuildThatServesWithoutALease(t *testing.T) {
	history.FailsWithout(t, "TestAPodThatIsDeletedByForce/warm", "../../relay/warm/relay.go", "r.lease.Running() && ")
}

func TestCheckCatchesABuildWhoseWritesHaveNoDeadline(t *testing.T) {
	history.FailsWithout(t, "TestAWriteThatWasReported/routed", "../../dataplane/deadline/enforcer.go", "if id == (ID{}) ")
}
