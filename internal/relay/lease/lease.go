// Package lease limits a relay's authority in time.
//
// A relay that is cut off or frozen cannot be told that it has been replaced. So
// it uses its own memcached only under a short lease, which it must keep
// renewing, and the operator lets a replacement start only once that lease must
// have run out.
package lease

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/timing"
)

// A Lease starts with no time on it. It is safe for concurrent use.
type Lease struct {
	now   func() time.Time
	until atomic.Pointer[time.Time]
	// changing guards the writes of until. It makes a test of it and the change that follows from it one step.
	changing sync.Mutex
}

// New returns a Lease that reads the given clock.
func New(now func() time.Time) *Lease { return &Lease{now: now} }

// Running reports whether there is time left.
//
// It reads the clock, where a timer would be cheaper, because a process that was
// frozen may get to its sockets before it gets to its timers.
func (l *Lease) Running() bool {
	until := l.until.Load()
	return until != nil && timing.Past(l.now(), *until) < 0
}

// Until is the end of the lease, or zero if it has not been granted.
func (l *Lease) Until() time.Time { return *cmp.Or(l.until.Load(), new(time.Time)) }

// Grant moves the end to until, and reports true, unless the lease ran out more
// than grace ago. Such a lease must be Reset first.
func (l *Lease) Grant(until time.Time, grace time.Duration) bool {
	l.changing.Lock()
	defer l.changing.Unlock()
	if l.LapsedFor(grace) {
		return false
	}
	l.lengthen(until)
	return true
}

// Extend moves the end of a running lease to until. It never revives one: what
// shows that a relay is in touch now does not show that it was not replaced.
func (l *Lease) Extend(until time.Time) {
	l.changing.Lock()
	defer l.changing.Unlock()
	if l.Running() {
		l.lengthen(until)
	}
}

// Set puts the end at until, be that earlier or later. The zero time is a Reset.
func (l *Lease) Set(until time.Time) {
	l.changing.Lock()
	defer l.changing.Unlock()
	if until.IsZero() {
		l.until.Store(nil)
	} else {
		l.until.Store(&until)
	}
}

// LapsedFor reports whether the lease ran out more than the given time ago.
func (l *Lease) LapsedFor(long time.Duration) bool {
	until := l.until.Load()
	return until != nil && timing.Past(l.now(), *until) > long
}

// Reset forgets that the lease was ever granted.
func (l *Lease) Reset() {
	l.changing.Lock()
	defer l.changing.Unlock()
	l.until.Store(nil)
}

func (l *Lease) lengthen(until time.Time) {
	if old := l.until.Load(); old == nil || until.After(*old) {
		l.until.Store(&until)
	}
}
