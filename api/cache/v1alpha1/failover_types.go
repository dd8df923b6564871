package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The reasons of the Events of a failover.
const (
	// ReasonFailedOver means that the slots of a member that failed take writes again, at other members.
	ReasonFailedOver = "FailedOver"
	// ReasonRouterRemoved means that the members do not hear a router, so it has left the Service.
	ReasonRouterRemoved = "RouterRemoved"
	// ReasonRouterRestored means that such a router is back in the Service.
	ReasonRouterRestored = "RouterRestored"
)

// Failover is the move of a failed member's slots to the others.
type Failover struct {
	// Number counts the cache's failovers.
	Number int64 `json:"number"`

	// Members are those that failed.
	// +listType=atomic
	Members []string `json:"members"`

	// Cause is Unreachable, Unresponsive, NoRouter, Restarted or Ended.
	Cause string `json:"cause"`

	// Message says all this in words.
	Message string `json:"message"`

	// StartTime is about when their slots stopped taking writes.
	StartTime metav1.Time `json:"startTime"`

	// Duration is how long writes were away. It is absent while they still are.
	// +optional
	Duration *metav1.Duration `json:"duration,omitempty"`

	// Slots is how many of the 1024 were affected.
	Slots int32 `json:"slots"`

	// EmptiedSlots is how many of those had no second copy, and lost their items.
	// +optional
	EmptiedSlots int32 `json:"emptiedSlots"`
}
