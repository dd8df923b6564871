package faultnet

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// Callers' ports start above those on which the project listens.
const firstCallerPort, callerPorts = 32768, 32768

// A Host is one process's hold on an address. Another may take the address after Close.
type Host struct {
	IP netip.Addr

	network *Network
	alive   context.Context
	die     func()

	// mu guards owned, which is all that Close closes.
	mu    sync.Mutex
	owned []io.Closer
}

// Host returns a host that listens on no port yet.
func (n *Network) Host(ip netip.Addr) *Host {
	h := &Host{IP: ip, network: n}
	h.alive, h.die = context.WithCancel(n.alive)
	return h
}

// Close closes the host's listeners and connections at one stroke, as the death of a process does.
func (h *Host) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.die()
	for _, owned := range h.owned {
		_ = owned.Close()
	}
	h.owned = nil
}

// Err is nil until the host is closed.
func (h *Host) Err() error { return h.alive.Err() }

// Own makes something end with the host.
func (h *Host) Own(c io.Closer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.Err() != nil {
		_ = c.Close()
		return
	}
	h.owned = append(h.owned, c)
}

// Adopt dials some other way, and makes the connection end with the host. A closed host reaches nothing.
func (h *Host) Adopt(dial func() (net.Conn, error)) (net.Conn, error) {
	if h.Err() != nil {
		return nil, net.ErrClosed
	}
	conn, err := dial()
	if err != nil {
		return nil, err
	}
	return h.ownConn(conn), nil
}

// ownConn sees to it that a socket ends with the host even if an event loop has taken it.
func (h *Host) ownConn(conn net.Conn) net.Conn {
	if stream.SocketOf(conn) != nil {
		conn = stream.Detachable(conn)
	}
	h.Own(conn)
	return conn
}

// A port is a listener that is handed its connections.
type port struct {
	host     *Host
	address  net.Addr
	arrivals chan net.Conn
	open     context.Context
	close    func()
	// socket, if set, is the real one that feeds the port. Calls to it pass no proxy if direct is set.
	socket *Socket
	direct bool
}

// Listen opens a port in memory.
func (h *Host) Listen(number uint16) net.Listener {
	return h.listen(number, &port{address: net.TCPAddrFromAddrPort(netip.AddrPortFrom(h.IP, number))})
}

func (h *Host) listen(number uint16, p *port) *port {
	p.host, p.arrivals = h, make(chan net.Conn)
	p.open, p.close = context.WithCancel(h.alive)
	h.network.mu.Lock()
	defer h.network.mu.Unlock()
	h.network.ports[netip.AddrPortFrom(h.IP, number)] = p
	return p
}

func (p *port) Accept() (net.Conn, error) {
	select {
	case conn := <-p.arrivals:
		return p.host.ownConn(conn), nil
	case <-p.open.Done():
		return nil, net.ErrClosed
	}
}

func (p *port) Addr() net.Addr { return p.address }

func (p *port) Close() error {
	p.close()
	return nil
}

// deliver returns when the connection has been accepted, or the port has been closed.
func (p *port) deliver(conn net.Conn) {
	select {
	case p.arrivals <- conn:
	case <-p.open.Done():
		abort(conn)
	}
}

// Dial opens a connection to an address of the network.
func (h *Host) Dial(ctx context.Context, _, address string) (net.Conn, error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	from, p, err := h.reach(ctx, to)
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Addr: net.TCPAddrFromAddrPort(to), Err: err}
	}
	if p.socket != nil {
		return h.dialSocket(ctx, from, to, p)
	}
	n := h.network
	caller, near := newPipe(from, to)
	far, callee := newPipe(from, to)
	hurry := func() {
		caller.hurry()
		callee.hurry()
		// ctx may be the timeout of a greeting too, which no deadline shows.
		if _, timed := ctx.Deadline(); timed && ctx.Err() == nil {
			_ = caller.Close()
		}
	}
	h.Own(caller)
	n.proxy(from, to, near, far, hurry)
	if n.between(&n.severed, from, to) != nil {
		hurry()
	}
	go p.deliver(callee)
	return caller, nil
}

// between is holding, for either direction.
func (n *Network) between(faults *[]fault, one, other netip.AddrPort) <-chan struct{} {
	return cmp.Or(n.holding(faults, one, other), n.holding(faults, other, one))
}

// reach waits until packets pass both ways, and finds who listens.
func (h *Host) reach(ctx context.Context, to netip.AddrPort) (from netip.AddrPort, p *port, err error) {
	n := h.network
	n.mu.Lock()
	from = netip.AddrPortFrom(h.IP, uint16(firstCallerPort+n.dialled[h.IP]%callerPorts))
	n.dialled[h.IP]++
	n.mu.Unlock()
	for {
		healed := n.between(&n.cuts, from, to)
		if healed == nil {
			break
		}
		if n.between(&n.severed, from, to) != nil {
			<-time.After(ShortTimeout)
			return from, nil, os.ErrDeadlineExceeded
		}
		select {
		case <-healed:
		case <-ctx.Done():
			return from, nil, ctx.Err()
		case <-h.alive.Done():
			return from, nil, net.ErrClosed
		}
	}
	rejected := n.holding(&n.rejections, from, to) != nil
	n.mu.Lock()
	defer n.mu.Unlock()
	p = n.ports[to]
	if rejected || p == nil || p.open.Err() != nil || h.Err() != nil {
		return from, nil, syscall.ECONNREFUSED
	}
	return from, p, nil
}
