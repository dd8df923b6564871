package warm

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/relay/authority"
)

// findings is a survey, with what the relay needs to act on it.
type findings struct {
	authority.Survey
	// addresses and silences are parallel to Peers.
	addresses []netip.AddrPort
	silences  []silence
}

// A silence is why, and since when, a peer has not answered.
type silence struct {
	err   error
	since time.Time
}

// holder returns the zero address if no peer has authority.
func (f findings) holder() netip.AddrPort {
	if i := f.Holder(); i >= 0 {
		return f.addresses[i]
	}
	return netip.AddrPort{}
}

// A surveyor looks at the member's other pods, again and again.
type surveyor struct {
	relay *Relay
	last  findings
	// The findings have been the same from unchangedSince until lastAt.
	unchangedSince, lastAt time.Time
	// samePodsSince is the same for their addresses alone.
	samePodsSince time.Time
}

var errUnlisted = errors.New("DNS does not list this pod yet")

// survey returns an error with findings that must not be decided on. They still
// serve to find a holder to forward to.
func (s *surveyor) survey(ctx context.Context) (findings, error) {
	config, began := &s.relay.config, time.Now()
	lookup, cancel := context.WithTimeout(ctx, config.Timing.Call)
	defer cancel()
	pods, err := config.Directory.Pods(lookup)
	if err != nil {
		return findings{}, fmt.Errorf("DNS does not list the member's pods: %w", err)
	}
	listed := slices.Contains(pods, config.Self)
	slices.SortFunc(pods, netip.AddrPort.Compare)
	pods = slices.DeleteFunc(slices.Compact(pods), func(pod netip.AddrPort) bool { return pod == config.Self })

	found := findings{addresses: pods, silences: make([]silence, len(pods))}
	found.Peers, found.HadSuccessor = make([]authority.Peer, len(pods)), s.relay.spool.hadSuccessor()
	var calls sync.WaitGroup
	for i, pod := range pods {
		calls.Go(func() { found.Peers[i], found.silences[i] = s.ask(ctx, pod) })
	}
	calls.Wait()
	if !listed {
		return found, errUnlisted
	}

	// Something could have come and gone unseen in a long gap between surveys.
	gap := time.Since(s.lastAt) > config.Timing.DNSLag/2
	if gap || !slices.Equal(found.addresses, s.last.addresses) {
		s.unchangedSince, s.samePodsSince = time.Now(), time.Now()
	} else if !slices.Equal(found.Peers, s.last.Peers) {
		s.unchangedSince = time.Now()
	}
	found.Complete = s.relay.alone.Running() || time.Since(s.samePodsSince) >= config.Timing.Vanish
	found.Settled = began.Sub(s.unchangedSince) > config.Timing.DNSLag
	s.last, s.lastAt = found, time.Now()
	return found, ctx.Err()
}

func (s *surveyor) ask(ctx context.Context, pod netip.AddrPort) (authority.Peer, silence) {
	config := &s.relay.config
	found := authority.Peer{Senior: pod.Compare(config.Self) < 0}
	answer, err := s.relay.ask(ctx, pod, s.relay.proxy.Clients())
	if err == nil {
		found.State = answer.State
		return found, silence{}
	}
	// Even a refusal proves nothing: some network policies answer with one.
	found.Presence = authority.Silent
	quiet := silence{err, time.Now()}
	if i := slices.Index(s.last.addresses, pod); i >= 0 && s.last.silences[i].err != nil {
		quiet.since = s.last.silences[i].since
	}
	// A pod on a dead node stays listed until the operator takes it out of DNS, and
	// this is the slow way for when that does not happen. This relay has been ready for
	// longer than a grace period, so the Deployment deleted the silent pod that long ago.
	// If its node is alive, the pod has exited by now. If the node is cut off or frozen,
	// the pod's lease ran out long enough ago that it forfeits when it comes back.
	if min(time.Since(quiet.since), s.relay.stuckFor()) > max(config.GracePeriod, config.Timing.Abandon)+config.Timing.DNSLag {
		found.Presence = authority.Absent
	}
	return found, quiet
}

// restart forgets how long the findings have been the same.
func (s *surveyor) restart() { s.lastAt = time.Time{} }
