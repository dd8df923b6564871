package api

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/testing/testenv"
)

// Parts of the policy's messages.
const (
	admitted      = ""
	tooMany       = "size and autoscaling.maxSize may be at most 4 "
	tooManyRouter = "router.replicas may be at most 4 "
	tooLarge      = "memory and autoscaling.maxMemory may be at most 1Gi "
	tooGreedy     = "resources of a container may be at most twice 1Gi "
	needsLogin    = "must require a login"
	badLimits     = "mend this namespace's annotations"
)

const (
	cacheKind = "apiVersion: cache.example.com/v1alpha1, kind: Memcached"
	appKind   = "apiVersion: demo.example.com/v1alpha1, kind: MyCRD"
)

// A tenant is a namespace under examples/admin/policy.yaml.
type tenant struct {
	*testing.T
	client    client.Client
	namespace string
}

func parse(t *testing.T, manifest string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(manifest), object))
	return object
}

func (n tenant) object(kind, name, spec string) *unstructured.Unstructured {
	return parse(n.T, fmt.Sprintf("{%s, metadata: {namespace: %s, name: %s}, spec: {%s}}", kind, n.namespace, name, spec))
}

func (n tenant) try(kind, spec string) error {
	return n.client.Create(n.Context(), n.object(kind, "new", spec), client.DryRunAll, client.FieldValidation("Strict"))
}

func (n tenant) tryPatch(object client.Object, patch string) error {
	merge, err := yaml.YAMLToJSON([]byte("{" + patch + "}"))
	require.NoError(n, err)
	return n.client.Patch(n.Context(), object.DeepCopyObject().(client.Object), client.RawPatch(types.MergePatchType, merge), client.DryRunAll)
}

func (n tenant) tryScale(name string, size int32) error {
	meta := metav1.ObjectMeta{Namespace: n.namespace, Name: name}
	scale := &autoscalingv1.Scale{ObjectMeta: meta, Spec: autoscalingv1.ScaleSpec{Replicas: size}}
	return n.client.SubResource("scale").Update(n.Context(), &cachev1alpha1.Memcached{ObjectMeta: meta}, client.WithSubResourceBody(scale), client.DryRunAll)
}

// limit returns when the policy refuses an oversized, open cache with the given words.
func (n tenant) limit(annotations, refusal string) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: n.namespace}}
	patch, err := yaml.YAMLToJSON([]byte("{metadata: {annotations: {" + annotations + "}}}"))
	require.NoError(n, err)
	require.NoError(n, n.client.Patch(n.Context(), namespace, client.RawPatch(types.MergePatchType, patch)))
	require.EventuallyWithT(n, func(c *assert.CollectT) {
		assert.ErrorContains(c, n.try(cacheKind, "size: 9"), refusal)
	}, testenv.Timeout, testenv.Tick)
}

func (n tenant) expect(refusal string, err error, what string) {
	n.Helper()
	if refusal == admitted {
		assert.NoError(n, err, what)
	} else {
		assert.ErrorContains(n, err, refusal, what)
	}
}

func TestTheAdminsPolicy(t *testing.T) { checkPolicy(t, env) }

func checkPolicy(t *testing.T, e *testenv.Env) {
	_, err := envtest.InstallCRDs(e.Config, envtest.CRDInstallOptions{
		Paths: []string{"../../workload-operator/config/crd/bases/demo.example.com_mycrds.yaml"}, ErrorIfPathMissing: true, MaxTime: testenv.Timeout,
	})
	require.NoError(t, err)
	manifests, err := os.ReadFile("../../examples/admin/policy.yaml")
	require.NoError(t, err)
	for manifest := range strings.SplitSeq(string(manifests), "\n---\n") {
		object := parse(t, manifest)
		require.NoError(t, e.Client.Create(t.Context(), object, client.FieldValidation("Strict")))
	}
	const caps = "cache.example.com/max-size: '4', cache.example.com/max-memory: 1Gi"
	const routed, warm = "router: {enabled: true}, ", "warmHandover: {enabled: true}, "
	newTenant := func(t *testing.T) tenant { return tenant{t, e.Client, e.Namespace(t)} }

	t.Run("caps a new cache", func(t *testing.T) {
		n := newTenant(t)
		n.limit(caps, tooMany)
		for spec, refusal := range map[string]string{
			"":                                        admitted,
			"size: 4, memory: 1024Mi":                 admitted,
			"size: 5":                                 tooMany,
			"memory: 1025Mi":                          tooLarge,
			"memory: 2147483648":                      tooLarge,
			routed + "autoscaling: {maxSize: 4}":      admitted,
			routed + "autoscaling: {maxSize: 5}":      tooMany,
			warm + "autoscaling: {maxMemory: 1Gi}":    admitted,
			warm + "autoscaling: {maxMemory: 2Gi}":    tooLarge,
			"router: {enabled: true, replicas: 5}":    tooManyRouter,
			"resources: {limits: {memory: 2Gi}}":      admitted,
			"resources: {limits: {memory: 3Gi}}":      tooGreedy,
			"resources: {requests: {memory: 3Gi}}":    tooGreedy,
			"relayResources: {limits: {memory: 3Gi}}": tooGreedy,
			"router: {enabled: true, resources: {requests: {memory: 3Gi}}}":              tooGreedy,
			"monitoring: {enabled: true, resources: {limits: {memory: 3Gi}}}":            tooGreedy,
			"extraContainers: [{name: a, image: a}]":                                     admitted,
			"extraContainers: [{name: a, image: a, resources: {limits: {memory: 3Gi}}}]": tooGreedy,
			"initContainers: [{name: a, image: a, resources: {limits: {memory: 3Gi}}}]":  tooGreedy,
		} {
			n.expect(refusal, n.try(cacheKind, spec), spec)
		}
		n.expect(admitted, n.try(appKind, "cache: {size: 4, router: true}"), "a MyCRD within the limit")
		n.expect(tooMany, n.try(appKind, "cache: {size: 5}"), "a MyCRD over it")
		n.expect(admitted, newTenant(t).try(cacheKind, "size: 64, memory: 1Ti"), "a namespace with no limits")
	})

	t.Run("caps scaling", func(t *testing.T) {
		n := newTenant(t)
		n.limit(caps+", cache.example.com/require-login: 'true'", tooMany)
		require.NoError(t, e.Client.Create(t.Context(), n.object(cacheKind, "cache", "size: 0, auth: {}")))
		for size, refusal := range map[int32]string{0: admitted, 4: admitted, 5: tooMany} {
			n.expect(refusal, n.tryScale("cache", size), fmt.Sprint(size))
		}
	})

	t.Run("requires a login", func(t *testing.T) {
		n := newTenant(t)
		n.limit("cache.example.com/require-login: 'true'", needsLogin)
		for spec, refusal := range map[string]string{
			"auth: {}":                     admitted,
			"auth: {allowAnonymous: true}": needsLogin,
			"tls: {}":                      needsLogin,
			"tls: {secretName: a, clientCASecretName: b}":                       admitted,
			"tls: {secretName: a, clientCASecretName: b, allowPlaintext: true}": needsLogin,
		} {
			n.expect(refusal, n.try(cacheKind, spec), spec)
		}
		cache, app := n.object(cacheKind, "cache", "auth: {}"), n.object(appKind, "app", "cache: {name: cache}")
		require.NoError(t, e.Client.Create(t.Context(), cache))
		require.NoError(t, e.Client.Create(t.Context(), app))
		n.expect(needsLogin, n.tryPatch(cache, "spec: {auth: null}"), "removing the login")
		n.expect(needsLogin, n.tryPatch(app, "spec: {cache: {name: null, size: 1}}"), "a MyCRD that turns to a cache of its own")
		n.expect(admitted, n.try(appKind, ""), "a MyCRD with no cache")
	})

	t.Run("lets an older cache do all but go further", func(t *testing.T) {
		n := newTenant(t)
		cache := n.object(cacheKind, "old", "size: 8, memory: 2Gi, resources: {limits: {memory: 4Gi}}")
		require.NoError(t, e.Client.Create(t.Context(), cache))
		n.limit(caps+", cache.example.com/require-login: 'true'", tooMany)
		for spec, refusal := range map[string]string{
			"threads: 2":                         admitted,
			"size: 6, memory: 1500Mi":            admitted,
			"auth: {allowAnonymous: true}":       admitted,
			"size: 9":                            tooMany,
			"memory: 3Gi":                        tooLarge,
			"resources: {limits: {memory: 5Gi}}": tooGreedy,
		} {
			n.expect(refusal, n.tryPatch(cache, "spec: {"+spec+"}"), spec)
		}
		n.expect(admitted, n.tryScale("old", 7), "scaling in")
		n.expect(tooMany, n.tryScale("old", 9), "scaling out")
	})

	t.Run("refuses under limits that it cannot read", func(t *testing.T) {
		for _, annotation := range []string{"max-size: many", "max-memory: 1GB", "require-login: 'yes'"} {
			n := newTenant(t)
			cache := n.object(cacheKind, "cache", "")
			require.NoError(t, e.Client.Create(t.Context(), cache))
			n.limit("cache.example.com/"+annotation, badLimits)
			n.expect(admitted, n.tryPatch(cache, "metadata: {labels: {a: b}}"), "a change outside the spec")
		}
	})
}
