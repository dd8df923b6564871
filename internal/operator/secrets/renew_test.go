package secrets

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

const (
	day  = 24 * time.Hour
	host = "pages.shop.svc"
)

var (
	start = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	names = certificateNames("pages", "shop", "corp.example")
)

func renewed(t *testing.T, stored tlsData, now time.Time) tlsData {
	t.Helper()
	next, err := renew(stored, names, now)
	require.NoError(t, err)
	again, err := renew(next, names, now)
	require.NoError(t, err)
	require.Equal(t, next, again, "a second look must find nothing to write")
	return next
}

// handshake connects a client that has read the CA from one state of the Secrets to a pod that has mounted another.
func handshake(t *testing.T, client, pod tlsData, name string, now time.Time) error {
	t.Helper()
	pair, err := tls.X509KeyPair(pod.serving["tls.crt"], pod.serving["tls.key"])
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(client.serving["ca.crt"]))
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}})
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_ = conn.(*tls.Conn).Handshake()
			_ = conn.Close()
		}
	}()
	conn, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer conn.Close()
	return tls.Client(conn, &tls.Config{RootCAs: roots, ServerName: name, Time: func() time.Time { return now }}).Handshake()
}

func leafOf(data tlsData) *x509.Certificate { return servedIn(data.serving).Certificate }

func TestNoClientIsRefusedThroughTwoChangesOfCA(t *testing.T) {
	const step = 30 * day
	history, issuers, writes := []tlsData{renewed(t, tlsData{}, start)}, map[string]bool{}, 0
	for now := start.Add(step); now.Before(start.Add(21 * year)); now = now.Add(step) {
		last := history[len(history)-1]
		next := renewed(t, last, now)
		history = append(history, next)
		yearOld := history[max(0, len(history)-1-int(year/step))]
		require.NoError(t, handshake(t, yearOld, next, host, now), "a client that started a year before %s", now)
		require.Greater(t, leafOf(next).NotAfter.Sub(now), renewBefore-step)
		require.LessOrEqual(t, len(decodeCertificates(next.serving["ca.crt"])), 2)
		if !assert.ObjectsAreEqual(last, next) {
			writes++
			require.NoError(t, handshake(t, next, last, host, now), "a pod whose kubelet is late at %s", now)
			require.NoError(t, handshake(t, next, next, host, now.Add(-backdate/2)), "a client whose clock is behind at %s", now)
		}
		issuers[leafOf(next).Issuer.CommonName] = true
	}
	assert.Len(t, issuers, 3)
	assert.Less(t, writes, 40)
	assert.Error(t, handshake(t, history[0], history[len(history)-1], host, start.Add(21*year)), "the first CA alone")
}

func TestOneCertificateNamesEverySizeWithAndWithoutARouter(t *testing.T) {
	made := renewed(t, tlsData{}, start)
	for _, name := range []string{
		"pages", "pages.shop", host, host + ".corp.example", "pages-0.shop.svc", "pages-255.shop.svc.corp.example", "pages-7.pages-members.shop.svc.corp.example",
	} {
		assert.NoError(t, handshake(t, made, made, name, start), name)
	}
	assert.Error(t, handshake(t, made, made, "pages.billing.svc", start))

	moved, err := renew(made, certificateNames("pages", "billing", usualDomain), start)
	require.NoError(t, err)
	assert.NoError(t, handshake(t, made, moved, "pages.billing.svc", start), "restored into another namespace")
}

func TestALostCertificateComesFromTheCAThatClientsKnow(t *testing.T) {
	first := renewed(t, tlsData{}, start)
	for _, age := range []time.Duration{day, 8*year + day} {
		now := start.Add(age)
		authorities := renewed(t, first, now).authorities
		for _, serving := range []map[string][]byte{nil, {"tls.crt": []byte("damaged")}, first.serving} {
			assert.NoError(t, handshake(t, first, renewed(t, tlsData{authorities, serving}, now), host, now))
		}
	}
}

func TestALostCAIsReplacedWhileItsCertificateStillServes(t *testing.T) {
	first := renewed(t, tlsData{}, start)
	lostAt := start.Add(200 * day)
	published := renewed(t, tlsData{serving: first.serving}, lostAt)
	data, now := published, lostAt
	for leafOf(data).Equal(leafOf(first)) {
		require.NoError(t, handshake(t, first, data, host, now))
		now = now.Add(10 * day)
		data = renewed(t, data, now)
	}
	assert.Greater(t, now.Sub(lostAt), 80*day)
	assert.NoError(t, handshake(t, published, data, host, now))
	assert.NoError(t, handshake(t, data, first, host, now), "a pod whose kubelet is late")
	assert.Len(t, decodeCertificates(renewed(t, data, now.Add(2*day)).serving["ca.crt"]), 1)
}

func TestEmptyingBothSecretsEndsTheTrustInALeakedKey(t *testing.T) {
	leaked := renewed(t, tlsData{}, start)
	data := renewed(t, tlsData{serving: leaked.serving}, start)
	data = renewed(t, tlsData{authorities: data.authorities}, start)
	assert.NoError(t, handshake(t, data, data, host, start))
	assert.Error(t, handshake(t, data, leaked, host, start))
}

func TestAnOperatorThatWasAwayStillPublishesBeforeItSwitches(t *testing.T) {
	first := renewed(t, tlsData{}, start)
	back := start.Add(authorityLifetime - 40*day)
	published := renewed(t, first, back)
	assert.NoError(t, handshake(t, first, published, host, back))
	assert.Equal(t, published, renewed(t, published, back.Add(19*day)))
	assert.NoError(t, handshake(t, published, renewed(t, published, back.Add(21*day)), host, back.Add(100*day)))
}

func TestOnlyCertificatesAreCopiedFromAUsersSecret(t *testing.T) {
	own, other := renewed(t, tlsData{}, start), renewed(t, tlsData{}, start)
	ca, spec := own.serving["ca.crt"], &cachev1alpha1.TLS{SecretName: "own", ClientCASecretName: "own"}
	assert.NotContains(t, string(ca), "PRIVATE")
	own.serving["ca.crt"] = slices.Concat(own.authorities["ca.key"], ca)
	assert.Equal(t, ca, publishedCA(spec, own.serving))
	own.serving["ca.crt"] = other.serving["ca.crt"]
	assert.Empty(t, publishedCA(spec, own.serving), "the clients' CA")
}

func TestTheClusterDomainComesFromTheSearchPath(t *testing.T) {
	assert.Equal(t, "corp.example", domainIn("# svc.no\nsearch svc.svc.corp.example svc.corp.example corp.example\n"))
	assert.Equal(t, "corp.example", domainIn("search ops.svc.corp.example svc.corp.example. corp.example\noptions ndots:5\n"))
	assert.Equal(t, usualDomain, domainIn("nameserver 192.0.2.1\n"))
}
