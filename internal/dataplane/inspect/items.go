package inspect

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/crowd"
	"example.com/memcached-operator/internal/dataplane/wire"
)

const (
	maxItemsRequest = 4 << 10
	// readerTimeout is how long the caller may leave the progress unread.
	readerTimeout = time.Minute
)

// serveItems has a port of its own, since whoever lists or deletes items must have all that a client needs, a certificate too.
func (i *inspector) serveItems(ctx context.Context, public *http.ServeMux) error {
	listener, err := listenPrivately()
	if err != nil {
		return err
	}
	public.Handle("GET "+stats.ItemsPortPath, portOf(listener))
	if i.ClientTLS != nil {
		listener = tls.NewListener(listener, i.ClientTLS)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+stats.ItemsPath, i.items)
	go crowd.ServeHTTP(ctx, listener, i.afterLogin(mux), readerTimeout)
	return nil
}

func listenPrivately() (net.Listener, error) {
	// The kernel picks the port, since every fixed one could be the cache's own or a sidecar's.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listening for kubectl memcached: %w", err)
	}
	return listener, nil
}

func portOf(listener net.Listener) http.Handler {
	return answer(func(*http.Request) (int, error) { return listener.Addr().(*net.TCPAddr).Port, nil })
}

func (i *inspector) items(w http.ResponseWriter, r *http.Request) {
	request, err := readItemsRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	w.Header().Set("Content-Type", "application/jsonl")
	var mu sync.Mutex // guards the response
	response, out := http.NewResponseController(w), json.NewEncoder(w)
	report := func(progress stats.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if errors.Join(response.SetWriteDeadline(time.Now().Add(readerTimeout)), out.Encode(progress), response.Flush()) != nil {
			cancel()
		}
	}
	if err := i.Items(ctx, request, report); err != nil {
		report(stats.Progress{Error: err.Error()})
	} else {
		report(stats.Progress{Done: true})
	}
}

func readItemsRequest(r *http.Request) (request stats.ItemsRequest, _ error) {
	err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxItemsRequest)).Decode(&request)
	switch {
	case err != nil:
		return request, errors.New("the body is not a request for items")
	case request.Limit < 0 || request.Limit > stats.MostListed:
		return request, fmt.Errorf("limit must be from 0 to %d", stats.MostListed)
	case len(request.Prefix) > wire.MaxKey || request.Delete && len(request.Prefix) == 0:
		return request, fmt.Errorf("prefix must have at most %d bytes, and for a delete at least one", wire.MaxKey)
	}
	return request, nil
}
