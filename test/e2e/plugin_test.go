//go:build e2e

package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin"
	"example.com/memcached-operator/test/harness"
)

// pluginPath is a PATH on which kubectl finds the plugin and its completions.
var pluginPath = sync.OnceValues(func() (string, error) {
	_, err := harness.Try("make", "plugin")
	return "PATH=" + filepath.Join(harness.Root, "bin") + ":" + os.Getenv("PATH"), err
})

// tryPlugin runs kubectl memcached. The error holds its output.
func tryPlugin(e *harness.Env, args ...string) (string, error) {
	return tryWithPlugin(`kubectl memcached "$@"`, slices.Concat(args, []string{"--namespace", e.Namespace})...)
}

func tryWithPlugin(script string, args ...string) (string, error) {
	path, err := pluginPath()
	if err != nil {
		return "", err
	}
	return harness.Try("env", slices.Concat([]string{path, "sh", "-c", script, "sh"}, args)...)
}

func runPlugin(t require.TestingT, e *harness.Env, args ...string) string {
	out, err := tryPlugin(e, args...)
	require.NoError(t, err)
	return out
}

func pluginJSON[T any](t require.TestingT, e *harness.Env, args ...string) (answer T) {
	require.NoError(t, json.Unmarshal([]byte(runPlugin(t, e, append(args, "--output", "json")...)), &answer))
	return answer
}

// grantManualsRights gives a user the rules of the manual's Role that pass keep, and returns the flag with which to act as them.
func grantManualsRights(t *testing.T, e *harness.Env, user string, keep func(rbacv1.PolicyRule) bool) string {
	page, err := os.ReadFile(filepath.Join(harness.Root, "docs", "operations.md"))
	require.NoError(t, err)
	var role rbacv1.Role
	require.NoError(t, yaml.UnmarshalStrict(regexp.MustCompile("(?s)apiVersion: rbac[^`]*").Find(page), &role))
	require.NotEmpty(t, role.Rules)
	role.ObjectMeta, role.Rules = e.Meta(user), slices.DeleteFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return !keep(rule) })
	for i := range role.Rules {
		if role.Rules[i].ResourceNames != nil {
			role.Rules[i].ResourceNames = []string{"login"}
		}
	}
	e.Create(&role)
	e.Kubectl("create", "rolebinding", user, "--role", user, "--user", user)
	e.Eventually("the rights of "+user, func(c *assert.CollectT) {
		rule := role.Rules[0]
		_, err := e.TryKubectl("auth", "can-i", rule.Verbs[0], rule.Resources[0], "--as", user)
		assert.NoError(c, err)
	})
	return "--as=" + user
}

func everyRule(rbacv1.PolicyRule) bool { return true }

// oddKey is one that the text protocol takes, and that would clear a terminal.
const oddKey = "odd\x1b[2J\u009b"

// keepBusy stores oddKey, "large" and some others through one connection, and goes on reading those two until the test ends.
func keepBusy(t *testing.T, v visitor, server string) {
	visit := v.enter(server)
	visit.put(t, "large", strings.Repeat("x", 50_000))
	for i := range 18 {
		visit.put(t, fmt.Sprint("key-", i), "x")
	}
	require.NoError(t, visit.conn.SetDeadline(time.Time{}))
	replies := bufio.NewReader(visit.conn)
	ask := func(request string) string {
		_, _ = fmt.Fprint(visit.conn, request, "\r\n")
		reply, _ := replies.ReadString('\n')
		return reply
	}
	require.Equal(t, "STORED\r\n", ask("set "+oddKey+" 0 0 1\r\nx"))
	go func(ctx context.Context) {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			for _, key := range []string{oddKey, oddKey, oddKey, "large"} {
				if strings.HasPrefix(ask("mg "+key+" v"), "VA ") {
					_, _ = replies.ReadString('\n')
				}
			}
		}
	}(t.Context())
}

// checkAnswers asks a cache that keepBusy uses for its status and keys, and then flushes it.
func checkAnswers(t *testing.T, e *harness.Env, flags ...string) {
	args := func(args ...string) []string { return slices.Concat(args, []string{"cache"}, flags) }
	e.Eventually("the status to show the client at work", func(c *assert.CollectT) {
		s := pluginJSON[plugin.Status](c, e, args("status", "--sample=1s")...)
		require.NotNil(c, s.Total, "%+v", s)
		assert.EqualValues(c, 20, s.Total.Items)
		assert.EqualValues(c, 1, s.Total.Connections)
		assert.Equal(c, new(1.0), s.Total.HitRate)
		assert.Equal(c, "All is well.", s.Advice)
	})
	e.Eventually("the hot keys", func(c *assert.CollectT) {
		text := runPlugin(c, e, args("hotkeys", "--sample=2s", "--top=1")...)
		assert.Regexp(c, `(?s)^Busiest.* "odd\\x1b\[2J\\u009b"\n\nLargest.* 48.8Ki +cache-\d +large\n$`, text)
	})

	_, err := tryPlugin(e, args("flush")...)
	assert.ErrorContains(t, err, "nothing was flushed")
	assert.EqualValues(t, 20, pluginJSON[plugin.Status](t, e, args("status", "--sample=1s")...).Total.Items)
	out, err := tryWithPlugin(`echo y | kubectl memcached "$@"`, args("flush", "--namespace", e.Namespace)...)
	require.NoError(t, err)
	assert.Contains(t, out, "cache-0 flushed\n")
	e.Eventually("every read to miss", func(c *assert.CollectT) {
		assert.Equal(c, new(0.0), pluginJSON[plugin.Status](c, e, args("status", "--sample=1s")...).Total.HitRate)
	})
}

func checkClients(e *harness.Env, flags ...string) {
	e.Eventually("the one client", func(c *assert.CollectT) {
		clients := pluginJSON[plugin.Clients](c, e, append([]string{"clients", "cache"}, flags...)...).Clients
		require.Len(c, clients, 1)
		assert.Equal(c, "client", clients[0].Pod)
		assert.Equal(c, 1, clients[0].Connections)
	})
}

// checkNothingPrivateIsPublic reads each pod's metrics port as any other pod could.
func checkNothingPrivateIsPublic(t *testing.T, e *harness.Env) {
	var application corev1.Pod
	e.Get("client", &application)
	var pods corev1.PodList
	require.NoError(t, e.Client.List(t.Context(), &pods, client.InNamespace(e.Namespace), client.MatchingLabels{"app.kubernetes.io/instance": "cache"}))
	require.NotEmpty(t, pods.Items)
	// It prints the public pages, and then the outcome of asking for each private path on both ports. A router has no counters.
	const script = `get() { wget -q -O- "http://$0:$1$2" 2>&1; }
		for path in /metrics /status "$1"; do get 9151 "$path"; done
		for port in 9151 $(get 9151 "$2"); do get "$port" "$3"; get "$port" "$4"; done; true`
	for _, pod := range pods.Items {
		out := e.ClientPod().Run("sh", "-c", script, pod.Status.PodIP, stats.CountersPath, stats.PrivatePortPath, stats.ClientsPath, stats.SamplePath)
		assert.Regexp(t, `(?s)memcached_relay_connections.*\n([^\n]*404 Not Found\n){2}([^\n]*Connection refused\n){2}$`, out)
		assert.NotRegexp(t, `\b(odd|large|key-\d+|`+regexp.QuoteMeta(application.Status.PodIP)+`)\b`, out)
	}
}

// secureCache creates a cache with TLS, client certificates and a password, and returns a client of it and the plugin's flags.
func secureCache(t *testing.T, e *harness.Env, spec cachev1alpha1.MemcachedSpec) (visitor, []string) {
	authority, login := newIssuer(t), loginSecret(e, "pass word\r\n")
	login.StringData["username"] = "a:p%p"
	e.Create(login)
	e.Create(authority.secret(e, "cache"))
	spec.TLS, spec.Auth = &cachev1alpha1.TLS{SecretName: "tls", ClientCASecretName: "tls"}, &cachev1alpha1.Auth{SecretName: "login"}
	e.CreateCache("cache", spec)
	var flags []string
	own := authority.secret(e, "operator").Data
	for flag, key := range map[string]string{"--cache-cert=": "tls.crt", "--cache-key=": "tls.key"} {
		file := filepath.Join(t.TempDir(), key)
		require.NoError(t, os.WriteFile(file, own[key], 0o600))
		flags = append(flags, flag+file)
	}
	return newVisitor(t, e).withTLS(authority.trust(authority)).withLogin("a:p%p pass word"), flags
}

func TestPluginAnswersForAPlainCacheWithTheManualsRights(t *testing.T) {
	e := harness.New(t)
	e.CreateCache("cache", cachev1alpha1.MemcachedSpec{Size: new(int32(2))})
	user := grantManualsRights(t, e, "oncall", everyRule)
	keepBusy(t, newVisitor(t, e), e.WaitReady("cache").Status.Endpoints[0])

	checkClients(e, user)
	checkAnswers(t, e, user)
	assert.Regexp(t, `^NAME +READY +MEMORY .*\ncache +2/2 +128Mi .* Ready +Flushed\n$`, runPlugin(t, e, "status", "--sample=1s", user))
	out, err := tryWithPlugin(`kubectl memcached status cache --watch --sample=1s "$@" | grep -m 2 ^Cache:`, "--namespace", e.Namespace, user)
	assert.NoError(t, err)
	assert.Equal(t, 2, strings.Count(out, "size 2, memory 64Mi"))
	out, err = tryWithPlugin(`kubectl __complete memcached flush --namespace "$1" ca`, e.Namespace)
	assert.NoError(t, err)
	assert.Equal(t, "cache\n:4\n", out)

	pods := e.PodNames("cache")
	assert.Regexp(t, `2/2  restarted: 2 of 2 members are ready\n$`, runPlugin(t, e, "restart", "memcached/cache", user))
	for i, pod := range e.Pods("cache") {
		assert.NotEqual(t, pods[i], pod.Name)
		assert.True(t, harness.Serving(&pod))
	}
	checkFlushNamesALostMember(t, e)
}

// loseMemberForGood leaves no room for another pod of the second member.
func loseMemberForGood(t *testing.T, e *harness.Env) {
	limit(t, e, "full", corev1.ResourcePods, "1")
	lost := e.WaitMember("cache", 1)
	e.Delete(lost, client.GracePeriodSeconds(1))
	e.WaitGone(lost)
}

func checkFlushNamesALostMember(t *testing.T, e *harness.Env) {
	loseMemberForGood(t, e)

	out, err := tryPlugin(e, "flush", "cache", "--yes")
	assert.ErrorContains(t, err, "error: could not flush cache-1: it has no running pod")
	assert.Contains(t, out, "cache-1 NOT flushed\n")
	assert.NotContains(t, out, "cache-0 NOT")
	assert.Regexp(t, `cache-1 .* no answer: it has no running pod`, runPlugin(t, e, "status", "cache", "--sample=1s"))
}

func TestPluginAnswersThroughTLSAndAPasswordAndNamesAMissingRight(t *testing.T) {
	e := harness.New(t)
	v, flags := secureCache(t, e, cachev1alpha1.MemcachedSpec{WarmHandover: briefHandover()})
	user := grantManualsRights(t, e, "oncall", everyRule)
	keepBusy(t, v, e.WaitReady("cache").Status.Endpoints[0])

	for denied, right := range map[string]string{
		"memcacheds": "get memcacheds.cache.example.com", "pods": "list pods", "pods/portforward": "create pods/portforward", "secrets": "get secrets/login",
	} {
		lacking := grantManualsRights(t, e, "no-"+strings.ReplaceAll(denied, "/", "-"), func(rule rbacv1.PolicyRule) bool { return rule.Resources[0] != denied })
		_, err := tryPlugin(e, "clients", "cache", lacking)
		assert.ErrorContains(t, err, "you lack the right to "+right+" in namespace "+e.Namespace)
	}
	runPlugin(t, e, "status", "cache", "--sample=1s", "--as=no-secrets")
	_, err := tryPlugin(e, "flush", "cache", "--yes")
	assert.ErrorContains(t, err, "give one with --cache-cert")

	checkNothingPrivateIsPublic(t, e)
	checkClients(e, user)
	checkAnswers(t, e, append(flags, user)...)
	assert.Contains(t, runPlugin(t, e, "restart", "cache", user), "cache-0 took over")
}

func TestPluginAnswersForARoutedCache(t *testing.T) {
	e := harness.New(t)
	v, flags := secureCache(t, e, cachev1alpha1.MemcachedSpec{Size: new(int32(2)), Router: &cachev1alpha1.Router{Enabled: true}})
	user := grantManualsRights(t, e, "oncall", everyRule)
	keepBusy(t, v, e.WaitReady("cache").Status.Endpoints[0])

	checkNothingPrivateIsPublic(t, e)
	checkClients(e, user)
	checkAnswers(t, e, append(flags, user)...)
	assert.Regexp(t, `(?s)cache-1 .* serves 512 slots\n.*ROUTER`, runPlugin(t, e, "status", "cache", "--sample=1s"))

	// The other member takes its slots, so nothing is out of a flush's reach.
	loseMemberForGood(t, e)
	e.Eventually("a flush after the failover", func(c *assert.CollectT) {
		runPlugin(c, e, append([]string{"flush", "cache", "--yes"}, flags...)...)
	})
}
