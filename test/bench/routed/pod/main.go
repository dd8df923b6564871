//go:build bench

// Command pod is a routed cache's member or router for a machine with no cluster DNS.
// Package layout has their addresses, and a file tells the router which members there are.
package main

import (
	"context"
	"flag"
	"log"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"runtime"
	"strconv"
	"time"

	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/relay"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/pump"
	"example.com/memcached-operator/internal/relay/routed"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/test/bench/routed/layout"
)

const cacheID = "bench"

var network layout.Network

var (
	keyFile  = flag.String("key-file", "", "the handover key")
	sizeFile = flag.String("size-file", "", "file with the number of members; makes this pod a router")
	ordinal  = flag.Int("ordinal", 0, "the pod's place among the members or the routers")
	backend  = flag.String("backend", "", "the member's memcached")
	spoolDir = flag.String("spool-dir", "", "the member's disk")
	tlsDir   = flag.String("tls-dir", "", "the cache's certificate, if it has TLS")
)

func main() {
	flag.IntVar((*int)(&network), "network", 0, "the cache's place in package layout")
	flag.Parse()
	name, run := "relay"+strconv.Itoa(*ordinal), runMember
	if *sizeFile != "" {
		name, run = "router", runRouter
	}
	if dir := os.Getenv("BENCH_PROFILES"); dir != "" {
		go keepProfiling(dir, strconv.Itoa(int(network))+"-"+name)
	}
	log.Fatal(run())
}

func listen(ip netip.Addr, port uint16) net.Listener {
	listener, err := net.Listen("tcp", netip.AddrPortFrom(ip, port).String())
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func runRouter() error {
	config := router.Config{
		Clients: listen(network.Router(*ordinal), layout.ClientPort), Status: listen(network.Router(*ordinal), layout.StatusPort),
		Frontend: frontend.Config{MaxConnections: 1024, TLSDir: *tlsDir, AllowPlaintext: *tlsDir != ""}, Directory: members, Dial: new(net.Dialer).DialContext,
		KeyFile: *keyFile, CacheID: cacheID, Log: slog.Default(),
	}
	config.Dedicate()
	return router.Run(context.Background(), config)
}

func members(context.Context) (pods []netip.AddrPort, err error) {
	text, err := os.ReadFile(*sizeFile)
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(string(text))
	for ordinal := range size {
		pods = append(pods, netip.AddrPortFrom(network.Member(ordinal), layout.ClientPort))
	}
	return pods, err
}

func runMember() error {
	pump.Dedicate(min(4, runtime.GOMAXPROCS(0)))
	ip := network.Member(*ordinal)
	self := netip.AddrPortFrom(ip, layout.HandoverPort)
	return relay.Run(context.Background(), relay.Config{
		Clients: listen(ip, layout.ClientPort), Status: listen(ip, layout.StatusPort), Backend: memcached.Socket(*backend), Log: slog.Default(),
		Warm: &warm.Config{
			Listener: listen(ip, layout.HandoverPort), Self: self, Directory: onlyPod(self), Dial: new(net.Dialer).DialContext,
			KeyFile: *keyFile, MemberID: ip.String(), SpoolDir: *spoolDir, GracePeriod: time.Hour, Linger: time.Hour, Timing: warm.ClusterTiming,
		},
		Routed: &routed.Config{
			Ordinal: *ordinal, CacheID: cacheID, ClientPort: layout.ClientPort, EncryptRequests: *tlsDir != "",
			Pods: func(_ context.Context, ordinal int) ([]netip.AddrPort, error) {
				return []netip.AddrPort{netip.AddrPortFrom(network.Member(ordinal), layout.ClientPort)}, nil
			},
		},
	})
}

// onlyPod is the warm.Directory of a member whose pod is never replaced.
type onlyPod netip.AddrPort

func (p onlyPod) Pods(context.Context) ([]netip.AddrPort, error) {
	return []netip.AddrPort{netip.AddrPort(p)}, nil
}

func (onlyPod) Leased(context.Context) (bool, error) { return true, nil }
func (onlyPod) Removed(context.Context) bool         { return false }
