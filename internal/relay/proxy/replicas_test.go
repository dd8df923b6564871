package proxy_test

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// replicas notes what it is told, and answers each Invalidate when the test does.
type replicas struct {
	held, read []string
	answer     chan error
}

func (r *replicas) Invalidate(w *proxy.Writes) error {
	var keys []string
	w.Each(new(slots.All()), func(key []byte, stale bool) { keys = append(keys, string(key)+map[bool]string{true: "!"}[stale]) })
	if w.Flush {
		keys = append(keys, "*")
	}
	r.held = append(r.held, strings.Join(keys, " "))
	return <-r.answer
}

func (r *replicas) NoteRead(key []byte) { r.read = append(r.read, string(key)) }
func (r *replicas) Drain()              {}

func (r *replicas) give(answer error) {
	r.answer <- answer
	synctest.Wait()
}

func (s *script) replicated() (server, *replicas) {
	r := &replicas{answer: make(chan error)}
	s.t.Cleanup(func() { close(r.answer) })
	s.Restrict(slots.All(), r)
	return s.serving(), r
}

func TestTheWritesOfAChunkWaitTogetherForTheReplicas(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		here, r := s.replicated()
		const chunk = "get a\r\nset b 0 0 1 noreply\r\nv\r\nmd Yw== b I\r\ngat 5 d e\r\n"

		s.client().send(chunk)

		memcached := here.expect("")
		settled := s.SettleClients()
		time.Sleep(10 * slowClient)
		assert.False(t, closed(settled))
		r.give(nil)
		memcached.expect(chunk + "mn\r\n")
		assert.Equal(t, []string{"b c! d e"}, r.held)
	})
}

func TestAReadWaitsForNoReplica(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		here, r := s.replicated()
		const chunk = "get a b\r\nmg Yw== b v\r\nmn\r\n"
		binary := memcachedtest.Packet{Key: "d"}.Request()

		s.client().send(chunk)
		here.expect(chunk)
		s.client().send(binary)
		here.expect(binary)
		s.client().send("get" + strings.Repeat(" long", 2000) + " last\r\n")

		assert.Empty(t, r.held)
		assert.Equal(t, []string{"a", "b", "c", "d"}, r.read[:4])
		assert.Contains(t, r.read, "last")
	})
}

func TestAWriteThatWasHeldGoesNoFurtherIfItHasBecomeTooLate(t *testing.T) {
	for name, meanwhile := range map[string]func(*script) error{
		"the replicas refuse it": func(*script) error { return errors.New("read-only") },
		"the lease runs out":     func(s *script) error { s.leased.Store(false); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(_ *testing.T, s *script) {
				here, r := s.replicated()
				client := s.client()
				client.send("delete a noreply\r\nmn\r\n")
				memcached := here.expect("")

				r.give(meanwhile(s))

				memcached.expectLast("")
				memcached.exit()
				client.expectLast("")
			})
		})
	}
}

func TestAFlushWaitsForTheReplicasBeforeItRemovesAnything(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		here, r := s.replicated()
		purged := false
		here.Purge = func() error { purged = true; return nil }

		go func() { _ = s.Flush() }()
		synctest.Wait()

		memcached := here.expect("")
		assert.False(t, purged)
		r.give(nil)
		memcached.expect("flush_all\r\n")
		assert.True(t, purged)
		assert.Equal(t, []string{"*"}, r.held)
	})
}

func TestAPrimarysFlushGoesNoFurther(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		here, r := s.replicated()

		go func() { _ = s.NewInlet(func() {}).Flush() }()
		synctest.Wait()

		here.expect("flush_all\r\n")
		assert.Empty(t, r.held)
	})
}

func TestAnInletIsHeldTrackedAndSettledAsAClientIs(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		here, inlet := s.server(proxy.Here), s.NewInlet(func() {})
		changes, begun := proxy.NewChanges(keylog.New(t.TempDir(), 0), nil), make(chan struct{})
		go func() {
			defer close(begun)
			assert.NoError(t, inlet.Begin())
		}()
		require.False(t, closed(begun))

		s.Set(proxy.Route{To: here.Destination, Changes: changes})
		require.True(t, closed(begun))
		inlet.Track([]byte("key"))
		settled := s.Settle()
		assert.False(t, closed(settled))
		assert.True(t, closed(s.SettleClients()))
		inlet.End()

		assert.True(t, closed(settled))
		assert.EqualValues(t, 1, changes.Keys.Len())
		s.routeTo(s.server(proxy.Successor))
		assert.Error(t, inlet.Begin())
	})
}

func TestWritesWaitUntilAStreamThatWasCutHasFinishedItsBatch(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		aborted := false
		here, inlet := s.serving(), s.NewInlet(func() { aborted = true })
		require.NoError(t, inlet.Begin())

		idle := inlet.Cut()
		s.client().send("get a\r\ndelete a\r\n")

		memcached := here.expect("get a\r\n")
		assert.True(t, aborted)
		assert.False(t, closed(idle))
		inlet.End()
		memcached.expect("delete a\r\n")
		assert.Error(t, inlet.Begin())
	})
}

type instant struct{}

func (instant) Invalidate(*proxy.Writes) error { return nil }
func (instant) NoteRead([]byte)                {}
func (instant) Drain()                         {}

func TestReplicasCostARequestNoAllocation(t *testing.T) {
	chunk := []byte(strings.Repeat("get a b\r\nmg Yw== b v\r\nms Yw== 1 b q\r\nv\r\nset d 0 0 1 noreply\r\nv\r\n", 20))
	allocations := func(replicas proxy.Replicas) float64 {
		client, served := net.Pipe()
		server, memcached := net.Pipe()
		defer client.Close()
		p := proxy.New(time.Hour, func() bool { return true })
		p.Restrict(slots.All(), replicas)
		p.Set(proxy.Route{To: &proxy.Destination{Dial: func() (net.Conn, error) { return server, nil }}})
		go p.Serve(served, nil)
		got := make([]byte, len(chunk))
		return testing.AllocsPerRun(100, func() {
			_, _ = client.Write(chunk)
			_, _ = io.ReadFull(memcached, got)
		})
	}
	assert.InDelta(t, allocations(nil), allocations(instant{}), 0)
}
