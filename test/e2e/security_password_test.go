//go:build e2e

package e2e

import (
	"encoding/base64"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

func loginSecret(e *harness.Env, password string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: e.Meta("login"), StringData: map[string]string{"username": "app", "password": password}}
}

// startLibmemcached starts a pod with memccat, which logs in with Cyrus SASL as PHP's and Python's clients do.
func startLibmemcached(t *testing.T, e *harness.Env) *harness.Pod {
	t.Helper()
	const image = "example.com/libmemcached:test"
	plugins, err := filepath.Glob("/usr/lib/*/sasl2/libplain.so")
	require.NoError(t, err)
	require.NotEmpty(t, plugins, "this test needs Debian's libmemcached-tools and libsasl2-modules")
	e.Run("hack/cluster/ctl", "pack", image, "/bin/sleep", "/usr/bin/memccat", plugins[0])
	return e.StartPod("libmemcached", func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = image })
}

func TestPasswordServesBothProtocolsChangesLiveAndNeverShows(t *testing.T) {
	// Each has a character that a shell, a kubelet or memcached's own password file would trip on.
	const first, second, wrong, malformed = "first-pw $(HOME):x", `second-pw "'\`, "wrong-pw", "malformed-pw"
	e := harness.New(t)
	e.Create(loginSecret(e, first+"\n")) // As kubectl create secret --from-file leaves it.
	e.CreateCache("cache", cachev1alpha1.MemcachedSpec{
		Auth: &cachev1alpha1.Auth{SecretName: "login"}, ExtraArgs: []string{"-vv"}, Monitoring: &cachev1alpha1.Monitoring{Enabled: true},
	})
	text, libmemcached := newVisitor(t, e), startLibmemcached(t, e)
	server := e.WaitReady("cache").Status.Endpoints[0]
	pod := e.WaitMember("cache", 0)
	overSASL := func(password string) (string, error) {
		return libmemcached.Try("memccat", "--servers="+server, "--binary", "--username=app", "--password="+password, "page")
	}
	assertAccepted := func(password string) {
		t.Helper()
		assert.Equal(t, "kept", text.withLogin("app "+password).enter(server).value(t, "page"))
		value, err := overSASL(password)
		assert.NoError(t, err)
		assert.Equal(t, "kept\n", value)
	}
	assertRefused := func(password string) {
		t.Helper()
		assert.EqualError(t, text.withLogin("app "+password).refusal(server), "CLIENT_ERROR authentication failure")
		_, err := overSASL(password)
		assert.ErrorContains(t, err, "AUTHENTICATION FAILURE")
	}

	open := text.withLogin("app " + first).enter(server)
	open.put(t, "page", "kept")
	assertAccepted(first)
	assertRefused(wrong)
	assert.ErrorContains(t, text.refusal(server), "unauthenticated")

	replaceSecret(e, "login", map[string][]byte{"username": []byte("app"), "password": []byte(second), "previous-password": []byte(first)})
	assertAccepted(second)
	assertAccepted(first)

	replaceSecret(e, "login", map[string][]byte{"username": []byte("app"), "password": []byte(second)})
	e.Eventually("the first password to end", func(c *assert.CollectT) {
		_, err := overSASL(first)
		assert.ErrorContains(c, err, "AUTHENTICATION FAILURE")
	})
	assertRefused(first)

	replaceSecret(e, "login", map[string][]byte{"username": []byte("app"), "password": []byte(malformed + "\nand a second line")})
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) { cache.Spec.Threads = 2 })
	waitStalled(t, e, "Secret login", "spec.auth.secretName", "line break")
	waitMetric(e, pod, relayPort, `memcached_relay_secret_valid{secret="auth"} 0`)
	assertAccepted(second)
	assert.Equal(t, "kept", open.value(t, "page"), "on the connection that used the first password")
	assertUndisturbed(t, e, pod)

	operatorLogs, err := harness.OperatorLogs()
	require.NoError(t, err)
	for where, content := range map[string]string{
		"objects":         e.Kubectl("get", "memcacheds,deployments,controllerrevisions,pods,services,events", "--output", "json"),
		"binding":         e.Kubectl("get", "secret/cache-binding", "--output", "go-template={{range .data}}{{base64decode .}}{{end}}"),
		"the pod's logs":  e.Kubectl("logs", pod.Name, "--all-containers"),
		"operator's logs": operatorLogs,
	} {
		require.NotEmpty(t, content, where)
		for _, password := range []string{first, second, wrong, malformed} {
			// The start is the part that quoting leaves alone.
			assert.NotContains(t, content, password[:8], where)
			assert.NotContains(t, content, base64.StdEncoding.EncodeToString([]byte(password[:6])), where)
		}
	}
}
