package frontend

import (
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/secrettest"
)

func TestACertificateIsNotReplacedByOneThatFitsWorse(t *testing.T) {
	now, hosts := time.Now(), []string{"pages-0.shop.svc", "pages-0.pages-members.shop.svc"}
	naming := func(name string) *x509.Certificate {
		return &x509.Certificate{DNSNames: []string{name}, NotAfter: now.Add(time.Hour)}
	}
	good, expired, early, forClients := naming(hosts[0]), naming(hosts[0]), naming(hosts[0]), naming(hosts[0])
	expired.NotAfter, early.NotBefore, forClients.ExtKeyUsage = now.Add(-time.Second), now.Add(time.Second), []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	for name, c := range map[string]struct {
		current, next *x509.Certificate
		refused       string
	}{
		"a wildcard":                 {good, naming("*.shop.svc"), ""},
		"another member's":           {good, naming("pages-1.shop.svc"), "does not name pages-0.shop.svc"},
		"without the binding's name": {good, naming("pages-0.shop.svc.cluster.local"), "does not name"},
		"without the SRV name":       {naming("*.pages-members.shop.svc.cluster.local"), naming("other"), "does not name"},
		"outside names throughout":   {naming("a.example.com"), naming("b.example.com"), ""},
		"expired":                    {good, expired, "has expired"},
		"early":                      {good, early, "not valid yet"},
		"a client's":                 {good, forClients, "not for servers"},
		"any after an expired one":   {expired, naming("other"), ""},
	} {
		config := func(c *x509.Certificate) *tls.Config { return &tls.Config{Certificates: []tls.Certificate{{Leaf: c}}} }
		kept, err := keepBetterFit(config(c.current), config(c.next), hosts, now)
		if c.refused == "" {
			assert.NoError(t, err, name)
			assert.Same(t, c.next, kept.Certificates[0].Leaf, name)
		} else {
			assert.ErrorContains(t, err, c.refused, name)
			assert.Same(t, c.current, kept.Certificates[0].Leaf, name)
		}
	}
}

func TestARefusedCertificateHoldsUpNeitherTheClientsCANorTheNextOne(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		expired := secrettest.NewCertificate(t)
		time.Sleep(48 * time.Hour)
		first, second := secrettest.NewCertificate(t), secrettest.NewCertificate(t)
		dir := secrettest.Mount(t, secrettest.Mount(t, t.TempDir(), first.Secret()), map[string]string{"ca.crt": first.PEM})
		value, err := followTLS(dir, filepath.Join(dir, "ca.crt"), []string{"cache"}, slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		after := func(mounted, served secrettest.Certificate, valid bool) *tls.Config {
			secrettest.Mount(t, dir, mounted.Secret())
			time.Sleep(time.Minute)
			config, current := value.Get()
			assert.Equal(t, valid, current)
			_, err := config.Certificates[0].Leaf.Verify(x509.VerifyOptions{Roots: served.Trusted().RootCAs})
			assert.NoError(t, err)
			return config
		}
		secrettest.Mount(t, dir, map[string]string{"ca.crt": second.PEM})
		assert.True(t, after(expired, first, false).ClientCAs.Equal(second.Trusted().RootCAs))
		after(expired, first, false)
		after(second, second, true)
	})
}
