package warm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/transfer"
)

// copyAttempts is how many copies may fail before a relay settles for none.
const copyAttempts = 2

var errNoLease = errors.New("it has no lease yet, which takes a DNS answer that lists it")

var errHolderBusy = errors.New("the old pod is handing over to another pod, or moves keys, or waits for its lease")

// A Seeker gets a relay its authority, and gets it back if the successor goes.
type Seeker struct {
	*Relay
	surveyor *surveyor

	// failures counts the failed requests since the relay last had authority.
	failures int
	// whyCold is what to tell the user if this relay has to start empty. It is
	// blank as long as the relay knows of no predecessor.
	whyCold string
	// lastProgress is when there was last a way forward.
	lastProgress time.Time
}

// run returns when ctx ends.
func (s *Seeker) run(ctx context.Context) {
	generation := s.current().Generation
	until, held := s.spool.savedLease()
	hadItems := s.Wipe(ctx)
	if hadItems || held {
		s.whyCold = "the relay restarted, and could not know whether its items were still current"
	}
	// Nobody can have taken the place of a holder whose lease still runs, unless it
	// handed over. So it need not wait for DNS, which may be down.
	now := s.now()
	if left := until.Sub(now); ctx.Err() == nil && !s.spool.hadSuccessor() && 0 < left && left <= s.config.Timing.Lease {
		s.lease.Grant(now.Add(left), 0)
		s.startEmpty(generation)
	}
	s.lastProgress = time.Now()
	for ctx.Err() == nil {
		if state := s.current(); state.Role != authority.Holding {
			s.step(ctx, state)
			s.markSurveyed()
		}
		s.pause(ctx)
	}
}

// Wipe empties memcached. It keeps trying until ctx ends, since nothing may be served before it is done.
func (s *Seeker) Wipe(ctx context.Context) (hadItems bool) {
	s.keeper.Reset()
	for s.backend.Await(ctx) == nil {
		hadItems, err := s.backend.Wipe(ctx)
		if err == nil {
			return hadItems
		}
		s.WaitBecause(fmt.Sprintf("memcached cannot be flushed: %v", err))
		s.pause(ctx)
	}
	return false
}

func (s *Seeker) step(ctx context.Context, state authority.State) {
	found, err := s.surveyor.survey(ctx)
	s.follow(found)
	if err == nil && state.Role == authority.Waiting && !s.lease.Running() {
		err = errNoLease
	}
	if err != nil {
		// Turning ready now would only get a working pod deleted.
		s.lastProgress = time.Now()
		s.WaitBecause(err.Error())
		return
	}
	switch authority.Decide(state, found.Survey) {
	case authority.AskHolder:
		s.TakeOver(ctx, found.holder())
	case authority.TakeVacancy, authority.TakeGrant:
		s.startEmpty(state.Generation)
	case authority.StartOver:
		s.log.Info("starting over, as the successor is going or gone")
		s.StartOver(ctx, "the pod that had taken over went away")
	case authority.Stay:
		found.Complete = true
		if authority.Decide(state, found.Survey) == authority.TakeVacancy {
			// This wait ends by itself, so the relay is not stuck.
			s.lastProgress = time.Now()
			s.WaitBecause("waiting for the operator's word that no deleted pod still serves this member, or for such a pod's lease to run out")
		} else if state.Role == authority.Waiting {
			s.explainWait(found)
		}
	}
	if s.current().Role == authority.Waiting && time.Since(s.lastProgress) > s.config.Timing.Stuck {
		s.mu.Lock()
		s.stuckSince = cmp.Or(s.stuckSince, time.Now())
		s.mu.Unlock()
	}
}

// StartOver empties a retired relay, which then waits for authority again. why is for the user, unless it had forfeited.
func (s *Seeker) StartOver(ctx context.Context, why string) {
	s.Wipe(ctx)
	if ctx.Err() == nil && s.apply(authority.Rejoin) {
		s.surveyor.restart()
		s.start.reset()
		s.failures, s.lastProgress, s.whyCold = 0, time.Now(), cmp.Or(s.start.whyForfeited(), why)
	}
}

// follow forwards to the holder. With none in sight it keeps to the peer that it
// has, as long as that answers: a switch may be under way, or DNS may be behind.
func (r *Relay) follow(found findings) {
	holder, remote := found.holder(), r.remoteAddress()
	if !holder.IsValid() && remote.IsValid() {
		if _, err := r.ask(context.Background(), remote, r.proxy.Clients()); err == nil {
			return
		}
	}
	r.forwardTo(holder)
}

func (s *Seeker) explainWait(found findings) {
	why := "waiting to be sure that no other pod is serving this member"
	s.whyCold = cmp.Or(s.whyCold, "the old pod had stopped serving before it could hand over")
	for i, quiet := range found.silences {
		if quiet.err != nil {
			why = fmt.Sprintf("the pod at %s could not be reached: %v", found.addresses[i], quiet.err)
			if s.failures == 0 {
				s.whyCold = why
			}
		}
	}
	s.WaitBecause(why)
}

// WaitBecause tells the user why the outcome is pending.
func (s *Seeker) WaitBecause(why string) {
	if s.start.waiting(why) {
		s.log.Info("waiting", "reason", why)
	}
}

func (s *Seeker) startEmpty(generation uint64) {
	if s.apply(authority.Assume(generation)) {
		s.conclude(report.Cold, s.whyCold, 0)
	}
}

func (s *Seeker) conclude(result report.Outcome, why string, held time.Duration) {
	if result == report.Cold && why == "" {
		result = report.First
	}
	s.start.conclude(result, why, held)
	s.spool.saveLease(s.permit.Until())
	status := s.Report()
	s.log.Info("took authority", "outcome", result, "reason", why, "items", status.Items, "seconds", status.Seconds)
}

// TakeOver makes one request for the holder's items and authority.
func (s *Seeker) TakeOver(ctx context.Context, holder netip.AddrPort) {
	request := takeOverRequest{Ticket: authority.Ticket(rand.Uint64() | 1)}
	request.WantsState, request.Unrouted = s.config.Keeper != nil, s.config.Keeper == nil
	if s.failures < copyAttempts {
		request.CopyVersion = transfer.Version
		// If memcached does not answer, the copy fails too, and says so.
		request.Capacity, _ = s.backend.Capacity(ctx)
	}
	if !s.apply(authority.Request(request.Ticket)) {
		return
	}
	s.log.Info("taking over", "predecessor", holder, "copy", request.CopyVersion != 0)
	grant, err := s.receive(ctx, holder, request)
	switch {
	case err != nil:
		s.giveUp(ctx, err)
	case !s.apply(authority.Granted):
		s.giveUp(ctx, errors.New("this pod was cut off or paused while it took over"))
	case request.CopyVersion == 0:
		s.conclude(report.Cold, s.whyCold, grant.Held)
	case grant.CutShort:
		s.conclude(report.Warm, "the old pod's grace period ended before every item was copied", grant.Held)
	default:
		s.conclude(report.Warm, "", grant.Held)
	}
}

func (s *Seeker) receive(ctx context.Context, holder netip.AddrPort, request takeOverRequest) (transfer.Grant, error) {
	began := time.Now()
	conn, answer, err := takeOverCall.Call(ctx, s.peers, holder, request)
	if err != nil {
		return transfer.Grant{}, fmt.Errorf("the old pod could not be reached: %w", err)
	}
	defer stream.Abort(conn)
	defer context.AfterFunc(ctx, func() { stream.Abort(conn) })()
	if !answer.Accepted {
		return transfer.Grant{}, errHolderBusy
	}
	grant, err := s.NewReceiver(began, s.start.begin()).Receive(ctx, conn)
	if err != nil {
		return grant, err
	}
	return grant, s.keeper.Inherit(Inheritance{grant.State, answer.Assignment, request.CopyVersion != 0, grant.CutShort})
}

// NewReceiver returns a Receiver for this pod's memcached.
func (r *Relay) NewReceiver(began time.Time, progress *transfer.Progress) transfer.Receiver {
	return transfer.Receiver{
		Backend: r.backend, Clock: &r.clock, Began: began, Timeout: r.config.Timing.Stall, Progress: progress, Log: r.log, OnStep: r.config.OnStep,
	}
}

// giveUp discards what a failed request has copied.
func (s *Seeker) giveUp(ctx context.Context, err error) {
	if errors.Is(err, errHolderBusy) {
		s.lastProgress = time.Now()
		s.WaitBecause(err.Error())
	} else {
		s.log.Warn("taking over failed", "error", err)
		s.failures++
		if s.failures <= copyAttempts {
			s.lastProgress = time.Now()
		}
		if s.failures == 1 {
			s.whyCold = "the copy failed: " + err.Error()
		}
		s.start.fail(s.whyCold)
		s.Wipe(ctx)
	}
	s.surveyor.restart()
	s.apply(authority.Failed)
}
