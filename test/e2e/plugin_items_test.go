//go:build e2e

package e2e

import (
	"bufio"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/plugin"
	"example.com/memcached-operator/test/harness"
)

// keepMissing stores a few items, and goes on reading a prefix that hits and one that does not until the test ends.
func keepMissing(t *testing.T, v visitor, server string) {
	visit := v.enter(server)
	visit.put(t, "page:large", strings.Repeat("x", 50_000))
	for i := range 10 {
		visit.put(t, fmt.Sprint("user:", i), "x")
	}
	require.NoError(t, visit.conn.SetDeadline(time.Time{}))
	replies := bufio.NewReader(visit.conn)
	ask := func(requests string, lines int) (reply string) {
		_, _ = fmt.Fprint(visit.conn, requests)
		for range lines {
			reply, _ = replies.ReadString('\n')
		}
		return reply
	}
	require.Equal(t, "HD\r\n", ask("ms "+binaryKey+" 5 b F7\r\n\x1b[2J\xff\r\n", 1))
	go func(ctx context.Context) {
		for i := 0; ctx.Err() == nil; i++ {
			ask(strings.Repeat(fmt.Sprintf("mg page:large\r\nmg v2:%d\r\n", i), 10), 20)
			time.Sleep(50 * time.Millisecond)
		}
	}(t.Context())
}

// binaryKey, in base64, cannot be part of a text command.
var binaryKey = base64.StdEncoding.EncodeToString([]byte("user: \n"))

func checkItems(t *testing.T, e *harness.Env, flags ...string) (top plugin.Top) {
	args := func(verb string, args ...string) []string { return slices.Concat([]string{verb, "cache"}, args, flags) }
	e.Eventually("the prefix that always misses", func(c *assert.CollectT) {
		top = pluginJSON[plugin.Top](c, e, args("top", "--sample=2s")...)
		missing := map[string]bool{}
		for _, row := range top.Prefixes {
			missing[row.Name] = row.AlwaysMisses
		}
		assert.Equal(c, [2]bool{true, false}, [2]bool{missing["v2:"], missing["page:"]}, "%+v", top)
	})

	assert.Regexp(t, `^BYTES .*\n48.9Ki .* cache-\d +page:large\n\nThese are 1 of 12 items`, runPlugin(t, e, args("keys", "--largest", "--limit=1")...))
	assert.Len(t, pluginJSON[plugin.Keys](t, e, args("keys", "--prefix=user:", "--limit=0")...).Keys, 11)
	assert.Regexp(t, `\n5 +7 .* "\\x1b\[2J\\xff"\n$`, runPlugin(t, e, args("get", "--base64", binaryKey)...))
	assert.Equal(t, "x", runPlugin(t, e, args("get", "user:1", "--raw")...))

	assert.Equal(t, "deleted 1 item\n", runPlugin(t, e, args("delete", "user:1")...))
	_, err := tryPlugin(e, args("get", "user:1")...)
	require.ErrorContains(t, err, "no item with that key")
	_, err = tryPlugin(e, args("delete", "--prefix=user:")...)
	require.ErrorContains(t, err, "nothing was deleted")
	assert.EqualValues(t, 10, pluginJSON[plugin.Deleted](t, e, args("delete", "--prefix=user:", "--yes")...).Deleted)
	assert.EqualValues(t, 1, pluginJSON[plugin.Keys](t, e, args("keys")...).Matched)
	return top
}

func TestPluginFindsItemsInAPlainCache(t *testing.T) {
	e := harness.New(t)
	e.CreateCache("cache", cachev1alpha1.MemcachedSpec{Size: new(int32(2))})
	user := grantManualsRights(t, e, "oncall", everyRule)
	keepMissing(t, newVisitor(t, e), e.WaitReady("cache").Status.Endpoints[1])

	top := checkItems(t, e, user)

	require.NotEmpty(t, top.Clients)
	assert.Equal(t, e.Namespace+"/Pod/client", top.Clients[0].Name)
	_, err := tryPlugin(e, "slow", "cache", user)
	assert.ErrorContains(t, err, "has no spec.router")
}

func TestPluginFindsItemsInAWarmCacheThroughTLSAndAPassword(t *testing.T) {
	e := harness.New(t)
	v, flags := secureCache(t, e, cachev1alpha1.MemcachedSpec{WarmHandover: briefHandover()})
	keepMissing(t, v, e.WaitReady("cache").Status.Endpoints[0])

	checkItems(t, e, append(flags, grantManualsRights(t, e, "oncall", everyRule))...)
}

func TestPluginFindsItemsInARoutedCacheThroughTLSAndAPassword(t *testing.T) {
	e := harness.New(t)
	v, flags := secureCache(t, e, cachev1alpha1.MemcachedSpec{Size: new(int32(2)), Router: &cachev1alpha1.Router{Enabled: true}})
	user := grantManualsRights(t, e, "oncall", everyRule)
	keepMissing(t, v, e.WaitReady("cache").Status.Endpoints[0])

	_, err := tryPlugin(e, "delete", "cache", "--prefix=user:", "--yes", user)
	require.ErrorContains(t, err, "give one with --cache-cert")
	top := checkItems(t, e, append(flags, user)...)

	require.NotEmpty(t, top.Clients)
	assert.Equal(t, e.Namespace+"/Pod/client", top.Clients[0].Name)
	assert.NotNil(t, top.Total.P99Seconds)
	assert.Regexp(t, `^(AGE +TOOK|No request has taken 10ms)`, runPlugin(t, e, "slow", "cache", user))
	t.Log(runPlugin(t, e, "top", "cache", "--sample=2s", user), runPlugin(t, e, "slow", "cache", "--limit=5", user))
}
