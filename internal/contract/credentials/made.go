package credentials

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
)

// The usual keys of a login, in its own Secret and in the binding.
const (
	UsernameKey = "username"
	PasswordKey = "password"
)

// FingerprintKey is a key that only the Secret of a made login has. Its value is random.
const FingerprintKey = "fingerprint-key"

// NewPassword has 130 random bits, in letters and digits that need no quoting.
func NewPassword() string { return rand.Text() }

// Fingerprint identifies the password of a made login, and is empty for any other. A pod shows it on a port
// that is open to all, so it is keyed: without the Secret, no guess can be checked against it.
func Fingerprint(data map[string][]byte) string {
	if len(data[FingerprintKey]) == 0 {
		return ""
	}
	mac := hmac.New(sha256.New, data[FingerprintKey])
	mac.Write(line(data[PasswordKey]))
	return hex.EncodeToString(mac.Sum(nil)[:8])
}
