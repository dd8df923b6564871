package quorum

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/relay/membership"
)

// A location is the pod that has an ID. Of two pods that have said so, the one with more Handovers is the later.
type location struct {
	Address   netip.AddrPort `json:"address,omitzero"`
	Handovers uint64         `json:"handovers,omitempty"`
}

// A contact is what this member knows of another. Quorum.mu guards it.
type contact struct {
	id      slots.ID
	ordinal int
	location
	// missed counts the rounds since its last answer. A relay that does not run has no rounds, and so accuses nobody.
	missed int
	// calls are under way. There is more than one only while it does not answer.
	calls map[*call]struct{}
	// asked is when the latest request that it has answered was made, and granted is the latest that it has granted.
	asked   time.Time
	granted membership.Request
}

// A call is one connection to a pod that may have a contact's ID.
type call struct {
	address netip.AddrPort
	end     context.CancelFunc
}

func newContact(member slots.Member, port uint16) *contact {
	c := &contact{id: member.ID, ordinal: member.Ordinal, calls: map[*call]struct{}{}}
	if member.Address.IsValid() {
		c.Address = netip.AddrPortFrom(member.Address, port)
	}
	return c
}

// locate reports whether the member has moved to another pod.
func (c *contact) locate(at location) (moved bool) {
	if !at.Address.IsValid() || at.Handovers < c.Handovers {
		return false
	}
	moved = at.Address != c.Address
	c.location = at
	return moved
}

func (c *contact) hangUp() { c.keepOnly(nil) }

func (c *contact) keepOnly(kept *call) {
	for each := range c.calls {
		if each != kept {
			each.end()
			delete(c.calls, each)
		}
	}
}

// silentRounds is how many rounds a member may miss. It needs mu.
func (q *Quorum) silentRounds() int { return int(q.record.Silence() / timing.Renewal) }

// countRound calls a member again if it has been quiet for a third of the silence. The calls that wait stay open: on a
// starved machine they will be answered first, and only a new one gets past a firewall that has forgotten them. It needs mu.
func (q *Quorum) countRound(c *contact) {
	c.missed++
	if c.missed == q.silentRounds()+1 {
		q.config.Changed()
	}
	every := max(2, q.silentRounds()/6)
	if len(c.calls) > 0 && (c.missed <= every || c.missed%every != 0) {
		return
	}
	q.call(c, c.Address)
	if c.missed%2 == 0 {
		go q.search(q.running, c)
	}
}

// search tries the other pods that may have a member's ID: the one in the record, and those in DNS.
func (q *Quorum) search(ctx context.Context, c *contact) {
	var tried []netip.AddrPort
	try := func(pod netip.AddrPort) {
		if c.missed > 1 && pod != c.Address && !slices.Contains(tried, pod) {
			tried = append(tried, pod)
			q.call(c, pod)
		}
	}
	q.change(func() {
		if member, _ := q.record.Member(c.ordinal); member.Address.IsValid() {
			try(netip.AddrPortFrom(member.Address, q.config.Port))
		}
	})
	ctx, cancel := context.WithTimeout(ctx, timing.Silence)
	defer cancel()
	pods, _ := q.config.Pods(ctx, c.ordinal)
	q.change(func() {
		for _, pod := range pods {
			try(pod)
		}
	})
}

// callAll calls the members that no call is open to. It needs mu.
func (q *Quorum) callAll() {
	for _, c := range q.contacts {
		if len(c.calls) == 0 {
			q.call(c, c.Address)
		}
	}
}

// call needs mu.
func (q *Quorum) call(c *contact, address netip.AddrPort) {
	if q.running == nil || q.contacts[c.id] != c || !address.IsValid() {
		return
	}
	ctx, end := context.WithCancel(q.running)
	opened := &call{address, end}
	c.calls[opened] = struct{}{}
	go func() {
		defer end()
		q.keepAsking(ctx, c, opened)
		q.change(func() { delete(c.calls, opened) })
	}()
}
