package relay_test

import (
	"crypto/tls"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/conversation"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/race"
	"example.com/memcached-operator/internal/testing/secrettest"
)

// modes are the ways that a request can take to memcached.
var modes = map[string]func(*member) *pod{
	"standalone": func(m *member) *pod {
		m.Kind = cachetest.Plain
		return m.serving()
	},
	"warm": (*member).serving,
	"forwarded": func(m *member) *pod {
		old := m.serving()
		m.replace()
		return old
	},
}

func inEachMode(t *testing.T, test func(t *testing.T, m *member, start func() *pod)) {
	t.Parallel()
	cachetest.SideBySide(t, modes, func(t *testing.T, start func(*member) *pod) {
		timing := cachetest.Patient
		timing.Survey = 250 * time.Millisecond
		m := newMember(t, timing)
		test(t, m, func() *pod { return start(m) })
	})
}

func TestRepliesAreThoseOfMemcached(t *testing.T) {
	inEachMode(t, func(t *testing.T, m *member, start func() *pod) {
		certificate := secrettest.NewCertificate(t)
		m.Frontend.TLSDir, m.Frontend.AllowPlaintext = secrettest.Mount(t, t.TempDir(), certificate.Secret()), true
		m.MemcachedArgs = []string{conversation.ExactFlush}
		direct, p := memcachedtest.StartMemcached(t, conversation.ExactFlush), start()
		for seed := range uint64(32) {
			requests := conversation.New(conversation.Dialect(seed%conversation.Dialects), seed)
			c := p.Client()
			if seed/4%2 == 1 {
				c = memcachedtest.NewClient(t, tls.Client(c.Conn, certificate.Trusted()))
			}
			want := conversation.Replay(direct.Client(), requests, seed)
			require.Greater(t, len(want), 500, "seed %d ended early", seed)
			conversation.RequireSame(t, want, conversation.Replay(c, requests, seed), seed)
		}
	})
}

func TestPipelinedRepliesKeepTheirOrderAcrossTheSwitch(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	c := m.serving().Client()
	c.Set("counter", "0")
	var handedOver atomic.Bool
	m.Once(step.HandedOver, func() { handedOver.Store(true) })
	done := make(chan struct{})
	go func() {
		defer close(done)
		const depth = 50
		batch := strings.Repeat("incr counter 1 noreply\r\nmn\r\nincr counter 1\r\n", depth)
		for count, last := 0, false; !last; {
			last = handedOver.Load()
			c.Send(batch)
			for range depth {
				count += 2
				noop, _ := c.Line()
				number, _ := c.Line()
				if !assert.Equal(t, fmt.Sprint("MN ", count), noop+" "+number) {
					return
				}
			}
		}
	}()

	m.replace()
	await.Closed(t, "the client", done)
}

func TestMemccapablePasses(t *testing.T) {
	inEachMode(t, func(t *testing.T, _ *member, start func() *pod) {
		conversation.RequireCapable(t, start().RealAddress())
	})
}

func TestRequestsThatEndAConnectionEndItAsMemcachedDoes(t *testing.T) {
	get := memcachedtest.Packet{Opcode: binaryGet, Key: "a"}
	requests := map[string]string{
		"endless line":       strings.Repeat("x", 3000),
		"bad magic":          get.Request() + strings.Repeat("\x55", 24),
		"long binary key":    memcachedtest.Packet{Opcode: binaryGet, Key: strings.Repeat("k", 300)}.Request(),
		"get with a value":   memcachedtest.Packet{Opcode: binaryGet, Key: "a", Value: "v"}.Request(),
		"key beyond the end": get.Request()[:8] + "\x00\x00\x00\x00" + get.Request()[12:],
	}
	inEachMode(t, func(t *testing.T, _ *member, start func() *pod) {
		direct, p := memcachedtest.StartMemcached(t), start()
		for name, request := range requests {
			want, got := direct.Client(), p.Client()
			want.Send(request)
			got.Send(request)
			assert.Equal(t, want.Rest(), got.Rest(), name)
		}
		assert.Equal(t, memcachedtest.Miss, p.Client().Get("a"))
	})
}

func TestHalfClosedClientGetsItsReplies(t *testing.T) {
	inEachMode(t, func(t *testing.T, _ *member, start func() *pod) {
		c := start().Client()
		c.Send("set a 0 0 1\r\nx\r\nget a\r\n")
		stream.CloseWrite(c.Conn)
		assert.Equal(t, "STORED\r\nVALUE a 0 1\r\nx\r\nEND\r\n", c.Rest())
	})
}

func TestSlowClientsStallNoOther(t *testing.T) {
	inEachMode(t, func(t *testing.T, _ *member, start func() *pod) {
		p := start()
		c := p.Client()
		c.Set("large", strings.Repeat("x", 500_000))
		for range 8 {
			p.Client().Send(strings.Repeat("get large\r\n", 200)) // and never reads
			p.Client().Send("set key 0 0 100\r\nhalf")
			p.Client().Send("get ha")
		}

		c.Fill("key", 1000, "v")
		assert.Equal(t, 1000, c.Kept("key", 1000, "v"))
	})
}

func skipUnderRace(t *testing.T) {
	if race.Enabled() {
		t.Skip("DID NOT RUN: the race detector makes sync.Pool drop what it holds. `make test` runs this without it.")
	}
}

// Not parallel: these count the allocations of the whole process.
func TestRequestsAllocateNothing(t *testing.T) {
	skipUnderRace(t)
	for _, mode := range []string{"standalone", "warm"} {
		t.Run(mode, func(t *testing.T) {
			c := modes[mode](newMember(t, cachetest.Patient)).Client()
			c.Set("key", "value")
			requests, replies := []byte("set key 0 0 5\r\nvalue\r\nget key\r\nmg key c v\r\ncas key 0 0 1 5\r\nx\r\nmn\r\n"), c.Replies
			assert.Zero(t, testing.AllocsPerRun(2000, func() {
				_, _ = c.Write(requests)
				for line := []byte{}; string(line) != "MN\r\n"; {
					var err error
					line, err = replies.ReadSlice('\n')
					if err != nil {
						t.Fatal(err)
					}
				}
			}))
		})
	}
}

func TestOversizedValueStreamsThroughInBoundedMemory(t *testing.T) {
	skipUnderRace(t)
	const size = 256 << 20
	c, piece := newMember(t, cachetest.Patient).serving().Client(), make([]byte, 1<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)

	c.Send(fmt.Sprintf("set key 0 0 %d\r\n", size))
	for range size / len(piece) {
		_, err := c.Write(piece)
		require.NoError(t, err)
	}

	assert.Equal(t, "SERVER_ERROR object too large for cache", c.Ask(""))
	assert.Equal(t, memcachedtest.Miss, c.Get("key"))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(size/32))
}

func TestLongGetsGetTheRepliesOfMemcachedFromFewOfItsBuffers(t *testing.T) {
	inEachMode(t, func(t *testing.T, m *member, start func() *pod) {
		m.MemcachedArgs = []string{"--extended=read_buf_mem_limit=2"} // Enough for 800 keys on each thread.
		direct, p := memcachedtest.StartMemcached(t), start()
		direct.Client().Fill("key", 30_000, "v")
		p.Client().Fill("key", 30_000, "v")
		random := rand.New(rand.NewPCG(1, 2))
		for seed, keys := range []int{127, 128, 129, 256, 257, 700, 50_000} {
			var line strings.Builder
			for range keys {
				fmt.Fprint(&line, strings.Repeat(" ", 1+random.IntN(20)/19), "key-", random.IntN(40_000))
			}
			requests := "get key-1\r\nget" + line.String() + "\r\ngets" + line.String() + "  \nmn\r\n"
			if keys < 800 {
				requests += "get" + line.String() + " " + strings.Repeat("k", 251) + "\r\n"
			}
			requests += "get key-2\r\nquit\r\n"
			want := conversation.Replay(direct.Client(), requests, uint64(seed))
			require.Greater(t, strings.Count(want, "VALUE"), keys)
			conversation.RequireSame(t, want, conversation.Replay(p.Client(), requests, uint64(seed)), uint64(seed))
		}
	})
}
