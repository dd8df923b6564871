// Package replication keeps the replicas of a routed cache: a Primary streams the slots that a member
// serves, and a Follower takes the streams of the slots that it is a replica of.
//
// A replica has, for each key, the latest value or none. So it can be promoted at any time, even half
// filled. Package transfer has the stream that keeps this true. This one opens the streams that the record
// asks for, and decides how long a write waits for them.
package replication

import (
	"context"
	"log/slog"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
)

// Late is a cluster's Config.Late, with which no write waits for a second.
const Late = 500 * time.Millisecond

// Config ties a Primary or a Follower to its relay.
type Config struct {
	Backend  memcached.Server
	Clock    *memcached.Clock
	Proxy    *proxy.Proxy
	Peers    *peer.Client
	Quorum   Quorum
	SpoolDir string
	// Late is how long a write waits before its replica is given up. It fails in less than twice that.
	Late time.Duration
	// Stall is how long a stream may be silent.
	Stall time.Duration
	// Room returns the bytes that memcached has for the items of some more slots.
	Room func(ctx context.Context, some slots.Set) (int64, error)
	// Changed says that ReadOnly or Filled may have changed. It must not wait, or call back.
	Changed func()
	Log     *slog.Logger
	OnStep  step.Hook
}

// A Quorum is the other members, as package quorum reaches them.
type Quorum interface {
	Address(slots.ID) (netip.AddrPort, bool)
	Ask() time.Time
	HeardSince(time.Time) (heard bool, changed <-chan struct{})
	GiveUp(...slots.Replica)
	Noted(...slots.Replica) (noted bool, changed <-chan struct{})
}

// streamCall is a primary's, and goes on with the frames of package transfer. Other releases read it, so fields are only ever added.
const streamCall peer.Protocol[streamRequest, streamAnswer] = "replicate"

type streamRequest struct {
	CopyVersion int `json:"copyVersion"`
	// Identity is that of the record, and To the ID that it gives the replica.
	Identity string   `json:"identity"`
	To       slots.ID `json:"to"`
	// Parts are those of the record's replicas whose slots the caller serves, under these Terms and after so many Handovers.
	Parts     []slots.Replica `json:"parts"`
	Terms     []slots.Term    `json:"terms"`
	Handovers uint64          `json:"handovers,omitempty"`
	// Resumes has the slots for which the caller knows which values the replica lacks.
	Resumes slots.Set `json:"resumes,omitzero"`
}

type streamAnswer struct {
	// Refused says why there is no stream. It is empty if there is one.
	Refused  string `json:"refused,omitempty"`
	Accepted bool   `json:"accepted,omitempty"`
	// Slots has those that the replica follows. It ends the stream when it follows more.
	Slots slots.Set `json:"slots,omitzero"`
	// Filled has those that need no listing, and Capacity is the bytes that it has for the rest.
	Filled   slots.Set `json:"filled,omitzero"`
	Capacity int64     `json:"capacity,omitempty"`
}

func slotsOf(parts []slots.Replica) (all slots.Set) {
	for _, part := range parts {
		all = all.Union(part.Slots)
	}
	return all
}

// shared returns the slots that two lists have under the same naming of a replica.
func shared(parts, others []slots.Replica) (common slots.Set) {
	for _, part := range parts {
		common = common.Union(part.Common(others))
	}
	return common
}

// within returns what some parts have of some slots.
func within(parts []slots.Replica, some slots.Set) (cut []slots.Replica) {
	for _, part := range parts {
		part.Slots = part.Slots.Intersect(some)
		if !part.Slots.Empty() {
			cut = append(cut, part)
		}
	}
	return cut
}
