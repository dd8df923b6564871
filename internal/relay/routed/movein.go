package routed

import (
	"cmp"
	"context"
	"errors"
	"net"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/source"
	"example.com/memcached-operator/internal/relay/transfer"
)

var errNotForwarding = errors.New("it no longer forwards to the source")

// moveIn is a member's part in taking over from another memcached. The Member's mu guards it.
//
// A slot that has once been served from a member's own memcached is never read from the source again. Either
// its term is later than the start of the copy, which the record shows, or this ID has Left, which lasts as long as the term.
type moveIn struct {
	// identity is that of the record which the rest is about.
	identity string
	sourceUse
	// server is nil if the record has no source, and front unless requests go there.
	server *source.Server
	front  *proxy.Front
	// tried says that finding is about server.
	tried   bool
	finding source.Finding
	// abortCopy ends the last copy from the source, if that still runs.
	abortCopy context.CancelCauseFunc
}

// A sourceUse goes with the ID.
type sourceUse struct {
	// Left says that the member has stopped using the source during the copy, and Copied that it has the items.
	Left   bool `json:"left,omitempty"`
	Copied bool `json:"copied,omitempty"`
	// Begun has the slots of which an unfinished copy may have left items in memcached. Writes to the source have passed those by.
	Begun slots.Set `json:"begun,omitzero"`
}

// followSource decides where a state's requests go, and returns it without the slots that must be purged first. It needs mu.
func (m *Member) followSource(state ownership.State) ownership.State {
	in, record := &m.moveIn, state.Record
	if in.identity != record.Identity {
		m.stopForwarding()
		*in = moveIn{identity: record.Identity}
	}
	if !in.server.Is(record.Source) {
		m.stopForwarding()
		m.audit.Restore(source.Ledger{})
		in.server, in.tried, in.finding = nil, false, source.Finding{}
		if record.Source.Address != "" {
			in.server = source.New(m.config.Source, record.Source)
		}
	}
	if in.Left || !record.Forwards(state.Ordinal, state.Serving) {
		m.stopForwarding()
		if !in.Begun.Empty() {
			state = state.Spoil(in.Begun)
			clear(m.surrendered)
		}
		in.Left, in.Begun = record.Source.Phase == slots.Copying, slots.Set{}
	} else if in.front == nil {
		in.front = proxy.NewFront(in.server.Dial, in.server.DialBinary, m.audit.Sending)
	}
	return state
}

// stopForwarding needs mu.
func (m *Member) stopForwarding() {
	m.moveIn.front = nil
	if m.moveIn.abortCopy != nil {
		m.moveIn.abortCopy(errNotForwarding)
	}
}

// inheritSource takes a predecessor's part, before its state. It needs mu.
func (m *Member) inheritSource(passed inheritance) {
	m.moveIn = moveIn{identity: passed.Record.Identity, sourceUse: passed.Source}
	if passed.Record.Source.Address != "" {
		m.moveIn.server = source.New(m.config.Source, passed.Record.Source)
		m.audit.Restore(passed.Ledger)
	}
}

// forwarded returns the slots whose requests go to the source. It needs mu.
func (m *Member) forwarded() slots.Set {
	if m.moveIn.front == nil {
		return slots.Set{}
	}
	return m.state.Serving
}

// items returns the memcached that has the items of the served slots.
func (m *Member) items() memcached.Server {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.forwarded().Empty() {
		return m.backend
	}
	return m.moveIn.server.Dial
}

// readFromSource has a move's Sender copy the source's items, if the slots' items are to come from there.
// It reports false if that must wait. Before the copy has begun, slots move with nothing, since their target forwards too.
func (m *Member) readFromSource(sender *transfer.Sender, abort context.CancelCauseFunc) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	in := &m.moveIn
	if m.state.Record.Source.Phase != slots.Copying || in.front == nil || m.config.Ordinal != slots.Gateway {
		return true
	}
	mark, calm, _ := m.audit.Calm(m.config.Source.Quiet)
	if !calm || in.finding.Unusable != nil {
		return false
	}
	server, front, surrender := in.server, in.front, sender.Surrender
	in.abortCopy = abort
	sender.Backend, sender.Clock = server.Dial, new(memcached.Clock)
	sender.Surrender = func() (state []byte, err error) {
		err = m.audit.Confirm(server, mark, func() (err error) {
			// Requests are held, so none can go to this pod's memcached between here and the surrender.
			if !m.forwardsAt(front) {
				return errNotForwarding
			}
			state, err = surrender()
			return err
		})
		return state, err
	}
	return true
}

func (m *Member) forwardsAt(front *proxy.Front) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.moveIn.front == front
}

// toCopy returns the slots that the member should now copy from the source for itself, which comes after its moves.
func (m *Member) toCopy() slots.Set {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, calm, _ := m.audit.Calm(m.config.Source.Quiet)
	if record := m.state.Record; !calm || record.Source.Phase != slots.Copying || len(record.Moves) > 0 {
		return slots.Set{}
	}
	return m.forwarded()
}

// copyFromSource is a move of which this member is both ends.
func (m *Member) copyFromSource(ctx context.Context, some slots.Set) error {
	ctx, endTask, ok := m.tasks.beginMove(ctx, m.config.Ordinal)
	if !ok {
		return errNotNow
	}
	defer endTask()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	sender, release, ok := m.NewSender(abort)
	if !ok {
		return errNotNow
	}
	defer release()
	sender.Kind, sender.Only = transfer.Move, &some
	sender.Surrender = func() ([]byte, error) { return nil, m.leaveSource(some) }
	if !m.readFromSource(&sender, abort) || !m.beginCopy(some) {
		return errNotNow
	}
	err := m.copyThrough(ctx, sender)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	m.log.Info("copied the last slots from the source", "slots", some.Len())
	return nil
}

// beginCopy reports false if the slots have begun to be served here.
func (m *Member) beginCopy(some slots.Set) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.forwarded() != some {
		return false
	}
	m.moveIn.Begun = m.moveIn.Begun.Union(some)
	return true
}

func (m *Member) copyThrough(ctx context.Context, sender transfer.Sender) (err error) {
	for found := true; found; {
		found, err = m.removeListed(ctx, sender.Only)
		if err != nil {
			return err
		}
	}
	sender.Capacity, err = m.room(ctx, *sender.Only)
	if err != nil {
		return err
	}
	near, far := net.Pipe()
	defer context.AfterFunc(ctx, func() { _ = near.Close() })()
	receiver := m.NewReceiver(time.Now(), new(transfer.Progress))
	receiver.Kind = transfer.Move
	received := make(chan error)
	go func() {
		_, err := receiver.Receive(ctx, far)
		_ = far.Close()
		received <- err
	}()
	err = sender.Send(ctx, near)
	_ = near.Close()
	return cmp.Or(err, <-received)
}

// leaveSource has the copied slots served from this pod's memcached. Requests are held.
func (m *Member) leaveSource(copied slots.Set) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.forwarded() != copied || !m.Serves() {
		return errNotForwarding
	}
	m.moveIn.sourceUse, m.moveIn.abortCopy = sourceUse{Left: true, Copied: true}, nil
	m.become(m.state)
	m.changed()
	return nil
}

// sourceReport needs mu.
func (m *Member) sourceReport() report.Source {
	in := &m.moveIn
	says := report.Source{Forwarding: !m.forwarded().Empty(), Copied: in.Copied, Tried: in.tried}
	if in.tried {
		says.Unusable, says.Unlisted, says.UsedBytes = source.TroubleOf(in.finding.Unusable), source.TroubleOf(in.finding.Unlisted), in.finding.UsedBytes
		says.Alone = in.finding.Alone
		_, says.Quiet, says.Disturbed = m.audit.Calm(m.config.Source.Quiet)
	}
	return says
}
