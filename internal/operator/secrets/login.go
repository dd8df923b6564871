package secrets

import (
	"cmp"
	"crypto/rand"

	"example.com/memcached-operator/internal/contract/credentials"
)

const defaultUsername = "app"

// A Login is one that the operator has made. It is rotated in its Secret, as a user's own is.
type Login struct {
	Username, Password string
	// Previous, if not empty, is accepted too.
	Previous       string
	fingerprintKey string
}

// loginFrom keeps what is usable in a Secret's data. Failing that it takes
// the password that clients have from the binding, and only then a new one.
func loginFrom(stored map[string][]byte, username, published string) Login {
	return Login{
		Username:       cmp.Or(username, defaultUsername),
		Password:       cmp.Or(usablePassword(stored[credentials.PasswordKey]), usablePassword([]byte(published)), credentials.NewPassword()),
		Previous:       usablePassword(stored[credentials.PreviousPasswordKey]),
		fingerprintKey: cmp.Or(string(stored[credentials.FingerprintKey]), rand.Text()),
	}
}

// usablePassword is empty for one that a relay would refuse.
func usablePassword(value []byte) string {
	_, password, _ := credentials.Source{Username: defaultUsername}.Login(map[string][]byte{credentials.PasswordKey: value})
	return password
}

func (l Login) data() map[string][]byte {
	data := map[string][]byte{
		credentials.UsernameKey: []byte(l.Username), credentials.PasswordKey: []byte(l.Password), credentials.FingerprintKey: []byte(l.fingerprintKey),
	}
	if l.Previous != "" {
		data[credentials.PreviousPasswordKey] = []byte(l.Previous)
	}
	return data
}

// ToPublish gives the password for a binding that now has published. The kubelet updates each pod's Secret
// at a time of its own, so that is the previous one until loaded says that every pod shows the new one's fingerprint.
func (l Login) ToPublish(published string, loaded func(fingerprint string) bool) string {
	if l.Previous == "" || published == l.Password || loaded(credentials.Fingerprint(l.data())) {
		return l.Password
	}
	return l.Previous
}
