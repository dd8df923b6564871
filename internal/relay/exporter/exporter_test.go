package exporter_test

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/dataplane/crowd"
	"example.com/memcached-operator/internal/relay/exporter"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
)

// The end-to-end tests scrape the real exporter through a relay. This one counts what reaches it.
func TestACrowdNeverReachesTheExporterAndItsEndShows(t *testing.T) {
	var connections atomic.Int64
	behind := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "memcached_up 1\n") }))
	behind.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	behind.Start()
	defer behind.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	exporter.Start(t.Context(), exporter.Config{Listeners: []net.Listener{listener}, Address: behind.Listener.Addr().String()})
	scrape := func() (status int, page string) {
		response, err := http.Get("http://" + listener.Addr().String() + "/metrics")
		require.NoError(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(text)
	}

	open := cachetest.Crowd(t, 4*crowd.Size, "GET /metrics HTTP/1.1\r\nHost: pod\r\n\r\n", func() (net.Conn, error) { return net.Dial("tcp", listener.Addr().String()) })
	await.Condition(t, "the crowd to displace itself", func() bool { return open() <= crowd.Size })
	_, page := scrape()
	assert.Equal(t, "memcached_up 1\n", page)
	assert.EqualValues(t, 1, connections.Load())

	behind.Close()
	await.Condition(t, "scrapes to fail", func() bool {
		status, _ := scrape()
		return status == http.StatusBadGateway
	})
}
