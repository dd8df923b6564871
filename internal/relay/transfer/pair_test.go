package transfer_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/simulated"
)

const timeout = 10 * time.Second

// A pair is a Sender and a Receiver, each with a memcached.
type pair struct {
	t        *testing.T
	sender   transfer.Sender
	receiver transfer.Receiver
	// sending and receiving are the two ends of their connection.
	sending, receiving net.Conn
	// client goes through the sender's proxy, and target straight to the receiver's memcached.
	client, target *memcachedtest.Client
	// at has what the test does when the sender first reaches a step, and reaching guards it during a transfer.
	at          map[step.Step]func()
	reaching    sync.Mutex
	surrendered bool
	replica
}

func newPair(t *testing.T, from, to memcached.Server) *pair {
	p := &pair{t: t, at: map[step.Step]func(){}}
	log := slog.New(slog.DiscardHandler)
	p.sender = transfer.Sender{
		Backend: from, Clock: new(memcached.Clock), Proxy: proxy.New(timeout, func() bool { return true }), Local: &proxy.Destination{Dial: from.Dial},
		SpoolDir: t.TempDir(), Capacity: 64 << 20, Timeout: timeout, Log: log,
		Surrender: func() ([]byte, error) {
			p.surrendered = true
			return []byte("the state"), nil
		},
		OnStep: func(s step.Step) {
			p.reaching.Lock()
			do := p.at[s]
			delete(p.at, s)
			p.reaching.Unlock()
			if do != nil {
				do()
			}
		},
	}
	p.receiver = transfer.Receiver{Backend: to, Clock: new(memcached.Clock), Began: time.Now(), Timeout: timeout, Progress: new(transfer.Progress), Log: log}
	p.sending, p.receiving = faultnet.Pipe()
	p.sender.Proxy.Set(proxy.Route{To: p.sender.Local})
	t.Cleanup(func() { p.sender.Proxy.Set(proxy.Route{To: proxy.Nowhere}) })
	near, far := faultnet.Pipe()
	go p.sender.Proxy.Serve(far, nil)
	direct, err := to.Dial()
	require.NoError(t, err)
	p.client, p.target = memcachedtest.NewClient(t, near), memcachedtest.NewClient(t, direct)
	return p
}

func simulate(t *testing.T, test func(*testing.T, *pair)) {
	bubble.Test(t, func(t *testing.T) {
		test(t, newPair(t, simulated.StartMemcached(t).Dial, simulated.StartMemcached(t).Dial))
	})
}

type outcome struct {
	grant          transfer.Grant
	sent, received error
}

func (p *pair) run(send func(context.Context, net.Conn) error) (o outcome) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer p.receiving.Close()
		o.grant, o.received = p.receiver.Receive(p.t.Context(), p.receiving)
	}()
	o.sent = send(p.t.Context(), p.sending)
	<-done
	return o
}

// handOver requires that the copy succeeds.
func (p *pair) handOver() transfer.Grant {
	p.t.Helper()
	o := p.run(p.sender.Send)
	require.NoError(p.t, errors.Join(o.sent, o.received))
	require.True(p.t, p.surrendered)
	return o.grant
}

// realPair has real memcached, and no timeout that a busy machine could reach.
func realPair(t *testing.T) *pair {
	p := newPair(t, memcached.Socket(memcachedtest.StartMemcached(t).Socket), memcached.Socket(memcachedtest.StartMemcached(t).Socket))
	p.sender.Timeout, p.receiver.Timeout = time.Hour, time.Hour
	return p
}

// become makes the pair's transfer one of a kind, with every slot but that of the key "staying".
func (p *pair) become(kind transfer.Kind) *pair {
	p.sender.Kind, p.receiver.Kind = kind, kind
	p.sender.Only = new(slots.All().Minus(slots.Set{}.With(slots.Of([]byte("staying")))))
	if kind == transfer.Replica {
		p.backlog = transfer.NewBacklog(p.t.TempDir())
		p.sender.Proxy.Restrict(slots.All(), &p.replica)
		p.t.Cleanup(func() { p.backlog.Change(slots.All(), slots.Set{}) })
	}
	return p
}

// transfer returns when the receiver has everything.
func (p *pair) transfer() {
	p.t.Helper()
	if p.sender.Kind != transfer.Replica {
		p.handOver()
		return
	}
	p.replicate(slots.Set{})
	p.Drain()
}

// A replica is the part of a pair that only that kind needs. It is the proxy.Replicas of the sender, and waits for ever.
type replica struct {
	backlog  *transfer.Backlog
	coverage atomic.Pointer[transfer.Coverage]
	// ended gets the error of each connection.
	ended chan error
}

func (r *replica) Invalidate(writes *proxy.Writes) error {
	for ticket := r.backlog.Invalidate(writes); !r.backlog.Await(context.Background(), writes, &ticket); {
		continue
	}
	return nil
}

func (r *replica) NoteRead(key []byte) { r.backlog.Bump(key, slots.Of(key)) }
func (r *replica) Drain()              { r.backlog.Drain(context.Background()) }

// replicate opens a connection, and returns when the replica is filled or the connection has ended.
func (p *pair) replicate(filled slots.Set) {
	p.sending, p.receiving = faultnet.Pipe()
	sending, receiving, receiver := p.sending, p.receiving, p.receiver
	own := proxy.New(timeout, func() bool { return true })
	own.Set(proxy.Route{To: &proxy.Destination{Dial: receiver.Backend.Dial}})
	receiver.Began, receiver.Follower = time.Now(), &transfer.Follower{
		Slots: *p.sender.Only, Inlet: own.NewInlet(func() {}), Synced: func(c transfer.Coverage) { p.coverage.Store(&c) },
	}
	ready, ended := make(chan struct{}), make(chan error, 1)
	goOn := sync.OnceFunc(func() { close(ready) })
	var running sync.WaitGroup
	running.Go(func() {
		defer receiving.Close()
		_, _ = receiver.Receive(p.t.Context(), receiving)
	})
	running.Go(func() {
		defer goOn()
		ended <- p.sender.Replicate(p.t.Context(), sending, transfer.Stream{
			Backlog: p.backlog, Accepted: *p.sender.Only, Filled: filled, Filling: make(chan struct{}, 1), OnAttached: func() {}, OnFilled: goOn,
		})
	})
	p.t.Cleanup(running.Wait)
	p.ended = ended
	<-ready
}

// when is an entry of at, for a transfer that is running.
func (p *pair) when(s step.Step, do func()) {
	p.reaching.Lock()
	defer p.reaching.Unlock()
	p.at[s] = do
}
