package routed

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/source"
)

// discardCall empties another member's own memcached, and never the source. It goes on with the slots that are now empty.
const discardCall peer.Protocol[struct{}, peer.Verdict] = "discard"

// A sourceWatch is the first member's watch over the source. It belongs to one goroutine.
type sourceWatch struct {
	*Member
	server *source.Server
	phase  slots.Phase
	// finding is the last probe's, and listed says that one has seen the source list keys.
	finding source.Finding
	listed  bool
	// A source that has failed is left alone until retryAt, and none is probed before probeAt.
	probeAt, retryAt time.Time
}

func (m *Member) watchSource(ctx context.Context) {
	defer m.audit.Close()
	w := &sourceWatch{Member: m}
	repeat(ctx, timing.Renewal, nil, func() {
		w.look(ctx)
		m.discardCopies(ctx)
	})
}

func (w *sourceWatch) look(ctx context.Context) {
	w.mu.Lock()
	state, server := w.state, w.moveIn.server
	w.mu.Unlock()
	record := state.Record
	if server == nil || len(record.Members) == 0 || record.Members[0].ID != state.ID {
		w.audit.Close()
		w.note(server, false, source.Finding{})
		return
	}
	if server != w.server || record.Source.Phase != w.phase {
		*w = sourceWatch{Member: w.Member, server: server, phase: record.Source.Phase}
	}
	if record.Source.Revocable() && !time.Now().Before(w.probeAt) {
		w.probe()
	}
	soleWriter := !record.Source.Revocable() || w.phase == slots.Switched && record.Gathered() && state.Serving == slots.All()
	switch {
	case !soleWriter:
		w.audit.Close()
	case w.Serves() && !time.Now().Before(w.retryAt):
		w.check(ctx)
	}
	w.note(server, true, w.finding)
}

func (w *sourceWatch) probe() {
	alone := w.phase == slots.Switched && w.server.Alone()
	w.finding = w.server.Probe(!w.listed || w.phase == slots.Switched)
	w.finding.Alone = alone
	w.listed = w.finding.Unusable == nil && w.finding.Unlisted == nil
	w.probeAt = time.Now().Add(w.config.Source.Quiet / 2)
	if w.phase != slots.Switched {
		w.finding.UsedBytes = 0
	}
}

func (w *sourceWatch) check(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, w.config.Source.Timeout)
	defer cancel()
	err := w.audit.Check(w.server, func(do func() error) error { return w.Proxy().Quiesce(ctx, do) })
	if err != nil {
		w.retryAt = time.Now().Add(w.config.Source.Quiet / 10)
	}
	// A probe tells causes apart better.
	if w.phase != slots.Switched || w.finding.Unusable == nil {
		w.finding.Unusable = err
	}
}

// note makes a finding part of the member's report, unless the record has named another source meanwhile.
func (m *Member) note(server *source.Server, tried bool, finding source.Finding) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.moveIn.server == server {
		m.moveIn.tried, m.moveIn.finding = tried, finding
	}
}

// discardCopies empties every slot that has left the source, once somebody else has written there: nobody can
// tell to which key. As with a client's flush, a slot counts only when the member that serves it says so.
func (m *Member) discardCopies(ctx context.Context) {
	owed, mark := m.audit.Owed()
	if owed.Empty() || !m.Serves() {
		return
	}
	m.mu.Lock()
	record, forwarded := m.state.Record, m.forwarded()
	m.mu.Unlock()
	if record.Source.Revocable() {
		forwarded = owed
	}
	m.audit.Paid(forwarded, mark)
	owed = owed.Minus(forwarded)
	var calls sync.WaitGroup
	for _, member := range record.Members {
		if !owed.Intersect(record.Owned(member.Ordinal).Union(record.Arriving(member.Ordinal))).Empty() {
			calls.Go(func() { m.audit.Paid(m.discardAt(ctx, member.Ordinal), mark) })
		}
	}
	calls.Wait()
}

func (m *Member) discardAt(ctx context.Context, ordinal int) (emptied slots.Set) {
	if ordinal == m.config.Ordinal {
		return m.discard()
	}
	ctx, cancel := context.WithTimeout(ctx, m.timing.Call)
	defer cancel()
	pods, _ := m.podsOf(ctx, ordinal) // The slots stay owed.
	for _, pod := range pods {
		conn, _, err := discardCall.Call(ctx, m.cache, pod, struct{}{})
		if err != nil {
			continue
		}
		var some slots.Set
		_ = conn.SetDeadline(time.Now().Add(m.timing.Call))
		if json.NewDecoder(conn).Decode(&some) == nil {
			emptied = emptied.Union(some)
		}
		stream.Abort(conn)
	}
	return emptied
}

func (m *Member) serveDiscard(call peer.Call[struct{}, peer.Verdict]) {
	if call.Answer(peer.Verdict{Accepted: true}) == nil {
		_ = json.NewEncoder(call.Conn).Encode(m.discard())
	}
}

func (m *Member) discard() slots.Set {
	emptied := m.flushWith(m.Proxy().FlushLocal)
	if !emptied.Empty() {
		m.log.Warn("emptied the slots, since another client has written to the source", "slots", emptied.Len())
	}
	return emptied
}
