package plugin

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

func TestOutdatedClientsAreSummedOverPodsAndGoWithTheirOwn(t *testing.T) {
	web, gone, outside := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2"), netip.MustParseAddr("198.51.100.1")
	old := func(address netip.Addr, connections int, idle int64) stats.Outdated {
		return stats.Outdated{Address: address, Reason: stats.OldPassword, Connections: connections, IdleSeconds: idle}
	}
	plain, origin := stats.Outdated{Address: web, Reason: stats.NoTLS, IdleSeconds: 900}, cluster.Origin{Pod: "web"}
	assert.Equal(t, []OutdatedClient{{plain, origin}, {old(web, 5, 0), origin}, {Outdated: old(outside, 0, 5)}}, outdatedClients(
		[]stats.Outdated{old(web, 0, 700), old(gone, 0, 300), old(web, 2, 0), plain, old(outside, 0, 5), old(web, 3, 0)}, map[netip.Addr]cluster.Origin{web: origin}))
}

func TestOnlyAMadePasswordOfARunningCacheIsRotated(t *testing.T) {
	check := func(options rotateOptions, spec cachev1alpha1.MemcachedSpec) error {
		options.timeout = time.Minute
		return options.check(&cluster.Cache{Memcached: &cachev1alpha1.Memcached{Spec: spec}})
	}
	made := &cachev1alpha1.Auth{}
	assert.NoError(t, check(rotateOptions{}, cachev1alpha1.MemcachedSpec{Auth: made}))
	assert.ErrorContains(t, check(rotateOptions{force: true}, cachev1alpha1.MemcachedSpec{Auth: made}), "needs --finish")
	assert.ErrorContains(t, check(rotateOptions{}, cachev1alpha1.MemcachedSpec{}), "no password")
	assert.ErrorContains(t, check(rotateOptions{}, cachev1alpha1.MemcachedSpec{Auth: &cachev1alpha1.Auth{SecretName: "own"}}), "in Secret own")
	assert.ErrorContains(t, check(rotateOptions{}, cachev1alpha1.MemcachedSpec{Auth: made, Paused: true}), "paused")
}
