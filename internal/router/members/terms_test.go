package members

import (
	"context"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

func primary(identity string, term, handovers, arrival uint64) *Pod {
	return &Pod{arrival: arrival, advertisement: uplink.Advertisement{
		Serving: one, Identity: identity, Terms: []slots.Term{{Slots: one, Epoch: term}}, Handovers: handovers,
	}}
}

func TestLaterTenureWinsAndTheEarlierNeverReturns(t *testing.T) {
	for name, pods := range map[string]struct{ earlier, later *Pod }{
		"a later term":            {primary("a", 4, 9, 2), primary("a", 5, 0, 1)},
		"a handover":              {primary("a", 4, 1, 2), primary("a", 4, 2, 1)},
		"format 2 after format 1": {&Pod{arrival: 2, advertisement: uplink.Advertisement{Serving: one, Identity: "a", Handovers: 9}}, primary("a", 4, 0, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Same(t, pods.later, new(routing).after(0, pods.later, pods.earlier).Owners[slot])
			var r routing
			assert.Same(t, pods.later, r.after(0, pods.earlier, pods.later).Owners[slot])

			r.after(0)
			table := r.after(0, pods.earlier)
			assert.Nil(t, table.Owners[slot])
			assert.True(t, table.Served.Empty())
			assert.Same(t, pods.later, r.after(0, pods.earlier, pods.later).Owners[slot], "the later pod is found again")
		})
	}
}

func TestTermsStartAgainUnderAnotherIdentity(t *testing.T) {
	var r routing
	old, next := primary("a", 9, 0, 1), primary("b", 2, 0, 2)
	r.after(0, old)

	assert.Same(t, next, r.after(0, old, next).Owners[slot])
	assert.Same(t, next, r.after(0, next).Owners[slot])
	assert.Len(t, r.tenures, 1)
}

func TestHandoversDoNotOrderTheClaimsOfFormat1(t *testing.T) {
	source, target := serving(1), serving(2)
	source.advertisement.Identity, source.advertisement.Handovers, target.advertisement.Identity = "a", 3, "a"
	var r routing
	r.after(0, source)

	assert.Same(t, target, r.after(0, target).Owners[slot])
}

func TestOnlyItsOwnerMakesASlotReadOnly(t *testing.T) {
	earlier, later := primary("a", 4, 0, 1), primary("a", 5, 0, 2)
	earlier.advertisement.ReadOnly = one

	assert.Equal(t, one, new(routing).after(0, earlier).ReadOnly)
	assert.True(t, new(routing).after(0, earlier, later).ReadOnly.Empty())
}

func TestMembersThatAPodNamesAreFollowedWithoutDNS(t *testing.T) {
	// With a context that has ended, nothing is dialled.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	first, other := netip.MustParseAddrPort("192.0.2.1:11211"), netip.MustParseAddrPort("192.0.2.2:11211")
	tracker, c := NewTracker(Config{}), &contact{address: first}
	tracker.contacts[first] = c

	next := tracker.adopt(ctx, c, &Pod{}, uplink.Advertisement{Members: []netip.AddrPort{other}})

	assert.Empty(t, next, "an acknowledgement would wait for a dead member")
	assert.Contains(t, tracker.contacts, other)
	assert.False(t, tracker.forget(tracker.contacts[other]))
}
