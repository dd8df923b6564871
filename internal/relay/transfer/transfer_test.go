package transfer_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/simulated"
)

// These tests hold for every kind of transfer.

// A kind has the sender's steps at which clients are served, in order. Items are sent from the second on.
type kind struct {
	transfer.Kind
	steps []step.Step
}

var granting = []step.Step{step.ListingKeys, step.SendingItems, step.SendingChanges, step.AboutToHold}

var kinds = map[string]kind{
	"handover": {transfer.Handover, granting},
	"move":     {transfer.Move, granting},
	"replica":  {transfer.Replica, []step.Step{step.ListingForReplica, step.FillingReplica, step.FetchingForReplica, step.FetchedForReplica, step.FilledReplica}},
}

func forEachKind(t *testing.T, test func(*testing.T, kind)) {
	for name, k := range kinds {
		t.Run(name, func(t *testing.T) { test(t, k) })
	}
}

func forEachStep(t *testing.T, test func(*testing.T, *pair, step.Step)) {
	forEachKind(t, func(t *testing.T, k kind) {
		for _, at := range k.steps {
			t.Run(string(at), func(t *testing.T) { simulate(t, func(t *testing.T, p *pair) { test(t, p.become(k.Kind), at) }) })
		}
	})
}

func TestValuesFlagsAndKeysThatNeedBase64AreKept(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		p, large := realPair(t).become(k.Kind), strings.Repeat("0123456", 100_000)
		p.client.Fill("key", 100, "v")
		p.client.Set("large", large)
		require.Equal(t, "HD", p.client.Ask("ms YSBi 4 b F4294967295\r\n\r\n\x00\xff"))
		require.Equal(t, "HD", p.client.Ask("ms empty 0\r\n"))

		p.transfer()

		assert.Equal(t, 100, p.target.Kept("key", 100, "v"))
		line, value, err := p.target.Try("mg YSBi b v f t k")
		require.NoError(t, err)
		assert.Equal(t, "VA 4 f4294967295 t-1 kYSBi b", line)
		assert.Equal(t, "\r\n\x00\xff", value)
		assert.Equal(t, "VA 0", p.target.Ask("mg empty v"))
		assert.Equal(t, large, p.target.Get("large"))
		assert.EqualValues(t, 103, p.receiver.Progress.Listed.Load())
		assert.EqualValues(t, 103, p.receiver.Progress.Stored.Load())
	})
}

func TestAWriteAtAnyStepArrives(t *testing.T) {
	forEachStep(t, func(t *testing.T, p *pair, at step.Step) {
		p.client.Fill("key", 3, "old")
		p.at[at] = func() {
			p.client.Set("key-0", "new")
			p.client.Set("added", "new")
			p.client.Send("delete key-1 noreply\r\n")
			synctest.Wait()
		}

		p.transfer()

		assert.Empty(t, p.at)
		for key, want := range map[string]string{"key-0": "new", "added": "new", "key-1": memcachedtest.Miss, "key-2": "old2"} {
			assert.Equal(t, want, p.target.Get(key), key)
		}
	})
}

func TestAFlushAtAnyStepLeavesNoEarlierItem(t *testing.T) {
	forEachStep(t, func(t *testing.T, p *pair, at step.Step) {
		p.client.Set("before", "v")
		p.at[at] = func() {
			assert.NoError(t, p.sender.Proxy.Flush())
			p.client.Set("after", "v")
		}

		if p.sender.Kind == transfer.Move {
			// Its receiver has items of its own, and purges what came.
			require.ErrorContains(t, p.run(p.sender.Send).received, "flushed during the copy")
			return
		}
		p.transfer()

		assert.Equal(t, memcachedtest.Miss, p.target.Get("before"))
		assert.Equal(t, "v", p.target.Get("after"))
	})
}

func TestOtherSlotsAreLeftAlone(t *testing.T) {
	forEachStep(t, func(t *testing.T, p *pair, at step.Step) {
		p.client.Set("going", "v")
		p.client.Set("staying", "v")
		p.target.Set("staying", "the receiver's own")
		p.at[at] = func() { p.client.Set("staying", "changed") }

		p.transfer()

		assert.Equal(t, "v", p.target.Get("going"))
		assert.Equal(t, "the receiver's own", p.target.Get("staying"))
	})
}

func TestAnItemThatWasReadArrivesAsRead(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		simulate(t, func(t *testing.T, p *pair) {
			p.become(k.Kind)
			for key, value := range map[string]string{"read": "v", "large": strings.Repeat("v", 100_000), "unread": "v"} {
				p.client.Set(key, value)
			}
			p.client.Get("read")
			p.client.Get("large")

			p.transfer()

			for key, want := range map[string]string{"read": "HD h1", "large": "HD h1", "unread": "HD h0"} {
				assert.Equal(t, want, p.target.Ask("mg "+key+" h u"), key)
			}
		})
	})
}

func TestACopyExpiresNoSoonerThanItsOriginalAndWithinASecond(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		for _, tick := range []time.Duration{0, 300 * time.Millisecond, 800 * time.Millisecond} {
			t.Run(fmt.Sprint("ticks ", tick, " apart"), func(t *testing.T) {
				bubble.Test(t, func(t *testing.T) {
					from, expires := simulated.StartMemcached(t), time.Now().Add(time.Minute)
					time.Sleep(tick)
					p := newPair(t, from.Dial, simulated.StartMemcached(t).Dial).become(k.Kind)
					go p.sender.Clock.Follow(t.Context(), p.sender.Backend)
					go p.receiver.Clock.Follow(t.Context(), p.receiver.Backend)
					require.Equal(t, "STORED", p.client.Ask("set key 0 60 1\r\nv"))
					p.at[k.steps[1]] = func() { time.Sleep(timeout / 2) }

					p.transfer()

					time.Sleep(time.Until(expires) - time.Millisecond)
					assert.Equal(t, "v", p.target.Get("key"))
					time.Sleep(time.Second + time.Millisecond)
					assert.Equal(t, memcachedtest.Miss, p.target.Get("key"))
				})
			})
		}
	})
}
