package frontend

import (
	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/metrics"
)

var (
	connectionsDesc    = metrics.Desc("connections", "Open client connections.")
	maxConnectionsDesc = metrics.Desc("max_connections", "The most client connections allowed.")
	refusalsDesc       = metrics.Desc("refusals_total", "Connections over the limit, failed TLS handshakes, wrong logins and requests with no login.", "reason")
	flushesDesc        = metrics.Desc("flushes_total", "Flushes that clients have sent.")
	expiryDesc         = metrics.Desc("certificate_expiry_timestamp_seconds", "When the certificate being served expires.")
	secretValidDesc    = metrics.Desc("secret_valid", "0 while a mounted Secret is malformed, or its certificate does not fit, and its last valid content is in use.", "secret")
	anonymousDesc      = metrics.Desc("anonymous_clients_total", "Clients that were let in with no login.")
	plaintextDesc      = metrics.Desc("plaintext_clients_total", "Clients that were let in with no TLS.")
	oldPasswordsDesc   = metrics.Desc("old_password_clients_total", "Clients that logged in with previous-password.")
	outdatedDesc       = metrics.Desc("outdated_connections", "Open connections with an old password, or without the login or the TLS that the cache offers.", "reason")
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
		samples <- metrics.Counter(plaintextDesc, f.plaintext.Load())
	}
	if f.credentials != nil {
		_, valid := f.credentials.Get()
		samples <- metrics.Bool(secretValidDesc, valid, "auth")
		samples <- metrics.Counter(anonymousDesc, f.anonymous.Load())
		samples <- metrics.Counter(oldPasswordsDesc, f.oldPasswords.Load())
	}
	if f.canBeOutdated() {
		open := map[string]int{stats.OldPassword: 0, stats.NoLogin: 0, stats.NoTLS: 0}
		for _, client := range f.Outdated() {
			open[client.Reason] += client.Connections
		}
		for reason, connections := range open {
			samples <- metrics.Gauge(outdatedDesc, connections, reason)
		}
	}
}
