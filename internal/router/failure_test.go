package router_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// awaitLoss returns when the router has noticed that a member has stopped serving.
func (e *endpoint) awaitLoss(ordinal int) {
	e.t.Helper()
	e.AwaitServed(slots.Count - e.Record().Owned(ordinal).Len())
}

func TestDeadMemberCostsOnlyItsOwnKeysUntilItIsBack(t *testing.T) {
	t.Parallel()
	e := start(t)
	c, binary, dead, alive := e.Client(), e.Client(), e.keyOf(1), e.keyOf(0)
	c.Set(dead, "lost")
	c.Set(alive, "kept")

	e.Member(1).Kill()
	e.awaitLoss(1)

	assert.Equal(t, "VALUE "+alive+" 0 4", c.Ask("get "+dead+" "+alive+" "+dead))
	assert.Equal(t, "EN k"+dead+" O7", c.Ask("mg "+dead+" v k O7"))
	assert.Equal(t, "MN", c.Ask("mg "+dead+" v q\r\nmn"))
	assert.Equal(t, wire.StatusNotFound, binary.Exchange(memcachedtest.Packet{Opcode: binaryGet, Key: dead}).Status)
	for _, write := range []string{memcachedtest.Storage("set", dead, "v"), "delete " + dead, "incr " + dead + " 1", "ms " + dead + " 1 q\r\nv", "md " + dead + " q"} {
		assert.Equal(t, cachetest.UnsentWrite, c.Ask(write), write)
	}
	assert.Equal(t, wire.StatusTemporaryFailure, binary.Exchange(memcachedtest.Packet{Opcode: binarySet, Extras: noFlagsOrExpiry, Key: dead}).Status)
	c.Set(alive, "new")
	assert.Zero(t, e.Metric("held_requests_total"))
	assert.Equal(t, 5, e.Metric(`failed_requests_total{kind="read"}`))
	assert.Equal(t, 6, e.Metric(`failed_requests_total{kind="write"}`))

	e.Member(1).Restart()
	e.AwaitServed(slots.Count)

	assert.Equal(t, memcachedtest.Miss, c.Get(dead))
	c.Set(dead, "back")
	assert.Equal(t, "new", c.Get(alive))
}

func TestFailedWriteWithNoreplyClosesTheClientAfterItsEarlierReplies(t *testing.T) {
	t.Parallel()
	e := start(t)
	c := e.Client()
	e.Member(1).Kill()
	e.awaitLoss(1)

	c.Send(fmt.Sprintf("get %s\r\ndelete %s noreply\r\nmn\r\n", e.keyOf(0), e.keyOf(1)))

	assert.Equal(t, "END\r\n", c.Rest())
	assert.Equal(t, 1, e.Metric(`closed_clients_total{reason="lost_write"}`))
}

// send returns when the router has passed a request on, and nothing else is under way.
func (e *endpoint) send(c *memcachedtest.Client, request string) {
	e.t.Helper()
	// The router takes a client's requests in order, and a member answers the second.
	before := e.Metric(`requests_total{result="miss"}`)
	c.Send(request + "\r\nget " + e.keyOf(0) + "\r\n")
	e.AwaitMetric(`requests_total{result="miss"}`, before+1)
}

func TestHungMemberHoldsNoOtherUpAndItsWriteIsNotSentTwice(t *testing.T) {
	t.Parallel()
	e := start(t)
	waiting, other, hung := e.Client(), e.Client(), e.keyOf(1)
	waiting.Set(hung, "0")
	resume := e.Member(1).Memcached.Hang()
	e.send(waiting, "incr "+hung+" 1")

	other.Set(e.keyOf(2), "v")
	assert.Equal(t, "v", other.Get(e.keyOf(2)))

	e.Member(1).Kill()
	line, err := waiting.Line()
	require.NoError(t, err)
	assert.Equal(t, cachetest.LostWrite, line)
	resume()
	assert.LessOrEqual(t, e.Member(1).Memcached.Client().Stat("stats", "incr_hits"), int64(1))
}

// The router never gives the member up here, so a request that had to wait for that would wait for good.
func TestSilentMemberWithFullQueuesHoldsUpNoOtherMembersKeys(t *testing.T) {
	t.Parallel()
	e := startRouter(t, cachetest.Start(t, 3, cachetest.Options{Partitions: true}), router.Config{Silence: time.Hour, Stall: time.Hour})
	dead, large := e.keyOf(1), strings.Repeat("x", 1_000_000)
	defer e.Member(1).Delay()()

	e.sendFromCrowd(strings.Repeat("delete "+dead+"\r\nget "+e.keyWithPrefix("unset-", 0)+"\r\n", 300))
	e.sendFromCrowd(memcachedtest.Storage("set", dead, large) + "\r\n")
	e.sendFromCrowd(memcachedtest.Packet{Opcode: binarySet, Extras: noFlagsOrExpiry, Key: dead, Value: large}.Request())
	e.Client().Send("stats\r\n")
	e.awaitBuffers(2<<20 + 3*crowdSize*7<<10)

	for _, size := range []int{1, 100_000, 1_000_000} {
		e.assertServes(e.keyOf(0), size)
		e.assertServes(e.keyOf(2), size)
	}
}

func TestMemberThatFallsSilentIsGivenUpAndFoundAgain(t *testing.T) {
	t.Parallel()
	e := startRouter(t, cachetest.Start(t, 2, cachetest.Options{Partitions: true}), router.Config{Silence: 3 * time.Second})
	c, key := e.Client(), e.keyOf(1)
	// On a busy machine, the router may take a healthy member for a silent one.
	await.Condition(t, "a write", func() bool { return c.Ask(memcachedtest.Storage("set", key, "v")) == "STORED" })

	heal := e.Member(1).Partition()
	assert.Equal(t, memcachedtest.Miss, c.Get(key))
	e.awaitLoss(1)
	assert.Equal(t, cachetest.UnsentWrite, c.Ask("delete "+key))

	heal()
	await.Condition(t, "the item", func() bool { return c.Get(key) == "v" })
}

func TestFlushFailsUnlessItReachesEverySlot(t *testing.T) {
	t.Parallel()
	e := startRouter(t, cachetest.Start(t, 2, cachetest.Options{}), router.Config{Hold: time.Second})
	e.Member(1).Kill()
	e.awaitLoss(1)

	assert.Equal(t, "SERVER_ERROR 512 of 1024 slots were not flushed, since their members are not serving", e.Client().Ask("flush_all"))
}

func TestRouterServesOnWithoutDNSOrTheOperator(t *testing.T) {
	t.Parallel()
	cluster := cachetest.Start(t, 2, cachetest.Options{})
	var down atomic.Bool
	var failures atomic.Int32
	e := startRouter(t, cluster, router.Config{Directory: func(ctx context.Context) ([]netip.AddrPort, error) {
		if down.Load() {
			failures.Add(1)
			return nil, errors.New("no answer")
		}
		return cluster.Directory(ctx)
	}})
	c := e.Client()
	c.Fill("key", 100, "v")

	down.Store(true)
	await.Condition(t, "look-ups to fail", func() bool { return failures.Load() > 1 })
	// The router hears of the new member from the old ones.
	e.Resize(3)
	e.StopOperator()

	assert.Equal(t, 100, c.Kept("key", 100, "v"))
}
