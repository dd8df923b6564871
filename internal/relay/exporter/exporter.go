// Package exporter stands in front of the pod's memcached_exporter, which has no limit on its connections or their
// headers, so that a crowd could have it killed for its memory. The exporter then listens on the loopback address alone.
package exporter

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/memcached-operator/internal/dataplane/crowd"
)

const (
	// sharedFor is how long one page answers all who ask. So a crowd holds a few pages between them, and not one each.
	sharedFor = time.Second
	// maxPage is several times that of a memcached with items in every slab class.
	maxPage      = 1 << 20
	fetchTimeout = crowd.StatusTimeout / 2
)

// Config says where scrapers call, and where the exporter is.
type Config struct {
	Listeners []net.Listener
	Address   string
}

type front struct {
	url string
	// The default client would follow HTTP_PROXY.
	client http.Client

	// mu guards latest, and is held while the next is fetched.
	mu     sync.Mutex
	latest page
}

type page struct {
	text    []byte
	err     error
	fetched time.Time
}

// Start serves the exporter's /metrics until ctx ends.
func Start(ctx context.Context, config Config) {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", &front{url: "http://" + config.Address + "/metrics", client: http.Client{Transport: &http.Transport{}, Timeout: fetchTimeout}})
	for _, listener := range config.Listeners {
		go crowd.ServeHTTP(ctx, listener, mux, crowd.StatusTimeout)
	}
}

func (f *front) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	p := f.page()
	if p.err != nil {
		http.Error(w, "the exporter does not answer: "+p.err.Error(), http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = w.Write(p.text)
}

func (f *front) page() page {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.latest.fetched) >= sharedFor {
		text, err := f.fetch()
		f.latest = page{text, err, time.Now()}
	}
	return f.latest
}

func (f *front) fetch() ([]byte, error) {
	response, err := f.client.Get(f.url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("its status is %s", response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxPage))
}
