package routed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/transfer"
)

// errNotNow is no failure: this member or the source has other work to do first, or the source has yet to get the record.
var errNotNow = errors.New("a member is busy")

// keepSlots purges, and asks for the slots that the record sends to this member, until ctx ends.
func (m *Member) keepSlots(ctx context.Context) {
	var purges, copies retry
	moves := map[ownership.Move]retry{}
	repeat(ctx, m.timing.Survey, m.rework, func() {
		if !m.Serves() {
			return
		}
		if m.purgeable().WantsPurge() && purges.due() {
			purges = m.attempt(purges, "removing old items", m.purge(ctx))
		}
		wanted, own := m.current().Wanted(), m.toCopy()
		if !own.Empty() && copies.due() {
			copies = m.attempt(copies, "copying keys from the source", m.copyFromSource(ctx, own))
		}
		if len(wanted) == 0 && own.Empty() {
			m.progress.trouble.Store(nil)
		}
		maps.DeleteFunc(moves, func(move ownership.Move, _ retry) bool { return !slices.Contains(wanted, move) })
		for _, move := range wanted {
			if moves[move].due() {
				moves[move] = m.attempt(moves[move], fmt.Sprintf("moving keys from member %d", move.From), m.take(ctx, move))
			}
		}
	})
}

// mostDoublings makes the longest pause 16 s in a cluster, so that a move is
// tried several times more before the operator gives it up.
const mostDoublings = 6

// A retry spaces the attempts at work that keeps failing, since each reads every key. The zero value is due.
type retry struct {
	failures int
	at       time.Time
}

func (r retry) due() bool { return !time.Now().Before(r.at) }

// attempt notes how an attempt at some work has ended, and gives the retry that follows last. Each failure doubles the pause.
func (m *Member) attempt(last retry, work string, err error) retry {
	switch {
	case err == nil:
		return retry{}
	case errors.Is(err, errNotNow), errors.Is(err, errInterrupted):
		return last
	}
	next := retry{last.failures + 1, time.Now().Add(m.timing.Survey << min(last.failures, mostDoublings))}
	m.progress.trouble.Store(new(fmt.Sprintf("%s failed: %v", work, err)))
	m.log.Warn(work+" failed", "error", err, "failures", next.failures)
	return next
}

// take makes one attempt at a move's target half.
func (m *Member) take(ctx context.Context, move ownership.Move) error {
	if _, clean := m.current().Receive(move); !clean {
		return errNotNow
	}
	ctx, endTask, ok := m.tasks.beginMove(ctx, move.From)
	if !ok {
		return errNotNow
	}
	defer endTask()
	switch err := m.receive(ctx, move); {
	case errors.Is(err, errNotNow):
		return err
	case err != nil:
		m.progress.failures.Add(1)
		return cmp.Or(context.Cause(ctx), err)
	}
	m.progress.taken.Add(1)
	m.progress.trouble.Store(nil)
	return nil
}

func (m *Member) receive(ctx context.Context, move ownership.Move) error {
	began := time.Now()
	conn, err := m.callSource(ctx, move)
	if err != nil {
		return err
	}
	defer stream.Abort(conn)
	defer context.AfterFunc(ctx, func() { stream.Abort(conn) })()
	if !m.apply(func(s ownership.State) (ownership.State, bool) { return s.Receive(move) }) {
		return errors.New("the record has changed")
	}
	copied := &incoming{from: move.From}
	m.progress.incoming.Store(copied)
	defer m.progress.incoming.Store(nil)
	receiver := m.NewReceiver(began, &copied.Progress)
	receiver.Kind, receiver.Log = transfer.Move, m.log.With("from", move.From)
	if _, err := receiver.Receive(ctx, conn); err != nil {
		return err
	}
	if !m.apply(func(s ownership.State) (ownership.State, bool) { return s.Granted(move) }) {
		return errors.New("the record has changed")
	}
	receiver.Log.Info("took slots", "slots", move.Slots.Len(), "items", copied.Stored.Load(), "seconds", time.Since(began).Seconds())
	return nil
}

// callSource returns a connection to the one pod of the source that accepts the move.
func (m *Member) callSource(ctx context.Context, move ownership.Move) (net.Conn, error) {
	lookup, cancel := context.WithTimeout(ctx, m.timing.Call)
	defer cancel()
	pods, err := m.podsOf(lookup, move.From)
	if err != nil {
		return nil, fmt.Errorf("DNS does not list its pods: %w", err)
	}
	room, err := m.room(ctx, move.Slots)
	if err != nil {
		return nil, err
	}
	request := moveRequest{transfer.Request{CopyVersion: transfer.Version, Capacity: room}, move.Move, move.Identity}
	failure := errors.New("it has no pod")
	for _, pod := range pods {
		switch conn, answer, err := moveCall.Call(ctx, m.cache, pod, request); {
		case err == nil && answer.Accepted:
			return conn, nil
		case err == nil:
			stream.Abort(conn)
			failure = errNotNow
		case !errors.Is(failure, errNotNow):
			failure = fmt.Errorf("its pod cannot be reached: %w", err)
		}
	}
	return nil, failure
}

// room is the bytes that some slots may bring: all that are free, or else their part of
// this member's slots. In a full cache, the best of their items then push out the worst of ours.
func (m *Member) room(ctx context.Context, some slots.Set) (int64, error) {
	conn, err := m.backend.Open(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	usage, err := conn.Usage()
	record, ordinal := m.current().Record, m.config.Ordinal
	all := record.Owned(ordinal).Union(record.Arriving(ordinal)).Union(record.Replicated(ordinal)).Union(some)
	return max(usage.CapacityBytes-usage.UsedBytes, usage.CapacityBytes*int64(some.Len())/int64(max(1, all.Len()))), err
}
