package wire

import "bytes"

// A Framer finds the messages in one direction of one connection. A message is
// a head, which the Framer reads whole, and a rest, which streams by unread.
type Framer struct {
	Protocol Protocol
	// The rest of the current message: up to a line's end, or so many bytes.
	inLine bool
	rest   int64
}

// Between reports whether the next byte begins a message.
func (f *Framer) Between() bool { return f.rest == 0 && !f.inLine }

// Skip returns how many bytes of chunk belong to the rest of the current message.
func (f *Framer) Skip(chunk []byte) int {
	if f.inLine {
		end := bytes.IndexByte(chunk, '\n')
		if end < 0 {
			return len(chunk)
		}
		f.inLine = false
		return end + 1
	}
	n := min(f.rest, int64(len(chunk)))
	f.rest -= n
	return int(n)
}

// line returns the line that chunk begins, or nil if more must be read. A line
// that goes on past MaxLine is returned as far as it has come, and not whole.
func (f *Framer) line(chunk []byte) (line []byte, whole bool) {
	if end := bytes.IndexByte(chunk, '\n'); end >= 0 {
		return chunk[:end+1], true
	}
	if len(chunk) <= MaxLine {
		return nil, false
	}
	f.inLine = true
	return chunk, false
}

// words walks a line's words, which only spaces separate.
type words struct {
	line []byte
	// at is just past the last word returned.
	at int
}

func wordsOf(line []byte) words {
	n := len(line) - 1
	if n > 0 && line[n-1] == '\r' {
		n--
	}
	return words{line: line[:n]}
}

// next returns an empty word at the end of the line.
func (w *words) next() []byte {
	start := w.at
	for start < len(w.line) && w.line[start] == ' ' {
		start++
	}
	w.at = len(w.line)
	if n := bytes.IndexByte(w.line[start:], ' '); n >= 0 {
		w.at = start + n
	}
	return w.line[start:w.at]
}

// short is next, and is quicker for a word of a few bytes, such as a command or a number.
func (w *words) short() []byte {
	line, start := w.line, w.at
	for start < len(line) && line[start] == ' ' {
		start++
	}
	end := start
	for end < len(line) && line[end] != ' ' {
		end++
	}
	w.at = end
	return line[start:end]
}

// Number reads plain decimal digits that fit in 64 bits.
func Number(word []byte) (n uint64, ok bool) {
	const largest = "18446744073709551615"
	if len(word) == 0 || len(word) > len(largest) || len(word) == len(largest) && string(word) > largest {
		return 0, false
	}
	for _, c := range word {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, true
}
