package members

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

const slot, hold = 7, 5 * time.Second

var (
	one   = slots.Set{}.With(slot)
	began = time.Unix(1000, 0)
)

func serving(arrival uint64) *Pod {
	return &Pod{advertisement: uplink.Advertisement{Serving: one}, arrival: arrival}
}

func leaving() *Pod { return &Pod{advertisement: uplink.Advertisement{Leaving: one}} }

func (h *routing) after(d time.Duration, pods ...*Pod) *Table {
	table, _ := h.table(pods, began.Add(d), hold)
	return table
}

func TestLatestAdvertisementOfASlotWins(t *testing.T) {
	earlier, later := serving(1), serving(2)
	assert.Same(t, later, new(routing).after(0, earlier, later).Owners[slot])
	assert.Same(t, later, new(routing).after(0, later, earlier).Owners[slot])
}

func TestSlotOfALostPodIsNotHeld(t *testing.T) {
	var h routing
	h.after(0, serving(1))
	assert.True(t, h.after(time.Second).Held.Empty())
}

func TestLeavingSlotIsHeldUntilItArrivesEvenIfItsPodGoes(t *testing.T) {
	var h routing
	table, ends := h.table([]*Pod{leaving()}, began, hold)
	assert.Equal(t, one, table.Held)
	assert.Equal(t, began.Add(hold), ends)
	assert.Equal(t, one, h.after(time.Second).Held)
	assert.True(t, h.after(2*time.Second, leaving(), serving(1)).Held.Empty())
}

func TestHoldIsNotRenewedUntilTheSlotHasBeenServed(t *testing.T) {
	var h routing
	h.after(0, leaving())
	assert.True(t, h.after(hold, leaving()).Held.Empty())
	assert.True(t, h.after(2*hold, leaving()).Held.Empty())
	h.after(3*hold, serving(1))
	assert.Equal(t, one, h.after(4*hold, leaving()).Held)
}
