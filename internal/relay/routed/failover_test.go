package routed_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/history"
)

var everyOutage = flag.Bool("every-outage", false, "try every outage on every pod at every step, and not one at each")

// An outage strikes a pod, and lasts until end is called.
type outage func(*busyCache, *cachetest.Pod) (end func())

var outages = map[string]outage{
	"is cut off":                 func(_ *busyCache, p *cachetest.Pod) func() { return p.Partition() },
	"is cut off with its router": func(c *busyCache, p *cachetest.Pod) func() { return p.Island(c.routers[1].IP) },
	"hears but is not heard":     func(c *busyCache, p *cachetest.Pod) func() { return c.Network.Cut(faultnet.From(p.IP)) },
	"has a memcached that hangs": func(_ *busyCache, p *cachetest.Pod) func() { return p.Memcached.Hang() },
	"freezes": func(c *busyCache, p *cachetest.Pod) func() {
		heal, thaw := p.Partition(), p.Freeze(0)
		return func() {
			// Its sockets wake before its timers.
			heal()
			c.load.GoOn(20)
			thaw()
		}
	},
	"loses power": func(_ *busyCache, p *cachetest.Pod) func() {
		heal := p.Partition()
		p.Kill()
		p.Server.Kill()
		return func() {
			heal()
			p.Server.Start()
			p.Restart()
		}
	},
}

// ownKeys are written only when a test says so. The workload would soon put an old value right.
const ownKeys = 30

// light leaves the machine to the members.
var light = history.Cache{Pace: 20 * time.Millisecond, NoNeighbour: true}

// longSilence never passes, so that no member is dropped for the slowness of a machine. These tests drop the members and move
// the leases' clocks themselves. Those of package simulated leave it to the operator, and have a cluster's times.
const longSilence = time.Hour

func startFailingCache(t *testing.T, size int) *busyCache {
	brisk := cachetest.Patient
	brisk.Survey, brisk.Call, brisk.Stall, brisk.SlowClient, brisk.Stuck = 100*time.Millisecond, 6*time.Second, 12*time.Second, 8*time.Second, 5*time.Second
	c := keepBusy(cachetest.Start(t, size, cachetest.Options{Timing: brisk, Silence: longSilence, WriteTimeout: lostAfter, Partitions: true}), light)
	c.writeOwnKeys()
	return c
}

// failOver drops a member, and lets its lease run out. It returns when others have its slots.
func (c *busyCache) failOver(id slots.ID, victim *cachetest.Pod) {
	c.drop(id, victim)
	c.awaitLeases()
}

// drop returns when every pod that has a part in the cache has heard of it, but for the victim of an outage.
func (c *busyCache) drop(id slots.ID, victim *cachetest.Pod) {
	await.Condition(c.T, "a member to be dropped", func() bool { return c.Drop(id) || !c.Record().Names(id) })
	generation := c.Record().Generation
	for _, p := range slices.DeleteFunc(c.Pods(), func(p *cachetest.Pod) bool { return p == victim }) {
		await.Condition(c.T, "a pod to hear of the drop", func() bool {
			status := p.Report()
			return status.Seeker != nil || status.Slots != nil && status.Slots.Epoch >= generation
		})
	}
}

// awaitLeases moves the clocks on until the failover has ended: past every lease as its holder counts it, and then as its giver
// does. Once may not be enough, since a successor counts afresh the leases that its predecessor gave.
func (c *busyCache) awaitLeases() {
	lease, skipped := timing.MemberLease(longSilence), time.Time{}
	await.Condition(c.T, "a failover to end", func() bool {
		if time.Since(skipped) > c.Timing.Call {
			for _, length := range []time.Duration{lease, lease / 10} {
				for _, p := range c.Pods() {
					p.Skip(length)
				}
			}
			skipped = time.Now()
		}
		return !c.Record().FailingOver()
	})
}

// writeOwnKeys returns when each has been stored through the first router.
func (c *busyCache) writeOwnKeys() {
	client := c.client()
	for i := range ownKeys {
		await.Condition(c.T, "a key to take a write", func() bool { return c.load.Do(client, "set", fmt.Sprint("own-", i)) == "STORED" })
	}
}

func (c *busyCache) readOwnKeys(through *cachetest.Router) (hits int) {
	client := through.Client()
	for i := range ownKeys {
		if c.load.Do(client, "gets", fmt.Sprint("own-", i)) == "VALUE" {
			hits++
		}
	}
	return hits
}

func (c *busyCache) awaitFailover(id slots.ID) {
	await.Condition(c.T, "a member's slots to go to the others", func() bool {
		record := c.Record()
		return !record.Names(id) && !record.FailingOver()
	})
}

// recover waits until the cache has its size again, and checks the history.
func (c *busyCache) recover() (hits int) {
	c.AwaitSettled()
	for _, r := range c.routers {
		r.AwaitServed(slots.Count)
		hits = c.readOwnKeys(r)
	}
	c.load.GoOn(50)
	c.load.Check(true)
	return hits
}

type failure struct {
	outage outage
	// pod is the victim's place among the cache's pods, from the oldest.
	pod int
	at  step.Step
}

// failures has each step once, with the outages and the victims in turn, unless the flag asks for all of them.
func failures(victims map[string]int, at []step.Step) map[string]failure {
	all := map[string]failure{}
	for s, step := range at {
		for v, victim := range slices.Sorted(maps.Keys(victims)) {
			for o, name := range slices.Sorted(maps.Keys(outages)) {
				if *everyOutage || o == s%len(outages) && v == (s+s/len(outages))%len(victims) {
					all[fmt.Sprint(victim, " ", name, " when ", step)] = failure{outages[name], victims[victim], step}
				}
			}
		}
	}
	return all
}

func TestAFailoverLeavesNoOldValueAndTheMemberComesBackWarm(t *testing.T) {
	t.Parallel()
	cachetest.SideBySide(t, outages, func(t *testing.T, strike outage) {
		c := startFailingCache(t, 3)
		victim := c.Member(0)
		id, others := victim.ID(), slots.All().Minus(c.Record().Owned(0))

		end := strike(c, victim)
		c.failOver(id, victim)
		c.writeOwnKeys()
		end()

		assert.Equal(t, ownKeys, c.recover())
		assert.Equal(t, quietKeysIn(others), c.client().Kept("quiet", quietKeys, "v"))
	})
}

func TestOneOfTwoMembersIsDroppedWhenItsMemcachedHangs(t *testing.T) {
	t.Parallel()
	c := startFailingCache(t, 2)
	id := c.Member(0).ID()
	silence := func(length time.Duration) {
		c.Configure(func(s *resize.State) { s.SilenceSeconds = int(length / time.Second) })
	}

	resume := c.Member(0).Memcached.Hang()
	silence(timing.Silence)
	c.awaitFailover(id)
	silence(longSilence)
	c.writeOwnKeys()
	resume()

	c.recover()
	assert.Equal(t, failover.Unresponsive, c.Dropped()[0].Cause)
	assert.Equal(t, "memcached does not answer", c.Dropped()[0].Detail)
}

func TestHistoryIsLinearizableWithAFailoverAtAnyStepOfAMove(t *testing.T) {
	t.Parallel()
	cachetest.SideBySide(t, failures(map[string]int{"a source": 0, "the target": 2}, steps), func(t *testing.T, f failure) {
		c := startFailingCache(t, 2)
		var id slots.ID
		var end func()
		wait := c.Once(f.at, func() {
			victim, _ := c.Record().Member(f.pod)
			id, end = victim.ID, f.outage(c, c.Member(f.pod))
		})
		c.SetSize(3)
		wait()

		c.failOver(id, c.Member(f.pod))
		c.writeOwnKeys()
		end()

		c.recover()
	})
}

func TestHistoryIsLinearizableWithAFailoverAtAnyStepOfAHandover(t *testing.T) {
	t.Parallel()
	handoverSteps := append([]step.Step{step.HandingOver}, steps[1:len(steps)-1]...)
	victims := map[string]int{"the old pod": 0, "another member": 1, "the new pod": 3}
	cachetest.SideBySide(t, failures(victims, handoverSteps), func(t *testing.T, f failure) {
		c := startFailingCache(t, 3)
		old, ids := c.Member(0), []slots.ID{c.Member(0).ID(), c.Member(1).ID()}
		var end func()
		wait := c.Once(f.at, func() { end = f.outage(c, c.Pods()[f.pod]) })
		next := c.AddPod(0)
		wait()

		victim := c.Pods()[f.pod]
		c.failOver(ids[victim.Ordinal], victim)
		c.writeOwnKeys()
		end()
		await.Condition(t, "the new pod to be ready", next.Ready)
		c.RemovePod(old)

		c.recover()
	})
}

func TestSlotsThatAMemberGainsDuringAHandoverGoToItsSuccessor(t *testing.T) {
	t.Parallel()
	c := keepBusy(cachetest.Start(t, 3, cachetest.Options{WriteTimeout: lostAfter}), light)
	id, gone := c.Member(0).ID(), c.Member(1)
	others, goneID := slots.All().Minus(c.Record().Owned(1)), gone.ID()
	c.writeOwnKeys()
	wait := c.Once(step.SendingChanges, func() {
		gone.Kill()
		c.Unlist(gone)
		c.awaitFailover(goneID)
		c.writeOwnKeys()
	})

	status := c.Replace(0)
	wait()

	assert.Equal(t, report.Warm, status.Outcome)
	assert.Equal(t, id, status.Slots.Membership.ID)
	c.AddPod(1)
	assert.Equal(t, ownKeys, c.recover())
	assert.Equal(t, quietKeysIn(others), c.client().Kept("quiet", quietKeys, "v"))
}

func TestAFlushDuringAnOutageReachesTheMemberThatComesBack(t *testing.T) {
	t.Parallel()
	c := startFailingCache(t, 3)
	client, victim := c.client(), c.Member(0)
	id := victim.ID()

	heal := victim.Partition()
	assert.NotEqual(t, "OK", c.load.Do(client, "flush_all", ""))
	c.failOver(id, victim)
	await.Condition(t, "a flush", func() bool { return c.load.Do(client, "flush_all", "") == "OK" })
	heal()

	assert.Zero(t, c.recover())
	assert.Zero(t, client.Kept("quiet", quietKeys, "v"))
}

func TestADroppedMemberStopsBeforeAnotherServesItsSlots(t *testing.T) {
	t.Parallel()
	c := startFailingCache(t, 3)
	victim := c.Member(0)
	id, key := victim.ID(), keyIn(c.Record().Owned(0), "own-")
	mainland, island := c.client(), c.routers[1].Client()

	heal := victim.Island(c.routers[1].IP)
	c.drop(id, victim)
	c.load.Do(mainland, "set", key)
	c.load.GoOn(100)
	c.load.Do(mainland, "set", key)
	c.load.Do(island, "gets", key)

	c.awaitLeases()
	c.writeOwnKeys()
	reply := c.load.Do(island, "gets", key)
	heal()

	c.recover()
	assert.NotEqual(t, "VALUE", reply)
}

func TestCheckCatchesABuildThatPromotesWithoutWaiting(t *testing.T) {
	history.FailsWithout(t, "TestADroppedMemberStops", "../../contract/slots/failover.go", " || stopped < asked && 2*confirmed < asked")
}
