package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/step"
)

// Progress is how far a copy has come. It may be read at any time.
type Progress struct {
	// Listed counts the sender's items, and Stored those that are in the receiver's memcached.
	Listed, Stored atomic.Int64
}

// A Grant is the sender's surrender of authority.
type Grant struct {
	// Held is how long the sender held requests.
	Held time.Duration
	// CutShort says that the sender ran out of time to copy every item.
	CutShort bool
	// State is what the sender's Surrender returned. It is nil unless the Request asked for it and the sender had one.
	State []byte
}

// A Receiver writes a transfer into a memcached that has no old value for any of its keys.
type Receiver struct {
	Backend memcached.Server
	Clock   *memcached.Clock
	Kind    Kind
	// Follower is for a Replica, and nil otherwise.
	Follower *Follower
	// Began is a moment before the sender was asked.
	Began time.Time
	// Timeout is how long the sender may be silent.
	Timeout  time.Duration
	Progress *Progress
	Log      *slog.Logger
	OnStep   step.Hook
}

// Receive returns when the sender has surrendered and memcached has all of the copy. After an error, what has come of
// it must be removed. A replica's stream ends only with an error, and what has come stays good. Either way memcached has finished with it.
func (r Receiver) Receive(ctx context.Context, conn net.Conn) (Grant, error) {
	loader, err := r.load()
	if err != nil {
		return Grant{}, err
	}
	defer loader.Close()
	run := &receiving{Receiver: r, channel: newChannel(conn, r.Began, r.Timeout), loader: loader, firstPass: true}
	defer run.large.void()
	if r.Kind == Handover {
		run.counter, err = r.Backend.Open(ctx)
		if err != nil {
			return Grant{}, err
		}
		defer run.counter.Close()
	}
	take := run.takeCopy
	if r.Kind == Replica {
		take = run.takeReplica
	}
	for !run.granted && err == nil {
		if f := run.frame(); run.err == nil {
			err = take(f)
		}
		err = cmp.Or(run.err, err)
	}
	return run.grant, err
}

// load sets a replica's Loader no limit, since a value that memcached took up late could land after the next stream's deletion of it.
func (r Receiver) load() (*memcached.Loader, error) {
	if r.Kind == Replica {
		return r.Backend.LoadPatiently(r.Clock)
	}
	return r.Backend.Load(r.Clock)
}

// A receiving is one run of a Receiver.
type receiving struct {
	Receiver
	*channel
	loader *memcached.Loader
	// counter is nil unless all of memcached's items are the copy's.
	counter *memcached.Conn
	// current is the last item that came.
	current   memcached.Item
	firstPass bool
	grant     Grant
	granted   bool
	following
}

// take deals with the frames that every Kind has.
func (r *receiving) take(f frame) error {
	switch f {
	case frameListed:
		r.Progress.Listed.Store(r.number())
		r.Log.Info("receiving items", "listed", r.Progress.Listed.Load())
	case frameItem:
		r.item(&r.current)
		return r.store()
	case frameRead:
		return r.loader.MarkRead(r.current.Key)
	case frameCopied:
		r.firstPass, r.grant.CutShort = false, r.number() != 0
		r.Log.Info("receiving changes")
	case frameHeartbeat:
	case frameAbort:
		return fmt.Errorf("the old pod gave up: %s", r.string())
	default:
		r.fail(fmt.Errorf("unknown frame %q", byte(f)))
	}
	return nil
}

// takeCopy is take for a handover or a move.
func (r *receiving) takeCopy(f frame) error {
	switch f {
	case frameListed:
		defer r.OnStep.Reach(step.ReceivingItems)
	case frameCopied:
		defer r.OnStep.Reach(step.ReceivingChanges)
	case frameDelete:
		if key := r.string(); r.err == nil {
			return r.loader.Delete(key)
		}
	case frameFlush:
		return r.flushCopy(time.Duration(r.number()))
	case frameSync:
		return r.syncCopy()
	case frameState:
		r.grant.State = r.state()
		return nil
	case frameGrant:
		r.grant.Held, r.granted = time.Duration(r.number()), true
		r.OnStep.Reach(step.ReceivedGrant)
		return nil
	default:
	}
	return r.take(f)
}

func (r *receiving) store() error {
	switch {
	case !r.admits(r.current.Key):
		return r.err
	case r.firstPass:
		r.Progress.Stored.Add(1)
	case r.Kind != Replica: // which has deleted the key before it changed
		if err := r.loader.Delete(r.current.Key); err != nil {
			return err
		}
	}
	return r.loader.Store(&r.current)
}

func (r *receiving) flushCopy(after time.Duration) error {
	switch {
	case r.err != nil:
		return r.err
	case r.Kind == Move:
		return errors.New("the other member asked for a flush")
	case after == 0:
		if err := r.loader.Sync(); err != nil {
			return err
		}
		if err := r.Backend.Purge(); err != nil {
			return err
		}
	}
	return r.loader.Flush(after)
}

// syncCopy tells the sender that memcached has caught up, and then counts what it has kept.
func (r *receiving) syncCopy() error {
	if err := r.loader.Sync(); err != nil {
		return err
	}
	r.put(frameSync)
	if err := r.flush(); err != nil || r.counter == nil {
		return err
	}
	// The sender may have surrendered by now, so a count that fails must not void the copy.
	if items, err := r.counter.Items(); err == nil {
		r.Progress.Stored.Store(items)
	}
	return nil
}
