package router_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

func TestVitalsHaveEachMembersRequestsAndNoKeyOrAddress(t *testing.T) {
	t.Parallel()
	cluster := cachetest.Start(t, 2, cachetest.Options{})
	r := cluster.StartRouter(router.Config{})
	c := r.Client()
	c.Fill("private", 40, "private")
	c.Kept("private", 50, "private")
	c.Ask(memcachedtest.Storage("set", "private", strings.Repeat("x", 2<<20)))
	require.Equal(t, "OK", c.Ask("flush_all"))

	_, page := r.Page(vitals.Path)

	var report vitals.Report
	require.NoError(t, json.Unmarshal([]byte(page), &report), page)
	both := report.Members[0]
	assert.Positive(t, both.Latency.Count())
	both.Add(report.Members[1], 1)
	assert.Equal(t, []int64{40, 10, 40}, []int64{both.Hits, both.Misses, both.Writes})
	assert.EqualValues(t, 1, report.Errors[stats.TooLarge.String()])
	assert.NotRegexp(t, `private|127\.0`, page)
	key, err := os.ReadFile(cluster.KeyFile)
	require.NoError(t, err)
	assert.True(t, vitals.OpenAddress(key, report.Flushes.Sender).IsLoopback())
}
