package report

import (
	"net/netip"

	"example.com/memcached-operator/internal/contract/slots"
)

// Membership is a routed member's part in leases and failover. It is read in one step with the SlotStatus beside it.
type Membership struct {
	ID slots.ID `json:"id"`
	// Handovers counts the pods that had the ID before this one.
	Handovers uint64 `json:"handovers,omitempty"`
	slots.Vote
	// Leased says that it has a lease from the members of its record's generation, or is the only one.
	Leased bool `json:"leased,omitempty"`
	// Unheard has the members that have answered none of its requests for the record's silence.
	// Time for which this relay itself did not run does not count.
	Unheard []slots.ID `json:"unheard,omitempty"`
	// Routers has those that it has heard within the silence.
	Routers []netip.Addr `json:"routers,omitempty"`
	// Unwell says, for a user, what has kept it from serving for the silence although its relay runs. It is empty if nothing has.
	Unwell string `json:"unwell,omitempty"`
	// Emptied says that memcached has restarted under slots whose replicas still have their items.
	Emptied bool `json:"emptied,omitempty"`
	// ProbationSeconds is for how much longer a pod that was dropped must be healthy before it may join again.
	ProbationSeconds int `json:"probationSeconds,omitempty"`
	// Failures counts the times that this pod has lately ended as a member, by a drop or a restart.
	Failures int `json:"failures,omitempty"`
	// Filled has the slots of which it is a replica, and has been sent every item.
	Filled slots.Set `json:"filled,omitzero"`
	// LagSeconds is the age of its oldest write whose value a replica has yet to get.
	LagSeconds float64 `json:"lagSeconds,omitempty"`
}

// A Seeker is a routed member's pod that has no ID: it looks for a predecessor, takes over from one, or has handed over.
type Seeker struct {
	// Receiving says that a predecessor may be passing its ID on.
	Receiving bool `json:"receiving,omitempty"`
	// Successor is the pod that it has handed over to, if any.
	Successor netip.Addr `json:"successor,omitzero"`
	// Generation changes whenever the relay asks for an ID, gets one or gives one up. It starts at a random number.
	Generation uint64 `json:"generation"`
	// Challenge is what a record must be sealed for. From one, it takes only the address of its predecessor.
	Challenge string `json:"challenge"`
}

// WatchPath takes a GET, and answers with a line whenever the relay's Status needs the operator: a member is
// unheard or unwell, a replica is late or filled, or the ID, the record or the routers have changed. The line says nothing more.
// An empty line comes every WatchHeartbeatSeconds, so that the operator can tell a dead connection.
const (
	WatchPath             = "/watch"
	WatchHeartbeatSeconds = 20
)
