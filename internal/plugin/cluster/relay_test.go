package cluster

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/inspect"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

func podWithRelay(forward func(context.Context, int) (net.Conn, error), flags ...string) *Pod {
	spec := corev1.PodSpec{Containers: []corev1.Container{{Command: []string{"/relay"}, Args: flags}}}
	return &Pod{Pod: &corev1.Pod{Spec: spec}, relay: newRelayClient(forward)}
}

// forwardTo stands in for the kubelet, and counts the connections. The status port is the handler's, and any other is itself.
func forwardTo(t *testing.T, status http.Handler, forwards *atomic.Int64) func(context.Context, int) (net.Conn, error) {
	server := httptest.NewServer(status)
	t.Cleanup(server.Close)
	return func(ctx context.Context, port int) (net.Conn, error) {
		forwards.Add(1)
		address := fmt.Sprint("127.0.0.1:", port)
		if port == naming.RelayStatusPort {
			address = server.Listener.Addr().String()
		}
		conn, err := net.Dial("tcp", address)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}
}

func TestARelayIsAskedOverOneForwardForEachPort(t *testing.T) {
	memcached, mux := memcachedtest.StartMemcached(t), http.NewServeMux()
	require.NoError(t, inspect.Start(t.Context(), mux, inspect.Config{
		Dial:   func() (net.Conn, error) { return memcached.Client().Conn, nil },
		Admits: func(username, password []byte) bool { return string(username) == "a:b" && string(password) == "secret" },
	}))
	var forwards atomic.Int64
	pod := podWithRelay(forwardTo(t, mux, &forwards), "--auth-dir=/auth")
	pod.cache = &Cache{login: func() (*login, error) { return &login{"a:b", "secret"}, nil }}

	for range 2 {
		counters, err := pod.Counters(t.Context())
		require.NoError(t, err)
		assert.Positive(t, counters.LimitBytes)
		_, err = pod.Sample(t.Context(), stats.ByKey, 0)
		assert.ErrorContains(t, err, "503 Service Unavailable: duration must be above 0", "only a caller that has logged in gets this far")
	}
	assert.EqualValues(t, 2, forwards.Load())
}

func TestAForwardEndsWithItsCaller(t *testing.T) {
	ended := make(chan struct{})
	forward := forwardTo(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), new(atomic.Int64))
	ctx, end := context.WithCancel(t.Context())
	defer end()
	_, err := podWithRelay(func(ctx context.Context, port int) (net.Conn, error) {
		context.AfterFunc(ctx, func() { close(ended) })
		return forward(ctx, port)
	}).public(ctx, "/status")
	require.NoError(t, err)

	end()

	select {
	case <-ended:
	case <-time.After(await.Timeout):
		t.Fatal("the forward is still open")
	}
}

func TestARelayWithoutThePathsIsCalledTooOld(t *testing.T) {
	pod := podWithRelay(forwardTo(t, http.NotFoundHandler(), new(atomic.Int64)))

	_, err := pod.Counters(t.Context())
	assert.ErrorIs(t, err, errOldRelay)
	_, err = pod.Clients(t.Context())
	assert.ErrorIs(t, err, errOldRelay)
	_, err = pod.Sample(t.Context(), stats.ByKey, time.Second)
	assert.ErrorIs(t, err, errOldRelay)
}

func TestARelaysRedirectIsNotFollowed(t *testing.T) {
	pod := podWithRelay(forwardTo(t, http.RedirectHandler(stats.ClientsPath, http.StatusFound), new(atomic.Int64)))

	_, err := pod.Counters(t.Context())

	assert.ErrorContains(t, err, "the relay answered 302 Found")
}

func TestAFailedForwardKeepsItsOwnWords(t *testing.T) {
	missing := &MissingRightError{"create", "pods/portforward", "shop"}

	_, err := podWithRelay(func(context.Context, int) (net.Conn, error) { return nil, missing }).Counters(t.Context())

	assert.Same(t, missing, err)
}
