package peer

import (
	"io"
	"maps"
	"net"
	"sync"
	"time"

	"example.com/memcached-operator/internal/dataplane/crowd"
)

// knownFor is how long a source counts as known after it has proved itself.
const knownFor = time.Minute

// A gate is a listener that bounds the callers which are in their handshake.
//
// A relay can open a thousand tunnels at once, and none may fail. So callers from a source that has
// lately proved itself wait for their turn. All others share a crowd.Room, and so hold nobody up.
type gate struct {
	net.Listener
	strangers crowd.Room
	turns     chan struct{}

	// mu guards known, which has when each source last proved itself.
	mu    sync.Mutex
	known map[string]time.Time
}

func newGate(listener net.Listener) *gate {
	return &gate{Listener: listener, turns: make(chan struct{}, crowd.Size), known: map[string]time.Time{}}
}

func (g *gate) Accept() (net.Conn, error) {
	conn, err := g.Listener.Accept()
	switch {
	case err != nil:
	case g.knows(crowd.Source(conn)):
		g.turns <- struct{}{}
	default:
		g.strangers.Enter(conn)
	}
	return conn, err
}

func (g *gate) knows(source string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return time.Since(g.known[source]) < knownFor
}

// pass ends a caller's handshake.
func (g *gate) pass(conn net.Conn, proved bool) {
	stranger := g.strangers.Leave(conn)
	if !stranger {
		<-g.turns
	}
	if proved {
		g.mu.Lock()
		defer g.mu.Unlock()
		maps.DeleteFunc(g.known, func(_ string, at time.Time) bool { return time.Since(at) >= knownFor })
		g.known[crowd.Source(conn)] = time.Now()
	}
}

// maxHandshake is several times what a pod of the cache sends in its handshake. crypto/tls would keep 256 KiB for each stranger.
const maxHandshake, unrationed = 16 << 10, -1

// A rationed connection gives only so many more bytes.
type rationed struct {
	net.Conn
	left int
}

func (r *rationed) Read(into []byte) (int, error) {
	switch r.left {
	case unrationed:
		return r.Conn.Read(into)
	case 0:
		return 0, io.EOF
	}
	n, err := r.Conn.Read(into[:min(len(into), r.left)])
	r.left -= n
	return n, err
}

// NetConn lets an event loop find the socket.
func (r *rationed) NetConn() net.Conn { return r.Conn }
