package routed

import (
	"context"
	"errors"
	"maps"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
)

// moveCall wants a move's slots from their source, and goes on with the frames of package transfer.
const moveCall peer.Protocol[moveRequest, peer.Verdict] = "move"

type moveRequest struct {
	transfer.Request
	Move slots.Move `json:"move,omitzero"`
	// Identity is that of the record that has the move.
	Identity string `json:"identity,omitempty"`
}

// give makes a move's source half, if this member's own record has the move and it is not busy.
func (m *Member) give(ctx context.Context, call peer.Call[moveRequest, peer.Verdict]) {
	move := ownership.Move{Identity: call.Request.Identity, Move: call.Request.Move}
	if !m.current().Gives(move) {
		_ = call.Answer(peer.Verdict{})
		return
	}
	ctx, endTask, ok := m.tasks.beginMove(ctx, move.To)
	if !ok {
		_ = call.Answer(peer.Verdict{})
		return
	}
	defer nudge(m.rework)
	defer endTask()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	defer context.AfterFunc(ctx, func() { stream.Abort(call.Conn) })()
	sender, release, ok := m.NewSender(abort)
	if !ok {
		_ = call.Answer(peer.Verdict{})
		return
	}
	sender.Surrender = func() ([]byte, error) { return nil, m.surrender(move) }
	// This comes first: a member that has left the source has by then stopped serving whatever it had half copied.
	if !m.readFromSource(&sender, abort) {
		release()
		_ = call.Answer(peer.Verdict{})
		return
	}
	copying := m.beginTransfer(m.current().Serving.Union(m.keptForTargets()).Intersect(move.Slots), call.From)
	defer copying.End()
	defer release()

	sender.Log = m.log.With("to", move.To)
	sender.Kind, sender.Only, sender.Pause = transfer.Move, copying.Only, copying.Pause
	if err := m.send(ctx, call, sender); err != nil {
		sender.Log.Warn("giving slots failed", "error", err)
		return
	}
	m.progress.given.Add(1)
	sender.Log.Info("gave slots", "slots", move.Slots.Len())
}

func (m *Member) send(ctx context.Context, call peer.Call[moveRequest, peer.Verdict], sender transfer.Sender) error {
	if err := call.Answer(peer.Verdict{Accepted: true}); err != nil {
		return err
	}
	m.onStep.Reach(step.Moving)
	if sender.Only.Empty() {
		// This pod has never had the items, or under format 1 an earlier grant was lost.
		return sender.SendNothing(ctx, call.Conn, call.Request.Request)
	}
	return sender.Serve(ctx, call.Conn, call.Request.Request)
}

func (m *Member) surrender(move ownership.Move) error {
	surrendered := m.apply(func(s ownership.State) (ownership.State, bool) {
		served := s.Serving.Intersect(move.Slots)
		s, ok := s.Surrender(move)
		// Without a lease, another pod of this member may be serving the slots.
		ok = ok && m.Serves()
		if ok && s.Record.Format > slots.FormatOfPermits {
			m.surrendered[move] = m.surrendered[move].Union(served)
		}
		return s, ok
	})
	if !surrendered {
		return errors.New("it no longer has the slots to give")
	}
	return nil
}

// keptForTargets returns the surrendered slots whose move has yet to be committed, and whose items are kept in case the grant was lost.
// A target that asks again has never served them, so the items are still current. One that has restarted has another ID, and cannot ask.
func (m *Member) keptForTargets() (kept slots.Set) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.surrendered, func(move ownership.Move, _ slots.Set) bool { return !m.state.Gives(move) })
	for _, some := range m.surrendered {
		kept = kept.Union(some)
	}
	return kept
}
