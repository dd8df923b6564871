package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Admitting are the pods that let clients in, or may come to with a Secret that they have mounted by now.
// Those of a lost node are left out, since nothing more can be learned of them.
func (s State) Admitting() []Pod {
	pods := s.Routing.Routers.Pods
	if !s.Cache.Spec.Routed() {
		pods = podsOf(slices.Concat(s.Members, s.Departing))
	}
	return podsWhere(pods, func(p Pod) bool {
		return p.condition(corev1.PodScheduled).Status != corev1.ConditionFalse && !p.nodeLost() && !p.Overdue(s.Now)
	})
}
