package routed_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// These tests call the members as a router that breaks the rules would.

func uplinkOf(t *testing.T, c *cachetest.Cache, cacheID string) *uplink.Client {
	client, err := uplink.NewClient(c.KeyFile, cacheID, c.Dial, await.Timeout, await.Timeout, c.Logger("test"))
	require.NoError(t, err)
	return client
}

func connect(t *testing.T, c *cachetest.Cache, ordinal int) *memcachedtest.Client {
	conn, _, err := uplinkOf(t, c, c.CacheID).Connect(t.Context(), c.Member(ordinal).Address())
	require.NoError(t, err)
	return memcachedtest.NewClient(t, conn)
}

func keyIn(set slots.Set, prefix string) string {
	for i := 0; ; i++ {
		if key := fmt.Sprint(prefix, i); set.Has(slots.Of([]byte(key))) {
			return key
		}
	}
}

func TestAMemberHangsUpOnWhatItDoesNotServe(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 2, cachetest.Options{})
	own, foreign := keyIn(c.Record().Owned(0), "k"), keyIn(c.Record().Owned(1), "k")
	encoded := base64.StdEncoding.EncodeToString([]byte(foreign))
	for _, request := range []string{
		"get " + foreign, "gets " + own + " " + foreign, "gat 0 " + own + " " + foreign, " get " + foreign,
		"get" + strings.Repeat(" "+own, 20000) + " " + foreign, "get " + keyIn(c.Record().Owned(0), foreign+"\x00"),
		memcachedtest.Storage("set", foreign, "v"), "delete " + foreign + " noreply", "mg " + foreign + " v",
		"mg " + encoded + " b v", "mg " + keyIn(c.Record().Owned(0), encoded+"!") + " b v",
		"flush_all", "flush_all 100", "lru_crawler metadump all", "watch",
	} {
		client := connect(t, c, 0)
		client.Set(own, "v")

		_, _ = client.Write([]byte(request + "\r\nmn\r\n"))

		assert.Empty(t, client.Rest(), "%.60q", request)
	}
	binary := connect(t, c, 0)
	binary.Send(memcachedtest.Packet{Key: foreign}.Request())
	assert.Empty(t, binary.Rest())
	assert.Equal(t, "v", connect(t, c, 0).Get(own))
	assert.EqualValues(t, 1, c.Member(0).Memcached.Client().Stat("stats", "curr_items"))
}

func TestOnlyTheCachesOwnRoutersAreServed(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 1, cachetest.Options{EncryptRequests: true})
	conn, err := c.Dial(t.Context(), "tcp", c.Member(0).Address().String())
	require.NoError(t, err)
	plain := memcachedtest.NewClient(t, conn)

	plain.Send(memcachedtest.Storage("set", "k", "v") + "\r\n")
	_, _, err = uplinkOf(t, c, "another cache").Connect(t.Context(), c.Member(0).Address())

	assert.Equal(t, "SERVER_ERROR this port takes no clients: connect to the address in the cache's status.endpoints\r\n", plain.Rest())
	assert.Error(t, err)
	assert.Equal(t, memcachedtest.Miss, connect(t, c, 0).Get("k"))
}

func TestARelayTakesNoOldOrReplayedRecord(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 1, cachetest.Options{})
	old, pod := c.Record(), c.Member(0)
	replayed := c.Seal(slots.New("another"), pod.Report().Slots.Challenge)
	c.Resize(2)
	c.StopOperator()

	for cause, sealed := range map[string][]byte{"challenge": replayed, "later record": c.Seal(old, pod.Report().Slots.Challenge)} {
		status, answer := pod.Post(report.RecordPath, sealed)

		assert.Equal(t, http.StatusConflict, status)
		assert.Contains(t, answer, cause)
	}
	assert.Equal(t, c.Record().Owned(0), pod.Report().Slots.Serving)
}

func TestARelayThatRestartsServesNothingUntilItIsNamedAgain(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 3, cachetest.Options{})
	// A relay that finds no item, and has not yet noted on disk that it was a member, takes itself for the pod's first.
	connect(t, c, 1).Set(keyIn(c.Record().Owned(1), "k"), "v")
	startOperator := c.StopOperator()

	c.Member(1).Restart()

	cold := c.Member(1).AwaitOutcome(report.Cold)
	assert.False(t, c.Record().Names(cold.Slots.Membership.ID))
	assert.True(t, cold.Slots.Serving.Empty())
	await.Condition(t, "the pod to be ready, so that it holds no rollout up", c.Member(1).Ready)
	// Before it is ready, the relay may not have seen its memcached yet, and gives that as its reason.
	assert.Contains(t, c.Member(1).Report().Refusing, "waits for the operator")
	startOperator()
	await.Condition(t, "the new ID to be named", func() bool { return c.Record().Names(cold.Slots.Membership.ID) })
	c.AwaitSettled()
}

func TestAPurgeRemovesKeysThatNoTextCommandCanName(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 1, cachetest.Options{})
	moving := movingToNewMember(c.Record())
	leaving, staying := keyIn(moving, strings.Repeat(" ", 240)), keyIn(slots.All().Minus(moving), strings.Repeat(" ", 240))
	client := connect(t, c, 0)
	for _, key := range []string{leaving, staying} {
		require.Zero(t, client.Exchange(memcachedtest.Packet{Opcode: 0x01, Extras: strings.Repeat("\x00", 8), Key: key, Value: "old"}).Status)
	}

	c.Resize(2)
	c.Resize(1)

	assert.NotZero(t, client.Exchange(memcachedtest.Packet{Key: leaving}).Status)
	assert.Equal(t, "old", client.Exchange(memcachedtest.Packet{Key: staying}).Value)
}

func TestATokenFromOneMemberMatchesNothingOnAnother(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 1, cachetest.Options{})
	moving := movingToNewMember(c.Record())
	key, source := keyIn(moving, "k"), connect(t, c, 0)
	source.Set(key, "first")
	token := strings.Fields(source.Ask("gets " + key))[4]
	source.Set(key, "second")

	c.Resize(2)

	target := connect(t, c, 1)
	assert.Equal(t, "EXISTS", target.Ask("cas "+key+" 0 0 1 "+token+"\r\nx"))
	assert.Equal(t, "second", target.Get(key))
}
