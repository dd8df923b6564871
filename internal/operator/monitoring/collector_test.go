package monitoring

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// seriesOf scrapes the operator, and returns a namespace's samples without their common parts.
func seriesOf(namespace string) []string {
	page := httptest.NewRecorder()
	promhttp.HandlerFor(metrics.Registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	var series []string
	for line := range strings.Lines(page.Body.String()) {
		if before, after, found := strings.Cut(strings.TrimSpace(line), fmt.Sprintf(",namespace=%q", namespace)); found {
			series = append(series, strings.TrimPrefix(before, "memcached_operator_cache_")+after)
		}
	}
	return series
}

func TestMetricsFollowEachCacheAndEndWithIt(t *testing.T) {
	cache := newCache(t, nil)
	patch(t, cache, `{"spec":{"size":3,"maxConnections":50}}`)
	cache.Status.ReadyMembers, cache.Status.UpdatedMembers = 2, 1
	cache.Status.Conditions = []metav1.Condition{
		{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Crashing", LastTransitionTime: metav1.Now()},
		{Type: "Stalled", Status: metav1.ConditionTrue, Reason: "Crashing", LastTransitionTime: metav1.Now()},
	}
	require.NoError(t, env.Client.Status().Update(t.Context(), cache))

	runOperator(t, env.Config)
	eventually(t, func(c *assert.CollectT) {
		assert.ElementsMatch(c, []string{
			`desired_members{cache="pages"} 3`,
			`ready_members{cache="pages"} 2`,
			`updated_members{cache="pages"} 1`,
			`max_connections{cache="pages"} 50`,
			`condition{cache="pages",condition="Ready",reason="Crashing"} 0`,
			`condition{cache="pages",condition="Stalled",reason="Crashing"} 1`,
		}, seriesOf(cache.Namespace))
	})

	require.NoError(t, env.Client.Delete(t.Context(), cache))
	eventually(t, func(c *assert.CollectT) { assert.Empty(c, seriesOf(cache.Namespace)) })
}

func TestMetricsShowRoutersAndTheProgressOfAResize(t *testing.T) {
	cache := newCacheOf(t, cachev1alpha1.MemcachedSpec{Router: &cachev1alpha1.Router{Enabled: true}})
	runOperator(t, env.Config)
	waitSeries := func(want ...string) {
		eventually(t, func(c *assert.CollectT) { assert.Subset(c, seriesOf(cache.Namespace), want) })
	}
	waitSeries(`desired_routers{cache="pages"} 2`, `ready_routers{cache="pages"} 0`, `resizing{cache="pages"} 0`, `resize_slots{cache="pages"} 0`)

	cache.Status.Router = &cachev1alpha1.RouterStatus{Replicas: 5, ReadyReplicas: 1, Size: 3, Copies: 2, ProtectedSlots: 1000, Capacity: "1Ki"}
	cache.Status.Resize = &cachev1alpha1.Resize{From: 3, To: 5, Slots: 409, MovedSlots: 136, StartTime: metav1.Now()}
	require.NoError(t, env.Client.Status().Update(t.Context(), cache))

	waitSeries(`desired_routers{cache="pages"} 5`, `ready_routers{cache="pages"} 1`,
		`copies{cache="pages"} 2`, `protected_slots{cache="pages"} 1000`, `capacity_bytes{cache="pages"} 1024`,
		`resizing{cache="pages"} 1`, `resize_slots{cache="pages"} 409`, `resize_moved_slots{cache="pages"} 136`)
}
