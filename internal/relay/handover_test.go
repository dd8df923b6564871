package relay_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

const (
	binaryGet wire.Opcode = 0x00
	binarySet wire.Opcode = 0x01
)

var noFlagsOrExpiry = strings.Repeat("\x00", 8)

func TestHandoverKeepsValuesAndFlags(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	c := old.Client()
	c.Fill("key", 20_000, "v")
	values := map[string]string{
		"empty": "", "large": strings.Repeat("0123456789", 100_000), "protocol": "\r\nEND\r\nMN\r\nVA 1\r\n",
		strings.Repeat("k", wire.MaxKey): "longest key", "ключ%41": "escaped in the dump",
	}
	for key, value := range values {
		c.Set(key, value)
	}
	require.Equal(t, "STORED", c.Ask("set flagged 4294967295 0 1\r\nx"))

	m.MemcachedArgs = []string{"--memory-limit=128"}
	next := m.replace()
	m.RemovePod(old)

	c = next.Client()
	assert.Equal(t, 20_000, c.Kept("key", 20_000, "v"))
	for key, value := range values {
		assert.Equal(t, value, c.Get(key), key)
	}
	assert.Equal(t, "VALUE flagged 4294967295 1", c.Ask("get flagged"))
	assert.EqualValues(t, 20_006, next.Report().Items)
	for _, sample := range []string{`role{role="holding"} 1`, `handover_outcome{outcome="warm"} 1`, "handover_items 20006", "handover_expected_items 20006"} {
		assert.Contains(t, next.Metrics(), "\nmemcached_relay_"+sample+"\n")
	}
}

func TestHandoverKeepsKeysThatTextCannotSpell(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	keys := []string{"a b", "x\r\nflush_all\r\n", "\x00", "changed \n"}
	c := old.Client()
	for _, key := range keys {
		c.Exchange(memcachedtest.Packet{Opcode: binarySet, Extras: noFlagsOrExpiry, Key: key, Value: "first"})
	}
	meta, encoded := old.Client(), base64.StdEncoding.EncodeToString([]byte("é"))
	require.Equal(t, "HD", meta.Ask("ms "+encoded+" 1 b\r\nx"))
	before := meta.Ask("mg " + encoded + " b k")
	m.Once(step.AboutToHold, func() {
		assert.Equal(t, "HD", meta.Ask("ms "+base64.StdEncoding.EncodeToString([]byte(keys[3]))+" 6 b\r\nsecond"))
	})

	next := m.replace()

	c = next.Client()
	for i, want := range []string{"first", "first", "first", "second"} {
		assert.Equal(t, want, c.Exchange(memcachedtest.Packet{Opcode: binaryGet, Key: keys[i]}).Value, "%q", keys[i])
	}
	assert.Equal(t, before, next.Client().Ask("mg "+encoded+" b k"))
}

func TestHandoverKeepsAnItemForItsWholeTTL(t *testing.T) {
	t.Parallel()
	const fortyDays = 40 * 24 * 3600
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	c := old.Client()
	c.Set("forever", "x")
	c.Ask("set hour 0 3600 1\r\nx")
	c.Ask("set touched 0 3600 1\r\nx")
	c.Ask(fmt.Sprintf("set dated 0 %d 1\r\nx", time.Now().Unix()+fortyDays))
	next := m.create()
	m.Once(step.ListingKeys, func() { next.Memcached.Client().AwaitTicks(3) })
	m.Once(step.AboutToHold, func() { c.Ask("touch touched 600") })

	next.Start()
	next.AwaitOutcome(report.Warm)

	original, copied := old.Memcached.Client(), next.Memcached.Client()
	assert.Equal(t, "HD t-1", copied.Ask("mg forever t"))
	ttl := func(c *memcachedtest.Client, key string) int {
		left, err := strconv.Atoi(strings.TrimPrefix(c.Ask("mg "+key+" t"), "HD t"))
		require.NoError(t, err, key)
		return left
	}
	// The two clocks tick at different moments, so a copy that lasts as long is ahead for a part of each second.
	for until := copied.Stat("stats", "uptime") + 2; copied.Stat("stats", "uptime") < until; <-time.After(20 * time.Millisecond) {
		for _, key := range []string{"hour", "touched", "dated"} {
			before, left, after := ttl(original, key), ttl(copied, key), ttl(original, key)
			// A busy machine makes either clock tick late, which is what the further second on each side is for.
			require.GreaterOrEqual(t, left, after-1, key)
			require.LessOrEqual(t, left, before+2, key)
		}
	}
}

func TestHandoverLeavesInvalidatedItemsAndPlaceholders(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	c := m.serving().Client()
	c.Set("invalid", "x")
	c.Ask("md invalid I")
	c.Ask("mg placeholder N300")

	next := m.replace().Client()

	assert.Equal(t, "EN", next.Ask("mg invalid"))
	assert.Equal(t, "EN", next.Ask("mg placeholder"))
}

func TestEveryKindOfWriteIsFollowedDuringTheCopy(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	writes := []string{
		"set %s 0 0 1\r\n7", "replace %s 0 0 1\r\n7", "append %s 0 0 1\r\n7", "prepend %s 0 0 1\r\n7", "delete %s", "incr %s 2", "decr %s 2",
		"touch %s -1", "gat -1 other %s", "gats -1 %s", "ms %s 1\r\n7", "md %s", "ma %s", "mg %s T-1", "set %s 0 0 1 noreply\r\n7\r\nmn",
		// A write that fails, and yet deletes the old value.
		"set %s 0 0 2000000\r\n" + strings.Repeat("x", 2_000_000),
	}
	c := old.Client()
	for i := range writes {
		c.Set(strconv.Itoa(i), "5")
	}
	m.Once(step.AboutToHold, func() {
		for i, write := range writes {
			c.Ask(fmt.Sprintf(write, strconv.Itoa(i)))
		}
	})

	next, truth := m.replace().Client(), old.Memcached.Client()

	for i, write := range writes {
		require.NotEqual(t, "5", truth.Get(strconv.Itoa(i)), "%.30q changed nothing", write)
		assert.Equal(t, truth.Get(strconv.Itoa(i)), next.Get(strconv.Itoa(i)), "%.30q", write)
	}
}

func TestTokenFromTheOldPodMatchesNothingInTheNew(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	c := m.serving().Client()
	token := func() string { return strings.Fields(c.Ask("gets key"))[4] }
	for range 20 {
		c.Set("key", "old")
	}
	stale := token()

	m.replace()

	// The new memcached counts up through the old token.
	for range 40 {
		c.Set("key", "new")
		require.Equal(t, "EXISTS", c.Ask("cas key 0 0 1 "+stale+"\r\nx"))
	}
	assert.Equal(t, "STORED", c.Ask("cas key 0 0 1 "+token()+"\r\nx"))
}

func TestSmallerPodTakesWhatFitsAndNothingStale(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	m.MemcachedArgs = []string{"--max-item-size=4m"}
	c := m.serving().Client()
	c.Fill("key", 100, "v")
	c.Set("grown", "small")
	m.Once(step.AboutToHold, func() { c.Set("grown", strings.Repeat("x", 3<<20)) })

	m.MemcachedArgs = nil
	m.replace()

	assert.Equal(t, memcachedtest.Miss, c.Get("grown"))
	assert.Equal(t, 100, c.Kept("key", 100, "v"))
}

func TestItemsAreEncryptedBetweenPods(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	c := m.serving().Client()
	value := strings.Repeat("confidential", 1000)
	c.Set("key", value)
	tapped := m.Network.Tap(cachetest.BetweenPods)

	m.replace()

	require.Equal(t, value, c.Get("key"))
	assert.Greater(t, len(tapped()), 2*len(value), "the copy and the forwarded reply")
	assert.NotContains(t, tapped(), "confidential")
}

func TestEveryClientsWayToTheNewPodIsOpenBeforeTheSwitch(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	clients := make([]*memcachedtest.Client, 500)
	for i := range clients {
		clients[i] = old.Client()
		clients[i].Set(strconv.Itoa(i), "v")
	}
	checked := m.Once(step.AboutToHold, func() { assert.GreaterOrEqual(t, m.Network.Dialled(old.IP), len(clients)) })

	m.replace()

	checked()
	for i, c := range clients {
		assert.Equal(t, "v", c.Get(strconv.Itoa(i)))
	}
}

func TestCopyInAnUnknownFormatIsRefused(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	old.Client().Set("key", "value")
	self, other := netip.AddrPortFrom(m.create().IP, cachetest.HandoverPort), netip.AddrPortFrom(old.IP, cachetest.HandoverPort)
	later, err := peer.NewClient(self, m.KeyFile, m.MemberID(0), m.Dial, await.Timeout, m.Logger("later"))
	require.NoError(t, err)

	conn, _, err := peer.Protocol[transfer.Request, peer.Verdict]("take-over").Call(t.Context(), later, other, transfer.Request{CopyVersion: 99})
	require.NoError(t, err)
	refusal, _ := io.ReadAll(conn)

	assert.Contains(t, string(refusal), "format 1, not 99")
	assert.Equal(t, "value", old.Client().Get("key"))
}

func TestCopyIsCutShortWhenTheGracePeriodRunsOut(t *testing.T) {
	t.Parallel()
	timing := cachetest.Patient
	timing.Exit = time.Hour // So the time to hurry comes at once, long before the end.
	m := newMember(t, timing)
	m.GracePeriod = 3 * time.Hour
	old := m.serving()
	c := old.Client()
	c.Fill("key", 1000, "v")
	c.Fill("busy", 100, "v")
	require.Equal(t, 100, c.Kept("busy", 100, "v"))
	hurrying := m.Once(step.OutOfTime, func() {})
	old.Terminate()
	hurrying()
	m.Once(step.AboutToHold, func() { c.Set("late", "value") })

	next := m.add()

	assert.Contains(t, next.AwaitOutcome(report.Warm).Reason, "grace period ended")
	assert.Less(t, next.Client().Kept("key", 1000, "v"), 1000)
	assert.Equal(t, 100, next.Client().Kept("busy", 100, "v"))
	assert.Equal(t, "value", next.Client().Get("late"))
}

func TestOldPodTakesTheItemsBackWhenARolloutIsUndone(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	old.Client().Fill("key", 100, "first")
	next := m.replace()
	next.Client().Fill("key", 100, "second")

	m.RemovePod(next)

	old.AwaitOutcome(report.Warm)
	assert.Equal(t, 100, old.Client().Kept("key", 100, "second"))
}

func TestTwoReplacementsAtOnceServeOneSetOfItems(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	old := m.serving()
	old.Client().Fill("key", 100, "v")

	first, second := m.add(), m.add()
	await.Condition(t, "both to take over in turn", func() bool {
		return first.Report().Outcome == report.Warm && second.Report().Outcome == report.Warm
	})

	for i, writer := range m.Pods() {
		writer.Client().Set("shared", strconv.Itoa(i))
		for _, reader := range m.Pods() {
			assert.Equal(t, strconv.Itoa(i), reader.Client().Get("shared"))
		}
	}
	assert.Equal(t, 100, old.Client().Kept("key", 100, "v"))
}

// sized stores keys PREFIX-0 and so on, with values of one size.
func sized(c *memcachedtest.Client, prefix string, n, size int) (version string) {
	version = strings.Repeat("x", size)
	c.Fill(prefix, n, version)
	return version
}

func TestFullCacheKeepsItsHotSetThroughAHandoverAndLaterWrites(t *testing.T) {
	t.Parallel()
	const hot = 4000
	type shape struct{ mebibytes, hotSize int }
	cachetest.SideBySide(t, map[string]shape{
		"into the same memory":             {32, 1000},
		"into half":                        {16, 1000},
		"into half, with hot items larger": {16, 1500},
	}, func(t *testing.T, s shape) {
		m := newMember(t, cachetest.Patient)
		m.MemcachedArgs = []string{"--memory-limit=32"}
		c := m.serving().Client()
		value := sized(c, "hot", hot, s.hotSize)
		for batch := range 10 {
			for range 2 {
				require.Equal(t, hot, c.Kept("hot", hot, value))
			}
			sized(c, fmt.Sprint("cold", batch), 3000, 1000)
		}
		require.Positive(t, c.Stat("stats", "evictions"), "the cache is full")

		m.MemcachedArgs = []string{fmt.Sprint("--memory-limit=", s.mebibytes)}
		next := m.replace()

		status := next.Report()
		assert.Equal(t, next.Client().Stat("stats", "curr_items"), status.Items)
		assert.Equal(t, s.mebibytes < 32, status.Items < status.Listed*3/4, "%+v", status)
		for batch := range 10 {
			sized(c, fmt.Sprint("later", batch), s.mebibytes*50, 1000)
			if s.hotSize != 1000 {
				// memcached moves pages away from a slab class whose items nobody reads any more, with or without a handover.
				c.Kept("hot", hot, value)
			}
		}
		require.Positive(t, c.Stat("stats", "evictions"))
		assert.GreaterOrEqual(t, c.Kept("hot", hot, value), hot*99/100)
	})
}

func TestStepDownOfAnAutoscaledCacheLeavesOnlyIdleItemsBehind(t *testing.T) {
	t.Parallel()
	const hot, fresh, idle = 2000, 2000, 16_000
	m := newMember(t, cachetest.Patient)
	m.MemcachedArgs = []string{"--memory-limit=32", "--extended=" + stats.LRUOptions}
	c := m.serving().Client()
	// The hot items are the oldest, and are never written again.
	value := sized(c, "hot", hot, 1000)
	sized(c, "old", idle, 1000)
	for range 3 {
		require.Equal(t, hot, c.Kept("hot", hot, value))
		require.Equal(t, idle, c.Kept("old", idle, value))
	}
	lastUsed := c.Stat("stats", "uptime")
	await.Condition(t, "the other items to go idle", func() bool {
		return c.Kept("hot", hot, value) == hot && c.Stat("stats", "uptime") > lastUsed+8
	})
	sized(c, "new", fresh, 1000)
	m.Once(step.ListingKeys, func() { c.Kept("hot", hot, value) })

	m.MemcachedArgs[0] = "--memory-limit=12"
	m.replace()

	assert.Equal(t, hot, c.Kept("hot", hot, value))
	assert.Equal(t, fresh, c.Kept("new", fresh, value))
	assert.Less(t, c.Kept("old", idle, value), idle/2)
}

// From 1.6.25, memcached's own flush overlooks an item that was touched in the same second.
func TestFlushLeavesNoItemThatWasJustTouched(t *testing.T) {
	t.Parallel()
	const keys = 1000
	touch := func(c *memcachedtest.Client) {
		c.Fill("key", keys, "v")
		c.AwaitTicks(2)
		for i := range keys / 2 {
			require.Equal(c.T, "NOT_STORED", c.Ask(memcachedtest.Storage("add", fmt.Sprint("key-", i), "x")))
		}
	}
	cachetest.SideBySide(t, map[string]func(*member) *pod{
		"a client's": func(m *member) *pod {
			p := m.serving()
			c := p.Client()
			touch(c)
			c.Ask("flush_all")
			return p
		},
		"a client's, without warm handover": func(m *member) *pod {
			m.Kind = cachetest.Plain
			p := m.serving()
			c := p.Client()
			touch(c)
			c.Ask("flush_all")
			return p
		},
		"a binary client's": func(m *member) *pod {
			p := m.serving()
			touch(p.Client())
			p.Client().Exchange(memcachedtest.Packet{Opcode: 0x08})
			return p
		},
		"a starting relay's": func(m *member) *pod {
			p := m.create()
			touch(p.Memcached.Client())
			p.Start()
			p.AwaitOutcome(report.Cold)
			return p
		},
		"one during a copy": func(m *member) *pod {
			c := m.serving().Client()
			next := m.create()
			m.Once(step.AboutToHold, func() {
				touch(next.Memcached.Client())
				c.Ask("flush_all")
			})
			next.Start()
			next.AwaitOutcome(report.Warm)
			return next
		},
	}, func(t *testing.T, flush func(*member) *pod) {
		assert.Zero(t, flush(newMember(t, cachetest.Patient)).Memcached.Client().Kept("key", keys, "v"))
	})
}

func TestMetaTokensMeanWhatTheyDoInMemcached(t *testing.T) {
	t.Parallel()
	c := newMember(t, cachetest.Patient).serving().Client()
	c.Set("key", "first")
	token := strings.TrimPrefix(c.Ask("mg key c"), "HD c")

	assert.Contains(t, c.Ask("me key"), " cas="+token+" ")
	assert.Equal(t, "EX", c.Ask("ms key 1 I C"+token+"0\r\nx"), "a newer token")
	assert.Equal(t, "HD", c.Ask("ms key 1 I C1\r\nx"), "an older token")
	assert.Contains(t, strings.Fields(c.Ask("mg key")), "X", "which leaves the item stale")
}

func TestExpiryAfter2038IsAnsweredDuringACopy(t *testing.T) {
	t.Parallel()
	const request = "set key 0 4102444800 1\r\nx"
	m := newMember(t, cachetest.Patient)
	c, want := m.serving().Client(), memcachedtest.StartMemcached(t).Client().Ask(request)
	m.Once(step.AboutToHold, func() { assert.Equal(t, want, c.Ask(request)) })

	m.replace()

	assert.True(t, answers(c))
}
