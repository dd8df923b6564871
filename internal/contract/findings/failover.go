package findings

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// laggingSeconds is many times what a healthy replica is behind.
const laggingSeconds = 8

func failingOver(e evidence) finding {
	f := e.Status.LastFailover
	if f == nil || f.Duration != nil {
		return finding{}
	}
	return found(cachev1alpha1.ReasonFailingOver, "Since %s, %s. If this lasts, check that the operator runs, and that most members reach each other.",
		clock(f.StartTime.Time), f.Message)
}

func failedOver(e evidence) finding {
	f := e.Status.LastFailover
	if f == nil || f.Duration == nil || e.now.Sub(f.StartTime.Add(f.Duration.Duration)) >= recent {
		return finding{}
	}
	remedy := "Look at its pod and its node."
	if f.EmptiedSlots > 0 && e.Spec.Routed() && e.Spec.Router.Copies < 2 {
		remedy += " With spec.router.copies: 2, the items would have stayed."
	}
	return found(cachev1alpha1.ReasonFailedOver, "At %s, %s. %s", clock(f.StartTime.Time), f.Message, remedy)
}

func unprotected(e evidence) finding {
	if c := e.condition(cachev1alpha1.ConditionProtected, metav1.ConditionFalse); c.Reason != "" {
		return found(cachev1alpha1.ReasonUnprotected, "The loss of a node would lose items: %s.", c.Message)
	}
	if c := e.condition(cachev1alpha1.ConditionProtected, metav1.ConditionTrue); c.Reason == cachev1alpha1.ReasonMajorityInOnePlace {
		return found(c.Reason, "One loss could stop the cache: %s.", c.Message)
	}
	return finding{}
}

func copiesLag(e evidence) finding {
	if e.Status.Router == nil || e.Status.Router.ReplicaLagSeconds < laggingSeconds {
		return finding{}
	}
	return found(cachev1alpha1.ReasonCopiesLag, "The second copies are %s or more behind, so what was written in that time would miss after a failover: "+
		"give the members more CPU, or raise spec.size.", age(int64(e.Status.Router.ReplicaLagSeconds)))
}
