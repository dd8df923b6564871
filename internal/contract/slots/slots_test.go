package slots_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
)

// The hashes are the published test vectors of XXH64 with seed 0.
func TestAKeysSlotNeverChanges(t *testing.T) {
	for key, hash := range map[string]uint64{"": 0xef46db3751d8e999, "a": 0xd24ec4f1a98c6e5b, "abc": 0x44bc2cf5ad770999} {
		assert.EqualValues(t, hash%1024, slots.Of([]byte(key)), key)
	}
}

func TestASetSurvivesItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var set, read slots.Set
		for density, slot := random.Float64(), slots.Slot(0); slot < slots.Count; slot++ {
			if random.Float64() < density {
				set = set.With(slot)
			}
		}
		require.NoError(t, read.UnmarshalText([]byte(set.String())))
		require.Equal(t, set, read)
	}
	assert.Equal(t, "0-1023", slots.All().String())
	assert.Equal(t, "0,2-3,1023", slots.Set{}.With(0).With(2).With(3).With(1023).String())
}

func formatOne(identity string) slots.Record {
	return slots.Record{Format: slots.FormatOfPermits, Identity: identity, Epoch: 1}
}

func balanced(t *testing.T, r slots.Record, size int) slots.Record {
	next, _ := r.Balance(size)
	_, err := slots.Parse(next.Marshal())
	require.NoError(t, err)
	return next
}

func committed(r slots.Record) slots.Record {
	next, _ := r.Commit(func(int) slots.SlotStatus {
		return slots.SlotStatus{Identity: r.Identity, Epoch: r.Epoch, Serving: slots.All()}
	})
	return next
}

func TestAResizeMovesOnlyTheSlotsThatMustMove(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	size := 3
	record := balanced(t, formatOne("id"), size)
	for range 300 {
		before := size
		size = 1 + random.IntN(64)
		moving := balanced(t, record, size)
		for _, move := range moving.Moves {
			require.True(t, size > before && move.To >= before || size < before && move.From >= size, "from %d to %d members: %v", before, size, move)
		}
		require.Less(t, len(moving.Moves), before+size)
		require.Less(t, len(slots.Seal(moving, nil, "")), 16<<10)

		record = committed(moving)

		require.Equal(t, size, record.Ordinals())
		require.True(t, record.Unowned().Empty())
		for ordinal := range size {
			require.InDelta(t, float64(slots.Count)/float64(size), record.Owned(ordinal).Len(), 0.999)
		}
		_, again := record.Balance(size)
		require.False(t, again)
	}
}

func TestAChangeOfMindWaitsForTheMovesUnderWay(t *testing.T) {
	moving := balanced(t, balanced(t, formatOne("id"), 3), 4)

	_, changed := moving.Balance(3)

	assert.False(t, changed)
}

func TestCommitTakesNoOldOrForeignStatusForProof(t *testing.T) {
	moving := balanced(t, balanced(t, formatOne("id"), 3), 4)
	first := moving.Moves[0].Slots
	for status, left := range map[slots.SlotStatus]int{
		{Identity: "id", Epoch: moving.Epoch, Serving: first}:                              2,
		{Identity: "id", Epoch: moving.Epoch, Serving: first.Minus(slots.Set{}.With(300))}: 3,
		{Identity: "id", Epoch: moving.Epoch - 1, Serving: first}:                          3,
		{Identity: "other", Epoch: moving.Epoch, Serving: first}:                           3,
	} {
		next, changed := moving.Commit(func(int) slots.SlotStatus { return status })

		assert.Len(t, next.Moves, left)
		assert.Equal(t, left < 3, changed)
	}
}

func TestAbandonLeavesSlotsWithWhoeverMayBeServingThem(t *testing.T) {
	three := balanced(t, formatOne("id"), 3)
	moving := balanced(t, three, 4)

	noTarget, _ := moving.Abandon(3)
	noSource, _ := moving.Abandon(0)
	_, changed := three.Abandon(7)

	assert.Equal(t, three.Owners, noTarget.Owners)
	assert.Empty(t, noTarget.Moves)
	assert.Equal(t, "256-341", noSource.Owned(3).String())
	assert.Equal(t, "0-255", noSource.Unowned().String())
	assert.Equal(t, moving.Moves[1:], noSource.Moves)
	assert.Equal(t, moving.Epoch+1, noSource.Epoch)
	assert.False(t, changed)
	assert.Equal(t, balanced(t, formatOne("id"), 3), three, "a record is never changed")
}

func TestASealHoldsForOneKeyAndOneChallenge(t *testing.T) {
	key, record := []byte(strings.Repeat("k", 32)), formatOne("id")
	sealed := slots.Seal(record, key, "challenge")

	opened, err := slots.Open(sealed, key, "challenge")
	_, replayed := slots.Open(sealed, key, "next challenge")
	_, foreign := slots.Open(sealed, key[1:], "challenge")
	_, edited := slots.Open(bytes.Replace(sealed, []byte(`"id"`), []byte(`"ID"`), 1), key, "challenge")

	require.NoError(t, err)
	assert.Equal(t, record, opened)
	for _, err := range []error{replayed, foreign, edited} {
		assert.ErrorIs(t, err, slots.ErrSeal)
	}
}
