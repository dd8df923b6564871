package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// RouterChange is a change of router.enabled, or a stop for size 0, that is due or under way.
type RouterChange struct {
	// Enabled says whether it ends with a router.
	Enabled bool `json:"enabled"`

	// Phase is Waiting, Stopping, HandingOver, Forwarding or Draining.
	Phase RouterChangePhase `json:"phase"`

	// Since is when the phase began.
	Since metav1.Time `json:"since"`

	// Token is the value of spec.acceptEmptyCache for this change alone.
	Token string `json:"token"`
}

// RouterChangePhase is how far a RouterChange has come.
type RouterChangePhase string

// The phases of a RouterChange.
const (
	// ChangeWaiting has the cache serve on as it was.
	ChangeWaiting RouterChangePhase = "Waiting"
	// ChangeStopping ends every pod before any new one starts.
	ChangeStopping RouterChangePhase = "Stopping"
	// ChangeHandingOver has a sole member's warm pod hand over to one of the other kind.
	ChangeHandingOver RouterChangePhase = "HandingOver"
	// ChangeForwarding puts routers in front of a sole member's plain pod.
	ChangeForwarding RouterChangePhase = "Forwarding"
	// ChangeDraining has the addresses lead to those routers, and copies the pod's items once its clients have left.
	ChangeDraining RouterChangePhase = "Draining"
)

const (
	// ReasonChangingRouter is that of Ready and Reconciling while a RouterChange is under way.
	ReasonChangingRouter = "ChangingRouter"
	// ReasonWouldEmptyCache is that of Stalled while a RouterChange waits for spec.acceptEmptyCache.
	ReasonWouldEmptyCache = "WouldEmptyCache"
	// ReasonClientsOnOldPod is that of Stalled while a plain pod's items cannot move, because clients are still connected to it.
	ReasonClientsOnOldPod = "ClientsOnOldPod"
)

// RunsRouted says whether the cache has a router now, which spec.router may be about to change.
func (m *Memcached) RunsRouted() bool {
	if m.Status.Selector == "" {
		return m.Spec.Routed() // The operator has yet to see it.
	}
	return m.Status.Router != nil
}

// ApplyRouterInEffect has the spec, which must never be written back, say what RunsRouted does while a change is due.
func (m *Memcached) ApplyRouterInEffect() {
	if m.Status.RouterChange != nil {
		m.SetRouted(m.RunsRouted())
	}
}

// SetRouted turns the router on or off in a spec that is never written back. Settings that were removed with it come from the status.
func (m *Memcached) SetRouted(routed bool) {
	switch was := ptr.Deref(m.Status.Router, RouterStatus{}); {
	case routed == m.Spec.Routed():
	case !routed:
		m.Spec.Router, m.Spec.MoveIn = nil, nil
		m.Spec.Service.NodePort, m.Spec.Service.InternalTrafficPolicy = 0, ""
	case m.Spec.Router != nil:
		m.Spec.Router.Enabled, m.Spec.Router.Copies = true, max(1, was.Copies)
	default:
		m.Spec.Router = &Router{
			Enabled: true, Replicas: new(max(1, was.Replicas)), Copies: max(1, was.Copies), DrainSeconds: 10,
			DisruptionBudget: RouterBudget{Enabled: new(true), MaxUnavailable: 1},
		}
	}
}
