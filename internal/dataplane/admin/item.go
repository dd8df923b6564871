package admin

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// DeleteBatch is how many keys one call should delete.
const DeleteBatch = 256

// maxValue is memcached's largest item under any setting.
const maxValue = 1 << 30

// IsTextKey reports whether a key can be part of a text command. Any other needs a BinaryConn.
func IsTextKey(key []byte) bool { return !bytes.ContainsAny(key, " \r\n\x00") }

// A Value is an item's data.
type Value struct {
	Data  []byte
	Flags uint32
	// TTLSeconds is 0 if it never expires, and nil if that is not known.
	TTLSeconds *int64
}

// Get returns nil for a miss. It sends no mg, which would take the one right to refresh a stale item away from the clients.
func (c *Conn) Get(key []byte) (*Value, error) {
	line, err := c.Ask("get " + string(key))
	if err != nil || string(line) == "END" {
		return nil, err
	}
	var flags uint32
	var length int
	numbers, isValue := bytes.CutPrefix(line, []byte("VALUE "+string(key)+" "))
	if _, err := fmt.Sscanf(string(numbers), "%d %d", &flags, &length); err != nil || !isValue || length < 0 || length > maxValue {
		return nil, Unexpected("get", line)
	}
	const end = "\r\nEND\r\n"
	var data bytes.Buffer
	if _, err := io.CopyN(&data, c.In, int64(length+len(end))); err != nil {
		return nil, fmt.Errorf("memcached: %w", err)
	}
	value := &Value{Data: data.Bytes()[:length], Flags: flags}
	line, err = c.Ask("me " + string(key))
	if fields := strings.Split(string(line), " "); len(fields) > 2 && fields[0] == "ME" {
		value.TTLSeconds = timeLeft(fields[2])
	}
	return value, err
}

// timeLeft reads a field such as exp=60. Older versions give the time with a minus sign, and all give -1 for never.
func timeLeft(field string) *int64 {
	seconds, err := strconv.ParseInt(strings.TrimPrefix(field, "exp="), 10, 64)
	switch {
	case err != nil:
		return nil
	case seconds == -1:
		return new(int64(0))
	}
	return new(max(seconds, -seconds, 1))
}

// Delete returns how many of the keys had an item.
func (c *Conn) Delete(keys [][]byte) (deleted int64, _ error) {
	var requests []byte
	for _, key := range keys {
		requests = append(append(append(requests, "md "...), key...), "\r\n"...)
	}
	return c.pipeline(requests, len(keys), func() (bool, error) {
		line, err := c.Line()
		if err == nil && string(line) != "HD" && string(line) != "NF" {
			err = Unexpected("md", line)
		}
		return string(line) == "HD", err
	})
}

// pipeline counts the replies for which read is true. It reads while it writes, since a relay
// may take no more requests until its replies have been read. After an error, close the connection.
func (c *Conn) pipeline(requests []byte, replies int, read func() (bool, error)) (found int64, _ error) {
	written := make(chan error, 1)
	go func() {
		_, err := c.Out.Write(requests)
		written <- err
	}()
	for range replies {
		yes, err := read()
		if err != nil {
			return found, err
		}
		if yes {
			found++
		}
	}
	return found, <-written
}
