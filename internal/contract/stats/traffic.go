package stats

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"net/netip"
)

// TrafficPath, on the status port of a relay or a router, gives Traffic. Release 0.2.0 does not have it.
const TrafficPath = "/traffic"

// A Cause is why a request failed, or a client was refused.
type Cause string

// The causes. They are shown to users, and stored in status.traffic.
const (
	WrongLogin   Cause = "Login"
	BadHandshake Cause = "TLS"
	OverLimit    Cause = "ConnectionLimit"
	TooLarge     Cause = "TooLarge"
	NoMemory     Cause = "NoMemory"
	NoMember     Cause = "NoMember"
	Malformed    Cause = "Malformed"
	Unsupported  Cause = "Unsupported"
)

// Traffic is what a relay or a router has counted since it started. Anybody may read it.
type Traffic struct {
	UptimeSeconds int64           `json:"uptimeSeconds"`
	Connections   int64           `json:"connections"`
	Errors        map[Cause]int64 `json:"errors,omitempty"`
	Flushes       Flushes         `json:"flushes,omitzero"`
	CPU           CPU             `json:"cpu,omitzero"`
	// Members has a router's requests, by the ordinal of the member that they were for.
	Members map[int]Requests `json:"members,omitempty"`
	// LagSeconds is that of a member's replicas.
	LagSeconds float64 `json:"lagSeconds,omitempty"`
}

// Requests are those that one router had for one member.
type Requests struct {
	Hits   int64 `json:"hits,omitempty"`
	Misses int64 `json:"misses,omitempty"`
	Writes int64 `json:"writes,omitempty"`
	// Failed got no answer.
	Failed  int64   `json:"failed,omitempty"`
	Latency Latency `json:"latency,omitzero"`
}

// CPU counts the periods of the scheduler in which a container with a CPU limit ran, and those in which it reached the limit.
type CPU struct {
	Periods   int64 `json:"periods"`
	Throttled int64 `json:"throttled"`
}

// Flushes are those that clients have sent.
type Flushes struct {
	Count int64 `json:"count"`
	// SecondsAgo is the age of the latest.
	SecondsAgo int64 `json:"secondsAgo"`
	// Sender is its client's address, from SealAddress. It is empty in a cache that has no handover key.
	Sender []byte `json:"sender,omitempty"`
}

// SealAddress encrypts a client's address, so that the operator can read it from a port that is open to all.
func SealAddress(handoverKey []byte, client netip.Addr) []byte {
	box, err := addressCipher(handoverKey)
	if err != nil {
		return nil
	}
	address := client.As16()
	return box.Seal(nil, nil, address[:], nil)
}

// OpenAddress gives the zero address unless sealed is from SealAddress with the same key.
func OpenAddress(handoverKey, sealed []byte) netip.Addr {
	box, err := addressCipher(handoverKey)
	if err != nil {
		return netip.Addr{}
	}
	plain, _ := box.Open(nil, nil, sealed, nil)
	address, _ := netip.AddrFromSlice(plain)
	return address.Unmap()
}

func addressCipher(handoverKey []byte) (cipher.AEAD, error) {
	key, err := hkdf.Key(sha256.New, handoverKey, nil, "memcached client address", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
