package proxy_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/proxy"
)

func TestSettleWaitsForAWriteThatHasNoReply(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		client, here := s.client(), s.serving()
		client.send("delete a noreply\r\n")

		settled := s.Settle()

		require.False(t, closed(settled))
		here.expect("delete a noreply\r\nmn\r\n").send("MN\r\n")
		assert.True(t, closed(settled))
		client.expect("")
	})
}

func TestSettleDoesNotWaitForReads(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		client, here := s.client(), s.serving()
		client.send("get a\r\n")

		assert.True(t, closed(s.Settle()))
		here.expect("get a\r\n")
	})
}

func TestSettleCutsOffAClientThatStallsWithinAWrite(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		client, here := s.client(), s.serving()
		client.send("set a 0 0 4\r\nva")
		link := here.expect("set a 0 0 4\r\nva")

		settled := s.Settle()

		time.Sleep(slowClient - time.Millisecond)
		client.expect("")
		time.Sleep(time.Millisecond)
		client.expectLast("")
		link.expectLast("")
		assert.False(t, closed(settled), "memcached has yet to finish or forget the write")
		link.exit()
		assert.True(t, closed(settled))
	})
}

func TestSettleWaitsForTheWritesOfAClientThatHasGone(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		client, here := s.client(), s.serving()
		client.send("delete a noreply\r\n")
		link := here.expect("delete a noreply\r\n")
		client.exit()

		settled := s.Settle()

		require.False(t, closed(settled))
		link.exit()
		assert.True(t, closed(settled))
	})
}

func (s *script) record(to server, only *slots.Set) *proxy.Changes {
	changes := proxy.NewChanges(keylog.New(s.t.TempDir(), 1<<20), only)
	s.Set(proxy.Route{To: to.Destination, Changes: changes})
	return changes
}

func keysOf(t *testing.T, changes *proxy.Changes) (keys []string) {
	require.NoError(t, changes.Err)
	require.NoError(t, changes.Keys.Range(0, changes.Keys.Len())(func(key []byte) error {
		keys = append(keys, string(key))
		return nil
	}))
	return keys
}

func TestChangesHaveEachKeyThatWasWrittenUnderTheirRouteOnce(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		client, here := s.client(), s.serving()
		client.send("delete before\r\n")

		first := s.record(here, nil)
		client.send("get read\r\nset a 0 0 1\r\nv\r\nincr b 1\r\ndelete a noreply\r\ngat 60 c d\r\nmg read v\r\nmg e T60\r\n")
		second := s.record(here, nil)
		client.send("delete a\r\nflush_all\r\n")

		assert.Equal(t, []string{"a", "b", "c", "d", "e"}, keysOf(t, first))
		assert.False(t, first.Flushed)
		assert.Equal(t, []string{"a"}, keysOf(t, second))
		assert.True(t, second.Flushed)
	})
}

func TestChangesLeaveOutTheKeysOfOtherSlots(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		changes := s.record(s.serving(), new(slotOf("moving")))

		s.client().send("delete staying\r\ndelete moving\r\n")

		assert.Equal(t, []string{"moving"}, keysOf(t, changes))
	})
}

func TestTheRelaysOwnFlushIsAmongTheChanges(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		here, result := s.serving(), make(chan error, 1)
		changes := s.record(here, nil)
		s.Restrict(slots.All(), nil)

		go func() { result <- s.Flush() }()

		time.Sleep(time.Millisecond)
		here.expect("flush_all\r\n").send("OK\r\n")
		require.NoError(t, <-result)
		assert.True(t, changes.Flushed)
	})
}
