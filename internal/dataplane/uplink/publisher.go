package uplink

import (
	"context"
	"encoding/json"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// A Publisher is the relay's end of the protocol: it tells every router that follows the pod what it serves.
type Publisher struct {
	// mu guards the fields below.
	mu      sync.Mutex
	current Advertisement
	// acked has each router's latest Ack, and echoes its latest answer to a heartbeat.
	acked  map[net.Conn]uint64
	echoes map[net.Conn]echo
	// published and answered are closed, and replaced, when the advertisement or the acks change.
	published, answered chan struct{}
}

type echo struct {
	from netip.Addr
	at   time.Time
}

// NewPublisher returns a Publisher that advertises no slot.
func NewPublisher() *Publisher {
	return &Publisher{
		current: Advertisement{Seq: 1}, acked: map[net.Conn]uint64{}, echoes: map[net.Conn]echo{},
		published: make(chan struct{}), answered: make(chan struct{}),
	}
}

// Publish replaces the advertisement, if it differs, and gives it its Seq.
func (p *Publisher) Publish(ad Advertisement) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ad.Seq = p.current.Seq
	if !reflect.DeepEqual(ad, p.current) {
		ad.Seq++
		p.current = ad
		wake(&p.published)
	}
}

func wake(signal *chan struct{}) {
	close(*signal)
	*signal = make(chan struct{})
}

// Routers is how many follow the pod.
func (p *Publisher) Routers() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.acked)
}

// Heard returns the routers that have answered within the given time, in order. One
// of release 0.2.0 answers no heartbeat, and counts for as long as it stays connected.
func (p *Publisher) Heard(within time.Duration) (routers []netip.Addr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, last := range p.echoes {
		if last.from.IsValid() && (last.at.IsZero() || time.Since(last.at) <= within) {
			routers = append(routers, last.from)
		}
	}
	slices.SortFunc(routers, netip.Addr.Compare)
	return slices.Compact(routers)
}

func ipOf(address net.Addr) netip.Addr {
	parsed, _ := netip.ParseAddrPort(address.String())
	return parsed.Addr().Unmap()
}

// AwaitAcks waits until every router has acknowledged the current advertisement, or ctx ends. When
// the time is up, it hangs up on those that have not, so that they delay no later advertisement.
func (p *Publisher) AwaitAcks(ctx context.Context, timeout time.Duration) {
	timeUp := time.After(timeout)
	p.mu.Lock()
	seq := p.current.Seq
	p.mu.Unlock()
	for {
		late, answered := p.behind(seq)
		if len(late) == 0 {
			return
		}
		select {
		case <-answered:
		case <-ctx.Done():
			return
		case <-timeUp:
			for _, router := range late {
				stream.Abort(router)
			}
			return
		}
	}
}

func (p *Publisher) behind(seq uint64) (late []net.Conn, answered <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for router, acked := range p.acked {
		if acked < seq {
			late = append(late, router)
		}
	}
	return late, p.answered
}

// Serve serves one router's call to Follow, until it or ctx ends.
func (p *Publisher) Serve(ctx context.Context, router net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { stream.Abort(router) })
	p.changeAcks(func() { p.acked[router], p.echoes[router] = 0, echo{from: ipOf(router.RemoteAddr())} })
	defer p.changeAcks(func() {
		delete(p.acked, router)
		delete(p.echoes, router)
	})
	go func() {
		defer cancel()
		p.advertise(ctx, router)
	}()
	acks := json.NewDecoder(router)
	for latest := (ack{}); acks.Decode(&latest) == nil; {
		p.changeAcks(func() {
			p.acked[router] = max(p.acked[router], latest.Seq)
			if latest.From.IsValid() {
				p.echoes[router] = echo{latest.From, time.Now()}
			}
		})
	}
}

func (p *Publisher) changeAcks(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	wake(&p.answered)
}

func (p *Publisher) advertise(ctx context.Context, router net.Conn) {
	out := json.NewEncoder(router)
	heartbeat := time.NewTicker(Heartbeat)
	defer heartbeat.Stop()
	for {
		p.mu.Lock()
		ad, published := p.current, p.published
		p.mu.Unlock()
		if out.Encode(ad) != nil {
			return
		}
		select {
		case <-published:
		case <-heartbeat.C:
		case <-ctx.Done():
			return
		}
	}
}
