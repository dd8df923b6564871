package frontend

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/dataplane/secret"
)

// handshakeRecord begins every TLS connection, and no memcached request.
const handshakeRecord = 0x16

// maxHandshake is how many bytes a client may send in its handshake. It has room for a long chain of certificates.
// crypto/tls would keep 256 KiB for each client, which is more than the memory limit allows for.
const maxHandshake = 32 << 10

func followTLS(dir, clientCAFile string, hosts []string, log *slog.Logger) (*secret.Value[*tls.Config], error) {
	files := []secret.File{{Path: filepath.Join(dir, "tls.crt")}, {Path: filepath.Join(dir, "tls.key")}}
	if clientCAFile != "" {
		files = append(files, secret.File{Path: clientCAFile})
	}
	value, err := secret.Follow(log, func(contents [][]byte) (*tls.Config, error) {
		pair, err := tls.X509KeyPair(credentials.Text(contents[0]), credentials.Text(contents[1]))
		if err != nil {
			return nil, fmt.Errorf("tls.crt and tls.key: %w", err)
		}
		// In TLS 1.3 a ticket would come with the handshake's last record. ElastiCache's Java
		// client throws away what it has read beyond that, and can then decrypt no reply.
		config := &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12, SessionTicketsDisabled: true}
		if clientCAFile != "" {
			config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
			if !config.ClientCAs.AppendCertsFromPEM(credentials.Text(contents[2])) {
				return nil, fmt.Errorf("%s holds no PEM certificate", clientCAFile)
			}
		}
		return config, nil
	}, files...)
	if err != nil {
		return nil, err
	}
	value.Vet = func(current, next *tls.Config) (*tls.Config, error) {
		return keepBetterFit(current, next, hosts, time.Now())
	}
	return value, nil
}

// secure does the TLS handshake, or lets a plain client by if that is allowed.
// first is the connection's first byte, if it has been read.
func (f *Frontend) secure(conn net.Conn, first []byte) (client net.Conn, early []byte, err error) {
	if first == nil {
		// Probes and port scans end here, uncounted.
		first, err = firstByte(conn)
	}
	if err != nil {
		return conn, nil, err
	}
	if first[0] != handshakeRecord {
		if f.config.AllowPlaintext {
			return conn, first, nil
		}
		f.badHandshakes.add(f.log, "refused a TLS handshake", addressOf(conn), slog.String("error", "the client does not use TLS"))
		return conn, nil, errNotAdmitted
	}
	config, _ := f.tls.Get()
	beneath := &transport{conn, io.LimitReader(rewound(conn, first), maxHandshake)}
	secured := tls.Server(beneath, config)
	// A handshake grows its goroutine's stack, which the connection would keep.
	done := make(chan error)
	go func() { done <- secured.Handshake() }()
	if err := <-done; err != nil {
		f.badHandshakes.add(f.log, "refused a TLS handshake", addressOf(conn), slog.String("error", fmt.Sprintf("%.200s", err)))
		return conn, nil, err
	}
	beneath.in = conn
	return secured, nil, nil
}

func firstByte(conn net.Conn) ([]byte, error) {
	first := make([]byte, 1)
	_, err := io.ReadFull(conn, first)
	return first, err
}

// rewound reads a connection with some bytes put back.
func rewound(conn net.Conn, early []byte) io.Reader {
	return io.MultiReader(bytes.NewReader(early), conn)
}

// A transport is the connection beneath a client's TLS. It is read through in, which limits the handshake.
type transport struct {
	net.Conn
	in io.Reader
}

func (t *transport) Read(into []byte) (int, error) { return t.in.Read(into) }

// NetConn lets the router find the socket.
func (t *transport) NetConn() net.Conn { return t.Conn }
