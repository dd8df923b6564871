//go:build bench

// Package router measures the router beside twemproxy, memcached's own proxy and clients that shard. Run it with `make bench-router`.
package router

import (
	"crypto/tls"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/secrettest"
	"example.com/memcached-operator/test/bench/process"
	"example.com/memcached-operator/test/bench/routed"
)

const members = 3

var memcachedFlags = []string{"--user=root", "--threads=2", "--conn-limit=4096"}

// A setup is one way to spread keys over members, each of which has a memcached of its own.
type setup struct {
	name string
	// addresses has more than one only if clients shard.
	addresses []string
	// between has the processes that lie between clients and memcached, with the one that clients call first.
	between, memcacheds []int
	// status is the router's.
	status string
	// tls is nil unless clients use it.
	tls *tls.Config
}

func startServer(b *testing.B, address, program string, args ...string) (pid int) {
	pid = process.Start(b, program, args...)
	await.Condition(b, program, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return pid
}

func startMemcached(b *testing.B, address string, args ...string) (pid int) {
	return startServer(b, address, "memcached", slices.Concat(memcachedFlags, args, []string{"--listen=" + address})...)
}

// secure has the clients use TLS if there is a certificate, and returns what memcached needs for that.
func (s *setup) secure(b *testing.B, certificate *secrettest.Certificate) (flags []string) {
	if certificate == nil {
		return nil
	}
	s.tls = certificate.Trusted()
	return []string{"--enable-ssl", "--extended=ssl_chain_cert=" + process.WriteFile(b, certificate.PEM) + ",ssl_key=" + process.WriteFile(b, certificate.KeyPEM)}
}

func startDirect(b *testing.B, certificate *secrettest.Certificate) *setup {
	s := &setup{name: "Clients shard"}
	flags := s.secure(b, certificate)
	for range members {
		address := process.FreeAddress(b)
		s.addresses, s.memcacheds = append(s.addresses, address), append(s.memcacheds, startMemcached(b, address, flags...))
	}
	return s
}

// startTwemproxy leaves it its defaults: one thread, which is all that it can have, and one connection to each member.
func startTwemproxy(b *testing.B) *setup {
	s, address := startDirect(b, nil), process.FreeAddress(b)
	config := "cache:\n  listen: " + address + "\n  backlog: 4096\n  preconnect: true\n  hash: murmur\n  distribution: modula\n  servers:\n"
	for _, member := range s.addresses {
		config += "  - " + member + ":1\n"
	}
	host, port, _ := net.SplitHostPort(process.FreeAddress(b))
	pid := startServer(b, address, "nutcracker", "--verbose=0", "--stats-addr="+host, "--stats-port="+port, "--conf-file="+process.WriteFile(b, config))
	s.name, s.addresses, s.between = "twemproxy", []string{address}, []int{pid}
	return s
}

// startBuiltInProxy uses the route library that comes with it, and as many threads as the router has. It has no TLS to its members.
func startBuiltInProxy(b *testing.B, certificate *secrettest.Certificate) *setup {
	s, address := startDirect(b, nil), process.FreeAddress(b)
	config := `pools{ cache = { backends = { "` + strings.Join(s.addresses, `", "`) + `" } } }
routes{ default = route_direct{ child = "cache" } }`
	flags := []string{fmt.Sprint("--threads=", router.DefaultThreads), "--extended=proxy_config=routelib,proxy_arg=" + process.WriteFile(b, config)}
	pid := startMemcached(b, address, append(flags, s.secure(b, certificate)...)...)
	s.name, s.addresses, s.between = "Built-in proxy", []string{address}, []int{pid}
	return s
}

// startRouter with a certificate has TLS to the members too, as every cache with TLS has.
func startRouter(b *testing.B, certificate *secrettest.Certificate) *setup {
	var tlsDir string
	if certificate != nil {
		tlsDir = secrettest.Mount(b, b.TempDir(), certificate.Secret())
	}
	s := setupOf("Router and relays", routed.StartWith(b, members, routed.Options{MemcachedFlags: memcachedFlags, TLSDir: tlsDir}))
	s.secure(b, certificate)
	return s
}

func setupOf(name string, cache *routed.Cache) *setup {
	s := &setup{name: name, addresses: []string{cache.Address}, between: append([]int{cache.RouterPID}, cache.RelayPIDs...), status: cache.RouterStatus}
	for _, server := range cache.Memcacheds {
		s.memcacheds = append(s.memcacheds, server.PID())
	}
	return s
}
