package controller

import (
	"crypto/x509"
	"encoding/pem"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/testing/secrettest"
)

const madeAuth, madeCA, madeTLS = "cache-memcached-auth", "cache-memcached-ca", "cache-memcached-tls"

func (f *fixture) secretData(name string) map[string][]byte { return get[corev1.Secret](f, name).Data }

func (f *fixture) waitSecret(name, key string, want []byte) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		var secret corev1.Secret
		if assert.NoError(t, env.Client.Get(f.t.Context(), client.ObjectKey{Namespace: f.namespace, Name: name}, &secret)) {
			assert.Equal(t, string(want), string(secret.Data[key]), "%s of %s", key, name)
		}
	})
}

func TestOneLineGivesABindingThatOutlastsDeletionsAndAResize(t *testing.T) {
	t.Parallel()
	f := ready(t, "tls: {}, auth: {}")
	f.waitFor(cachev1alpha1.ConditionCertificateValid, cachev1alpha1.ReasonValid)
	binding, serving, login := f.secretData("cache-binding"), f.secretData(madeTLS), f.secretData(madeAuth)
	assert.Equal(t, []string{"true", "app", string(login["password"])}, []string{string(binding["tls"]), string(binding["username"]), string(binding["password"])})
	for key, value := range binding {
		assert.NotContains(t, string(value), "PRIVATE KEY", key)
	}
	for _, volume := range get[appsv1.Deployment](f, "cache-0").Spec.Template.Spec.Volumes {
		assert.False(t, volume.Secret != nil && volume.Secret.SecretName == madeCA)
	}
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(binding["ca.crt"]))
	block, _ := pem.Decode(serving["tls.crt"])
	certificate, err := x509.ParseCertificate(block.Bytes)
	require.NoError(t, err)
	_, err = certificate.Verify(x509.VerifyOptions{Roots: roots, DNSName: string(binding["host"])})
	assert.NoError(t, err)

	for name, key := range map[string]string{madeCA: "ca.key", madeTLS: "tls.key", madeAuth: "password", "cache-binding": "ca.crt"} {
		was := get[corev1.Secret](f, name)
		f.remove(was)
		f.waitSecret(name, key, was.Data[key])
	}
	f.set("size: 2, tls: {}, auth: {}")
	f.waitReady()
	f.waitFor(cachev1alpha1.ConditionCertificateValid, cachev1alpha1.ReasonValid)
	assert.Equal(t, serving, f.secretData(madeTLS))
	f.waitDeploymentsObserved()
	f.assertIdleAfterRestart()

	f.stop()
	f.remove(get[corev1.Secret](f, madeAuth))
	f.remove(get[corev1.Secret](f, madeCA))
	f.start(env.Config)
	f.waitSecret(madeAuth, "password", login["password"])
	assert.Equal(t, serving["tls.crt"], f.secretData(madeTLS)["tls.crt"])
	assert.Contains(t, string(f.secretData("cache-binding")["ca.crt"]), string(binding["ca.crt"]))
}

func TestTheBindingGetsANewPasswordAfterTheLastPod(t *testing.T) {
	t.Parallel()
	f := ready(t, "size: 2, auth: {}")
	old := f.secretData(madeAuth)["password"]
	edit(f, madeAuth, func(s *corev1.Secret) { s.Data["password"], s.Data["previous-password"] = []byte("new"), old })
	loaded := report.Status{Outcome: report.First, Login: credentials.Fingerprint(f.secretData(madeAuth))}
	var pods corev1.PodList
	require.NoError(t, env.Client.List(t.Context(), &pods, client.InNamespace(f.namespace)))
	require.Len(t, pods.Items, 2)

	f.nodes.answer(&pods.Items[0], loaded, nil)
	f.eventually(func(t assert.TestingT) { assert.Equal(t, passwordRetry, f.requeue()) })
	assert.Equal(t, old, f.secretData("cache-binding")["password"])
	f.nodes.answer(&pods.Items[1], loaded, nil)
	f.waitSecret("cache-binding", "password", []byte("new"))
	assert.Equal(t, old, f.secretData(madeAuth)["previous-password"])
}

func TestAUsersSecretsAreNeitherTakenOverNorCopiedToTheBinding(t *testing.T) {
	t.Parallel()
	f, certificate := newFixture(t), secrettest.NewCertificate(t)
	own := certificate.Secret()
	own["ca.crt"], own["username"], own["password"] = certificate.PEM+certificate.KeyPEM, "app", "theirs"
	f.add(&corev1.Secret{ObjectMeta: f.meta(madeAuth), StringData: own})
	f.start(env.Config)
	f.create("auth: {}")
	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonNameClash), madeAuth)
	assert.Empty(t, f.nodes.podsStarted())
	assert.NotContains(t, f.secretData("cache-binding"), "password")

	f.set("auth: {secretName: " + madeAuth + "}, tls: {secretName: " + madeAuth + "}")
	f.waitReady()
	binding := f.secretData("cache-binding")
	assert.Equal(t, []string{"true", certificate.PEM, ""}, []string{string(binding["tls"]), string(binding["ca.crt"]), string(binding["password"])})
	assert.Len(t, f.secretData(madeAuth), len(own))
}
