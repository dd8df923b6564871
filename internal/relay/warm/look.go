package warm

import (
	"context"
	"net/netip"
	"slices"
	"sync"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/relay/authority"
)

// These are the steps from which a Keeper makes a search of its own. Its lease does not
// rest on DNS, so it need not be sure that no other pod has authority before it starts empty.

// A Pod is another pod of the member.
type Pod struct {
	Address netip.AddrPort
	// Err is why it has not answered.
	Err   error
	State authority.State
	Part  *Part
}

// Look asks the pods that DNS lists, and those that are hinted at. listed says that DNS has this pod, and so every older one.
func (s *Seeker) Look(ctx context.Context, hints ...netip.Addr) (pods []Pod, listed bool) {
	self := s.config.Self
	lookup, cancel := context.WithTimeout(ctx, s.config.Timing.Call)
	defer cancel()
	addresses, err := s.config.Directory.Pods(lookup)
	listed = err == nil && slices.Contains(addresses, self)
	for _, hint := range hints {
		addresses = append(addresses, netip.AddrPortFrom(hint, self.Port()))
	}
	slices.SortFunc(addresses, netip.AddrPort.Compare)
	addresses = slices.DeleteFunc(slices.Compact(addresses), func(pod netip.AddrPort) bool { return pod == self || !pod.IsValid() })

	pods = make([]Pod, len(addresses))
	var calls sync.WaitGroup
	for i, address := range addresses {
		calls.Go(func() {
			answer, err := s.ask(ctx, address, 0)
			pods[i] = Pod{address, err, answer.State, answer.Part}
		})
	}
	calls.Wait()
	return pods, listed
}

// Follow names the pod that has authority in this one's place. The zero address means none.
func (s *Seeker) Follow(holder netip.AddrPort) {
	s.forwardTo(holder)
	s.markSurveyed()
}

// Assume takes authority, empty. The outcome is pending until Conclude.
func (s *Seeker) Assume() bool { return s.apply(authority.Assume(s.current().Generation)) }

// Predecessor notes why a start would be cold, unless an earlier reason is known.
func (s *Seeker) Predecessor(why string) {
	if s.whyCold == "" {
		s.whyCold = why
	}
}

// Conclude says that a relay which has assumed authority is not going to get a copy.
func (s *Seeker) Conclude() { s.conclude(report.Cold, s.whyCold, 0) }

// Resign gives authority up to nobody, as a relay must before it can StartOver. It waits
// for the writes under way, which a memcached that hangs could otherwise carry out after the wipe.
func (s *Seeker) Resign(ctx context.Context) {
	s.apply(authority.Forfeit)
	select {
	case <-s.proxy.Settle():
	case <-ctx.Done():
	}
}
