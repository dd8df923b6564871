package routed

import (
	"context"
	"encoding/json"
	"net"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

// A sweepReporter tells a router of a sweep's progress, from a goroutine of its own so that the sweep need not wait.
type sweepReporter struct {
	// scanned and deleted count since the last reply.
	scanned, deleted atomic.Int64
	stop             context.CancelFunc

	// turn is a lock on out.
	turn chan struct{}
	out  *json.Encoder
}

// startReporter returns a context that ends when the router has gone, or has not read for the timeout.
func startReporter(ctx context.Context, router net.Conn, timeout time.Duration) (context.Context, *sweepReporter) {
	ctx, stop := context.WithCancel(ctx)
	bounded := &stream.WithDeadline{Conn: router, ReadTimeout: timeout, WriteTimeout: timeout}
	r := &sweepReporter{stop: stop, turn: make(chan struct{}, 1), out: json.NewEncoder(bounded)}
	go repeat(ctx, uplink.Heartbeat, nil, func() { _ = r.send(uplink.SweepReply{}) })
	return ctx, r
}

func (r *sweepReporter) send(reply uplink.SweepReply) error {
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	reply.Scanned, reply.Deleted = r.scanned.Swap(0), r.deleted.Swap(0)
	err := r.out.Encode(reply)
	if err != nil || reply.Result != nil {
		r.stop()
	}
	return err
}
