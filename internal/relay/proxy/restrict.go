package proxy

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// errNotServed ends a router's connection. A refusal would not do: a quiet write has no
// reply, so the router could not tell that it was lost.
var errNotServed = errors.New("this relay does not serve the request")

// Restrict lets only requests for the given slots reach this pod's memcached, from now on.
// Any other request for an item ends its connection, once the earlier ones are answered.
// replicas is nil if those slots have none. The two change in one step, so that no write goes by the old slots and the new replicas.
func (p *Proxy) Restrict(served slots.Set, replicas Replicas) { p.RestrictAt(served, replicas, nil) }

// allows is for a restricted Proxy. It passes nothing on to another relay, where the router's deadline would not hold.
func (s *session) allows(served *slots.Set, to *Destination) bool {
	switch request := &s.request; request.Kind {
	case wire.Noop, wire.Other:
		return true
	case wire.Flush:
		return s.own && to.Place == Here
	case wire.Read, wire.Write:
		// The keys of a get that has not all come are checked when it has been gathered.
		return to != Nowhere && to.Place == Here && (request.IsGet && !s.framer.Between() || request.Within(served))
	default:
		return false
	}
}

// Flush empties this pod's memcached as a client's flush_all does, so that a copy under way and the replicas learn of it.
func (p *Proxy) Flush() error { return p.flush(&session{own: true}) }

func (p *Proxy) flush(s *session) error {
	near, far := net.Pipe()
	defer func() { _ = near.Close() }()
	go func() {
		defer func() { _ = far.Close() }()
		s.client = far
		p.serve(s, nil)
	}()
	if _, err := io.WriteString(near, "flush_all\r\n"); err != nil {
		return err
	}
	reply, err := bufio.NewReader(near).ReadString('\n')
	if err == nil && reply != "OK\r\n" {
		err = fmt.Errorf("flush_all was answered with %.80q", reply)
	}
	return err
}
