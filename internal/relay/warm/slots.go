package warm

import (
	"context"
	"net/netip"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
)

// A SlotKeeper keeps a routed member's slots, which go wherever its authority goes.
type SlotKeeper interface {
	// Reset comes before memcached is wiped. It returns when nothing writes there any more.
	Reset()
	// Resume says that the relay has restarted, and that no other pod can have had authority meanwhile.
	Resume()
	// Inherit takes the predecessor's slots, before their items come.
	Inherit(Assignment)
	// HandOver keeps the slots as they are until the Transfer ends. It reports false while some are moving.
	HandOver(successor netip.Addr) (Transfer, bool)
	// Busy reports whether slots are moving.
	Busy() bool
	// Changed says that Serves may have changed. It must not wait.
	Changed()
}

// An Assignment is the record that a routed member has adopted, and the slots that it serves.
type Assignment struct {
	Record  slots.Record `json:"record"`
	Serving slots.Set    `json:"serving"`
}

// A Transfer is one copy of items to another pod: a handover to a successor, or a move to another member.
type Transfer struct {
	// Assignment is what a successor inherits. A move has none.
	Assignment Assignment
	// Only and Pause are as in a transfer.Sender.
	Only  *slots.Set
	Pause func(context.Context)
	// End is called when the copy has ended, well or not.
	End func()
}

// noSlots is the SlotKeeper of a member that clients connect to, which serves whatever keys they bring.
type noSlots struct{}

func (noSlots) Reset()                               {}
func (noSlots) Resume()                              {}
func (noSlots) Inherit(Assignment)                   {}
func (noSlots) HandOver(netip.Addr) (Transfer, bool) { return Transfer{End: func() {}}, true }
func (noSlots) Busy() bool                           { return false }
func (noSlots) Changed()                             {}

// Proxy returns the relay's Proxy.
func (r *Relay) Proxy() *proxy.Proxy { return r.proxy }

// Holds reports whether the relay has its member's authority, with or without a lease.
func (r *Relay) Holds() bool { return r.holding.Load() }

// Serves reports whether requests reach this pod's memcached, and are answered.
func (r *Relay) Serves() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.serves()
}

func (r *Relay) serves() bool {
	return r.state.Role == authority.Holding && r.health == memcached.Up && r.lease.Running()
}
