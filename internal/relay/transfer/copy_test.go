package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/simulated"
)

const timeout = 10 * time.Second

// A pair is a Sender and a Receiver, each with a memcached.
type pair struct {
	t        *testing.T
	sender   transfer.Sender
	receiver transfer.Receiver
	// sending and receiving are the two ends of their connection.
	sending, receiving net.Conn
	// client goes through the sender's proxy, and target straight to the receiver's memcached.
	client, target *memcachedtest.Client
	// at has what the test does when the sender first reaches a step.
	at          map[step.Step]func()
	surrendered bool
}

func newPair(t *testing.T, from, to memcached.Server) *pair {
	p := &pair{t: t, at: map[step.Step]func(){}}
	log := slog.New(slog.DiscardHandler)
	p.sender = transfer.Sender{
		Backend: from, Clock: new(memcached.Clock), Proxy: proxy.New(timeout, func() bool { return true }), Local: &proxy.Destination{Dial: from.Dial},
		SpoolDir: t.TempDir(), Capacity: 64 << 20, Timeout: timeout, Log: log,
		Surrender: func() ([]byte, error) {
			p.surrendered = true
			return []byte("the state"), nil
		},
		OnStep: func(s step.Step) {
			if do := p.at[s]; do != nil {
				delete(p.at, s)
				do()
			}
		},
	}
	p.receiver = transfer.Receiver{Backend: to, Clock: new(memcached.Clock), Began: time.Now(), Timeout: timeout, Progress: new(transfer.Progress), Log: log}
	p.sending, p.receiving = faultnet.Pipe()
	p.sender.Proxy.Set(proxy.Route{To: p.sender.Local})
	t.Cleanup(func() { p.sender.Proxy.Set(proxy.Route{To: proxy.Nowhere}) })
	near, far := faultnet.Pipe()
	go p.sender.Proxy.Serve(far, nil)
	direct, err := to.Dial()
	require.NoError(t, err)
	p.client, p.target = memcachedtest.NewClient(t, near), memcachedtest.NewClient(t, direct)
	return p
}

func simulate(t *testing.T, test func(*testing.T, *pair)) {
	synctest.Test(t, func(t *testing.T) {
		test(t, newPair(t, simulated.StartMemcached(t).Dial, simulated.StartMemcached(t).Dial))
	})
}

type outcome struct {
	grant          transfer.Grant
	sent, received error
}

func (p *pair) run(send func(context.Context, net.Conn) error) (o outcome) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer p.receiving.Close()
		o.grant, o.received = p.receiver.Receive(p.t.Context(), p.receiving)
	}()
	o.sent = send(p.t.Context(), p.sending)
	<-done
	return o
}

// handOver requires that the copy succeeds.
func (p *pair) handOver() transfer.Grant {
	p.t.Helper()
	o := p.run(p.sender.Send)
	require.NoError(p.t, errors.Join(o.sent, o.received))
	require.True(p.t, p.surrendered)
	return o.grant
}

func TestACopyKeepsValuesFlagsAndKeysThatNeedBase64(t *testing.T) {
	p := newPair(t, memcached.Socket(memcachedtest.StartMemcached(t).Socket), memcached.Socket(memcachedtest.StartMemcached(t).Socket))
	p.sender.Timeout, p.receiver.Timeout = time.Hour, time.Hour
	p.client.Fill("key", 100, "v")
	require.Equal(t, "HD", p.client.Ask("ms YSBi 4 b F4294967295\r\n\r\n\x00\xff"))
	require.Equal(t, "HD", p.client.Ask("ms empty 0\r\n"))

	p.handOver()

	assert.Equal(t, 100, p.target.Kept("key", 100, "v"))
	line, value, err := p.target.Try("mg YSBi b v f t k")
	require.NoError(t, err)
	assert.Equal(t, "VA 4 f4294967295 t-1 kYSBi b", line)
	assert.Equal(t, "\r\n\x00\xff", value)
	assert.Equal(t, "VA 0", p.target.Ask("mg empty v"))
	assert.EqualValues(t, 102, p.receiver.Progress.Listed.Load())
	assert.EqualValues(t, 102, p.receiver.Progress.Stored.Load())
}

func TestWritesAtAnyStepBeforeTheHoldAreInTheCopy(t *testing.T) {
	for _, at := range []step.Step{step.ListingKeys, step.SendingItems, step.SendingChanges, step.AboutToHold} {
		t.Run(string(at), func(t *testing.T) {
			simulate(t, func(t *testing.T, p *pair) {
				p.client.Fill("key", 3, "old")
				p.at[at] = func() {
					p.client.Set("key-0", "new")
					p.client.Set("added", "new")
					p.client.Send("delete key-1 noreply\r\n")
					synctest.Wait()
				}

				p.handOver()

				for key, want := range map[string]string{"key-0": "new", "added": "new", "key-1": memcachedtest.Miss, "key-2": "old2"} {
					assert.Equal(t, want, p.target.Get(key), key)
				}
			})
		})
	}
}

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

func TestACopyExpiresNoSoonerThanItsOriginalAndWithinASecond(t *testing.T) {
	for _, tick := range []time.Duration{0, 300 * time.Millisecond, 800 * time.Millisecond} {
		t.Run(fmt.Sprint("ticks ", tick, " apart"), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				from, expires := simulated.StartMemcached(t), time.Now().Add(time.Minute)
				time.Sleep(tick)
				p := newPair(t, from.Dial, simulated.StartMemcached(t).Dial)
				go p.sender.Clock.Follow(t.Context(), p.sender.Backend)
				go p.receiver.Clock.Follow(t.Context(), p.receiver.Backend)
				require.Equal(t, "STORED", p.client.Ask("set key 0 60 1\r\nv"))
				p.at[step.SendingItems] = func() { time.Sleep(timeout / 2) }

				p.handOver()

				time.Sleep(time.Until(expires) - time.Millisecond)
				assert.Equal(t, "v", p.target.Get("key"))
				time.Sleep(time.Second + time.Millisecond)
				assert.Equal(t, memcachedtest.Miss, p.target.Get("key"))
			})
		})
	}
}

func TestAFlushDuringAHandoverEmptiesTheCopy(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.Set("before", "v")
		p.at[step.AboutToHold] = func() {
			assert.Equal(t, "OK", p.client.Ask("flush_all"))
			p.client.Set("after", "v")
		}

		p.handOver()

		assert.Equal(t, memcachedtest.Miss, p.target.Get("before"))
		assert.Equal(t, "v", p.target.Get("after"))
	})
}

func (p *pair) moveSlotOf(key string) {
	p.sender.Only = new(slots.Set{}.With(slots.Of([]byte(key))))
	p.sender.Kind, p.receiver.Kind = transfer.Move, transfer.Move
	p.target.Set("own", "v")
}

func TestAMoveCopiesItsSlotsOnly(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.moveSlotOf("moving")
		p.client.Set("moving", "v")
		p.client.Set("staying", "v")
		p.at[step.AboutToHold] = func() { p.client.Set("changed", "v") }

		p.handOver()

		for key, want := range map[string]string{"moving": "v", "own": "v", "staying": memcachedtest.Miss, "changed": memcachedtest.Miss} {
			assert.Equal(t, want, p.target.Get(key), key)
		}
	})
}

func TestAFlushEndsAMoveAndSparesTheReceiversItems(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.moveSlotOf("moving")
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
