//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

func soleRouter() *cachev1alpha1.Router {
	return &cachev1alpha1.Router{Enabled: true, Replicas: new(int32(1))}
}

func setRouter(e *harness.Env, router *cachev1alpha1.Router) {
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Router = router })
}

// acceptEmptyCache requires that the change waits for that, with the pods that the cache had.
func acceptEmptyCache(t *testing.T, e *harness.Env, pods []string) {
	t.Helper()
	stalled := e.WaitCondition("cache", "Stalled", metav1.ConditionTrue, "spec.acceptEmptyCache")
	assert.Equal(t, cachev1alpha1.ReasonWouldEmptyCache, stalled.Reason)
	assert.Equal(t, pods, e.PodNames("cache"))
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) {
		assert.NotEqual(t, cache.Status.RouterChange.Token, cache.Spec.AcceptEmptyCache)
		cache.Spec.AcceptEmptyCache = cache.Status.RouterChange.Token
	})
}

// sharing says which servers have a key that was stored through another. Hits would count only their own.
func sharing(e *harness.Env, servers ...string) (have []bool) {
	for _, server := range servers {
		have = append(have, strings.HasPrefix(e.ClientPod().Run(harness.CacheClient, "ask", server, "get key-0"), "VALUE"))
	}
	return have
}

func TestARouterIsTurnedOnAndOffUnderTraffic(t *testing.T) {
	t.Run("a plain member keeps its keys once its clients have left", func(t *testing.T) {
		e := harness.New(t)
		e.CreateCache("cache", cachev1alpha1.MemcachedSpec{})
		member := e.WaitReady("cache").Status.Endpoints[0]
		application := e.ClientPod().Start(harness.CacheClient, "traffic-reconnecting", member)
		require.Equal(t, "started", application.Line())

		setRouter(e, soleRouter())
		stalled := e.WaitCondition("cache", "Stalled", metav1.ConditionTrue, "still connected")
		assert.Equal(t, cachev1alpha1.ReasonClientsOnOldPod, stalled.Reason)
		application.Send("reconnect")
		routers := e.WaitReady("cache").Status.Endpoints[0]
		assert.Len(t, e.Pods("cache"), 1)
		var report traffic.Report
		require.NoError(t, json.Unmarshal([]byte(strings.Join(application.Stop(), "")), &report))
		t.Logf("kept %+v resting and %+v busy keys, with %d errors", report.Resting, report.Busy, report.Errors)
		assert.Empty(t, report.Wrong)
		assert.Zero(t, report.Resting.Lost)

		stop, pods := startTraffic(t, e, "traffic-light", routers), e.PodNames("cache")
		setRouter(e, nil)
		acceptEmptyCache(t, e, pods)
		assert.Equal(t, []string{member}, e.WaitReady("cache").Status.Endpoints)
		assert.Empty(t, stop().Wrong)
		e.Store(routers)
		assert.Equal(t, []bool{true}, sharing(e, member))
	})

	t.Run("a warm member keeps them both ways", func(t *testing.T) {
		e := harness.New(t)
		e.CreateCache("cache", cachev1alpha1.MemcachedSpec{WarmHandover: &cachev1alpha1.WarmHandover{Enabled: true, LingerSeconds: 10}})
		member := e.WaitReady("cache").Status.Endpoints[0]
		stop := startTraffic(t, e, "traffic-light", member)

		setRouter(e, soleRouter())
		routers := e.WaitReady("cache").Status.Endpoints[0]
		assert.NotEqual(t, member, routers)
		e.Store(member)
		assert.Equal(t, []bool{true}, sharing(e, routers))

		setRouter(e, nil)
		assert.Equal(t, []string{member}, e.WaitReady("cache").Status.Endpoints)
		assert.Empty(t, routerPods(t, e))
		report := stop()
		assert.Empty(t, report.Wrong)
		assert.Zero(t, report.Resting.Lost)
		assert.Equal(t, []bool{true, true}, sharing(e, member, routers))
	})

	t.Run("three members wait for each acceptance", func(t *testing.T) {
		e := harness.New(t)
		e.CreateCache("cache", cachev1alpha1.MemcachedSpec{Size: new(int32(3))})
		members := e.WaitReady("cache").Status.Endpoints
		stop, pods := startTraffic(t, e, append([]string{"traffic"}, members...)...), e.PodNames("cache")

		setRouter(e, soleRouter())
		acceptEmptyCache(t, e, pods)
		routers := e.WaitReady("cache").Status.Endpoints[0]
		e.Store(members[0])
		assert.Equal(t, []bool{true, true, true}, sharing(e, members[1], members[2], routers))
		named := "cache-0.cache-members." + e.Namespace + ".svc:11211"
		assert.Equal(t, []bool{true}, sharing(e, named), "the name to which SRV leads")

		pods = e.PodNames("cache")
		setRouter(e, nil)
		acceptEmptyCache(t, e, pods)
		assert.Equal(t, members, e.WaitReady("cache").Status.Endpoints)
		e.Store(members[0])
		// This comes first because it waits for each address, which the nodes may still lead to a router that has gone.
		assert.Equal(t, []bool{true, false, false}, sharing(e, members...))
		assert.Empty(t, stop().Wrong)
		assert.Empty(t, e.Kubectl("get", "service/cache", "service/cache-relays", "configmap/cache-slots", "--ignore-not-found", "--output", "name"))
	})

	t.Run("size 0 and back", func(t *testing.T) {
		e := harness.New(t)
		router := soleRouter()
		router.Copies = 2
		e.CreateCache("cache", cachev1alpha1.MemcachedSpec{Size: new(int32(2)), Router: router})
		address := e.WaitReady("cache").Status.Endpoints
		stop := startTraffic(t, e, "traffic-light", address[0])
		var before, after corev1.Service
		e.Get("cache", &before)

		scale(e, 0)
		assert.Equal(t, address, e.WaitReady("cache").Status.Endpoints)
		assert.Empty(t, e.Pods("cache"))
		assert.Empty(t, routerPods(t, e))

		scale(e, 2)
		waitSize(e, 2)
		e.Get("cache", &after)
		assert.Equal(t, before.Spec.ClusterIP, after.Spec.ClusterIP)
		report := stop()
		assert.Empty(t, report.Wrong)
		assert.Zero(t, report.Resting.Kept)
		e.Store(address...)
		assert.Equal(t, []int{harness.Keys}, e.Hits(address...))
	})
}
