package replication_test

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/simulated"
)

// These tests have a cluster's times, on the clock of a bubble. They call member 0 as a router would.

// A timedCache has a key that member 0 serves, and of which member 1 is the replica.
type timedCache struct {
	*cachetest.Cache
	t                *testing.T
	primary, replica *cachetest.Pod
	key              string
	calls            *uplink.Client
}

func timed(t *testing.T, size int, test func(*testing.T, *timedCache)) {
	bubble.Test(t, func(t *testing.T) {
		cache := cachetest.Start(t, size, cachetest.Options{
			Copies: 2, Timing: warm.ClusterTiming, Silence: timing.Silence,
			Memcached: func(t testing.TB) cachetest.Memcached { return simulated.StartMemcached(t) },
		})
		cache.AwaitProtected()
		c := &timedCache{Cache: cache, t: t, primary: cache.Member(0), replica: cache.Member(1), key: keyOf(cache.Record(), 0, 1, "key")}
		var err error
		c.calls, err = uplink.NewClient(c.KeyFile, c.CacheID, c.Dial, uplink.Silence, await.Timeout, c.Logger("test"))
		require.NoError(t, err)
		c.connect(c.primary).Set(c.key, "old")
		c.AwaitProtected()
		test(t, c)
	})
}

func (c *timedCache) connect(p *cachetest.Pod) *memcachedtest.Client {
	conn, _, err := c.calls.Connect(c.t.Context(), p.Address())
	require.NoError(c.t, err)
	return memcachedtest.NewClient(c.t, conn)
}

// write reports whether the primary has stored the key, and how long it took to say.
func (c *timedCache) write(key string) (stored bool, took time.Duration) {
	client, began := c.connect(c.primary), time.Now()
	line, _, _ := client.Try(memcachedtest.Storage("set", key, "new"))
	return line == "STORED", time.Since(began)
}

func (c *timedCache) stored(p *cachetest.Pod) string {
	conn, err := p.Server.Dial()
	require.NoError(c.t, err)
	return memcachedtest.NewClient(c.t, conn).Get(c.key)
}

func (c *timedCache) readOnly() slots.Set {
	follower, err := c.calls.Follow(c.t.Context(), c.primary.Address())
	require.NoError(c.t, err)
	defer follower.Close()
	synctest.Wait()
	advertisement, err := follower.Next()
	require.NoError(c.t, err)
	return advertisement.ReadOnly
}

func late(p *cachetest.Pod) []slots.Replica { return p.Report().Slots.Membership.Late }

// amongPods has the paths between a pod and the others. Routers and the operator still reach it.
func amongPods(p *cachetest.Pod) faultnet.Path {
	return func(from, to netip.AddrPort) bool {
		return cachetest.BetweenPods(from, to) && faultnet.Around(p.IP)(from, to)
	}
}

func TestAWriteGoesOnWithoutALateReplicaOnceAMajorityKnows(t *testing.T) {
	for name, fault := range map[string]func(*timedCache){
		"it is cut off":         func(c *timedCache) { c.replica.Partition() },
		"its relay is killed":   func(c *timedCache) { c.replica.Kill() },
		"its memcached is gone": func(c *timedCache) { c.replica.Server.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			timed(t, 3, func(t *testing.T, c *timedCache) {
				c.StopOperator()
				fault(c)

				stored, took := c.write(c.key)

				assert.True(t, stored)
				assert.InDelta(t, 0.525, took.Seconds(), 0.026)
				// Either of the others makes a majority with the primary: a relay votes even when its memcached is gone.
				noted := late(c.Member(2))
				if len(noted) == 0 {
					noted = late(c.replica)
				}
				require.Len(t, noted, 1)
				assert.True(t, noted[0].Slots.Has(slots.Of([]byte(c.key))))
				stored, took = c.write(c.key)
				assert.True(t, stored)
				assert.Zero(t, took, "only the first write waits")
			})
		})
	}
}

func TestAReplicaThatWasGivenUpIsPurgedAndFilledAgain(t *testing.T) {
	timed(t, 3, func(t *testing.T, c *timedCache) {
		heal := c.Network.Cut(amongPods(c.replica))
		stored, _ := c.write(c.key)
		require.True(t, stored)
		heal()

		c.AwaitProtected()

		assert.Equal(t, "new", c.stored(c.Member(replicaOf(c.Record(), c.key))))
		assert.NotEqual(t, "old", c.stored(c.replica))
		assert.Empty(t, c.Dropped())
	})
}

func TestAReplicaThatIsSlowTwiceInARowIsGivenUp(t *testing.T) {
	timed(t, 3, func(t *testing.T, c *timedCache) {
		c.StopOperator()
		c.At(step.AcknowledgingStream, func(p *cachetest.Pod) {
			if p == c.replica {
				time.Sleep(400 * time.Millisecond)
			}
		})
		var waited time.Duration

		for range 10 {
			stored, took := c.write(c.key)
			require.True(t, stored)
			waited += took
		}

		assert.Less(t, waited, time.Second)
		assert.NotEmpty(t, late(c.primary))
	})
}

func TestWithNoMajorityAWriteFailsWithinASecondAndItsSlotsAreReadOnly(t *testing.T) {
	timed(t, 2, func(t *testing.T, c *timedCache) {
		c.StopOperator()
		heal := c.Network.Cut(amongPods(c.replica))

		stored, took := c.write(c.key)

		assert.False(t, stored)
		assert.InDelta(t, 0.875, took.Seconds(), 0.026)
		assert.Equal(t, c.Record().Owned(0), c.readOnly())
		assert.Contains(t, c.primary.Report().Refusing, "replica")
		stored, took = c.write(c.key)
		assert.False(t, stored)
		assert.Zero(t, took, "only the first write waits")
		assert.Equal(t, "old", c.connect(c.primary).Get(c.key))

		heal()
		await.Condition(t, "writes to be back", func() bool { return c.readOnly().Empty() })
		stored, _ = c.write(c.key)
		assert.True(t, stored)
		time.Sleep(time.Minute)
		assert.Empty(t, late(c.primary), "the replica has missed nothing")
		assert.Equal(t, "new", c.stored(c.replica))
	})
}

func TestWithTwoMembersWritesAreBackWhenTheReplicaIsDropped(t *testing.T) {
	timed(t, 2, func(t *testing.T, c *timedCache) {
		// The operator is quick to drop one of two only if a router reaches the other.
		router, err := c.calls.Follow(t.Context(), c.primary.Address())
		require.NoError(t, err)
		defer router.Close()
		go func() {
			for err := error(nil); err == nil; {
				_, err = router.Next()
			}
		}()
		began := time.Now()
		c.replica.Partition()

		await.Condition(t, "a write", func() bool {
			stored, took := c.write(c.key)
			assert.Less(t, took, time.Second)
			time.Sleep(timing.Renewal)
			return stored
		})

		assert.Less(t, time.Since(began), 10*time.Second)
	})
}

func TestAPrimaryThatIsCutOffAccusesNobodyAndItsKeysAreKept(t *testing.T) {
	for name, path := range map[string]func(*cachetest.Pod) faultnet.Path{
		"both ways": amongPods,
		"it hears nobody": func(p *cachetest.Pod) faultnet.Path {
			return func(from, to netip.AddrPort) bool { return amongPods(p)(from, to) && to.Addr() == p.IP }
		},
		"nobody hears it": func(p *cachetest.Pod) faultnet.Path {
			return func(from, to netip.AddrPort) bool { return amongPods(p)(from, to) && from.Addr() == p.IP }
		},
	} {
		t.Run(name, func(t *testing.T) {
			timed(t, 3, func(t *testing.T, c *timedCache) {
				resting := keyOf(c.Record(), 0, 1, "resting")
				c.connect(c.primary).Set(resting, "v")
				c.AwaitProtected()
				c.Network.Cut(path(c.primary))

				stored, took := c.write(c.key)

				assert.False(t, stored)
				assert.Less(t, took, time.Second)
				await.Condition(t, "the replica to be promoted", func() bool { return c.replica.Report().Slots.Serving.Has(slots.Of([]byte(resting))) })
				assert.Equal(t, "v", c.connect(c.replica).Get(resting))
			})
		})
	}
}

func TestAHandoverOfEitherSideNeedsNoNewFill(t *testing.T) {
	for name, ordinal := range map[string]int{"primary": 0, "replica": 1} {
		t.Run(name, func(t *testing.T) {
			timed(t, 3, func(t *testing.T, c *timedCache) {
				c.At(step.ListingForReplica, func(*cachetest.Pod) { t.Error("a replica is filled again") })
				client := c.connect(c.primary)
				// Nothing but the drain before the grant sends this value in time.
				c.Once(step.AboutToHold, func() {
					client.Set(c.key, "newer")
					synctest.Wait()
					client.Set(c.key, "new")
				})

				require.Equal(t, report.Warm, c.Replace(ordinal).Outcome)

				c.AwaitProtected()
				assert.Equal(t, "new", c.stored(c.Member(1)))
				c.primary = c.Member(0)
				stored, took := c.write(c.key)
				assert.True(t, stored)
				assert.Zero(t, took)
			})
		})
	}
}

func TestTheNextPrimaryFillsAReplicaThatWasNotDrained(t *testing.T) {
	timed(t, 3, func(t *testing.T, c *timedCache) {
		old, client := c.primary, c.connect(c.primary)
		c.Once(step.AboutToHold, func() {
			c.At(step.FetchingForReplica, func(p *cachetest.Pod) {
				if p == old {
					time.Sleep(time.Minute)
				}
			})
			client.Set(c.key, "new")
		})

		require.Equal(t, report.Warm, c.Replace(0).Outcome)

		await.Condition(t, "the value to reach the replica", func() bool { return c.stored(c.replica) == "new" })
		c.AwaitProtected()
	})
}

func TestAReplicaWhoseMemcachedHasRestartedIsFilledAgain(t *testing.T) {
	timed(t, 3, func(t *testing.T, c *timedCache) {
		// The operator would drop it, for the sake of its own slots.
		c.StopOperator()
		c.replica.Server.Kill()
		time.Sleep(time.Second)
		assert.True(t, c.replica.Report().Slots.Membership.Filled.Empty())

		c.replica.Server.Start()

		await.Condition(t, "the replica to be filled", func() bool { return c.replica.Report().Slots.Membership.Filled == c.Record().Replicated(1) })
		assert.Equal(t, "old", c.stored(c.replica))
	})
}
