package routed_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/history"
)

func TestANeighbourThatSendsOddRequestsDisturbsNobody(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 1, cachetest.Options{})

	c.load.AwaitNeighbour(400)

	c.load.Check(false)
	assert.Zero(t, c.load.Failures.Load())
}

func TestHistoryIsLinearizableWhenAnOldConnectionsBytesArriveLate(t *testing.T) {
	t.Parallel()
	timing := cachetest.Patient
	timing.Call = 4 * time.Second
	c := startBusyCache(t, 1, cachetest.Options{Timing: timing, Partitions: true})
	first, second := c.client(), c.routers[1].Client()

	// The workload may soon write its own keys again, but nothing puts this one right.
	release := c.Member(0).Delay()
	require.NotEqual(t, "STORED", c.load.Do(first, "set", "own"))
	await.Condition(t, "a write over a new connection", func() bool { return c.load.Do(second, "set", "own") == "STORED" })
	c.load.GoOn(200)
	release()
	c.load.GoOn(400)

	c.load.Do(second, "gets", "own")
	c.load.Check(true)
	assert.Equal(t, quietKeys, second.Kept("quiet", quietKeys, "v"))
}

func TestHistoryIsLinearizableWhileALeaseHasRunOut(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 2, cachetest.Options{})
	forEachKey := func(command string) {
		for i := range 20 {
			c.load.Do(c.client(), command, fmt.Sprint("own-", i))
		}
	}
	forEachKey("set")

	renew := c.Member(0).LapseLease()
	forEachKey("set noreply")
	forEachKey("delete noreply")
	c.load.GoOn(300)
	renew()
	for _, r := range c.routers {
		r.AwaitServed(slots.Count)
	}
	forEachKey("gets")
	c.load.GoOn(300)

	c.load.Check(true)
	assert.Positive(t, c.load.Failures.Load())
	assert.Equal(t, quietKeys, c.client().Kept("quiet", quietKeys, "v"))
}

// lapse lets the lease of the source or the target run out at a step of a move, and the member is not dropped.
func lapse(ordinal int) func(*testing.T, step.Step) {
	return func(t *testing.T, at step.Step) {
		c := startBusyCache(t, 1, cachetest.Options{})
		var renew func()
		c.growUntil(at, func() { renew = c.Member(ordinal).LapseLease() })
		await.Condition(t, "the lease to be missed", func() bool { return c.Member(ordinal).Report().Refusing != "" })
		renew()

		assert.Equal(t, quietKeys, c.finish(true))
	}
}

func TestCheckCatchesABuildWhoseWritesHaveNoDeadline(t *testing.T) {
	history.FailsWithout(t, "TestHistoryIsLinearizableWhenAnOldConnection", "../../dataplane/deadline/enforcer.go", "if id == (ID{}) ")
}
