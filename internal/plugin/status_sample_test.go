package plugin

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/plugin/cluster"
)

func TestANewSizeIsNotShownWithTheReadinessOfTheLast(t *testing.T) {
	cache := &cluster.Cache{Memcached: &cachev1alpha1.Memcached{
		ObjectMeta: metav1.ObjectMeta{Generation: 1},
		Spec:       cachev1alpha1.MemcachedSpec{Size: new(int32(3)), Memory: new(resource.MustParse("64Mi"))},
		Status: cachev1alpha1.MemcachedStatus{Conditions: []metav1.Condition{
			{Type: cachev1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: cachev1alpha1.ReasonReady, ObservedGeneration: 1},
		}},
	}}
	assert.Equal(t, "Ready", headOf(cache.Memcached).State)

	cache.Spec.Size, cache.Generation = new(int32(5)), 2

	assert.Equal(t, "Unknown", headOf(cache.Memcached).State)
}
