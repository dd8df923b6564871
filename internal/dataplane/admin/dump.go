package admin

import (
	"bytes"
	"encoding/hex"
	"errors"

	"example.com/memcached-operator/internal/dataplane/wire"
)

// Walking the LRU lists instead of the hash table would miss the busiest keys.
const dumpCommand = "lru_crawler metadump hash"

// ErrCrawlerBusy means that a Dump should be tried again.
var ErrCrawlerBusy = errors.New("memcached's crawler is busy")

// An Entry is what memcached tells of an item without reading it.
type Entry struct {
	Key []byte
	// LastUsed and Expires are Unix times. Expires is 0 for never.
	LastUsed, Expires int64
	// Read says that a client has read the item since it was stored.
	Read bool
	// Class is the item's slab class, and Size its bytes with its key and header.
	Class int
	Size  int64
}

// Dump calls add with every item. add must not wait for memcached or the network:
// a slow reader of the dump can hang memcached or, before 1.6.44, corrupt it.
func (c *Conn) Dump(add func(*Entry) error) error {
	line, err := c.Ask(dumpCommand)
	entry := Entry{Key: make([]byte, 0, wire.MaxKey)}
	for err == nil {
		switch {
		case bytes.HasPrefix(line, []byte("key=")):
			if entry.parse(line) {
				err = add(&entry)
			}
		case string(line) == "END":
			return nil
		case bytes.HasPrefix(line, []byte("BUSY")), bytes.HasPrefix(line, []byte("ERROR locked")):
			return ErrCrawlerBusy
		case string(line) != "OK": // with which 1.6.43 and later begin
			return Unexpected(dumpCommand, line)
		}
		if err == nil {
			line, err = c.Line()
		}
	}
	return err
}

// parse reads a line of the dump, whose fields differ between versions, and reports whether it has a key.
func (e *Entry) parse(line []byte) (ok bool) {
	*e = Entry{Key: e.Key[:0]}
	for len(line) > 0 {
		var name, value []byte
		name, value, line = cutField(line)
		switch string(name) {
		case "key":
			e.Key, ok = appendUnescaped(e.Key, value)
		case "la":
			e.LastUsed = integer(value)
		case "exp":
			e.Expires = integer(value)
		case "fetch":
			e.Read = string(value) == "yes"
		case "cls":
			e.Class = int(integer(value))
		case "size":
			e.Size = integer(value)
		}
	}
	return ok
}

// cutField takes NAME=VALUE off a line. The fields are so short that one loop is quicker than two searches.
func cutField(line []byte) (name, value, rest []byte) {
	end := 0
	for end < len(line) && line[end] != '=' && line[end] != ' ' {
		end++
	}
	name = line[:end]
	for end < len(line) && line[end] != ' ' {
		end++
	}
	return name, line[min(len(name)+1, end):end], line[min(end+1, len(line)):]
}

// integer is 0 for what is no number.
func integer(digits []byte) int64 {
	n, _ := wire.Number(digits)
	return int64(n)
}

// appendUnescaped undoes the dump's percent-encoding.
func appendUnescaped(key, escaped []byte) (_ []byte, ok bool) {
	for {
		plain, rest, found := bytes.Cut(escaped, []byte("%"))
		key = append(key, plain...)
		if !found {
			return key, len(key) > 0 && len(key) <= wire.MaxKey
		}
		var err error
		key, err = hex.AppendDecode(key, rest[:min(2, len(rest))])
		if err != nil || len(rest) < 2 {
			return key, false
		}
		escaped = rest[2:]
	}
}
