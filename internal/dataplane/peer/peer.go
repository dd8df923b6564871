// Package peer finds a cache's pods in DNS, and carries the calls between them over mutual TLS.
// What a call is for belongs to its Protocol, which the package that speaks it defines.
package peer

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/dataplane/secret"
	"example.com/memcached-operator/internal/dataplane/stream"
)

// notForClients is what a memcached client is told when it has been given the wrong address.
const notForClients = "SERVER_ERROR this port takes no clients: connect to the address in the cache's status.endpoints\r\n"

// Plain returns the connection beneath a call. Neither end may send anything between
// the request and the answer, and afterwards the call itself may no longer be used.
func Plain(call net.Conn) net.Conn {
	conn := call.(*tls.Conn).NetConn()
	if taken, is := conn.(*rationed); is {
		return taken.Conn
	}
	return conn
}

// A Dialer opens a TCP connection.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// A Client makes and takes the calls of one relay or router.
type Client struct {
	self     netip.AddrPort
	identity *secret.Value[identity]
	dial     Dialer
	// timeout bounds a call up to its answer.
	timeout time.Duration
	log     *slog.Logger
}

// NewClient returns the Client of the relay that listens at self.
func NewClient(self netip.AddrPort, keyFile, memberID string, dial Dialer, timeout time.Duration, log *slog.Logger) (*Client, error) {
	identity, err := followIdentity(keyFile, memberID, log)
	if err != nil {
		return nil, fmt.Errorf("handover key: %w", err)
	}
	return &Client{self, identity, dial, timeout, log}, nil
}

// Key returns the cache's handover key.
func (c *Client) Key() []byte {
	self, _ := c.identity.Get()
	return self.handoverKey
}

// Serve passes calls to their handlers until ctx ends, and closes each afterwards. It refuses a call that has none.
func (c *Client) Serve(ctx context.Context, listener net.Listener, handlers ...Handler) {
	gate := newGate(listener)
	stream.Accept(ctx, gate, c.log, func(plain net.Conn) {
		self, _ := c.identity.Get()
		beneath := &rationed{plain, maxHandshake}
		conn := tls.Server(beneath, self.tls)
		defer func() { _ = conn.Close() }()
		_ = plain.SetDeadline(time.Now().Add(c.timeout))
		err := conn.Handshake()
		beneath.left = unrationed
		var request json.RawMessage
		if err == nil {
			request, err = Receive[json.RawMessage](conn)
		}
		if notTLS, is := errors.AsType[tls.RecordHeaderError](err); is && notTLS.Conn != nil {
			_, _ = io.WriteString(plain, notForClients)
		}
		gate.pass(plain, err == nil)
		var head header
		if err != nil || json.Unmarshal(request, &head) != nil || plain.SetDeadline(time.Time{}) != nil {
			return
		}
		for _, handler := range handlers {
			if handler.purpose == head.Purpose {
				handler.serve(conn, head.From, request)
				return
			}
		}
		_ = Send(conn, Verdict{})
	})
}
