package router_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/secrettest"
)

// loopback is the address of the port whose number is at the given path.
func (e *endpoint) loopback(path string) string {
	_, port := e.Page(path)
	return "127.0.0.1:" + strings.TrimSpace(port)
}

func TestMetricsNameMembersCommandsAndCausesButNoKey(t *testing.T) {
	t.Parallel()
	e := start(t)
	client, key := e.Client(), e.keyOf(2)

	client.Set(key, "v")
	client.Get(key)
	client.Ask("delete " + key)
	client.Ask(memcachedtest.Storage("set", key, strings.Repeat("x", 2<<20)))
	// This one passes the router, and is too large only with memcached's header.
	client.Ask(memcachedtest.Storage("set", key, strings.Repeat("x", 1<<20)))

	for series, want := range map[string]int{
		`member_requests_total{ordinal="2",result="hit"}`: 1, `member_requests_total{ordinal="2",result="write"}`: 2,
		`member_requests_total{ordinal="2",result="error"}`: 2, `member_requests_total{ordinal="1",result="hit"}`: 0,
		`member_duration_seconds_count{ordinal="2"}`: 5, `request_duration_seconds_count`: 5,
		`command_duration_seconds_count{command="write"}`: 3, `command_duration_seconds_count{command="delete"}`: 1,
		`errors_total{cause="too_large"}`: 2, `rejected_requests_total{reason="too_large"}`: 1, `requests_total{result="write"}`: 2,
	} {
		assert.Equal(t, want, e.Metric(series), series)
	}
	assert.NotContains(t, e.Metrics(), key)
}

func TestASampleHasThePrefixesAndClientsOfEveryLoop(t *testing.T) {
	t.Parallel()
	e := start(t)
	clients := []*memcachedtest.Client{e.Client(), e.Client()}
	clients[0].Set("hit:1", "value")
	url := "http://" + e.loopback(stats.PrivatePortPath) + stats.SamplePath + "?by=prefix&duration=200ms"
	go func() {
		for t.Context().Err() == nil {
			_, _, _ = clients[0].Try("get hit:1")
			_, _, _ = clients[1].Try("get miss:1")
		}
	}()

	var sample stats.Sample
	await.Condition(t, "a sample with both prefixes", func() bool {
		response, err := http.Get(url)
		require.NoError(t, err)
		defer response.Body.Close()
		return json.NewDecoder(response.Body).Decode(&sample) == nil && len(sample.Prefixes) == 2
	})

	prefixes := map[string]stats.Tally{}
	for _, prefix := range sample.Prefixes {
		prefixes[string(prefix.Name)] = prefix
	}
	assert.Equal(t, [3]int64{sample.All.Hits, 0, 5 * sample.All.Hits}, [3]int64{prefixes["hit:"].Hits, prefixes["hit:"].Misses, prefixes["hit:"].Bytes})
	assert.Equal(t, [2]int64{0, sample.All.Misses}, [2]int64{prefixes["miss:"].Hits, prefixes["miss:"].Misses})
	assert.Equal(t, sample.All.Total(), sample.All.Latency.Count())
	require.Len(t, sample.Clients, 1)
	assert.Equal(t, "127.0.0.1", string(sample.Clients[0].Name))
}

func TestItemsNeedAllThatAClientNeeds(t *testing.T) {
	server, trusted := secrettest.NewCertificate(t), secrettest.NewCertificate(t)
	e := guarded(t, frontend.Config{
		TLSDir:       secrettest.Mount(t, t.TempDir(), server.Secret()),
		ClientCAFile: secrettest.Mount(t, t.TempDir(), map[string]string{"ca.crt": trusted.PEM}) + "/ca.crt",
		AuthDir:      secrettest.Mount(t, t.TempDir(), map[string]string{"username": "app", "password": "secret"}),
	})
	pair, err := tls.X509KeyPair([]byte(trusted.PEM), []byte(trusted.KeyPEM))
	require.NoError(t, err)
	known := server.Trusted()
	known.Certificates = []tls.Certificate{pair}
	post := func(config *tls.Config, base, body string) string {
		client := http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}
		response, err := client.Post(base+stats.ItemsPath, "application/json", strings.NewReader(body))
		if err != nil {
			return "no answer"
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return fmt.Sprint(response.StatusCode, " ", string(text))
	}
	port := e.loopback(stats.ItemsPortPath)

	assert.Regexp(t, `(?s)^200 .*{"done":true}\n$`, post(known, "https://app:secret@"+port, `{}`))
	assert.Regexp(t, `^400 prefix must`, post(known, "https://app:secret@"+port, `{"delete":true}`))
	assert.Regexp(t, `^401 `, post(known, "https://app:wrong@"+port, `{}`))
	assert.Equal(t, "no answer", post(server.Trusted(), "https://app:secret@"+port, `{}`))
	assert.NotRegexp(t, `^200 `, post(nil, "http://app:secret@"+port, `{}`))
	assert.Regexp(t, `^404 `, post(nil, "http://app:secret@"+e.loopback(stats.PrivatePortPath), `{}`))
	for _, path := range []string{stats.ItemsPath, stats.SlowPath, stats.SamplePath} {
		status, _ := e.Page(path)
		assert.Equal(t, http.StatusNotFound, status, path)
	}
}
