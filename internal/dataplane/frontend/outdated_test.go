package frontend

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/secrettest"
)

// serving starts a frontend whose clients are told "in", and then held until they close.
func serving(t *testing.T, config Config) (*Frontend, string) {
	t.Helper()
	config.MaxConnections, config.Timeout = 10, time.Minute
	f, err := New(config, nil, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go f.Serve(t.Context(), listener, func() int { return 0 }, func(client net.Conn, _ []byte) {
		_, _ = io.WriteString(client, "in\n")
		_, _ = io.Copy(io.Discard, client)
	})
	return f, listener.Addr().String()
}

// enter sends a login, or a request if password is empty.
func enter(t *testing.T, address string, config *tls.Config, password string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	if config != nil {
		conn = tls.Client(conn, config)
	}
	t.Cleanup(func() { _ = conn.Close() })
	request, want := "version\r\n", "in\n"
	if password != "" {
		request, want = fmt.Sprintf("set login 0 0 %d\r\napp %s\r\n", 4+len(password), password), "STORED\r\nin\n"
	}
	_, err = io.WriteString(conn, request)
	require.NoError(t, err)
	got := make([]byte, len(want))
	_, err = io.ReadFull(bufio.NewReader(conn), got)
	require.NoError(t, err)
	require.Equal(t, want, string(got))
	return conn
}

func waitOutdated(t *testing.T, f *Frontend, want map[string]int) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		open := map[string]int{}
		for _, client := range f.Outdated() {
			open[client.Reason] += client.Connections
		}
		assert.Equal(c, want, open)
	}, time.Minute, 20*time.Millisecond)
}

func TestAClientIsListedFromARotationUntilItUsesTheNewPassword(t *testing.T) {
	dir := secrettest.Mount(t, t.TempDir(), map[string]string{"username": "app", "password": "first", credentials.FingerprintKey: "key"})
	f, address := serving(t, Config{AuthDir: dir})
	early := enter(t, address, nil, "first")
	assert.Empty(t, f.Outdated())

	secrettest.Mount(t, dir, map[string]string{"previous-password": "first"})
	secrettest.Mount(t, dir, map[string]string{"password": "second"})
	waitOutdated(t, f, map[string]int{stats.OldPassword: 1})
	assert.Equal(t, credentials.Fingerprint(map[string][]byte{"password": []byte("second"), credentials.FingerprintKey: []byte("key")}), f.Login())
	assert.NotEmpty(t, f.Login())

	late := enter(t, address, nil, "first")
	waitOutdated(t, f, map[string]int{stats.OldPassword: 2})
	assert.EqualValues(t, 1, f.oldPasswords.Load())
	require.NoError(t, early.Close())
	require.NoError(t, late.Close())
	waitOutdated(t, f, map[string]int{stats.OldPassword: 0})

	enter(t, address, nil, "second")
	assert.Empty(t, f.Outdated())
}

func TestClientsWithoutTLSOrALoginAreListed(t *testing.T) {
	certificate := secrettest.NewCertificate(t)
	f, address := serving(t, Config{
		TLSDir: secrettest.Mount(t, t.TempDir(), certificate.Secret()), AllowPlaintext: true,
		AuthDir: secrettest.Mount(t, t.TempDir(), map[string]string{"username": "app", "password": "own"}), AllowAnonymous: true,
	})
	assert.Empty(t, f.Login(), "nothing is shown of a user's own password")
	enter(t, address, certificate.Trusted(), "own")
	assert.Empty(t, f.Outdated())
	neither := enter(t, address, nil, "")
	enter(t, address, nil, "own")
	waitOutdated(t, f, map[string]int{stats.NoTLS: 2, stats.NoLogin: 1})
	assert.EqualValues(t, 2, f.plaintext.Load())
	require.NoError(t, neither.Close())
	waitOutdated(t, f, map[string]int{stats.NoTLS: 1})
}

func TestClientsThatHaveGoneAreForgottenButOpenOnesNever(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		f, stays := &Frontend{}, admission{address: netip.MustParseAddr("192.0.2.1"), plaintext: true}
		f.register.enter(stays)
		passes := admission{address: netip.MustParseAddr("2001:db8::"), plaintext: true}
		for range 2 * rememberMost {
			passes.address = passes.address.Next()
			f.register.enter(passes)
			f.register.leave(passes)
			time.Sleep(time.Millisecond)
		}
		assert.Len(t, f.Outdated(), rememberMost)
		time.Sleep(rememberFor)
		assert.Equal(t, []stats.Outdated{{Address: stays.address, Reason: stats.NoTLS, Connections: 1}}, f.Outdated())
	})
}
