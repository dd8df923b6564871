package status

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resource"
)

func TestTheNextStatusHasTheChosenSizeItsOwnFindingsAndTheLastTraffic(t *testing.T) {
	cache := &cachev1alpha1.Memcached{
		Spec: cachev1alpha1.MemcachedSpec{
			Size: new(int32(1)), Memory: new(apiresource.MustParse("16Mi")), Autoscaling: &cachev1alpha1.Autoscaling{MaxSize: new(int32(5))},
		},
		Status: cachev1alpha1.MemcachedStatus{
			Autoscaling: &cachev1alpha1.AutoscalingStatus{Size: new(int32(2))}, Traffic: &cachev1alpha1.Traffic{Milliseconds: 15_000},
			Findings: []cachev1alpha1.Finding{{Reason: cachev1alpha1.ReasonRollingOut}},
		},
	}
	resource.ApplyAutoscaling(cache)
	stalled := metav1.Condition{Type: cachev1alpha1.ConditionStalled, Status: metav1.ConditionTrue, Reason: cachev1alpha1.ReasonCrashing, Message: "its words"}

	next := WithFindings(cache, cachev1alpha1.MemcachedStatus{Conditions: []metav1.Condition{stalled}}, time.Now())

	assert.Equal(t, new(int32(2)), next.Size)
	assert.Equal(t, "16Mi", next.Memory)
	assert.Equal(t, cache.Status.Traffic, next.Traffic)
	assert.Equal(t, []cachev1alpha1.Finding{{Reason: cachev1alpha1.ReasonCrashing, Message: "The cache needs you: its words."}}, next.Findings)
}
