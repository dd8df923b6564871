package testenv

import (
	"net/http"
	"slices"
	"sync"

	"k8s.io/client-go/rest"
)

// Traffic records the requests of one client, watches aside.
type Traffic struct {
	mu            sync.Mutex
	reads, writes []string
}

// Record returns a copy of cfg whose requests are recorded.
func Record(cfg *rest.Config) (*rest.Config, *Traffic) {
	traffic := &Traffic{}
	return Intercept(cfg, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		traffic.add(request)
		return next.RoundTrip(request)
	}), traffic
}

// Intercept returns a copy of cfg whose requests go through handle.
func Intercept(cfg *rest.Config, handle func(*http.Request, http.RoundTripper) (*http.Response, error)) *rest.Config {
	cfg = rest.CopyConfig(cfg)
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return interceptor{handle, next} })
	return cfg
}

type interceptor struct {
	handle func(*http.Request, http.RoundTripper) (*http.Response, error)
	next   http.RoundTripper
}

func (i interceptor) RoundTrip(request *http.Request) (*http.Response, error) {
	return i.handle(request, i.next)
}

// WrappedRoundTripper lets a client close its idle connections.
func (i interceptor) WrappedRoundTripper() http.RoundTripper { return i.next }

func (t *Traffic) add(request *http.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	line := request.Method + " " + request.URL.Path
	if request.Method != http.MethodGet {
		t.writes = append(t.writes, line)
	} else if request.URL.Query().Get("watch") != "true" {
		t.reads = append(t.reads, line)
	}
}

// Writes lists the writes so far, as "METHOD path".
func (t *Traffic) Writes() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.writes)
}

// Reads lists the reads so far, as "GET path".
func (t *Traffic) Reads() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.reads)
}
