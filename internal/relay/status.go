package relay

import (
	"encoding/json"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/dataplane/metrics"
)

var takesWritesDesc = metrics.Desc("takes_writes", "0 while writes through this pod fail.")

// maxRenewal is more than the bytes of any report.Renewal.
const maxRenewal = 1 << 10

// A leaseHolder is a mode that serves only under a lease.
type leaseHolder interface {
	Challenge() string
	Renew(report.Renewal) error
}

// statusMux answers the kubelet, Prometheus and the operator.
// None of its handlers needs a connection to memcached, so a full cache passes its probes.
func statusMux(front *frontend.Frontend, m mode) *http.ServeMux {
	mux := http.NewServeMux()
	holder, hasLease := m.(leaseHolder)
	if hasLease {
		mux.Handle("POST "+report.RenewalPath, takeRenewal(holder))
	}
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !m.Ready() {
			http.Error(w, "not ready: see /status", http.StatusServiceUnavailable)
		}
	})
	mux.HandleFunc("GET /status", func(w http.ResponseWriter, _ *http.Request) {
		if hasLease {
			w.Header().Set(report.ChallengeHeader, holder.Challenge())
		}
		w.Header().Set("Content-Type", "application/json")
		status := m.Report()
		status.Login = front.Login()
		_ = json.NewEncoder(w).Encode(status)
	})
	mux.Handle("GET "+vitals.Path, front.Vitals(nil))
	mux.Handle("GET /metrics", metrics.Handler(front.Collect, m.Collect, func(samples chan<- prometheus.Metric) {
		samples <- metrics.Bool(takesWritesDesc, m.Report().Refusing == "")
	}))
	return mux
}

func takeRenewal(holder leaseHolder) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var renewal report.Renewal
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRenewal)).Decode(&renewal); err != nil {
			http.Error(w, "the body is not a renewal: "+err.Error(), http.StatusBadRequest)
			return
		}
		if err := holder.Renew(renewal); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}
