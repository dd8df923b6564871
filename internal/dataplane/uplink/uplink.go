// Package uplink is the protocol between the routers of a cache and its members' relays.
//
// A router follows every member pod, and is told which slots that pod serves. Before slots
// change hands, the pod asks the routers to hold their requests for them. That only spares
// clients an error: a relay checks each key itself, and hangs up if it does not serve it.
package uplink

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
)

const (
	// Heartbeat is the longest pause between two advertisements.
	Heartbeat = 250 * time.Millisecond
	// Silence is how long a pod may say nothing, or leave a call unanswered, before it counts as dead.
	Silence = 3 * time.Second
	// Hold is how long a router holds the requests for a slot that is leaving a pod.
	Hold = 5 * time.Second
)

// The calls that a router makes on a member's client port. What follows the answers to Follow and
// Flush is JSON in lines, and not peer's control messages, because release 0.2.0 reads nothing else there.
const (
	// Follow goes on with Advertisements from the pod, and acks from the router.
	Follow peer.Protocol[struct{}, peer.Verdict] = "follow"
	// Flush empties the pod, and goes on with the slots.Set that is now empty.
	Flush peer.Protocol[struct{}, peer.Verdict] = "flush"
	// Requests goes on with memcached's requests.
	Requests peer.Protocol[deadline.Request, RequestsAnswer] = "requests"
)

// A RequestsAnswer is the answer to Requests.
type RequestsAnswer struct {
	peer.Verdict
	// Plain says that the requests go on beneath the TLS, on the connection that peer.Plain returns.
	Plain bool `json:"plain,omitempty"`
}

// An Advertisement is what a pod serves. Routers and relays of different releases exchange it, so fields are only ever added.
type Advertisement struct {
	// Seq changes with the rest. A heartbeat repeats the last advertisement, and needs no new Ack.
	Seq uint64 `json:"seq"`
	// Ordinal is that of the pod's member, for the router's figures. Release 0.2.0 gives none.
	Ordinal *int `json:"ordinal,omitempty"`
	// Serving has the slots whose requests the pod takes.
	Serving slots.Set `json:"serving"`
	// Leaving has the slots that are about to be served by another pod, or by this one again.
	Leaving slots.Set `json:"leaving"`
	// Next has the pod that is to get them, which DNS may not list yet.
	Next []netip.AddrPort `json:"next,omitempty"`
	// Identity is that of the pod's record. Terms has the term of each served slot under it, and is empty
	// for format 1. Within one term, the pod with more Handovers is the later.
	Identity  string       `json:"identity,omitempty"`
	Terms     []slots.Term `json:"terms,omitempty"`
	Handovers uint64       `json:"handovers,omitempty"`
	// ReadOnly has the served slots that take no writes, since their replica is late and no majority knows.
	ReadOnly slots.Set `json:"readOnly,omitzero"`
	// Members has the other members' pods, so that a router finds them while DNS is down.
	Members []netip.AddrPort `json:"members,omitempty"`
}

// A Directory lists the client address of every member pod. The answer may be out of date.
type Directory func(ctx context.Context) ([]netip.AddrPort, error)

// Identity is the ID, in the sense of peer.NewClient, that a cache's routers and members share.
func Identity(cacheID string) string { return "cache " + cacheID }

// A Client makes a router's calls.
type Client struct {
	peers   *peer.Client
	groups  *deadline.Groups
	silence time.Duration
}

// NewClient returns a Client that gives up on a pod after silence. Its writes
// lapse when it has been out of touch with their pod for writeTimeout.
func NewClient(keyFile, cacheID string, dial peer.Dialer, silence, writeTimeout time.Duration, log *slog.Logger) (*Client, error) {
	peers, err := peer.NewClient(netip.AddrPort{}, keyFile, Identity(cacheID), dial, silence, log)
	return &Client{peers, deadline.NewGroups(peers, writeTimeout), silence}, err
}

// accepted turns a pod's refusal into an error.
func accepted(conn net.Conn, verdict peer.Verdict, err error) (net.Conn, error) {
	if err == nil && !verdict.Accepted {
		stream.Abort(conn)
		return nil, fmt.Errorf("the pod at %s does not take the call", conn.RemoteAddr())
	}
	return conn, err
}

// Connect opens a connection for memcached's requests, in either protocol. It is
// what the Dialer returned, with no TLS around it, unless the cache has TLS.
func (c *Client) Connect(ctx context.Context, pod netip.AddrPort) (net.Conn, deadline.Membership, error) {
	membership, err := c.groups.Join(ctx, pod)
	if err != nil {
		return nil, deadline.Membership{}, err
	}
	conn, answer, err := Requests.Call(ctx, c.peers, pod, deadline.Request{Connection: membership.ID})
	conn, err = accepted(conn, answer.Verdict, err)
	if err != nil {
		membership.Leave()
		return nil, deadline.Membership{}, err
	}
	if answer.Plain {
		conn = peer.Plain(conn)
	}
	return conn, membership, nil
}

// Flush empties a pod, and returns the slots that it served meanwhile. It interrupts the
// pod's moves, so call it again only if the pod advertises a slot that is not yet flushed.
func (c *Client) Flush(ctx context.Context, pod netip.AddrPort) (flushed slots.Set, err error) {
	conn, err := accepted(Flush.Call(ctx, c.peers, pod, struct{}{}))
	if err != nil {
		return flushed, err
	}
	defer stream.Abort(conn)
	defer context.AfterFunc(ctx, func() { stream.Abort(conn) })()
	err = json.NewDecoder(conn).Decode(&flushed)
	return flushed, err
}

// A Follower gets one pod's advertisements. Next and Ack may run at the same time.
type Follower struct {
	conn           *stream.WithDeadline
	advertisements *json.Decoder
}

// Follow calls a pod. ctx bounds only the call.
func (c *Client) Follow(ctx context.Context, pod netip.AddrPort) (*Follower, error) {
	conn, err := accepted(Follow.Call(ctx, c.peers, pod, struct{}{}))
	if err != nil {
		return nil, err
	}
	bounded := &stream.WithDeadline{Conn: conn, ReadTimeout: c.silence, WriteTimeout: c.silence}
	return &Follower{bounded, json.NewDecoder(bounded)}, nil
}

// Next waits for the next advertisement, and shows the pod that this router is alive. After an error, close the Follower and call again.
func (f *Follower) Next() (advertisement Advertisement, err error) {
	err = f.advertisements.Decode(&advertisement)
	if err == nil {
		err = json.NewEncoder(f.conn).Encode(ack{From: ipOf(f.conn.LocalAddr())})
	}
	return advertisement, err
}

// Ack tells the pod that no request for a slot outside that advertisement's Serving is unanswered, that no
// more will be sent, and that the router has tried to reach each pod in Next. A pod that waits
// for an Ack in vain hangs up on the Follower.
func (f *Follower) Ack(seq uint64) error { return json.NewEncoder(f.conn).Encode(ack{Seq: seq}) }

// Close ends the call.
func (f *Follower) Close() { stream.Abort(f.conn.Conn) }

type ack struct {
	Seq uint64 `json:"seq"`
	// From is the router's own address, which a proxy between the pods would hide. It comes with each heartbeat, and no Seq.
	From netip.Addr `json:"from,omitzero"`
}
