package proxy

import (
	"context"
	"net"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// A Front is a memcached elsewhere that takes the place of this pod's, under the same lease and for the same slots.
type Front struct {
	text, binary Destination
	sending      func(*wire.Request)
}

// NewFront returns a Front that keeps the server's own CAS tokens. sending is told of each write and flush before it goes there.
func NewFront(text, binary func() (net.Conn, error), sending func(*wire.Request)) *Front {
	return &Front{Destination{Dial: text}, Destination{Dial: binary}, sending}
}

func (f *Front) is(to *Destination) bool { return f != nil && (to == &f.text || to == &f.binary) }

// RestrictAt is Restrict, and sends the slots' requests to a Front unless that is nil. All change
// in one step, so that no slot is ever served from the wrong memcached.
func (p *Proxy) RestrictAt(served slots.Set, replicas Replicas, front *Front) {
	before := p.change(func(r *routing) { r.served, r.replicas, r.front = &served, replicas, front }).front
	if before == nil || before == front {
		return
	}
	// Left alone, an idle router would be dropped when that server is removed.
	for _, s := range p.all() {
		go s.interject(p.timeout, func(l *link) {
			if l != nil && before.is(l.to) {
				s.release(l)
			}
		})
	}
}

// destination is the routing's, or the Front in place of this pod's memcached. Statistics stay the pod's own.
func (s *session) destination(now *routing) *Destination {
	to := now.destination(s.request.Kind, s.passedOn, s.leased)
	switch {
	case now.front == nil, s.local, s.request.Kind == wire.Other, to == nil, to == Nowhere, to.Place != Here:
		return to
	case s.framer.Protocol == wire.Binary:
		return &now.front.binary
	}
	return &now.front.text
}

// FlushLocal is Flush, except that it never reaches a Front.
func (p *Proxy) FlushLocal() error { return p.flush(&session{own: true, local: true}) }

// Quiesce runs do while requests are held, once every earlier write has been carried out.
func (p *Proxy) Quiesce(ctx context.Context, do func() error) error {
	p.purging <- struct{}{}
	defer func() { <-p.purging }()
	p.change(func(r *routing) { r.purging = true })
	defer p.change(func(r *routing) { r.purging = false })
	select {
	case <-p.SettleClients():
		return do()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
