// Package probe asks a cache's pods whether they take writes, which their readiness
// does not tell: it lags a dead node by most of a minute, a hung memcached passes a
// TCP probe, and a relay that waits for its predecessor has to say that it is ready.
package probe

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http/httptrace"
	"net/netip"
	"os"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/stats"
)

const (
	// statusLimit has room for a report whose slots are as scattered as they can be.
	statusLimit = 256 << 10
	// countersLimit has room for the counters of all 63 slab classes.
	countersLimit = 64 << 10
)

// A Target is how to ask one pod.
type Target struct {
	// Address is that of the relay's status port or, where there is no relay, of memcached.
	Address string
	Relay   bool
	// Lease is zero unless each question is to renew the relay's lease.
	Lease Lease
}

// A Lease is what it takes to tell a relay that its lease has not been withdrawn.
type Lease struct {
	// HandoverKey signs the renewal, for the relay at Pod.
	HandoverKey string
	Pod         netip.Addr
	// Alone is as in a report.Renewal.
	Alone bool
}

// ErrHung means that a pod took the connection, and then did not answer.
var ErrHung = errors.New("no answer")

// A Client asks one pod, once. A memcached with no relay gives an empty report.
type Client func(context.Context, Target) (report.Status, error)

// Ask is the Client that uses the network.
func Ask(ctx context.Context, target Target) (status report.Status, err error) {
	var connected bool
	if target.Relay {
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected = true }}
		status, err = askRelay(httptrace.WithClientTrace(ctx, trace), target)
	} else {
		connected, err = askMemcached(ctx, target.Address)
	}
	if connected && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)) {
		err = ErrHung
	}
	return status, err
}

func askRelay(ctx context.Context, target Target) (report.Status, error) {
	relay := relayAt(target.Address)
	defer relay.CloseIdleConnections()
	path, renews := "/status", target.Lease != Lease{}
	if renews {
		// This alone renews the lease of a relay of release 0.2.0. Later ones ignore it.
		path += "?vouch"
	}
	status, header, err := get[report.Status](ctx, relay, path, statusLimit)
	if challenge := header.Get(report.ChallengeHeader); renews && challenge != "" {
		// The answer stands all the same, and the pod needs the renewal only while DNS is down.
		if err := renew(ctx, relay, target.Lease, challenge); err != nil {
			log.FromContext(ctx).V(1).Info("A relay did not take the renewal of its lease", "address", target.Address, "error", err)
		}
	}
	return status, err
}

func renew(ctx context.Context, relay relayClient, lease Lease, challenge string) error {
	renewal := report.Renewal{Challenge: challenge, Alone: lease.Alone}
	body, err := json.Marshal(renewal.Signed([]byte(lease.HandoverKey), lease.Pod))
	if err != nil {
		return err
	}
	return relay.post(ctx, report.RenewalPath, body)
}

// askMemcached takes any reply for an answer, since one at its connection limit still serves its clients.
func askMemcached(ctx context.Context, address string) (connected bool, _ error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return false, err
	}
	defer conn.Close()
	deadline, _ := ctx.Deadline()
	_ = conn.SetDeadline(deadline)
	_, _ = io.WriteString(conn, "version\r\n")
	_, err = conn.Read(make([]byte, 64))
	return true, err
}

// ReadCounters gives a relay's report, and its memcached's counters.
func ReadCounters(ctx context.Context, address string) (report.Status, stats.Counters, error) {
	relay := relayAt(address)
	defer relay.CloseIdleConnections()
	status, _, err := get[report.Status](ctx, relay, "/status", statusLimit)
	if err != nil {
		return status, stats.Counters{}, err
	}
	counters, _, err := get[stats.Counters](ctx, relay, stats.CountersPath, countersLimit)
	return status, counters, err
}
