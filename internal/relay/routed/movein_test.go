package routed_test

import (
	"flag"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// A movingCache is a busyCache in front of a source.
type movingCache struct {
	*busyCache
	source *memcachedtest.Memcached
	// changing is for a client that a step must not wait for.
	changing *sync.WaitGroup
}

func startMovingCache(t *testing.T, size int, options cachetest.Options) movingCache {
	source := memcachedtest.StartMemcached(t)
	options.Source = source.Dial
	cache := cachetest.New(t, options)
	cache.Configure(func(s *resize.State) { s.Source = slots.Source{Address: "source:11211", Phase: slots.Forwarding} })
	cache.Resize(size)
	c := movingCache{keepBusy(cache, light), source, new(sync.WaitGroup)}
	c.writeOwnKeys()
	return c
}

func (c movingCache) say(phase slots.Phase) {
	c.Configure(func(s *resize.State) {
		s.Source.Phase, s.SourceBehind = phase, s.SourceBehind || phase == slots.Switched
	})
}

func (c movingCache) awaitPhase(phase slots.Phase) {
	await.Condition(c.T, "the phase "+string(phase), func() bool { return c.Record().Source.Phase == phase })
}

func (c movingCache) awaitGateway(what string, holds func(report.Source) bool) {
	await.Condition(c.T, what, func() bool {
		held := c.Member(slots.Gateway).Report().Slots
		return held != nil && holds(held.Source)
	})
}

// copyUntil gives the word, and runs do when the gateway's nth copy from the source reaches a step.
func (c movingCache) copyUntil(nth int64, at step.Step, do func()) {
	var reached atomic.Int64
	done := make(chan struct{})
	c.At(at, func(*cachetest.Pod) {
		if c.Record().Source.Phase == slots.Copying && reached.Add(1) == nth {
			defer close(done)
			do()
		}
	})
	c.say(slots.Switched)
	await.Closed(c.T, "a copy to pass the step "+string(at), done)
}

// end checks the history once the source is of no more use, and returns how many quiet keys the cache has.
func (c movingCache) end() (kept int) {
	await.Condition(c.T, "the source to be left", func() bool { return !c.Record().Source.InUse() })
	c.recover()
	c.source.Kill()
	return c.client().Kept("quiet", quietKeys, "v")
}

func TestMoveInLosesNothingAndFailsNoRequest(t *testing.T) {
	t.Parallel()
	c := startMovingCache(t, 3, cachetest.Options{Copies: 2})
	direct := c.source.Client()
	require.Equal(t, quietKeys, direct.Kept("quiet", quietKeys, "v"), "what the cache was given is at the source")
	direct.Fill("early", 500, "e")
	for i := range ownKeys {
		c.load.Do(direct, []string{"set", "delete"}[i%2], fmt.Sprint("own-", i))
	}
	assert.Equal(t, ownKeys/2, c.readOwnKeys(c.routers[1]))
	assert.Equal(t, "e7", c.client().Exchange(memcachedtest.Packet{Key: "early-7"}).Value)
	assert.Equal(t, report.Warm, c.Replace(1).Outcome)

	c.copyUntil(2, step.SendingItems, func() { c.load.GoOn(40) })
	c.awaitPhase(slots.Moved)
	assert.Equal(t, 500, direct.Kept("early", 500, "e"), "the source is never purged")
	c.source.Kill()
	c.AwaitProtected()
	c.load.GoOn(50)

	assert.Equal(t, ownKeys/2, c.readOwnKeys(c.routers[0]))
	c.load.Check(false)
	assert.Zero(t, c.load.Failures.Load())
	assert.False(t, c.Record().Source.Partial)
	assert.Equal(t, quietKeys, c.client().Kept("quiet", quietKeys, "v"))
	assert.Equal(t, 500, c.client().Kept("early", 500, "e"))
}

func TestWriterLeftOnTheSourceIsNoticedAndGoingBackCostsNothing(t *testing.T) {
	t.Parallel()
	c := startMovingCache(t, 2, cachetest.Options{SourceQuiet: time.Hour})
	direct := c.source.Client()
	await.Condition(t, "the writer to be noticed", func() bool {
		c.load.Do(direct, "set", "own-0")
		c.say(slots.Switched)
		return c.Member(slots.Gateway).Report().Slots.Source.Disturbed
	})
	c.say(slots.Forwarding)
	c.awaitPhase(slots.Forwarding)
	c.AwaitSettled()

	c.writeOwnKeys()
	for i := range ownKeys {
		assert.Equal(t, "VALUE", c.load.Do(direct, "gets", fmt.Sprint("own-", i)))
	}
	c.load.Check(false)
	assert.Equal(t, quietKeys, direct.Kept("quiet", quietKeys, "v"))
}

func TestWriteToTheSourceAfterTheMoveEmptiesTheCacheEachTime(t *testing.T) {
	t.Parallel()
	c := startMovingCache(t, 2, cachetest.Options{Copies: 2})
	c.say(slots.Switched)
	c.awaitPhase(slots.Moved)
	c.AwaitProtected()
	c.load.Check(false)
	client := c.client()
	emptied := func() bool { return client.Kept("quiet", quietKeys, "v") == 0 }

	// The watch outlasts its pod.
	c.Replace(slots.Gateway)
	c.awaitGateway("quiet", func(says report.Source) bool { return says.Quiet })
	require.Equal(t, quietKeys, client.Kept("quiet", quietKeys, "v"))
	c.source.Client().Ask("delete quiet-1")
	await.Condition(t, "the cache to be emptied", emptied)
	assert.Equal(t, quietKeys-1, c.source.Client().Kept("quiet", quietKeys, "v"))

	// A source that has only restarted has had no write.
	c.awaitGateway("quiet", func(says report.Source) bool { return says.Quiet })
	client.Fill("quiet", quietKeys, "v")
	c.source.Kill()
	c.awaitGateway("the source to be missed", func(says report.Source) bool { return says.Unusable != "" })
	c.source.Start()
	c.awaitGateway("the source to be back", func(says report.Source) bool { return says.Unusable == "" && says.Quiet })
	require.Equal(t, quietKeys, client.Kept("quiet", quietKeys, "v"))
	c.source.Client().Set("quiet-1", "new")
	await.Condition(t, "the cache to be emptied again", emptied)
}

func TestFlushThroughTheCacheReachesTheSourceThatItStandsFor(t *testing.T) {
	t.Parallel()
	c := startMovingCache(t, 2, cachetest.Options{})

	require.Equal(t, "OK", c.load.Do(c.client(), "flush_all", ""))

	assert.Zero(t, c.source.Client().Kept("quiet", quietKeys, "v"))
	c.load.Check(true)
}

func TestFailoverAndLostRecordBeforeTheWordLoseNothing(t *testing.T) {
	t.Parallel()
	c := startMovingCache(t, 2, cachetest.Options{})
	c.restart(0)
	c.AwaitSettled()
	identity := c.Record().Identity
	c.LoseRecord()
	await.Condition(t, "a new record", func() bool { return c.Record().Identity != identity })
	c.AwaitSettled()
	c.writeOwnKeys()

	c.say(slots.Switched)

	assert.Equal(t, quietKeys, c.end())
}

func TestSourceThatHangsHoldsNoWriteOnceItIsRemoved(t *testing.T) {
	t.Parallel()
	brisk := cachetest.Patient
	brisk.Call, brisk.SlowClient = 3*time.Second, 3*time.Second
	c := startMovingCache(t, 1, cachetest.Options{Timing: brisk, WriteTimeout: lostAfter})
	c.source.Hang()
	await.Condition(t, "a client to notice", func() bool { return c.load.Failures.Load() > 0 })

	c.Configure(func(s *resize.State) { s.Source = slots.Source{} })
	c.awaitPhase("")

	c.writeOwnKeys()
	assert.Zero(t, c.end())
}

var everyCopyFault = flag.Bool("every-copy-fault", false, "try every fault at every step of both kinds of copy from a source, and not each at one")

// A copyFault strikes during the gateway's move to the other member, or during its last copy, which is for itself.
type copyFault struct {
	strike func(movingCache)
	// outcome waits for whatever must follow the fault, and checks what the cache has kept.
	outcome func(c movingCache)
}

func keepsAll(c movingCache) { assert.Equal(c.T, quietKeys, c.end()) }

var copyFaults = map[string]copyFault{
	"the gateway is killed": {func(c movingCache) { c.Member(0).Kill() }, func(c movingCache) {
		c.restart(0)
		c.writeOwnKeys()
		c.end()
		assert.True(c.T, c.Record().Source.Partial)
	}},
	"the other member is killed": {func(c movingCache) { c.Member(1).Kill() }, func(c movingCache) {
		c.restart(1)
		c.writeOwnKeys()
		c.end()
	}},
	"both pods are replaced": {func(c movingCache) { c.AddPod(0); c.AddPod(1) }, func(c movingCache) {
		pods := c.Pods()
		for i, p := range pods[2:] {
			assert.Equal(c.T, report.Warm, p.AwaitAuthority().Outcome)
			c.RemovePod(pods[i])
		}
		keepsAll(c)
	}},
	"the word is taken back": {func(c movingCache) { c.say(slots.Forwarding) }, keepsAll},
	"the record is lost, and the word taken back": {func(c movingCache) { c.say(slots.Forwarding); c.LoseRecord() }, func(c movingCache) {
		await.Condition(c.T, "a new record", func() bool { return c.Record().Source.Partial })
		c.AwaitSettled()
		c.writeOwnKeys()
		assert.Zero(c.T, c.end())
	}},
	"the source is taken out of the spec": {func(c movingCache) {
		c.Configure(func(s *resize.State) { s.Source = slots.Source{} })
		c.awaitGateway("the record", func(says report.Source) bool { return !says.Forwarding })
	}, func(c movingCache) { c.end() }},
	"the source restarts": {func(c movingCache) { c.source.Kill(); c.source.Start() }, func(c movingCache) { c.end() }},
	"a client flushes": {func(c movingCache) {
		flusher := c.client()
		c.changing.Go(func() { assert.Equal(c.T, "OK", c.load.Do(flusher, "flush_all", "")) })
	}, func(c movingCache) {
		c.changing.Wait()
		assert.Zero(c.T, c.end())
	}},
	"a writer was left": {func(c movingCache) { c.source.Client().Fill("quiet", 100, "new") }, func(c movingCache) {
		c.awaitPhase(slots.Moved)
		c.awaitGateway("quiet", func(says report.Source) bool { return says.Quiet })
		c.recover()
		c.client().Kept("quiet", 100, "new") // which fails on any other value
	}},
}

func TestHistoryIsLinearizableWithAFaultAtAnyStepOfAMoveIn(t *testing.T) {
	t.Parallel()
	type trial struct {
		copyFault
		nth int64
		at  step.Step
	}
	copySteps := []step.Step{step.ListingKeys, step.SendingItems, step.ReceivingChanges, step.AboutToHold, step.SendingLastChanges, step.AboutToSurrender}
	trials := map[string]trial{}
	for i, name := range slices.Sorted(maps.Keys(copyFaults)) {
		for nth, copying := range map[int64]string{1: "the move", 2: "the last copy"} {
			for j, at := range copySteps {
				if *everyCopyFault || j == i%len(copySteps) && int(nth) == 1+(i+i/len(copySteps))%2 {
					trials[fmt.Sprintf("%s when %s is %s", name, copying, at)] = trial{copyFaults[name], nth, at}
				}
			}
		}
	}
	cachetest.SideBySide(t, trials, func(t *testing.T, tr trial) {
		c := startMovingCache(t, 2, cachetest.Options{})
		c.copyUntil(tr.nth, tr.at, func() { tr.strike(c) })
		tr.outcome(c)
	})
}

// The gateway's last copy is cut short, and then the source takes writes which that copy has missed.
func TestHalfCopyIsNeverServed(t *testing.T) {
	t.Parallel()
	c := startMovingCache(t, 1, cachetest.Options{})
	c.copyUntil(1, step.AboutToHold, func() {
		c.writeOwnKeys()
		c.Configure(func(s *resize.State) { s.Source = slots.Source{} })
		c.awaitGateway("the record", func(says report.Source) bool { return !says.Forwarding })
	})

	assert.Zero(t, c.end())
}

// The other member has served its slots, and the gateway gets them back while it still forwards its own.
func TestSlotThatHasLeftTheSourceIsNeverReadThereAgain(t *testing.T) {
	t.Parallel()
	c := startMovingCache(t, 2, cachetest.Options{})
	c.copyUntil(2, step.ListingKeys, func() {
		c.writeOwnKeys()
		c.restart(1)
		await.Condition(t, "the gateway to serve the other's slots", func() bool {
			held := c.Member(0).Report().Slots
			return held != nil && held.Serving.Has(slots.Count-1)
		})
	})

	c.end()
	assert.True(t, c.Record().Source.Partial)
}

func TestCacheIsNotItsOwnSource(t *testing.T) {
	t.Parallel()
	var own atomic.Pointer[cachetest.Router]
	c := cachetest.New(t, cachetest.Options{Source: func() (net.Conn, error) {
		if r := own.Load(); r != nil {
			return net.Dial("tcp", r.Address)
		}
		return nil, net.ErrClosed
	}})
	c.Configure(func(s *resize.State) { s.Source = slots.Source{Address: "cache:11211", Phase: slots.Forwarding} })
	c.Resize(1)
	own.Store(c.StartRouter(router.Config{}))

	await.Condition(t, "the circle to be seen", func() bool { return strings.Contains(c.Member(0).Report().Slots.Source.Unusable, "router") })
}
