package transfer

import (
	"fmt"
	"io"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
)

// rebaseEvery keeps the drift between two machines' clocks out of the TTLs on a stream that lasts for months.
const rebaseEvery = time.Minute

// A Follower is what a Receiver needs as a replica.
type Follower struct {
	// Slots are those that the stream may change.
	Slots slots.Set
	Inlet *proxy.Inlet
	// Synced is called whenever memcached has caught up, before the sender is told.
	Synced func(Coverage)
}

// Coverage is how much of the primary's items a stream has brought.
type Coverage struct {
	// Copied says that it has brought every item that the primary listed.
	Copied bool
	// Drained has the slots in which the value of each write has followed, and Behind those in which one
	// may be missing. Of any other slot, the stream has said nothing yet.
	Drained, Behind slots.Set
}

// following is the part of a receiving that only a replica uses.
type following struct {
	coverage Coverage
	large    largeItem
	// rebasing is when the sender was asked to take began afresh, or zero if it has.
	rebasing time.Time
}

// admits reports whether a frame may change a key's item, and tells a handover under way that it does.
func (r *receiving) admits(key []byte) bool {
	if r.err != nil || r.Follower == nil {
		return r.err == nil
	}
	slot := slots.Of(key)
	if !r.Follower.Slots.Has(slot) {
		r.fail(fmt.Errorf("a key of slot %d, which is not the stream's", slot))
		return false
	}
	r.Follower.Inlet.Track(key)
	return true
}

// takeReplica is take for a replica.
func (r *receiving) takeReplica(f frame) error {
	if err := r.Follower.Inlet.Begin(); err != nil {
		return err
	}
	switch f {
	case frameSync:
		return r.syncReplica()
	case frameFlush:
		return r.flushReplica()
	case frameDelete:
		if key := r.string(); r.admits(key) {
			r.coverage.Behind = r.coverage.Behind.With(slots.Of(key))
			return r.loader.Delete(key)
		}
	case frameBump:
		if key := r.string(); r.err == nil {
			return r.loader.Bump(key)
		}
	case frameLarge:
		return r.beginLarge()
	case framePart:
		return r.continueLarge(r.number())
	case frameVoid:
		r.large.void()
	case frameDrained:
		r.coverage.Drained, r.coverage.Behind = r.Follower.Slots, slots.Set{}
	case frameRebase:
		if !r.rebasing.IsZero() {
			r.began, r.rebasing = r.rebasing, time.Time{}
		}
	default:
		return r.take(f)
	}
	return nil
}

// syncReplica is the acknowledgement that the primary's writes wait for.
func (r *receiving) syncReplica() error {
	if err := r.loader.Sync(); err != nil {
		return err
	}
	r.coverage.Copied, r.coverage.Drained = !r.firstPass, r.coverage.Drained.Minus(r.coverage.Behind)
	r.Follower.Synced(r.coverage)
	r.Follower.Inlet.End()
	r.OnStep.Reach(step.AcknowledgingStream)
	r.loader.Missed(func(key []byte) { r.putString(frameBump, key) })
	if r.rebasing.IsZero() && time.Since(r.began) > rebaseEvery {
		r.rebasing = time.Now()
		r.put(frameRebase)
	}
	r.put(frameSync)
	return r.flush()
}

// flushReplica empties all of memcached, which cannot flush some keys only. The client has asked for no less.
func (r *receiving) flushReplica() error {
	if delay := r.number(); delay != 0 || r.err != nil {
		r.fail(fmt.Errorf("a flush with a delay of %d", delay))
		return r.err
	}
	if err := r.loader.Sync(); err != nil {
		return err
	}
	r.Follower.Inlet.End()
	return r.Follower.Inlet.Flush()
}

// A largeItem is one whose value comes in parts. It has a connection of its own to memcached, so that deletions can pass it.
type largeItem struct {
	// loader is nil until it is needed.
	loader *memcached.Loader
	key    []byte
	// left is how many bytes have yet to come, and live says that memcached is getting them.
	left int64
	live bool
}

func (l *largeItem) void() {
	if l.loader != nil {
		l.loader.Close()
	}
	*l = largeItem{}
}

func (r *receiving) beginLarge() (err error) {
	large := &r.large
	r.item(&r.current)
	if large.left > 0 {
		r.fail(fmt.Errorf("an item that lacks %d bytes", large.left))
	}
	if !r.admits(r.current.Key) {
		return r.err
	}
	if large.loader == nil {
		large.loader, err = r.load()
		if err != nil {
			return err
		}
	}
	large.key, large.left = append(large.key[:0], r.current.Key...), r.current.Value.N
	large.live = large.loader.Begin(&r.current)
	return nil
}

func (r *receiving) continueLarge(length int64) error {
	large := &r.large
	if length <= 0 || length > large.left {
		r.fail(fmt.Errorf("a part of %d bytes, of a value that lacks %d", length, large.left))
	}
	if !r.admits(large.key) {
		return r.err
	}
	large.left -= length
	if !large.live {
		_, err := io.CopyN(io.Discard, r.in, length)
		return err
	}
	if err := large.loader.Append(r.in, length); err != nil || large.left > 0 {
		return err
	}
	// A deletion that comes next takes the other connection, and must not overtake this.
	_ = large.loader.End()
	r.current.Key = large.key
	r.Progress.Stored.Add(bit(r.firstPass))
	return large.loader.Sync()
}
