package routed

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/warm"
)

// A hint is what the latest record says of this pod's ordinal.
type hint struct {
	// known says that there was such a record, and taken that it has a member with the ordinal, perhaps at address.
	known, taken bool
	address      netip.Addr
}

func hintOf(record slots.Record, ordinal int) hint {
	member, _ := record.Member(ordinal)
	return hint{known: true, taken: record.Has(ordinal), address: member.Address}
}

func newID() slots.ID { return slots.ID(rand.Text()[:16]) }

// A seeker gets a relay an ID: its predecessor's, with the items, or else a new one.
//
// To draw an ID is always safe, since it serves nothing until a record names it. So the seeker does
// that early, and gives the ID up again if it then finds a predecessor. What takes care is when to
// turn ready, as the Deployment then deletes the old pod.
type seeker struct {
	*Member
	relay *warm.Seeker
	// began is when this search did, and blocked since when it has known of a pod that it cannot take over from.
	began, blocked time.Time
}

func (k keeper) Seek(ctx context.Context, relay *warm.Seeker) {
	s := seeker{Member: k.Member, relay: relay}
	if hadItems := relay.Wipe(ctx); hadItems || k.probation.hasServed() {
		relay.Predecessor("the relay restarted, and could not know whether its items were still current")
	}
	s.began = time.Now()
	for ctx.Err() == nil {
		s.step(ctx)
		pause.For(ctx, k.timing.Survey)
	}
}

func (s *seeker) step(ctx context.Context) {
	role, state := s.Authority(), s.current()
	switch {
	case role.Forfeited(), role.Role == authority.Holding && state.ID == "":
		s.startOver(ctx, "the pod was dropped from the cache's members")
	case role.Role == authority.Retired:
		s.watchSuccessor(ctx)
	case state.Named():
		s.predecessorHasPermit.Store(false)
		s.blocked = time.Time{}
		s.conclude()
	case !state.Record.Awaits(state.ID):
		s.search(ctx)
	}
}

func (s *seeker) startOver(ctx context.Context, why string) {
	s.concluded.Store(false)
	s.relay.Resign(ctx)
	s.relay.StartOver(ctx, why)
	s.began, s.blocked = time.Now(), time.Time{}
}

func (s *seeker) conclude() {
	if !s.concluded.Load() {
		s.relay.Conclude()
		s.concluded.Store(true)
	}
}

func (s *seeker) look(ctx context.Context) (_ []warm.Pod, _ hint, listed bool) {
	s.mu.Lock()
	hint, successor := s.hint, s.successor
	s.mu.Unlock()
	pods, listed := s.relay.Look(ctx, hint.address, successor)
	return pods, hint, listed
}

// isMember reports whether a pod has authority that is worth taking over.
func isMember(pod warm.Pod) bool {
	return pod.State.Role == authority.Holding && (pod.Part == nil || pod.Part.Named)
}

// watchSuccessor has a pod that has handed over start again, if the one that took over is going or gone.
func (s *seeker) watchSuccessor(ctx context.Context) {
	pods, _, _ := s.look(ctx)
	at := slices.IndexFunc(pods, func(pod warm.Pod) bool { return pod.State.Role == authority.Holding })
	switch {
	case at >= 0 && !pods[at].State.Leaving:
		s.relay.Follow(pods[at].Address)
		s.blocked = time.Time{}
	case at >= 0 || s.stuck():
		s.startOver(ctx, "the pod that had taken over went away")
	}
}

func (s *seeker) stuck() bool {
	s.blocked = cmp.Or(s.blocked, time.Now())
	return time.Since(s.blocked) > s.timing.Stuck
}

// search is for a relay that no record names.
func (s *seeker) search(ctx context.Context) {
	pods, hint, listed := s.look(ctx)
	// A pod that has been a member is older than the one that is now, and may have been deleted. It takes over only from one that goes.
	at := slices.IndexFunc(pods, func(pod warm.Pod) bool { return isMember(pod) && (pod.State.Leaving || !s.probation.hasServed()) })
	if at >= 0 {
		s.takeOver(ctx, pods[at])
		return
	}
	s.predecessorHasPermit.Store(false)
	s.relay.Follow(netip.AddrPort{})
	informed := listed || hint.known
	if !s.Holds() && (informed || time.Since(s.began) > s.timing.Call) {
		s.start(newID())
		if !s.relay.Assume() {
			s.start("")
		}
	}

	switch doubt := doubtOf(pods, hint, listed); {
	case !informed:
		// Turning ready now would only get a working pod deleted.
		s.relay.WaitBecause("neither DNS nor the operator has said whether the member has another pod")
	case !s.Holds():
	case doubt == "":
		s.conclude()
	case s.stuck():
		s.relay.Predecessor(doubt)
		s.conclude()
	default:
		s.relay.WaitBecause(doubt)
		if hint.taken {
			s.relay.Predecessor(doubt)
		}
	}
}

// doubtOf says, for a user, why there may be a predecessor although none was found. It is empty if there is none.
func doubtOf(pods []warm.Pod, hint hint, listed bool) string {
	if hint.known && !hint.taken {
		return ""
	}
	for _, pod := range pods {
		switch {
		case pod.Err != nil:
			return fmt.Sprintf("the pod at %s could not be reached: %v", pod.Address, pod.Err)
		case pod.State.Role == authority.Receiving:
			return fmt.Sprintf("the pod at %s is taking the member over", pod.Address)
		}
	}
	if !listed && !hint.address.IsValid() {
		return "DNS does not list the member's pods"
	}
	return ""
}

func (s *seeker) takeOver(ctx context.Context, holder warm.Pod) {
	if s.Holds() {
		if !s.giveUpID() {
			return
		}
		s.startOver(ctx, "")
	}
	s.relay.Follow(holder.Address)
	needsPermit := holder.Part == nil || holder.Part.Permits
	s.predecessorHasPermit.Store(needsPermit)
	if needsPermit && s.Permit().IsZero() {
		s.relay.WaitBecause("it has no lease yet, which takes a DNS answer that lists it")
		return
	}
	s.relay.TakeOver(ctx, holder.Address)
	s.concluded.Store(s.Holds())
	s.began, s.blocked = time.Now(), time.Time{}
}

// giveUpID reports false if a record has named the ID since the search began.
func (s *seeker) giveUpID() bool {
	defer s.lockRecord()()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wasNamed {
		return false
	}
	s.begin("")
	return true
}

// Ready reports whether the pod's Deployment may count on it. One that waits to be named is ready, or it would
// hold up a rollout for as long as it is on probation, or the operator is busy with a failover.
func (m *Member) Ready() bool {
	if m.Holds() && !m.current().Named() {
		return m.concluded.Load() && m.Health().Trouble() == ""
	}
	return m.Relay.Ready()
}
