package transfer

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/memcached"
)

// ageBands divide the time since an item's last use in half-octaves, up to about a day.
const ageBands = 33

// A ranking sorts keys by how much their items are worth keeping, in bounded memory.
//
// An item that may be busy ranks above all others. Age alone would not do: memcached stops
// updating the time of an item once it has marked it as active, so the busiest items can look
// like the oldest. Any item that has been read may be busy, unless it is older than its class's lag.
type ranking struct {
	now time.Time
	// chunks is what an item of each slab class takes in memory.
	chunks map[int]int64
	// lags are those of memcached.Conn.Lags.
	lags map[int]int64
	// bands go from the least worth to the most: the unread and idle items, and then those that may be busy.
	bands [2 * ageBands]band
	// listed counts the keys, and spooled their bytes.
	listed, spooled int64
}

type band struct {
	keys  *keylog.Log
	bytes int64
	// skipped keys are not sent. Their order within a band is that of their hashes.
	skipped int64
}

func newRanking(spoolDir string, chunks, lags map[int]int64) *ranking {
	r := &ranking{now: time.Now(), chunks: chunks, lags: lags}
	for i := range r.bands {
		r.bands[i].keys = keylog.New(spoolDir, spoolLimit)
	}
	return r
}

// list ranks every key, and leaves out those that a smaller receiver has no room for.
func (s *Sender) list(ctx context.Context) (*ranking, error) {
	s.Log.Info("listing keys")
	source, err := s.Backend.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	capacity, capacityErr := source.Stat("stats", "limit_maxbytes")
	chunks, chunksErr := source.ChunkSizes()
	lags, lagsErr := source.Lags()
	if err := cmp.Or(capacityErr, chunksErr, lagsErr); err != nil {
		return nil, err
	}
	ranked := newRanking(s.SpoolDir, chunks, lags)
	err = s.Backend.List(ctx, func(entry *memcached.Entry) error {
		if s.Only != nil && !s.Only.Has(slots.Of(entry.Key)) {
			return nil
		}
		return ranked.add(entry)
	})
	if err != nil {
		ranked.close()
		return nil, err
	}
	if s.Kind != Handover {
		capacity = ranked.bytes()
	}
	if 0 < s.Capacity && s.Capacity < capacity {
		ranked.fit(s.Capacity)
	}
	return ranked, nil
}

// close may be called on nil.
func (r *ranking) close() {
	if r == nil {
		return
	}
	for _, b := range r.bands {
		b.keys.Close()
	}
}

func (r *ranking) add(entry *memcached.Entry) error {
	r.spooled += int64(len(entry.Key)) + 1
	if r.spooled > spoolLimit {
		return keylog.ErrFull
	}
	age := max(0, r.now.Unix()-entry.LastUsed)
	at := ageBands - 1 - min(ageBands-1, int(2*math.Log2(float64(1+age))))
	if lag, bounded := r.lags[entry.Class]; entry.Read && (!bounded || age <= lag) {
		at += ageBands
	}
	bytes := r.chunks[entry.Class]
	if entry.Size > bytes {
		// It is spread over several chunks, of which the last is partly empty.
		bytes = entry.Size + entry.Size/8
	}
	r.listed++
	r.bands[at].bytes += bytes
	return r.bands[at].keys.Add(entry.Key)
}

// bytes is the memory that all of the items take.
func (r *ranking) bytes() (total int64) {
	for _, b := range r.bands {
		total += b.bytes
	}
	return total
}

// fit leaves out the items of least worth, until the rest fit in so many bytes. If
// the receiver evicted them instead, they would first take all of its pages for their
// own slab classes, and leave none for busier items of another size.
func (r *ranking) fit(capacity int64) {
	// Each class wastes the rest of its last page.
	room := capacity - min(capacity/4, int64(len(r.chunks))*memcached.PageSize)
	for i := range slices.Backward(r.bands[:]) {
		b := &r.bands[i]
		if b.bytes > room {
			b.skipped = int64(math.Ceil(float64(b.keys.Len()) * (1 - float64(room)/float64(b.bytes))))
		}
		room = max(0, room-b.bytes)
	}
}

// leastFirst gives the keys in the order that leaves the best at the head of the receiver's LRU.
func (r *ranking) leastFirst() memcached.Keys { return keysOf(r.bands[:]) }

// readFirst gives the keys of the items that may be busy, the best first.
func (r *ranking) readFirst() memcached.Keys {
	read := slices.Clone(r.bands[ageBands:])
	slices.Reverse(read)
	return keysOf(read)
}

func keysOf(bands []band) memcached.Keys {
	return func(visit func([]byte) error) error {
		for _, b := range bands {
			if err := b.keys.Range(b.skipped, b.keys.Len())(visit); err != nil {
				return err
			}
		}
		return nil
	}
}
