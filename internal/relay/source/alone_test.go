package source

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

func TestAServerIsAloneOnlyWhileNobodyElseIsConnected(t *testing.T) {
	t.Parallel()
	memcached := memcachedtest.StartMemcached(t)
	server := serverAt(memcached.Dial, slots.Source{}, Config{})
	own, err := server.Dial()
	require.NoError(t, err)
	await.Condition(t, "its own connections not to count", server.Alone)

	other, err := memcached.Dial()
	require.NoError(t, err)
	memcachedtest.NewClient(t, other).Set("k", "v")
	assert.False(t, server.Alone())
	require.NoError(t, own.Close())
	assert.False(t, server.Alone(), "a connection that it has closed hides another's")

	require.NoError(t, other.Close())
	await.Condition(t, "the other client to have left", server.Alone)
}
