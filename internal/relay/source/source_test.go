package source

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/secrettest"
)

type dial = func() (net.Conn, error)

func serverAt(to dial, source slots.Source, config Config) *Server {
	config.Timeout, config.Dial = await.Timeout, func(context.Context, string, string) (net.Conn, error) { return to() }
	return New(config, source)
}

// probeWhenFree asks again while the crawler is busy, as a relay does. A memcached that has just started crawls by itself.
func probeWhenFree(t *testing.T, server *Server) (found Finding) {
	await.Condition(t, "the crawler to be free", func() bool {
		found = server.Probe(true)
		return !errors.Is(found.Unlisted, errBusy)
	})
	return found
}

// listen runs a server of the test's own on the loopback interface.
func listen(t *testing.T, serve func(net.Conn)) dial {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return func() (net.Conn, error) { return net.Dial("tcp", listener.Addr().String()) }
}

// answering gives one of the replies to each request, and then hangs up.
func answering(t *testing.T, replies ...string) dial {
	return listen(t, func(conn net.Conn) {
		for _, reply := range replies {
			_, _ = conn.Read(make([]byte, 4096))
			_, _ = io.WriteString(conn, reply)
		}
	})
}

func TestProbeNamesTheCauseInItsOwnWords(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		server dial
		want   Finding
	}{
		"memcached":     {memcachedtest.StartMemcached(t).Dial, Finding{}},
		"no dumps":      {memcachedtest.StartMemcached(t, "-X").Dial, Finding{Unlisted: errNoDump}},
		"no crawler":    {memcachedtest.StartMemcached(t, "-o", "no_lru_crawler").Dial, Finding{Unlisted: errNoDump}},
		"a web server":  {answering(t, "HTTP/1.1 400 secret\r\n\r\n"), Finding{Unusable: errStranger}},
		"endless line":  {answering(t, strings.Repeat("x", 8192)), Finding{Unusable: errStranger}},
		"a mimic":       {answering(t, "VERSION secret\r\n"), Finding{Unusable: errStranger}},
		"an old one":    {answering(t, "VERSION 1.5.16 secret\r\n"), Finding{Unusable: Trouble("it is memcached 1.5.16, and the routers need 1.6.18 or later")}},
		"no meta":       {answering(t, "VERSION 1.6.22\r\n", "ERROR\r\n"), Finding{Unusable: errNoMeta}},
		"a router":      {answering(t, "VERSION 1.6.45\r\n", "MN\r\n", "CLIENT_ERROR slabs is not available\r\n"), Finding{Unusable: errRouter}},
		"one that ends": {answering(t, ""), Finding{Unusable: errSilent}},
		"binary only":   {memcachedtest.StartMemcached(t, "-B", "binary").Dial, Finding{Unusable: errSASL}},
	} {
		assert.Equal(t, test.want, probeWhenFree(t, serverAt(test.server, slots.Source{}, Config{})), name)
	}
}

func TestProbeMeasuresTheItems(t *testing.T) {
	t.Parallel()
	m := memcachedtest.StartMemcached(t)
	m.Client().Fill("key", 1000, "v")

	assert.Equal(t, 1000*m.Client().Stat("stats slabs", "1:chunk_size"), serverAt(m.Dial, slots.Source{}, Config{}).Probe(true).UsedBytes)
}

func TestLoginGoesOnlyToAServerThatWantsOne(t *testing.T) {
	t.Parallel()
	mount := func(secret map[string]string) string { return secrettest.Mount(t, t.TempDir(), secret) }
	guarded := memcachedtest.StartMemcached(t, "-Y", filepath.Join(mount(map[string]string{"users": "app:right\n"}), "users"))
	with := func(to dial, password string) *Server {
		return serverAt(to, slots.Source{Login: true}, Config{AuthDir: mount(map[string]string{"username": "app", "password": password})})
	}

	assert.Equal(t, Finding{}, probeWhenFree(t, with(guarded.Dial, "right\n")))
	assert.Equal(t, errWrongLogin, with(guarded.Dial, "wrong").Probe(true).Unusable)
	assert.Equal(t, errNoLogin, with(guarded.Dial, "").Probe(true).Unusable)
	assert.Equal(t, errWantsLogin, serverAt(guarded.Dial, slots.Source{}, Config{}).Probe(true).Unusable)
	open := memcachedtest.StartMemcached(t)
	require.NoError(t, with(open.Dial, "right").Probe(true).Unusable)
	assert.Zero(t, open.Client().Stat("stats", "cmd_set"))
}

func TestBinaryRequestsGoToNoServerOfText(t *testing.T) {
	t.Parallel()
	_, err := serverAt(memcachedtest.StartMemcached(t, "-B", "ascii").Dial, slots.Source{}, Config{}).DialBinary()

	assert.Equal(t, errNoBinary, err)
}

func TestTLSNeedsTheRightAuthorityAndName(t *testing.T) {
	t.Parallel()
	m, certificate := memcachedtest.StartMemcached(t), secrettest.NewCertificate(t)
	pair, err := tls.X509KeyPair([]byte(certificate.PEM), []byte(certificate.KeyPEM))
	require.NoError(t, err)
	secured := listen(t, func(conn net.Conn) {
		client := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{pair}})
		if server, err := m.Dial(); err == nil {
			defer server.Close()
			go func() { _, _ = io.Copy(client, server) }()
			_, _ = io.Copy(server, client)
		}
	})
	probe := func(to dial, name, ca string) Finding {
		file := filepath.Join(secrettest.Mount(t, t.TempDir(), map[string]string{"ca.crt": ca}), "ca.crt")
		return probeWhenFree(t, serverAt(to, slots.Source{ServerName: name}, Config{CAFile: file}))
	}

	assert.Equal(t, Finding{}, probe(secured, "cache", certificate.PEM))
	assert.Equal(t, errWrongName, probe(secured, "other", certificate.PEM).Unusable)
	assert.Equal(t, errWrongCA, probe(secured, "cache", secrettest.NewCertificate(t).PEM).Unusable)
	assert.Equal(t, errNoCA, probe(secured, "cache", "").Unusable)
	assert.Equal(t, errNoTLS, probe(answering(t, "ERROR\r\n"), "cache", certificate.PEM).Unusable)
}

// The addresses are only judged. Nothing connects to them.
func TestAddressesWhereNoMemcachedIsAreRefused(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"169.254.7.7:11211", "[::ffff:169.254.7.7]:11211", "[fe80::1]:11211", "0.0.0.0:11211", "224.0.0.9:11211"} {
		assert.Equal(t, errForbidden, permit(address), address)
	}
	assert.NoError(t, permit("192.0.2.1:11211"))
}

// Each request is made twice, to a key that has a number and to one that has nothing.
func TestAuditNoticesEachWriteButItsOwn(t *testing.T) {
	t.Parallel()
	binary := func(opcode wire.Opcode, extras int, value string) string {
		return memcachedtest.Packet{Opcode: opcode, Extras: strings.Repeat("\xff", extras), Key: "KEY", Value: value}.Request()
	}
	writes := []string{
		"ms KEY 1 Oa\r\n1\r\n", "ms KEY 1 C7 Oa\r\n1\r\n", "ms KEY 1 ME\r\n1\r\n", "ms KEY 1 MA\r\n1\r\n", "md KEY Oa\r\n", "md KEY C999999\r\n",
		"ma KEY v D2\r\n", "ma KEY MD\r\n", "add KEY 0 0 1\r\n1\r\n", "replace KEY 0 0 1\r\n1\r\n", "append KEY 0 0 1\r\n1\r\n",
		"cas KEY 0 0 1 7\r\n1\r\n", "flush_all\r\n",
		binary(0x01, 8, "1"), binary(0x02, 8, "1"), binary(0x0e, 0, "1"), binary(0x04, 0, ""), binary(0x05, 20, ""),
	}
	harmless := []string{"touch KEY 100\r\n", "gat 100 KEY\r\n", "mg KEY T100 v\r\n", "mg KEY N100 v\r\n", binary(0x1c, 4, ""), binary(0x1d, 4, "")}
	m := memcachedtest.StartMemcached(t)
	server, setup := serverAt(m.Dial, slots.Source{}, Config{}), m.Client()
	disturbed := func(request string, own bool) bool {
		setup.Set("one", "5")
		setup.Ask("delete nil")
		var audit Audit
		defer audit.Close()
		require.NoError(t, audit.Check(server, func(do func() error) error { return do() }))
		mark, _, _ := audit.Calm(0)
		framer, parsed := wire.Framer{Protocol: wire.ProtocolOf(request[0])}, wire.Request{}
		require.True(t, framer.Request([]byte(request), &parsed))
		if own {
			audit.Sending(&parsed)
		}
		client := m.Client()
		client.Send(request)
		_, err := client.Replies.ReadByte()
		require.NoError(t, err)
		return audit.Confirm(server, mark, func() error { return nil }) != nil
	}
	for _, key := range []string{"one", "nil"} {
		for _, request := range writes {
			request = strings.Replace(request, "KEY", key, 1)
			assert.False(t, disturbed(request, true), "its own %q", request)
			assert.True(t, disturbed(request, false), "another's %q", request)
		}
		// memcached does not always count these.
		for _, request := range []string{"md KEY I\r\n", "ma KEY N0\r\n"} {
			assert.False(t, disturbed(strings.Replace(request, "KEY", key, 1), true), "its own %q", request)
		}
		for _, request := range harmless {
			assert.False(t, disturbed(strings.Replace(request, "KEY", key, 1), false), "%q", request)
		}
	}
}
