package memcached

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// Keys calls visit with each of some keys, until it fails.
type Keys func(visit func(key []byte) error) error

var errEnough = errors.New("enough keys")

// Fetch reads the keys' items, without making them look used, and calls visit
// with each. found is false if the key has no value that could be copied; if it
// is true, visit must read the value. Fetch stops early, without an error, once
// enough is closed.
func (c *Conn) Fetch(clock *Clock, keys Keys, enough <-chan struct{}, visit func(item *Item, found bool) error) error {
	asked := make(chan error, 1)
	go func() {
		err := c.askFor(keys, enough)
		if err != nil {
			_ = c.conn.Close()
		}
		asked <- err
	}()
	var item Item
	err := keys(func(key []byte) error {
		if !nameable(key) {
			return nil
		}
		item.Key, item.Won = key, false
		return c.readItem(clock, &item, visit)
	})
	if err == nil {
		_, err = c.Line() // the no-op's reply
	} else if errors.Is(err, errEnough) {
		err = nil
	}
	if err != nil {
		_ = c.conn.Close()
		return cmp.Or(err, <-asked)
	}
	return <-asked
}

func (c *Conn) askFor(keys Keys, enough <-chan struct{}) error {
	if c.asking == nil {
		c.asking = bufio.NewWriterSize(c.conn, bufferSize/4)
	}
	out := c.asking
	err := keys(func(key []byte) error {
		select {
		case <-enough:
			return errEnough
		default:
		}
		if !nameable(key) {
			return nil
		}
		line, flags := appendCommand(out.AvailableBuffer(), "mg ", key, false)
		if flags == "" {
			flags = " k" // which shows whether the key was stored in base64
		}
		_, err := out.Write(append(append(append(line, " v f t h u"...), flags...), "\r\n"...))
		return err
	})
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	_, _ = out.Write(wire.Text.Noop())
	return out.Flush()
}

func (c *Conn) readItem(clock *Clock, item *Item, visit func(*Item, bool) error) error {
	line, err := c.Line()
	if err != nil {
		return err
	}
	header, hit := bytes.CutPrefix(line, []byte("VA "))
	switch {
	case string(line) == "MN":
		return errEnough
	case bytes.HasPrefix(line, []byte("EN")):
		return visit(item, false)
	case !hit:
		return admin.Unexpected("mg", line)
	}
	found, ok := item.parse(clock, header)
	if !ok {
		return admin.Unexpected("mg", line)
	}
	item.Value.R = c.In
	if err := visit(item, found); err != nil {
		return err
	}
	if _, err := c.In.Discard(int(item.Value.N) + len("\r\n")); err != nil {
		return fmt.Errorf("memcached: %w", err)
	}
	return nil
}

// parse reads "LENGTH fFLAGS tTTL hREAD [kKEY [b]]", and reports whether the item is worth copying.
func (i *Item) parse(clock *Clock, header []byte) (fresh, ok bool) {
	length, header, _ := bytes.Cut(header, []byte(" "))
	flags, header, _ := bytes.Cut(header, []byte(" "))
	ttl, header, _ := bytes.Cut(header, []byte(" "))
	read, marks, _ := bytes.Cut(header, []byte(" "))
	i.Read = string(read) == "h1"
	size, sizeOK := wire.Number(length)
	i.Value.N = int64(size)
	i.Flags, ok = wire.Number(bytes.TrimPrefix(flags, []byte("f")))
	i.Expires = time.Time{}
	if string(ttl) != "t-1" {
		// A TTL that ran out during the lookup can wrap around, or be negative.
		seconds, _ := wire.Number(bytes.TrimPrefix(ttl, []byte("t")))
		if seconds >= 1<<31 {
			seconds = 0
		}
		i.Expires = clock.expires(int64(seconds), time.Now())
	}
	if bytes.HasPrefix(marks, []byte("k")) {
		_, marks, _ = bytes.Cut(marks, []byte(" "))
	}
	marks, i.Encoded = bytes.CutPrefix(marks, []byte("b"))
	// W, X and Z mark a placeholder or an invalidated item. A copy would be fresh.
	i.Won = bytes.IndexByte(marks, 'W') >= 0
	return len(marks) == 0, ok && sizeOK
}

// ReturnToken undoes a Fetch that has Won, so that the next client to read the item is told to replace it.
func (c *Conn) ReturnToken(key []byte) error {
	command, flags := appendCommand(nil, "mg ", key, false)
	line, err := c.Ask(string(command) + " c u" + flags)
	fields := strings.Fields(string(line))
	if err != nil || len(fields) < 2 || !slices.Contains(fields, "X") {
		return err
	}
	// Marking it again makes a new token. The CAS token spares a value that has been stored meanwhile.
	command, _ = appendCommand(nil, "md ", key, false)
	_, err = c.Ask(string(command) + " I C" + strings.TrimPrefix(fields[1], "c") + flags)
	return err
}
