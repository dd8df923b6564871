package workload_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/robfig/cron/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"example.com/memcached-operator/internal/testing/testenv"
)

const (
	myCRD   = "apiVersion: demo.example.com/v1alpha1\nkind: MyCRD"
	nginx   = "apiVersion: operator.example.com/v1alpha1\nkind: NginxOperator"
	cronTab = "apiVersion: stable.example.com/v1\nkind: CronTab"
	tracker = "apiVersion: omyo.test.io/v1alpha1\nkind: OmyoTracker"
)

// submit is a dry run of kubectl create. The object is untyped, because types cannot hold every mistake.
func submit(t *testing.T, server *testenv.Env, manifest string) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(manifest), object))
	object.SetNamespace("default")
	return object, server.Client.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict"))
}

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("%s\nmetadata: {name: %s}\nspec: {%s}", kind, name, spec)
}

func TestValidation(t *testing.T) {
	t.Parallel()
	checkValidation(t, env)
}

// Older API servers estimate the cost of a CEL rule differently, and may refuse the whole CRD.
func TestValidationOnTheOldestKubernetes(t *testing.T) {
	t.Parallel()
	oldest, err := testenv.StartFrom("KUBEBUILDER_ASSETS_OLDEST", env.Client.Scheme(), config+"/crd/bases")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, oldest.Stop()) })
	checkValidation(t, oldest)
}

func checkValidation(t *testing.T, server *testenv.Env) {
	long := func(n int) string { return strings.Repeat("a", n) }
	for _, c := range []struct{ kind, name, spec, refusal string }{
		{myCRD, long(63), "replicas: 0", ""},
		{myCRD, "1.shop", "cache: {name: shared}", ""},
		{myCRD, long(49), "cache: {size: 256}", ""},
		{myCRD, long(64), "", "metadata.name must have at most 63"},
		{myCRD, long(50), "cache: {}", "because the cache is named after it"},
		{myCRD, "1.shop", "cache: {}", "because the cache is named after it"},
		{myCRD, "a", "replicas: -1", "spec.replicas"},
		{myCRD, "a", "replicas: 4294967297", "spec.replicas"},
		{myCRD, "a", "replicas: '2'", "spec.replicas"},
		{myCRD, "a", "image: 'nginx '", "spec.image"},
		{myCRD, "a", "image: " + long(513), "spec.image"},
		{myCRD, "a", "cache: {name: b, size: 2}", "spec.cache.size"},
		{myCRD, "a", "cache: {router: true, size: 64}", ""},
		{myCRD, "a", "cache: {router: true, size: 65}", "at most 64 with a router"},
		{myCRD, "a", "cache: {router: true, size: 2, copies: 2}", ""},
		{myCRD, "a", "cache: {router: true, copies: 2}", "a size of 2 or more"},
		{myCRD, "a", "cache: {size: 2, copies: 2}", "needs router"},
		{myCRD, "a", "cache: {name: b, router: true}", "spec.cache.router"},
		{myCRD, "a", "cache: {size: 0}", "spec.cache.size"},
		{myCRD, "a", "cache: {name: other/b}", "spec.cache.name"},
		{myCRD, "a", "cache: {name: ''}", "spec.cache.name"},
		{myCRD, "a", "replica: 2", `unknown field "spec.replica"`},

		{nginx, long(63), "port: 65535, replicas: 0, forceRedeploy: 'now: $(PORT)'", ""},
		{nginx, "a.b", "", "because a Service is named after it"},
		{nginx, "1a", "", "because a Service is named after it"},
		{nginx, long(64), "", "because a Service is named after it"},
		{nginx, "a", "port: 0", "spec.port"},
		{nginx, "a", "port: 65536", "spec.port"},
		{nginx, "a", "port: '80; root /'", "spec.port"},
		{nginx, "a", "replicas: -1", "spec.replicas"},

		{cronTab, long(52), "image: b, replicas: 10, cronSpec: '@hourly'", ""},
		{cronTab, "a", `image: b, cronSpec: " 0  9-17\t* JAN,jul mon-fri\n"`, ""},
		{cronTab, long(53), "image: b", "at most 52 characters"},
		{cronTab, "a", "", "spec.image"},
		{cronTab, "a", "image: ''", "spec.image"},
		{cronTab, "a", "image: b, replicas: 0", "spec.replicas"},
		{cronTab, "a", "image: b, replicas: 15", "spec.replicas"},
		{cronTab, "a", "image: b, cronSpec: ''", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '* * * *'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '0 * * * * *'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '* * * * /5'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '60 * * * *'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '0 24 * * *'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '0 0 0 * *'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '0 0 1 13 *'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '0 0 * * 7'", "Sunday is 0"},
		{cronTab, "a", "image: b, cronSpec: 'TZ=UTC'", "spec.cronSpec"},
		{cronTab, "a", "image: b, cronSpec: '@reboot'", "spec.cronSpec"},

		{tracker, long(253), "vmName: Büro 1, vmState: shut off", ""},
		{tracker, "a", "vmState: Running", "spec.vmName"},
		{tracker, "a", "vmName: '', vmState: Running", "spec.vmName"},
		{tracker, "a", `vmName: "a\nb", vmState: Running`, "spec.vmName"},
		{tracker, "a", "vmName: a", "spec.vmState"},
		{tracker, "a", "vmName: a, vmState: 'Running '", "spec.vmState"},
		{tracker, "a", "vmName: a, vmState: " + long(64), "spec.vmState"},
		{tracker, "a", "vmName: a, vmState: Running, hostNode: 'node 1'", "spec.hostNode"},
	} {
		text := manifest(c.kind, c.name, c.spec)
		if _, err := submit(t, server, text); c.refusal == "" {
			assert.NoError(t, err, text)
		} else {
			assert.ErrorContains(t, err, c.refusal, text)
		}
	}
}

func TestDefaults(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		myCRD + "\nmetadata: {name: a}":    "replicas: 1",
		nginx + "\nmetadata: {name: a}":    "{port: 80, replicas: 1}",
		manifest(cronTab, "a", "image: b"): "{cronSpec: 5 0 * * *, image: b, replicas: 1}",
	} {
		object, err := submit(t, env, text)
		require.NoError(t, err)
		spec, err := yaml.Marshal(object.Object["spec"])
		require.NoError(t, err)
		assert.YAMLEq(t, want, string(spec))
	}
}

func TestSamplesAreValid(t *testing.T) {
	t.Parallel()
	samples, err := filepath.Glob(config + "/samples/*_*.yaml")
	require.NoError(t, err)
	require.Len(t, samples, 4)
	for _, sample := range samples {
		text, err := os.ReadFile(sample)
		require.NoError(t, err)
		_, err = submit(t, env, string(text))
		assert.NoError(t, err, sample)
	}
}

// The CRD may let a bad schedule through to the controller, but must never refuse a good one.
func TestEveryScheduleThatKubernetesParsesIsAccepted(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	field := func(low, high int, names ...string) string {
		value := func(n int) string {
			if names != nil && random.IntN(3) == 0 {
				return pick(names[n-low], strings.ToUpper(names[n-low]))
			}
			return pick(strconv.Itoa(n), fmt.Sprintf("%02d", n))
		}
		terms := make([]string, 1+random.IntN(3))
		for i := range terms {
			a, b := low+random.IntN(high-low+1), low+random.IntN(high-low+1)
			terms[i] = pick("*", "?", value(a), value(min(a, b))+"-"+value(max(a, b))) + pick("", "", "/5", "/15")
		}
		return strings.Join(terms, ",")
	}
	for range 200 {
		schedule := strings.Join([]string{
			field(0, 59), field(0, 23), field(1, 31),
			field(1, 12, strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")...),
			field(0, 6, strings.Fields("sun mon tue wed thu fri sat")...),
		}, pick(" ", "  ", "\t"))
		_, err := cron.ParseStandard(schedule)
		require.NoError(t, err, schedule)
		_, err = submit(t, env, manifest(cronTab, "a", fmt.Sprintf("image: b, cronSpec: %q", schedule)))
		require.NoError(t, err, schedule)
	}
}
