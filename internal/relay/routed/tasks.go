package routed

import (
	"context"
	"errors"
	"sync"
	"time"
)

// A taskKind is a kind of work on whole slots. A member does one task at a time:
// each needs memcached's one crawler, or needs the slots to stay as they are.
type taskKind uint8

const (
	purging taskKind = iota
	moving
	handingOver
)

var errInterrupted = errors.New("it made way for a flush, a failover or a new pod")

type task struct {
	kind taskKind
	// other is the ordinal at the other end of a move.
	other  int
	cancel context.CancelCauseFunc
	ended  chan struct{}
}

type tasks struct {
	// mu guards the fields below.
	mu      sync.Mutex
	current *task
	// interruptions counts those who keep purges and moves from starting.
	interruptions int
	// reservedUntil does the same for a successor that has been told to call again.
	reservedUntil time.Time
}

// begin reports false if the member is busy.
func (t *tasks) begin(ctx context.Context, kind taskKind) (_ context.Context, end func(), ok bool) {
	return t.run(ctx, &task{kind: kind})
}

// beginMove is begin for a move to or from another member.
func (t *tasks) beginMove(ctx context.Context, other int) (_ context.Context, end func(), ok bool) {
	return t.run(ctx, &task{kind: moving, other: other})
}

func (t *tasks) run(ctx context.Context, begun *task) (_ context.Context, end func(), ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current != nil || begun.kind != handingOver && (t.interruptions > 0 || time.Now().Before(t.reservedUntil)) {
		return nil, nil, false
	}
	ctx, cancel := context.WithCancelCause(ctx)
	begun.cancel, begun.ended = cancel, make(chan struct{})
	t.current = begun
	return ctx, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		cancel(nil)
		close(begun.ended)
		t.current = nil
	}, true
}

// reserve makes way for a handover. It ends a purge, and lets a move finish, whose items would be lost if its grant were.
func (t *tasks) reserve(length time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reservedUntil = time.Now().Add(length)
	if t.current != nil && t.current.kind == purging {
		t.current.cancel(errInterrupted)
	}
}

// abandon ends a move whose other end is no member any more. Until it timed out, its slots would stay paused or dirty.
func (t *tasks) abandon(isMember func(ordinal int) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current != nil && t.current.kind == moving && !isMember(t.current.other) {
		t.current.cancel(errInterrupted)
	}
}

// interrupt returns when no purge or move is running. None starts until resume is called.
func (t *tasks) interrupt() (resume func()) {
	t.mu.Lock()
	t.interruptions++
	running := t.current
	t.mu.Unlock()
	if running != nil && running.kind != handingOver {
		running.cancel(errInterrupted)
		<-running.ended
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.interruptions--
	}
}

func (t *tasks) running(kind taskKind) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.current != nil && t.current.kind == kind
}
