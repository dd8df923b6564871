package relay_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

func vitalsOf(t *testing.T, p *pod) (report vitals.Report) {
	_, page := p.Page(vitals.Path)
	require.NoError(t, json.Unmarshal([]byte(page), &report), page)
	return report
}

func TestRefusedLoginsAndAFlushAreLoggedAndCounted(t *testing.T) {
	m := guardedMember(t, frontend.Config{AuthDir: login(t, "secret")})
	p := m.serving()
	c := p.Client()
	c.Ask("get private-key")
	for range 3 {
		c.Ask(memcachedtest.Storage("set", "private-key", "private value"))
	}
	require.Equal(t, "STORED", c.Ask(memcachedtest.Storage("set", "auth", "app secret")))
	require.Equal(t, "OK", c.Ask("flush_all"))

	report := vitalsOf(t, p)
	assert.Equal(t, map[string]int64{vitals.NoLogin: 1, vitals.WrongLogin: 3, vitals.BadHandshake: 0, vitals.OverLimit: 0}, report.Errors)
	assert.EqualValues(t, 1, report.Flushes.Count)
	assert.Empty(t, report.Flushes.Sender, "it has no key to seal the address with")
	for _, line := range []string{"refused a wrong login", "has not logged in", "sent flush_all"} {
		assert.Contains(t, m.Log(), line)
	}
	assert.NotContains(t, m.Log(), "private")
}

func TestOnlyTheHandoverKeyTellsWhoSentAFlush(t *testing.T) {
	t.Parallel()
	m := newMember(t, cachetest.Patient)
	p := m.serving()
	assert.Zero(t, vitalsOf(t, p).Flushes, "the relay's own flush at its start")

	require.Equal(t, "OK", p.Client().Ask("flush_all"))

	key, err := os.ReadFile(m.KeyFile)
	require.NoError(t, err)
	sealed := vitalsOf(t, p).Flushes.Sender
	sender := vitals.OpenAddress(key, sealed)
	require.True(t, sender.IsValid())
	assert.Regexp(t, "sent flush_all.*"+sender.String(), m.Log())
	assert.False(t, vitals.OpenAddress(append(key, 0), sealed).IsValid())
}
