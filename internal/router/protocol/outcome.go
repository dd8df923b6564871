package protocol

import (
	"bytes"
	"encoding/base64"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/wire"
)

const (
	statusNotNumeric  wire.Status = 0x06
	statusOutOfMemory wire.Status = 0x82
)

// Outcome is that of a request that has the fault.
func (f Fault) Outcome() stats.Outcome {
	return [...]stats.Outcome{NoFault: stats.Done, Malformed: stats.Malformed, TooLarge: stats.TooLarge, Unsupported: stats.Unsupported}[f]
}

// Oversized reports that the member gets a delete in place of the client's value, which has been refused.
func (s *ReplySpec) Oversized() bool { return s.oversized }

// Command is the kind of a request that goes to a member.
func (s *ReplySpec) Command(head []byte) stats.Command {
	switch {
	case s.Fetches:
		return stats.Read
	case s.oversized:
		return stats.Write
	case s.Kind == Binary && wire.Header(head).Opcode() == opDelete, bytes.HasPrefix(head, []byte("md ")):
		return stats.Delete
	}
	return stats.Write
}

// Outcome reads a member's reply that has passed Verify.
func (s *ReplySpec) Outcome(reply []byte) stats.Outcome {
	switch {
	case s.Kind == Values && len(reply) > 0:
		return stats.Hit
	case s.Kind == Values:
		return stats.Miss
	case s.oversized:
		return stats.TooLarge
	}
	switch failure := s.failureIn(reply); {
	case failure.Failed() || !s.Fetches:
		return failure
	case s.Hit(reply):
		return stats.Hit
	}
	return stats.Miss
}

// failureIn gives Done for a reply that is no error.
func (s *ReplySpec) failureIn(reply []byte) stats.Outcome {
	if s.Kind == Binary {
		return binaryFailure(wire.Header(reply).Status())
	}
	switch {
	case bytes.HasPrefix(reply, []byte("CLIENT_ERROR ")):
		return stats.Malformed
	case !bytes.HasPrefix(reply, []byte(serverError)):
		return stats.Done
	case bytes.HasPrefix(reply, []byte(tooLarge)):
		return stats.TooLarge
	case bytes.HasPrefix(reply, []byte(serverError+"out of memory")):
		return stats.OutOfMemory
	}
	return stats.MemberError
}

func binaryFailure(status wire.Status) stats.Outcome {
	switch {
	case status == statusTooLarge:
		return stats.TooLarge
	case status == statusOutOfMemory:
		return stats.OutOfMemory
	case status == wire.StatusInvalid, status == statusNotNumeric:
		return stats.Malformed
	case status >= statusUnknown:
		return stats.MemberError
	}
	return stats.Done
}

// AppendKey appends the key of a request that goes to a member, as memcached stores it.
func (s *ReplySpec) AppendKey(out, head []byte) []byte {
	switch s.Kind {
	case Values:
		return append(out, head...)
	case Binary:
		return append(out, head[wire.HeaderSize+wire.Header(head).ExtrasLen():]...)
	default:
	}
	_, rest := NextKey(bytes.TrimSuffix(head, []byte(crlf)))
	key, flags := NextKey(rest)
	for len(flags) > 0 {
		var flag []byte
		flag, flags = NextKey(flags)
		if string(flag) == "b" {
			out, _ = base64.StdEncoding.AppendDecode(out, key)
			return out
		}
	}
	return append(out, key...)
}

// ValueSize is the length of the value in a member's reply that is a Hit.
func (s *ReplySpec) ValueSize(reply []byte) int {
	if s.Kind == Binary {
		h := wire.Header(reply)
		return int(h.BodyLen()) - h.ExtrasLen() - h.KeyLen()
	}
	return max(len(reply)-bytes.IndexByte(reply, '\n')-1-len(crlf), 0)
}

// ValueSize is the length of the value that came with the request, even if it is skipped.
func (r *Request) ValueSize() int {
	size := len(r.Value) + int(r.Skip)
	if r.Spec.Kind == Binary {
		return size
	}
	return max(size-len(crlf), 0)
}
