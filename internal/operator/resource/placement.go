package resource

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

// affinity keeps the pods apart by preference only: a requirement could leave no
// node for a warm replacement. It is not a second spread constraint because the
// scheduler drops all of those on nodes that have no zone.
func affinity(given *corev1.Affinity, pods *metav1.LabelSelector) *corev1.Affinity {
	affinity := cmp.Or(given, &corev1.Affinity{})
	affinity.PodAntiAffinity = cmp.Or(affinity.PodAntiAffinity, &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
			Weight:          100,
			PodAffinityTerm: corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: pods},
		}},
	})
	return affinity
}

func spread(constraints []corev1.TopologySpreadConstraint, pods *metav1.LabelSelector) []corev1.TopologySpreadConstraint {
	if len(constraints) == 0 {
		constraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.ScheduleAnyway,
		}}
	}
	for i := range constraints {
		constraints[i].LabelSelector = cmp.Or(constraints[i].LabelSelector, pods)
	}
	return constraints
}

// lostNodeSeconds replaces Kubernetes' five minutes, for which a member would take no writes.
const lostNodeSeconds = 30

// tolerations adds a short one for each taint of a lost node that the user's do not cover.
func tolerations(given []corev1.Toleration) []corev1.Toleration {
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		covers := func(t corev1.Toleration) bool {
			return (t.Key == "" || t.Key == key) && (t.Effect == "" || t.Effect == corev1.TaintEffectNoExecute)
		}
		if !slices.ContainsFunc(given, covers) {
			given = append(given, corev1.Toleration{
				Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(lostNodeSeconds)),
			})
		}
	}
	return given
}

// ownOrdinal stands for a member's ordinal in a template, which all members share.
const ownOrdinal = "own-ordinal"

// otherMembers selects the pods that a member's should keep away from. Behind routers that leaves out its own
// predecessor, or with a member on each node a handover's new pod would as soon go to another member's.
func otherMembers(cache *cachev1alpha1.Memcached) *metav1.LabelSelector {
	pods := podSelector(cache)
	if cache.Spec.Routed() {
		pods.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: naming.MemberLabel, Operator: metav1.LabelSelectorOpNotIn, Values: []string{ownOrdinal}}}
	}
	return pods
}

// fillInOrdinal completes the selectors that otherMembers has put into a template.
func fillInOrdinal(pod *corev1.PodSpec, ordinal int) {
	var selectors []*metav1.LabelSelector
	for _, constraint := range pod.TopologySpreadConstraints {
		selectors = append(selectors, constraint.LabelSelector)
	}
	if pod.Affinity != nil && pod.Affinity.PodAntiAffinity != nil {
		for _, term := range pod.Affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution {
			selectors = append(selectors, term.PodAffinityTerm.LabelSelector)
		}
	}
	for _, selector := range selectors {
		for _, rule := range ptr.Deref(selector, metav1.LabelSelector{}).MatchExpressions {
			if rule.Key == naming.MemberLabel && slices.Equal(rule.Values, []string{ownOrdinal}) {
				rule.Values[0] = strconv.Itoa(ordinal)
			}
		}
	}
}

func podSelector(cache *cachev1alpha1.Memcached) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: Labels(cache)}
}
