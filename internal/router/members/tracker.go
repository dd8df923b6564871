package members

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

const (
	lookUpEvery = time.Second
	// retryEvery paces the calls to a pod that does not answer, and the look-ups while slots are unserved.
	retryEvery = 200 * time.Millisecond
)

// Config is what a Tracker needs.
type Config struct {
	Directory uplink.Directory
	Uplink    *uplink.Client
	// Silence and Hold are as in package uplink.
	Silence, Hold time.Duration
	Log           *slog.Logger
}

// A Sender sends requests by the tables that it is given.
type Sender interface {
	// Use takes effect before any later call, and does not wait.
	Use(*Table)
	// AwaitAnswers returns when all that has been sent to the pod so far is answered, or lost.
	AwaitAnswers(ctx context.Context, pod *Pod)
	// AwaitConnections returns when no connection to the pod is still being opened.
	AwaitConnections(ctx context.Context, pod *Pod)
}

// A Tracker follows every pod that DNS lists, that an advertisement names, or that it has followed until just now.
type Tracker struct {
	Config
	senders []Sender
	table   atomic.Pointer[Table]
	ready   atomic.Bool
	version atomic.Pointer[string]

	// mu guards the fields below, each contact's pod, and each Pod's advertisement and arrival.
	mu        sync.Mutex
	listed    []netip.AddrPort
	contacts  map[netip.AddrPort]*contact
	arrivals  uint64
	routing   routing
	expiry    *time.Timer
	readiness readiness
}

// NewTracker returns a Tracker that holds every request until it is Ready.
func NewTracker(config Config) *Tracker {
	t := &Tracker{Config: config, contacts: map[netip.AddrPort]*contact{}}
	t.version.Store(new(""))
	t.table.Store(&Table{Held: slots.All(), replaced: make(chan struct{})})
	return t
}

// Table returns the latest.
func (t *Tracker) Table() *Table { return t.table.Load() }

// Ready reports that each listed pod has been called once, or that this has taken as long as a hold.
func (t *Tracker) Ready() bool { return t.ready.Load() }

// Connect opens a connection for requests.
func (t *Tracker) Connect(ctx context.Context, pod *Pod) (net.Conn, deadline.Membership, error) {
	return t.Uplink.Connect(ctx, pod.Address)
}

// Run keeps the senders' tables up to date until ctx ends.
func (t *Tracker) Run(ctx context.Context, senders []Sender) {
	t.senders = senders
	defer time.AfterFunc(t.Hold, t.becomeReady).Stop()
	for failing := false; ctx.Err() == nil; {
		bounded, cancel := context.WithTimeout(ctx, t.Silence)
		listed, err := t.Directory(bounded)
		cancel()
		switch {
		case err == nil && len(listed) > 0:
			t.list(ctx, listed)
		case err != nil && !failing && ctx.Err() == nil:
			t.Log.Warn("cannot list the members' pods, so going on with those known", "error", err)
		}
		failing = err != nil
		if t.Table().Served == slots.All() {
			pause.For(ctx, lookUpEvery)
		} else {
			pause.For(ctx, retryEvery)
		}
	}
}

func (t *Tracker) list(ctx context.Context, listed []netip.AddrPort) {
	t.mu.Lock()
	t.listed = listed
	contacts := t.contact(ctx, listed)
	t.mu.Unlock()
	if !t.Ready() {
		go func() {
			awaitTried(ctx, contacts)
			t.becomeReady()
		}()
	}
}

func (t *Tracker) becomeReady() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.Ready() {
		t.ready.Store(true)
		t.publish()
	}
}

// publish gives the senders a new table. The caller holds mu.
func (t *Tracker) publish() {
	var pods []*Pod
	for _, c := range t.contacts {
		if c.pod != nil {
			pods = append(pods, c.pod)
		}
	}
	table, next := t.routing.table(pods, time.Now(), t.Hold)
	if !t.Ready() {
		table.Held = slots.All().Minus(table.Served)
	}
	t.readiness = t.readiness.after(table, time.Now(), 2*t.Hold)
	for _, sender := range t.senders {
		sender.Use(table)
	}
	close(t.table.Swap(table).replaced)
	if t.expiry != nil {
		t.expiry.Stop()
	}
	if !next.IsZero() {
		t.expiry = time.AfterFunc(time.Until(next), func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.publish()
		})
	}
}
