package wire

import "bytes"

// endLine is every other reply of most loads.
const endLine = "END\r\n"

// A Reply is the head of one item or status that memcached sends.
type Reply struct {
	Message
	// Noop says that this is the whole reply to a Noop request.
	Noop bool
}

// Reply reads the head of the reply that chunk begins, and reports whether all
// of the head is there. Call it only Between messages.
func (f *Framer) Reply(chunk []byte, r *Reply) bool {
	*r = Reply{Message: Message{protocol: f.Protocol}}
	if f.Protocol == Binary {
		return f.binaryReply(chunk, r)
	}
	if len(chunk) >= len(endLine) && string(chunk[:len(endLine)]) == endLine {
		r.Head = chunk[:len(endLine)]
		return true
	}
	line, whole := f.line(chunk)
	r.Head = line
	if whole {
		f.textReply(r)
	}
	return line != nil
}

func (f *Framer) binaryReply(chunk []byte, r *Reply) bool {
	if len(chunk) < HeaderSize {
		return false
	}
	h := Header(chunk)
	r.Head, f.rest = chunk[:HeaderSize], h.BodyLen()
	r.Noop = h.Opcode() == OpNoop && f.rest == 0
	r.noteBinaryToken()
	return true
}

func (f *Framer) textReply(r *Reply) {
	w := wordsOf(r.Head)
	switch first := w.short(); string(first) {
	case "VALUE": // KEY FLAGS LENGTH [CAS]
		w.next()
		w.short()
		f.expectValue(w.short())
		if w.at < len(w.line) {
			r.noteToken(&w, w.short())
		}
	case "VA": // LENGTH FLAG...
		f.expectValue(w.short())
		fallthrough
	case "HD", "EX", "NF", "NS", "EN":
		r.noteTokenAfter(&w, "c")
	case "ME": // KEY NAME=VALUE...
		w.next()
		r.noteTokenAfter(&w, "cas=")
	case "MN":
		r.Noop = true
	default:
		if bytes.HasPrefix(first, []byte("key=")) { // a line of lru_crawler metadump
			r.noteTokenAfter(&w, "cas=")
		}
	}
}

func (r *Reply) noteTokenAfter(w *words, prefix string) {
	for word := w.next(); len(word) > 0; word = w.next() {
		if token, ok := bytes.CutPrefix(word, []byte(prefix)); ok {
			r.noteToken(w, token)
		}
	}
}
