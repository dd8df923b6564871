package source

import (
	"net"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// ErrDisturbed voids a copy.
const ErrDisturbed Trouble = "another client has written to the source"

// An Audit notices writes to the source that its relay has not sent, which must be the only member that sends any.
//
// A write is counted here before it is sent, so the source's counters can run ahead only through somebody else.
// Writes under way can hide that for a moment. With requests held, as at the end of a copy, there are none.
type Audit struct {
	sent [kinds]atomic.Int64

	// checking guards the connection, and keeps readings in order. It comes before the member's locks, and they before mu.
	checking sync.Mutex
	server   *Server
	conn     net.Conn
	text     *admin.Conn

	// mu guards the fields below.
	mu sync.Mutex
	// ledger has its Expected less what has been sent.
	ledger Ledger
	// sentBefore is what had been sent when the last reading was asked for.
	sentBefore Writes
	// calmSince is when the ledger was opened, or another's write was last seen.
	calmSince time.Time
	mark      Mark
}

// A Ledger is what an Audit passes to the member's next pod. The zero value knows nothing.
type Ledger struct {
	Open     bool    `json:"open,omitempty"`
	Expected Writes  `json:"expected"`
	Last     reading `json:"last"`
	// Disturbed says that there has been another's write, and no quiet since.
	Disturbed bool `json:"disturbed,omitempty"`
	// Owed has the slots that have yet to be emptied because of such a write.
	Owed slots.Set `json:"owed,omitzero"`
}

// A Mark changes with each write of another's that is noticed, and with each new Ledger.
type Mark uint64

// Sending counts one of the relay's own writes. The data path calls it.
func (a *Audit) Sending(request *wire.Request) {
	if kind, counted := kindOf(request); counted {
		a.sent[kind].Add(1)
	}
}

func (a *Audit) sentSoFar() (sent Writes) {
	for kind := range sent {
		sent[kind] = a.sent[kind].Load()
	}
	return sent
}

// Ledger is complete only while requests are held.
func (a *Audit) Ledger() Ledger {
	a.mu.Lock()
	defer a.mu.Unlock()
	ledger := a.ledger
	ledger.Expected = ledger.Expected.plus(a.sentSoFar())
	return ledger
}

// Restore goes on from a Ledger.
func (a *Audit) Restore(ledger Ledger) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sentBefore = a.sentSoFar()
	ledger.Expected = ledger.Expected.minus(a.sentBefore)
	a.ledger, a.calmSince = ledger, time.Now()
	a.mark++
}

// Close is for a time in which other members may write, or keep the Audit. What is owed stays so.
func (a *Audit) Close() {
	a.checking.Lock()
	defer a.checking.Unlock()
	a.hangUp()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.ledger = Ledger{Owed: a.ledger.Owed}
}

// Calm reports whether nobody else has written for so long. If not, disturbed says that somebody is known to have.
func (a *Audit) Calm(length time.Duration) (_ Mark, calm, disturbed bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	calm = a.ledger.Open && a.ledger.Owed.Empty() && time.Since(a.calmSince) >= length
	a.ledger.Disturbed = a.ledger.Disturbed && !calm
	return a.mark, calm, a.ledger.Disturbed
}

// Owed returns the slots that must be emptied, and the Mark for Paid.
func (a *Audit) Owed() (slots.Set, Mark) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.ledger.Owed, a.mark
}

// Paid says that some slots have no copy from before the Mark.
func (a *Audit) Paid(some slots.Set, mark Mark) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if mark == a.mark {
		a.ledger.Owed = a.ledger.Owed.Minus(some)
	}
}

// Check reads the counters. Where it has to count afresh from them, it does so inside quiesce, which holds the relay's own writes.
func (a *Audit) Check(server *Server, quiesce func(do func() error) error) error {
	a.checking.Lock()
	defer a.checking.Unlock()
	exact, err := a.judge(server)
	if err != nil || exact {
		return err
	}
	return quiesce(func() error {
		now, err := a.read(server)
		if err == nil {
			a.reopen(now)
		}
		return err
	})
}

// Confirm ends a copy, by calling end, if nobody else has written since the Mark. Requests must be held.
func (a *Audit) Confirm(server *Server, began Mark, end func() error) error {
	a.checking.Lock()
	defer a.checking.Unlock()
	exact, err := a.judge(server)
	if err != nil {
		return err
	}
	if _, mark := a.Owed(); !exact || mark != began {
		return ErrDisturbed
	}
	return end()
}

// judge reports whether the counters are as expected. It needs checking.
func (a *Audit) judge(server *Server) (exact bool, _ error) {
	before := a.sentSoFar()
	now, err := a.read(server)
	if err != nil {
		return false, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	ledger := &a.ledger
	if !ledger.Open {
		return false, nil
	}
	restarted := now.restartedSince(ledger.Last)
	if restarted {
		ledger.Expected = Writes{}.minus(a.sentBefore)
	}
	ledger.Last, a.sentBefore = now, before
	disturbed := now.Writes.exceed(ledger.Expected.plus(a.sentSoFar()))
	if disturbed {
		ledger.Disturbed, ledger.Owed, a.calmSince = true, slots.All(), time.Now()
		a.mark++
	}
	return !restarted && !disturbed, nil
}

func (a *Audit) reopen(now reading) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sentBefore, a.calmSince = a.sentSoFar(), time.Now()
	a.ledger.Open, a.ledger.Last, a.ledger.Expected = true, now, now.Writes.minus(a.sentBefore)
	a.mark++
}

// read needs checking.
func (a *Audit) read(server *Server) (reading, error) {
	if a.server != server {
		a.hangUp()
		conn, err := server.Dial()
		if err != nil {
			return reading{}, err
		}
		a.server, a.conn, a.text = server, conn, admin.NewConn(conn)
	}
	_ = a.conn.SetDeadline(time.Now().Add(server.config.Timeout))
	now, err := read(a.text)
	if err != nil {
		a.hangUp()
	}
	return now, err
}

func (a *Audit) hangUp() {
	if a.server != nil {
		_ = a.conn.Close()
		a.server = nil
	}
}
