package routed_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// A sweptCache has this many keys that begin with old-, and as many with other-.
const sweptKeys = 300

type sweptCache struct {
	*cachetest.Cache
	router *cachetest.Router
}

func startSweptCache(t *testing.T, size, copies int) sweptCache {
	c := sweptCache{Cache: cachetest.Start(t, size, cachetest.Options{Copies: copies})}
	c.router = c.StartRouter(router.Config{})
	c.router.Client().Fill("old", sweptKeys, "v")
	c.router.Client().Fill("other", sweptKeys, "v")
	if copies > 1 {
		c.AwaitProtected()
	}
	return c
}

// An itemsCall is a request under way, as the plugin makes it.
type itemsCall struct {
	// waited is closed when the router first says that it must wait, and ended when it has hung up. Only then may the rest be read.
	waited, ended chan struct{}
	sum           stats.Progress
}

func (c sweptCache) begin(request stats.ItemsRequest) *itemsCall {
	_, port := c.router.Page(stats.ItemsPortPath)
	body, _ := json.Marshal(request)
	post, _ := http.NewRequestWithContext(c.T.Context(), http.MethodPost, "http://127.0.0.1:"+strings.TrimSpace(port)+stats.ItemsPath, bytes.NewReader(body))
	call := &itemsCall{waited: make(chan struct{}), ended: make(chan struct{})}
	wait := sync.OnceFunc(func() { close(call.waited) })
	go func() {
		defer close(call.ended)
		response, err := http.DefaultClient.Do(post)
		if err != nil {
			call.sum.Error = err.Error()
			return
		}
		defer response.Body.Close()
		for lines, sum := json.NewDecoder(response.Body), &call.sum; lines.More(); {
			var p stats.Progress
			if lines.Decode(&p) != nil {
				return
			}
			sum.Deleted, sum.Matched, sum.Items, sum.Done, sum.Error = sum.Deleted+p.Deleted, sum.Matched+p.Matched, append(sum.Items, p.Items...), p.Done, p.Error
			if p.Waiting != "" {
				wait()
			}
		}
	}()
	return call
}

func (c sweptCache) beginDelete() *itemsCall {
	return c.begin(stats.ItemsRequest{Prefix: []byte("old-"), Delete: true})
}

func (c sweptCache) finish(call *itemsCall) stats.Progress {
	c.T.Helper()
	await.Closed(c.T, "the request for items to end", call.ended)
	require.True(c.T, call.sum.Done, call.sum.Error)
	return call.sum
}

// awaitVerdict returns when the call has ended or must wait. It is for a step's hook, so it cannot fail the test.
func (c sweptCache) awaitVerdict(call *itemsCall) {
	select {
	case <-call.waited:
	case <-call.ended:
	case <-c.T.Context().Done():
	}
}

// evict removes the keys of the prefix that a pod serves, behind its relay's back.
func (c sweptCache) evict(p *cachetest.Pod) {
	owned, memcached := c.Record().Owned(p.Ordinal), p.Memcached.Client()
	for i := range sweptKeys {
		if key := fmt.Sprint("old-", i); owned.Has(slots.Of([]byte(key))) {
			memcached.Ask("delete " + key)
		}
	}
}

func (c sweptCache) lose(ordinal int) {
	p := c.Member(ordinal)
	p.Kill()
	p.Server.Kill()
	c.Unlist(p)
}

func (c sweptCache) awaitFailover(ordinal int) {
	await.Condition(c.T, "a failover", func() bool { return !c.Record().Has(ordinal) && !c.Record().FailingOver() })
}

func (c sweptCache) checkOnlyThePrefixIsGone() {
	c.T.Helper()
	c.router.AwaitServed(slots.Count)
	assert.Zero(c.T, c.router.Client().Kept("old", sweptKeys, "v"))
	assert.Equal(c.T, sweptKeys, c.router.Client().Kept("other", sweptKeys, "v"))
}

func TestEachItemIsListedAndDeletedOnceWithTwoCopies(t *testing.T) {
	t.Parallel()
	c := startSweptCache(t, 3, 2)
	odd := "old- \r\n\x00\x1b" + strings.Repeat("\xff", 240)
	c.router.Client().Exchange(memcachedtest.Packet{Opcode: 0x01, Extras: strings.Repeat("\x00", 8), Key: odd, Value: "v"})
	c.router.Client().Ask("set old-large 0 600 5000\r\n" + strings.Repeat("x", 5000))
	c.AwaitProtected()

	all := c.finish(c.begin(stats.ItemsRequest{Prefix: []byte("old-")}))
	largest := c.finish(c.begin(stats.ItemsRequest{Limit: 1, Largest: true}))
	idle := c.finish(c.begin(stats.ItemsRequest{IdleSeconds: 3600}))
	deleted := c.finish(c.beginDelete())

	listed := map[string]stats.Item{}
	for _, item := range all.Items {
		listed[string(item.Key)] = item
	}
	assert.Equal(t, [3]int{sweptKeys + 2, sweptKeys + 2, sweptKeys + 2}, [3]int{len(all.Items), len(listed), int(all.Matched)})
	assert.Contains(t, listed, odd)
	assert.InDelta(t, 5050, listed["old-large"].Bytes, 50)
	assert.InDelta(t, 500, listed["old-large"].TTLSeconds, 101)
	assert.Len(t, largest.Items, 3, "one of each member")
	assert.True(t, slices.ContainsFunc(largest.Items, func(item stats.Item) bool { return string(item.Key) == "old-large" }))
	assert.EqualValues(t, 2*sweptKeys+2, largest.Matched)
	assert.Empty(t, idle.Items)
	assert.EqualValues(t, sweptKeys+2, deleted.Deleted)
	c.checkOnlyThePrefixIsGone()
	assert.NotContains(t, c.Log(), "old-")
}

func TestAPromotedReplicaBringsBackNoKeyThatItsPrimaryHadEvicted(t *testing.T) {
	t.Parallel()
	c := startSweptCache(t, 3, 2)
	c.evict(c.Member(0))

	c.finish(c.beginDelete())
	c.lose(0)
	c.awaitFailover(0)

	c.checkOnlyThePrefixIsGone()
}

func TestAValueOnItsWayToAReplicaDoesNotLandBehindTheDelete(t *testing.T) {
	t.Parallel()
	c := startSweptCache(t, 3, 2)
	key := keyIn(c.Record().Owned(0), "old-")
	fetched, deleted := make(chan struct{}), make(chan struct{})
	c.Once(step.FetchedForReplica, func() {
		close(fetched)
		select {
		case <-deleted:
		case <-t.Context().Done():
		}
	})
	c.router.Client().Set(key, "late")
	await.Closed(t, "the value to be fetched", fetched)
	c.evict(c.Member(0))

	c.finish(c.beginDelete())
	close(deleted)
	c.AwaitProtected()

	for _, p := range c.Pods() {
		assert.Equal(t, memcachedtest.Miss, p.Memcached.Client().Get(key), "member %d", p.Ordinal)
	}
}

func TestADeleteOutlastsAFailover(t *testing.T) {
	t.Parallel()
	c := startSweptCache(t, 3, 2)
	var lost atomic.Bool
	c.At(step.Swept, func(p *cachetest.Pod) {
		if p.Ordinal == 0 && !lost.Swap(true) {
			c.lose(0)
		}
	})

	c.finish(c.beginDelete())

	assert.False(t, c.Record().Has(0))
	c.checkOnlyThePrefixIsGone()
}

// In each case a copy has been sent its items, and their source evicts them before the delete can list them.
func TestADeleteWaitsForACopyThatHasKeysWhichItsSourceHasEvicted(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(sweptCache){
		"a move":     func(c sweptCache) { c.Resize(2) },
		"a handover": func(c sweptCache) { assert.Equal(c.T, report.Warm, c.Replace(0).Outcome) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startSweptCache(t, 1, 1)
			source := c.Member(0)
			var call *itemsCall
			wait := c.Once(step.PausingRouters, func() {
				c.evict(source)
				call = c.beginDelete()
				c.awaitVerdict(call)
			})

			change(c)
			wait()
			c.finish(call)

			c.checkOnlyThePrefixIsGone()
		})
	}
}

func TestADeleteWaitsForAReplicaThatIsHandingOver(t *testing.T) {
	t.Parallel()
	c := startSweptCache(t, 3, 2)
	c.evict(c.Member(0))
	var call *itemsCall
	wait := c.Once(step.PausingRouters, func() {
		call = c.beginDelete()
		c.awaitVerdict(call)
	})

	c.Replace(1)
	wait()
	c.finish(call)

	for _, p := range c.Pods() {
		assert.Zero(t, p.Memcached.Client().Kept("old", sweptKeys, "v"), "member %d", p.Ordinal)
	}
}

func TestSlotsThatMoveBetweenTheListingAndTheDeletesAreSweptWhereTheyWent(t *testing.T) {
	t.Parallel()
	c := startSweptCache(t, 1, 1)
	listed, moved := make(chan struct{}), make(chan struct{})
	c.Once(step.Swept, func() {
		close(listed)
		select {
		case <-moved:
		case <-t.Context().Done():
		}
	})
	call := c.beginDelete()
	await.Closed(t, "the keys to be listed", listed)

	c.Resize(2)
	close(moved)

	assert.EqualValues(t, sweptKeys, c.finish(call).Deleted)
	c.checkOnlyThePrefixIsGone()
}
