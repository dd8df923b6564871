package slots

import (
	"errors"
	"fmt"
)

// A Phase is how far a cache has come in taking over from another memcached.
type Phase string

// The phases, in order. Only Switched can go back.
const (
	// Forwarding has every member pass its slots' requests to the source, and keep no items.
	Forwarding Phase = "Forwarding"
	// Switched is Forwarding with all slots on their way to the Gateway, which can then tell its own writes from any other's.
	Switched Phase = "Switched"
	// Copying has the Gateway move slots to the others with the source's items, and then copy those that it keeps.
	Copying Phase = "Copying"
	// Moved has the first member only watch the source for writes.
	Moved Phase = "Moved"
)

// Gateway is the ordinal of the member that alone uses the source during the copy.
const Gateway = 0

// A Source is the memcached that a cache takes over from. The zero value is none.
type Source struct {
	Address string `json:"address"`
	// ServerName is the name in its certificate, and is empty without TLS.
	ServerName string `json:"serverName,omitempty"`
	// Login says that the members have a login for it.
	Login bool  `json:"login,omitempty"`
	Phase Phase `json:"phase"`
	// Since is the epoch in which the copy began. A slot whose term is later may have been served from a member's own memcached.
	Since uint64 `json:"since,omitempty"`
	// Partial says that the cache has Moved without some of the items.
	Partial bool `json:"partial,omitempty"`
}

// Revocable reports whether the source still has every write, so that clients could go back to it.
func (s Source) Revocable() bool { return s.Phase == Forwarding || s.Phase == Switched }

// InUse reports whether any request may still go to the source.
func (s Source) InUse() bool { return s.Revocable() || s.Phase == Copying }

// WithSource returns the next record, with another Source.
func (r Record) WithSource(source Source) Record {
	next := r.next(0)
	next.Source = source
	return next
}

// Gathered reports whether the Gateway has every slot, and is to keep them.
func (r Record) Gathered() bool {
	return r.Has(Gateway) && r.Owned(Gateway) == All() && len(r.Moves) == 0
}

// BeginCopy starts the moves out of the Gateway in the same record, so that it never takes all slots for those that it keeps.
func (r Record) BeginCopy(size int) (Record, bool) {
	if r.Source.Phase != Switched || !r.Gathered() || r.FailingOver() {
		return r, false
	}
	source := r.Source
	source.Phase, source.Since = Copying, r.Epoch+1
	next, _ := r.WithSource(source).Balance(size)
	return next, true
}

// Forwards reports whether the source has the latest items of all the slots that a member serves, unless that member itself has stopped using it.
func (r Record) Forwards(ordinal int, served Set) bool {
	if r.Source.Phase == Copying {
		return served.Minus(r.Owned(ordinal).Intersect(r.settledBefore(r.Source.Since))).Empty()
	}
	return r.Source.Revocable()
}

func (r Record) validateSource() error {
	switch source := r.Source; {
	case source == Source{}:
	case source.Address == "" || !source.InUse() && source.Phase != Moved:
		return errors.New("has a source with no address, or in an unknown phase")
	case source.Since > r.Epoch || source.Phase == Copying && source.Since == 0:
		return fmt.Errorf("has a copy from a source since epoch %d, which is not from 1 to its own, %d", source.Since, r.Epoch)
	case source.InUse() && len(r.Replicas) > 0:
		return errors.New("has replicas of items that are still at their source")
	}
	return nil
}
