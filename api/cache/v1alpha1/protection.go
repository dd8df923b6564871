package v1alpha1

// ConditionProtected is there when spec.router.copies is 2, and true when every slot
// has a full second copy on another node, and in another zone if the members are in several.
const ConditionProtected = "Protected"

// The reasons of Protected while it is true.
const (
	// ReasonProtected means that the cache would keep its keys through the loss of any node or zone.
	ReasonProtected = "Protected"
	// ReasonMajorityInOnePlace means that one node or zone has most of the members, so that the rest could not take over from it.
	ReasonMajorityInOnePlace = "MajorityInOnePlace"
)

// The reasons of Protected while it is false, which can also be ReasonPaused.
const (
	// ReasonFillingReplicas means that items are being copied. It is also a reason of Ready and Reconciling.
	ReasonFillingReplicas = "FillingReplicas"
	// ReasonMemberDown means that a member is failing, or that the others need it back to hold the items twice.
	ReasonMemberDown = "MemberDown"
	// ReasonNoRoomForReplicas means that pods have moved so that the members which could take the copies would have to evict.
	ReasonNoRoomForReplicas = "NoRoomForReplicas"
	// ReasonSharedNode means that all members are on one node.
	ReasonSharedNode = "SharedNode"
	// ReasonReplicaLate means that a member has held up writes again and again, and gets no copies for a while.
	ReasonReplicaLate = "ReplicaLate"
	// ReasonCopiesHeld means that the items would not fit twice. It is also a reason of Stalled.
	ReasonCopiesHeld = "CopiesHeld"
	// ReasonAwaitingUpdate means that the cache has pods of release 0.2.0, or has only just been rid of them.
	ReasonAwaitingUpdate = "AwaitingUpdate"
)
