package warm

import (
	"cmp"
	"context"
	"errors"
	"syscall"
	"time"

	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/step"
)

// removedAfter is how many lookups in a row must find the member gone.
const removedAfter = 3

// leave returns when a terminating relay is of no more use.
func (r *Relay) leave(ctx context.Context, surveyor *surveyor) {
	timing := r.config.Timing
	available := r.config.GracePeriod - timing.Exit
	r.log.Info("terminating", "within", available.String())
	r.config.OnStep.Reach(step.Terminating)
	ctx, cancel := context.WithTimeout(ctx, available)
	defer cancel()
	defer time.AfterFunc(available-2*timing.Exit, func() {
		close(r.hurry)
		r.log.Info("nearly out of time")
		r.config.OnStep.Reach(step.OutOfTime)
	}).Stop()

	s := shutdown{Relay: r, surveyor: surveyor}
	why := s.reason(ctx)
	for why == "" && r.pause(ctx) {
		why = s.reason(ctx)
	}
	r.log.Info("leaving", "reason", cmp.Or(why, "the grace period is over"))
}

// A shutdown is what a terminating relay has seen so far.
type shutdown struct {
	*Relay
	surveyor *surveyor
	// removed counts the lookups in a row that have found the member gone.
	removed int
	// lingering is when this relay was first seen without authority.
	lingering time.Time
	// Since when a replacement has been listed, and its relay running, with no
	// handover under way.
	listed, running time.Time
}

// reason returns why the relay should leave now, or nothing if it should stay.
func (s *shutdown) reason(ctx context.Context) string {
	lookup, cancel := context.WithTimeout(ctx, s.config.Timing.Call)
	defer cancel()
	s.removed++
	if !s.config.Directory.Removed(lookup) {
		s.removed = 0
	} else if s.removed == removedAfter {
		return "the member has been removed"
	}

	state := s.current()
	if part := s.keeper.Part(); state.Role == authority.Holding && part != nil && !part.Named && !part.Awaited {
		return "this pod is no member, and has nothing to hand over"
	}
	found, err := s.surveyor.survey(ctx)
	if state.Role == authority.Holding {
		return s.reasonToAbandon(found, err)
	}
	s.follow(found)
	switch {
	case state.Forfeited():
		return "this pod has given up its authority, and forwards nothing"
	case state.Role == authority.Waiting && !s.Ready():
		return "this pod never served the member"
	case lasted(&s.lingering, true) >= s.config.Linger:
		return "clients have had time to find the new pod"
	}
	return ""
}

// reasonToAbandon ends a holder's wait for a replacement that cannot get through
// to it, and that can take no writes until this pod is gone.
func (s *shutdown) reasonToAbandon(found findings, lookupErr error) string {
	moving := s.keeper.Busy()
	s.mu.Lock()
	idle := !moving && !s.giving && s.state.Role == authority.Holding
	s.mu.Unlock()
	listed, running := lookupErr != nil, false
	for i, peer := range found.Peers {
		if peer.State.Role != authority.Retired {
			listed = true
			running = running || !errors.Is(found.silences[i].err, syscall.ECONNREFUSED)
		}
	}
	timing := s.config.Timing
	switch {
	case lasted(&s.running, idle && running) > timing.DNSLag+timing.Stuck:
		return "the replacement cannot get through to this pod"
	case lasted(&s.listed, idle && listed) > timing.Abandon:
		return "the replacement has not started"
	}
	return ""
}

// lasted returns how long a condition has held, and keeps its beginning in since.
func lasted(since *time.Time, holds bool) time.Duration {
	if !holds {
		*since = time.Time{}
		return 0
	}
	*since = cmp.Or(*since, time.Now())
	return time.Since(*since)
}
