package warm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
)

var errHung = errors.New("its memcached does not answer")

// NewSender returns a Sender that lacks only what depends on the receiver. Until release is called, that Sender
// sets the proxy's route in place of the relay, since it must track and hold clients' writes. abort is called if
// memcached hangs. NewSender reports false if the relay has no authority or lease, or is sending a copy already.
func (r *Relay) NewSender(abort context.CancelCauseFunc) (sender transfer.Sender, release func(), ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.Role != authority.Holding || r.giving || !r.lease.Running() {
		return sender, nil, false
	}
	r.giving, r.abortCopy = true, abort
	if r.health == memcached.Hung {
		abort(errHung)
	}
	sender = transfer.Sender{
		Backend: r.backend, Clock: &r.clock, Proxy: r.proxy, Local: r.local, SpoolDir: r.config.SpoolDir,
		Timeout: r.config.Timing.Stall, Log: r.log, OnStep: r.config.OnStep,
	}
	return sender, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.giving = false
		r.route()
	}, true
}

// give hands over to the caller, unless another has called first or the lease has run out.
func (r *Relay) give(ctx context.Context, call peer.Call[takeOverRequest, takeOverAnswer]) {
	copying, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	outgoing, ok := r.keeper.HandOver(call.From.Addr(), call.Request.Request)
	if !ok {
		_ = call.Answer(takeOverAnswer{State: r.current()})
		return
	}
	defer outgoing.End()
	sender, release, ok := r.NewSender(abort)
	err := call.Answer(takeOverAnswer{r.current(), ok, outgoing.Assignment})
	if !ok {
		return
	}
	log := r.log.With("successor", call.From)
	if err == nil {
		log.Info("handing over")
		r.config.OnStep.Reach(step.HandingOver)
		err = r.send(ctx, copying, call, sender, outgoing)
	}
	release()
	if err != nil {
		log.Warn("the handover failed", "error", err)
		r.config.OnStep.Reach(step.HandoverFailed)
	} else {
		log.Info("handed over")
		r.config.OnStep.Reach(step.HandedOver)
	}
}

// send runs until ctx ends. The copy, but not the grant, also stops when copying does.
func (r *Relay) send(ctx, copying context.Context, call peer.Call[takeOverRequest, takeOverAnswer], sender transfer.Sender, outgoing Transfer) error {
	defer context.AfterFunc(ctx, func() { stream.Abort(call.Conn) })()
	// Written now, because the disk may be slow and clients are held at the surrender.
	if err := r.spool.noteSuccessor(); err != nil {
		return fmt.Errorf("noting the handover on disk: %w", err)
	}
	successor := newTunnels(r.peers, r.groups, call.From, proxy.Successor)
	defer func() { time.AfterFunc(r.config.Timing.Stall, successor.closeSpares) }()
	sender.Only, sender.Pause, sender.Hurry = outgoing.Only, outgoing.Pause, r.hurry
	sender.Prepare = func(ctx context.Context) error { return successor.openSpares(ctx, r.proxy.Connections(), r.hurry) }
	sender.Surrender = func() ([]byte, error) {
		return outgoing.Surrender(func() error { return r.surrender(call.Request.Ticket, successor) })
	}
	if call.Request.CopyVersion == 0 {
		// Clients that wait for a hung memcached would wait for ever, and the grant with them.
		defer context.AfterFunc(copying, r.proxy.Drop)()
		return sender.SendNothing(ctx, call.Conn, call.Request.Request)
	}
	return sender.Serve(copying, call.Conn, call.Request.Request)
}

func (r *Relay) surrender(ticket authority.Ticket, successor *tunnels) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	state, ok := authority.Surrender(ticket)(r.state)
	if !ok || !r.lease.Running() {
		return errors.New("it has no authority to give")
	}
	r.state = state
	r.setRemote(successor)
	r.route()
	return nil
}
