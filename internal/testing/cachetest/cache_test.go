package cachetest_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/simulated"
)

func inMemory(kind cachetest.Kind) cachetest.Options {
	return cachetest.Options{
		Kind: kind, Timing: warm.ClusterTiming,
		Memcached: func(t testing.TB) cachetest.Memcached { return simulated.StartMemcached(t) },
	}
}

func TestEachMemberOfACacheWithNoRouterHasItsOwnItems(t *testing.T) {
	for _, kind := range []cachetest.Kind{cachetest.Plain, cachetest.Warm} {
		bubble.Test(t, func(t *testing.T) {
			c := cachetest.Start(t, 2, inMemory(kind))

			c.Member(0).Client().Set("key", "value")

			assert.Equal(t, "value", c.Member(0).Client().Get("key"))
			assert.Equal(t, memcachedtest.Miss, c.Member(1).Client().Get("key"))
		})
	}
}

func TestTheOperatorCarriesLeasesThroughAnOutageOfDNSUntilItStops(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		c := cachetest.New(t, inMemory(cachetest.Routed))
		c.Configure(func(s *resize.State) { s.Legacy = true })
		c.Resize(1)
		c.AnswerDNS(errors.New("connection refused"))

		<-time.After(3 * c.Timing.Lease)
		assert.Empty(t, c.Member(0).Report().Refusing)

		c.StopOperator()
		<-time.After(c.Timing.Lease + time.Second)
		assert.Contains(t, c.Member(0).Report().Refusing, "lease has run out")
	})
}
