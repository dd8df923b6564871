package proxy

import (
	"io"
	"net"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/pump"
)

// A link is a session's connection to one Destination. It passes the replies to
// the client, and knows how far the server has got.
//
// That knowledge comes from barriers: no-op requests of the relay's own, whose
// replies the client never sees. A server answers in order, so the n-th no-op
// reply belongs to the n-th no-op sent, be it the client's or a barrier.
type link struct {
	to       *Destination
	server   net.Conn
	client   net.Conn
	lane     pump.Lane
	protocol wire.Protocol

	// These belong to whoever has the session's turn.
	toServer  io.Writer
	noopsSent uint64
	// pending is the most serious kind of request sent since the last barrier.
	pending risk

	// barrier is the latest one. Its sender keeps the turn until it has passed.
	barrier atomic.Pointer[barrier]

	// batch follows a long get, for passReplies.
	batch atomic.Int32

	// released says that the session lives on without this link.
	released atomic.Bool
	// ended is closed when the server has hung up, and so will do no more.
	ended chan struct{}
}

type risk uint8

const (
	nothing risk = iota
	reads
	writes
	// unknown is for good: no barrier can be put in a stream that we cannot frame.
	unknown
)

type barrier struct {
	noop   uint64
	passed chan struct{}
}

func newLink(to *Destination, server net.Conn, s *session) *link {
	l := &link{to: to, server: server, toServer: s.lane.ToServer(server), client: s.client, lane: s.lane, protocol: s.framer.Protocol, ended: make(chan struct{})}
	go l.passReplies()
	return l
}

// note accounts for a request that is about to be sent.
func (l *link) note(kind wire.Kind) {
	added := reads
	switch kind {
	case wire.Noop:
		l.noopsSent++
	case wire.Write, wire.Flush:
		added = writes
	case wire.Opaque, wire.Crawl:
		if l.to != Nowhere { // which frames requests exactly as we do
			added = unknown
		}
	case wire.Other, wire.Read:
	}
	l.pending = max(l.pending, added)
}

// await waits until the server has dealt with all requests of the given kind or
// worse, and their replies have gone to the client. It reports false if the link
// ended instead, perhaps with replies missing. The caller has the session's turn. A nil link has no requests.
func (l *link) await(kind risk) bool {
	switch {
	case l == nil || l.pending < kind:
		return true
	case l.pending == unknown:
		l.lane.StepAside()
		stream.CloseWrite(l.server)
		<-l.ended
		return false
	}
	return l.awaitAfter(nil)
}

// awaitAfter sends a request with a barrier behind it, and waits for that.
func (l *link) awaitAfter(request []byte) bool {
	l.noopsSent++
	b := &barrier{l.noopsSent, make(chan struct{})}
	l.barrier.Store(b)
	_, _ = l.toServer.Write(append(request, l.protocol.Noop()...))
	l.lane.StepAside()
	select {
	case <-b.passed:
		l.pending = nothing
		return true
	case <-l.ended:
		return false
	}
}

func (l *link) passReplies() {
	var (
		framer = wire.Framer{Protocol: l.protocol}
		reply  wire.Reply
		splice pump.Splice
		noops  uint64
	)
	// A client that has gone may have left writes on their way. Reading on to
	// the end is how we learn that they are done.
	flush := func(n int) {
		if splice.Flush(l.client, n) != nil {
			// This ends the session, once the link has ended.
			_ = l.client.SetReadDeadline(time.Now())
		}
	}
	err := pump.Feed(l.server, nil, func(chunk []byte) (at int, _ error) {
		splice.Begin(chunk)
		for ; ; at += len(reply.Head) {
			at += framer.Skip(chunk[at:])
			if !framer.Between() || !framer.Reply(chunk[at:], &reply) {
				flush(at)
				return at, nil
			}
			switch {
			case reply.Noop:
				noops++
				if b := l.barrier.Load(); b != nil && b.noop == noops {
					splice.Cut(at, len(reply.Head))
					flush(at + len(reply.Head))
					close(b.passed)
				}
			case string(reply.Head) == "END\r\n" && l.batch.CompareAndSwap(batchUnderWay, batchEnded):
				splice.Cut(at, len(reply.Head))
			case reply.HasCAS() && l.to.Offset != 0:
				out := splice.Cut(at, len(reply.Head))
				*out = reply.AppendForClient(*out, l.to.Offset)
			}
		}
	})
	l.end(err == nil)
}

// end hangs up on the client, unless the link was released, once no write on the link can land any more.
func (l *link) end(serverHungUp bool) {
	_ = l.server.Close()
	tunnel, isTunnel := l.server.(Tunnel)
	switch {
	case !isTunnel:
	case serverHungUp || l.released.Load():
		tunnel.Leave()
	default:
		tunnel.GiveUp()
	}
	close(l.ended)
	if !l.released.Load() {
		_ = l.client.SetReadDeadline(time.Now())
		stream.CloseWrite(l.client)
	}
}
