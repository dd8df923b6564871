//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func TestRestartEndsTheConnectionsOfALeakedPasswordAtTheRouters(t *testing.T) {
	e := harness.New(t)
	e.Create(loginSecret(e, "leaked"))
	spec := routedSpec(1)
	spec.Auth = &cachev1alpha1.Auth{SecretName: "login"}
	e.CreateCache("cache", spec)
	server := waitAddress(t, e)
	leaked := newVisitor(t, e).withLogin("app leaked")
	open := leaked.enter(server)
	open.put(t, "page", "kept")

	replaceSecret(e, "login", map[string][]byte{"username": []byte("app"), "password": []byte("fresh")})
	assert.NoError(t, open.Ping())
	timeout := "--timeout=" + harness.Timeout.String()
	e.Kubectl("annotate", "memcached/cache", "--overwrite", cachev1alpha1.RestartedAtAnnotation+"=noon")
	e.Kubectl("wait", "memcached/cache", "--for", "jsonpath=.status.restartedAt=noon", timeout)
	e.Kubectl("wait", "memcached/cache", "--for", "condition=Ready", timeout)

	assert.Error(t, open.Ping())
	assert.Equal(t, "kept", leaked.withLogin("app fresh").enter(server).value(t, "page"))
	assert.EqualError(t, leaked.refusal(server), "CLIENT_ERROR authentication failure")
}
