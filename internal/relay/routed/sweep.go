package routed

import (
	"bytes"
	"context"
	"errors"
	"net"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/step"
)

// sweepSpoolLimit is the disk that the keys of one sweep may take.
const sweepSpoolLimit = 1 << 30

var errCopying = errors.New("it is copying them to another pod")

// A sweep lists or deletes the items of one prefix for a router. It holds no move, handover or failover
// up. It only checks afterwards which slots were left alone, and the router asks again for the others.
type sweep struct {
	*Member
	request  uplink.SweepRequest
	began    ownership.State
	reporter *sweepReporter
}

// sweepHandler runs one sweep at a time, which bounds their memory and disk.
func (m *Member) sweepHandler(ctx context.Context) peer.Handler {
	turn := make(chan struct{}, 1)
	return uplink.Sweep.Handler(func(call peer.Call[uplink.SweepRequest, peer.Verdict]) {
		if call.Answer(peer.Verdict{Accepted: true}) != nil {
			return
		}
		ctx, reporter := startReporter(ctx, call.Conn, m.timing.Stall)
		defer reporter.stop()
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return
		}
		s := &sweep{Member: m, request: call.Request, began: m.current(), reporter: reporter}
		result, progress, err := s.run(ctx)
		if err != nil {
			result.Trouble = err.Error()
		}
		_ = reporter.send(uplink.SweepReply{Progress: progress, Result: &result})
	})
}

// run's result holds even with an error.
func (s *sweep) run(ctx context.Context) (result uplink.SweepResult, totals stats.Progress, err error) {
	switch {
	case !s.request.Delete:
		return s.list(ctx)
	case s.request.AsReplica:
		result, err = s.deleteAsReplica(ctx)
	default:
		result, err = s.deleteAsPrimary(ctx)
	}
	return result, totals, err
}

// deleteAsPrimary deletes as a client would, so that a copy under way learns of it. But that copy may have keys that
// memcached has evicted since, which no listing here shows. So its slots are finished only by a later sweep, wherever they then are.
func (s *sweep) deleteAsPrimary(ctx context.Context) (uplink.SweepResult, error) {
	some := s.request.Slots.Intersect(s.began.Serving)
	err := s.remove(ctx, some, s.deleteThroughProxy)
	if err != nil {
		return uplink.SweepResult{}, err
	}
	// A value on its way to a replica, whose key has been evicted here since, must not land behind that replica's sweep.
	brief, cancel := context.WithTimeout(ctx, s.timing.Call)
	defer cancel()
	unsure := s.primary.Barrier(brief)
	// A copy that has ended by now has either failed, or has taken its slots out of those that are still served.
	copying := s.beingCopied()
	finished := s.stillServed(some).Minus(copying).Minus(unsure)
	result := uplink.SweepResult{Served: finished}
	for _, replica := range s.current().Record.Replicas {
		replica.Slots = replica.Slots.Intersect(finished)
		if !replica.Slots.Empty() {
			result.Replicas = append(result.Replicas, replica)
		}
	}
	switch {
	case !some.Intersect(copying).Empty():
		return result, errCopying
	case !some.Intersect(unsure).Empty():
		return result, errors.New("their replica does not answer")
	}
	return result, nil
}

// deleteAsReplica goes past the proxy: to the primary, the items have been evicted.
func (s *sweep) deleteAsReplica(ctx context.Context) (result uplink.SweepResult, _ error) {
	some := s.request.Slots.Intersect(s.began.Followed())
	if err := s.remove(ctx, some, s.backend.Remove); err != nil {
		return result, err
	}
	if s.tasks.running(handingOver) {
		return result, errCopying
	}
	now := s.current()
	if now.ID != s.began.ID || now.Record.Identity != s.began.Record.Identity {
		return result, nil
	}
	for _, replica := range s.began.Following {
		replica.Slots = replica.Common(now.Following).Intersect(some)
		result.Replicas = append(result.Replicas, replica)
	}
	return result, nil
}

// beingCopied errs on the safe side: during one move, it has the slots of all.
func (m *Member) beingCopied() slots.Set {
	switch {
	case m.tasks.running(handingOver):
		return slots.All()
	case m.tasks.running(moving):
		return m.current().Record.Moving()
	}
	return slots.Set{}
}

// stillServed returns those of some slots that the member has served from the start of the sweep until now.
func (s *sweep) stillServed(some slots.Set) (kept slots.Set) {
	now, before := s.current(), s.began.Record
	switch {
	case !s.Serves() || now.ID != s.began.ID || now.Record.Identity != before.Identity:
		return kept
	case now.Record.Epoch == before.Epoch:
		return some.Intersect(now.Serving)
	}
	// A slot that has left and come back has another term.
	for _, term := range before.TermsAt(now.Ordinal, some) {
		for _, current := range now.Record.TermsAt(now.Ordinal, term.Slots.Intersect(now.Serving)) {
			if current.Epoch == term.Epoch {
				kept = kept.Union(current.Slots)
			}
		}
	}
	return kept
}

// remove spools the keys before it deletes any, since the reader of a dump must not wait for memcached.
func (s *sweep) remove(ctx context.Context, some slots.Set, remove func(context.Context, memcached.Keys) error) error {
	if some.Empty() {
		return errors.New("it no longer has them")
	}
	if s.request.Repeated && !s.request.AsReplica && some.Minus(s.beingCopied()).Empty() {
		return errCopying
	}
	keys := keylog.New(s.spoolDir, sweepSpoolLimit)
	defer keys.Close()
	err := s.scan(ctx, some, func(entry *memcached.Entry) error { return keys.Add(entry.Key) })
	if err != nil {
		return err
	}
	s.onStep.Reach(step.Swept)
	return remove(ctx, keys.Range(0, keys.Len()))
}

// scan visits the items of the prefix in some slots.
func (s *sweep) scan(ctx context.Context, some slots.Set, visit func(*memcached.Entry) error) error {
	return s.items().List(ctx, func(entry *memcached.Entry) error {
		s.reporter.scanned.Add(1)
		if bytes.HasPrefix(entry.Key, s.request.Prefix) && some.Has(slots.Of(entry.Key)) {
			return visit(entry)
		}
		return nil
	})
}

func (s *sweep) deleteThroughProxy(ctx context.Context, keys memcached.Keys) error {
	near, far := net.Pipe()
	defer near.Close()
	defer context.AfterFunc(ctx, func() { _ = near.Close() })()
	go func() {
		defer far.Close()
		s.Proxy().Serve(far, nil)
	}()
	conn, batch := admin.NewBinaryConn(near), make([][]byte, 0, admin.DeleteBatch)
	send := func() error {
		if len(batch) == 0 {
			return nil
		}
		deleted, err := conn.Delete(batch)
		s.reporter.deleted.Add(deleted)
		batch = batch[:0]
		if err != nil {
			return errors.New("it took no more writes")
		}
		return nil
	}
	err := keys(func(key []byte) error {
		batch = append(batch, slices.Clone(key))
		if len(batch) < admin.DeleteBatch {
			return nil
		}
		return send()
	})
	if err != nil {
		return err
	}
	return send()
}
