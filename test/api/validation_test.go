// Package api tests the CRD's own validation, on the newest and the oldest supported API server.
package api

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/testing/testenv"
)

const crdPath = "../../config/crd/bases/cache.example.com_memcacheds.yaml"

var (
	env    *testenv.Env
	scheme = runtime.NewScheme()
)

func TestMain(m *testing.M) {
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(cachev1alpha1.AddToScheme(scheme))
	testenv.Main(m, &env, scheme, crdPath)
}

// submit sends a manifest as a user wrote it, and returns what the server would store.
func submit(t *testing.T, e *testenv.Env, name, spec string) (*cachev1alpha1.Memcached, error) {
	t.Helper()
	manifest := fmt.Sprintf("{apiVersion: cache.example.com/v1alpha1, kind: Memcached, metadata: {namespace: default, name: %q}, spec: {%s}}", name, spec)
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(manifest), object))
	if err := e.Client.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict")); err != nil {
		return nil, err
	}
	text, err := object.MarshalJSON()
	require.NoError(t, err)
	cache := &cachev1alpha1.Memcached{}
	require.NoError(t, json.Unmarshal(text, cache), "the server accepts what the operator cannot read")
	return cache, nil
}

var accepted = []string{
	"", "size: 3, containerPort: 11211", "size: 0", "size: 256",
	"memory: 2Mi", "memory: 67108864", "memory: 0.5Gi", "memory: 100M", "memory: 8Gi, maxItemSize: 1Gi",
	"maxItemSize: 512Ki", "maxItemSize: 1.5Mi", "maxItemSize: 2097152", "maxItemSize: 32Mi",
	"maxConnections: 1, threads: 1", "maxConnections: 1, threads: 256",
	"resources: {limits: {memory: 128Mi, cpu: 1}, requests: {memory: 0.125Gi, cpu: 1000m}}",
	"memory: 8Gi, resources: {limits: {memory: 9830Mi}}",
	"extraArgs: []", "extraArgs: [-v]", `extraArgs: [-R, "50", -b1024, "-f 1.1", --slab-min-size=64]`,
	`extraArgs: ["-o modern", "--extended=track_sizes,hashpower=20", -o, "hot_lru_pct=40,warm_lru_pct=40"]`,
	"extstore: {size: 1Gi}, maxItemSize: 32Mi, extraArgs: [-o, ext_item_size=1024]", "extstore: {size: 1Gi}, memory: 2Mi",
	"podLabels: {app.kubernetes.io/part-of: shop, a: ''}, podAnnotations: {example.com/x: 'any text'}",
	"warmHandover: {enabled: true}, tls: {secretName: a}, auth: {secretName: b}, monitoring: {enabled: true}",
	"service: {ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv6, IPv4]}", "service: {type: LoadBalancer, loadBalancerSourceRanges: [203.0.113.0/24]}",
	`extraArgs: ["-o modern,track_sizes\n"]`, `extraArgs: ["  -R   50\t-v\r\n", "", "-o  slab_automove,idle_timeout=0"]`,
	"warmHandover: {enabled: true}, extraArgs: [-o, idle_timeout=0]",
	"extstore: {size: 100Gi}, extraArgs: [-o ext_recache_rate=0, -o ext_max_sleep=10000, -o slab_automove_freeratio=0.10]",
	"extstore: {size: 4Ti}", "extstore: {size: 15Ti}", `resources: {limits: {cpu: "0.5"}}`,
	"commonLabels: {team: shop}, commonAnnotations: {a: b}, initContainers: [{name: prepare, image: busybox}], networkPolicy: {mesh: Linkerd}",
	"auth: {secretName: a, username: app, passwordKey: memcached-password, allowAnonymous: true}",
	"tls: {}, auth: {}",
	"tls: {clientCASecretName: a, allowPlaintext: true}, auth: {username: shop}",
	"clientNamespaces: [shop, billing-2]", "clientNamespaces: ['*']",
	"router: {enabled: true}", "size: 0, router: {enabled: false}", "size: 64, router: {enabled: true}, warmHandover: {enabled: true, lingerSeconds: 5}",
	"router: {enabled: true, replicas: 3, scaleInPolicy: Evict, resources: {limits: {memory: 256Mi}}, disruptionBudget: {maxUnavailable: 2}}",
	"size: 2, router: {enabled: true, copies: 2, failoverAfterSeconds: 60}",
	"size: 2, router: {enabled: true}, autoscaling: {maxSize: 2}", "warmHandover: {enabled: true}, autoscaling: {maxMemory: 67108864}, resources: {limits: {cpu: 1}}",
}

type refusal struct{ spec, field, cause string }

var refused = []refusal{
	{"size: -1", "spec.size", "greater than or equal to 0"},
	{"size: 257", "spec.size", "less than or equal to 256"},
	{"replicas: 3", "spec.replicas", "unknown field"},
	{"clientNamespaces: []", "spec.clientNamespaces", "at least 1"},
	{"clientNamespaces: [shop, 'team-*']", "spec.clientNamespaces[1]", "the name of a namespace"},
	{"clientNamespaces: [shop], networkPolicy: {}", "spec.clientNamespaces", "cannot be combined with spec.networkPolicy"},
	{"containerPort: 80", "spec.containerPort", "1024"},
	{"containerPort: 9150", "spec.containerPort", "taken by metrics"},
	{"memory: 64", "spec.memory", "write mebibytes as 64Mi"},
	{"memory: '64'", "spec.memory", "write mebibytes as 64Mi"},
	{"memory: 512m", "spec.memory", "write mebibytes as 64Mi"},
	{"memory: 64MB", "spec.memory", "write mebibytes as 64Mi"},
	{"memory: -1Gi", "spec.memory", "from 2Mi to 4Ti"},
	{"memory: 5Ti", "spec.memory", "from 2Mi to 4Ti"},
	{"maxItemSize: 1M", "spec.maxItemSize", "multiple of 512Ki"},
	{"maxItemSize: 2m", "spec.maxItemSize", "multiple of 512Ki"},
	{"maxItemSize: 64Ki", "spec.maxItemSize", "multiple of 512Ki"},
	{"memory: 8Gi, maxItemSize: 2Gi", "spec.maxItemSize", "to 1Gi"},
	{"maxItemSize: 33Mi", "spec.maxItemSize", "half of spec.memory"},
	{"threads: 0", "spec.threads", "greater than or equal to 1"},
	{"maxConnections: 0", "spec.maxConnections", "greater than or equal to 1"},
	{"resources: {limits: {memory: 64Mi}}", "spec.resources.limits", "OOM-killed"},
	{"memory: 1Gi, resources: {limits: {memory: 1100Mi}}", "spec.resources.limits", "at least 1136Mi"},
	{"resources: {requests: {memory: 512m}}", "spec.resources", "write mebibytes"},
	{"resources: {requests: {cpu: 2}, limits: {cpu: 500m}}", "spec.resources", "above its limit"},
	{"relayResources: {limits: {memory: 128}}", "spec.relayResources", "write mebibytes"},
	{"extraArgs: [-m, '128']", "spec.extraArgs[0]", "spec.memory"},
	{"extraArgs: [-v, --conn-limit=5]", "spec.extraArgs[1]", "maxConnections"},
	{"extraArgs: ['-v -I 2m']", "spec.extraArgs[0]", "maxItemSize"},
	{"extraArgs: [-S]", "spec.extraArgs[0]", "spec.auth"},
	{"extraArgs: [-U, '11211']", "spec.extraArgs[0]", "where memcached listens"},
	{"extraArgs: [--listen=0.0.0.0:1]", "spec.extraArgs[0]", "where memcached listens"},
	{"extraArgs: [-vm128]", "spec.extraArgs", `"-vm128" is not accepted`},
	{"extraArgs: [--mem=128]", "spec.extraArgs", `"--mem=128" is not accepted`},
	{"extraArgs: [-v, -h, -A]", "spec.extraArgs", `"-h" is not accepted`},
	{"extraArgs: [-R]", "spec.extraArgs", `"-R" is not accepted`},
	{"extraArgs: [-R, '0']", "spec.extraArgs", `"-R 0" is not accepted`},
	{"extraArgs: [-f, '1']", "spec.extraArgs", `"-f 1" is not accepted`},
	{"extraArgs: [-o, 'modern,slab_chunk_max=32,track_sizes']", "spec.extraArgs", `"slab_chunk_max=32" is not accepted`},
	{"extraArgs: ['$(HOME)']", "spec.extraArgs", `"$(HOME)" is not accepted`},
	{`extraArgs: ["-v\n-m 128"]`, "spec.extraArgs[0]", "spec.memory"},
	{`extraArgs: ["-v\n-X"], warmHandover: {enabled: true}`, "spec.extraArgs", "key dumps"},
	{"memory: 2048", "spec.memory", "write mebibytes as 64Mi"},
	{"memory: 1GB, resources: {limits: {memory: 2Gi}}", "spec.memory", "gibibytes as 1Gi"},
	{"maxItemSize: 1MB, extstore: {size: 1Gi}", "spec.maxItemSize", "write mebibytes as 2Mi"},
	{"resources: {limits: {memory: 512}}", "spec.resources", "write mebibytes"},
	{"commonLabels: {app.kubernetes.io/instance: x}", "spec.commonLabels", "select the pods"},
	{"initContainers: [{name: memcached}]", "spec.initContainers", "taken by the operator"},
	{"auth: {secretName: a, passwordKey: ../token}", "spec.auth.passwordKey", "should match"},
	{"service: {loadBalancerSourceRanges: [203.0.113.0/24]}", "spec.service.loadBalancerSourceRanges", "needs type: LoadBalancer"},
	{"extraArgs: [-o, ext_item_size=1024]", "spec.extraArgs", "need spec.extstore"},
	{"extraArgs: [-X], warmHandover: {enabled: true}", "spec.extraArgs", "key dumps"},
	{"extstore: {size: 10}", "spec.extstore.size", "with its unit"},
	{"extstore: {size: 1Gi}, memory: 1Gi, maxItemSize: 64Mi", "spec.maxItemSize", "at most 32Mi"},
	{"extstore: {size: 1Gi}, warmHandover: {enabled: true}", "spec.extstore", "cannot be combined"},
	{"image: 'memcached: 1.6'", "spec.image", "no spaces"},
	{"podLabels: {app.kubernetes.io/name: x}", "spec.podLabels", "select the pods"},
	{"podLabels: {'a b': x}", "spec.podLabels", "a key must be"},
	{"podLabels: {a: 'b c'}", "spec.podLabels.a", "should match"},
	{"podAnnotations: {cache.example.com/template: x}", "spec.podAnnotations", "operator's own"},
	{"podSecurityContext: {runAsUser: 0}", "spec.podSecurityContext", "refuses to run as root"},
	{"extraContainers: [{name: relay}]", "spec.extraContainers", "taken by the operator"},
	{"extraVolumes: [{name: memcached-tls}]", "spec.extraVolumes", "taken by the operator"},
	{"tls: {certificateKey: cert}", "spec.tls.secretName", "is needed with certificateKey"},
	{"auth: {passwordKey: secret}", "spec.auth.secretName", "is needed with usernameKey or passwordKey"},
	{"service: {ipFamilies: [IPv4, IPv6]}", "spec.service.ipFamilies", "need ipFamilyPolicy"},
	{"router: {}", "spec.router.enabled", "Required"},
	{"router: {enabled: true}, size: 65", "spec.size", "at most 64 with spec.router"},
	{"router: {enabled: true, copies: 2}", "spec.size", "2 or more with spec.router.copies 2"},
	{"router: {enabled: true, copies: 2}, autoscaling: {maxSize: 4}", "spec.size", "2 or more with spec.router.copies 2"},
	{"router: {enabled: true, copies: 3}, size: 3", "spec.router.copies", "less than or equal to 2"},
	{"router: {enabled: true, failoverAfterSeconds: 2}", "spec.router.failoverAfterSeconds", "greater than or equal to 3"},
	{"router: {enabled: true, replicas: 0}", "spec.router.replicas", "greater than or equal to 1"},
	{"router: {enabled: true, resources: {limits: {memory: 128}}}", "spec.router.resources", "write mebibytes"},
	{"router: {enabled: true}, warmHandover: {enabled: false}", "spec.warmHandover", "cannot be off with spec.router"},
	{"router: {enabled: true}, extstore: {size: 1Gi}", "spec.extstore", "does not move a disk tier"},
	{"router: {enabled: true}, warmHandover: {enabled: true}, extstore: {size: 1Gi}", "spec.extstore", "cannot be combined"},
	{"router: {enabled: true}, extraArgs: [-F]", "spec.extraArgs", "spec.router needs both protocols"},
	{"router: {enabled: true}, autoscaling: {}", "spec.autoscaling", "exactly one ceiling"},
	{"autoscaling: {maxSize: 2, maxMemory: 1Gi}", "spec.autoscaling", "exactly one ceiling"},
	{"autoscaling: {maxSize: 4}", "spec.autoscaling.maxSize", "needs spec.router"},
	{"router: {enabled: true}, size: 3, autoscaling: {maxSize: 2}", "spec.autoscaling.maxSize", "at least spec.size"},
	{"autoscaling: {maxMemory: 1Gi}", "spec.autoscaling.maxMemory", "each step would empty the cache"},
	{"router: {enabled: true}, autoscaling: {maxMemory: 1Gi}", "spec.autoscaling.maxMemory", "use maxSize"},
	{"warmHandover: {enabled: true}, autoscaling: {maxMemory: 32Mi}", "spec.autoscaling.maxMemory", "at least spec.memory"},
	{"warmHandover: {enabled: true}, autoscaling: {maxMemory: 512}", "spec.autoscaling.maxMemory", "with its unit"},
	{"warmHandover: {enabled: true}, autoscaling: {maxMemory: 1GB}", "spec.autoscaling.maxMemory", "with its unit"},
	{"warmHandover: {enabled: true}, autoscaling: {maxMemory: 1Gi}, resources: {requests: {memory: 1Gi}}", "spec.autoscaling.maxMemory", "derived from the chosen memory"},
	// One stored value that Go cannot decode would stop the operator for every cache.
	{"extraVolumes: [{name: a, emptyDir: {sizeLimit: '1e1.5'}}]", "sizeLimit", "should match"},
	{"extraContainers: [{name: a, livenessProbe: {tcpSocket: {port: 99999999999}}}]", "port", "less than or equal"},
}

// The scale subresource repeats an error of size, under a path that begins with a dot.
var fieldError = regexp.MustCompile(`[[ ]spec[^ ]*: (Invalid|Required|Unsupported) value`)

func checkValidation(t *testing.T, e *testenv.Env) {
	t.Helper()
	for _, spec := range slices.Concat(accepted, acceptedServices) {
		_, err := submit(t, e, "a", spec)
		assert.NoError(t, err, spec)
	}
	for _, bad := range slices.Concat(refused, refusedServices, refusedLimits, refusedFlags) {
		_, err := submit(t, e, "a", bad.spec)
		if assert.Error(t, err, bad.spec) {
			assert.Contains(t, err.Error(), bad.field, bad.spec)
			assert.Contains(t, err.Error(), bad.cause, bad.spec)
			assert.LessOrEqual(t, len(fieldError.FindAllString(err.Error(), -1)), 1, "one mistake gives one message: %s: %v", bad.spec, err)
		}
	}
	for name, ok := range map[string]bool{strings.Repeat("a", 55): true, "a-0": true, strings.Repeat("a", 56): false, "1a": false, "a.b": false} {
		if _, err := submit(t, e, name, ""); ok {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, "metadata.name must start with a letter", name)
		}
	}
}

func TestBadInputIsRefusedWithFieldAndCause(t *testing.T) { checkValidation(t, env) }

func TestValidationIsTheSameOnTheOldestKubernetes(t *testing.T) {
	oldest, err := testenv.StartFrom("KUBEBUILDER_ASSETS_OLDEST", scheme, crdPath)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, oldest.Stop()) })
	checkValidation(t, oldest)
	checkMinimums(t, oldest)
	checkServiceChanges(t, oldest)
	checkStoredMistakes(t, oldest)
	checkPolicy(t, oldest)
}

func TestAbsentSpecGetsTheDefaults(t *testing.T) {
	cache := &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "bare"}}
	require.NoError(t, env.Client.Create(t.Context(), cache, client.DryRunAll))
	spec, err := json.Marshal(cache.Spec)
	require.NoError(t, err)
	// A new default would appear in every stored resource. If it shapes the pods, it restarts them all.
	assert.JSONEq(t, `{"size": 1, "containerPort": 11211, "memory": "64Mi", "maxConnections": 1024, "threads": 4, "maxItemSize": "1Mi",
		"minReadySeconds": 60, "resizePolicy": "Flush", "updatePolicy": "Manual", "disruptionBudget": {"enabled": true, "stuckAfterSeconds": 600}}`, string(spec))
}

func TestPortCannotChange(t *testing.T) {
	cache := &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Namespace: env.Namespace(t), Name: "port"}}
	cache.Spec.ContainerPort = 11300
	require.NoError(t, env.Client.Create(t.Context(), cache))
	for _, port := range []int32{11301, 0} {
		cache.Spec.ContainerPort = port
		require.ErrorContains(t, env.Client.Update(t.Context(), cache), "cannot change after creation")
	}
}

func TestRouterCanBeTurnedOnAndOff(t *testing.T) {
	cache := &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Namespace: env.Namespace(t), Name: "a"}}
	require.NoError(t, env.Client.Create(t.Context(), cache))
	for i, router := range []*cachev1alpha1.Router{{Enabled: true}, {}, {Enabled: true}, nil} {
		cache.Spec.Router = router
		assert.NoError(t, env.Client.Update(t.Context(), cache), i)
	}
}

func TestScalingARoutedCacheKeepsToItsRange(t *testing.T) {
	cache := &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Namespace: env.Namespace(t), Name: "routed"}}
	cache.Spec.Router = &cachev1alpha1.Router{Enabled: true}
	require.NoError(t, env.Client.Create(t.Context(), cache))
	scale := func(size int32) error {
		return env.Client.SubResource("scale").Update(t.Context(), cache, client.WithSubResourceBody(&autoscalingv1.Scale{
			ObjectMeta: metav1.ObjectMeta{Namespace: cache.Namespace, Name: cache.Name}, Spec: autoscalingv1.ScaleSpec{Replicas: size},
		}))
	}
	assert.NoError(t, scale(64))
	assert.NoError(t, scale(0))
	assert.ErrorContains(t, scale(65), "at most 64 with spec.router")
}

func TestCRDFitsAClientSideApply(t *testing.T) {
	text, err := os.ReadFile(crdPath)
	require.NoError(t, err)
	text, err = yaml.YAMLToJSON(text)
	require.NoError(t, err)
	assert.Less(t, len(text), 255<<10, "kubectl apply keeps the CRD in an annotation of at most 256 KiB")
}
