package cgroup

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/vitals"
)

func TestThrottlingIsReadFromEitherVersion(t *testing.T) {
	for path, text := range map[string]string{
		"cpu.stat":     "usage_usec 5\nnr_periods 40\nnr_throttled 7\nthrottled_usec 9\n",
		"cpu/cpu.stat": "nr_periods 40\nnr_throttled 7\nthrottled_time 9\n",
	} {
		assert.Equal(t, vitals.CPU{Periods: 40, Throttled: 7}, cpuIn(fstest.MapFS{path: {Data: []byte(text)}}), path)
	}
	assert.Zero(t, cpuIn(fstest.MapFS{}))
}
