package stats

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAQuantileLiesWithinItsBucket(t *testing.T) {
	var h Histogram
	assert.Zero(t, h.Quantile(0.99))

	h.Observe(time.Millisecond, 90)
	earlier := h
	h.Observe(100*time.Millisecond, 8)
	h.Observe(time.Hour, 2)

	assert.InDelta(t, 750*time.Microsecond, h.Quantile(0.45), 1000)
	assert.InDelta(t, 96*time.Millisecond, h.Quantile(0.94), 1000)
	assert.Equal(t, 2048*time.Millisecond, h.Quantile(0.99), "the last bucket has no upper bound")
	h.Add(earlier, -1)
	assert.EqualValues(t, 10, h.Count())
}
