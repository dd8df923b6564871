//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/bradfitz/gomemcache/memcache"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	demov1alpha1 "example.com/memcached-operator/api/demo/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

func routedSpec(size int32) cachev1alpha1.MemcachedSpec {
	return cachev1alpha1.MemcachedSpec{Size: &size, Router: &cachev1alpha1.Router{Enabled: true}}
}

// waitAddress waits until the cache is Ready, and gives its one address.
func waitAddress(t *testing.T, e *harness.Env) string {
	t.Helper()
	endpoints := e.WaitReady("cache").Status.Endpoints
	require.Equal(t, []string{"cache." + e.Namespace + ".svc:11211"}, endpoints)
	return endpoints[0]
}

// mixedTraffic is startTraffic with text, noreply, meta and binary clients.
func mixedTraffic(t *testing.T, e *harness.Env, address string) func() traffic.Report {
	t.Helper()
	return startTraffic(t, e, "traffic-mixed", address)
}

// assertNothingFelt requires every key to be kept, with no wrong value, no error and no lost connection.
func assertNothingFelt(t *testing.T, report traffic.Report) {
	t.Helper()
	assertNothingLost(t, report)
	assert.Empty(t, report.Failures)
}

func assertNothingLost(t *testing.T, report traffic.Report) {
	t.Helper()
	assert.Empty(t, report.Wrong)
	assert.Zero(t, report.Resting.Lost, "resting keys lost")
	assert.Zero(t, report.Busy.Lost, "busy keys lost")
	assert.Positive(t, report.Hits)
}

func scale(e *harness.Env, size int) {
	e.Kubectl("scale", "memcached/cache", "--replicas", strconv.Itoa(size))
}

func setMemory(e *harness.Env, memory string) {
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Memory = new(resource.MustParse(memory)) })
}

// waitSize waits until the slots are spread over so many members, and the cache is Ready.
func waitSize(e *harness.Env, size int) {
	e.WaitCache("cache", fmt.Sprint("size ", size), func(c *assert.CollectT, cache *cachev1alpha1.Memcached) {
		require.NotNil(c, cache.Status.Router)
		assert.EqualValues(c, size, cache.Status.Router.Size)
	})
	e.WaitReady("cache")
}

// routerPods leaves out those that have ended. Their objects linger for a moment, which the operator does not wait for.
func routerPods(t *testing.T, e *harness.Env) []corev1.Pod {
	t.Helper()
	var pods corev1.PodList
	require.NoError(t, e.Client.List(t.Context(), &pods, client.InNamespace(e.Namespace), client.MatchingLabels{"app.kubernetes.io/name": "memcached-router"}))
	return slices.DeleteFunc(pods.Items, harness.Ended)
}

// A placement is where the keys of `cacheclient store` are. An item that is copied gets a new CAS token, so the tokens show which have moved.
type placement struct {
	record slots.Record
	tokens map[string]uint64
}

const placedKeys = 2000

func placedKeyNames() (keys []string) {
	for i := range placedKeys {
		keys = append(keys, "key-"+strconv.Itoa(i))
	}
	return keys
}

func recordOf(t *testing.T, e *harness.Env) slots.Record {
	t.Helper()
	return recordOfCache(t, e, "cache")
}

func recordOfCache(t require.TestingT, e *harness.Env, name string) slots.Record {
	var stored corev1.ConfigMap
	require.NoError(t, e.Client.Get(context.Background(), e.Key(name+"-slots"), &stored))
	record, err := slots.Parse([]byte(stored.Data["record"]))
	require.NoError(t, err)
	return record
}

func ownerOf(record slots.Record, key string) int {
	return slices.IndexFunc(record.Owners, func(owned slots.Set) bool { return owned.Has(slots.Of([]byte(key))) })
}

func placementOf(t *testing.T, e *harness.Env, v *visit) placement {
	t.Helper()
	items, err := v.GetMulti(placedKeyNames())
	require.NoError(t, err)
	require.Equal(t, placedKeys, len(items), "keys kept") //nolint:testifylint // Len would print them all.
	p := placement{recordOf(t, e), map[string]uint64{}}
	for key, item := range items {
		p.tokens[key] = item.CasID
	}
	return p
}

// assertFewestMoved requires that no more slots changed hands than even shares need, and that only their items were copied.
func assertFewestMoved(t *testing.T, before, after placement) {
	t.Helper()
	from, to := before.record.Ordinals(), after.record.Ordinals()
	movedSlots := slots.Count
	for member := range min(from, to) {
		movedSlots -= before.record.Owned(member).Intersect(after.record.Owned(member)).Len()
	}
	assert.InDelta(t, slots.Count-slots.Count*min(from, to)/max(from, to), movedSlots, 2, "slots moved from %d to %d members", from, to)

	var copied, reassigned []string
	for _, key := range placedKeyNames() {
		if before.tokens[key] != after.tokens[key] {
			copied = append(copied, key)
		}
		if ownerOf(before.record, key) != ownerOf(after.record, key) {
			reassigned = append(reassigned, key)
		}
	}
	t.Logf("from %d to %d members: %d of %d slots and %d of %d keys moved", from, to, movedSlots, slots.Count, len(copied), placedKeys)
	assert.Equal(t, reassigned, copied)
}

// useStockClients starts libraries that speak the meta and the binary protocol, where this machine has a route to the cache.
func useStockClients(t *testing.T, e *harness.Env) (applications map[string]func() experience) {
	if !hasRouteToServices(e) {
		t.Log("NOT RUN: the stock meta and binary clients, since this machine has no route into the cluster")
		return nil
	}
	var service corev1.Service
	e.Get("cache", &service)
	servers := "MEMCACHED_SERVERS=" + service.Spec.ClusterIP + ":11211"
	require.FileExists(t, os.Getenv("META_CLIENT"), "META_CLIENT must name the program in test/e2e/metaclient, as `make test-e2e` has it do")
	return map[string]func() experience{
		"dalli":       use(t, e, "dalli", servers),
		"php":         use(t, e, "php", servers),
		"go-memcache": useClient(t, e, "go-memcache", stockClient{command: []string{os.Getenv("META_CLIENT")}, deletes: true}, servers),
	}
}

func TestRouterKeepsEveryKeyThroughResizesARolloutAndADeletion(t *testing.T) {
	e := harness.New(t)
	e.CreateCache("cache", routedSpec(3))
	e.ClientPod()
	address, routers := waitAddress(t, e), routerPods(t, e)
	require.Len(t, routers, 2)
	e.ClientPod().Run(harness.CacheClient, "store", strconv.Itoa(placedKeys), address)
	application, stock, onlooker := mixedTraffic(t, e, address), useStockClients(t, e), newVisitor(t, e).enter(address)

	placed := placementOf(t, e, onlooker)
	resized := func(size int) {
		waitSize(e, size)
		before := placed
		placed = placementOf(t, e, onlooker)
		assertFewestMoved(t, before, placed)
	}
	scale(e, 5)
	resized(5)
	scale(e, 2)
	resized(2)
	// An autoscaler raises a size to its minimum even with no metrics.
	e.Kubectl("autoscale", "memcached/cache", "--min", "3", "--max", "3")
	resized(3)
	waitEvents(t, e, cachev1alpha1.ReasonResized, 3)

	members := e.Pods("cache")
	setMemory(e, "96Mi")
	waitReplaced(e, members)
	e.WaitReady("cache")

	deleted := e.Pods("cache")[1]
	e.Delete(&deleted)
	waitReplaced(e, []corev1.Pod{deleted})
	e.WaitReady("cache")

	assert.Equal(t, placed.record.Terms, placementOf(t, e, onlooker).record.Terms, "a handover moves no slot")
	assertNothingFelt(t, application())
	for name, application := range stock {
		felt := application()
		assert.Equal(t, experience{requests: felt.requests}, felt, name)
	}
	for _, router := range routers {
		assertUndisturbed(t, e, &router)
	}
}

func TestRouterThatIsReplacedClosesOnlyItsOwnClients(t *testing.T) {
	e, spec := harness.New(t), routedSpec(1)
	spec.Router.Replicas = new(int32(1))
	e.CreateCache("cache", spec)
	address, first := waitAddress(t, e), routerPods(t, e)[0]
	its := mixedTraffic(t, e, address)
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Router.Replicas = new(int32(2)) })
	e.WaitReady("cache")
	second := slices.DeleteFunc(routerPods(t, e), func(pod corev1.Pod) bool { return pod.Name == first.Name })[0]
	others := mixedTraffic(t, e, second.Status.PodIP+":11211")

	e.Delete(&first)
	e.WaitGone(&first)
	e.WaitReady("cache")

	assertNothingFelt(t, others())
	report := its()
	assertNothingLost(t, report)
	// Each of the four clients met the end of its connection once, between two replies, and then reached another router.
	assert.Equal(t, []string{"EOF", "EOF", "EOF", "EOF"}, report.Failures)
}

func TestRouterHoldsAScaleInUntilTheItemsFit(t *testing.T) {
	const items = 700
	e, spec := harness.New(t), routedSpec(2)
	spec.Router.Replicas = new(int32(1))
	e.CreateCache("cache", spec)
	v, value := newVisitor(t, e).enter(waitAddress(t, e)), bytes.Repeat([]byte("x"), 100_000)
	for i := range items {
		require.NoError(t, v.Set(&memcache.Item{Key: strconv.Itoa(i), Value: value}))
	}
	assertAllKept := func() {
		for i := range items {
			require.NoError(t, v.Touch(strconv.Itoa(i), 0), "item %d", i)
		}
	}

	scale(e, 1)
	waitStalled(t, e, "the scale-in from 2 to 1 members is held", "raise spec.memory to", "set spec.router.scaleInPolicy to Evict")
	assert.Len(t, e.Pods("cache"), 2)
	assertAllKept()

	setMemory(e, "96Mi")
	waitSize(e, 1)
	assertAllKept()
}

func TestRouterLetsAnApplicationsCacheGrowWithoutReplacingItsPods(t *testing.T) {
	e := newWorkloadEnv(t)
	require.NoError(t, packWorkloadApp())
	allowRoot(e)
	app := &demov1alpha1.MyCRD{ObjectMeta: e.Meta("shop"), Spec: demov1alpha1.MyCRDSpec{
		Image: workloadAppImage, Cache: &demov1alpha1.Cache{Router: true, Size: new(int32(1))},
	}}
	e.Create(app)
	browser := e.ClientPod()
	waitReason(e, app, &app.Status.Conditions, "Available")
	urls := podURLs(t, e, "shop", "80")
	require.Len(t, urls, 1)
	assert.Equal(t, "shop-cache."+e.Namespace+".svc:11211", wget(e, browser, urls[0]))
	keys := []string{"cart", "stock", "price", "user"}
	for _, key := range keys {
		wget(e, browser, "--post-data", key+" kept", urls[0]+"/"+key)
	}

	e.Update(app, func() { app.Spec.Cache.Size = new(int32(2)) })
	assert.Contains(t, waitEvents(t, e, cachev1alpha1.ReasonResized, 1)[0], "from 1 to 2 members")
	waitReason(e, app, &app.Status.Conditions, "Available")

	assert.Equal(t, urls, podURLs(t, e, "shop", "80"))
	for _, key := range keys {
		assert.Equal(t, key+" kept", wget(e, browser, urls[0]+"/"+key))
	}
}
