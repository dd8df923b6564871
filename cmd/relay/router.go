package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/router"
)

// runRouter is `relay router`, the one endpoint of a routed cache.
func runRouter(ctx context.Context, log *slog.Logger, args []string) error {
	flags := flag.NewFlagSet("relay router", flag.ExitOnError)
	server := declareServerFlags(flags, router.DefaultThreads)
	config := router.Config{Dial: new(net.Dialer).DialContext}
	membersHost := flags.String("members-host", "", "DNS name, ending in .svc, of every member pod; they listen on the port of --listen")
	flags.StringVar(&config.ServiceHost, "service-host", "", "DNS name, ending in .svc, of the routers' Service, which is the answer to config get cluster")
	var podIP netip.Addr
	flags.TextVar(&podIP, "pod-ip", podIP, "this pod's first address; the members are called in its family")
	flags.StringVar(&config.KeyFile, "handover-key-file", "", "file with 32 or more random bytes that the cache's pods share")
	flags.StringVar(&config.CacheID, "cache-id", "", "the cache's identity; only members with the same one are used")
	flags.IntVar(&config.MaxItemSize, "max-item-size", router.DefaultMaxItemSize, "the members' largest item, in bytes")
	flags.IntVar(&config.WideClients, "wide-connections", router.DefaultWideClients, "how many clients get a socket for large uploads")
	flags.DurationVar(&config.Drain, "drain", 5*time.Second, "how long to serve on after SIGTERM, before clients are closed")
	_ = flags.Parse(args)
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("%q is not a flag", flags.Arg(0))
	case *membersHost == "" || config.KeyFile == "" || config.CacheID == "" || !podIP.IsValid():
		return errors.New("the router needs --members-host, --handover-key-file, --cache-id and --pod-ip")
	case config.MaxItemSize < 1<<10 || config.MaxItemSize > 1<<30:
		return fmt.Errorf("--max-item-size must be from %d to %d bytes", 1<<10, 1<<30)
	case config.Drain < 0:
		return errors.New("--drain must not be negative")
	}
	if err := server.validate(); err != nil {
		return err
	}
	config.Frontend, config.Log, config.Threads = server.frontend, server.logger(log), server.usableThreads()
	config.Dedicate()

	clients, status, err := server.listen()
	if err != nil {
		return err
	}
	config.Clients, config.Status = clients, status
	self := netip.AddrPortFrom(podIP, portOf(config.Clients))
	config.Directory = func(ctx context.Context) ([]netip.AddrPort, error) { return peer.LookUp(ctx, *membersHost, self) }
	return router.Run(ctx, config)
}
