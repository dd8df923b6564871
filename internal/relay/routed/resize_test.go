package routed_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/history"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// steps are those of a move, in order.
var steps = []step.Step{
	step.Moving, step.ListingKeys, step.SendingItems, step.ReceivingItems, step.ReceivingChanges, step.SendingChanges, step.PausingRouters,
	step.AboutToHold, step.SendingLastChanges, step.AboutToSurrender, step.SendingGrant, step.ReceivedGrant, step.Purging,
}

func before(at, other step.Step) bool { return slices.Index(steps, at) < slices.Index(steps, other) }

// A model that allows misses would pass a cache that loses everything. These keys, which no client changes, show what is kept.
const quietKeys = 2000

func quietKeysIn(set slots.Set) (n int) {
	for i := range quietKeys {
		if set.Has(slots.Of([]byte("quiet-" + strconv.Itoa(i)))) {
			n++
		}
	}
	return n
}

// movingToNewMember returns the slots that one more member would get.
func movingToNewMember(record slots.Record) slots.Set {
	record.Members = append(slices.Clone(record.Members), slots.Member{Ordinal: len(record.Members)})
	grown, _ := record.Balance(len(record.Members))
	return grown.Moving()
}

// A busyCache has two routers, and clients that use both.
type busyCache struct {
	*cachetest.Cache
	routers [2]*cachetest.Router
	load    *history.Workload
	// moving and staying count the quiet keys, for a resize to one more member.
	moving, staying int
}

func startBusyCache(t *testing.T, size int, options cachetest.Options) *busyCache {
	return keepBusy(cachetest.Start(t, size, options), history.Cache{})
}

// keepBusy fills in where the clients connect.
func keepBusy(cache *cachetest.Cache, clients history.Cache) *busyCache {
	c := &busyCache{Cache: cache}
	for i := range c.routers {
		c.routers[i] = c.StartRouter(router.Config{})
	}
	c.client().Fill("quiet", quietKeys, "v")
	c.moving = quietKeysIn(movingToNewMember(c.Record()))
	c.staying = quietKeys - c.moving
	clients.Lost, clients.Addresses = cachetest.LostWrite, func() []string { return []string{c.routers[0].Address, c.routers[1].Address} }
	c.load = history.Start(c.T, clients)
	c.load.GoOn(100)
	return c
}

func (c *busyCache) client() *memcachedtest.Client { return c.routers[0].Client() }

func (c *busyCache) growUntil(at step.Step, do func()) {
	wait := c.Once(at, do)
	c.SetSize(2)
	wait()
}

// restart returns when the ID of the relay that was killed has been dropped.
func (c *busyCache) restart(ordinal int) {
	c.Member(ordinal).Restart()
	await.Condition(c.T, "the relay's old ID to be dropped", func() bool { return len(c.Dropped()) > 0 })
}

// finish lets the resize end, takes the slots back to the first member, and checks the history.
func (c *busyCache) finish(lossy bool) (kept int) {
	c.AwaitSettled()
	c.load.GoOn(150)
	c.Resize(1)
	c.routers[0].AwaitServed(slots.Count)
	c.load.GoOn(150)
	c.load.Check(lossy)
	return c.client().Kept("quiet", quietKeys, "v")
}

func TestUndisturbedResizesAreLinearizableAndLoseNothing(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 3, cachetest.Options{})
	// In any other step, the routers may be holding all of the clients.
	for _, at := range []step.Step{step.Moving, step.ListingKeys, step.SendingItems, step.PausingRouters} {
		c.At(at, func(*cachetest.Pod) { c.load.GoOn(20) })
	}
	client := c.client()
	forEachKey := func(command string) {
		for i := range 50 {
			c.load.Do(client, command, fmt.Sprint("own-", i))
		}
	}

	// What is deleted while a key is away must not come back with it.
	forEachKey("set")
	c.Resize(5)
	forEachKey("delete")
	c.Resize(2)
	forEachKey("gets")
	c.Resize(3)
	assert.Equal(t, report.Warm, c.Replace(1).Outcome)
	c.load.GoOn(200)

	c.load.Check(false)
	assert.Zero(t, c.load.Failures.Load())
	assert.Equal(t, quietKeys, client.Kept("quiet", quietKeys, "v"))
}

func TestCheckCatchesABuildWithNoPurge(t *testing.T) {
	history.FailsWithout(t, "TestUndisturbedResizes", "purge.go", "return keys.Add(entry.Key)")
}

type fault struct {
	at  step.Step
	run func(t *testing.T, at step.Step)
}

var everyMoveFault = flag.Bool("every-move-fault", false, "try every fault at every step of a move, and not at one step in five")

func TestHistoryIsLinearizableWithAFaultAtAnyStepOfAMove(t *testing.T) {
	t.Parallel()
	kinds := map[string]func(*testing.T, step.Step){
		"source is killed": killSource, "target is killed": killTarget, "router is killed": killRouter, "operator is killed": killOperator,
		"source is cut off": cutOffSource, "cache is flushed": flush, "both pods are replaced": replacePods, "user goes back": changeOfMind,
		"source loses its lease": lapse(0), "target loses its lease": lapse(1),
	}
	faults := map[string]fault{}
	for s, at := range steps {
		for k, name := range slices.Sorted(maps.Keys(kinds)) {
			if *everyMoveFault || (s+k)%5 == 0 {
				faults[name+" when "+string(at)] = fault{at, kinds[name]}
			}
		}
	}
	cachetest.SideBySide(t, faults, func(t *testing.T, f fault) { f.run(t, f.at) })
}

// lostAfter is how long the clients of a killed pod wait to hear of their writes.
const lostAfter = 3 * time.Second

func killSource(t *testing.T, at step.Step) {
	c := startBusyCache(t, 1, cachetest.Options{WriteTimeout: lostAfter})
	c.growUntil(at, c.Member(0).Kill)
	c.restart(0)

	kept := c.finish(true)

	switch {
	case before(at, step.ReceivedGrant):
		assert.Zero(t, kept, "a copy that was never granted")
	default:
		assert.Equal(t, c.moving, kept)
	}
}

func killTarget(t *testing.T, at step.Step) {
	c := startBusyCache(t, 1, cachetest.Options{WriteTimeout: lostAfter})
	c.growUntil(at, func() { c.Member(1).Kill() })
	c.restart(1)

	kept := c.finish(true)

	if before(at, step.AboutToSurrender) {
		assert.Equal(t, quietKeys, kept, "the second attempt has everything")
	} else {
		assert.Equal(t, c.staying, kept, "the only current copy was in the pod that restarted")
	}
}

func killRouter(t *testing.T, at step.Step) {
	c := startBusyCache(t, 1, cachetest.Options{WriteTimeout: lostAfter, Partitions: true})
	c.growUntil(at, func() { c.load.Crash(c.routers[1].Address, c.routers[1].Kill) })

	// Its clients may have been told of misses in its last moment.
	assert.Equal(t, quietKeys, c.finish(true))
}

func killOperator(t *testing.T, at step.Step) {
	c := startBusyCache(t, 1, cachetest.Options{})
	var start func()
	c.growUntil(at, func() { start = c.StopOperator() })
	await.Condition(t, "the move to end with no operator", func() bool { return !c.Member(1).Report().Slots.Serving.Empty() })
	c.load.GoOn(100)
	start()

	assert.Equal(t, quietKeys, c.finish(false))
	assert.Zero(t, c.load.Failures.Load())
}

func cutOffSource(t *testing.T, at step.Step) {
	brisk := cachetest.Patient
	brisk.Call, brisk.Stall, brisk.SlowClient = 2*time.Second, 3*time.Second, 4*time.Second
	c := startBusyCache(t, 1, cachetest.Options{Timing: brisk, Partitions: true})
	var heal func()
	c.growUntil(at, func() {
		if at == step.Purging {
			await.Condition(t, "the grant to arrive", func() bool { return !c.Member(1).Report().Slots.Serving.Empty() })
		}
		heal = c.Member(0).Partition()
	})
	await.Condition(t, "the target and the clients to notice", func() bool {
		target := c.Member(1).Report().Slots
		return target != nil && (target.Trouble != "" || !target.Serving.Empty()) && c.load.Failures.Load() > 0
	})
	heal()

	kept := c.finish(true)

	assert.Equal(t, quietKeys, kept, "also if the grant was lost")
}

func flush(t *testing.T, at step.Step) {
	c := startBusyCache(t, 1, cachetest.Options{})
	flusher, done := c.client(), make(chan struct{})
	c.growUntil(at, func() {
		go func() {
			defer close(done)
			assert.Equal(t, "OK", c.load.Do(flusher, "flush_all", ""))
		}()
		select {
		case <-done:
		case <-time.After(200 * time.Millisecond): // The flush waits for the relay that is in this step.
		}
	})
	<-done

	assert.Zero(t, c.finish(true))
}

func replacePods(t *testing.T, at step.Step) {
	c := startBusyCache(t, 1, cachetest.Options{})
	var old, next []*cachetest.Pod
	c.growUntil(at, func() {
		old, next = c.Pods(), []*cachetest.Pod{c.AddPod(0), c.AddPod(1)}
	})
	for i, p := range next {
		assert.Equal(t, report.Warm, p.AwaitAuthority().Outcome)
		c.RemovePod(old[i])
	}

	assert.Equal(t, quietKeys, c.finish(false))
	assert.Zero(t, c.load.Failures.Load())
}

func changeOfMind(t *testing.T, at step.Step) {
	c := startBusyCache(t, 1, cachetest.Options{})
	c.growUntil(at, func() { c.SetSize(1) })

	assert.Equal(t, quietKeys, c.finish(false))
	assert.Zero(t, c.load.Failures.Load())
}

// A router that changed its table with requests in flight would let a later write overtake an earlier one.
func TestPipelinedWritesKeepTheirOrderThroughResizes(t *testing.T) {
	t.Parallel()
	const keys, rounds = 20, 10
	c := cachetest.Start(t, 1, cachetest.Options{})
	client := c.StartRouter(router.Config{}).Client()
	var pipeline strings.Builder
	for round := range rounds {
		for key := range keys {
			command := "append"
			if round == 0 {
				command = "set"
			}
			fmt.Fprintf(&pipeline, "%s key-%d 0 0 1 noreply\r\n%d\r\n", command, key, round)
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	var writing sync.WaitGroup
	defer writing.Wait()
	defer stop()
	writing.Go(func() {
		for ctx.Err() == nil && !t.Failed() {
			client.Send(pipeline.String())
			for key := range keys {
				assert.Equal(t, "0123456789", client.Get(fmt.Sprint("key-", key)))
			}
		}
	})

	for _, size := range []int{2, 1, 3, 1} {
		c.Resize(size)
	}
}

func TestAResizeInTheMiddleOfAHandoverLosesNothing(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 1, cachetest.Options{})
	wait := c.Once(step.SendingItems, func() {
		c.SetSize(2)
		await.Condition(t, "the move to be decided", func() bool { return len(c.Record().Moves) > 0 })
	})

	assert.Equal(t, report.Warm, c.Replace(0).Outcome)
	wait()

	assert.Equal(t, quietKeys, c.finish(false))
	assert.Zero(t, c.load.Failures.Load())
}

func TestALostRecordGivesAnEmptyCache(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 1, cachetest.Options{})
	c.growUntil(step.SendingChanges, c.LoseRecord)

	assert.Zero(t, c.finish(true))
}

func TestAMoveKeepsFlagsAndTTLAndTouchesNoOtherKey(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 3, cachetest.Options{})
	client := c.StartRouter(router.Config{}).Client()
	began := time.Now()
	for i := range quietKeys {
		require.Equal(t, "HD", client.Ask(fmt.Sprintf("ms quiet-%d 1 F%d T%d\r\nv", i, i, 1000+i)))
	}
	stored := func(ordinal int) int64 { return c.Member(ordinal).Memcached.Client().Stat("stats", "total_items") }
	storedBefore := []int64{stored(0), stored(1), stored(2)}

	c.Resize(4)

	storedAfter := []int64{stored(0), stored(1), stored(2)}
	assert.Equal(t, storedBefore, storedAfter)
	assert.EqualValues(t, quietKeysIn(c.Record().Owned(3)), stored(3))
	for i := range quietKeys {
		var flags, ttl int
		_, err := fmt.Sscanf(client.Ask(fmt.Sprintf("mg quiet-%d f t", i)), "HD f%d t%d", &flags, &ttl)
		require.NoError(t, err)
		require.Equal(t, i, flags)
		elapsed := int(time.Since(began).Seconds())
		require.True(t, 1000+i-elapsed-2 <= ttl && ttl <= 1000+i+3, "in %d s, a TTL of %d s has become %d s", elapsed, 1000+i, ttl)
	}
	for ordinal := range 4 {
		direct := c.Member(ordinal).Memcached.Client()
		await.Condition(t, "the source to free its memory", func() bool {
			return direct.Stat("stats", "curr_items") == int64(quietKeysIn(c.Record().Owned(ordinal)))
		})
	}
}

func TestAScaleInThatDoesNotFitKeepsTheBusyItems(t *testing.T) {
	t.Parallel()
	const hot = 1000
	c := cachetest.Start(t, 2, cachetest.Options{MemcachedArgs: []string{"--memory-limit=16"}})
	client, value := c.StartRouter(router.Config{}).Client(), strings.Repeat("v", 1000)
	client.Fill("hot", hot, value)
	for range 2 {
		require.Equal(t, hot, client.Kept("hot", hot, value))
	}
	client.Fill("cold", 22000, value)
	moving := c.Record().Owned(1)
	c.AllowEviction()

	c.Resize(1)

	assert.Less(t, client.Kept("cold", 22000, value), 16000, "the items did not fit")
	for i := range hot {
		if key := fmt.Sprint("hot-", i); moving.Has(slots.Of([]byte(key))) {
			require.Equal(t, value+strconv.Itoa(i), client.Get(key))
		}
	}
}
