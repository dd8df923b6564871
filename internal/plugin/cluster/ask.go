package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/stats"
)

// Serving is the pod that holds a member's items.
type Serving struct {
	*Pod
	// Report is its relay's, and empty if it has none.
	Report report.Status
	// Successor is the report of a pod that has yet to take over from it, or nil.
	Successor *report.Status
}

// Serving finds the newest pod that is not still waiting for its items.
func (m Member) Serving(ctx context.Context) (Serving, error) {
	var (
		waiting Serving
		first   error
	)
	for _, pod := range m.Pods {
		if !pod.hasRelay() {
			return Serving{Pod: pod}, nil
		}
		status, err := decode[report.Status](pod.public(ctx, "/status"))
		switch {
		case err != nil:
			first = cmp.Or(first, err)
		case status.Outcome == report.Pending:
			waiting.Successor = cmp.Or(waiting.Successor, &status)
		case !status.Lingering:
			return Serving{Pod: pod, Report: status, Successor: waiting.Successor}, nil
		}
	}
	if first == nil && waiting.Successor != nil {
		first = fmt.Errorf("it does not serve yet: %s", cmp.Or(waiting.Successor.Reason, "it is starting"))
	}
	return waiting, cmp.Or(first, errors.New("it has no running pod"))
}

// Counters are those of the pod's memcached.
func (p *Pod) Counters(ctx context.Context) (stats.Counters, error) {
	if p.hasRelay() {
		return decode[stats.Counters](p.public(ctx, stats.CountersPath))
	}
	conn, err := p.asClient(ctx)
	if err != nil {
		return stats.Counters{}, err
	}
	return conn.Counters()
}

// Connections counts those of the pod's clients, without the plugin's own.
func (p *Pod) Connections(ctx context.Context) (int64, error) {
	if !p.hasRelay() {
		// memcached's own count includes some of its listeners.
		clients, err := p.Clients(ctx)
		var open int64
		for _, connections := range clients {
			open += int64(connections)
		}
		return open, err
	}
	page, err := p.public(ctx, "/metrics")
	if err != nil {
		return 0, err
	}
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(page))
	if err != nil {
		return 0, fmt.Errorf("reading the relay's metrics: %w", err)
	}
	var open int64
	for _, sample := range families["memcached_relay_connections"].GetMetric() {
		open += int64(sample.GetGauge().GetValue())
	}
	return open, nil
}

// Clients are the addresses that are connected to the pod, without the plugin's own.
func (p *Pod) Clients(ctx context.Context) (stats.Clients, error) {
	if p.hasRelay() {
		return decode[stats.Clients](p.private(ctx, stats.ClientsPath))
	}
	conn, err := p.asClient(ctx)
	if err != nil {
		return nil, err
	}
	clients, err := conn.Clients()
	for _, own := range []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()} {
		if clients[own] > 0 {
			clients[own]--
			break
		}
	}
	maps.DeleteFunc(clients, func(_ netip.Addr, connections int) bool { return connections == 0 })
	return clients, err
}
