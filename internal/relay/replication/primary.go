package replication

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/proxy"
)

// A Primary streams the slots that a member serves to their replicas. It is the proxy's Replicas.
type Primary struct {
	config Config
	// running ends at Close.
	running context.Context
	close   context.CancelFunc
	// view is all that a request needs, and is replaced under mu.
	view atomic.Pointer[view]
	// filling is the lock of transfer.Stream.
	filling chan struct{}
	// abandoned counts the replicas that were given up.
	abandoned atomic.Int64

	// mu guards the fields below, and some of each outgoing.
	mu        sync.Mutex
	state     ownership.State
	handovers uint64
	// givenUp has the parts of the record's replicas that a majority knows to be late.
	givenUp []slots.Replica
	// stopReads ends the work of the view's reads.
	stopReads context.CancelFunc
}

// A view never changes.
type view struct {
	serving slots.Set
	streams []*outgoing
	// reads is nil while there is no stream.
	reads *reads
}

// NewPrimary returns a Primary that serves nothing.
func NewPrimary(config Config) *Primary {
	p := &Primary{config: config, filling: make(chan struct{}, 1)}
	p.running, p.close = context.WithCancel(context.Background())
	p.view.Store(&view{})
	return p
}

// Close ends every stream. Writes that must wait for one then fail.
func (p *Primary) Close() { p.close() }

// Update takes the member's next state, before the proxy does. It returns what the proxy must then go by, which is nil if no served slot has a replica.
func (p *Primary) Update(state ownership.State, handovers uint64) proxy.Replicas {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A replica that is named for a slot which this relay was serving has no items of it yet. Any other may have the last primary's.
	inherited := state.Serving.Minus(p.state.Serving)
	if state.Record.Identity != p.state.Record.Identity {
		p.state, p.givenUp = ownership.State{}, nil
		p.arrange(slots.Set{})
		inherited = state.Serving
	}
	p.state, p.handovers = state, handovers
	p.givenUp = slices.DeleteFunc(p.givenUp, func(part slots.Replica) bool { return part.Common(state.Record.Replicas).Empty() })
	p.arrange(inherited)
	if len(p.view.Load().streams) == 0 {
		return nil
	}
	return p
}

// arrange opens, changes and ends streams to match the state. It needs mu.
func (p *Primary) arrange(inherited slots.Set) {
	before := p.view.Load()
	next := &view{serving: p.state.Serving, reads: before.reads}
	wanted := map[*outgoing][]slots.Replica{}
	for _, member := range p.state.Record.Members {
		parts := p.partsAt(member.Ordinal)
		if len(parts) == 0 {
			continue
		}
		s := p.streamTo(member, before.streams)
		next.streams, wanted[s] = append(next.streams, s), parts
	}
	p.arrangeReads(next)
	// The view goes first: a write that is released below must find out whether its slot is still served.
	p.view.Store(next)
	for _, s := range before.streams {
		if wanted[s] == nil {
			s.stop()
		}
	}
	for _, s := range next.streams {
		s.change(wanted[s], inherited)
	}
}

// partsAt returns what another member must be sent. It needs mu.
func (p *Primary) partsAt(ordinal int) (parts []slots.Replica) {
	for _, replica := range p.state.Record.Replicas {
		if replica.Ordinal == ordinal && ordinal != p.state.Ordinal {
			parts = append(parts, within([]slots.Replica{replica}, p.state.Serving.Minus(replica.Common(p.givenUp)))...)
		}
	}
	return parts
}

func (p *Primary) streamTo(member slots.Member, open []*outgoing) *outgoing {
	for _, s := range open {
		if s.to == member.ID {
			return s
		}
	}
	return startStream(p, member)
}

func (p *Primary) arrangeReads(next *view) {
	switch {
	case len(next.streams) > 0 && next.reads == nil:
		ctx, stop := context.WithCancel(p.running)
		next.reads, p.stopReads = newReads(), stop
		go next.reads.keepForgetting(ctx, p.config.Backend)
	case len(next.streams) == 0 && next.reads != nil:
		p.stopReads()
		next.reads = nil
	}
}

// abandon goes on without replicas that can no longer be promoted with their items.
func (p *Primary) abandon(identity string, parts []slots.Replica) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if identity == p.state.Record.Identity {
		p.abandoned.Add(1)
		p.givenUp = append(p.givenUp, parts...)
		p.arrange(slots.Set{})
	}
}

// Drain implements proxy.Replicas. A replica that is not drained in time is filled again by the next primary.
func (p *Primary) Drain() {
	ctx, cancel := context.WithTimeout(p.running, p.config.Late/2)
	defer cancel()
	var draining sync.WaitGroup
	for _, s := range p.view.Load().streams {
		draining.Go(func() { s.backlog.Drain(ctx) })
	}
	draining.Wait()
}

// Status is how well a member's own slots are protected.
type Status struct {
	// Protected has the served slots with a replica that has been sent every item, and ReadOnly those that take no writes.
	Protected, ReadOnly slots.Set
	// Lag is the age of the oldest write whose value a replica has yet to get.
	Lag time.Duration
	// GivenUp counts the times that a replica was.
	GivenUp int64
}

// Status does not wait for any I/O.
func (p *Primary) Status() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := Status{GivenUp: p.abandoned.Load()}
	for _, s := range p.view.Load().streams {
		status.Protected, status.Lag = status.Protected.Union(s.filled), max(status.Lag, s.backlog.Lag())
		if s.readOnly.Load() {
			status.ReadOnly = status.ReadOnly.Union(s.backlog.Held())
		}
	}
	return status
}
