//go:build bench

// Command pod is cmd/relay for a machine with no cluster DNS: it reads the member's pods from a file.
package main

import (
	"context"
	"log"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"time"

	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/relay"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/pump"
	"example.com/memcached-operator/internal/relay/warm"
)

type directory string

func (d directory) Pods(context.Context) (pods []netip.AddrPort, err error) {
	text, err := os.ReadFile(string(d))
	for address := range strings.FieldsSeq(string(text)) {
		pods = append(pods, netip.MustParseAddrPort(address))
	}
	return pods, err
}

func (directory) Leased(context.Context) (bool, error) { return true, nil }

func (directory) Removed(context.Context) bool { return false }

func listen(address string) net.Listener {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func main() {
	if len(os.Args) != 8 {
		log.Fatal("usage: pod CLIENTS STATUS HANDOVER SOCKET PODS_FILE KEY_FILE SPOOL_DIR")
	}
	pump.Dedicate(min(4, runtime.GOMAXPROCS(0)))
	args, timing := os.Args[1:], warm.ClusterTiming
	timing.Vanish = 0 // No operator tells the first pod that it is alone.
	log.Fatal(relay.Run(context.Background(), relay.Config{
		Clients: listen(args[0]), Status: listen(args[1]), Backend: memcached.Socket(args[3]),
		Frontend: frontend.Config{MaxConnections: 1024}, Log: slog.Default(),
		Warm: &warm.Config{
			Listener: listen(args[2]), Self: netip.MustParseAddrPort(args[2]), Dial: new(net.Dialer).DialContext,
			Directory: directory(args[4]), KeyFile: args[5], MemberID: "bench", SpoolDir: args[6],
			GracePeriod: time.Hour, Linger: time.Hour, Timing: timing,
		},
	}))
}
