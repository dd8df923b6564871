package frontend

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"
)

// logEvery is the least time between two lines about one kind of thing, so that no client can flood the log.
const logEvery = 10 * time.Second

// A trace counts one kind of thing that clients do. It logs the first at once, and then
// one line each logEvery, with how many there have been since and the client of the latest.
type trace struct {
	// mu guards the fields below.
	mu   sync.Mutex
	last occurrence
	// logged is the count at the last line.
	logged int64
	// resting says that the last line is less than logEvery old.
	resting bool
	// line logs the latest.
	line func(times int64)
}

type occurrence struct {
	count  int64
	at     time.Time
	client netip.Addr
}

func (t *trace) add(log *slog.Logger, message string, client netip.Addr, details ...slog.Attr) {
	t.mu.Lock()
	t.last = occurrence{t.last.count + 1, time.Now(), client}
	t.line = func(times int64) {
		log.LogAttrs(context.Background(), slog.LevelWarn, message, append(details, slog.String("client", client.String()), slog.Int64("times", times))...)
	}
	due := !t.resting
	t.resting = true
	t.mu.Unlock()
	if due {
		t.logNews()
	}
}

func (t *trace) logNews() {
	t.mu.Lock()
	line, times := t.line, t.last.count-t.logged
	t.logged, t.resting = t.last.count, times > 0
	t.mu.Unlock()
	if times > 0 {
		line(times)
		time.AfterFunc(logEvery, t.logNews)
	}
}

func (t *trace) latest() occurrence {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.last
}

// addressOf is zero for a connection that is not TCP.
func addressOf(conn net.Conn) netip.Addr {
	address, _ := conn.RemoteAddr().(*net.TCPAddr)
	return address.AddrPort().Addr().Unmap().WithZone("")
}
