package warm

import (
	"context"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/transfer"
)

// A Keeper has a routed member's ID and slots, which go wherever its authority goes.
type Keeper interface {
	// Seek gets the relay its authority, and gets it back, until ctx ends.
	Seek(context.Context, *Seeker)
	// Reset comes before memcached is wiped. It returns when nothing writes there any more.
	Reset()
	// HandOver begins a copy to a successor. It reports false while slots are moving, or if the successor could not go on in its place.
	HandOver(successor netip.Addr, request transfer.Request) (Transfer, bool)
	// Inherit takes the predecessor's place, once the grant has come.
	Inherit(Inheritance) error
	// Part is what the member's other pods are told.
	Part() *Part
	// Busy reports whether slots are moving.
	Busy() bool
	// NeedsPermit reports whether the relay must keep a lease from DNS.
	NeedsPermit() bool
	// Changed says that Serves may have changed, and Emptied that memcached has exited. They must not wait.
	Changed()
	Emptied()
}

// A Part is a routed pod's part in its cache. A relay of release 0.2.0 tells of none.
type Part struct {
	// Named says that its record has it as a member, and Awaited that it is asked to confirm a change of members.
	Named   bool `json:"named,omitempty"`
	Awaited bool `json:"awaited,omitempty"`
	// Permits says that it needs a lease from DNS, as a successor would.
	Permits bool `json:"permits,omitempty"`
}

// An Assignment is a record of format 1, and the slots that are served by it. It is all that a relay of release 0.2.0 gives or takes.
type Assignment struct {
	Record  slots.Record `json:"record"`
	Serving slots.Set    `json:"serving"`
}

// An Inheritance is what a predecessor has passed on.
type Inheritance struct {
	// State came with the grant. If it is nil, there is only the Assignment from before the copy.
	State      []byte
	Assignment Assignment
	// Copied says that the items came too, and CutShort that only the busiest did.
	Copied, CutShort bool
}

// A Transfer is one copy of items to another pod: a handover to a successor, or a move to another member.
type Transfer struct {
	// Only and Pause are as in a transfer.Sender.
	Only  *slots.Set
	Pause func(context.Context)
	// End is called when the copy has ended, well or not.
	End func()

	// The rest is for a handover.
	Assignment Assignment
	// Surrender calls retire, which ends the relay's authority, and returns what goes with the grant.
	Surrender func(retire func() error) (state []byte, err error)
}

// unrouted is the Keeper of a member that clients connect to, which serves whatever keys they bring.
type unrouted struct{}

func (unrouted) Seek(ctx context.Context, s *Seeker) { s.run(ctx) }
func (unrouted) Reset()                              {}
func (unrouted) Inherit(Inheritance) error           { return nil }
func (unrouted) Part() *Part                         { return nil }
func (unrouted) Busy() bool                          { return false }
func (unrouted) NeedsPermit() bool                   { return true }
func (unrouted) Changed()                            {}
func (unrouted) Emptied()                            {}

func (unrouted) HandOver(netip.Addr, transfer.Request) (Transfer, bool) {
	return Transfer{End: func() {}, Surrender: func(retire func() error) ([]byte, error) { return nil, retire() }}, true
}

// Proxy returns the relay's Proxy.
func (r *Relay) Proxy() *proxy.Proxy { return r.proxy }

// Clock returns that of this pod's memcached.
func (r *Relay) Clock() *memcached.Clock { return &r.clock }

// Permit returns the end of the relay's lease from DNS, or zero if it has none.
func (r *Relay) Permit() time.Time { return r.permit.Until() }

// Authority returns the relay's state.
func (r *Relay) Authority() authority.State { return r.current() }

// Holds reports whether the relay has its member's authority, with or without a lease.
func (r *Relay) Holds() bool { return r.holding.Load() }

// Health is whether memcached answers.
func (r *Relay) Health() memcached.Health {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.health
}

// Serves reports whether requests reach this pod's memcached, and are answered.
func (r *Relay) Serves() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.serves()
}

func (r *Relay) serves() bool { return r.health == memcached.Up && r.Leased() }
