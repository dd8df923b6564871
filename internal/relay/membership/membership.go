// Package membership decides whether a member of a routed cache has a lease, and which leases it grants.
//
// A member serves only under a lease from a majority of its record's members, itself included. The operator
// promotes another in its place only when half of them have said that they grant it none, so the two never serve at once.
// The package is pure, and package testing/model explores every interleaving of its steps.
package membership

import (
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
)

// A Generation is one set of members. Leases hold only within one.
type Generation struct {
	Identity string `json:"identity"`
	Number   uint64 `json:"number"`
}

// A Lease is one member's promise to another.
type Lease struct {
	// Peer is the member at the other end.
	Peer       slots.ID
	Generation Generation
	Until      time.Time
}

// State is one member's leases. With only its ID set, it is that of a relay that has no record.
// Its methods change nothing, and return the next state.
type State struct {
	ID         slots.ID
	Generation Generation
	// Voters are the members of that generation, if this is one of them.
	Voters []slots.ID
	// Held are the leases of this generation that others have granted, and Given those of any that this member has.
	Held, Given []Lease
	// Carried is the end of the lease that it had before this generation. It spares clients a gap until the first renewal.
	Carried time.Time
	// Late has the replicas that this member or another has given up, until the record has them no more.
	Late []slots.Replica
	// Epoch and Replicas are the record's. They tell a note that has served its purpose from one about a later record.
	Epoch    uint64
	Replicas []slots.Replica
}

// A Request asks another member for a lease.
type Request struct {
	From       slots.ID   `json:"from"`
	Generation Generation `json:"generation"`
	// Length is how long the lease will be counted, from before the request was sent.
	Length time.Duration `json:"length"`
	// Carrying says that the leases of earlier generations are still in use.
	Carrying bool            `json:"carrying,omitempty"`
	Late     []slots.Replica `json:"late,omitempty"`
}

// Adopt takes a later record. A member that needed no lease from others until now, as it was alone or served by format 1, carries one of the given length.
func (s State) Adopt(record slots.Record, now time.Time, length time.Duration) State {
	s.Epoch, s.Replicas = record.Epoch, record.Replicas
	s.Late = slices.DeleteFunc(slices.Clone(s.Late), func(late slots.Replica) bool {
		return record.Identity != s.Generation.Identity || s.removed(late)
	})
	next := Generation{record.Identity, record.Generation}
	if next == s.Generation {
		return s
	}
	switch {
	case next.Identity != s.Generation.Identity || !record.Names(s.ID):
		s.Carried = time.Time{}
	case s.Generation.Number == 0 && record.Permits || s.Alone():
		s.Carried = now.Add(length)
	default:
		s.Carried = s.Until()
	}
	s.Generation, s.Voters, s.Held = next, nil, nil
	if record.Names(s.ID) {
		for _, member := range record.Members {
			s.Voters = append(s.Voters, member.ID)
		}
	}
	if s.Alone() {
		s.Carried = time.Time{}
	}
	return s
}

// removed reports whether a replica is out of the record, to which it can never return.
func (s State) removed(replica slots.Replica) bool {
	return replica.Epoch <= s.Epoch && replica.Common(s.Replicas).Empty()
}

// Alone reports whether this is the only member, which needs no lease.
func (s State) Alone() bool { return len(s.Voters) == 1 }

// others is how many other members make a majority with this one.
func (s State) others() int { return len(s.Voters) / 2 }

// Until is when the member must stop serving, unless it is Alone. It is zero if it has had no lease.
func (s State) Until() time.Time {
	if s.others() == 0 || len(s.Held) < s.others() {
		return s.Carried
	}
	latestFirst := slices.SortedFunc(slices.Values(s.Held), func(a, b Lease) int { return b.Until.Compare(a.Until) })
	return latestFirst[s.others()-1].Until
}

// Leased reports whether the member may serve.
func (s State) Leased(now time.Time) bool { return s.Alone() || running(s.Until(), now) }

// running is for a lease that this member relies on, and so goes by whichever clock has gone further.
func running(until, now time.Time) bool { return !until.IsZero() && timing.Past(now, until) < 0 }

// Request returns what to ask each other member. Only the absence of Carried, and not its age, ends Carrying, since a clock can be set back.
func (s State) Request(length time.Duration) Request {
	return Request{From: s.ID, Generation: s.Generation, Length: length, Carrying: !s.Carried.IsZero(), Late: s.Late}
}

// Grant answers another member's Request. It counts the lease a tenth longer than the holder does, for clocks that differ in speed.
func (s State) Grant(request Request, now time.Time) (State, bool) {
	if request.Generation != s.Generation || request.From == s.ID || !slices.Contains(s.Voters, request.From) {
		return s, false
	}
	granted := Lease{request.From, s.Generation, now.Add(request.Length + request.Length/10)}
	var given []Lease
	for _, lease := range s.Given {
		switch {
		case lease.Peer != request.From, lease.Generation != s.Generation && request.Carrying:
			given = append(given, lease)
		case lease.Generation == s.Generation && lease.Until.After(granted.Until):
			granted = lease
		}
	}
	given = append(given, granted)
	s.Given = given
	return s.GiveUp(request.Late...), true
}

// Renewed takes a voter's grant of a Request that was made at the given time.
func (s State) Renewed(voter slots.ID, request Request, asked time.Time) State {
	if request.From != s.ID || request.Generation != s.Generation || voter == s.ID || !slices.Contains(s.Voters, voter) {
		return s
	}
	others := slices.DeleteFunc(slices.Clone(s.Held), func(lease Lease) bool { return lease.Peer == voter })
	s.Held = slices.Concat(others, []Lease{{voter, s.Generation, asked.Add(request.Length)}})
	if len(s.Held) >= s.others() {
		s.Carried = time.Time{}
	}
	return s
}

// Expire forgets the leases that have run out.
func (s State) Expire(now time.Time) State {
	s.Held = slices.DeleteFunc(slices.Clone(s.Held), func(lease Lease) bool { return !running(lease.Until, now) })
	s.Given = slices.DeleteFunc(slices.Clone(s.Given), func(lease Lease) bool { return !now.Before(lease.Until) })
	if !running(s.Carried, now) {
		s.Carried = time.Time{}
	}
	return s
}

// GiveUp notes replicas that may miss a write. Their primary may go on without them once
// a Majority has granted, under one generation, Requests that had them.
//
// A note costs the replica's items if its primary is dropped. So a primary makes none unless a
// Majority has answered it since the replica fell silent: otherwise it may be the one that is cut off.
func (s State) GiveUp(replicas ...slots.Replica) State {
	for _, replica := range replicas {
		if replica.Common(s.Late) != replica.Slots && !s.removed(replica) {
			s.Late = append(slices.Clone(s.Late), replica)
		}
	}
	return s
}

// Majority reports whether so many other members, with this one, are most of the generation.
func (s State) Majority(others int) bool { return len(s.Voters) > 0 && others >= s.others() }

// Vote is what the operator is told. Expire comes first.
func (s State) Vote() slots.Vote {
	earlier := func(lease Lease) bool { return lease.Generation != s.Generation }
	return slots.Vote{Carrying: !s.Carried.IsZero(), Granting: slices.ContainsFunc(s.Given, earlier), Late: s.Late}
}

// A Handover is a State on its way to a successor, whose clock is another.
type Handover struct {
	// State has no lease of its own, and each of Given ends as long after the zero time as it had left to run.
	State State `json:"state"`
}

// HandOver returns what the successor is told. This relay must neither serve nor grant from now on.
func (s State) HandOver(now time.Time) Handover {
	s.Held, s.Carried, s.Given = nil, time.Time{}, rebased(s.Given, now, time.Time{})
	return Handover{s}
}

// Inherit returns the successor's state. It counts what was left of each lease from its receipt, and has to ask for its own.
func (h Handover) Inherit(now time.Time) State {
	h.State.Given = rebased(h.State.Given, time.Time{}, now)
	return h.State
}

func rebased(leases []Lease, from, to time.Time) []Lease {
	leases = slices.Clone(leases)
	for i, lease := range leases {
		leases[i].Until = to.Add(max(0, lease.Until.Sub(from)))
	}
	return leases
}
