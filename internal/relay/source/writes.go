package source

import (
	"bytes"

	"example.com/memcached-operator/internal/dataplane/wire"
)

// The kinds of write that can make a copy old. A touch cannot.
const (
	stores = iota
	deletions
	arithmetic
	flushes
	kinds
)

// Writes counts each kind apart. memcached does not count a few writes that fail, and each of
// those can hide one write of somebody else's, but only one of its own kind.
type Writes [kinds]int64

func (w Writes) plus(other Writes) Writes {
	for kind := range w {
		w[kind] += other[kind]
	}
	return w
}

func (w Writes) minus(other Writes) Writes {
	for kind := range w {
		w[kind] -= other[kind]
	}
	return w
}

func (w Writes) exceed(other Writes) bool {
	for kind := range w {
		if w[kind] > other[kind] {
			return true
		}
	}
	return false
}

// kindOf says under which kind memcached will count a write or a flush, if under any.
func kindOf(request *wire.Request) (kind int, counted bool) {
	if request.Kind == wire.Flush {
		return flushes, true
	}
	if wire.ProtocolOf(request.Head[0]) == wire.Binary {
		switch wire.Header(request.Head).Opcode() {
		case 0x04, 0x14:
			return deletions, true
		case 0x05, 0x06, 0x15, 0x16:
			return arithmetic, true
		case 0x1c, 0x1d, 0x1e, 0x23, 0x24: // touch, and the four gats
			return 0, false
		default:
			return stores, true
		}
	}
	switch command, _, _ := bytes.Cut(request.Head, []byte(" ")); string(command) {
	case "md", "delete":
		return deletions, true
	case "ma", "incr", "decr":
		return arithmetic, true
	case "mg", "touch", "gat", "gats":
		return 0, false
	}
	return stores, true
}
