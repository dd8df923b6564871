package memcached

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"time"

	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// A Loader writes a copy into memcached, without waiting for each reply.
type Loader struct {
	conn  *Conn
	clock *Clock
	out   *bufio.Writer
	// synced gets a value for each no-op reply. It is closed, with err set, when
	// the connection has failed.
	synced chan struct{}
	err    error
	// patient says that no wait for memcached has a limit.
	patient bool
	// bumped has the keys given to Bump, each after its length, and hits has memcached's answer for each. Sync makes hits safe to read.
	bumped []byte
	hits   []bool
}

// Load returns a Loader.
func (s Server) Load(clock *Clock) (*Loader, error) {
	conn, err := s.Open(context.Background())
	if err != nil {
		return nil, err
	}
	conn.conn.ReadTimeout = 0 // quiet commands have no reply
	l := &Loader{conn: conn, clock: clock, out: bufio.NewWriterSize(conn.conn, bufferSize), synced: make(chan struct{}, 1)}
	go l.readReplies()
	return l, nil
}

// LoadPatiently is Load for a caller that must know when memcached has finished with the Loader, however long it hangs.
func (s Server) LoadPatiently(clock *Clock) (*Loader, error) {
	l, err := s.Load(clock)
	if err == nil {
		l.patient, l.conn.conn.WriteTimeout = true, 0
	}
	return l, err
}

func (l *Loader) readReplies() {
	defer close(l.synced)
	defer l.conn.Close()
	for l.err == nil {
		line, err := l.conn.Line()
		switch {
		case err != nil:
			l.err = err
		case string(line) == "MN":
			l.synced <- struct{}{}
		case string(line) == "EN", bytes.HasPrefix(line, []byte("HD f")):
			l.hits = append(l.hits, line[0] == 'H')
		case string(line) == "NF", string(line) == "HD":
		case string(line) == "NS", bytes.HasPrefix(line, []byte("SERVER_ERROR")):
			// No room, or too large: the item is left behind.
		default:
			l.err = admin.Unexpected("a copied item", line)
		}
	}
}

// Store stores the item, unless it has expired or memcached has no room.
// In those cases an older value of the key may stay, so Delete that first.
func (l *Loader) Store(item *Item) error {
	if !l.Begin(item) {
		_, err := io.Copy(io.Discard, &item.Value)
		return err
	}
	if err := item.WriteValue(l.out); err != nil {
		return err
	}
	return l.End()
}

// Begin is Store for a value that comes in parts, and reports false if the item has expired. Otherwise
// Append gives the value, and End stores it. After a Close in place of the End, memcached stores nothing.
func (l *Loader) Begin(item *Item) bool {
	var ttl int64
	if !item.Expires.IsZero() {
		now := time.Now()
		if !item.Expires.After(now) {
			return false
		}
		ttl = l.clock.exptime(item.Expires, now)
	}
	line, flags := appendCommand(l.out.AvailableBuffer(), "ms ", item.Key, item.Encoded)
	line = strconv.AppendInt(append(line, ' '), item.Value.N, 10)
	line = strconv.AppendUint(append(line, " F"...), item.Flags, 10)
	line = strconv.AppendInt(append(line, " T"...), ttl, 10)
	_, _ = l.out.Write(append(append(line, flags...), " q\r\n"...))
	return true
}

// Append passes on the next n bytes of the value.
func (l *Loader) Append(part io.Reader, n int64) error {
	_, err := io.CopyN(l.out, part, n)
	return err
}

// End follows the last part.
func (l *Loader) End() error {
	_, err := l.out.WriteString("\r\n")
	return err
}

// Bump counts as one read of the item, which keeps it from eviction as a client's read would.
func (l *Loader) Bump(key []byte) error {
	if !nameable(key) {
		return nil
	}
	l.bumped = append(append(l.bumped, byte(len(key))), key...)
	// No other command of a Loader gets this reply, or is told of a miss.
	line, flags := appendCommand(l.out.AvailableBuffer(), "mg ", key, false)
	_, err := l.out.Write(append(append(line, flags...), " f\r\n"...))
	return err
}

// Missed visits, and forgets, the keys for which Bump found no item. It must follow a Sync.
func (l *Loader) Missed(visit func(key []byte)) {
	rest := l.bumped
	for i := 0; i < len(l.hits) && len(rest) > 0; i++ {
		end := 1 + int(rest[0])
		if !l.hits[i] {
			visit(rest[1:end])
		}
		rest = rest[end:]
	}
	l.bumped, l.hits = l.bumped[:0], l.hits[:0]
}

// MarkRead has memcached protect an item as it does the busy ones, which takes two reads.
func (l *Loader) MarkRead(key []byte) error {
	if !nameable(key) {
		return nil
	}
	line, flags := appendCommand(l.out.AvailableBuffer(), "mg ", key, false)
	line = append(append(line, flags...), " q\r\n"...)
	_, err := l.out.Write(append(line, line...))
	return err
}

// Delete deletes a key.
func (l *Loader) Delete(key []byte) error {
	if !nameable(key) {
		return nil
	}
	line, flags := appendCommand(l.out.AvailableBuffer(), "md ", key, false)
	_, err := l.out.Write(append(append(line, flags...), " q\r\n"...))
	return err
}

// Flush drops every item after the given delay.
func (l *Loader) Flush(after time.Duration) error {
	_, err := fmt.Fprintf(l.out, "flush_all %d noreply\r\n", flushDelay(after))
	return err
}

// Sync returns once memcached has carried out everything so far.
func (l *Loader) Sync() error {
	_, _ = l.out.Write(wire.Text.Noop())
	if l.out.Flush() != nil {
		l.conn.Close()
	}
	if !l.patient {
		defer time.AfterFunc(timeout, l.conn.Close).Stop()
	}
	if _, ok := <-l.synced; !ok {
		return l.err
	}
	return nil
}

// Close ends the load, and returns once memcached will carry out no more of it.
func (l *Loader) Close() {
	stream.CloseWrite(l.conn.conn.Conn)
	if !l.patient {
		defer time.AfterFunc(timeout, l.conn.Close).Stop()
	}
	for range l.synced {
		continue // It closes with the connection.
	}
}
