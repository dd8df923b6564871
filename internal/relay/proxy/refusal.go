package proxy

import (
	"errors"
	"io"
	"net"

	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/pump"
)

var errSilentRefusal = errors.New("a request that gets no reply was refused")

// Nowhere answers reads with a miss and writes with an error, which is all that
// a relay can truthfully say when it cannot reach the one with authority.
var Nowhere = &Destination{Dial: func() (net.Conn, error) {
	near, far := net.Pipe()
	go refuse(far)
	return near, nil
}}

func refuse(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	var (
		framer  *wire.Framer
		request wire.Request
		replies []byte
	)
	_ = pump.Feed(conn, nil, func(chunk []byte) (at int, err error) {
		if framer == nil {
			framer = &wire.Framer{Protocol: wire.ProtocolOf(chunk[0])}
		}
		replies = replies[:0]
		quit := false
		for ; !quit; at += len(request.Head) {
			at += framer.Skip(chunk[at:])
			if !framer.Between() || !framer.Request(chunk[at:], &request) {
				break
			}
			replies, quit = request.AppendRefusal(replies)
		}
		if len(replies) > 0 {
			_, err = conn.Write(replies)
		}
		if quit {
			err = io.EOF
		}
		return at, err
	})
}

// checkRefusal sees to it that a refused write leaves no old value for a client that was not told.
//
// If the item is in this pod's memcached, which only lacks its lease, it is removed. Clients seldom repeat a
// delete that has failed, and one that asked for no reply cannot know that it should. Otherwise the error
// must do, and a client that would not read it is hung up on, once its earlier requests are answered.
//
// A removal is enough only if the lease comes back, since another pod may serve from the moment that it has
// run out. Until then the client is hung up on in place of its next reply, which would acknowledge the write.
func (s *session) checkRefusal(at int, wanted *Destination, l *link) error {
	if l.to != Nowhere && l.to.Place == Here {
		s.unacknowledged = false
		return nil
	}
	s.lane.StepAside()
	request := &s.request
	refused := l.to == Nowhere && mayChangeItems(request.Kind)
	removed := refused && request.Kind == wire.Write && wanted.Invalidate != nil && wanted.Invalidate(request.Keys())
	switch {
	case removed && request.Silent():
		s.unacknowledged = true
		return nil
	case refused && request.Silent(), s.unacknowledged:
		if err := s.flush(at); err != nil {
			return err
		}
		l.await(reads)
		return errSilentRefusal
	}
	return nil
}
