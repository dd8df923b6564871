package transfer_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// These tests are of the transfers that end with a grant.

func TestRequestsAreHeldFromTheLastChangesOn(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.Set("key", "old")
		p.at[step.SendingLastChanges] = func() {
			p.client.Send("delete key\r\n")
			time.Sleep(time.Second)
		}

		grant := p.handOver()

		assert.Equal(t, time.Second, grant.Held)
		p.sender.Proxy.Set(proxy.Route{To: &proxy.Destination{Dial: p.receiver.Backend.Dial, Place: proxy.Successor}})
		reply, _ := p.client.Line()
		assert.Equal(t, "DELETED", reply)
		assert.Equal(t, memcachedtest.Miss, p.target.Get("key"))
	})
}

func TestChangesThatWouldLengthenTheHoldAreSentAsDeletions(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.Fill("key", 5000, "old")
		p.at[step.AboutToHold] = func() { p.client.Fill("key", 5000, "new") }

		p.handOver()

		assert.Equal(t, 4096, p.target.Kept("key", 5000, "new"))
	})
}

func TestAFlushEndsAMoveAndSparesTheReceiversItems(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.become(transfer.Move)
		p.target.Set("own", "v")
		p.at[step.AboutToHold] = func() { assert.Equal(t, "OK", p.client.Ask("flush_all")) }

		o := p.run(p.sender.Send)

		require.ErrorContains(t, o.received, "flushed during the copy")
		assert.False(t, p.surrendered)
		assert.Equal(t, "v", p.target.Get("own"))
	})
}

func TestASenderThatIsOutOfTimeSendsTheItemsThatWereRead(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		hurry := make(chan struct{})
		close(hurry)
		p.sender.Hurry = hurry
		p.client.Set("read", "v")
		p.client.Set("unread", "v")
		p.client.Get("read")

		assert.True(t, p.handOver().CutShort)

		assert.Equal(t, "HD h1", p.target.Ask("mg read h u"))
		assert.Equal(t, memcachedtest.Miss, p.target.Get("unread"))
	})
}

func TestAColdHandoverGrantsAndCopiesNothing(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.Set("key", "v")

		assert.Equal(t, outcome{}, p.run(func(ctx context.Context, conn net.Conn) error {
			return p.sender.SendNothing(ctx, conn, transfer.Request{})
		}))

		assert.True(t, p.surrendered)
		assert.Equal(t, memcachedtest.Miss, p.target.Get("key"))
	})
}

func TestNoGrantIsSentUnlessTheSenderHasSurrendered(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.sender.Surrender = func() ([]byte, error) { return nil, errors.New("the lease has run out") }

		require.ErrorContains(t, p.run(p.sender.Send).received, "the lease has run out")
	})
}

func TestAReceiverWaitsForASenderThatIsBusyButNotForOneThatIsSilent(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.sender.Prepare = func(context.Context) error {
			time.Sleep(10 * timeout)
			return nil
		}
		p.at[step.AboutToHold] = func() { time.Sleep(timeout + time.Second) }

		o := p.run(p.sender.Send)

		assert.Empty(t, p.at, "the copy has outlasted Prepare")
		require.ErrorIs(t, o.received, os.ErrDeadlineExceeded)
		assert.False(t, p.surrendered)
	})
}

func TestASilentReceiverHoldsRequestsForATenthOfTheTimeout(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		// It has caught up with the first pass and with one round, and says no more.
		_, _ = io.WriteString(p.receiving, "SS")
		began := time.Now()

		require.ErrorIs(t, p.sender.Send(t.Context(), p.sending), os.ErrDeadlineExceeded)

		assert.Equal(t, timeout/10, time.Since(began))
		assert.False(t, p.surrendered)
	})
}

// released is a whole copy in the format of 0.2.0: two items, of which one is then changed and the other deleted.
const released = "L\x04" + "I\x02a\x00\x00\x00\x06old" + "I\x02b\x00\x00\x00\x06old" + "C\x00" + "S" + "S" +
	"I\x02a\x00\x0e\x00\x06new" + "D\x02b" + "S" + "G\x00"

func TestASenderSaysWhatARelayOf020Expects(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.Set("a", "old")
		p.client.Set("b", "old")
		p.at[step.AboutToHold] = func() {
			p.client.Ask("set a 7 0 3\r\nnew")
			p.client.Ask("delete b")
		}
		_, _ = io.WriteString(p.receiving, "SSS")

		require.NoError(t, p.sender.Send(t.Context(), p.sending))

		require.NoError(t, p.sending.Close())
		assert.Equal(t, released, memcachedtest.NewClient(t, p.receiving).Rest())
	})
}

func (p *pair) receive(text string) error {
	return p.run(func(_ context.Context, conn net.Conn) error {
		_, err := io.WriteString(conn, text)
		return err
	}).received
}

func TestAReceiverTakesWhatARelayOf020Says(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		require.NoError(t, p.receive(released))

		assert.Equal(t, "SSS", memcachedtest.NewClient(t, p.sending).Rest())
		assert.Equal(t, "HD f7", p.target.Ask("mg a f"))
		assert.Equal(t, "new", p.target.Get("a"))
		assert.Equal(t, memcachedtest.Miss, p.target.Get("b"))
	})
}

func TestACopyThatStopsAnywhereGrantsNothing(t *testing.T) {
	for length := range len(released) {
		simulate(t, func(t *testing.T, p *pair) { assert.Error(t, p.receive(released[:length]), "%d bytes", length) })
	}
}

func TestAnUnknownFrameEndsTheCopy(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) { require.ErrorContains(t, p.receive("?G\x00"), "unknown frame '?'") })
}

func TestTheStateGoesOnlyToAReceiverThatAsksForIt(t *testing.T) {
	for want, asks := range map[string]bool{"": false, "the state": true} {
		simulate(t, func(t *testing.T, p *pair) {
			p.sender.WantsState = asks
			assert.Equal(t, want, string(p.handOver().State))
		})
	}
}
