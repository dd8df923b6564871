package replication_test

import (
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/history"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

func TestKeysOutliveOneMemberAndThenAnother(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 3, cachetest.Options{})
	assert.InDelta(t, slots.Count, c.metric("slots_protected"), 0)
	assert.InDelta(t, slots.Count, c.metric(`replica_slots{state="filled"}`), 0)

	c.failOver(0)
	assert.Equal(t, restingKeys, c.resting())
	c.heal(3)
	c.failOver(1)

	c.check(true)
}

func TestResizesAndRolloutsLoseNothingAndLeaveTwoCopies(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 3, cachetest.Options{})

	c.Resize(4)
	c.AwaitProtected()
	for ordinal := range 4 {
		assert.Equal(t, report.Warm, c.Replace(ordinal).Outcome)
	}
	c.AwaitProtected()
	c.Resize(2)
	c.AwaitProtected()

	c.check(false)
	assert.Zero(t, c.load.Failures.Load())
	assert.Zero(t, c.metric("replicas_given_up_total"))
	c.failOver(1)
	assert.Equal(t, restingKeys, c.resting())
}

func TestCopiesChangeEitherWayWithNoLoss(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 2, cachetest.Options{})

	c.WantCopies(1)
	await.Condition(t, "the second copies to go", func() bool {
		items := c.Member(0).Memcached.Client().Stat("stats", "curr_items") + c.Member(1).Memcached.Client().Stat("stats", "curr_items")
		return len(c.Record().Replicas) == 0 && items < restingKeys+100
	})
	c.load.GoOn(100)
	c.WantCopies(2)
	c.AwaitProtected()

	c.check(false)
	assert.Zero(t, c.load.Failures.Load())
	c.failOver(0)
	assert.Equal(t, restingKeys, c.resting())
}

func TestKeysOutliveAMemcachedThatRestartsOrHangs(t *testing.T) {
	t.Parallel()
	cachetest.SideBySide(t, map[string]func(*memcachedtest.Memcached) (end func()){
		"restarts": func(m *memcachedtest.Memcached) func() {
			m.Kill()
			m.Start()
			return func() {}
		},
		// Its own member must not blame the replicas for the writes that get no further.
		"hangs": (*memcachedtest.Memcached).Hang,
	}, func(t *testing.T, fault func(*memcachedtest.Memcached) func()) {
		c := startBusyCache(t, 3, cachetest.Options{Silence: shortSilence, Probation: time.Hour})

		end := fault(c.Member(0).Memcached)

		c.awaitFailover(0)
		assert.Equal(t, restingKeys, c.resting())
		end()
		c.check(true)
	})
}

func TestAFlushLeavesNothingForAFailoverToBringBack(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 3, cachetest.Options{})
	key := keyOf(c.Record(), 0, 1, "own")
	c.load.Do(c.router.Client(), "set", key)
	c.AwaitProtected()
	calls, err := uplink.NewClient(c.KeyFile, c.CacheID, c.Dial, await.Timeout, await.Timeout, c.Logger("test"))
	require.NoError(t, err)

	// A router flushes every member. To flush one shows that the flush goes down its streams.
	_, err = calls.Flush(t.Context(), c.Member(0).Address())

	require.NoError(t, err)
	assert.Equal(t, memcachedtest.Miss, c.Member(1).Memcached.Client().Get(key))
	assert.Equal(t, "OK", c.load.Do(c.router.Client(), "flush_all", ""))
	assert.Zero(t, c.resting())
	c.storeResting()
	c.AwaitProtected()
	c.failOver(0)
	c.load.Do(c.router.Client(), "gets", key)
	c.check(true)
}

// shortSilence has a write wait a second for its replica, which a busy machine seldom takes.
const shortSilence = 6 * time.Second

func TestAPrimaryThatDiesBeforeItsReplicaHasAnsweredHasAcknowledgedNothing(t *testing.T) {
	t.Parallel()
	c := startCache(t, 3, cachetest.Options{Silence: shortSilence, Partitions: true})
	// Only the test's own calls count: any other could have the replica given up first.
	c.load = history.Start(t, history.Cache{Lost: cachetest.LostWrite, NoNeighbour: true, Addresses: func() []string { return nil }})
	primary, client, key := c.Member(0), c.router.Client(), keyOf(c.Record(), 0, 1, "own")
	require.Equal(t, "STORED", c.load.Do(client, "set", key))
	c.AwaitProtected()
	lose := sync.OnceFunc(func() { c.lose(primary) })
	c.At(step.GivingReplicaUp, func(*cachetest.Pod) { lose() })

	replica := c.Member(1)
	c.Network.Cut(func(from, to netip.AddrPort) bool { return from.Addr() == primary.IP && to.Addr() == replica.IP })
	c.load.Do(client, "set", key)
	lose()

	c.awaitFailover(0)
	assert.Equal(t, "VALUE", c.load.Do(client, "gets", key))
	c.load.Check(true)
}

func TestCheckCatchesABuildThatAcknowledgesEarly(t *testing.T) {
	history.FailsWithout(t, "TestAPrimaryThatDiesBefore", "hold.go", "err = streams[i].await(writes, waits[i])")
}
