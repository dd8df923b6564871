package routed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/quorum"
	"example.com/memcached-operator/internal/relay/source"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/relay/warm"
)

// keeper is the warm.Keeper of a Member: it ties the ID and the slots to the relay's authority.
type keeper struct{ *Member }

// An inheritance goes to a successor with the grant, so that the record can change for as long as
// the copy runs, and a failover need not wait for it. Other releases read it, so fields are only ever added.
type inheritance struct {
	ID        slots.ID        `json:"id"`
	Record    slots.Record    `json:"record"`
	Serving   slots.Set       `json:"serving"`
	Following []slots.Replica `json:"following,omitempty"`
	// Spoiled has the slots whose items were copied, and which the member has lost since.
	Spoiled slots.Set       `json:"spoiled"`
	Quorum  quorum.Handover `json:"quorum"`
	Emptied bool            `json:"emptied,omitempty"`
	// Filled has the followed slots of which every item had come.
	Filled slots.Set `json:"filled,omitzero"`
	// Source and Ledger are for a cache that takes over from another memcached.
	Source sourceUse     `json:"source,omitzero"`
	Ledger source.Ledger `json:"ledger,omitzero"`
}

func (k keeper) Reset() {
	defer k.tasks.interrupt()()
	k.start("")
	for _, ended := range k.follower.Emptied() {
		<-ended
	}
}

// HandOver copies every slot but the dirty ones. No purge runs meanwhile, so whatever the member gains is among them.
func (k keeper) HandOver(successor netip.Addr, request transfer.Request) (warm.Transfer, bool) {
	if !request.WantsState && !request.Unrouted && k.current().Record.Format != slots.FormatOfPermits {
		// A relay of release 0.2.0 would serve by any record on the word of DNS alone.
		return warm.Transfer{}, false
	}
	_, endTask, ok := k.tasks.begin(context.Background(), handingOver)
	if !ok {
		k.tasks.reserve(10 * k.timing.Survey)
		return warm.Transfer{}, false
	}
	began := k.current()
	copied := slots.All().Minus(began.Dirty)
	if request.Unrouted {
		// The router is being turned off. The successor knows of no slots, so it gets only items that are the latest, and no other member may have any.
		copied = began.Serving
		if len(began.Record.Members) > 1 || began.Record.Source.InUse() {
			endTask()
			return warm.Transfer{}, false
		}
	}
	copying := k.beginTransfer(copied, netip.AddrPortFrom(successor, k.config.ClientPort))
	if !request.WantsState && !request.Unrouted {
		copying.Assignment = warm.Assignment{Record: began.Record, Serving: began.Serving}
	}
	copying.Surrender = func(retire func() error) ([]byte, error) {
		defer k.lockRecord()()
		now := k.current()
		changed := now.Record.Identity != began.Record.Identity || now.Record.Epoch != began.Record.Epoch
		if now.ID == "" || now.ID != began.ID || changed && !request.WantsState {
			return nil, errors.New("its record has changed")
		}
		return k.passOn(successor, copied, retire)
	}
	endTransfer := copying.End
	copying.End = func() {
		endTransfer()
		endTask()
	}
	return copying, true
}

// passOn gives the ID up, and returns all that goes with it. It needs lockRecord.
func (m *Member) passOn(successor netip.Addr, copied slots.Set, retire func() error) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := retire(); err != nil {
		return nil, err
	}
	passed := inheritance{
		ID: m.state.ID, Record: m.state.Record, Serving: m.state.Serving, Following: m.state.Following,
		Spoiled: m.state.Dirty.Intersect(copied), Quorum: m.quorum.HandOver(), Emptied: m.emptied.Load(), Filled: m.follower.Filled(),
		Source: m.moveIn.sourceUse, Ledger: m.audit.Ledger(),
	}
	m.probation.end(false)
	m.begin("")
	m.successor = successor
	return json.Marshal(passed)
}

func (k keeper) Inherit(from warm.Inheritance) error {
	if from.State == nil {
		return k.inheritReleased(from.Assignment)
	}
	var passed inheritance
	if err := json.Unmarshal(from.State, &passed); err != nil {
		return fmt.Errorf("the old pod's state cannot be read: %w", err)
	}
	if _, err := slots.Parse(passed.Record.Marshal()); err != nil {
		return fmt.Errorf("the old pod's record cannot be used: %w", err)
	}
	defer k.lockRecord()()
	k.mu.Lock()
	defer k.mu.Unlock()
	k.begin(passed.ID)
	state := ownership.State{Ordinal: k.config.Ordinal, ID: passed.ID, Record: passed.Record, Serving: passed.Serving, Following: passed.Following}
	k.wasNamed = true
	k.quorum.Inherit(passed.Quorum, passed.Record)
	state = state.Inherit(passed.Spoiled)
	if from.Copied && !from.CutShort {
		k.follower.Inherit(state, passed.Filled)
	}
	k.inheritSource(passed)
	k.become(state)
	k.emptied.Store(passed.Emptied || !from.Copied)
	nudge(k.rework)
	return nil
}

// inheritReleased takes over from a relay of release 0.2.0, which has no ID, and copies only the slots that it serves.
func (m *Member) inheritReleased(from warm.Assignment) error {
	defer m.lockRecord()()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.begin(newID())
	if from.Record.Identity == "" {
		return nil
	}
	state, err := ownership.State{Ordinal: m.config.Ordinal, ID: m.state.ID, Record: from.Record, Serving: from.Serving}.Adopt(from.Record)
	if err != nil {
		return err
	}
	m.become(state)
	m.quorum.Adopt(from.Record)
	return nil
}

func (k keeper) Part() *warm.Part {
	state := k.current()
	return &warm.Part{Named: state.Named(), Awaited: state.Record.Awaits(state.ID), Permits: state.Record.NeedsPermits()}
}

func (k keeper) NeedsPermit() bool {
	return k.predecessorHasPermit.Load() || k.current().Record.NeedsPermits()
}

func (k keeper) Busy() bool { return k.tasks.running(moving) }
func (k keeper) Changed()   { k.changed() }

func (k keeper) Emptied() {
	k.emptied.Store(true)
	k.follower.Emptied()
	k.changed()
}
