// Package relay is the front of a cache pod. It ends TLS and login for the
// memcached beside it, and can hand that memcached's items to the pod's
// replacement. docs/warm-handover.md describes the design.
package relay

import (
	"context"
	"log/slog"
	"net"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/dataplane/crowd"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/dataplane/inspect"
	"example.com/memcached-operator/internal/relay/exporter"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/routed"
	"example.com/memcached-operator/internal/relay/warm"
)

// Config is everything that a relay needs.
type Config struct {
	// Clients is the listener for memcached's protocols.
	Clients net.Listener
	// Status is the listener for probes and metrics.
	Status net.Listener
	// Inspect, if not nil, is the listener for kubectl memcached, in place of a port on the loopback address.
	Inspect  net.Listener
	Backend  memcached.Server
	Frontend frontend.Config
	Exporter exporter.Config
	// Warm, if not nil, turns warm handover on.
	Warm *warm.Config
	// Routed, if not nil, makes the relay a member of a cache with routers. It needs Warm.
	Routed *routed.Config
	Log    *slog.Logger
}

// A mode is what a relay does with the clients that it has admitted.
type mode interface {
	// Run returns when the relay should exit, some time after ctx has ended.
	Run(ctx context.Context)
	// Close lets go of the clients.
	Close()
	Serve(client net.Conn, early []byte)
	// ClientsElsewhere counts those of the member's other pods.
	ClientsElsewhere() int
	Ready() bool
	Report() report.Status
	Collect(samples chan<- prometheus.Metric)
}

// Run serves clients. The end of ctx means that the pod is terminating.
func Run(ctx context.Context, config Config) error {
	if config.Warm != nil {
		config.Frontend.KeyFile = config.Warm.KeyFile
	}
	config = config.withOwnSockets()
	front, err := frontend.New(config.Frontend, config.Backend.Version, config.Log)
	if err != nil {
		return err
	}
	m, err := newMode(config)
	if err != nil {
		return err
	}

	traceFlushes(m, front)

	open, shut := context.WithCancel(context.WithoutCancel(ctx))
	defer shut()
	mux := statusMux(front, m)
	inspection := inspect.Config{Clients: config.Clients.Addr(), Private: config.Inspect, Dial: config.Backend.Dial, Admits: front.Admits, Outdated: front.Outdated}
	if err := inspect.Start(open, mux, inspection); err != nil {
		return err
	}
	if member, isRouted := m.(*routed.Member); isRouted {
		mux.HandleFunc("POST "+report.RecordPath, member.TakeRecord)
		mux.HandleFunc("GET "+report.WatchPath, member.Watch)
		go member.Accept(open, config.Clients)
	} else {
		go front.Serve(open, config.Clients, m.ClientsElsewhere, m.Serve)
	}
	go crowd.ServeHTTP(open, config.Status, mux, crowd.StatusTimeout)
	exporter.Start(open, config.Exporter)
	m.Run(ctx)
	shut()
	m.Close()
	return nil
}

func newMode(config Config) (mode, error) {
	switch {
	case config.Warm == nil:
		return newStandalone(config.Backend, config.Log), nil
	case config.Routed == nil:
		return warm.New(*config.Warm, config.Backend, config.Log)
	}
	return routed.New(*config.Routed, *config.Warm, config.Backend, config.Log)
}
