package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/relay/routed"
	"example.com/memcached-operator/internal/relay/source"
	"example.com/memcached-operator/internal/relay/warm"
)

type handoverFlags struct {
	listen, podIP string
	dns           warm.DNS
	warm          warm.Config

	isRouted    bool
	peersHostOf string
	routed      routed.Config
}

func declareHandoverFlags() *handoverFlags {
	f := &handoverFlags{warm: warm.Config{Timing: warm.ClusterTiming, Dial: new(net.Dialer).DialContext}}
	f.routed.Probation = 30 * time.Second
	f.routed.Source = source.Config{Dial: source.Dial, Timeout: 3 * time.Second, Quiet: 10 * time.Second}
	flag.StringVar(&f.listen, "handover-listen", "", "address for the member's other pods; turns warm handover on")
	flag.StringVar(&f.warm.KeyFile, "handover-key-file", "", "file with 32 or more random bytes that the cache's pods share")
	flag.StringVar(&f.warm.MemberID, "member-id", "", "the member's identity; only a pod with the same one gets a copy")
	flag.StringVar(&f.dns.PodsHost, "peers-host", "", "DNS name, ending in .svc, of every pod of the member")
	flag.StringVar(&f.dns.LeasesHost, "permits-host", "", "DNS name, ending in .svc, of the pods that may serve")
	flag.StringVar(&f.dns.MemberHost, "member-host", "", "DNS name, ending in .svc, of the member's Service")
	flag.StringVar(&f.podIP, "pod-ip", "", "this pod's address")
	flag.StringVar(&f.warm.SpoolDir, "spool-dir", "", "directory on disk that lasts as long as the pod")
	flag.DurationVar(&f.warm.GracePeriod, "grace-period", 3*time.Minute, "the pod's termination grace period")
	flag.DurationVar(&f.warm.Linger, "linger", 100*time.Second, "how long a terminating relay forwards to its successor")
	flag.BoolVar(&f.isRouted, "routed", false, "serve the cache's routers, and only this member's slots")
	flag.IntVar(&f.routed.Ordinal, "ordinal", 0, "the routed member's place in the cache, from 0")
	flag.StringVar(&f.routed.CacheID, "cache-id", "", "the routed cache's identity; only a router or member with the same one is served")
	flag.StringVar(&f.peersHostOf, "peers-host-of", "", "the --peers-host of any member, with %d for its ordinal")
	flag.BoolVar(&f.routed.EncryptRequests, "encrypt-requests", false, "keep the routers' requests inside TLS")
	flag.StringVar(&f.routed.Source.CAFile, "source-ca", "", "file with the authorities of the memcached that the cache takes over from")
	flag.StringVar(&f.routed.Source.AuthDir, "source-auth-dir", "", "directory with the username and password of that memcached")
	return f
}

// config returns nil if warm handover is off.
func (f *handoverFlags) config() (*warm.Config, error) {
	if f.listen == "" {
		return nil, nil
	}
	for _, name := range []string{"handover-key-file", "member-id", "peers-host", "permits-host", "member-host", "pod-ip", "spool-dir"} {
		if flag.Lookup(name).Value.String() == "" {
			return nil, fmt.Errorf("--handover-listen needs --%s", name)
		}
	}
	podIP, err := netip.ParseAddr(f.podIP)
	if err != nil {
		return nil, fmt.Errorf("--pod-ip: %w", err)
	}
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return nil, fmt.Errorf("--handover-listen: %w", err)
	}
	f.dns.Self = netip.AddrPortFrom(podIP, portOf(listener))
	f.warm.Listener, f.warm.Self, f.warm.Directory = listener, f.dns.Self, f.dns
	return &f.warm, nil
}

// routedConfig returns nil unless the cache has routers. clients is where they call.
func (f *handoverFlags) routedConfig(clients net.Listener) (*routed.Config, error) {
	switch {
	case !f.isRouted:
		return nil, nil
	case f.listen == "" || f.routed.CacheID == "" || !strings.Contains(f.peersHostOf, "%d"):
		return nil, errors.New("--routed needs --handover-listen, --cache-id, and a --peers-host-of with %d in it")
	case f.routed.Ordinal < 0:
		return nil, errors.New("--ordinal must be 0 or more")
	}
	f.routed.ClientPort = portOf(clients)
	self := netip.AddrPortFrom(f.dns.Self.Addr(), f.routed.ClientPort)
	f.routed.Pods = func(ctx context.Context, ordinal int) ([]netip.AddrPort, error) {
		return peer.LookUp(ctx, strings.Replace(f.peersHostOf, "%d", strconv.Itoa(ordinal), 1), self)
	}
	return &f.routed, nil
}
