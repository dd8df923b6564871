package routed_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
)

func TestAMoveThatKeepsFailingBacksOffAndThenGoesOnEmpty(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	attempts := make(chan time.Time, 1024)
	c := startBusyCache(t, 1, cachetest.Options{Partitions: true})
	c.At(step.ListingKeys, func(*cachetest.Pod) {
		if !mended.Load() {
			attempts <- time.Now()
			c.Network.Reset(cachetest.BetweenPods)
		}
	})

	c.SetSize(2)

	await.Condition(t, "six attempts", func() bool { return len(attempts) >= 6 })
	last := <-attempts
	for doublings := range 5 {
		next := <-attempts
		assert.GreaterOrEqual(t, next.Sub(last), cachetest.Patient.Survey<<doublings)
		last = next
	}
	assert.Contains(t, c.Member(1).Report().Slots.Trouble, "moving keys from member 0 failed")
	assert.Equal(t, quietKeys, c.client().Kept("quiet", quietKeys, "v"), "the source serves on meanwhile")

	c.GiveUpFailingMoves()
	c.AwaitSettled()

	// The slots go back to the source, which must have none of their old items.
	mended.Store(true)
	assert.Equal(t, c.staying, c.finish(true))
}
