package memcached

import (
	"bytes"
	"encoding/base64"
	"io"
	"time"

	"example.com/memcached-operator/internal/dataplane/wire"
)

// An Item is one key and its value, on its way from one memcached to another.
type Item struct {
	Key []byte
	// Encoded says that the key was stored in base64, and so is returned that way.
	Encoded bool
	Flags   uint64
	// Read says that a client has read the item since it was stored.
	Read bool
	// Won says that the item is stale, and that the fetch has taken the token which tells one client to replace it.
	Won bool
	// Expires is no earlier than the item's true expiry. Zero means never.
	Expires time.Time
	// Value yields the Value.N bytes of the value, once.
	Value io.LimitedReader
}

// WriteValue streams the whole value to w.
func (i *Item) WriteValue(w io.ReaderFrom) error {
	_, err := w.ReadFrom(&i.Value)
	if err == nil && i.Value.N > 0 {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Binary clients can store keys that would break a text command.
func textSafe(key []byte) bool { return !bytes.ContainsAny(key, " \r\n\x00") }

// nameable reports whether a meta command can name the key. One that it cannot
// is never copied, so there is never an old value of it to delete.
func nameable(key []byte) bool {
	return len(key) > 0 && (base64.StdEncoding.EncodedLen(len(key)) <= wire.MaxKey || textSafe(key))
}

// appendCommand appends a meta command and its key. flags is what the command
// must have among its flags for that key.
func appendCommand(out []byte, command string, key []byte, encode bool) (line []byte, flags string) {
	out = append(out, command...)
	if !encode && textSafe(key) {
		return append(out, key...), ""
	}
	return base64.StdEncoding.AppendEncode(out, key), " b"
}
