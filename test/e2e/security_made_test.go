//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func TestOneLineSecuresACacheAndOneCommandRotatesItsPassword(t *testing.T) {
	e := harness.New(t)
	spec := routedSpec(1)
	spec.TLS, spec.Auth = &cachev1alpha1.TLS{}, &cachev1alpha1.Auth{}
	e.CreateCache("cache", spec)
	stranger, server := newVisitor(t, e), waitAddress(t, e)
	fromBinding := func() visitor {
		var binding corev1.Secret
		e.Get("cache-binding", &binding)
		roots := x509.NewCertPool()
		require.True(t, roots.AppendCertsFromPEM(binding.Data["ca.crt"]))
		require.Equal(t, "true", string(binding.Data["tls"]))
		return stranger.withTLS(&tls.Config{RootCAs: roots}).withLogin(string(binding.Data["username"]) + " " + string(binding.Data["password"]))
	}
	old := fromBinding()
	open := old.enter(server)
	open.put(t, "page", "kept")
	assert.ErrorContains(t, old.withLogin("").refusal(server), "unauthenticated")

	assert.Regexp(t, `the old password .* `+stranger.pod.Name, runPlugin(t, e, "rotate-password", "cache"))
	rotated := fromBinding()
	require.NotEqual(t, old.login, rotated.login)
	fresh, err := rotated.try(server)
	require.NoError(t, err, "at the first try")
	assert.Equal(t, "kept", fresh.value(t, "page"))
	late, err := old.try(server)
	require.NoError(t, err)
	assert.Contains(t, runPlugin(t, e, "clients", "cache"), "the old password")

	_, err = tryPlugin(e, "rotate-password", "cache", "--finish")
	assert.ErrorContains(t, err, "the old password stays")

	require.NoError(t, open.conn.Close())
	require.NoError(t, late.conn.Close())
	e.Kubectl("delete", "pod", stranger.pod.Name, "--now")
	e.Eventually("the end of the old password", func(c *assert.CollectT) { runPlugin(c, e, "rotate-password", "cache", "--finish") })
	var login corev1.Secret
	e.Get("cache-memcached-auth", &login)
	assert.NotContains(t, login.Data, "previous-password")
}
