package transfer

import (
	"context"
	"hash/maphash"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/step"
)

const (
	// passEvery is the least time from the start of one pass to that of the next. Each costs a few round trips, whatever its size.
	passEvery = 20 * time.Millisecond
	// A round has up to mostPerRound keys, and fewer when their values have come to more than roundBytes: the longer it is,
	// the more writes overlap it. To go by time would shrink the rounds of a starved relay, which can least afford more of them.
	mostPerRound = 4096
	roundBytes   = 8 << 20
	// Values go in batches of batchBytes, of which window may be unacknowledged. That and one part are all that a deletion can be queued behind.
	batchBytes = 64 << 10
	window     = 6
	partBytes  = 32 << 10
)

// A Stream is what a Sender needs as a primary.
type Stream struct {
	Backlog *Backlog
	// Accepted has the slots that the replica takes, and Filled those of them in which it lacks only the Backlog.
	Accepted, Filled slots.Set
	// Filling is a lock that the streams of one primary share, since a listing takes memory and memcached's one crawler.
	Filling chan struct{}
	// OnAttached is called once writes go by this connection, and OnFilled when the replica has every item.
	OnAttached, OnFilled func()
}

// Replicate keeps a replica up to date until the connection fails or ctx ends, and closes the connection.
func (s Sender) Replicate(ctx context.Context, conn net.Conn, to Stream) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	context.AfterFunc(ctx, func() { stream.Abort(conn) })
	missing := to.Accepted.Minus(to.Filled)
	s.Kind, s.Only = Replica, &missing
	l := &link{ready: make(chan struct{}, 1), end: end, began: time.Now(), filling: !missing.Empty()}
	b, c := to.Backlog, newChannel(conn, l.began, s.Timeout)
	if err := b.attach(ctx, l, to.Accepted); err != nil {
		return err
	}
	to.OnAttached()
	running.Go(func() { end(b.writeBatches(ctx, l, c, s.Timeout/10)) })
	running.Go(func() { end(b.readAnswers(l, c)) })
	running.Go(func() {
		<-ctx.Done()
		b.mu.Lock()
		defer b.mu.Unlock()
		b.detach(l)
	})
	run := &replicating{Sender: s, Stream: to, link: l, perRound: mostPerRound / 16, keys: keylog.New(s.SpoolDir, spoolLimit), inRound: map[uint64]struct{}{}}
	defer run.keys.Close()
	end(run.run(ctx))
	return context.Cause(ctx)
}

// A replicating is one connection's run of a Sender.
type replicating struct {
	Sender
	Stream
	link   *link
	source *memcached.Conn
	// keys are those of the next round, and inRound their hashes.
	keys     *keylog.Log
	inRound  map[uint64]struct{}
	perRound int64
	// unsent is the bytes of values since the last batch, and batches are the last few of those.
	unsent  int
	batches [window]Ticket
	part    [partBytes]byte
}

func (r *replicating) run(ctx context.Context) (err error) {
	r.source, err = r.Backend.Open(ctx)
	if err != nil {
		return err
	}
	defer r.source.Close()
	if !r.Only.Empty() {
		if err := r.fill(ctx); err != nil {
			return err
		}
	}
	r.OnFilled()
	return r.passUntil(ctx, nil)
}

// fill sends every item. Changes keep going out meanwhile, so that the items which the replica has stay protected.
func (r *replicating) fill(ctx context.Context) error {
	ranked, release, err := r.listMeanwhile(ctx)
	defer release()
	if err != nil {
		return err
	}
	r.Log.Info("sending items", "listed", ranked.listed)
	r.OnStep.Reach(step.FillingReplica)
	r.locked(func() { r.link.pending = appendFrame(r.link.pending, frameListed, ranked.listed) })
	if err := r.sendValues(ctx, ranked.leastFirst(), r.passIfDue); err != nil {
		return err
	}
	// This sends the items whose fetch a write has overlapped.
	if err := r.pass(ctx); err != nil {
		return err
	}
	var copied Ticket
	r.locked(func() {
		r.link.pending, r.link.filling = appendFrame(r.link.pending, frameCopied, 0), false
		copied = r.link.send()
	})
	if err := r.await(copied); err != nil {
		return err
	}
	nudge(r.Backlog.work)
	r.Log.Info("filled a replica", "slots", r.Only.Len())
	r.OnStep.Reach(step.FilledReplica)
	return nil
}

// listMeanwhile takes the lock on fills, and makes passes until the keys are listed.
func (r *replicating) listMeanwhile(ctx context.Context) (ranked *ranking, release func(), err error) {
	listing, cancel := context.WithCancel(ctx)
	defer cancel()
	release = func() {}
	listed := make(chan struct{})
	go func() {
		defer close(listed)
		select {
		case r.Filling <- struct{}{}:
		case <-listing.Done():
			err = context.Cause(listing)
			return
		}
		release = func() {
			ranked.close()
			<-r.Filling
		}
		// A write from before the link was attached is in no queue, so the listing must see it.
		err = r.settle(listing)
		if err == nil {
			r.OnStep.Reach(step.ListingForReplica)
			ranked, err = r.list(listing)
		}
	}()
	if passErr := r.passUntil(ctx, listed); passErr != nil {
		cancel()
		<-listed
		return ranked, release, passErr
	}
	return ranked, release, err
}

func (r *replicating) passUntil(ctx context.Context, done <-chan struct{}) error {
	pace := time.NewTimer(0)
	defer pace.Stop()
	for {
		select {
		case <-r.Backlog.work:
		case <-done:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		select {
		case <-pace.C:
		case <-r.Backlog.hurry:
		}
		pace.Reset(passEvery)
		if err := r.pass(ctx); err != nil {
			return err
		}
	}
}

func (r *replicating) passIfDue(ctx context.Context) error {
	select {
	case <-r.Backlog.work:
		return r.pass(ctx)
	default:
		return nil
	}
}

// pass sends the values of the queued keys, and forgets them when the replica has them. The keys of one that fails go first on the next connection.
func (r *replicating) pass(ctx context.Context) error {
	b, l := r.Backlog, r.link
	var overflowed, drained bool
	r.locked(func() {
		if b.sending.keys.Len() == 0 {
			b.sending, b.queued = b.queued, b.sending
		}
		overflowed, l.bumps = b.overflowed, 0
	})
	if overflowed {
		return errOverflow
	}
	if err := r.sendValues(ctx, b.sending.keys.Range(0, b.sending.keys.Len()), nil); err != nil {
		return err
	}
	var last Ticket
	r.locked(func() {
		drained = b.queued.keys.Len() == 0 && !b.overflowed && !l.filling
		if drained {
			l.pending, l.invalidated = appendFrame(l.pending, frameDrained), false
		}
		if b.queued.keys.Len() > 0 {
			nudge(b.work)
		}
		last, r.unsent = l.send(), 0
	})
	if err := r.await(last); err != nil {
		return err
	}
	r.locked(func() {
		b.sending.keys.Reset()
		b.drained = drained && !l.invalidated && b.link == l
		b.progress.Broadcast()
	})
	return nil
}

// sendValues sends the items of some keys, in rounds. It calls between, if that is not nil, after each full one.
func (r *replicating) sendValues(ctx context.Context, keys memcached.Keys, between func(context.Context) error) error {
	err := keys(func(key []byte) error {
		// Two keys with one hash would cost the second its copy, and no more.
		hash := maphash.Bytes(r.Backlog.seed, key)
		if _, repeat := r.inRound[hash]; repeat || !r.Accepted.Has(slots.Of(key)) {
			return nil
		}
		r.inRound[hash] = struct{}{}
		if err := r.keys.Add(key); err != nil || r.keys.Len() < r.perRound {
			return err
		}
		if err := r.sendRound(ctx); err != nil || between == nil {
			return err
		}
		return between(ctx)
	})
	if err != nil || r.keys.Len() == 0 {
		return err
	}
	return r.sendRound(ctx)
}

// sendRound is where the promise is kept. A write whose deletion is ahead of the round in the stream is in memcached
// before the fetch. The value of any other's key is sent only if that goes ahead of the write's deletion.
func (r *replicating) sendRound(ctx context.Context) error {
	defer clear(r.inRound)
	defer r.keys.Reset()
	r.locked(func() { r.Backlog.round++ })
	if err := r.settle(ctx); err != nil {
		return err
	}
	r.OnStep.Reach(step.FetchingForReplica)
	var bytes int64
	var won [][]byte
	err := r.source.Fetch(r.Clock, r.keys.Range(0, r.keys.Len()), nil, func(item *memcached.Item, found bool) error {
		if item.Won {
			won = append(won, slices.Clone(item.Key))
		}
		if !found {
			return nil
		}
		bytes += item.Value.N
		return r.sendItem(item)
	})
	for i := 0; i < len(won) && err == nil; i++ {
		err = r.source.ReturnToken(won[i])
	}
	if bytes > roundBytes {
		r.perRound = max(1, r.keys.Len()/2)
	} else if r.keys.Len() == r.perRound {
		r.perRound = min(mostPerRound, 2*r.perRound)
	}
	return err
}

func (r *replicating) settle(ctx context.Context) error {
	select {
	case <-r.Proxy.SettleClients():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// sendItem reads each part before it takes the lock, so that a memcached which hangs here cannot make the replica look late.
func (r *replicating) sendItem(item *memcached.Item) error {
	length := item.Value.N
	for first := true; first || item.Value.N > 0; first = false {
		part := r.part[:min(item.Value.N, partBytes)]
		if _, err := io.ReadFull(&item.Value, part); err != nil {
			return err
		}
		r.OnStep.Reach(step.FetchedForReplica)
		if !r.offer(item, length, part, first) {
			return nil
		}
		if err := r.pace(len(item.Key) + len(part)); err != nil {
			return err
		}
	}
	return nil
}

// offer adds a part to the stream, or queues the key again and reports false if a write has overlapped its fetch.
func (r *replicating) offer(item *memcached.Item, length int64, part []byte, first bool) bool {
	b, l := r.Backlog, r.link
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.link != l || b.overlapped(item.Key) {
		if !first {
			l.pending = appendFrame(l.pending, frameVoid)
		}
		b.enqueue(item.Key)
		return false
	}
	switch {
	case length <= partBytes:
		l.pending = append(appendItem(l.pending, frameItem, item, length, l.began), part...)
	case first:
		l.pending = appendBytes(appendItem(l.pending, frameLarge, item, length, l.began), framePart, part)
	default:
		l.pending = appendBytes(l.pending, framePart, part)
	}
	if item.Read && item.Value.N == 0 {
		l.pending = appendFrame(l.pending, frameRead)
	}
	return true
}

// pace sends a batch when it is full, and keeps to the window.
func (r *replicating) pace(bytes int) error {
	r.unsent += bytes
	if r.unsent < batchBytes {
		return nil
	}
	oldest := r.batches[0]
	copy(r.batches[:], r.batches[1:])
	r.locked(func() { r.batches[window-1], r.unsent = r.link.send(), 0 })
	if oldest.link == nil {
		return nil
	}
	return r.await(oldest)
}

func (r *replicating) await(ticket Ticket) error {
	b := r.Backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.link == r.link && !ticket.acknowledged() {
		b.progress.Wait()
	}
	if b.link != r.link {
		return errDetached
	}
	return nil
}

func (r *replicating) locked(change func()) {
	r.Backlog.mu.Lock()
	defer r.Backlog.mu.Unlock()
	change()
}
