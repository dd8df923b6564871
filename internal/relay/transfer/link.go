package transfer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
)

var errDetached = errors.New("the stream has been ended")

// A link is one connection to a replica. Clients' writes and the sender add frames to it, and never wait for the network
// to take them. Its own goroutine writes them, in batches that each end with a frameSync. The Backlog's mu guards it.
type link struct {
	// ready wakes that goroutine, and end ends the connection.
	ready chan struct{}
	end   context.CancelCauseFunc
	// began is as in a channel.
	began   time.Time
	pending []byte
	// sent and acked count the batches.
	sent, acked uint64
	// bumps is the bytes of frameBump since the last pass began, and invalidated says that there has been a write since the last frameDrained.
	bumps       int
	invalidated bool
	// filling says that the listed items have not all been sent.
	filling bool
}

// send has the pending frames written, and returns their place.
func (l *link) send() Ticket {
	nudge(l.ready)
	return Ticket{l, l.sent + 1}
}

// attach makes a link the Backlog's own, unless ctx has ended. The replica has no items in the slots that it has not
// accepted, and can get none but through a later link. So their writes need not wait.
func (b *Backlog) attach(ctx context.Context, l *link, accepted slots.Set) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	b.link, b.held, b.tracked = l, accepted, accepted
	b.progress.Broadcast()
	nudge(b.work)
	return nil
}

// detach needs mu.
func (b *Backlog) detach(l *link) {
	if l != nil && b.link == l {
		l.end(errDetached)
		b.link, b.drained = nil, false
	}
	b.progress.Broadcast()
}

// writeBatches sends an empty batch when there has been no other for a heartbeat.
func (b *Backlog) writeBatches(ctx context.Context, l *link, c *channel, heartbeat time.Duration) error {
	idle := time.NewTicker(heartbeat)
	defer idle.Stop()
	var batch []byte
	for {
		select {
		case <-l.ready:
		case <-idle.C:
		case <-ctx.Done():
			return nil
		}
		b.mu.Lock()
		batch, l.pending = appendFrame(l.pending, frameSync), batch[:0]
		l.sent++
		// Whoever has asked so far is served by this batch.
		select {
		case <-l.ready:
		default:
		}
		b.mu.Unlock()
		if _, err := c.conn.Write(batch); err != nil {
			return fmt.Errorf("the connection between the pods failed: %w", err)
		}
	}
}

// readAnswers has the reading side of the channel to itself.
func (b *Backlog) readAnswers(l *link, c *channel) error {
	for c.err == nil {
		f := c.frame()
		var key []byte
		if f == frameBump {
			key = c.string()
		}
		if c.err == nil {
			c.fail(b.takeAnswer(l, f, key))
		}
	}
	return c.err
}

func (b *Backlog) takeAnswer(l *link, f frame, key []byte) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case f == frameSync && l.acked < l.sent:
		l.acked++
		b.progress.Broadcast()
	case f == frameBump && len(key) > 0:
		b.enqueue(key)
	case f == frameRebase:
		l.began, l.pending = time.Now(), appendFrame(l.pending, frameRebase)
	default:
		return fmt.Errorf("unexpected frame %q", byte(f))
	}
	return nil
}
