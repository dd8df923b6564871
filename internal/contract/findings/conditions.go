package findings

import (
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/naming"
)

// staleAfter is twice the longest that the operator leaves the traffic of a busy cache as it is.
const staleAfter = 10 * time.Minute

// condition is zero unless the cache has it with that status.
func (e evidence) condition(kind string, status metav1.ConditionStatus) metav1.Condition {
	if c := meta.FindStatusCondition(e.Status.Conditions, kind); c != nil && c.Status == status {
		return *c
	}
	return metav1.Condition{}
}

func certificateInvalid(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionCertificateValid, metav1.ConditionFalse)
	if c.Reason == "" || c.Reason == cachev1alpha1.ReasonExpiresSoon {
		return finding{}
	}
	return found(cachev1alpha1.ReasonCertificateInvalid, "Clients that check the certificate cannot connect: %s.", c.Message)
}

func certificateExpiring(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionCertificateValid, metav1.ConditionFalse)
	if c.Reason != cachev1alpha1.ReasonExpiresSoon {
		return finding{}
	}
	return found(c.Reason, "Clients will soon fail to connect: %s.", c.Message)
}

func notWritable(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionReady, metav1.ConditionFalse)
	if c.Reason != cachev1alpha1.ReasonMemberNotWritable {
		return finding{}
	}
	return found(c.Reason, "Some keys miss and cannot be written: %s. If this lasts, see `kubectl events --for memcached/%s`.", c.Message, e.Name)
}

// stalled leaves a step of the autoscaler that finds no room to autoscalingHeld, since the cache serves on as it was.
func stalled(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionStalled, metav1.ConditionTrue)
	if c.Reason == "" || e.stepHeld() && overQuota.MatchString(c.Message) {
		return finding{}
	}
	return found(c.Reason, "The cache needs you: %s.", c.Message)
}

func (e evidence) stepHeld() bool {
	return e.condition(cachev1alpha1.ConditionAutoscaling, metav1.ConditionFalse).Reason == cachev1alpha1.ReasonStepHeld
}

// overQuota matches the API server's refusal of a pod, which a condition quotes among much else.
var overQuota = regexp.MustCompile(`exceeded quota: ([^,]+), requested: \S+, used: (\S+), limited: ([^\s)]+)`)

func autoscalingHeld(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionAutoscaling, metav1.ConditionFalse)
	quota := overQuota.FindStringSubmatch(c.Message + " " + e.condition(cachev1alpha1.ConditionStalled, metav1.ConditionTrue).Message)
	switch {
	case c.Reason == "":
		return finding{}
	case e.stepHeld() && quota != nil:
		return found(cachev1alpha1.ReasonAutoscalingHeld, "The autoscaler cannot grow the cache, since ResourceQuota %s allows %s and %s is in use: raise that quota.",
			quota[1], quota[3], quota[2])
	}
	return found(cachev1alpha1.ReasonAutoscalingHeld, "The autoscaler is held up: %s.", c.Message)
}

func crashed(e evidence) finding {
	for _, crash := range e.Status.Crashes {
		if e.now.Sub(crash.Time.Time) < recent && e.condition(cachev1alpha1.ConditionStalled, metav1.ConditionTrue).Reason != crash.Reason {
			return crashFinding(crash)
		}
	}
	return finding{}
}

// killedEarlier keeps a kill for memory in sight for a day, since it will come again with the same load.
func killedEarlier(e evidence) finding {
	for _, crash := range e.Status.Crashes {
		if since := e.now.Sub(crash.Time.Time); crash.Reason == cachev1alpha1.ReasonOutOfMemory && since < 24*time.Hour {
			if since < recent {
				break
			}
			return crashFinding(crash)
		}
	}
	return finding{}
}

func crashFinding(crash cachev1alpha1.Crash) finding {
	return found(crash.Reason, "At %s, %s.", clock(crash.Time.Time), crash.Message)
}

func limitTooLow(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionLimitTooLow, metav1.ConditionTrue)
	if c.Reason == "" {
		return finding{}
	}
	return found(c.Type, "A memory limit is too low: %s.", c.Message)
}

func paused(e evidence) finding {
	if !e.Spec.Paused {
		return finding{}
	}
	return found(cachev1alpha1.ReasonPaused, "The operator repairs nothing while spec.paused is set: remove it when you are done.")
}

func notObserved(e evidence) finding {
	const remedy = "If this lasts, check that it runs and watches this namespace."
	switch traffic := e.Status.Traffic; {
	case !e.asked:
	case e.Status.ObservedGeneration != e.Generation:
		return found(cachev1alpha1.ReasonNotObserved, "The operator has not seen the latest spec. "+remedy)
	case !figures.Idle(traffic) && e.now.Sub(traffic.Time.Time) > staleAfter:
		return found(cachev1alpha1.ReasonNotObserved, "The operator has not renewed the figures since %s. "+remedy, clock(traffic.Time.Time))
	}
	return finding{}
}

// podsMissing is the work that clients feel: a member, or every router, has no pod that serves.
func podsMissing(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionReconciling, metav1.ConditionTrue)
	noRouter := c.Reason == cachev1alpha1.ReasonWaitingForRouters && e.Status.Router != nil && e.Status.Router.ReadyReplicas == 0
	if c.Reason != cachev1alpha1.ReasonWaitingForMembers && !noRouter {
		return finding{}
	}
	return found(c.Reason, "Pods have yet to start: %s. If this lasts, see `kubectl get pods -l %s=%s`.", c.Message, naming.InstanceLabel, e.Name)
}

func atWork(e evidence) finding {
	c := e.condition(cachev1alpha1.ConditionReconciling, metav1.ConditionTrue)
	if c.Reason == "" || c.Reason == cachev1alpha1.ReasonMemberNotWritable || c.Reason == failingOver(e).Reason || podsMissing(e).Reason != "" {
		return finding{}
	}
	return found(c.Reason, "The operator is at work: %s.", c.Message)
}

func noMembers(e evidence) finding {
	if e.Spec.Size == nil || *e.Spec.Size > 0 {
		return finding{}
	}
	return found(cachev1alpha1.ReasonNoMembers, "The cache has no members: raise spec.size to use it.")
}
