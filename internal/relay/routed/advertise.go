package routed

import (
	"context"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/relay/warm"
)

// outgoing is what the routers are told about slots that go to another pod.
type outgoing struct {
	// paused has the slots of the copy under way, from its last round on.
	paused slots.Set
	// left has those of the copies that have ended lately. A router holds their requests until it hears from the new owner.
	left slots.Set
	next []netip.AddrPort
	// until is when left and next are forgotten. It is zero during a copy.
	until time.Time
}

// keepAdvertising also looks by the clock, since a lease runs out with no event.
func (m *Member) keepAdvertising(ctx context.Context) {
	repeat(ctx, uplink.Heartbeat, m.readvertise, func() {
		m.changeOutgoing(func(*outgoing) {})
		m.doorbell.note(m.Report())
	})
}

func (m *Member) changeOutgoing(change func(*outgoing)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.outgoing)
	m.advertise()
}

// advertise needs mu.
func (m *Member) advertise() {
	out := &m.outgoing
	if !out.until.IsZero() && time.Now().After(out.until) {
		*out = outgoing{}
	}
	ad := uplink.Advertisement{Ordinal: &m.config.Ordinal, Next: out.next}
	record := m.state.Record
	ad.Identity, ad.Handovers, ad.Members = record.Identity, m.quorum.Handovers(), m.quorum.Addresses()
	if m.Serves() && m.unwell(record) == "" {
		ad.Serving = m.state.Serving.Minus(out.paused)
		ad.ReadOnly = m.primary.Status().ReadOnly.Intersect(ad.Serving)
		ad.Terms = record.TermsAt(m.config.Ordinal, ad.Serving)
	}
	ad.Leaving = out.paused.Union(out.left).Minus(ad.Serving)
	m.publisher.Publish(ad)
}

// beginTransfer tells the routers which pod is about to get some slots, so that they can connect to it
// during the copy. The Transfer's Pause has them hold the requests for those slots.
func (m *Member) beginTransfer(some slots.Set, to netip.AddrPort) warm.Transfer {
	m.changeOutgoing(func(out *outgoing) { out.next, out.until = []netip.AddrPort{to}, time.Time{} })
	paused := false
	pause := func(ctx context.Context) {
		m.switching <- struct{}{}
		paused = true
		// The first wait is for routers that are still connecting, and holds no request up.
		for _, held := range []slots.Set{{}, some} {
			m.changeOutgoing(func(out *outgoing) { out.paused = held.Intersect(m.state.Serving) })
			m.publisher.AwaitAcks(ctx, m.timing.SlowClient/2)
		}
	}
	return warm.Transfer{Only: &some, Pause: pause, End: func() {
		m.changeOutgoing(func(out *outgoing) {
			if m.Holds() {
				out.paused = out.paused.Minus(m.state.Serving)
			}
			out.paused, out.left, out.until = slots.Set{}, out.left.Union(out.paused), time.Now().Add(uplink.Hold)
		})
		if paused {
			<-m.switching
		}
	}}
}
