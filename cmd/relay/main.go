// The relay is the main container of a cache pod that has TLS, a password or warm handover.
// As `relay router` it is a router of a routed cache. The operator writes both command lines.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"example.com/memcached-operator/internal/relay"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/pump"
	"example.com/memcached-operator/internal/version"
)

func main() {
	log := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	if err := run(log); err != nil {
		log.Error("the relay cannot run", "error", err)
		os.Exit(1)
	}
}

func run(log *slog.Logger) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	if len(os.Args) > 1 && os.Args[1] == "router" {
		return runRouter(ctx, log, os.Args[2:])
	}
	return runRelay(ctx, log)
}

func runRelay(ctx context.Context, log *slog.Logger) error {
	server := declareServerFlags(flag.CommandLine, 4)
	backend := flag.String("backend", "/run/memcached/memcached.sock", "memcached's Unix socket")
	unanswered := flag.String("unanswered-file", "", "file to keep while memcached does not answer, for its liveness probe")
	handover, scraped := declareHandoverFlags(), declareExporterFlags()
	printVersion := flag.Bool("version", false, "print the version and exit")
	flag.Parse()
	if *printVersion {
		fmt.Println("relay", version.Version)
		return nil
	}
	if err := server.validate(); err != nil {
		return err
	}
	// Go would take one for each of the node's cores, and each costs memory.
	pump.Dedicate(server.usableThreads())

	warmConfig, err := handover.config()
	if err != nil {
		return err
	}
	config := relay.Config{Backend: memcached.Socket(*backend), Frontend: server.frontend, Warm: warmConfig, Log: server.logger(log)}
	config.Clients, config.Status, err = server.listen()
	if err != nil {
		return err
	}
	config.Routed, err = handover.routedConfig(config.Clients)
	if err != nil {
		return err
	}
	config.Exporter, err = scraped.config()
	if err != nil {
		return err
	}
	if *unanswered != "" {
		go memcached.Watchdog{Server: config.Backend, File: *unanswered, Threads: server.threads, Timeout: 10 * time.Second, Log: config.Log}.Run(ctx)
	}
	return relay.Run(ctx, config)
}
