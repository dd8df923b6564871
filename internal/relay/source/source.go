// Package source is a member's client of the memcached that its cache takes over from.
//
// A tenant chooses the address, so the server may be anything. It gets no login and no client's
// request before it has answered as memcached does, and no Trouble repeats what it has sent.
package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// Config is how a pod reaches any source.
type Config struct {
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// CAFile has the authorities, and AuthDir the files username and password. Each connection reads them afresh.
	CAFile, AuthDir string
	// Timeout bounds the opening of a connection, and each question of the member's own.
	Timeout time.Duration
	// Quiet is for how long nobody else may have written to the source before a copy.
	Quiet time.Duration
}

// A Server is one source.
type Server struct {
	config              Config
	address, serverName string
	login               bool
	// opened counts the connections that the source has answered on, and closed those of them that it may have seen end.
	opened, closed atomic.Int64
}

// New returns the Server that a record names.
func New(config Config, source slots.Source) *Server {
	return &Server{config: config, address: source.Address, serverName: source.ServerName, login: source.Login}
}

// Is reports whether a record still names this Server, which may be nil.
func (s *Server) Is(source slots.Source) bool {
	return s != nil && s.address == source.Address && s.serverName == source.ServerName && s.login == source.Login
}

// Dial returns a text connection that is logged in. Its error is a Trouble.
func (s *Server) Dial() (net.Conn, error) {
	return s.open(func(conn net.Conn) error { return s.greet(admin.NewConn(conn)) })
}

// DialBinary returns a connection for the binary protocol. A server that took it for text would run the lines of a value as commands.
func (s *Server) DialBinary() (net.Conn, error) {
	text, err := s.Dial()
	if err != nil {
		return nil, err
	}
	_ = text.Close()
	return s.open(greetInBinary)
}

func (s *Server) open(greet func(net.Conn) error) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), s.config.Timeout)
	defer cancel()
	raw, err := s.config.Dial(ctx, "tcp", s.address)
	if err != nil {
		return nil, dialTrouble(err)
	}
	stream.ResetOnClose(raw)
	_ = raw.SetDeadline(time.Now().Add(s.config.Timeout))
	secured, err := s.secure(raw)
	if err == nil {
		err = greet(secured)
	}
	if err != nil {
		_ = raw.Close()
		return nil, err
	}
	_ = raw.SetDeadline(time.Time{})
	s.opened.Add(1)
	return &conn{secured, raw, s.config.Timeout, sync.OnceFunc(func() { s.closed.Add(1) })}, nil
}

func (s *Server) secure(raw net.Conn) (net.Conn, error) {
	if s.serverName == "" {
		return raw, nil
	}
	authorities := x509.NewCertPool()
	pem, err := os.ReadFile(s.config.CAFile)
	if err != nil || !authorities.AppendCertsFromPEM(credentials.Text(pem)) {
		return nil, errNoCA
	}
	secured := tls.Client(raw, &tls.Config{RootCAs: authorities, ServerName: s.serverName, MinVersion: tls.VersionTLS12})
	if err := secured.Handshake(); err != nil {
		return nil, tlsTrouble(err)
	}
	return secured, nil
}

func (s *Server) greet(c *admin.Conn) error {
	// A server of the binary protocol alone hangs up only when it has a whole header.
	reply, err := s.ask(c, "version"+strings.Repeat(" ", wire.HeaderSize))
	if err == nil {
		err = checkVersion(reply)
	}
	if err != nil {
		return err
	}
	reply, err = s.ask(c, "mn")
	if err != nil || reply != "MN" {
		return cmp.Or[error](err, errNoMeta)
	}
	// Only a router refuses this by name. If it is the cache's own, each request would go round in a circle.
	line, err := c.Ask("slabs")
	switch {
	case err != nil || c.In.Buffered() > 0:
		return errStranger
	case bytes.HasPrefix(line, []byte("CLIENT_ERROR slabs")):
		return errRouter
	}
	return nil
}

// ask logs in only when it is refused, since a server that wants no login would store it as an item.
func (s *Server) ask(c *admin.Conn, command string) (string, error) {
	reply, err := c.Ask(command)
	if err == nil && bytes.HasPrefix(reply, []byte("CLIENT_ERROR")) {
		if err := s.logIn(c); err != nil {
			return "", err
		}
		reply, err = c.Ask(command)
	}
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return "", errStranger
	case err != nil:
		return "", errSilent
	case bytes.HasPrefix(reply, []byte("ERROR Too many open connections")):
		return "", errFull
	}
	return string(reply), nil
}

// checkVersion keeps the routers' meta commands from a server that would take their values for commands.
func checkVersion(reply string) error {
	var major, minor, patch uint16
	_, err := fmt.Sscanf(reply, "VERSION %d.%d.%d", &major, &minor, &patch)
	switch {
	case err != nil:
		return errStranger
	case major < 1 || major == 1 && (minor < 6 || minor == 6 && patch < 18):
		return Trouble(fmt.Sprintf("it is memcached %d.%d.%d, and the routers need 1.6.18 or later", major, minor, patch))
	}
	return nil
}

func (s *Server) logIn(c *admin.Conn) error {
	if !s.login {
		return errWantsLogin
	}
	data := map[string][]byte{}
	for _, key := range []string{"username", "password"} {
		data[key], _ = os.ReadFile(filepath.Join(s.config.AuthDir, key)) // Login refuses an empty one.
	}
	username, password, err := credentials.Source{}.Login(data)
	if err != nil {
		return errNoLogin
	}
	if c.Expect(fmt.Sprintf("set auth 0 0 %d\r\n%s %s", len(username)+1+len(password), username, password), "STORED") != nil {
		return errWrongLogin
	}
	return nil
}

// greetInBinary has a line feed in its request, so a server of text answers at once.
func greetInBinary(conn net.Conn) error {
	reply := make(wire.Header, wire.HeaderSize)
	_, _ = conn.Write(wire.Binary.Noop())
	_, err := io.ReadFull(conn, reply[:1])
	if err == nil && reply.IsReply() {
		_, err = io.ReadFull(conn, reply[1:])
	}
	switch {
	case err != nil || !reply.IsReply() || reply.Opcode() != wire.OpNoop:
		return errNoBinary
	case reply.Status() != wire.StatusOK || reply.BodyLen() > 0:
		return errSASL
	}
	return nil
}

// A conn ends soon after its writing side. The proxy holds writes until then, and this server, unlike the pod's own, may have vanished.
type conn struct {
	net.Conn
	raw    net.Conn
	grace  time.Duration
	ending func()
}

func (c *conn) Close() error {
	c.ending()
	return c.raw.Close()
}

func (c *conn) CloseWrite() error {
	c.ending()
	time.AfterFunc(c.grace, func() { _ = c.raw.Close() })
	go stream.CloseWrite(c.Conn) // TLS would wait for the server to read.
	return nil
}
