package warm

import (
	"context"
	"errors"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/relay/authority"
)

// keepPermit renews the relay's lease from DNS until ctx ends.
//
// The proof is a DNS answer that lists this pod among those that may serve. The only other is the
// operator's renewal: see Renew. Requests prove nothing, as their clients may be cut off together with this pod.
func (r *Relay) keepPermit(ctx context.Context) {
	timing := r.config.Timing
	surveyor := &surveyor{relay: r}
	var trustFrom time.Time
	for {
		for !r.keeper.NeedsPermit() {
			r.permit.Reset()
			if !r.pause(ctx) {
				return
			}
		}
		// Taken before the lookup, so that a pause of this process cannot lengthen the lease.
		began := r.now()
		lookup, cancel := context.WithTimeout(ctx, timing.Call)
		leased, err := r.config.Directory.Leased(lookup)
		cancel()
		if r.permit.LapsedFor(timing.DNSLag) {
			r.forfeit("the pod was cut off or paused for so long that another may have served in its place")
			r.permit.Reset()
			// A DNS server on this node may have been paused too, and still list this pod. With a lease
			// from such an answer, a pod that no other can find any more could take authority back.
			trustFrom = r.now().Add(timing.DNSLag)
		}

		wait := timing.Lease / 15
		switch {
		case began.Before(trustFrom):
		case leased && r.permit.Grant(began.Add(timing.Lease), timing.DNSLag):
			wait = timing.Lease / 5
		case err == nil && !leased:
			r.yieldToAnotherHolder(ctx, surveyor)
		}
		if r.permit.Until().IsZero() {
			wait = timing.Survey
		} else if r.current().Role == authority.Holding {
			r.spool.saveLease(r.permit.Until())
		}
		if !pause.For(ctx, wait) {
			return
		}
	}
}

// Challenge returns what the operator must sign to Renew this relay's lease.
func (r *Relay) Challenge() string { return r.challenges.Issue(r.now(), r.config.Timing.Lease) }

// Renew extends a running lease on the operator's word, which carries a member through an outage of DNS.
func (r *Relay) Renew(renewal report.Renewal) error {
	if !renewal.SignedFor(r.peers.Key(), r.config.Self.Addr()) {
		return errors.New("the renewal is not signed for this pod with the cache's handover key")
	}
	issued, known := r.challenges.IssuedAt(renewal.Challenge)
	if !known {
		return errors.New("the renewal's challenge is too old, or is not this relay's")
	}
	until := issued.Add(r.config.Timing.Lease)
	r.permit.Extend(until)
	if renewal.Alone {
		r.alone.Reset()
		r.alone.Grant(until, 0)
	}
	return nil
}

// forfeit gives up whatever authority the relay has or is about to get.
func (r *Relay) forfeit(why string) {
	if r.current().Role == authority.Retired {
		return
	}
	r.log.Warn("giving up authority", "reason", why)
	if err := r.spool.noteSuccessor(); err != nil {
		r.log.Warn("cannot note on disk that another pod may have authority", "error", err)
	}
	r.start.forfeit(why)
	r.apply(authority.Forfeit)
	// What waits on these connections may be minutes old. Passed on to the new
	// holder, an old write would undo the newer ones that its client has made since.
	r.proxy.Drop()
}
