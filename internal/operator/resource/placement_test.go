package resource

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func TestRoutedMemberKeepsAwayFromTheOthersButNotFromItsPredecessor(t *testing.T) {
	cache := cacheOf(t, "router: {enabled: true}")
	template := Template(cache, Defaults{})
	first := Deployment(cache, Member{Ordinal: 0, Template: &template}).Spec.Template
	second := Deployment(cache, Member{Ordinal: 1, Template: &template}).Spec.Template

	for _, avoided := range []*metav1.LabelSelector{
		second.Spec.Affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution[0].PodAffinityTerm.LabelSelector,
		second.Spec.TopologySpreadConstraints[0].LabelSelector,
	} {
		selector, err := metav1.LabelSelectorAsSelector(avoided)
		require.NoError(t, err)
		assert.True(t, selector.Matches(labels.Set(first.Labels)))
		assert.False(t, selector.Matches(labels.Set(second.Labels)))
	}
}
