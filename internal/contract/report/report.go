// Package report is what a relay says about itself, at GET /status.
// The operator turns it into conditions and Events, so it depends on no socket code.
package report

import "example.com/memcached-operator/internal/contract/slots"

// Outcome says how a relay came to serve its member.
type Outcome string

const (
	// Pending means that the relay has no authority yet.
	Pending Outcome = "Pending"
	// First means that the relay started with no predecessor.
	First Outcome = "First"
	// Warm means that the relay took over its predecessor's items.
	Warm Outcome = "Warm"
	// Cold means that the relay had a predecessor, but started empty.
	Cold Outcome = "Cold"
)

// Status is the body of GET /status. Fields are only ever added, because an
// operator reads the status of relays from older releases.
type Status struct {
	Outcome Outcome `json:"outcome"`
	// Reason says in one sentence, for a user, why the outcome is Cold or is
	// still Pending, or why a Warm copy was cut short.
	Reason string `json:"reason,omitempty"`
	// Items is how many items the copy has left in memcached so far.
	Items int64 `json:"items"`
	// Listed is how many the old pod had.
	Listed int64 `json:"listed,omitempty"`
	// Seconds is how long the copy took.
	Seconds float64 `json:"seconds"`
	// Lingering says that the relay is terminating and has given up its authority.
	// It only forwards, and will never do more again.
	Lingering bool `json:"lingering,omitempty"`
	// Refusing says, for a user, why writes through this pod fail. It is empty if they do not.
	Refusing string `json:"refusing,omitempty"`
	// Login is the credentials.Fingerprint of the password that the pod has loaded, if the operator made it.
	Login string `json:"login,omitempty"`
	// Slots is nil unless the cache has routers and this relay has its member's authority.
	Slots *Slots `json:"slots,omitempty"`
	// Seeker is nil unless the cache has routers and this relay has no ID. A relay of release 0.2.0 has neither this nor a Membership.
	Seeker *Seeker `json:"seeker,omitempty"`
}

// Slots is a member's part in a routed cache.
type Slots struct {
	// SlotStatus has no identity while the relay has no record.
	slots.SlotStatus
	// Challenge is what the next record must be sealed for. It changes with each record.
	Challenge string `json:"challenge"`
	// Items and UsedBytes are what memcached holds, and CapacityBytes what it has for items. They are
	// a second or so old, and all zero until memcached has answered. Items in slots that have left count until Purging ends.
	Items         int64 `json:"items"`
	UsedBytes     int64 `json:"usedBytes"`
	CapacityBytes int64 `json:"capacityBytes"`
	// Purging says that memcached may still hold items of slots that the member does not serve.
	Purging bool `json:"purging,omitempty"`
	// Receiving is the move into this member that is under way, if any.
	Receiving *Receiving `json:"receiving,omitempty"`
	// Trouble says, for a user, why the last attempt at a move into this member failed.
	Trouble string `json:"trouble,omitempty"`
	// Membership is nil for a relay of release 0.2.0.
	Membership *Membership `json:"membership,omitempty"`
	// Source is zero unless the cache takes over from another memcached.
	Source Source `json:"source,omitzero"`
}

// Receiving is how far a move has come.
type Receiving struct {
	// From is the source's ordinal.
	From int `json:"from"`
	// Items have been copied, of the Listed that the source has in the move's slots.
	Items  int64 `json:"items"`
	Listed int64 `json:"listed"`
}

// RecordPath takes a POST of a record that slots.Seal has sealed. The relay answers 204 when it
// has adopted the record, and 409 with the reason when the caller should try again from a new Status.
const RecordPath = "/record"
