package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MemcachedStatus is the observed state of a cache.
type MemcachedStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration"`

	// Size is the number of members that the cache should have: spec.size, or the autoscaler's choice.
	// +optional
	Size *int32 `json:"size,omitempty"`

	// Memory is each member's: spec.memory, or the autoscaler's choice.
	// +optional
	Memory string `json:"memory,omitempty"`

	// Members is the number of members that exist.
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=100,xDescriptors="urn:alm:descriptor:com.tectonic.ui:podCount"
	// +optional
	Members int32 `json:"members"`

	// ReadyMembers is the number of members that take writes.
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=200,xDescriptors="urn:alm:descriptor:text"
	// +optional
	ReadyMembers int32 `json:"readyMembers"`

	// UpdatedMembers is the number of members that have been given the current spec.
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=300,xDescriptors="urn:alm:descriptor:text"
	// +optional
	UpdatedMembers int32 `json:"updatedMembers"`

	// Selector is the label selector of the members' pods.
	// +optional
	Selector string `json:"selector,omitempty"`

	// Endpoints are the members' addresses as host:port, ready or not. Give
	// clients all of them, in this order. A member is listed once it has a Service.
	// A cache with a router has one address.
	// +listType=atomic
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=400
	// +optional
	Endpoints []string `json:"endpoints,omitempty"`

	// MembersWithLeftovers may hold old copies of keys that a resize has moved away from them.
	// With resizePolicy Flush, they are emptied before the next resize.
	// +listType=atomic
	// +optional
	MembersWithLeftovers []string `json:"membersWithLeftovers,omitempty"`

	// Binding names the Secret that has what applications need, as servicebinding.io defines.
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=500
	// +optional
	Binding *corev1.LocalObjectReference `json:"binding,omitempty"`

	// AvailableUpdate identifies a newer pod template, or the default NetworkPolicy
	// for a cache that is older than it. Copy it to spec.acceptUpdate to take that.
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=600,xDescriptors="urn:alm:descriptor:text"
	// +optional
	AvailableUpdate string `json:"availableUpdate,omitempty"`

	// RestartedAt is the value of the annotation cache.example.com/restarted-at that last asked for a restart.
	// +optional
	RestartedAt string `json:"restartedAt,omitempty"`

	// Handovers say how each member's current pod started, when warmHandover is on.
	// +listType=map
	// +listMapKey=member
	// +optional
	Handovers []Handover `json:"handovers,omitempty"`

	// Crashes are the last eight in the cache's present pods, newest first.
	// +listType=atomic
	// +optional
	Crashes []Crash `json:"crashes,omitempty"`

	// Router is there when the cache has a router.
	// +optional
	Router *RouterStatus `json:"router,omitempty"`

	// RouterChange is there while the router is being turned on or off, or its cache stopped.
	// +optional
	RouterChange *RouterChange `json:"routerChange,omitempty"`

	// FormerMembers is how many members' addresses lead to the routers.
	// +optional
	FormerMembers int32 `json:"formerMembers,omitempty"`

	// Resize is there while a cache with a router changes its size.
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=700
	// +optional
	Resize *Resize `json:"resize,omitempty"`

	// MoveInPhase is Forwarding, Switched, Copying or Moved while the cache has spec.moveIn.
	// +optional
	MoveInPhase string `json:"moveInPhase,omitempty"`

	// LastFailover is there once a member of a cache with a router has failed.
	// +optional
	LastFailover *Failover `json:"lastFailover,omitempty"`

	// Autoscaling is the size or memory that the autoscaler has chosen.
	// +operator-sdk:csv:customresourcedefinitions:type=status,order=800
	// +optional
	Autoscaling *AutoscalingStatus `json:"autoscaling,omitempty"`

	// Findings are what is wrong with the cache, worst first.
	// +listType=atomic
	// +optional
	Findings []Finding `json:"findings,omitempty"`

	// Traffic is absent until the cache is used. It is renewed every five minutes, or sooner
	// when it changes much, and not while the cache is idle.
	// +optional
	Traffic *Traffic `json:"traffic,omitempty"`

	// Conditions are Ready, Reconciling, Stalled, UpdateAvailable and AccessRestricted, and
	// Protected, MovedIn, Autoscaling, Monitoring and CertificateValid where those features are on.
	// +listType=map
	// +listMapKey=type
	// +operator-sdk:csv:customresourcedefinitions:type=status,xDescriptors="urn:alm:descriptor:io.kubernetes.conditions"
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Handover says how a member's pod came by its items.
type Handover struct {
	// Member is the member's name.
	Member string `json:"member"`

	// Pod is the pod that took over.
	Pod string `json:"pod"`

	// Outcome is Warm, Cold, or First for a member's first pod.
	Outcome string `json:"outcome"`

	// Message says how many items the copy left in the pod and how fast, or why none were.
	// +optional
	Message string `json:"message,omitempty"`
}
