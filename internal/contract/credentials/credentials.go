// Package credentials reads the login in a user's Secret. The relay checks clients
// against it, and the operator checks that it can be used before it replaces a member.
package credentials

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLength keeps a whole login within one line's worth of buffer.
const maxLength = 512

// Credentials are digests, so that a comparison does not reveal a length.
type Credentials struct {
	username, password, previous Digest
	// Fingerprint is empty unless the operator made the login.
	Fingerprint string
}

// A Digest stands for a user name or a password.
type Digest [sha256.Size]byte

// DigestOf gives the Digest of what a client has sent.
func DigestOf(value []byte) Digest { return sha256.Sum256(value) }

// IsCurrent says whether a password that has been accepted is the newest.
func (c Credentials) IsCurrent(password Digest) bool { return password == c.password }

// PreviousPasswordKey is an optional key of the Secret, whose value is accepted too.
const PreviousPasswordKey = "previous-password"

// A Source says where in a Secret the login is. The zero value has it under username and password.
type Source struct {
	UsernameKey, PasswordKey string
	// Username, if set, takes the place of its key.
	Username string
}

func (s Source) usernameKey() string { return cmp.Or(s.UsernameKey, UsernameKey) }
func (s Source) passwordKey() string { return cmp.Or(s.PasswordKey, PasswordKey) }

// Keys are those that Parse reads.
func (s Source) Keys() []string {
	keys := []string{s.usernameKey(), s.passwordKey(), PreviousPasswordKey}
	if s.Username != "" {
		return keys[1:]
	}
	return keys
}

// Parse reads the keys of a Secret. An error holds nothing of their content.
func (s Source) Parse(data map[string][]byte) (Credentials, error) {
	username, password, previous := line(data[s.usernameKey()]), line(data[s.passwordKey()]), line(data[PreviousPasswordKey])
	if s.Username != "" {
		username = []byte(s.Username)
	}
	if len(previous) == 0 {
		previous = password
	}
	err := errors.Join(check(s.usernameKey(), username), check(s.passwordKey(), password))
	if err == nil {
		err = check(PreviousPasswordKey, previous)
	}
	if err == nil && bytes.ContainsRune(username, ' ') {
		err = fmt.Errorf("%s contains a space, which text clients cannot send", s.usernameKey())
	}
	return Credentials{DigestOf(username), DigestOf(password), DigestOf(previous), Fingerprint(data)}, err
}

// Text is the content of a Secret's key without the byte order mark that an editor on
// Windows may put first. After one that says UTF-16, it is converted to UTF-8.
func Text(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text
}

// line also drops the line ending that `echo` or an editor leaves.
func line(content []byte) []byte {
	content = Text(content)
	if line, ok := bytes.CutSuffix(content, []byte("\n")); ok {
		return bytes.TrimSuffix(line, []byte("\r"))
	}
	return content
}

func check(name string, value []byte) error {
	switch {
	case len(value) == 0:
		return fmt.Errorf("%s is empty", name)
	case len(value) > maxLength:
		return fmt.Errorf("%s is longer than %d bytes", name, maxLength)
	case bytes.ContainsAny(value, "\x00\r\n"):
		return fmt.Errorf("%s contains a line break or a NUL", name)
	}
	return nil
}

// Match reports whether a client's login is right.
func (c Credentials) Match(username, password []byte) bool {
	u, p := DigestOf(username), DigestOf(password)
	return subtle.ConstantTimeCompare(u[:], c.username[:])&
		(subtle.ConstantTimeCompare(p[:], c.password[:])|subtle.ConstantTimeCompare(p[:], c.previous[:])) == 1
}
