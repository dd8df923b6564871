// Package quorum is how the members of a routed cache grant each other leases, and pass records on.
//
// In each round, a member asks every other for a lease, over a connection that stays open. Package
// membership has the rules. This one carries them out, and keeps the lease that the data path checks.
package quorum

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/relay/lease"
	"example.com/memcached-operator/internal/relay/membership"
	"example.com/memcached-operator/internal/relay/step"
)

// forever is the length of a sole member's lease.
const forever = 100 * 365 * 24 * time.Hour

// Config ties a Quorum to its relay.
type Config struct {
	// Peers makes the calls, which every member's pod takes at Port.
	Peers *peer.Client
	Port  uint16
	// Pods asks DNS for the pods of a member that does not answer where it was.
	Pods func(ctx context.Context, ordinal int) ([]netip.AddrPort, error)
	// Lease is kept running for as long as the member may serve. Now is its clock.
	Lease *lease.Lease
	Now   func() time.Time
	// Permit returns the end of the lease from DNS, which some records ask for.
	Permit func() time.Time
	// Offer is given each later record that another member passes on. No lock is held, so it can call Adopt.
	Offer func(slots.Record)
	// Changed says that Status may have changed. It must not wait.
	Changed func()
	OnStep  step.Hook
}

// A Quorum is one relay's part in the leases. It has none until it is given an ID.
type Quorum struct {
	config Config

	// mu guards the fields below, and those of the contacts. It is never held across I/O.
	mu        sync.Mutex
	state     membership.State
	record    slots.Record
	handovers uint64
	// contacts has the record's other members.
	contacts map[slots.ID]*contact
	// running is nil until Run, and then ends with it.
	running context.Context
	// round is closed, and replaced, when it is time to ask again. answered is when an answer or a record has come.
	round, answered chan struct{}
}

// New returns a Quorum with no ID.
func New(config Config) *Quorum {
	return &Quorum{config: config, contacts: map[slots.ID]*contact{}, round: make(chan struct{}), answered: make(chan struct{})}
}

// Run begins a round at each timing.Renewal, until ctx ends.
func (q *Quorum) Run(ctx context.Context) {
	q.change(func() { q.running = ctx })
	tick := time.NewTicker(timing.Renewal)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
		q.config.OnStep.Reach(step.Renewing)
		q.change(func() {
			for _, c := range q.contacts {
				q.countRound(c)
			}
			wake(&q.round)
		})
	}
}

// change edits the state, and brings the lease into line with it.
func (q *Quorum) change(edit func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	ran, carried := q.config.Lease.Running(), q.state.Carried
	q.state = q.state.Expire(q.config.Now())
	edit()
	q.config.Lease.Set(q.until())
	if q.config.Lease.Running() != ran || !q.state.Carried.Equal(carried) {
		q.config.Changed()
	}
}

// until is when the member must stop serving. It needs mu.
func (q *Quorum) until() time.Time {
	until := q.state.Until()
	if q.state.Alone() || q.record.Format == slots.FormatOfPermits {
		until = q.config.Now().Add(forever)
	}
	if q.record.NeedsPermits() {
		return slices.MinFunc([]time.Time{until, q.config.Permit()}, time.Time.Compare)
	}
	return until
}

func wake(signal *chan struct{}) {
	close(*signal)
	*signal = make(chan struct{})
}

// length is that of the leases which this member asks for. It needs mu.
func (q *Quorum) length() time.Duration { return timing.MemberLease(q.record.Silence()) }

// Begin starts again with no record and no lease. With a blank ID, the relay neither asks for leases nor grants them.
func (q *Quorum) Begin(id slots.ID) {
	q.change(func() { q.become(membership.State{ID: id}, 0, slots.Record{}) })
}

// Adopt takes the record that the member has adopted.
func (q *Quorum) Adopt(record slots.Record) {
	q.change(func() {
		state := q.state.Adopt(record, q.config.Now(), timing.MemberLease(record.Silence()))
		q.become(state, q.handovers, record)
		q.callAll()
	})
}

// become needs mu.
func (q *Quorum) become(state membership.State, handovers uint64, record slots.Record) {
	q.state, q.handovers, q.record = state, handovers, record
	for id, c := range q.contacts {
		if !record.Names(id) {
			c.hangUp()
			delete(q.contacts, id)
		}
	}
	for _, member := range record.Members {
		if member.ID != state.ID && q.contacts[member.ID] == nil {
			q.contacts[member.ID] = newContact(member, q.config.Port)
		}
	}
	wake(&q.round)
	wake(&q.answered)
}

// A Handover is what a successor needs to go on in this relay's place. Other releases read it, so fields are only ever added.
type Handover struct {
	Leases    membership.Handover `json:"leases"`
	Handovers uint64              `json:"handovers"`
	// Members is where the others were last heard.
	Members map[slots.ID]location `json:"members,omitempty"`
}

// HandOver gives the ID up. From then on this relay grants nothing, so the successor knows of every lease.
func (q *Quorum) HandOver() (h Handover) {
	q.change(func() {
		h = Handover{q.state.HandOver(q.config.Now()), q.handovers, map[slots.ID]location{}}
		for id, c := range q.contacts {
			h.Members[id] = c.location
		}
		q.become(membership.State{}, 0, slots.Record{})
	})
	return h
}

// Inherit takes a predecessor's place, under the record that it had, and asks for a lease at once.
func (q *Quorum) Inherit(h Handover, record slots.Record) {
	q.change(func() {
		q.become(h.Leases.Inherit(q.config.Now()), h.Handovers+1, record)
		for id, c := range q.contacts {
			c.locate(h.Members[id])
		}
		q.callAll()
	})
}
