// Package step names the moments of a handover at which tests inject faults.
package step

// A Step is a moment in the life of a relay.
type Step string

// The steps of a handover, in order.
const (
	HandingOver        Step = "handing over"
	ListingKeys        Step = "listing keys"
	SendingItems       Step = "sending items"
	ReceivingItems     Step = "receiving items"
	ReceivingChanges   Step = "receiving changes"
	SendingChanges     Step = "sending changes"
	PausingRouters     Step = "pausing the routers"
	AboutToHold        Step = "about to hold requests"
	SendingLastChanges Step = "sending the last changes"
	AboutToSurrender   Step = "about to surrender"
	SendingGrant       Step = "sending the grant"
	ReceivedGrant      Step = "received the grant"
)

// The steps that can follow a handover, or take the place of one.
const (
	HandedOver     Step = "handed over"
	HandoverFailed Step = "the handover failed"
	Terminating    Step = "terminating"
	OutOfTime      Step = "nearly out of time"
)

// The steps that only a member of a routed cache has. A move goes through those of a handover too.
const (
	Moving  Step = "giving slots"
	Purging Step = "purging slots"
	// Swept comes between the listing of a prefix's keys and their removal.
	Swept Step = "listed the keys of a prefix"
	// Renewing comes before each round, request and answer by which members renew their leases.
	Renewing Step = "renewing leases"
)

// The steps of a stream to a replica.
const (
	AcceptedStream      Step = "accepted a stream"
	ListingForReplica   Step = "listing keys for a replica"
	FillingReplica      Step = "filling a replica"
	FetchingForReplica  Step = "fetching values for a replica"
	FetchedForReplica   Step = "fetched a value for a replica"
	FilledReplica       Step = "filled a replica"
	AcknowledgingStream Step = "acknowledging a stream"
	GivingReplicaUp     Step = "giving a replica up"
)

// A Hook is called at each step, and the relay goes on when it returns. It may be nil.
type Hook func(Step)

// Reach calls the hook, if there is one.
func (h Hook) Reach(s Step) {
	if h != nil {
		h(s)
	}
}
