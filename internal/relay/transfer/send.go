package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
)

const (
	// spoolLimit is the disk that one list of keys may take.
	spoolLimit = 4 << 30
	// fewChanges is a round so small that the next can be sent with clients held.
	fewChanges = 256
	// maxRounds ends the rounds when clients write as fast as changes are sent.
	maxRounds = 12
	// With clients held, changes past these limits are sent as deletions.
	maxHeldItems = 4096
	maxHeldBytes = 8 << 20
	// A hold is called off if writes under way take longer than settleWithin to
	// finish, and tried again with twice the time.
	settleWithin = 10 * time.Millisecond
)

// A Sender sends the items of the relay it is in. The fields from Hurry to WantsState are for one that then gives its authority away.
type Sender struct {
	Backend memcached.Server
	Clock   *memcached.Clock
	Proxy   *proxy.Proxy
	// Local is the Proxy's destination for Backend.
	Local    *proxy.Destination
	SpoolDir string
	// Capacity is the bytes that the receiver has for items, or zero if it does not know.
	Capacity int64
	// Only, if not nil, has the slots whose items are copied.
	Only *slots.Set
	Kind Kind
	// Timeout is how long the receiver may be silent. With clients held, it is
	// a tenth of that.
	Timeout time.Duration
	// Hurry is closed when the pod's time is nearly up. Of the items not yet
	// copied, only the busiest are then sent.
	Hurry <-chan struct{}
	// Prepare, if not nil, is called once most of the copy is done.
	Prepare func(context.Context) error
	// Pause, if not nil, has the routers keep back the requests for the copied items. It is called before the last round.
	Pause func(context.Context)
	// Surrender gives authority up for good. It is called with requests held. What it
	// returns goes with the grant, to a receiver that WantsState.
	Surrender func() (state []byte, err error)
	// WantsState is the receiver's.
	WantsState bool
	Log        *slog.Logger
	OnStep     step.Hook
}

// Send copies the cache and surrenders. It leaves the Proxy tracking or holding
// requests, so the caller must give it a new Route unless Surrender has.
func (s Sender) Send(ctx context.Context, conn net.Conn) error {
	run := s.begin(conn)
	err := run.copyAndGrant(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return run.finish(err)
}

// SendNothing surrenders without a copy.
func (s Sender) SendNothing(ctx context.Context, conn net.Conn, request Request) error {
	s.WantsState = request.WantsState
	run := s.begin(conn)
	// Settling ends the connections whose requests cannot be told apart, and so
	// cannot be sent elsewhere. Their clients are cut off even if memcached hangs.
	run.trackChanges()
	defer run.changes.Close()
	if err := run.pause(ctx); err != nil {
		return run.finish(err)
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	if err := run.await(ctx, s.Proxy.Settle()); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return run.finish(err)
	}
	s.Proxy.Set(proxy.Route{})
	return run.finish(run.grant(time.Now()))
}

// Serve is Send for a receiver's Request. It refuses one for another Version, and says why.
func (s Sender) Serve(ctx context.Context, conn net.Conn, request Request) error {
	if request.CopyVersion != Version {
		return s.begin(conn).finish(fmt.Errorf("it sends copies in format %d, not %d", Version, request.CopyVersion))
	}
	s.Capacity, s.WantsState = request.Capacity, request.WantsState
	return s.Send(ctx, conn)
}

func (s Sender) begin(conn net.Conn) *sending {
	return &sending{Sender: s, channel: newChannel(conn, time.Now(), s.Timeout)}
}

// A sending is one run of a Sender.
type sending struct {
	Sender
	*channel
	source *memcached.Conn
	// changes collects those that clients are making now.
	changes *proxy.Changes
	// pendingFlush is what a delayed flush_all had left to run when last checked.
	pendingFlush time.Duration
	// flushed says that the receiver has been told to drop what it had.
	flushed bool
}

func (s *sending) finish(err error) error {
	if err != nil && s.err == nil {
		s.putString(frameAbort, []byte(err.Error()))
		_ = s.flush()
	}
	return err
}

func (s *sending) copyAndGrant(ctx context.Context) (err error) {
	s.source, err = s.Backend.Open(ctx)
	if err != nil {
		return err
	}
	defer s.source.Close()
	s.trackChanges()
	defer func() { s.changes.Close() }()

	if err := s.sendEverything(ctx); err != nil {
		return err
	}
	if s.Prepare != nil {
		if err := s.meanwhile(ctx, s.Prepare); err != nil {
			return err
		}
	}
	for round := 1; ; round++ {
		changed, err := s.sendRound(ctx)
		if err != nil {
			return err
		}
		if changed <= fewChanges || round == maxRounds || s.hurried() {
			break
		}
	}
	if s.Pause != nil {
		if err := s.pause(ctx); err != nil {
			return err
		}
		// This round leaves the hold with nothing to send, and so with nothing to delete for want of time.
		if _, err := s.sendRound(ctx); err != nil {
			return err
		}
	}
	for limit := settleWithin; ; limit *= 2 {
		if done, err := s.trySwitch(limit); done || err != nil {
			return err
		}
		if _, err := s.sendRound(ctx); err != nil {
			return err
		}
	}
}

func (s *sending) pause(ctx context.Context) error {
	if s.Pause == nil {
		return nil
	}
	s.OnStep.Reach(step.PausingRouters)
	return s.meanwhile(ctx, func(ctx context.Context) error {
		s.Pause(ctx)
		return nil
	})
}

// trackChanges starts to collect the changes afresh, and returns those collected so far.
func (s *sending) trackChanges() *proxy.Changes {
	before := s.changes
	s.changes = proxy.NewChanges(keylog.New(s.SpoolDir, spoolLimit), s.Only)
	s.Proxy.Set(proxy.Route{To: s.Local, Changes: s.changes})
	return before
}

func (s *sending) sendEverything(ctx context.Context) (err error) {
	// A write that began before the tracking must be done before its key is read.
	if err := s.await(ctx, s.Proxy.Settle()); err != nil {
		return err
	}
	s.pendingFlush, err = s.source.PendingFlush()
	if err != nil {
		return err
	}
	s.OnStep.Reach(step.ListingKeys)
	var ranked *ranking
	err = s.meanwhile(ctx, func(ctx context.Context) (err error) {
		ranked, err = s.list(ctx)
		return err
	})
	defer ranked.close()
	if err != nil {
		return err
	}
	s.Log.Info("sending items", "listed", ranked.listed)
	s.OnStep.Reach(step.SendingItems)
	s.put(frameListed, ranked.listed)
	if err := s.sendItems(ranked.leastFirst(), s.Hurry); err != nil {
		return err
	}
	if s.hurried() {
		// The best items come last, so they are the ones that are missing.
		last, cancel := context.WithTimeout(ctx, s.Timeout/5)
		defer cancel()
		if err := s.sendItems(ranked.readFirst(), last.Done()); err != nil {
			return err
		}
	}
	s.put(frameCopied, bit(s.hurried()))
	return s.sync()
}

func (s *sending) sendItems(keys memcached.Keys, enough <-chan struct{}) error {
	return s.source.Fetch(s.Clock, keys, enough, func(item *memcached.Item, found bool) error {
		if found {
			s.sendItem(item)
		}
		return s.err
	})
}

func (s *sending) sendItem(item *memcached.Item) {
	s.putItem(item)
	if item.Read {
		s.put(frameRead)
	}
}

// sendRound sends what has changed since the last round, and returns how much.
func (s *sending) sendRound(ctx context.Context) (int64, error) {
	changes := s.trackChanges()
	defer changes.Close()
	if err := s.await(ctx, s.Proxy.Settle()); err != nil {
		return 0, err
	}
	s.OnStep.Reach(step.SendingChanges)
	values := changes.Keys.Len()
	if s.hurried() {
		values = maxHeldItems
	}
	if err := s.sendChanges(changes, values, math.MaxInt64); err != nil {
		return 0, err
	}
	return changes.Keys.Len(), s.sync()
}

// trySwitch holds requests, sends the last changes and surrenders, unless the
// writes under way take longer than limit.
func (s *sending) trySwitch(limit time.Duration) (done bool, err error) {
	s.OnStep.Reach(step.AboutToHold)
	held := time.Now()
	s.Proxy.Set(proxy.Route{})
	select {
	case <-s.Proxy.Settle():
	case <-time.After(limit):
		if limit > s.Timeout {
			return false, errors.New("memcached did not finish the writes under way")
		}
		return false, nil
	}
	// The receiver takes over the replicas, and could not tell which values they still lack.
	s.Proxy.Drain()
	s.OnStep.Reach(step.SendingLastChanges)
	s.setTimeout(s.Timeout / 10)
	if err := s.sendChanges(s.changes, maxHeldItems, maxHeldBytes); err != nil {
		return false, err
	}
	if s.flushed && s.pendingFlush > time.Second {
		// In memcached, a flush with a delay brings back what the one before it hid.
		return false, errors.New("a delayed flush_all was given during the copy")
	}
	if s.pendingFlush > 0 {
		s.put(frameFlush, int64(s.pendingFlush))
	}
	if err := s.sync(); err != nil {
		return false, err
	}
	return true, s.grant(held)
}

// sendChanges brings the receiver up to date on some keys. Past the given number
// of values or of their bytes, it sends deletions in their place.
func (s *sending) sendChanges(changes *proxy.Changes, values, bytes int64) (err error) {
	if changes.Err != nil {
		return fmt.Errorf("tracking changed keys: %w", changes.Err)
	}
	wasPending := s.pendingFlush > 0
	s.pendingFlush, err = s.source.PendingFlush()
	if err != nil {
		return err
	}
	// A delayed flush in its last second is already dropping items.
	if changes.Flushed || wasPending && s.pendingFlush <= time.Second {
		if s.Kind == Move {
			return errors.New("the cache was flushed during the copy")
		}
		s.put(frameFlush, 0)
		s.flushed = true
	}
	bytesBefore := s.valueBytes
	err = s.source.Fetch(s.Clock, changes.Keys.Range(0, values), nil, func(item *memcached.Item, found bool) error {
		if found && s.valueBytes-bytesBefore < bytes {
			s.sendItem(item)
		} else {
			s.putString(frameDelete, item.Key)
		}
		return s.err
	})
	if err != nil {
		return err
	}
	return changes.Keys.Range(values, changes.Keys.Len())(func(key []byte) error {
		s.putString(frameDelete, key)
		return s.err
	})
}

func (s *sending) grant(held time.Time) error {
	s.OnStep.Reach(step.AboutToSurrender)
	state, err := s.Surrender()
	if err != nil {
		return err
	}
	s.OnStep.Reach(step.SendingGrant)
	if s.WantsState && state != nil {
		s.putState(state)
	}
	s.put(frameGrant, int64(time.Since(held)))
	return s.flush()
}

// sync returns once the receiver's memcached has everything sent so far.
func (s *sending) sync() error {
	s.put(frameSync)
	if s.flush() == nil {
		if f := s.frame(); f != frameSync {
			s.fail(fmt.Errorf("unknown frame %q", byte(f)))
		}
	}
	return s.err
}

// await waits for done, and meanwhile shows the receiver that we are alive.
func (s *sending) await(ctx context.Context, done <-chan struct{}) error {
	heartbeat := time.NewTicker(s.Timeout / 10)
	defer heartbeat.Stop()
	for {
		select {
		case <-done:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-heartbeat.C:
			s.put(frameHeartbeat)
			if err := s.flush(); err != nil {
				return err
			}
		}
	}
}

// meanwhile is await for the end of some work.
func (s *sending) meanwhile(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var workErr error
	done := make(chan struct{})
	go func() {
		defer close(done)
		workErr = work(ctx)
	}()
	err := s.await(ctx, done)
	cancel()
	<-done
	return cmp.Or(err, workErr)
}

func (s *sending) hurried() bool {
	select {
	case <-s.Hurry:
		return true
	default:
		return false
	}
}
