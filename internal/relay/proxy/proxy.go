// Package proxy passes clients' requests on, along a Route that can be changed
// between any two requests without a reply being lost or reordered.
//
// Each client has a connection of its own to the server, so a slow one stalls
// nobody else, and memcached sees what it would see without the relay.
package proxy

import (
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/pump"
)

// A Proxy serves clients. It holds their requests until it is given a Route.
type Proxy struct {
	// Deadlines cuts the connections of routers and other relays that may have reported their writes as failed.
	Deadlines deadline.Enforcer
	// Flushed, if not nil, is told of each flush that one of this relay's own clients sends. Set it before the first is served.
	Flushed func(client net.Conn)

	// timeout is how long a client may hold up a change of Route.
	timeout time.Duration
	// leased is asked after requests have been read, and before they go to this pod's memcached.
	leased func() bool

	routing atomic.Pointer[routing]
	// changing guards the replacement of routing, so that no edit is lost.
	changing sync.Mutex
	// purging is a lock that allows one purge at a time.
	purging chan struct{}

	// mu guards the fields below.
	mu       sync.Mutex
	sessions map[*session]struct{}
	inlets   map[*Inlet]struct{}
}

// New returns a Proxy that cuts a client off when it holds up a change of Route
// for longer than timeout.
func New(timeout time.Duration, leased func() bool) *Proxy {
	p := &Proxy{timeout: timeout, leased: leased, purging: make(chan struct{}, 1), sessions: map[*session]struct{}{}, inlets: map[*Inlet]struct{}{}}
	p.routing.Store(&routing{over: make(chan struct{})})
	return p
}

// Serve serves a client, whose first bytes are early, until it is done.
func (p *Proxy) Serve(client net.Conn, early []byte) { p.serve(&session{client: client}, early) }

// ServeRelay serves the requests that another relay passes on for one client. It
// connects to next at once, so that the first request there need not wait for that.
func (p *Proxy) ServeRelay(relay net.Conn, id deadline.ID, next *Destination) {
	s := &session{client: relay, id: id, passedOn: true}
	if server, err := next.Dial(); err == nil {
		s.ahead.to, s.ahead.server = next, server
		defer func() { _ = server.Close() }()
	}
	p.serve(s, nil)
}

func (p *Proxy) serve(s *session, early []byte) {
	s.proxy, s.turn, s.lane = p, make(chan struct{}, 1), pump.Join(s.client)
	leave, inTime := p.Deadlines.Join(s.id, s.cut)
	if !inTime {
		return
	}
	defer s.deliverRest()
	defer leave()
	p.changeSessions(s, func() { p.sessions[s] = struct{}{} })
	s.serve(early)
	p.changeSessions(s, func() { delete(p.sessions, s) })
}

func (p *Proxy) changeSessions(s *session, change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if s.isRouter {
		p.shareSockets()
	}
}

func (p *Proxy) all() []*session {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.sessions))
}

// Connections counts the clients, with those that other relays pass on to this one.
func (p *Proxy) Connections() int { return len(p.all()) }

// Clients counts those that are connected to this relay itself.
func (p *Proxy) Clients() int {
	return len(slices.DeleteFunc(p.all(), func(s *session) bool { return s.passedOn }))
}

// change replaces the routing with an edited copy, and returns the one before.
func (p *Proxy) change(edit func(*routing)) *routing {
	p.changing.Lock()
	defer p.changing.Unlock()
	next := *p.routing.Load()
	next.over = make(chan struct{})
	edit(&next)
	before := p.routing.Swap(&next)
	close(before.over)
	return before
}

// purge holds all requests while a destination is emptied.
func (p *Proxy) purge(to *Destination) error {
	p.purging <- struct{}{}
	defer func() { <-p.purging }()
	p.change(func(r *routing) { r.purging = true })
	defer p.change(func(r *routing) { r.purging = false })
	return to.Purge()
}

// holdWritesUntil keeps every write from this pod's memcached until done is closed.
func (p *Proxy) holdWritesUntil(done <-chan struct{}) {
	p.change(func(r *routing) { r.overdue++ })
	go func() {
		<-done
		p.change(func(r *routing) { r.overdue-- })
	}()
}

// Set puts a Route in force for every request that begins from now on.
func (p *Proxy) Set(route Route) {
	before := p.change(func(r *routing) { r.Route = route })
	if before.To == nil || before.To == route.To || before.To.Place == Here {
		return
	}
	// Left alone, an idle client would be dropped when that other relay exits.
	for _, s := range p.all() {
		go s.interject(p.timeout, func(l *link) {
			if l != nil && l.to == before.To {
				s.release(l)
			}
		})
	}
}

// Settle returns a channel that is closed once memcached has carried out every write that began before the
// call, be it a client's or a primary's. Whoever holds that up for too long is cut off.
func (p *Proxy) Settle() <-chan struct{} {
	busy := p.settleClients(p.timeout)
	for _, inlet := range p.allInlets() {
		busy.Go(inlet.settle)
	}
	return whenDone(busy)
}

// SettleClients is Settle for the clients' writes alone. It cuts nobody off, so it may be called all the time.
func (p *Proxy) SettleClients() <-chan struct{} { return whenDone(p.settleClients(noTimeout)) }

func (p *Proxy) settleClients(timeout time.Duration) *sync.WaitGroup {
	var busy sync.WaitGroup
	for _, s := range p.all() {
		if !s.settled() {
			busy.Go(func() { s.interject(timeout, func(l *link) { l.await(writes) }) })
		}
	}
	return &busy
}

func whenDone(work *sync.WaitGroup) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		work.Wait()
		close(done)
	}()
	return done
}

// Drop cuts every connection, and does not wait for this pod's memcached, which must not serve again before it is wiped.
func (p *Proxy) Drop() {
	for _, s := range p.all() {
		s.cut()
		if l := s.link.Load(); l != nil {
			stream.Abort(l.server)
		}
	}
}

// Close closes every connection cleanly, between two requests, and refuses the requests
// that are being held.
func (p *Proxy) Close() {
	var open sync.WaitGroup
	for _, s := range p.all() {
		open.Go(func() {
			s.interject(p.timeout, func(l *link) {
				l.await(reads)
				stream.Goodbye(s.client)
			})
			s.cut()
		})
	}
	open.Wait()
	p.Set(Route{To: Nowhere})
}
