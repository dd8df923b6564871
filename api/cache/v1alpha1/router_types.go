package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Router gives a cache one address, and lets it change size without losing a key. The routers'
// pods follow the cache's settings for labels, annotations, nodes, priority and security.
type Router struct {
	// Enabled adds the routers and warm handover. A change that would empty the cache waits for acceptEmptyCache.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=351,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +required
	Enabled bool `json:"enabled"`

	// Replicas is the number of routers, until a HorizontalPodAutoscaler or anybody else scales the Deployment
	// NAME-router. A change sets that number again, and restarts nothing.
	// +kubebuilder:default=2
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=352,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// Copies is how many members have each item. With 2 the keys survive the loss of a node,
	// and the cache holds half as much. A change restarts nothing.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1450,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	Copies int32 `json:"copies,omitempty"`

	// FailoverAfterSeconds is how long a member may go unheard before it is dropped. Writes
	// are back after about twice that. A change restarts nothing.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=3
	// +kubebuilder:validation:Maximum=60
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1451,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:number","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	FailoverAfterSeconds int32 `json:"failoverAfterSeconds,omitempty"`

	// ScaleInPolicy says what happens when the items would not fit a lower size, or a second copy.
	// KeepItems holds the change. Evict goes on and loses what has no room. A change restarts nothing.
	// +kubebuilder:default=KeepItems
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=353,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:select:KeepItems","urn:alm:descriptor:com.tectonic.ui:select:Evict"}
	// +optional
	ScaleInPolicy ScaleInPolicy `json:"scaleInPolicy,omitempty"`

	// Resources of each router. What you leave out is derived from maxConnections and maxItemSize.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=354,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:resourceRequirements","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	Resources Resources `json:"resources,omitzero"`

	// PodAnnotations are added to the routers' pods, and win over those of spec.podAnnotations.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=358,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	PodAnnotations Annotations `json:"podAnnotations,omitempty"`

	// PodLabels are added to the routers' pods, and win over those of spec.podLabels.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'"
	// +kubebuilder:validation:XValidation:rule="!self.exists(k, k.matches('^(app[.]kubernetes[.]io/(name|instance|managed-by)$|pod-template-hash$|cache[.]example[.]com/)'))",message="app.kubernetes.io/name, instance and managed-by, pod-template-hash and cache.example.com/* are set for you, and select the pods"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=359,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	PodLabels map[string]LabelValue `json:"podLabels,omitempty"`

	// TopologySpreadConstraints replace the routers' default, a soft spread over
	// zones. One with no labelSelector counts this cache's routers.
	// +listType=map
	// +listMapKey=topologyKey
	// +listMapKey=whenUnsatisfiable
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=355,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`

	// DisruptionBudget bounds how many routers a drain evicts at once. A single router has none. A change restarts nothing.
	// +kubebuilder:default={}
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=356,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	DisruptionBudget RouterBudget `json:"disruptionBudget,omitzero"`

	// DrainSeconds is how long a terminating router serves on before it closes its
	// clients. It should cover the time that a load balancer takes to drop the pod.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3600
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=357,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:number","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	DrainSeconds int32 `json:"drainSeconds,omitempty"`
}

// RouterBudget tunes the routers' PodDisruptionBudget.
type RouterBudget struct {
	// Enabled can be set to false to have no budget.
	// +kubebuilder:default=true
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// MaxUnavailable is how many routers may be down at once.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +optional
	MaxUnavailable int32 `json:"maxUnavailable,omitempty"`
}

// ScaleInPolicy says whether a scale-in may cost items.
//
// +kubebuilder:validation:Enum=KeepItems;Evict
type ScaleInPolicy string

// The scale-in policies.
const (
	ScaleInKeepItems ScaleInPolicy = "KeepItems"
	ScaleInEvict     ScaleInPolicy = "Evict"
)

// RouterStatus is the observed state of a cache's routers, and of the slots that they route.
type RouterStatus struct {
	// Replicas is the number of routers that there should be: spec.router.replicas, or what their Deployment has been scaled to.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`

	// ReadyReplicas is the number of routers that take clients.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// Size is the number of members that the keys were last spread over. It is 0 until they first are.
	// +optional
	Size int32 `json:"size"`

	// Copies is the number in effect.
	// +optional
	Copies int32 `json:"copies,omitempty"`

	// Capacity is the room for distinct items in the whole cache.
	// +optional
	Capacity string `json:"capacity,omitempty"`

	// ProtectedSlots is how many of the 1,024 have their second copy.
	// +optional
	ProtectedSlots int32 `json:"protectedSlots,omitempty"`

	// ReplicaLagSeconds is the age of the oldest value that a replica lacks, rounded down to a power of two.
	// +optional
	ReplicaLagSeconds int32 `json:"replicaLagSeconds,omitempty"`
}

// Resize is a change of size that is due or under way. Keys are hashed to 1,024 slots, which move between members.
type Resize struct {
	// From is the number of members before.
	From int32 `json:"from"`

	// To is the number of members after. If size changes meanwhile, another resize follows.
	To int32 `json:"to"`

	// Slots is the number of slots that must move. It is 0 until they begin to.
	// +optional
	Slots int32 `json:"slots"`

	// MovedSlots is the number that have arrived, with their items.
	// +optional
	MovedSlots int32 `json:"movedSlots"`

	// StartTime is when the resize became due.
	StartTime metav1.Time `json:"startTime"`

	// FailingSince is when every move that is left began to fail. Two minutes later, their slots go on without their items.
	// +optional
	FailingSince *metav1.Time `json:"failingSince,omitempty"`
}

// The reasons of Ready and Reconciling for a cache with a router.
const (
	// ReasonResizing means that members are being added or removed, or that items move between them.
	ReasonResizing = "Resizing"
	// ReasonAssigningSlots means that the members have yet to be given their slots, and so serve nothing.
	ReasonAssigningSlots = "AssigningSlots"
	// ReasonFailingOver means that a member has been dropped, and that its slots have yet to go to others.
	ReasonFailingOver = "FailingOver"
	// ReasonRejoining means that the others serve a member's keys, until it has joined again and has its share back.
	ReasonRejoining = "Rejoining"
	// ReasonMigrating means that the members of a cache from release 0.2.0 are changing over to leases from each other.
	ReasonMigrating = "Migrating"
	// ReasonWaitingForRouters means that some router has yet to start, turn ready or be replaced.
	ReasonWaitingForRouters = "WaitingForRouters"
)

// The reasons of Stalled for a cache with a router. A router's pod can also give those of a member's.
const (
	// ReasonScaleInHeld means that the items would not fit into fewer members. The cache serves on as it was.
	ReasonScaleInHeld = "ScaleInHeld"
	// ReasonRecordUnreadable means that the record of which member owns which slot was written by a later operator.
	ReasonRecordUnreadable = "RecordUnreadable"
	// ReasonMembersUnreachable means that the operator has no route to the members' pods, which it needs to give them slots.
	ReasonMembersUnreachable = "MembersUnreachable"
)

// The reasons of the Events of a cache with a router.
const (
	// ReasonResizeStarted means that slots have begun to move.
	ReasonResizeStarted = "ResizeStarted"
	// ReasonResized means that they have all arrived.
	ReasonResized = "Resized"
	// ReasonRecordReplaced means that the record was lost, damaged or restored, so that the cache starts again empty.
	ReasonRecordReplaced = "RecordReplaced"
	// ReasonMemberRejoined means that a member which was dropped is back.
	ReasonMemberRejoined = "MemberRejoined"
	// ReasonMigrated means that a cache from release 0.2.0 can fail over from now on.
	ReasonMigrated = "Migrated"
	// ReasonMemberAbandoned means that a surplus member was dead, so that its slots went to the others empty.
	ReasonMemberAbandoned = "MemberAbandoned"
)

// Routed says whether the cache has a router.
func (s *MemcachedSpec) Routed() bool { return s.Router != nil && s.Router.Enabled }

// Warm says that a member's new pod takes over the items of its old one, as it always does behind a router.
func (s *MemcachedSpec) Warm() bool {
	return s.Routed() || s.WarmHandover != nil && s.WarmHandover.Enabled
}
