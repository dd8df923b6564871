// Package frontend admits clients: it counts them, ends their TLS, and has them
// log in.
package frontend

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/dataplane/secret"
	"example.com/memcached-operator/internal/dataplane/stream"
)

const defaultTimeout = 10 * time.Second

// Config says who is let in.
type Config struct {
	MaxConnections int
	// TLSDir holds tls.crt and tls.key. Empty turns TLS off.
	TLSDir string
	// Hosts are what clients call this pod, with the binding's first. A certificate that has one is not replaced by one that lacks it.
	Hosts []string
	// ClientCAFile, if set, must have signed each TLS client's certificate.
	ClientCAFile string
	// AllowPlaintext lets clients without TLS in on the same port.
	AllowPlaintext bool
	// AuthDir holds the files of the login, and perhaps previous-password. Empty turns login off.
	AuthDir string
	// Login says which of those files hold it.
	Login credentials.Source
	// AllowAnonymous also lets clients in that do not log in.
	AllowAnonymous bool
	// KeyFile, if set, has the handover key, with which the operator can read who sent a flush.
	KeyFile string
	// Timeout is the time that a client has for its TLS handshake and login.
	// Zero means 10 seconds.
	Timeout time.Duration
}

// A Handler serves an admitted client until it is done. early is what the frontend
// read beyond the login.
type Handler func(client net.Conn, early []byte)

// A Frontend admits the clients of one listener.
type Frontend struct {
	config      Config
	log         *slog.Logger
	tls         *secret.Value[*tls.Config]
	credentials *secret.Value[credentials.Credentials]
	version     func() (string, error)
	started     time.Time

	register                                        register
	open, anonymous, plaintext, oldPasswords        atomic.Int64
	overLimit, badHandshakes, wrongLogins, noLogins trace
	flushes                                         trace
}

// New reads the certificates and passwords. version returns memcached's
// version, which binary clients may ask for before they log in.
func New(config Config, version func() (string, error), log *slog.Logger) (*Frontend, error) {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	f := &Frontend{config: config, version: version, log: log, started: time.Now()}
	var err error
	if config.TLSDir != "" {
		f.tls, err = followTLS(config.TLSDir, config.ClientCAFile, config.Hosts, log)
	}
	if err != nil {
		return nil, fmt.Errorf("TLS Secret in %s: %w", config.TLSDir, err)
	}
	if config.AuthDir != "" {
		f.credentials, err = followCredentials(config, log)
	}
	if err != nil {
		return nil, fmt.Errorf("login Secret in %s: %w", config.AuthDir, err)
	}
	return f, nil
}

// Serve admits clients until ctx ends. Those already admitted carry on. The clients
// that elsewhere counts are connected to other pods, and come under the same limit.
func (f *Frontend) Serve(ctx context.Context, listener net.Listener, elsewhere func() int, handle Handler) {
	stream.Accept(ctx, listener, f.log, func(conn net.Conn) {
		defer f.open.Add(-1)
		if f.open.Add(1) > int64(f.config.MaxConnections-elsewhere()) {
			f.overLimit.add(f.log, "refused a client at the connection limit", addressOf(conn), slog.Int("limit", f.config.MaxConnections))
			_, _ = io.WriteString(conn, "ERROR Too many open connections\r\n")
			_ = conn.Close()
			return
		}
		how := admission{address: addressOf(conn)}
		client, early, err := f.admit(conn, &how)
		if err == nil {
			f.serve(client, early, how, handle)
		}
		_ = client.Close()
	})
}

func (f *Frontend) serve(client net.Conn, early []byte, how admission, handle Handler) {
	if f.canBeOutdated() {
		if how.plaintext {
			f.plaintext.Add(1)
		}
		if f.isOld(how.password) {
			f.oldPasswords.Add(1)
		}
		f.register.enter(how)
		defer f.register.leave(how)
	}
	handle(client, early)
}

// admit fills in how. It always returns the connection to close.
func (f *Frontend) admit(conn net.Conn, how *admission) (client net.Conn, early []byte, err error) {
	client = conn
	if f.tls != nil && f.config.AllowPlaintext && (f.credentials == nil || f.config.AllowAnonymous) {
		// A plain client may connect long before its first request.
		early, err = firstByte(conn)
	}
	_ = conn.SetDeadline(time.Now().Add(f.config.Timeout))
	if err == nil && f.tls != nil {
		client, early, err = f.secure(conn, early)
		how.plaintext = client == conn
	}
	if err == nil && f.credentials != nil {
		if f.config.AllowAnonymous {
			// A client that need not log in may connect long before its first request.
			_ = conn.SetDeadline(time.Time{})
		}
		early, err = f.login(client, early, how)
	}
	if err != nil {
		return client, nil, err
	}
	return client, early, conn.SetDeadline(time.Time{})
}

var errNotAdmitted = errors.New("not admitted")
