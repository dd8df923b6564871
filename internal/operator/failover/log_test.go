package failover_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/failover"
)

// failOver kills a member, and logs each record until its slots are served again.
func (c *cache) failOver(log failover.Log, ordinal int) failover.Log {
	c.kill(ordinal)
	plan, _ := c.firstChange()
	log = log.Dropped(c.record, plan.Dropped, c.history.FailedAt(c.record, plan.Dropped[0])).Follow(c.record, c.now)
	c.deliver()
	c.firstChange()
	c.deliver()
	return log.Follow(c.record, c.now)
}

func TestALogSaysHowLongWritesWereAwayAndWhatWasLost(t *testing.T) {
	c := healthy(3)
	lost := c.record.Owned(1)
	var copied slots.Set
	require.NoError(t, copied.UnmarshalText([]byte("400-499")))
	c.record, _ = c.record.Replicate(nil, []slots.Replica{{Ordinal: 2, Slots: copied}})

	log := c.failOver(failover.Log{}, 1)

	last, _ := log.Last()
	assert.Equal(t, 3250*time.Millisecond, last.Duration())
	assert.Equal(t, lost, last.Slots)
	assert.Equal(t, lost.Minus(copied), last.Emptied)
	assert.Equal(t, log, log.Follow(c.record, c.now.Add(time.Hour)), "a failover ends once")
	stored, err := os.ReadFile("testdata/log1.json")
	require.NoError(t, err)
	assert.Equal(t, log, failover.ParseLog(string(stored)), log.Marshal())
}

func TestALogKeepsTheLatestFailoversAndCountsAll(t *testing.T) {
	c := healthy(8)
	var log failover.Log
	for ordinal := range 6 {
		log = failover.ParseLog(c.failOver(log, ordinal).Marshal())
	}

	require.Len(t, log.Recent, 4)
	assert.Equal(t, int64(6), log.Recent[3].Number)
	assert.Equal(t, map[failover.Cause]failover.Total{failover.Unreachable: {Count: 6, Seconds: 19.5}}, log.Totals)
}

func TestTheFailoverOfASoleMemberLastsUntilAnotherHasItsSlots(t *testing.T) {
	c := healthy(1)
	c.says(0).ID = "new"
	plan, _ := c.firstChange()
	log := failover.Log{}.Dropped(c.record, plan.Dropped, c.now)
	c.firstChange()
	require.Zero(t, log.Follow(c.record, c.now).Recent[0].Ended)

	c.record, _ = c.record.Join(slots.Member{ID: "new"})
	c.record, _ = c.record.Balance(1)

	assert.Equal(t, slots.All(), log.Follow(c.record, c.now).Recent[0].Emptied)
}

func TestTheDropOfAMemberWithNoSlotsIsNoFailover(t *testing.T) {
	record, _ := slots.Record{Format: slots.Format, Identity: "cache", Epoch: 1}.Join(slots.Member{ID: "a"})
	record, _ = record.Drop("a")

	assert.Empty(t, failover.Log{}.Dropped(record, []failover.Suspect{{Cause: failover.Ended}}, time.Now()).Marshal())
}

func TestTheWaitForASoleMembersPodCountsAsTimeWithoutWrites(t *testing.T) {
	c := healthy(1)
	c.kill(0)
	died := c.now
	c.firstChange()
	c.pods = nil

	plan, _ := c.firstChange()

	assert.WithinDuration(t, died, c.history.FailedAt(c.record, plan.Dropped[0]), time.Second)
}
