package proxy

import (
	"cmp"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/pump"
)

var (
	errLinkLost = errors.New("the server hung up with requests unanswered")
	errCut      = errors.New("the client has been cut off")
)

// deliverWithin is how long a client that has been hung up on may leave its last replies in the kernel.
const deliverWithin = 30 * time.Second

// A session is one client connection.
type session struct {
	proxy  *Proxy
	client net.Conn
	// lane runs the session and its links, beside other clients'. So each wait in them begins with its StepAside.
	lane pump.Lane
	// id is zero unless the client is a router or a relay that keeps deadlines.
	id deadline.ID
	// isRouter says that the client is a router, and share is then the size of its socket's buffers. The proxy's mu guards that.
	isRouter bool
	share    int
	// passedOn says that the client is another relay.
	passedOn bool
	// own says that the client is this relay.
	own bool
	// unreplicated says that its flush came from a primary, and goes no further.
	unreplicated bool
	// local says that its requests never go to a Front.
	local bool

	// turn is a lock on the sending side. serve has it from the first byte of a
	// request to the last, so whoever else gets it is between requests. It is a
	// channel because that is fair: a busy client cannot keep the others out.
	turn    chan struct{}
	waiting atomic.Int32
	// link is changed only with the turn.
	link atomic.Pointer[link]
	// wasCut keeps a request that is in hand from going out on a new link.
	wasCut atomic.Bool

	// These belong to serve.
	hasTurn bool
	started bool
	framer  wire.Framer
	request wire.Request
	splice  pump.Splice
	longGet longGet
	// writes is nil until the session has met a routing with replicas.
	writes *Writes
	// leased is the answer of the proxy's lease for the requests in hand.
	leased bool
	// unacknowledged says that a write with no reply was refused, and that the lease has not been seen since.
	unacknowledged bool
	// ahead is a connection that was opened before any request needed it.
	ahead struct {
		to     *Destination
		server net.Conn
	}
}

// serve returns once the client has gone and its last request is done.
func (s *session) serve(early []byte) {
	_ = pump.Feed(s.client, early, s.passRequests)
	s.longGet.drop()
	s.takeTurn()
	defer s.endTurn()
	if l := s.link.Load(); l != nil {
		stream.CloseWrite(l.server)
		<-l.ended
	}
}

// deliverRest keeps a client's place under the connection limit for as long as the kernel has replies for it.
func (s *session) deliverRest() {
	stream.CloseWrite(s.client)
	stream.AwaitDelivery(s.client, deliverWithin)
}

func (s *session) passRequests(chunk []byte) (at int, err error) {
	if !s.started {
		s.started, s.framer.Protocol = true, wire.ProtocolOf(chunk[0])
	}
	s.takeTurn()
	s.proxy.Deadlines.Enforce()
	s.leased = s.proxy.leased()
	s.splice.Begin(chunk)
	for ; ; at += len(s.request.Head) {
		rest := s.framer.Skip(chunk[at:])
		if s.longGet.line != nil && rest > 0 {
			if err := s.gather(at, chunk[at:at+rest]); err != nil {
				return at, err
			}
		}
		at += rest
		if !s.framer.Between() || !s.framer.Request(chunk[at:], &s.request) {
			break
		}
		if err := s.route(at); err != nil {
			return at, err
		}
	}
	err = s.flush(at)
	if err == nil && s.framer.Between() {
		s.endTurn()
	}
	return at, err
}

// route prepares the way for the request that begins at the given place.
func (s *session) route(at int) error {
	request := &s.request
	now, l := s.proxy.routing.Load(), s.link.Load()
	if l == nil || l.to != s.destination(now) || s.waiting.Load() > 0 {
		err := s.flush(at)
		if err == nil {
			now, l, err = s.reroute()
		}
		if err != nil {
			return err
		}
	}
	if now.served != nil && !s.allows(now.served, l.to) {
		return cmp.Or(s.flush(at), errNotServed)
	}
	if now.Changes != nil && (request.Kind == wire.Write || request.Kind == wire.Flush) {
		now.Changes.track(request)
	}
	if now.replicas != nil && !s.unreplicated {
		s.tell(now.replicas)
	}
	if l.to == Nowhere || s.unacknowledged {
		if err := s.checkRefusal(at, now.To, l); err != nil {
			return err
		}
	}
	if request.Immediate && l.to.Purge != nil && l.pending != unknown {
		if err := s.purgeBefore(at, l); err != nil {
			return err
		}
	}
	if mayBeLong(request, s.framer.Between()) && l.pending != unknown && l.to != Nowhere {
		return s.gather(at, request.Head)
	}
	s.account(at, now, l)
	return nil
}

// account notes the request that is about to take a link, and translates its CAS tokens.
func (s *session) account(at int, now *routing, l *link) {
	request := &s.request
	if request.Kind == wire.Flush && s.proxy.Flushed != nil && !s.own && !s.passedOn && l.to != Nowhere {
		s.lane.StepAside()
		s.proxy.Flushed(s.client)
	}
	if mayChangeItems(request.Kind) && now.front.is(l.to) {
		now.front.sending(request)
	}
	l.note(request.Kind)
	if request.HasCAS() && l.to.Offset != 0 {
		if request.SetsToken {
			l.to.clientsSetTokens.Store(true)
		}
		out := s.splice.Cut(at, len(request.Head))
		*out = request.AppendForServer(*out, l.to.Offset, l.to.clientsSetTokens.Load())
	}
}

// purgeBefore empties the server ahead of a flush, once it has dealt with this client's earlier requests.
func (s *session) purgeBefore(at int, l *link) error {
	s.lane.StepAside()
	if err := s.flush(at); err != nil {
		return err
	}
	if !l.await(reads) {
		return errLinkLost
	}
	return s.proxy.purge(l.to)
}

// reroute lets others have their turn, waits while requests are held, and
// returns the link that the current request must take.
func (s *session) reroute() (*routing, *link, error) {
	for {
		s.endTurn()
		s.takeTurn()
		now, l := s.proxy.routing.Load(), s.link.Load()
		s.leased = s.proxy.leased()
		to := s.destination(now)
		switch {
		case to == nil:
			s.endTurn()
			s.lane.StepAside()
			<-now.over
		case l == nil:
			l, err := s.connect(to)
			return now, l, err
		case l.to == to:
			return now, l, nil
		case !s.release(l):
			return nil, nil, errLinkLost
		}
	}
}

func (s *session) connect(to *Destination) (*link, error) {
	server, err := s.dial(to)
	if err != nil {
		return nil, err
	}
	l := newLink(to, s.lane.Add(server), s)
	s.link.Store(l)
	if s.wasCut.Load() {
		return nil, errCut
	}
	return l, nil
}

// dial uses the connection that was opened ahead, if that leads to the given destination.
func (s *session) dial(to *Destination) (net.Conn, error) {
	ahead := s.ahead
	s.ahead.to = nil
	if ahead.to == to {
		return ahead.server, nil
	}
	if ahead.to != nil {
		_ = ahead.server.Close()
	}
	s.lane.StepAside()
	return to.Dial()
}

// release closes a link once every reply on it has gone to the client.
func (s *session) release(l *link) bool {
	if !l.await(reads) {
		return false
	}
	l.released.Store(true)
	// TLS may wait to say goodbye.
	s.lane.StepAside()
	_ = l.server.Close()
	s.link.Store(nil)
	return true
}

// flush passes on the chunk's first n bytes, once no replica has a value that they could outdate.
func (s *session) flush(n int) error {
	if err := s.awaitReplicas(); err != nil {
		_ = s.splice.Flush(io.Discard, n)
		return err
	}
	var server io.Writer
	if l := s.link.Load(); l != nil {
		server = l.toServer
	}
	return s.splice.Flush(server, n)
}

func (s *session) takeTurn() {
	if s.hasTurn {
		return
	}
	select {
	case s.turn <- struct{}{}:
	default:
		s.lane.StepAside()
		s.turn <- struct{}{}
	}
	s.hasTurn = true
}

func (s *session) endTurn() {
	if s.hasTurn {
		<-s.turn
		s.hasTurn = false
	}
}

const noTimeout time.Duration = -1

// interject runs act between two requests, with the session's link or nil. If that has not
// finished in time, the client is stalled in mid-request or is not reading, and it is cut off.
func (s *session) interject(timeout time.Duration, act func(*link)) {
	if timeout != noTimeout {
		defer time.AfterFunc(timeout, s.cut).Stop()
	}
	s.waiting.Add(1)
	s.turn <- struct{}{}
	s.waiting.Add(-1)
	defer func() { <-s.turn }()
	act(s.link.Load())
}

// cut drops the client, without waiting. The client takes that for the failure of its
// writes, so those that have been passed on must not land after any that it makes next.
func (s *session) cut() {
	if s.wasCut.Swap(true) {
		return
	}
	l := s.link.Load()
	if l != nil && l.to.Place != Here {
		// The other relay may be out of reach. The link hangs up on the client once it has given the tunnel up.
		stream.Abort(l.server)
		_ = s.client.SetDeadline(time.Now())
		return
	}
	if l != nil {
		// memcached finishes or forgets what it was sent, and then hangs up.
		s.proxy.holdWritesUntil(l.ended)
		stream.CloseWrite(l.server)
	}
	stream.Abort(s.client)
}

// settled reports, without waiting, that the session has no write under way.
func (s *session) settled() bool {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		l := s.link.Load()
		return l == nil || l.pending < writes
	default:
		return false
	}
}
