package replication

import (
	"context"
	"hash/maphash"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/relay/memcached"
)

const (
	// A key is passed on once in a period. That ends after longestPeriod, or sooner when memcached has evicted
	// one in periodsPerTurnover of its items. So a busy item is bumped several times on its way down the replica's LRU.
	longestPeriod      = time.Minute
	periodsPerTurnover = 8
	// Evictions are looked for at busyLook while there are some, and else at idleLook.
	busyLook = 50 * time.Millisecond
	idleLook = 500 * time.Millisecond
	// readBits also bounds how many keys are passed on in a period.
	readBits = 22
)

// reads remembers which keys the replicas have been told of, since no client reads a replica and its memcached would evict the busiest items like any other.
type reads struct {
	seed maphash.Seed
	// factor is odd, and changes with the period, so that two keys which share a bit do not always.
	factor atomic.Uint64
	told   [1 << readBits / 64]atomic.Uint64
}

func newReads() *reads {
	r := &reads{seed: maphash.MakeSeed()}
	r.forget()
	return r
}

// NoteRead implements proxy.Replicas. For all but a key's first read in a period, it tests one bit.
func (p *Primary) NoteRead(key []byte) {
	v := p.view.Load()
	if v.reads == nil {
		return
	}
	at := maphash.Bytes(v.reads.seed, key) * v.reads.factor.Load() >> (64 - readBits)
	word, bit := &v.reads.told[at/64], uint64(1)<<(at%64)
	if word.Load()&bit != 0 {
		return
	}
	slot, told := slots.Of(key), true
	for _, s := range v.streams {
		told = s.backlog.Bump(key, slot) && told
	}
	if told {
		word.Or(bit)
	}
}

func (r *reads) forget() {
	r.factor.Store(rand.Uint64() | 1)
	for i := range r.told {
		if r.told[i].Load() != 0 {
			r.told[i].Store(0)
		}
	}
}

// keepForgetting goes by this member's memcached, which takes about as many writes as its replicas'.
func (r *reads) keepForgetting(ctx context.Context, backend memcached.Server) {
	for ; ctx.Err() == nil; pause.For(ctx, idleLook) {
		if conn, err := backend.Open(ctx); err == nil {
			r.followEvictions(ctx, conn)
			conn.Close()
		}
	}
}

func (r *reads) followEvictions(ctx context.Context, conn *memcached.Conn) {
	var began time.Time
	var atBeginning, atLastLook uint64
	for {
		items, evicted, err := conn.Turnover()
		if err != nil {
			return
		}
		if time.Since(began) > longestPeriod || evicted-atBeginning > items/periodsPerTurnover {
			r.forget()
			began, atBeginning = time.Now(), evicted
		}
		look := idleLook
		if evicted != atLastLook {
			look, atLastLook = busyLook, evicted
		}
		if !pause.For(ctx, look) {
			return
		}
	}
}
