package secrets

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/credentials"
)

func TestALoginIsMadeOnceAndRepairedWithWhatClientsHave(t *testing.T) {
	made := loginFrom(nil, "", "")
	assert.Equal(t, "app", made.Username)
	assert.Len(t, made.Password, 26)
	assert.NotEqual(t, made.Password, loginFrom(nil, "", "").Password)
	assert.Equal(t, made, loginFrom(made.data(), "", "other"))
	assert.Equal(t, "shop", loginFrom(made.data(), "shop", "").Username)
	assert.Equal(t, made.Password, loginFrom(nil, "", made.Password).Password)
	assert.Equal(t, made.Password, loginFrom(map[string][]byte{"password": []byte("two\nlines")}, "", made.Password).Password)
}

func TestANewPasswordIsPublishedOnlyOnceEveryPodHasIt(t *testing.T) {
	before := loginFrom(nil, "", "")
	after := before
	after.Password, after.Previous = "new", before.Password
	podsHave := func(l Login) func(string) bool {
		return func(fingerprint string) bool { return fingerprint == credentials.Fingerprint(l.data()) }
	}
	assert.Equal(t, before.Password, after.ToPublish(before.Password, podsHave(before)))
	assert.Equal(t, before.Password, after.ToPublish("", podsHave(before)), "the binding was deleted meanwhile")
	assert.Equal(t, "new", after.ToPublish(before.Password, podsHave(after)))
	assert.Equal(t, "new", after.ToPublish("new", podsHave(before)), "it is never taken back")
	after.Previous = ""
	assert.Equal(t, "new", after.ToPublish(before.Password, podsHave(before)), "the old one has been ended")
}
