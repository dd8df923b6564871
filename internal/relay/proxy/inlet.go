package proxy

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

var errNoInlet = errors.New("this pod's memcached takes no more of the stream")

// An Inlet lets a primary's stream write straight to this pod's memcached, and yet be held, tracked and settled
// as a client is. The stream writes in batches: from Begin until End, which follows once memcached has carried all of it out.
// Only Cut may be called from another goroutine.
type Inlet struct {
	proxy *Proxy
	abort func()
	// turn is a lock that is held during a batch.
	turn chan struct{}
	// batch is the routing under which the open batch began, or nil if there is none.
	batch *routing

	cutting sync.Once
	// cut is closed when no more batches may begin, and idle when the last has ended too.
	cut, idle chan struct{}
}

// NewInlet returns an Inlet, which must be closed. abort ends its stream, and must not wait.
func (p *Proxy) NewInlet(abort func()) *Inlet {
	i := &Inlet{proxy: p, abort: abort, turn: make(chan struct{}, 1), cut: make(chan struct{}), idle: make(chan struct{})}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inlets[i] = struct{}{}
	return i
}

func (p *Proxy) allInlets() []*Inlet {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.inlets))
}

// Begin opens a batch, unless one is open. It waits while requests are held, and fails once they go elsewhere.
func (i *Inlet) Begin() error {
	for i.batch == nil {
		i.turn <- struct{}{}
		now := i.proxy.routing.Load()
		switch {
		case i.isCut(), now.To == Nowhere, now.To != nil && now.To.Place != Here:
			<-i.turn
			return errNoInlet
		case now.To == nil, now.purging:
			<-i.turn
			select {
			case <-now.over:
			case <-i.cut:
			}
		default:
			i.batch = now
		}
	}
	return nil
}

// Track says that the open batch changes a key.
func (i *Inlet) Track(key []byte) {
	if i.batch.Changes != nil {
		i.batch.Changes.add(key)
	}
}

// End ends the open batch, if there is one.
func (i *Inlet) End() {
	if i.batch != nil {
		i.batch = nil
		<-i.turn
	}
}

// Flush empties memcached between two batches. The replicas of this member's own slots are not told: they
// keep what are still the latest values, and the client's flush_all reaches them through their own primary.
func (i *Inlet) Flush() error {
	return i.proxy.flush(&session{own: true, unreplicated: true, local: true})
}

// Cut ends the stream, and returns a channel that is closed when it can write no more. Clients' writes are
// held until then, since its slots may be served here from now on, and one of its values must not land after theirs.
func (i *Inlet) Cut() <-chan struct{} {
	i.cutting.Do(func() {
		close(i.cut)
		i.abort()
		i.proxy.holdWritesUntil(i.idle)
		go func() {
			i.turn <- struct{}{}
			<-i.turn
			close(i.idle)
		}()
	})
	return i.idle
}

func (i *Inlet) isCut() bool {
	select {
	case <-i.cut:
		return true
	default:
		return false
	}
}

func (i *Inlet) settle() {
	defer time.AfterFunc(i.proxy.timeout, func() { i.Cut() }).Stop()
	i.turn <- struct{}{}
	<-i.turn
}

// Close follows when memcached will carry out no more of the stream.
func (i *Inlet) Close() {
	i.End()
	i.proxy.mu.Lock()
	defer i.proxy.mu.Unlock()
	delete(i.proxy.inlets, i)
}
