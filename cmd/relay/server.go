package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"runtime"
	"time"

	"example.com/memcached-operator/internal/dataplane/frontend"
)

// serverFlags are those that the relay and the router share.
type serverFlags struct {
	clients, status, podName string
	threads                  int
	frontend                 frontend.Config
}

func declareServerFlags(flags *flag.FlagSet, threads int) *serverFlags {
	f := &serverFlags{}
	flags.StringVar(&f.clients, "listen", ":11211", "address for clients")
	flags.StringVar(&f.status, "status-listen", ":9151", "address for /readyz, /status and /metrics")
	flags.IntVar(&f.frontend.MaxConnections, "max-connections", 1024, "the most client connections")
	flags.StringVar(&f.frontend.TLSDir, "tls-dir", "", "directory with tls.crt and tls.key; turns TLS on")
	flags.Func("tls-host", "a name by which clients know this pod, which a renewed certificate must keep; may be repeated", func(host string) error {
		f.frontend.Hosts = append(f.frontend.Hosts, host)
		return nil
	})
	flags.StringVar(&f.frontend.ClientCAFile, "tls-client-ca", "", "file with the authorities that must have signed clients' certificates")
	flags.BoolVar(&f.frontend.AllowPlaintext, "tls-allow-plaintext", false, "also admit clients without TLS, on the same port")
	flags.StringVar(&f.frontend.AuthDir, "auth-dir", "", "directory with username, password and perhaps previous-password; turns login on")
	flags.StringVar(&f.frontend.Login.UsernameKey, "auth-username-key", "", "the user name's file, if it is not username")
	flags.StringVar(&f.frontend.Login.PasswordKey, "auth-password-key", "", "the password's file, if it is not password")
	flags.StringVar(&f.frontend.Login.Username, "auth-username", "", "the user name, in place of its file")
	flags.BoolVar(&f.frontend.AllowAnonymous, "auth-allow-anonymous", false, "also admit clients that do not log in")
	flags.IntVar(&f.threads, "threads", threads, "the most event loops")
	flags.StringVar(&f.podName, "pod-name", "", "this pod's name, for the log")
	return f
}

func (f *serverFlags) validate() error {
	if f.frontend.TLSDir == "" && (f.frontend.ClientCAFile != "" || f.frontend.AllowPlaintext) {
		return errors.New("--tls-client-ca and --tls-allow-plaintext need --tls-dir")
	}
	if f.threads < 1 {
		return errors.New("--threads must be at least 1")
	}
	return nil
}

func (f *serverFlags) logger(log *slog.Logger) *slog.Logger {
	if f.podName == "" {
		return log
	}
	return log.With("pod", f.podName)
}

// usableThreads is no more than the cores that the container may use.
func (f *serverFlags) usableThreads() int { return min(f.threads, runtime.GOMAXPROCS(0)) }

func (f *serverFlags) listen() (clients, status net.Listener, err error) {
	// A pod that is cut off ends its idle connections before Kubernetes replaces it. Without a
	// lease to stop it, it would otherwise answer them with old values when its node comes back.
	forClients := net.ListenConfig{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 20 * time.Second, Interval: 5 * time.Second, Count: 3}}
	clients, err = forClients.Listen(context.Background(), "tcp", f.clients)
	if err != nil {
		return nil, nil, fmt.Errorf("--listen: %w", err)
	}
	status, err = net.Listen("tcp", f.status)
	if err != nil {
		return nil, nil, fmt.Errorf("--status-listen: %w", err)
	}
	return clients, status, nil
}

func portOf(listener net.Listener) uint16 { return listener.Addr().(*net.TCPAddr).AddrPort().Port() }
