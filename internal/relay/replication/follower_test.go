package replication

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/bubble"
)

var first, second = slots.Set{}.With(1), slots.Set{}.With(2)

func following(parts ...slots.Replica) ownership.State {
	return ownership.State{Ordinal: 1, ID: "replica", Record: slots.Record{Identity: "cache"}, Following: parts}
}

func named(some slots.Set, epoch uint64) slots.Replica {
	return slots.Replica{Ordinal: 1, Slots: some, Epoch: epoch}
}

func request(part slots.Replica, term, handovers uint64) streamRequest {
	return streamRequest{
		CopyVersion: transfer.Version, Identity: "cache", To: "replica",
		Parts: []slots.Replica{part}, Terms: []slots.Term{{Slots: part.Slots, Epoch: term}}, Handovers: handovers,
	}
}

// follower follows the first slot, under a naming of epoch 5.
func follower() *Follower {
	f := NewFollower(Config{
		Proxy: proxy.New(time.Second, func() bool { return true }), Changed: func() {},
		Room: func(context.Context, slots.Set) (int64, error) { return 0, nil },
	})
	f.config.Proxy.Set(proxy.Route{To: &proxy.Destination{}})
	f.Update(following(named(first, 5)))
	return f
}

func (f *Follower) open(r streamRequest) (*incoming, streamAnswer, error) {
	in := &incoming{inlet: f.config.Proxy.NewInlet(func() {}), parts: r.Parts}
	answer, err := f.prepare(context.Background(), in, r)
	return in, answer, err
}

func TestAStreamIsTakenOnlyFromTheLatestPrimaryOfThisMember(t *testing.T) {
	for want, edit := range map[string]func(*streamRequest){
		"format 1, not 2":      func(r *streamRequest) { r.CopyVersion = 2 },
		"is not that member":   func(r *streamRequest) { r.To = "another" },
		"not that member":      func(r *streamRequest) { r.Identity = "another" },
		"have a later primary": func(r *streamRequest) { r.Handovers = 0 },
		"a later primary":      func(r *streamRequest) { r.Terms[0].Epoch, r.Handovers = 2, 9 },
	} {
		f, next := follower(), request(named(first, 5), 3, 1)
		open, _, err := f.open(request(named(first, 5), 3, 1))
		require.NoError(t, err)
		edit(&next)

		_, _, err = f.open(next)

		require.ErrorContains(t, err, want)
		assert.Nil(t, open.ended, "a call that is refused ends no stream")
	}
}

func TestAStreamGetsOnlyTheSlotsThatAreFollowedUnderItsNaming(t *testing.T) {
	f := follower()
	_, earlier, err := f.open(request(named(first, 4), 3, 0))
	require.NoError(t, err)
	assert.True(t, earlier.Slots.Empty())

	in, answer, err := f.open(request(named(first.Union(second), 5), 3, 0))

	require.NoError(t, err)
	assert.Equal(t, first, answer.Slots)
	f.Update(following(named(first, 5), named(second, 6)))
	assert.Nil(t, in.ended)
	f.Update(following(named(first.Union(second), 5)))
	assert.NotNil(t, in.ended, "its primary must call again for the rest")
}

func TestAStreamIsTakenOnlyWhenMemcachedHasFinishedWithTheLast(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		f, began := follower(), time.Now()
		last, _, err := f.open(request(named(first, 5), 3, 0))
		require.NoError(t, err)
		require.NoError(t, last.inlet.Begin())
		time.AfterFunc(time.Hour, last.inlet.End)

		_, _, err = f.open(request(named(first, 5), 4, 0))

		require.NoError(t, err)
		assert.Equal(t, time.Hour, time.Since(began))
		assert.Error(t, last.inlet.Begin())
	})
}

func TestAStreamEndsWhenItsReplicaIsPromotedRemovedOrNamedAgain(t *testing.T) {
	promoted, elsewhere := following(), following(named(first, 5))
	promoted.Serving, elsewhere.Record.Identity = first, "another"
	for _, next := range []ownership.State{promoted, following(), following(named(first, 6)), elsewhere} {
		f := follower()
		in, _, err := f.open(request(named(first, 5), 3, 0))
		require.NoError(t, err)
		f.cover(in, transfer.Coverage{Copied: true})
		require.Equal(t, first, f.Filled())

		f.Update(next)

		assert.Error(t, in.inlet.Begin())
		f.cover(in, transfer.Coverage{Copied: true})
		assert.True(t, f.Filled().Empty())
	}
}

// Relays of other releases read these.
func TestTheCallHasTheFieldsOfThisRelease(t *testing.T) {
	asked := request(named(first, 5), 3, 1)
	asked.Resumes = first
	text, err := json.Marshal(asked)
	require.NoError(t, err)
	assert.JSONEq(t, `{"copyVersion":1,"identity":"cache","to":"replica","parts":[{"ordinal":1,"slots":"1","epoch":5}],
		"terms":[{"slots":"1","epoch":3}],"handovers":1,"resumes":"1"}`, string(text))
	text, err = json.Marshal(streamAnswer{Refused: "why", Accepted: true, Slots: first, Filled: second, Capacity: 7})
	require.NoError(t, err)
	assert.JSONEq(t, `{"refused":"why","accepted":true,"slots":"1","filled":"2","capacity":7}`, string(text))
}
