package monitoring

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resource"
)

func TestMetricsCountTheFailoversFromBeforeTheOperatorStarted(t *testing.T) {
	cache := newCacheOf(t, cachev1alpha1.MemcachedSpec{Router: &cachev1alpha1.Router{Enabled: true}})
	record := resource.EmptyRecord(cache)
	record.Data = map[string]string{"failovers": read(t, "../failover/testdata/log1.json")}
	require.NoError(t, env.Client.Create(t.Context(), record))

	runOperator(t, env.Config)

	eventually(t, func(c *assert.CollectT) {
		assert.Subset(c, seriesOf(cache.Namespace), []string{
			`failovers_total{cache="pages",cause="Unreachable"} 1`, `failover_seconds_total{cache="pages",cause="Unreachable"} 3.25`,
			`failovers_total{cache="pages",cause="Ended"} 0`,
		})
	})
}
