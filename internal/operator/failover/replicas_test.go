package failover_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
)

func TestAMemberThatIsSlowToAnswerDoesNotCostAnEndedOneItsItems(t *testing.T) {
	c := healthy(3)
	replicated := c.record.Owned(0)
	c.record, _ = c.record.Replicate(nil, []slots.Replica{{Ordinal: 1, Slots: replicated}})
	c.deliver()
	c.says(0).ID = "new"
	c.firstChange()
	c.deliver()
	slow := c.pods[2].Status
	c.pods[2].Status = nil
	for range 28 { // 7 s, which is more than a lease
		require.False(t, c.poll().Changed)
	}
	c.pods[2].Status = slow

	require.True(t, c.poll().Changed)

	terms := c.record.TermsAt(1, replicated)
	require.Len(t, terms, 1)
	assert.Equal(t, replicated, terms[0].Slots)
	assert.NotZero(t, terms[0].Promoted)
}
