package wire

import (
	"bytes"
	"encoding/base64"

	"example.com/memcached-operator/internal/contract/slots"
)

// Within reports whether all keys of a Read or Write are in the given slots. It reports
// false where versions of memcached might read other keys than we do. A text get must be whole.
func (r *Request) Within(served *slots.Set) bool {
	switch {
	case r.protocol == Text && r.Kind == Read && r.keys == nil:
		return GetWithin(r.Head, served)
	case r.encoding == keyList:
		return allWithin(words{line: r.keys}, served)
	case r.encoding == base64Key && len(r.keys) <= MaxKey:
		var key [MaxKey]byte
		n, err := base64.StdEncoding.Decode(key[:], r.keys)
		return err == nil && within(key[:n], served)
	}
	return within(r.keys, served)
}

// GetWithin is Within for the whole line of a text get.
func GetWithin(line []byte, served *slots.Set) bool {
	w := wordsOf(line)
	w.short()
	return bytes.IndexByte(w.line, 0) < 0 && bytes.IndexByte(w.line, '\r') < 0 && allWithin(w, served)
}

func allWithin(w words, served *slots.Set) bool {
	for key := w.next(); len(key) > 0; key = w.next() {
		if !within(key, served) {
			return false
		}
	}
	return true
}

// within passes a key that memcached will refuse.
func within(key []byte, served *slots.Set) bool {
	return len(key) == 0 || len(key) > MaxKey || served.Has(slots.Of(key))
}
