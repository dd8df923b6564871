package monitoring

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/resource"
)

var (
	failovers       = describe("failovers_total", "Failovers that have begun.", "cause")
	failoverSeconds = describe("failover_seconds_total", "Time for which failovers that have ended kept writes away.", "cause")
)

// collectFailovers reads the totals that are stored with the record, so they outlast the operator's pods.
// Every cause has its series from the start, or Prometheus would see no increase at the first failover.
func (c collector) collectFailovers(ctx context.Context, cache *cachev1alpha1.Memcached, out chan<- prometheus.Metric) {
	var record corev1.ConfigMap
	if c.informers.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: resource.RecordName(cache)}, &record, client.UnsafeDisableDeepCopy) != nil {
		return
	}
	totals := resource.FailoversIn(&record).Totals
	for _, cause := range failover.Causes {
		out <- prometheus.MustNewConstMetric(failovers, prometheus.CounterValue, float64(totals[cause].Count), cache.Namespace, cache.Name, string(cause))
		out <- prometheus.MustNewConstMetric(failoverSeconds, prometheus.CounterValue, totals[cause].Seconds, cache.Namespace, cache.Name, string(cause))
	}
}
