package warm

import (
	"cmp"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/transfer"
)

// startup is what the user is told about how this relay came by its authority.
type startup struct {
	// mu guards the fields below.
	mu     sync.Mutex
	result report.Outcome // blank while pending
	reason string
	// forfeited is why the relay last gave authority up without a handover.
	forfeited string
	// The latest copy ran from began to ended.
	began, ended time.Time
	progress     transfer.Progress
	held         time.Duration
	failures     int
}

func (s *startup) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// waiting reports whether the reason is news.
func (s *startup) waiting(why string) (news bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	news = s.result == "" && s.reason != why
	if news {
		s.reason = why
	}
	return news
}

func (s *startup) begin() *transfer.Progress {
	s.update(func() { s.began, s.ended, s.reason = time.Now(), time.Time{}, "copying items from the old pod" })
	return &s.progress
}

func (s *startup) fail(why string) {
	s.reset()
	s.update(func() { s.reason, s.failures = why, s.failures+1 })
}

func (s *startup) forfeit(why string) {
	s.reset()
	s.update(func() { s.reason, s.forfeited = why, why })
}

func (s *startup) whyForfeited() (why string) {
	s.update(func() { why = s.forfeited })
	return why
}

func (s *startup) reset() {
	s.update(func() {
		s.result, s.reason, s.began, s.held = "", "", time.Time{}, 0
		s.progress.Listed.Store(0)
		s.progress.Stored.Store(0)
	})
}

func (s *startup) conclude(result report.Outcome, why string, held time.Duration) {
	s.update(func() { s.result, s.reason, s.held, s.ended, s.forfeited = result, why, held, time.Now(), "" })
}

// Report says how this relay started, and whether it takes writes.
func (r *Relay) Report() report.Status {
	r.mu.Lock()
	state, health, forwards := r.state, r.health, r.remote != nil
	r.mu.Unlock()
	s := &r.start
	s.mu.Lock()
	defer s.mu.Unlock()
	status := report.Status{
		Outcome: cmp.Or(s.result, report.Pending), Reason: s.reason, Items: s.progress.Stored.Load(), Listed: s.progress.Listed.Load(),
		Lingering: state.Role == authority.Retired && state.Leaving,
	}
	if !s.began.IsZero() {
		status.Seconds = cmp.Or(s.ended, time.Now()).Sub(s.began).Seconds()
	}
	switch {
	case state.Role == authority.Holding && !r.lease.Running():
		status.Refusing = "its lease has run out, as DNS does not answer or no longer lists it"
	case state.Role == authority.Holding:
		status.Refusing = health.Trouble()
	case forwards:
	case state.Forfeited() && s.forfeited != "" && s.reason != s.forfeited:
		// What it now waits for does not explain why it stopped.
		status.Refusing = s.forfeited + "; " + s.reason
	case status.Outcome == report.Pending:
		status.Refusing = cmp.Or(s.reason, "it is starting")
	default:
		status.Refusing = "the pod that took over from it does not answer"
	}
	return status
}
