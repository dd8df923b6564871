// Package inspect answers the autoscaler and `kubectl memcached`. It has no part in the data path:
// counters and keys come from memcached itself or a router's loops, and clients from the kernel's table of sockets.
//
// Counters are on the status port, which anybody may read. Clients' addresses and keys are on a
// port of the pod's loopback interface, which only a port-forward reaches from outside the pod.
package inspect

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/crowd"
)

const (
	timeout = 5 * time.Second
	// countersLast is how long one reading serves, so that no number of callers can keep memcached busy.
	countersLast = 200 * time.Millisecond
)

// Config says what there is to inspect.
type Config struct {
	// Clients is the address on which the process takes its clients.
	Clients net.Addr
	// Private, if not nil, is the listener for the private paths, in place of a port on the loopback address.
	Private net.Listener
	// Dial connects to memcached. It is nil in a router, which has none.
	Dial func() (net.Conn, error)
	// Requests is nil unless the process is a router.
	Requests Requests
	// Items, which only a router has, lists or deletes. It may call report from several goroutines at a time.
	Items func(ctx context.Context, request stats.ItemsRequest, report func(stats.Progress)) error
	// ClientTLS, if not nil, checks the certificate that Items then needs.
	ClientTLS *tls.Config
	// Outdated, if not nil, lists the clients that are behind a change of the login or of TLS.
	Outdated func() []stats.Outdated
	// Admits, if not nil, checks the login that the private port then asks for.
	Admits func(username, password []byte) bool
}

type inspector struct {
	Config

	// reading guards the last reading, and is held while the next is taken.
	reading  sync.Mutex
	readAt   time.Time
	counters stats.Counters
	readErr  error

	// samples counts those that are being taken.
	samples atomic.Int32
}

// Start adds the public paths to the status port's mux, and serves the private ones until ctx ends.
func Start(ctx context.Context, public *http.ServeMux, config Config) (err error) {
	listener := config.Private
	if listener == nil {
		listener, err = listenPrivately()
	}
	if err != nil {
		return err
	}
	i, private := &inspector{Config: config}, http.NewServeMux()
	public.Handle("GET "+stats.PrivatePortPath, portOf(listener))
	private.Handle("GET "+stats.ClientsPath, answer(func(*http.Request) (stats.Clients, error) { return clientsOf(config.Clients) }))
	if config.Outdated != nil {
		private.Handle("GET "+stats.OutdatedPath, answer(func(*http.Request) ([]stats.Outdated, error) { return config.Outdated(), nil }))
	}
	if config.Dial != nil {
		public.Handle("GET "+stats.CountersPath, answer(i.readCounters))
	}
	if config.Requests != nil {
		private.Handle("GET "+stats.SlowPath, answer(func(r *http.Request) ([]stats.SlowRequest, error) { return config.Requests.Slow(r.Context()) }))
	}
	private.Handle("GET "+stats.SamplePath, answer(i.sample))
	go crowd.ServeHTTP(ctx, listener, i.afterLogin(private), stats.LongestSample+2*timeout)
	if config.Items != nil {
		return i.serveItems(ctx, public)
	}
	return nil
}

func answer[T any](get func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := get(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result)
	}
}

func (i *inspector) afterLogin(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// The user name comes percent-encoded, since it may hold a colon.
		encoded, password, _ := r.BasicAuth()
		if username, _ := url.QueryUnescape(encoded); i.Admits != nil && !i.Admits([]byte(username), []byte(password)) {
			http.Error(w, "this needs the cache's user name and password", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func (i *inspector) readCounters(*http.Request) (stats.Counters, error) {
	i.reading.Lock()
	defer i.reading.Unlock()
	if time.Since(i.readAt) > countersLast {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		conn, err := i.open(ctx)
		if err == nil {
			i.counters, err = conn.Counters()
		}
		i.readAt, i.readErr = time.Now(), err
	}
	return i.counters, i.readErr
}

// open returns a connection that is closed when ctx ends.
func (i *inspector) open(ctx context.Context) (*admin.Conn, error) {
	conn, err := i.Dial()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return admin.NewConn(conn), nil
}
