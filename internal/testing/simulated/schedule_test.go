package simulated_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/cachetest"
)

// A change is what Kubernetes or the operator does to the cache in one round.
type change string

const (
	idle    change = "nothing changes"
	rollout change = "a member is rolled out"
	// The old pod goes on running, and clients can still reach it. The sole member of a routed cache promises nothing then, so it is rolled out instead.
	forcedDeletion change = "a pod is deleted by force"
	// A warm cache has no slots to move, so it is rolled out instead.
	resize change = "the cache is resized"
)

// A fault strikes one pod, and is mended after a while.
type fault string

const (
	stall         fault = "the relay that is at that step stalls"
	killRelay     fault = "its relay is killed"
	killMemcached fault = "its memcached is killed"
	withdraw      fault = "its lease is not renewed"
	cutBothWays   fault = "it is cut off"
	cutWithRouter fault = "it is cut off together with a router and its clients"
	freeze        fault = "its node freezes"
	losePower     fault = "its node loses power"
	cutOutbound   fault = "nothing that it sends arrives"
	cutInbound    fault = "nothing reaches it"
	// These spare the connections of clients, and of the operator.
	cutFromPeers fault = "it is cut off from relays and routers"
	delay        fault = "its open connections to relays and routers are delayed"
	drop         fault = "its open connections to relays and routers lose everything"
	reset        fault = "its open connections to relays and routers are reset"
)

// beforehand stands for the moment before a round's change.
const beforehand step.Step = "the start"

var (
	allFaults = []fault{killRelay, killMemcached, withdraw, cutBothWays, cutOutbound, cutInbound, cutFromPeers, delay, drop, reset}
	// outages are the faults that end in a failover, if they last.
	outages = []fault{cutBothWays, cutWithRouter, freeze, losePower, cutOutbound, cutInbound, cutFromPeers, killRelay, killMemcached}
	// copySteps are those of both a handover and a move.
	copySteps = []step.Step{
		step.ListingKeys, step.SendingItems, step.ReceivingItems, step.ReceivingChanges, step.SendingChanges,
		step.AboutToHold, step.SendingLastChanges, step.AboutToSurrender, step.SendingGrant, step.ReceivedGrant,
	}
)

// A scenario is what schedules are drawn from.
type scenario struct {
	// size is that with which a routed cache starts. Zero means 2.
	size int
	// copies is 2 for a cache that must keep its resting keys through each round. It has 2 to 4 members.
	copies  int
	rounds  int
	changes []change
	faults  []fault
	steps   []step.Step
	// lengths are those of the faults. Each is drawn up to a quarter longer.
	lengths []time.Duration
	// lossless says that no item may be lost.
	lossless bool
}

// A schedule is all that a seed decides, but for the clients' calls and each packet's latency.
// It is drawn before the run, so that nothing which happens in the run can change it.
type schedule struct {
	size, copies int
	latency      time.Duration
	rounds       []round
}

type round struct {
	change change
	fault  fault
	at     step.Step
	length time.Duration
	// member and victim choose among those that there are, and size is the one after a resize.
	member, victim, size int
}

func (s scenario) draw(kind cachetest.Kind, seed uint64) schedule {
	random := rand.New(rand.NewPCG(seed, uint64(kind)))
	size := cmp.Or(s.size, 2)
	drawn := schedule{size: size, copies: s.copies, latency: pick(random, time.Millisecond, 10*time.Millisecond, 30*time.Millisecond)}
	for range s.rounds {
		r := round{
			change: pick(random, s.changes...), fault: pick(random, s.faults...), at: pick(random, s.steps...), length: pick(random, s.lengths...),
			member: random.IntN(6), victim: random.IntN(6),
		}
		r.length += time.Duration(random.Int64N(int64(r.length / 4))).Truncate(time.Millisecond)
		switch routed := kind == cachetest.Routed; {
		case r.change == resize && !routed, r.change == forcedDeletion && routed && size == 1:
			r.change = rollout
		case r.change == resize:
			fewest := max(1, s.copies)
			size = fewest + (size-fewest+1+random.IntN(2))%3
			r.size = size
		case r.change != rollout:
			r.at = beforehand
		}
		drawn.rounds = append(drawn.rounds, r)
	}
	return drawn
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func (s schedule) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "each packet takes up to %v", s.latency)
	for i, r := range s.rounds {
		fmt.Fprintf(&text, "\nround %d: %s; at %q, for %v, a fault strikes a pod: %s", i+1, r.change, r.at, r.length, r.fault)
	}
	return text.String()
}
