package inspect_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/inspect"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// start returns the URLs of the status port and of the private one.
func start(t *testing.T, config inspect.Config) (public, private string) {
	t.Helper()
	mux := http.NewServeMux()
	require.NoError(t, inspect.Start(t.Context(), mux, config))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	port, _ := get[int](t, server.URL+stats.PrivatePortPath)
	return server.URL, fmt.Sprintf("http://127.0.0.1:%d", port)
}

func get[T any](t *testing.T, url string) (result T, code int) {
	response, err := http.Get(url)
	if !assert.NoError(t, err) {
		return result, 0
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		assert.NoError(t, json.NewDecoder(response.Body).Decode(&result))
	}
	return result, response.StatusCode
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func needProc(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("NOT RUN: clients are read from /proc, which only Linux has")
	}
}

func TestCountersShowEvictionsAndHits(t *testing.T) {
	server := memcachedtest.StartMemcached(t, "--memory-limit=2")
	public, _ := start(t, inspect.Config{Dial: memcached.Socket(server.Socket).Dial})
	client := server.Client()
	client.Set("first", strings.Repeat("x", 1000))
	before, _ := get[stats.Counters](t, public+stats.CountersPath)

	for i := range 4000 {
		client.Set(fmt.Sprint("key-", i), strings.Repeat("x", 1000))
	}
	client.Get("key-3999")
	client.Get("absent")

	var after stats.Counters
	await.Condition(t, "a new reading", func() bool {
		after, _ = get[stats.Counters](t, public+stats.CountersPath)
		return after.Misses == 1
	})
	change, ok := after.Since(before)
	require.True(t, ok)
	assert.EqualValues(t, 1, change.Hits)
	assert.Equal(t, client.Stat("stats", "evictions"), change.Evictions)
	assert.Greater(t, change.EvictedUnreadBytes, 2e6)
	assert.EqualValues(t, 2<<20, after.LimitBytes)
	assert.InEpsilon(t, after.LimitBytes, after.UsedBytes(), 0.01)

	client.Ask("stats reset")
	await.Condition(t, "the reset to show", func() bool {
		reset, _ := get[stats.Counters](t, public+stats.CountersPath)
		_, ok := reset.Since(after)
		return !ok
	})
}

func TestSampleTellsHitsMissesWritesAndRefusalsApartAndThenStops(t *testing.T) {
	server := memcachedtest.StartMemcached(t)
	_, private := start(t, inspect.Config{Dial: memcached.Socket(server.Socket).Dial})
	client := server.Client()
	const odd = "a b\x1b[2J\n%41+"
	sampled := make(chan stats.Sample)
	go func() {
		sample, _ := get[stats.Sample](t, private+stats.SamplePath+"?by=key&duration=1m")
		sampled <- sample
	}()
	await.Condition(t, "the sample to start", func() bool { return client.Stat("stats", "log_watchers") == 1 })

	client.Get("busy")
	client.Set("busy", "abc")
	for range 20 {
		client.Get("busy")
	}
	client.Ask("delete busy")
	client.Set("large", strings.Repeat("x", 5000))
	client.Ask(memcachedtest.Storage("set", "refused", strings.Repeat("x", 2<<20)))
	for range 10 {
		server.Client().Exchange(memcachedtest.Packet{Key: odd})
	}
	await.Condition(t, "the log to be sent", func() bool { return client.Stat("stats", "log_watcher_sent") >= 38 })

	// A sample that has seen enough lines ends before its time.
	var sample stats.Sample
	for sample.Keys == nil {
		client.Ask("get" + strings.Repeat(" flood", 200))
		select {
		case sample = <-sampled:
			require.NotEmpty(t, sample.Keys)
		default:
		}
	}
	assert.Equal(t, []stats.Tally{
		{Name: []byte("busy"), Requests: stats.Requests{Hits: 20, Misses: 1, Writes: 2}, Bytes: 63, Largest: 3, Member: stats.UnknownMember},
		{Name: []byte(odd), Requests: stats.Requests{Misses: 10}, Member: stats.UnknownMember},
		{Name: []byte("large"), Requests: stats.Requests{Writes: 1}, Bytes: 5000, Largest: 5000, Member: stats.UnknownMember},
		{Name: []byte("refused"), Requests: stats.Requests{FailedWrites: 1}, Member: stats.UnknownMember},
	}, sample.Keys[1:])
	await.Condition(t, "memcached to stop logging", func() bool { return client.Stat("stats", "log_watchers") == 0 })
}

func TestClientsAreThoseOfTheClientsPort(t *testing.T) {
	needProc(t)
	clients, other := listen(t), listen(t)
	_, private := start(t, inspect.Config{Clients: clients.Addr()})
	for _, listener := range []net.Listener{clients, clients, other} {
		memcachedtest.Connect(t, "tcp", listener.Addr().String())
	}

	await.Condition(t, "two clients", func() bool {
		listed, _ := get[stats.Clients](t, private+stats.ClientsPath)
		return assert.ObjectsAreEqual(stats.Clients{netip.MustParseAddr("127.0.0.1"): 2}, listed)
	})
}

func TestKeysAndClientsNeedThePrivatePortAndTheLogin(t *testing.T) {
	needProc(t)
	public, private := start(t, inspect.Config{
		Clients: listen(t).Addr(), Dial: memcached.Socket(memcachedtest.StartMemcached(t).Socket).Dial,
		Admits: func(username, password []byte) bool { return string(username) == "app" && string(password) == "right" },
	})
	as := func(login string) string { return strings.Replace(private, "//", "//"+login+"@", 1) }
	for _, path := range []string{stats.ClientsPath, stats.SamplePath + "?by=key&duration=1s"} {
		for base, want := range map[string]int{
			public: http.StatusNotFound, private: http.StatusUnauthorized, as("app:wrong"): http.StatusUnauthorized, as("app:right"): http.StatusOK,
		} {
			_, code := get[json.RawMessage](t, base+path)
			assert.Equal(t, want, code, base+path)
		}
	}
	for _, duration := range []string{"", "0s", "-1s", "61s", "5"} {
		_, code := get[json.RawMessage](t, as("app:right")+stats.SamplePath+"?by=key&duration="+duration)
		assert.Equal(t, http.StatusServiceUnavailable, code, duration)
	}
}
