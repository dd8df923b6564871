package proxy

import (
	"errors"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
)

var errTooLate = errors.New("the lease or the deadline ran out while a write was held")

// Replicas are the other members that have copies of this one's items.
type Replicas interface {
	// Invalidate returns when no replica that could be promoted has a value for any of the keys. After an error the writes must not be applied.
	Invalidate(*Writes) error
	// NoteRead says that a client reads the key. It does not wait.
	NoteRead(key []byte)
	// Drain sends the values that the replicas still lack. Requests are held meanwhile, so it gives up soon.
	Drain()
}

// Writes are those of one connection that are about to go to memcached together.
type Writes struct {
	// Slots has those of the keys.
	Slots slots.Set
	// Flush says that one of them is a flush_all.
	Flush bool

	// replicas is nil while there are no writes.
	replicas Replicas
	// keys has the key of each entry, one after the other.
	keys    []byte
	entries []entry
	decoded [wire.MaxKey]byte
}

type entry struct {
	slot   slots.Slot
	length uint8
	stale  bool
}

// Add adds a key. stale says that the write leaves an item which must not be fetched.
func (w *Writes) Add(key []byte, stale bool) {
	slot := slots.Of(key)
	w.Slots = w.Slots.With(slot)
	w.keys, w.entries = append(w.keys, key...), append(w.entries, entry{slot, uint8(len(key)), stale})
}

// Each visits the keys that are in some slots.
func (w *Writes) Each(within *slots.Set, visit func(key []byte, stale bool)) {
	rest := w.keys
	for _, e := range w.entries {
		if within.Has(e.slot) {
			visit(rest[:e.length], e.stale)
		}
		rest = rest[e.length:]
	}
}

// tell passes on what the current request reads, and keeps what it may change for awaitReplicas.
func (s *session) tell(replicas Replicas) {
	if s.writes == nil {
		s.writes = new(Writes)
	}
	w, request := s.writes, &s.request
	switch request.Kind {
	case wire.Read:
		request.EachKey(w.decoded[:], func(key []byte) bool {
			replicas.NoteRead(key)
			return true
		})
	case wire.Write:
		w.replicas = replicas
		request.EachKey(w.decoded[:], func(key []byte) bool {
			w.Add(key, request.MarksStale)
			return true
		})
	case wire.Flush:
		w.replicas, w.Flush = replicas, true
	default:
	}
}

// awaitReplicas holds the writes in hand until the replicas have dropped their keys. The session keeps its
// turn meanwhile, so whoever waits for the proxy to settle waits for these writes too.
func (s *session) awaitReplicas() error {
	w := s.writes
	if w == nil || w.replicas == nil {
		return nil
	}
	s.lane.StepAside()
	err := w.replicas.Invalidate(w)
	w.Slots, w.Flush, w.replicas, w.keys, w.entries = slots.Set{}, false, nil, w.keys[:0], w.entries[:0]
	s.proxy.Deadlines.Enforce()
	if err == nil && (s.wasCut.Load() || !s.proxy.leased()) {
		return errTooLate
	}
	return err
}

// Drain is that of the replicas, if there are any.
func (p *Proxy) Drain() {
	if replicas := p.routing.Load().replicas; replicas != nil {
		replicas.Drain()
	}
}
