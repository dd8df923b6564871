package router_test

import (
	"crypto/tls"
	"fmt"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/secrettest"
)

func TestConfigGetClusterNamesTheService(t *testing.T) {
	t.Parallel()
	const configGet = 0x60
	e := startRouter(t, cachetest.Start(t, 1, cachetest.Options{}), router.Config{ServiceHost: "localhost"})
	config := fmt.Sprintf("1\nlocalhost|127.0.0.1|%d\n", netip.MustParseAddrPort(e.Address).Port())

	text := e.Client()
	_, err := fmt.Fprint(text.Conn, "set k 0 0 1\r\nv\r\nconfig get cluster\nconfig get other\r\nconfig set cluster\r\nmn\r\nquit\r\n")
	assert.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("STORED\r\nCONFIG cluster 0 %d\r\n%s\r\nEND\r\nERROR\r\nERROR\r\nMN\r\n", len(config), config), text.Rest())

	binary := e.Client()
	reply := binary.Exchange(memcachedtest.Packet{Opcode: configGet, Key: "cluster"})
	assert.Equal(t, wire.StatusOK, reply.Status)
	assert.Equal(t, config, reply.Value)
	assert.Len(t, reply.Extras, 4)
	for _, key := range []string{"another", "other"} {
		assert.Equal(t, "Unknown command", binary.Exchange(memcachedtest.Packet{Opcode: configGet, Key: key}).Value)
	}
	assert.Equal(t, "v", binary.Exchange(memcachedtest.Packet{Opcode: binaryGet, Key: "k"}).Value)
}

func TestNoSessionTicketFollowsTheHandshake(t *testing.T) {
	certificate := secrettest.NewCertificate(t)
	e := guarded(t, frontend.Config{TLSDir: secrettest.Mount(t, t.TempDir(), certificate.Secret())})
	config := certificate.Trusted()
	config.ClientSessionCache = tls.NewLRUClientSessionCache(1)

	assert.True(t, answers(e.secureClient(config)))

	_, hasTicket := config.ClientSessionCache.Get(config.ServerName)
	assert.False(t, hasTicket)
}
