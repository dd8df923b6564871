package loop

import (
	"bytes"
	"context"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// A slowLog is a ring of the latest slow requests.
type slowLog struct {
	entries [stats.SlowKept]slowEntry
	added   int
}

type slowEntry struct {
	stats.SlowRequest
	key         [wire.MaxKey]byte
	sent, ended time.Duration
}

// add makes one entry of the requests that went and came together, or one long get would fill the ring.
func (s *slowLog) add(e *stats.Event, done *call, now, inRouter time.Duration) {
	command, outcome := e.Command.String(), e.Outcome.String()
	last := &s.entries[(s.added+len(s.entries)-1)%len(s.entries)]
	together := last.sent == done.sent && last.ended == now && last.Client == e.Client && last.Member == e.Member
	if together && last.Command == command && (last.Outcome == outcome || e.Command == stats.Read && !e.Outcome.Failed()) {
		last.More, last.Bytes = last.More+1, last.Bytes+e.Bytes
		return
	}
	next := &s.entries[s.added%len(s.entries)]
	s.added++
	next.sent, next.ended = done.sent, now
	next.SlowRequest = stats.SlowRequest{
		Key: append(next.key[:0], e.Key...), Command: command, Outcome: outcome, Bytes: e.Bytes, Client: e.Client, Member: e.Member,
		Held: done.held, InRouter: inRouter, AtMember: e.Latency - inRouter,
	}
}

// routerDelay is the part of a slow call's time that was the router's own, as when it is throttled. The loop's
// clock cannot tell that from a wait for the member, but the kernel knows when the link last sent and received.
// It is asked once a turn, and only then.
func (k *link) routerDelay(done *call) time.Duration {
	now, quiet := k.loop.now, &k.quiet
	if quiet.asked != now {
		quiet.asked = now
		quiet.sinceSent, quiet.sinceReceived, quiet.known = k.socket.Quiet()
	}
	took := now - done.sent
	switch {
	case !quiet.known:
		return 0
	case k.wrote == done.sent && done.valueSize <= linkBuffer:
		// The call was in the last write, so the member had it from that write until the reply.
		return max(took-max(quiet.sinceSent-quiet.sinceReceived, 0), 0)
	}
	return min(quiet.sinceReceived, took)
}

// Slow returns the latest slow requests, in no order. It reports false if the loop does not answer before ctx ends.
func (l *Loop) Slow(ctx context.Context) ([]stats.SlowRequest, bool) {
	return ask(ctx, l, func() (requests []stats.SlowRequest) {
		for i := range min(l.slow.added, len(l.slow.entries)) {
			entry := &l.slow.entries[i]
			request := entry.SlowRequest
			request.Key, request.Age = bytes.Clone(request.Key), l.now-entry.ended
			requests = append(requests, request)
		}
		return requests
	})
}
