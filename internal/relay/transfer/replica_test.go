package transfer_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// These tests are of the transfer that goes on for good.

func simulateReplica(t *testing.T, test func(*testing.T, *pair)) {
	simulate(t, func(t *testing.T, p *pair) {
		p.become(transfer.Replica).transfer()
		test(t, p)
	})
}

// writes has every command that can change an item, for the key k.
func writes() map[string]string {
	all := map[string]string{}
	for _, command := range []string{
		"set k 3 0 1\r\n9", "add k 0 0 1\r\n9", "replace k 3 0 1\r\n9", "append k 0 0 1\r\n9", "prepend k 0 0 1\r\n9", "cas k 0 0 1 1\r\n9",
		"delete k", "incr k 1", "decr k 1", "touch k 5000", "touch k -1",
	} {
		line, value, _ := strings.Cut(command+"\r\n", "\r\n")
		all[line], all[line+" noreply"] = command+"\r\n", line+" noreply\r\n"+value
	}
	for _, command := range []string{
		"gat 5000 other k", "gats -1 k", "mg k T5000", "mg k N30", "ms k 1 F3\r\n9", "ms k 1 q MA\r\n9", "ms k 1 I C1\r\n9", "md k", "md k q", "md k I",
		"ma k", "ma k q MD", "ms " + base64.StdEncoding.EncodeToString([]byte("k")) + " 1 b\r\n9",
	} {
		line, _, _ := strings.Cut(command, "\r\n")
		all[line] = command + "\r\n"
	}
	binary := func(extras int, value string, opcodes ...wire.Opcode) {
		for _, opcode := range opcodes {
			packet := memcachedtest.Packet{Opcode: opcode, Extras: strings.Repeat("\x00", extras), Key: "k", Value: value}
			all[fmt.Sprintf("opcode %#02x", byte(opcode))] = packet.Request()
		}
	}
	binary(8, "9", 0x01, 0x02, 0x03, 0x11, 0x12, 0x13) // set, add, replace
	binary(0, "9", 0x0e, 0x0f, 0x19, 0x1a)             // append, prepend
	binary(0, "", 0x04, 0x14)                          // delete
	binary(20, "", 0x05, 0x06, 0x15, 0x16)             // incr, decr
	binary(4, "", 0x1c, 0x1d, 0x1e, 0x23, 0x24)        // touch, gat
	return all
}

// send gives the proxy a request on a connection of its own, and returns when memcached has carried it out.
func (p *pair) send(request string) {
	near, far := faultnet.Pipe()
	defer near.Close()
	go p.sender.Proxy.Serve(far, nil)
	noop := wire.ProtocolOf(request[0]).Noop()
	_, _ = io.WriteString(near, request+string(noop))
	last := "MN\r\n"
	if request[0] == noop[0] && len(noop) == wire.HeaderSize {
		last = "\x81" + string(noop[1:])
	}
	for replies, one := "", make([]byte, 1); !strings.HasSuffix(replies, last); replies += string(one) {
		_, err := near.Read(one)
		require.NoError(p.t, err)
	}
}

func describe(client *memcachedtest.Client) (value string, expires bool) {
	line, value, _ := client.Try("mg k v f t")
	line, ttl, _ := strings.Cut(line, " t")
	return line + " " + value, ttl != "-1"
}

func TestAfterEveryKindOfWriteTheReplicaHasNoValueAndThenTheNewOne(t *testing.T) {
	p := realPair(t).become(transfer.Replica)
	p.transfer()
	direct, err := p.sender.Backend.Dial()
	require.NoError(t, err)
	primary := memcachedtest.NewClient(t, direct)
	for name, request := range writes() {
		for _, evicted := range []bool{false, true} {
			p.client.Set("k", "10")
			p.Drain()
			require.Equal(t, "10", p.target.Get("k"))
			if evicted {
				// The write may then find nothing to change, and the replica's value must go all the same.
				require.Equal(t, "DELETED", primary.Ask("delete k"))
			}
			fetch := make(chan struct{})
			p.when(step.FetchingForReplica, func() { <-fetch })

			p.send(request)

			assert.Equal(t, "EN", p.target.Ask("mg k"), name)
			close(fetch)
			p.Drain()
			want, wantExpires := describe(primary)
			if stale := primary.Ask("mg k"); strings.ContainsAny(stale, "XZ") {
				want, wantExpires = "EN ", true
			}
			got, expires := describe(p.target)
			assert.Equal(t, want, got, name)
			assert.Equal(t, wantExpires, expires, name)
		}
	}
}

func TestAClientStillWinsTheRightToReplaceAStaleItem(t *testing.T) {
	p := realPair(t).become(transfer.Replica)
	for _, key := range []string{"before-the-fill", "later"} {
		p.client.Set(key, "v")
	}
	require.Equal(t, "HD", p.client.Ask("md before-the-fill I"))
	p.transfer()
	require.Equal(t, "HD", p.client.Ask("md later I"))
	p.Drain()

	for _, key := range []string{"before-the-fill", "later"} {
		assert.ElementsMatch(t, []string{"HD", "W", "X"}, strings.Fields(p.client.Ask("mg "+key)), key)
		assert.Equal(t, "EN", p.target.Ask("mg "+key))
	}
}

func TestAValueIsNotSentIfAWriteHasOverlappedItsFetch(t *testing.T) {
	for name, old := range map[string]string{"small": "old", "large": strings.Repeat("old", 100_000)} {
		for parts := range 1 + 9*min(1, len(old)/1000) {
			t.Run(fmt.Sprint(name, " after ", parts, " parts"), func(t *testing.T) {
				simulateReplica(t, func(t *testing.T, p *pair) {
					var fetched func()
					left := parts
					fetched = func() {
						if left--; left >= 0 {
							p.when(step.FetchedForReplica, fetched)
							return
						}
						// That this returns shows that a deletion passes a value which has come only in part.
						p.client.Set("key", "new")
						p.when(step.FetchingForReplica, func() { assert.Equal(t, memcachedtest.Miss, p.target.Get("key")) })
					}
					p.when(step.FetchedForReplica, fetched)

					p.client.Set("key", old)
					p.Drain()

					assert.Negative(t, left)
					assert.Equal(t, "new", p.target.Get("key"))
				})
			})
		}
	}
}

func TestAValueIsNotFetchedBeforeAWriteThatHasBegunIsDone(t *testing.T) {
	simulateReplica(t, func(t *testing.T, p *pair) {
		p.client.Set("key", "old")
		p.Drain()

		p.client.Send("set key 0 0 3\r\nn")
		time.Sleep(5 * timeout)
		assert.Equal(t, memcachedtest.Miss, p.target.Get("key"))
		assert.Equal(t, 5*timeout, p.backlog.Lag())
		assert.Equal(t, "STORED", p.client.Ask("ew"))

		p.Drain()
		assert.Equal(t, "new", p.target.Get("key"))
		assert.Zero(t, p.backlog.Lag())
	})
}

func TestANewConnectionSendsWhatTheLastOneDidNot(t *testing.T) {
	simulateReplica(t, func(t *testing.T, p *pair) {
		p.client.Set("held", "old")
		p.Drain()
		p.when(step.FetchedForReplica, func() { _ = p.receiving.Close() })
		p.client.Set("unsent", "v")
		require.Error(t, <-p.ended)

		p.client.Send("delete held\r\n")
		time.Sleep(timeout)
		require.Equal(t, "old", p.target.Get("held"))
		p.when(step.ListingForReplica, func() { t.Error("the keys are listed again") })
		p.replicate(p.backlog.Resumes())

		reply, _ := p.client.Line()
		assert.Equal(t, "DELETED", reply)
		assert.Equal(t, memcachedtest.Miss, p.target.Get("held"))
		p.Drain()
		assert.Equal(t, "v", p.target.Get("unsent"))
	})
}

func TestABacklogThatIsFullIsForgottenAndTheReplicaIsFilledAgain(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.become(transfer.Replica).backlog = transfer.NewSmallBacklog(t.TempDir(), 0)
		p.transfer()
		prefix := strings.Repeat("k", 200)
		p.when(step.FetchingForReplica, func() { p.client.Fill(prefix, 500, "v") })
		p.client.Set("first", "v")

		require.ErrorContains(t, <-p.ended, "backlog is full")

		assert.True(t, p.backlog.Resumes().Empty())
		assert.False(t, p.coverage.Load().Drained.Has(slots.Of([]byte(prefix+"-0"))))
		p.transfer()
		assert.Equal(t, 500-stayingOf(prefix, 500), p.target.Kept(prefix, 500, "v"))
	})
}

// stayingOf counts the keys of a Fill that are in the slot which a pair does not transfer.
func stayingOf(prefix string, n int) (staying int) {
	for i := range n {
		if slots.Of(fmt.Append(nil, prefix, "-", i)) == slots.Of([]byte("staying")) {
			staying++
		}
	}
	return staying
}

func TestAFillThatIsSlowTakesNoMoreRounds(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.become(transfer.Replica).client.Fill("key", 1000, "v")
		rounds := 0
		p.sender.OnStep = func(s step.Step) {
			switch s {
			case step.FetchingForReplica:
				rounds++
			case step.FetchedForReplica:
				time.Sleep(time.Second)
			default:
			}
		}

		p.transfer()

		assert.Equal(t, 3, rounds)
	})
}

func TestAReplicaKnowsInWhichSlotsItLacksAValue(t *testing.T) {
	simulateReplica(t, func(t *testing.T, p *pair) {
		require.Equal(t, transfer.Coverage{Copied: true, Drained: *p.sender.Only}, *p.coverage.Load())
		written := slots.Set{}.With(slots.Of([]byte("key")))
		p.when(step.FetchingForReplica, func() {
			assert.Equal(t, transfer.Coverage{Copied: true, Drained: p.sender.Only.Minus(written), Behind: written}, *p.coverage.Load())
		})

		p.client.Set("key", "v")
		p.Drain()

		assert.Empty(t, p.at)
		assert.Equal(t, transfer.Coverage{Copied: true, Drained: *p.sender.Only}, *p.coverage.Load())
	})
}

func TestAReadBumpsTheReplicasItemOrBringsItBack(t *testing.T) {
	p := realPair(t).become(transfer.Replica)
	p.transfer()
	for _, key := range []string{"kept", "evicted", "unread"} {
		p.client.Set(key, "v")
	}
	p.Drain()
	require.Equal(t, "DELETED", p.target.Ask("delete evicted"))

	p.client.Get("kept")
	p.client.Get("absent")
	p.client.Get("evicted")

	await.Condition(t, "the item to come back", func() bool { return p.target.Get("evicted") == "v" })
	assert.Equal(t, "HD h1", p.target.Ask("mg kept h u"))
	assert.Equal(t, "HD h0", p.target.Ask("mg unread h u"))
}

func TestTTLsStayRightOnAStreamThatHasTakenItsTimeAfresh(t *testing.T) {
	simulateReplica(t, func(t *testing.T, p *pair) {
		time.Sleep(5*time.Minute + 30*time.Second)

		require.Equal(t, "STORED", p.client.Ask("set key 0 100 1\r\nv"))
		p.Drain()

		assert.Contains(t, []string{"HD t100", "HD t101", "HD t102"}, p.target.Ask("mg key t"))
	})
}

func TestAReplicaWaitsForAMemcachedThatHangsHoweverLongItDoes(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		near, hung := faultnet.Pipe()
		p.receiver.Backend = func() (net.Conn, error) { return near, nil }
		time.AfterFunc(time.Hour, func() { _ = hung.Close() })
		began := time.Now()

		require.Error(t, follow(t, p, "I\x02k\x00\x00\x00\x02vS"))

		assert.Equal(t, time.Hour, time.Since(began), "until then the value may still land")
	})
}

func follow(t *testing.T, p *pair, frames string) error {
	own := proxy.New(timeout, func() bool { return true })
	own.Set(proxy.Route{To: &proxy.Destination{Dial: p.receiver.Backend.Dial}})
	p.become(transfer.Replica).receiver.Follower = &transfer.Follower{Slots: *p.sender.Only, Inlet: own.NewInlet(func() {}), Synced: func(transfer.Coverage) {}}
	go func() {
		_, _ = io.WriteString(p.sending, frames)
		stream.CloseWrite(p.sending)
	}()
	grant, err := p.receiver.Receive(t.Context(), p.receiving)
	assert.Zero(t, grant.Held)
	return err
}

func TestAReplicaRefusesWhatNoPrimarySends(t *testing.T) {
	for frames, want := range map[string]string{
		"D\x0estaying":                                 "not the stream's",
		"I\x0estaying\x00\x00\x00\x02v":                "not the stream's",
		"I\x02k\x00\x00\x00\x01":                       "a value of -1 bytes",
		"P\x02v":                                       "a part of 1 bytes, of a value that lacks 0",
		"A\x02k\x00\x00\x00\x02P\x04vv":                "a part of 2 bytes, of a value that lacks 1",
		"A\x02k\x00\x00\x00\x02A\x02k\x00\x00\x00\x02": "an item that lacks 1 bytes",
		"F\x02": "a flush with a delay",
		"G\x02": "unknown frame 'G'",
	} {
		simulate(t, func(t *testing.T, p *pair) {
			p.target.Set("staying", "own")
			require.ErrorContains(t, follow(t, p, frames), want)
			assert.Equal(t, "own", p.target.Get("staying"))
			assert.Equal(t, memcachedtest.Miss, p.target.Get("k"))
		})
	}
}

// Primaries of this release send these bytes: an item in two parts with a deletion between them, one that is voided, a read and the end of the changes.
const streamed = "A\x02a\x00\x0e\x00\x08" + "P\x04ne" + "D\x02b" + "S" + "P\x04w!" + "A\x02b\x00\x00\x00\x08" + "P\x04ol" + "V" + "B\x02b" + "E" + "S"

func TestAReplicaTakesWhatAPrimaryOfThisReleaseSays(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.target.Set("b", "old")

		require.ErrorIs(t, follow(t, p, streamed), io.EOF)

		assert.Equal(t, "HD f7", p.target.Ask("mg a f"))
		assert.Equal(t, "new!", p.target.Get("a"))
		assert.Equal(t, memcachedtest.Miss, p.target.Get("b"))
	})
}

func TestAStreamThatStopsAnywhereStoresNoPartOfAValue(t *testing.T) {
	for length := range len(streamed) {
		simulate(t, func(t *testing.T, p *pair) {
			require.Error(t, follow(t, p, streamed[:length]))
			assert.Contains(t, []string{"new!", memcachedtest.Miss}, p.target.Get("a"), "%d bytes", length)
			assert.Equal(t, memcachedtest.Miss, p.target.Get("b"), "%d bytes", length)
		})
	}
}

func FuzzAStreamChangesNoItemOfAnotherSlot(f *testing.F) {
	for _, seed := range []string{streamed, released, "D\x0estaying", "A\x0estaying\x00\x00\x00\x02P\x02vS", "RTVS"} {
		f.Add(seed)
	}
	server := memcachedtest.StartMemcached(f)
	f.Fuzz(func(t *testing.T, frames string) {
		if strings.Contains(frames, "F") {
			t.Skip("a flush empties every slot")
		}
		p := newPair(t, server.Dial, server.Dial)
		p.target.Set("staying", "own")

		require.Error(t, follow(t, p, frames))

		require.Equal(t, "own", p.target.Get("staying"))
	})
}
