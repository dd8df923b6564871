package pump

import (
	"io"
	"net"
	"runtime"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// Dedicate is for a process that runs one relay and nothing else, and must come before its first connection.
// It has so many event loops. A busy one keeps its processor while it waits, so the rest of the relay gets half as many again.
func Dedicate(loops int) {
	runtime.GOMAXPROCS(loops + (loops+1)/2)
	settings.loops, settings.keepProcessor = loops, true
}

var settings = struct {
	loops         int
	keepProcessor bool
}{loops: 1}

// A Lane is the event loop of one client's connections. The zero Lane has none.
type Lane struct{ loop *loop }

// Join gives a client's socket to the event loop that has the fewest. It gives the zero Lane for a
// connection that is not stream.Detachable, or has no socket. Nobody else may be using the connection.
func Join(client net.Conn) Lane {
	if t := stream.TransportOf(client); t != nil && stream.SocketOf(t) != nil {
		if l := leastBusy(); l != nil && l.take(t) {
			return Lane{l}
		}
	}
	return Lane{}
}

// Add is Join for a connection to the client's server. It returns what is to be used in place of that.
func (l Lane) Add(server net.Conn) net.Conn {
	if l.loop == nil {
		return server
	}
	if stream.TransportOf(server) == nil && stream.SocketOf(server) != nil {
		server = stream.Detachable(server)
	}
	if t := stream.TransportOf(server); t != nil {
		l.loop.take(t)
	}
	return server
}

// StepAside must come before a Consumer waits for anything but a Write. If the event loop is in a Consumer,
// the loop goes on in another goroutine, and this one is left to finish its call. Anybody may call it, at any time.
func (l Lane) StepAside() {
	if l.loop != nil {
		l.loop.stepAside()
	}
}

// ToServer returns the way for a Consumer to write to a connection that was passed to Add.
func (l Lane) ToServer(server net.Conn) io.Writer {
	if l.loop == nil || socketOf(server) != nil {
		return server
	}
	return outsideWriter{server, l}
}

// An outsideWriter is for a connection in no event loop. There is no telling whether a write to that will wait.
type outsideWriter struct {
	conn net.Conn
	lane Lane
}

func (w outsideWriter) Write(data []byte) (int, error) {
	w.lane.StepAside()
	return w.conn.Write(data)
}
