package quorum

import (
	"context"
	"encoding/json"
	"net"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/membership"
	"example.com/memcached-operator/internal/relay/step"
)

// renewCall goes on with requests and their answers, in turn. They are JSON in lines, since a record
// may not fit in one of peer's control messages. Other releases read them, so fields are only ever added.
const renewCall peer.Protocol[struct{}, peer.Verdict] = "renew"

// A greeting is what each side says of itself. The ID is blank if it has none.
type greeting struct {
	ID        slots.ID `json:"id,omitempty"`
	Handovers uint64   `json:"handovers,omitempty"`
	Identity  string   `json:"identity,omitempty"`
	Epoch     uint64   `json:"epoch,omitempty"`
	// Record is there if the other side is known to have an earlier one.
	Record json.RawMessage `json:"record,omitempty"`
}

type request struct {
	greeting
	Lease membership.Request `json:"lease"`
}

type answer struct {
	greeting
	Granted bool `json:"granted,omitempty"`
}

// greet passes the record on only within one identity. Nothing orders two identities, so only the operator can change it. It needs mu.
func (q *Quorum) greet(other greeting) greeting {
	own := greeting{ID: q.state.ID, Handovers: q.handovers, Identity: q.record.Identity, Epoch: q.record.Epoch}
	if q.ahead(other) {
		own.Record = q.record.Marshal()
	}
	return own
}

// ahead needs mu.
func (q *Quorum) ahead(other greeting) bool {
	return other.Identity == q.record.Identity && other.Epoch < q.record.Epoch && q.record.Format > slots.FormatOfPermits
}

func (q *Quorum) takeRecord(other greeting) {
	if other.Record == nil {
		return
	}
	if record, err := slots.Parse(other.Record); err == nil {
		q.config.Offer(record)
	}
}

// keepAsking asks once in each round, until the call fails or the pod proves to have another ID.
func (q *Quorum) keepAsking(ctx context.Context, c *contact, via *call) {
	conn, verdict, err := renewCall.Call(ctx, q.config.Peers, via.address, struct{}{})
	if err != nil {
		return
	}
	defer stream.Abort(conn)
	defer context.AfterFunc(ctx, func() { stream.Abort(conn) })()
	in, out := json.NewDecoder(conn), json.NewEncoder(conn)
	for last := (answer{}); verdict.Accepted; {
		q.config.OnStep.Reach(step.Renewing)
		sent, asked, round := q.request(last.greeting)
		// A later answer would bring a lease that has run out.
		_ = conn.SetDeadline(time.Now().Add(sent.Lease.Length))
		last = answer{}
		if out.Encode(sent) != nil || in.Decode(&last) != nil || last.ID != c.id {
			return
		}
		q.takeRecord(last.greeting)
		if behind := q.takeAnswer(c, via, sent, asked, last); behind && sent.Record == nil {
			continue
		}
		select {
		case <-round:
		case <-ctx.Done():
			return
		}
	}
}

// request takes the time before the request leaves, so that no delay can lengthen the lease.
func (q *Quorum) request(other greeting) (r request, asked time.Time, next <-chan struct{}) {
	q.change(func() { r, asked, next = request{q.greet(other), q.state.Request(q.length())}, q.config.Now(), q.round })
	return r, asked, next
}

// takeAnswer reports whether the other member lacks this one's record.
func (q *Quorum) takeAnswer(c *contact, via *call, sent request, asked time.Time, got answer) (behind bool) {
	q.change(func() {
		if _, open := c.calls[via]; !open {
			return
		}
		moved := c.locate(location{via.address, got.Handovers})
		if moved || c.missed > q.silentRounds() {
			q.config.Changed()
		}
		c.keepOnly(via)
		c.missed, c.asked, behind = 0, asked, q.ahead(got.greeting)
		if got.Granted {
			q.state, c.granted = q.state.Renewed(c.id, sent.Lease, asked), sent.Lease
		}
		wake(&q.answered)
	})
	return behind
}

// Handler answers the other members, and any pod that was one or waits to be.
func (q *Quorum) Handler() peer.Handler {
	return renewCall.Handler(func(call peer.Call[struct{}, peer.Verdict]) {
		if call.Answer(peer.Verdict{Accepted: true}) == nil {
			q.keepAnswering(call.Conn, call.From)
		}
	})
}

func (q *Quorum) keepAnswering(conn net.Conn, from netip.AddrPort) {
	in, out := json.NewDecoder(conn), json.NewEncoder(conn)
	var timeout time.Duration
	q.change(func() { timeout = q.length() })
	for {
		_ = conn.SetDeadline(time.Now().Add(timeout))
		var got request
		if in.Decode(&got) != nil {
			return
		}
		q.config.OnStep.Reach(step.Renewing)
		q.takeRecord(got.greeting)
		if out.Encode(q.answer(got, from)) != nil {
			return
		}
		timeout = got.Lease.Length
	}
}

func (q *Quorum) answer(got request, from netip.AddrPort) (a answer) {
	q.change(func() {
		late := len(q.state.Late)
		q.state, a.Granted = q.state.Grant(got.Lease, q.config.Now())
		a.greeting = q.greet(got.greeting)
		if len(q.state.Late) != late {
			q.config.Changed()
		}
		c := q.contacts[got.ID]
		if c != nil && c.locate(location{from, got.Handovers}) {
			c.hangUp()
			q.call(c, from)
			q.config.Changed()
		}
	})
	return a
}
