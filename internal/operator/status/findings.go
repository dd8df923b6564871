package status

import (
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/findings"
)

// WithFindings completes a cache's next status with what kubectl get shows. The cache has the autoscaler's choice in its spec.
func WithFindings(cache *cachev1alpha1.Memcached, next cachev1alpha1.MemcachedStatus, now time.Time) cachev1alpha1.MemcachedStatus {
	next.Size, next.Memory, next.Traffic = cache.Spec.Size, cache.Spec.Memory.String(), cache.Status.Traffic
	described := *cache
	described.Status = next
	next.Findings = findings.Of(&described, now)
	return next
}
