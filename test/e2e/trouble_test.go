//go:build e2e

package e2e

import (
	"crypto/x509"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
)

// A troubled is a cache named "cache", with a client pod that can misuse it.
type troubled struct {
	*harness.Env
	t       *testing.T
	program string
	servers []string
}

func startTroubled(t *testing.T, e *harness.Env, spec cachev1alpha1.MemcachedSpec) troubled {
	e.CreateCache("cache", spec)
	e.Kubectl("create", "rolebinding", "viewer", "--clusterrole", "view", "--user", "viewer")
	return troubled{e, t, e.ClientPod().Install("test/e2e/troubleload"), e.WaitReady("cache").Status.Endpoints}
}

// start has the client take up one of troubleload's habits.
func (c troubled) start(habit string) *harness.Process {
	process := c.ClientPod().Start(append([]string{c.program, habit}, c.servers...)...)
	require.Equal(c.t, "started", process.Line())
	return process
}

// awaitFirst waits until the first finding that status prints has the reason, and a message that matches. It gives all that was printed.
func awaitFirst(t *testing.T, e *harness.Env, reason, message string, flags ...string) (printed string) {
	t.Helper()
	e.Eventually("the first finding to be "+reason, func(c *assert.CollectT) {
		printed = runPlugin(c, e, append([]string{"status", "cache"}, flags...)...)
		assert.Regexp(c, `\n\n1\. `+reason+`: `+message, printed)
	})
	t.Log(printed)
	return printed
}

func awaitListed(e *harness.Env, reason string) {
	e.Eventually("kubectl get to show "+reason, func(c *assert.CollectT) {
		listed, err := e.TryKubectl("get", "memcached")
		require.NoError(c, err)
		assert.Regexp(c, `FINDING\ncache .* `+reason+`\n$`, listed)
	})
}

func oneRouter() *cachev1alpha1.Router {
	return &cachev1alpha1.Router{Enabled: true, Replicas: new(int32(1))}
}

// Each cache meets its troubles from the mildest to the worst, so that none has to pass before the next.
func TestStatusNamesEachTroubleFirst(t *testing.T) {
	t.Parallel()
	t.Run("misses and latency", troubleBehindARouter)
	t.Run("refused clients", troubleAtTheDoor)
	t.Run("a plain cache", troubleWithNoRelay)
	t.Run("a quota", troubleWithAQuota)
}

func troubleBehindARouter(t *testing.T) {
	router := oneRouter()
	router.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}
	router.Resources.Limits = router.Resources.Requests
	c := startTroubled(t, harness.New(t), cachev1alpha1.MemcachedSpec{Size: new(int32(2)), Router: router})
	c.start("read")
	c.Eventually("all to be well", func(collect *assert.CollectT) {
		assert.Regexp(collect, `(?s)cache-1 .* 100.0% +0 +[\d.]+ms +[\d.]+ms .*\n\nAll is well.\n$`, runPlugin(collect, c.Env, "status", "cache"))
	})

	c.start("miss")
	awaitFirst(t, c.Env, cachev1alpha1.ReasonPrefixMisses, `Keys that begin with \S*v2:\S* are \d\d% of the reads, and 100% of them miss`)

	oversize := c.start("oversize")
	assert.Contains(t, awaitFirst(t, c.Env, cachev1alpha1.ReasonValuesTooLarge, `Values above 1Mi are refused.*values too large: \d+`), "Errors/s:")
	oversize.Stop()

	assert.Equal(t, "OK\n", c.ClientPod().Run(harness.CacheClient, "ask", c.servers[0], "flush_all"))
	awaitFirst(t, c.Env, cachev1alpha1.ReasonFlushed, `.* sent flush_all at `)
	var sender corev1.Pod
	c.Get("client", &sender)
	assert.Regexp(t, `flush_all.*`+regexp.QuoteMeta(sender.Status.PodIP), c.Kubectl("logs", "deployment/cache-router"))

	flood := c.start("flood")
	awaitFirst(t, c.Env, cachev1alpha1.ReasonThrottled, `Router cache-router-\S+ runs into its CPU limit \d+% of the time, and its p99 is [\d.]+ms`)
	flood.Stop()

	assert.Contains(t, waitEvents(t, c.Env, cachev1alpha1.ReasonFlushed, 1)[0], sender.Status.PodIP+" (pod client) sent flush_all")
	printed := runPlugin(t, c.Env, "status", "cache", "--as=viewer")
	t.Log(printed)
	assert.Regexp(t, `(?s)Figures: +the operator's.*\ncache-1 .* [\d.]+ms +[\d.]+ms .*Flushed: The client`, printed)
	readable := printed + c.Kubectl("get", "memcached,events,configmaps", "--output=yaml", "--as=viewer") + c.Kubectl("logs", "deployment/cache-router", "--as=viewer")
	assert.NotRegexp(t, `v2:|user:\d`, readable, "a viewer can read a key")
}

func troubleAtTheDoor(t *testing.T) {
	e, authority := harness.New(t), newIssuer(t)
	certificate := authority.secret(e, "first")
	e.Create(certificate)
	e.Create(loginSecret(e, "secret"))
	c := startTroubled(t, e, cachev1alpha1.MemcachedSpec{
		Router: oneRouter(), TLS: &cachev1alpha1.TLS{SecretName: "tls"}, Auth: &cachev1alpha1.Auth{SecretName: "login"},
	})
	c.ClientPod().WriteFile("ca.crt", certificate.Data["ca.crt"])

	c.start("wrong-password")
	awaitFirst(t, e, cachev1alpha1.ReasonLoginsRefused, `Clients cannot log in \(wrong logins: \d+`)
	logged := e.Kubectl("logs", "deployment/cache-router")
	assert.Contains(t, logged, "refused a wrong login")
	assert.NotContains(t, logged, "letmein")
	waitEvents(t, e, cachev1alpha1.ReasonLoginsRefused, 1)
	awaitListed(e, cachev1alpha1.ReasonLoginsRefused)

	replaceSecret(e, "tls", authority.secretFor(e, &x509.Certificate{DNSNames: []string{"cache-0." + e.Namespace + ".svc"}}).Data)
	// The operator looks at the Secret each minute, and when the resource changes.
	e.UpdateCache("cache", func(cache *cachev1alpha1.Memcached) {
		metav1.SetMetaDataAnnotation(&cache.ObjectMeta, "renewed", "true")
	})
	awaitFirst(t, e, cachev1alpha1.ReasonCertificateInvalid, `.* does not name cache\.`+e.Namespace+`\.svc`)
	awaitListed(e, cachev1alpha1.ReasonCertificateInvalid)
}

func troubleWithNoRelay(t *testing.T) {
	c := startTroubled(t, harness.New(t), cachev1alpha1.MemcachedSpec{Size: new(int32(2))})
	c.start("read")

	c.Delete(c.WaitMember("cache", 1), client.GracePeriodSeconds(1))
	awaitFirst(t, c.Env, cachev1alpha1.ReasonColdMember, `cache-1 started empty at .* 0% there and 100% elsewhere`)

	assert.Equal(t, "OK\n", c.ClientPod().Run(harness.CacheClient, "ask", c.servers[0], "flush_all"))
	awaitFirst(t, c.Env, cachev1alpha1.ReasonFlushed, `A client sent flush_all at `)
	waitEvents(t, c.Env, cachev1alpha1.ReasonFlushed, 1)
	awaitFirst(t, c.Env, cachev1alpha1.ReasonFlushed, `A client sent flush_all at `, "--as=viewer")
	assert.Regexp(t, `FINDING\ncache +2/2 +128Mi .* Flushed\n`, runPlugin(t, c.Env, "status", "--as=viewer"))
}

func troubleWithAQuota(t *testing.T) {
	spec := cramped("size")
	spec.Router.Replicas = new(int32(1))
	a := startAutoscaled(t, harness.New(t), spec)
	limit(t, a.Env, "team", corev1.ResourcePods, "4")
	a.keys = 10 * usualKeys
	a.felt()

	printed := awaitFirst(t, a.Env, cachev1alpha1.ReasonAutoscalingHeld, `.* Raise pods in ResourceQuota team\.\n`)
	assert.Len(t, regexp.MustCompile("ResourceQuota").FindAllString(printed, -1), 1, "the cause is told once")
	awaitListed(a.Env, cachev1alpha1.ReasonAutoscalingHeld)
}
