package deadline

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/bubble"
)

const timeout = 3 * time.Second

// A pair is a caller and a relay, with a network between them that can hold either direction back.
type pair struct {
	t        *testing.T
	enforcer Enforcer
	group    *Group
	// toRelay and toCaller are closed while bytes get through.
	toRelay, toCaller atomic.Pointer[chan struct{}]
}

func inBubble(t *testing.T, test func(*pair)) {
	bubble.Test(t, func(t *testing.T) {
		p := &pair{t: t}
		caller, callerSide := net.Pipe()
		relay, relaySide := net.Pipe()
		go p.carry(relaySide, callerSide, &p.toRelay)
		go p.carry(callerSide, relaySide, &p.toCaller)
		id, accepted := ID{Group: 7}, make(chan struct{})
		go p.enforcer.Serve(relay, id, timeout, func() error {
			close(accepted)
			return nil
		})
		<-accepted
		p.group = NewGroup(caller, id, timeout)
		test(p)
		_ = caller.Close()
		time.Sleep(2 * timeout)
	})
}

// carry takes bytes at once, as a socket's buffer does, and delivers them when the way is open.
func (p *pair) carry(to io.WriteCloser, from io.Reader, gate *atomic.Pointer[chan struct{}]) {
	packets := make(chan []byte, 100)
	go func() {
		defer close(packets)
		for {
			packet := make([]byte, 64)
			size, err := from.Read(packet)
			if err != nil {
				return
			}
			packets <- packet[:size]
		}
	}()
	for more := true; more; {
		var packet []byte
		packet, more = <-packets
		if open := gate.Load(); open != nil {
			<-*open
		}
		_, _ = to.Write(packet)
	}
	_ = to.Close()
}

func (p *pair) block(gate *atomic.Pointer[chan struct{}]) (release func()) {
	open := make(chan struct{})
	gate.Store(&open)
	release = sync.OnceFunc(func() { close(open) })
	p.t.Cleanup(release)
	return release
}

// A joined connection leaves as soon as it is cut.
type joined struct {
	Membership
	cut atomic.Bool
}

func (p *pair) connect() *joined {
	membership, ok := p.group.Join()
	require.True(p.t, ok)
	j := &joined{Membership: membership}
	wasCut := make(chan struct{})
	leave, ok := p.enforcer.Join(membership.ID, func() {
		if !j.cut.Swap(true) {
			close(wasCut)
		}
	})
	go func() {
		<-wasCut
		leave()
	}()
	require.True(p.t, ok)
	return j
}

func TestConnectionsLastWhileHeartbeatsComeBack(t *testing.T) {
	inBubble(t, func(p *pair) {
		c := p.connect()

		time.Sleep(100 * timeout)

		p.enforcer.Enforce()
		assert.False(t, c.cut.Load())
	})
}

func TestGivingUpCutsOnlyThatConnectionAndTakesNoTime(t *testing.T) {
	inBubble(t, func(p *pair) {
		lost, other, began := p.connect(), p.connect(), time.Now()

		lost.GiveUp()

		assert.Zero(t, time.Since(began))
		assert.True(t, lost.cut.Load())
		assert.False(t, other.cut.Load())
	})
}

func TestAConnectionThatArrivesAfterItWasGivenUpIsRefused(t *testing.T) {
	inBubble(t, func(p *pair) {
		late, _ := p.group.Join()
		late.GiveUp()

		_, ok := p.enforcer.Join(late.ID, func() {})

		assert.False(t, ok)
		p.connect()
	})
}

// Whenever either direction fails, for however long, and whenever the caller gives up, the cut comes before the report.
func TestAConnectionIsCutBeforeItsFailureIsReported(t *testing.T) {
	const step = timeout / 11
	for direction := range 3 {
		for failsAt := time.Duration(0); failsAt < timeout/2; failsAt += step {
			for lasts := step; lasts < 2*timeout; lasts += 2 * step {
				for givesUpAt := time.Duration(0); givesUpAt < 2*timeout; givesUpAt += 2 * step {
					inBubble(t, func(p *pair) {
						c := p.connect()
						time.Sleep(failsAt)
						if direction != 0 {
							time.AfterFunc(lasts, p.block(&p.toRelay))
						}
						if direction != 1 {
							time.AfterFunc(lasts, p.block(&p.toCaller))
						}
						time.Sleep(givesUpAt)
						began := time.Now()

						c.GiveUp()
						p.enforcer.Enforce()

						require.True(p.t, c.cut.Load(), "direction %d fails at %v for %v, and the caller gives up %v later", direction, failsAt, lasts, givesUpAt)
						require.LessOrEqual(p.t, time.Since(began), timeout+timeout/100)
					})
				}
			}
		}
	}
}

// A process that was frozen may read a request before any of its timers fires.
func TestEnforceNeedsNoTimer(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		var enforcer Enforcer
		control, _ := net.Pipe()
		frozen := make(chan struct{})
		defer close(frozen)
		go enforcer.Serve(control, ID{Group: 1}, timeout, func() error {
			<-frozen
			return io.EOF
		})
		synctest.Wait()
		cut := false
		enforcer.Join(ID{1, 1}, func() { cut = true })

		time.Sleep(timeout - time.Nanosecond)
		enforcer.Enforce()
		require.False(t, cut)
		time.Sleep(time.Nanosecond)
		enforcer.Enforce()

		assert.True(t, cut)
		_, ok := enforcer.Join(ID{1, 2}, func() {})
		assert.False(t, ok)
	})
}

func TestAnUnusedGroupEnds(t *testing.T) {
	inBubble(t, func(p *pair) {
		p.connect().Leave()

		time.Sleep(2 * timeout)

		_, ok := p.group.Join()
		assert.False(t, ok)
	})
}
