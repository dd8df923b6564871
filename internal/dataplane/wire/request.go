package wire

import (
	"encoding/base64"
	"iter"
)

// A Kind is what a request does, as far as the relay cares.
type Kind uint8

const (
	// Other changes no item.
	Other Kind = iota
	// Read looks items up and changes none.
	Read
	// Write may change the items that Keys names, whatever the reply: even a
	// set that fails can delete the old value.
	Write
	// Flush may drop every item.
	Flush
	// Noop is exactly the protocol's no-op, and gets exactly one no-op reply.
	Noop
	// Crawl uses memcached's one crawler, which a copy needs for itself. Its
	// replies may never end, so it counts as Opaque too.
	Crawl
	// Opaque is a request that versions of memcached frame in different ways, or
	// one that takes the connection over. What follows it can still be passed
	// on, but no longer accounted for.
	Opaque
)

// A Request is the head of a request.
type Request struct {
	Message
	Kind Kind
	// IsGet says that a Read is a text get or gets, which can have any number of keys.
	IsGet bool
	// Immediate says that a Flush has no delay.
	Immediate bool
	// MarksStale says that the command is md with the flag I. Whoever reads the item next is told to fetch a new value.
	MarksStale bool
	// SetsToken says that the client chooses the item's CAS token.
	SetsToken bool
	// ranksTokens says that memcached will ask whether the request's token is older
	// than the item's, and not only whether it is the same.
	ranksTokens bool
	// classicCAS says that the command is cas, whose clients may keep only 32 bits of a token.
	classicCAS bool

	// keys is a write's key as sent, or the list of keys of a gat.
	keys     []byte
	encoding keyEncoding
}

type keyEncoding uint8

const (
	rawKey keyEncoding = iota
	base64Key
	keyList
)

// Request reads the head of the request that chunk begins, and reports whether
// all of the head is there. Call it only Between messages.
func (f *Framer) Request(chunk []byte, r *Request) bool {
	*r = Request{Message: Message{protocol: f.Protocol}}
	if f.Protocol == Binary {
		return f.binaryRequest(chunk, r)
	}
	return f.textRequest(chunk, r)
}

// Keys yields the keys that a Write may change, or that a Read looks up, as memcached stores them. Each
// is valid until the next. Of a get whose line has not all come, it yields only the first few.
func (r *Request) Keys() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) { r.EachKey(nil, yield) }
}

// EachKey is Keys, and allocates nothing if scratch has room for a key that must be decoded.
func (r *Request) EachKey(scratch []byte, yield func([]byte) bool) {
	switch {
	case r.protocol == Text && r.Kind == Read && r.keys == nil:
		EachKeyOfGet(r.Head, yield)
	case r.encoding == keyList:
		eachWord(words{line: r.keys}, yield)
	case r.encoding == base64Key:
		key, _ := base64.StdEncoding.AppendDecode(scratch[:0], r.keys)
		emit(key, yield)
	default:
		emit(r.keys, yield)
	}
}

// EachKeyOfGet is EachKey for the line of a text get.
func EachKeyOfGet(line []byte, yield func([]byte) bool) {
	w := wordsOf(line)
	w.next()
	eachWord(w, yield)
}

func eachWord(w words, yield func([]byte) bool) {
	for key := w.next(); len(key) > 0 && emit(key, yield); key = w.next() {
		continue
	}
}

// emit passes over a key that memcached will refuse.
func emit(key []byte, yield func([]byte) bool) bool {
	return len(key) == 0 || len(key) > MaxKey || yield(key)
}
