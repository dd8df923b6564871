package frontend

import (
	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/dataplane/metrics"
)

var (
	connectionsDesc    = metrics.Desc("connections", "Open client connections.")
	maxConnectionsDesc = metrics.Desc("max_connections", "The most client connections allowed.")
	refusalsDesc       = metrics.Desc("refusals_total", "Connections over the limit, failed TLS handshakes, wrong logins and requests with no login.", "reason")
	flushesDesc        = metrics.Desc("flushes_total", "Flushes that clients have sent.")
	expiryDesc         = metrics.Desc("certificate_expiry_timestamp_seconds", "When the certificate being served expires.")
	secretValidDesc    = metrics.Desc("secret_valid", "0 while a mounted Secret is malformed and its last valid content is in use.", "secret")
	anonymousDesc      = metrics.Desc("anonymous_clients_total", "Clients that were let in with no login.")
)

// Collect adds the frontend's metrics to a scrape.
func (f *Frontend) Collect(samples chan<- prometheus.Metric) {
	samples <- metrics.Gauge(connectionsDesc, f.open.Load())
	samples <- metrics.Gauge(maxConnectionsDesc, f.config.MaxConnections)
	for reason, count := range f.refusals() {
		samples <- metrics.Counter(refusalsDesc, count, reason)
	}
	samples <- metrics.Counter(flushesDesc, f.flushes.latest().count)
	if f.tls != nil {
		config, valid := f.tls.Get()
		samples <- metrics.Gauge(expiryDesc, config.Certificates[0].Leaf.NotAfter.Unix())
		samples <- metrics.Bool(secretValidDesc, valid, "tls")
	}
	if f.credentials != nil {
		_, valid := f.credentials.Get()
		samples <- metrics.Bool(secretValidDesc, valid, "auth")
		samples <- metrics.Counter(anonymousDesc, f.anonymous.Load())
	}
}
