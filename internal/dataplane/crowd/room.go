// Package crowd bounds what callers that have proved nothing can cost a relay or a router.
//
// A plain limit would save the memory, but a crowd could then keep the kubelet, the operator and
// the cache's own pods waiting outside. So every caller gets in, and another is closed to make room.
package crowd

import (
	"net"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// Size is how many connections a Room holds.
const Size = 64

// leaveTimeout is how long a newcomer waits for the goroutine of the connection that it has displaced.
// That wait keeps the accepting goroutine from outrunning the others, and the bound keeps a slow one from stopping it.
const leaveTimeout = 10 * time.Millisecond

// A Room holds the connections of one port. The zero value is an empty one.
type Room struct {
	// mu guards guests, which has the oldest first.
	mu     sync.Mutex
	guests []*guest
}

type guest struct {
	conn   net.Conn
	source string
	left   chan struct{}
	// closed says that the guest has been displaced, and has yet to Leave.
	closed bool
}

// Source is the address of a connection's caller, without the port.
func Source(conn net.Conn) string {
	host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
	return host
}

// Enter adds a connection, and belongs in the goroutine that accepts them. If the Room is full,
// it closes the oldest connection of the source that has the most, so that a crowd displaces itself.
func (r *Room) Enter(conn net.Conn) {
	displaced := r.add(conn)
	if displaced == nil {
		return
	}
	stream.ResetOnClose(displaced.conn)
	stream.Abort(displaced.conn)
	select {
	case <-displaced.left:
	case <-time.After(leaveTimeout):
	}
}

func (r *Room) add(conn net.Conn) (displaced *guest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.guests = append(r.guests, &guest{conn: conn, source: Source(conn), left: make(chan struct{})})
	open, bySource := 0, map[string]int{}
	for _, g := range r.guests {
		if !g.closed {
			open++
			bySource[g.source]++
		}
	}
	if open <= Size {
		return nil
	}
	for _, g := range r.guests {
		if !g.closed && (displaced == nil || bySource[g.source] > bySource[displaced.source]) {
			displaced = g
		}
	}
	displaced.closed = true
	return displaced
}

// Leave removes a connection that has ended, or has proved that it may stay. It reports whether that was in the Room.
func (r *Room) Leave(conn net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.guests, func(g *guest) bool { return g.conn == conn })
	if i < 0 {
		return false
	}
	close(r.guests[i].left)
	r.guests = slices.Delete(r.guests, i, i+1)
	return true
}
