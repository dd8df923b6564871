package routed

import (
	"context"
	"errors"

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
	copying := m.beginTransfer(m.current().Serving.Intersect(move.Slots), call.From)
	defer copying.End()
	defer release()

	sender.Log = m.log.With("to", move.To)
	sender.Kind, sender.Only, sender.Pause = transfer.Move, copying.Only, copying.Pause
	sender.Surrender = func() ([]byte, error) { return nil, m.surrender(move) }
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
		// This member has restarted, or an earlier grant was lost.
		return sender.SendNothing(ctx, call.Conn, call.Request.Request)
	}
	return sender.Serve(ctx, call.Conn, call.Request.Request)
}

func (m *Member) surrender(move ownership.Move) error {
	surrendered := m.apply(func(s ownership.State) (ownership.State, bool) {
		s, ok := s.Surrender(move)
		// Without a lease, another pod of this member may be serving the slots.
		return s, ok && m.Serves()
	})
	if !surrendered {
		return errors.New("it no longer has the slots to give")
	}
	return nil
}
