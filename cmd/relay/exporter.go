package main

import (
	"flag"
	"fmt"
	"net"
	"strings"

	"example.com/memcached-operator/internal/relay/exporter"
)

type exporterFlags struct{ address, podIPs string }

func declareExporterFlags() *exporterFlags {
	f := &exporterFlags{}
	flag.StringVar(&f.address, "exporter", "", "loopback address of memcached_exporter, whose /metrics is served on the same port of --pod-ips")
	flag.StringVar(&f.podIPs, "pod-ips", "", "this pod's addresses, with commas between them")
	return f
}

// config has no listeners if the pod has no exporter.
func (f *exporterFlags) config() (config exporter.Config, _ error) {
	if f.address == "" {
		return config, nil
	}
	_, port, err := net.SplitHostPort(f.address)
	if err != nil {
		return config, fmt.Errorf("--exporter: %w", err)
	}
	config.Address = f.address
	for ip := range strings.SplitSeq(f.podIPs, ",") {
		listener, err := net.Listen("tcp", net.JoinHostPort(ip, port))
		if err != nil {
			return config, fmt.Errorf("--pod-ips: %w", err)
		}
		config.Listeners = append(config.Listeners, listener)
	}
	return config, nil
}
