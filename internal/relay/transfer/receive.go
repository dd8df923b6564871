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

// A Receiver writes a copy into a memcached that has none of its keys.
type Receiver struct {
	Backend memcached.Server
	Clock   *memcached.Clock
	// Move says that memcached has other items, of this member's own.
	Move bool
	// Began is a moment before the sender was asked.
	Began time.Time
	// Timeout is how long the sender may be silent.
	Timeout  time.Duration
	Progress *Progress
	Log      *slog.Logger
	OnStep   step.Hook
}

// Receive returns when the sender has surrendered and memcached has all of the
// copy. After an error, what has come of it must be removed.
func (r Receiver) Receive(ctx context.Context, conn net.Conn) (Grant, error) {
	loader, err := r.Backend.Load(r.Clock)
	if err != nil {
		return Grant{}, err
	}
	defer loader.Close()
	counter, err := r.Backend.Open(ctx)
	if err != nil {
		return Grant{}, err
	}
	defer counter.Close()
	return r.load(newChannel(conn, r.Began, r.Timeout), loader, counter)
}

func (r Receiver) load(c *channel, loader *memcached.Loader, counter *memcached.Conn) (grant Grant, err error) {
	var item memcached.Item
	for firstPass := true; err == nil && c.err == nil; {
		switch f := c.frame(); f {
		case frameListed:
			r.Progress.Listed.Store(c.number())
			r.Log.Info("receiving items", "listed", r.Progress.Listed.Load())
			r.OnStep.Reach(step.ReceivingItems)
		case frameItem:
			c.item(&item)
			if c.err != nil {
				break
			}
			if firstPass {
				r.Progress.Stored.Add(1)
			} else {
				err = loader.Delete(item.Key)
			}
			err = cmp.Or(err, loader.Store(&item))
		case frameRead:
			err = loader.MarkRead(item.Key)
		case frameDelete:
			if key := c.string(); c.err == nil {
				err = loader.Delete(key)
			}
		case frameFlush:
			err = r.flush(loader, time.Duration(c.number()))
		case frameCopied:
			firstPass, grant.CutShort = false, c.number() != 0
			r.Log.Info("receiving changes")
			r.OnStep.Reach(step.ReceivingChanges)
		case frameSync:
			err = r.sync(c, loader, counter)
		case frameHeartbeat:
		case frameState:
			grant.State = c.state()
		case frameGrant:
			grant.Held = time.Duration(c.number())
			r.OnStep.Reach(step.ReceivedGrant)
			return grant, c.err
		case frameAbort:
			err = fmt.Errorf("the old pod gave up: %s", c.string())
		default:
			c.fail(fmt.Errorf("unknown frame %q", byte(f)))
		}
	}
	return grant, cmp.Or(c.err, err)
}

func (r Receiver) flush(loader *memcached.Loader, after time.Duration) error {
	if r.Move {
		return errors.New("the other member asked for a flush")
	}
	if after == 0 {
		if err := loader.Sync(); err != nil {
			return err
		}
		if err := r.Backend.Purge(); err != nil {
			return err
		}
	}
	return loader.Flush(after)
}

// sync tells the sender that memcached has caught up, and then counts what it has kept.
func (r Receiver) sync(c *channel, loader *memcached.Loader, counter *memcached.Conn) error {
	if err := loader.Sync(); err != nil {
		return err
	}
	c.put(frameSync)
	if err := c.flush(); err != nil || r.Move {
		return err
	}
	// The sender may have surrendered by now, so a count that fails must not void the copy.
	if items, err := counter.Items(); err == nil {
		r.Progress.Stored.Store(items)
	}
	return nil
}
