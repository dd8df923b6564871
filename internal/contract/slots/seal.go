package slots

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
)

// MaxSealed is more than the bytes of any sealed record of up to 64 members: at worst, each slot has a term and two replicas of its own.
const MaxSealed = 256 << 10

// ErrSeal means that a record was sealed with another key, or for another challenge.
var ErrSeal = errors.New("the record was not sealed with this cache's handover key for the relay's current challenge")

// Seal proves to a relay that a record comes from the operator, and that it is fresh. For that, the
// caller must read or write the record at the API server AFTER it has learnt the relay's challenge.
func Seal(record Record, handoverKey []byte, challenge string) []byte {
	text := record.Marshal()
	return append(append(signature(text, handoverKey, challenge), '\n'), text...)
}

// Open undoes Seal.
func Open(sealed, handoverKey []byte, challenge string) (Record, error) {
	given, text, _ := bytes.Cut(sealed, []byte("\n"))
	if !hmac.Equal(given, signature(text, handoverKey, challenge)) {
		return Record{}, ErrSeal
	}
	return Parse(text)
}

func signature(text, key []byte, challenge string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("memcached slot record " + challenge + "\n"))
	mac.Write(text)
	return hex.AppendEncode(nil, mac.Sum(nil))
}
