package router

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/dataplane/metrics"
	"example.com/memcached-operator/internal/router/loop"
)

// stuckAfter is how long an event loop may take to answer.
const stuckAfter = 8 * time.Second

func (r *router) statusMux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		switch {
		case r.terminating.Load():
			http.Error(w, "terminating", http.StatusServiceUnavailable)
		case !r.Ready():
			http.Error(w, "still calling the members", http.StatusServiceUnavailable)
		case !r.CanServe():
			http.Error(w, r.refusing(), http.StatusServiceUnavailable)
		}
	})
	mux.HandleFunc("GET /livez", func(w http.ResponseWriter, _ *http.Request) {
		if _, ok := r.counts(); !ok {
			http.Error(w, errStuck.Error(), http.StatusServiceUnavailable)
		}
	})
	mux.HandleFunc("GET /status", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(report.Status{Outcome: report.First, Refusing: r.refusing(), Login: r.front.Login()})
	})
	mux.Handle("GET "+vitals.Path, r.front.Vitals(r.addRequests))
	mux.Handle("GET /metrics", metrics.Handler(r.front.Collect, r.collect))
	return mux
}

func (r *router) refusing() string {
	switch table := r.Table(); {
	case !r.Ready():
		return "the router has not heard from the members yet"
	case len(table.Pods) == 0:
		return "the router reaches no member"
	case table.Served.Empty() && table.Held.Empty():
		return "no member serves any slot"
	}
	return ""
}

// counts are those of all loops together. It reports false if one of them is stuck.
func (r *router) counts() (sum loop.Counts, ok bool) {
	ctx, cancel := context.WithTimeout(context.Background(), stuckAfter)
	defer cancel()
	for _, l := range r.loops {
		counts, ok := l.Counts(ctx)
		if !ok {
			return sum, false
		}
		sum.Add(counts)
	}
	return sum, true
}
