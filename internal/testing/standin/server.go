package standin

import (
	"encoding/json"
	"net"
	"net/http"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

// serve answers on a pod's status port, with the given routes and the figures of a pod that has no clients.
func serve(address netip.Addr, routes *http.ServeMux) (*http.Server, error) {
	listener, err := net.Listen("tcp", netip.AddrPortFrom(address, naming.RelayStatusPort).String())
	if err != nil {
		return nil, err
	}
	started := time.Now()
	uptime := func() int64 { return int64(time.Since(started).Seconds()) }
	routes.HandleFunc("GET "+vitals.Path, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(vitals.Report{UptimeSeconds: uptime(), Errors: map[string]int64{vitals.OverLimit: 0}})
	})
	routes.HandleFunc("GET "+stats.CountersPath, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(stats.Counters{UptimeSeconds: uptime()})
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return server, nil
}
