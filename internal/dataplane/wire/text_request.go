package wire

import (
	"bytes"
	"encoding/base64"
	"math"
)

const (
	// maxMetaFlags is how many flags an ms can have before an older memcached
	// refuses it without reading its value.
	maxMetaFlags = 16
	// maxValue is the largest length that memcached reads as one.
	maxValue = math.MaxInt32 - 2
	// maxLengthDigits is how many digits a newer memcached takes in a length, with any leading zeros.
	maxLengthDigits = 11
)

func (f *Framer) textRequest(chunk []byte, r *Request) bool {
	line, whole := f.line(chunk)
	r.Head = line
	if !whole {
		// Only a multi-get may be this long. memcached hangs up on the others.
		r.Kind = Opaque
		if bytes.HasPrefix(line, []byte("get ")) || bytes.HasPrefix(line, []byte("gets ")) {
			r.Kind, r.IsGet = Read, true
		}
		return line != nil
	}
	if len(line) > len("get ") && string(line[:len("get ")]) == "get " {
		r.Kind, r.IsGet = Read, true
		return true
	}
	w := wordsOf(line)
	command := w.short()
	switch string(command) {
	case "get", "gets":
		r.Kind, r.IsGet = Read, line[0] != ' '
		return true
	case "set", "add", "replace", "append", "prepend", "cas":
		r.Kind = f.storage(&w, r, string(command) == "cas")
	case "delete", "incr", "decr", "touch":
		r.Kind, r.keys = Write, w.next()
	case "gat", "gats":
		w.next()
		r.Kind, r.keys, r.encoding = Write, w.line[w.at:], keyList
	case "mg", "ms", "md", "ma":
		r.Kind = f.meta(&w, r, command[1])
	case "me":
		if key := w.next(); string(w.next()) == "b" && mayPassForReply(key) {
			r.Kind = Opaque
		}
	case "mn":
		r.Kind = Opaque
		if bytes.Equal(line, Text.Noop()) {
			r.Kind = Noop
		}
	case "flush_all":
		r.Kind, r.Immediate = Flush, noDelay(w.next())
	case "lru_crawler":
		r.Kind = Crawl
	case "watch":
		r.Kind = Opaque
	}
	// Older versions skip leading spaces and end a line at a NUL; newer do not.
	if line[0] == ' ' || bytes.IndexByte(w.line, 0) >= 0 || bytes.IndexByte(w.line, '\r') >= 0 {
		r.Kind = Opaque
	}
	return true
}

// storage reads the rest of: set KEY FLAGS EXPIRY LENGTH [CAS] [noreply].
// When that is malformed, some versions skip the value and others take it for
// commands.
func (f *Framer) storage(w *words, r *Request, hasCAS bool) Kind {
	r.keys = w.next()
	flags, expiry := w.short(), bytes.TrimPrefix(w.short(), []byte("-"))
	ok := f.expectValue(w.short()) && len(r.keys) <= MaxKey && fits(flags, math.MaxUint32) && fits(expiry, math.MaxInt64)
	if hasCAS {
		ok, r.classicCAS = r.noteToken(w, w.next()) && ok, true
	}
	w.next()
	if !ok || len(w.next()) > 0 {
		return Opaque
	}
	return Write
}

// meta reads the rest of: mX KEY [LENGTH] FLAG...
func (f *Framer) meta(w *words, r *Request, command byte) Kind {
	r.keys = w.next()
	kind, ok, flags, echoesKey := Write, true, 0, false
	switch command {
	case 'g':
		kind = Read
	case 's':
		ok = f.expectValue(w.next()) && len(r.keys) <= MaxKey
	}
	for flag := w.next(); len(flag) > 0; flag = w.next() {
		flags++
		switch flag[0] {
		case 'T', 'N':
			kind = Write
		case 'C', 'E':
			r.noteToken(w, flag[1:])
			r.SetsToken = r.SetsToken || flag[0] == 'E'
		case 'I':
			r.ranksTokens, r.MarksStale = command == 's', command == 'd'
		case 'b':
			r.encoding = base64Key
		case 'k':
			echoesKey = command == 'g'
		default:
			// A newer memcached gives the line up at a flag that is no letter, and takes the value for commands.
			ok = ok && (command != 's' || flag[0] >= 'A' && flag[0] <= 'z')
		}
	}
	if echoesKey && r.encoding == base64Key && mayPassForReply(r.keys) {
		return Opaque
	}
	if !ok || command == 's' && flags > maxMetaFlags || kind == Write && r.encoding == base64Key && !isBase64(r.keys) {
		return Opaque
	}
	return kind
}

func (f *Framer) expectValue(length []byte) bool {
	n, ok := Number(length)
	if !ok || n > maxValue || len(length) > maxLengthDigits {
		return false
	}
	f.rest = int64(n) + int64(len("\r\n"))
	return true
}

func noDelay(word []byte) bool {
	digits, negative := bytes.CutPrefix(word, []byte("-"))
	n, ok := Number(digits)
	return len(word) == 0 || string(word) == "noreply" || ok && (n == 0 || negative && n <= math.MaxInt32)
}

func fits(word []byte, limit uint64) bool {
	n, ok := Number(word)
	return ok && n <= limit
}

// mayPassForReply is for a base64 key that the reply repeats. If a binary client stored the item,
// memcached repeats the key decoded, and a line of it could pass for one of the replies that the relay counts.
func mayPassForReply(encoded []byte) bool {
	if len(encoded) > MaxKey {
		return false
	}
	var decoded [MaxKey]byte
	n, err := base64.StdEncoding.Decode(decoded[:], encoded)
	_, rest, _ := bytes.Cut(decoded[:n], []byte("\n"))
	return err != nil || bytes.Contains(rest, []byte("MN")) || bytes.Contains(rest, []byte("VA")) || bytes.Contains(rest, []byte("END"))
}

// isBase64 is stricter than memcached, which skips what it cannot decode.
func isBase64(key []byte) bool {
	var decoded [MaxKey]byte
	if len(key) > MaxKey {
		return false
	}
	_, err := base64.StdEncoding.Decode(decoded[:], key)
	return err == nil
}
