package simulated_test

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/simulated"
)

func connect(t *testing.T, server memcached.Server) *memcachedtest.Client {
	conn, err := server()
	require.NoError(t, err)
	return memcachedtest.NewClient(t, conn)
}

// A twin is one of two servers that are sent the same requests.
type twin struct {
	server       memcached.Server
	text, binary *memcachedtest.Client
	// tokens has the last CAS token of each key. The servers need not give out the same numbers.
	tokens map[string]string
}

func newTwin(t *testing.T, server memcached.Server) *twin {
	return &twin{server, connect(t, server), connect(t, server), map[string]string{}}
}

var (
	withToken = regexp.MustCompile(`^(VALUE (\S+) \d+ \d+) (\d+)$`)
	// variable is what depends on the moment, or on memcached's version: a TTL, and the key of a miss.
	variable = regexp.MustCompile(` t\d+|^(EN) k\S+`)
)

func (w *twin) ask(t *testing.T, key, request string) (reply []string) {
	if request == "binary delete" {
		w.binary.Send(memcachedtest.Packet{Opcode: 0x14, Key: key}.Request())
		first := w.binary.Exchange(memcachedtest.Packet{Opcode: wire.OpNoop})
		if first.Opcode != wire.OpNoop {
			_, err := io.CopyN(io.Discard, w.binary.Replies, wire.HeaderSize)
			require.NoError(t, err)
		}
		return []string{fmt.Sprint(first)}
	}
	w.text.Send(strings.Replace(request, "TOKEN", cmp.Or(w.tokens[key], "0"), 1) + "\r\nmn\r\n")
	for {
		line, err := w.text.Line()
		require.NoError(t, err, request)
		if line == "MN" {
			return reply
		}
		if parts := withToken.FindStringSubmatch(line); parts != nil {
			line, w.tokens[parts[2]] = parts[1], parts[3]
		}
		reply = append(reply, variable.ReplaceAllString(line, "$1"))
	}
}

func (w *twin) keys(t *testing.T) (keys []string) {
	require.NoError(t, w.server.List(t.Context(), func(entry *memcached.Entry) error {
		keys = append(keys, string(entry.Key))
		return nil
	}))
	slices.Sort(keys)
	return keys
}

func generate(random *rand.Rand) (key, request string) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	key, value := pick("a", "b", "c", "d%/e"), pick("7", "99", "1000", "text")
	flags, exptime, noreply := pick("0", "4294967295"), pick("0", "0", "0", "9000", "2000000000", "-1"), pick("", "", " noreply")
	stored := fmt.Sprintf(" %s %s %s %d", key, flags, exptime, len(value))
	if random.IntN(200) == 0 {
		return key, pick("flush_all", "flush_all 0 noreply")
	}
	return key, pick(
		"get "+key+" a b", "gets "+key, "gets "+key,
		pick("set", "add", "append")+stored+noreply+"\r\n"+value,
		"cas"+stored+" TOKEN\r\n"+value,
		"incr "+key+" 1", "touch "+key+" "+exptime,
		pick("delete "+key+noreply, "md "+key+" q", "binary delete"),
		fmt.Sprintf("ms %s %d F%s T%s q\r\n%s", key, len(value), flags, exptime, value),
		"mg "+key+pick(" v f t u k", " q"),
		// Whether an item counts as read after each kind of write differs between versions.
		fmt.Sprintf("ms %s 1\r\n1\r\n%smg %[1]s h u", key, pick("", "get "+key+"\r\n", "mg "+key+" u\r\n", "mg "+key+" q\r\n")),
	)
}

func TestRepliesAreThoseOfTheRealMemcached(t *testing.T) {
	actual := newTwin(t, memcached.Socket(memcachedtest.StartMemcached(t).Socket))
	standIn := newTwin(t, simulated.StartMemcached(t).Dial)
	random := rand.New(rand.NewPCG(1, 0))

	for i := range 3000 {
		key, request := generate(random)
		if strings.HasPrefix(request, "flush_all") {
			// By itself, the real one can overlook an item. The relay never flushes without this.
			require.NoError(t, actual.server.Purge())
			require.NoError(t, standIn.server.Purge())
		}
		require.Equal(t, actual.ask(t, key, request), standIn.ask(t, key, request), "request %d: %q", i, request)
	}

	for _, w := range []*twin{actual, standIn} {
		_, err := w.server.Wipe(t.Context())
		require.NoError(t, err)
		w.text.Set("plain", "1")
		w.text.Set("50%/+", "1")
		assert.Equal(t, []string{"50%/+", "plain"}, w.keys(t))
		assert.EqualValues(t, 2, w.text.Stat("stats", "curr_items"))
	}
}

func TestAnItemExpiresOnTheBubblesClock(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		c := connect(t, simulated.StartMemcached(t).Dial)
		require.Equal(t, "STORED", c.Ask("set key 0 3600 1\r\nv"))

		time.Sleep(time.Hour - time.Nanosecond)
		assert.Equal(t, "v", c.Get("key"))
		time.Sleep(time.Nanosecond)
		assert.Equal(t, memcachedtest.Miss, c.Get("key"))
	})
}

func TestAKillEndsTheConnectionsAndLosesTheItems(t *testing.T) {
	m := simulated.StartMemcached(t)
	c := connect(t, m.Dial)
	c.Set("key", "v")

	m.Kill()

	assert.Empty(t, c.Rest())
	_, err := m.Dial()
	require.Error(t, err)
	m.Start()
	assert.Equal(t, memcachedtest.Miss, connect(t, m.Dial).Get("key"))
}
