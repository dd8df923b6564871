package protocol

import (
	"bytes"
	"errors"

	"example.com/memcached-operator/internal/dataplane/wire"
)

// EndOfValues closes the reply to a get.
const EndOfValues = "END\r\n"

// maxReplyValue is memcached's largest item under any setting.
const maxReplyValue = 1 << 30

// ErrOutOfStep means that a member's replies can no longer be paired with the requests.
var ErrOutOfStep = errors.New("a reply does not fit its request")

// FrameReply measures the reply that input begins. The size is 0 while it is not known, and may be
// more than has come. The key is that of a get's value, and nil for any other reply.
func FrameReply(protocol wire.Protocol, input []byte) (size int, key []byte, err error) {
	if protocol == wire.Binary {
		if len(input) < wire.HeaderSize {
			return 0, nil, nil
		}
		h := wire.Header(input)
		if !h.IsReply() || h.BodyLen() > maxReplyValue {
			return 0, nil, ErrOutOfStep
		}
		return wire.HeaderSize + int(h.BodyLen()), nil, nil
	}
	end := bytes.IndexByte(input, '\n')
	switch {
	case end < 0 && len(input) <= wire.MaxLine:
		return 0, nil, nil
	case end < len(crlf):
		return 0, nil, ErrOutOfStep
	}
	line := input[:end-1]
	switch {
	case bytes.HasPrefix(line, []byte("VALUE ")): // KEY FLAGS LENGTH [CAS]
		key, line = NextKey(line[len("VALUE "):])
		_, line = nextNumber(line)
	case bytes.HasPrefix(line, []byte("VA ")): // LENGTH FLAG...
		line = line[len("VA "):]
	case string(line) == "SERVER_ERROR out of memory writing get response":
		// With this, memcached has thrown away every reply that it had not sent yet.
		return 0, nil, ErrOutOfStep
	default:
		return end + 1, nil, nil
	}
	digits, _ := nextNumber(line)
	length, ok := wire.Number(digits)
	if !ok || length > maxReplyValue {
		return 0, nil, ErrOutOfStep
	}
	size = end + 1 + int(length) + len(crlf)
	if size <= len(input) && string(input[size-len(crlf):size]) != crlf {
		return 0, nil, ErrOutOfStep
	}
	return size, key, nil
}

// nextNumber is NextKey, and is quicker for a word of a few bytes.
func nextNumber(words []byte) (digits, rest []byte) {
	for i, c := range words {
		if c == ' ' {
			return words[:i], trimSpaces(words[i+1:])
		}
	}
	return words, nil
}
