package replication_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/testing/cachetest"
)

func TestKeysOutliveOneMemberAndThenAnother(t *testing.T) {
	t.Parallel()
	c := startBusyCache(t, 3, cachetest.Options{})
	assert.EqualValues(t, slots.Count, c.metric("slots_protected"))
	assert.EqualValues(t, slots.Count, c.metric(`replica_slots{state="filled"}`))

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
