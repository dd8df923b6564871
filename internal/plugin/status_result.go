package plugin

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/findings"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// allIsWell is the advice when there is no finding.
const allIsWell = "All is well."

// A Status is how one cache is doing.
type Status struct {
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	Time      time.Time `json:"time"`
	// Size and Memory are what the user or the autoscaler has chosen.
	Size         int32  `json:"size"`
	Memory       string `json:"memory"`
	ReadyMembers int32  `json:"readyMembers"`
	// State and Message are the reason and message of the condition Ready.
	State   string `json:"state"`
	Message string `json:"message"`
	// Autoscaling is the message of that condition.
	Autoscaling string `json:"autoscaling,omitempty"`
	// Protection is there when the cache should have two copies of each item.
	Protection   *Protection             `json:"protection,omitempty"`
	LastFailover *cachev1alpha1.Failover `json:"lastFailover,omitempty"`
	// Recorded is there if the figures are the operator's, since the user may not ask the pods.
	Recorded *Recorded `json:"recorded,omitempty"`
	// Total is over the members that answered. With routers, its requests and connections are theirs.
	Total   *Usage         `json:"total,omitempty"`
	Members []MemberStatus `json:"members"`
	Routers []RouterStatus `json:"routers,omitempty"`
	// Findings are worst first, and Advice is the message of the first.
	Findings []cachev1alpha1.Finding `json:"findings"`
	Advice   string                  `json:"advice"`
}

// Protection is the condition Protected, with the figures behind it.
type Protection struct {
	Protected      bool   `json:"protected"`
	Reason         string `json:"reason"`
	ProtectedSlots int32  `json:"protectedSlots"`
	// LagSeconds is rounded down to a power of two.
	LagSeconds int32 `json:"lagSeconds"`
}

// Recorded says where figures come from that the plugin has not measured.
type Recorded struct {
	// Time is absent if the operator has seen no request yet.
	Time time.Time `json:"time,omitzero"`
	// Why names the right that the user lacks.
	Why string `json:"why"`
}

// A MemberStatus has either Usage or Error.
type MemberStatus struct {
	Name string `json:"name"`
	Pod  string `json:"pod,omitempty"`
	*Usage
	// Activity is the handover or resize that is under way, or else how the pod came by its items.
	Activity string `json:"activity,omitempty"`
	Error    string `json:"error,omitempty"`
}

// A RouterStatus is one router's.
type RouterStatus struct {
	Pod string `json:"pod"`
	Requests
	Error string `json:"error,omitempty"`
}

// statusOf takes the figures from the live sample, or from the resource if the user may not take one.
func statusOf(cache *cluster.Cache, live liveSample, prefixes []findings.Prefix) Status {
	s, seen := headOf(cache.Memcached), cache.DeepCopy()
	s.Time = live.End.UTC().Truncate(time.Second)
	switch stored := cache.Status.Traffic; {
	case live.forbidden == nil:
		seen.Status.Traffic = figures.Of(seen, stored, live.Sample)
	case stored == nil:
		s.Recorded = &Recorded{Why: live.forbidden.Error()}
	default:
		s.Recorded = &Recorded{stored.Time.UTC(), live.forbidden.Error()}
	}

	traffic := seen.Status.Traffic
	s.Total = usageOf(traffic, figures.Total(traffic))
	for _, f := range figures.OfKind(traffic, cachev1alpha1.FiguresOfMember) {
		member := MemberStatus{Name: f.Name, Usage: usageOf(traffic, f), Error: f.Error}
		if at := slices.IndexFunc(live.Members, func(m figures.Source) bool { return m.Name == f.Name }); at >= 0 {
			member.Pod, member.Activity = live.Members[at].Pod, live.activities[at]
		}
		s.Members = append(s.Members, member)
	}
	for _, f := range figures.OfKind(traffic, cachev1alpha1.FiguresOfRouter) {
		s.Routers = append(s.Routers, RouterStatus{f.Name, requestsOf(traffic, f), f.Error})
	}
	s.Findings, s.Advice = append(s.Findings, findings.Asked(seen, live.End, prefixes)...), allIsWell
	if len(s.Findings) > 0 {
		s.Advice = s.Findings[0].Message
	}
	return s
}

// headOf is what the conditions tell.
func headOf(cache *cachev1alpha1.Memcached) Status {
	s := Status{
		Namespace: cache.Namespace, Name: cache.Name, Size: *cache.Spec.Size, Memory: cache.Spec.Memory.String(), ReadyMembers: cache.Status.ReadyMembers,
		State: "Unknown", Message: "the operator has not reported on it", Members: []MemberStatus{}, Findings: []cachev1alpha1.Finding{},
	}
	if ready := meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionReady); ready != nil {
		s.State, s.Message = ready.Reason, ready.Message
		if ready.Reason == cachev1alpha1.ReasonReady && ready.ObservedGeneration != cache.Generation {
			s.State, s.Message = "Unknown", "the operator has not reported on the latest spec"
		}
	}
	if autoscaling := meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionAutoscaling); autoscaling != nil {
		s.Autoscaling = autoscaling.Message
	}
	if protected, router := meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionProtected), cache.Status.Router; protected != nil && router != nil {
		s.Protection = &Protection{protected.Status == metav1.ConditionTrue, protected.Reason, router.ProtectedSlots, router.ReplicaLagSeconds}
	}
	s.LastFailover = cache.Status.LastFailover
	return s
}
