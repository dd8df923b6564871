package relay

import (
	"context"
	"net"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// streamInput is the receive buffer for other pods. It lets a copy run at its full speed between two zones.
const streamInput = 256 << 10

// withOwnSockets bounds the kernel's memory for every connection, and lets the event loops take any from under its TLS.
func (c Config) withOwnSockets() Config {
	if c.Routed == nil {
		c.Clients = stream.BoundClients(c.Clients)
	} else {
		c.Clients = stream.BoundInput(c.Clients, streamInput)
	}
	c.Clients = stream.OnAccept(c.Clients, stream.Detachable)
	if c.Warm == nil {
		return c
	}
	handover, dial := *c.Warm, c.Warm.Dial
	handover.Listener = stream.OnAccept(stream.BoundInput(handover.Listener, streamInput), stream.Detachable)
	handover.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		stream.Control(conn, func(fd int) {
			stream.SetReceiveBuffer(fd, streamInput)
			stream.SetSendBuffer(fd, streamInput)
		})
		return stream.Detachable(conn), nil
	}
	c.Warm = &handover
	return c
}
