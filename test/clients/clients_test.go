//go:build e2e

// Package clients runs real clients, as processes, against a real router and its members. `make test-clients` installs them.
package clients

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/secrets"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/secrettest"
	"example.com/memcached-operator/internal/testing/testenv"
)

const (
	examples = "../../examples/secure/"
	// cacheName is among the names of a made certificate, and this one resolves here.
	cacheName = "localhost"
)

var env *testenv.Env

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(cachev1alpha1.AddToScheme(scheme))
	testenv.Main(m, &env, scheme, "../../config/crd/bases/cache.example.com_memcacheds.yaml")
}

// run gives a program's standard output, and an error with the rest.
func run(t *testing.T, variables []string, command ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var stderr strings.Builder
	program := exec.CommandContext(ctx, command[0], command[1:]...)
	program.Env, program.Stderr = append(os.Environ(), variables...), &stderr
	out, err := program.Output()
	require.NoError(t, ctx.Err(), "%q hangs", command)
	if err != nil {
		return "", fmt.Errorf("%q: %w\n%s%s", command, err, out, &stderr)
	}
	return string(out), nil
}

func mustRun(t *testing.T, command ...string) string {
	out, err := run(t, nil, command...)
	require.NoError(t, err)
	return out
}

func filesOf(secret *corev1.Secret) map[string]string {
	files := map[string]string{}
	for key, value := range secret.Data {
		files[key] = string(value)
	}
	return files
}

// made is what the operator makes for `tls: {}` and `auth: {}`.
type made struct {
	cache      *cachev1alpha1.Memcached
	frontend   frontend.Config
	connection resource.Connection
}

func makeSecrets(t *testing.T) made {
	cache := &cachev1alpha1.Memcached{
		ObjectMeta: metav1.ObjectMeta{Namespace: env.Namespace(t), Name: cacheName},
		Spec:       cachev1alpha1.MemcachedSpec{TLS: &cachev1alpha1.TLS{}, Auth: &cachev1alpha1.Auth{}},
	}
	require.NoError(t, env.Client.Create(t.Context(), cache))
	objects, maker := owned.NewLiveWriter(env.Client, naming.Operator).For(cache, resource.Labels(cache)), &secrets.Maker{}
	_, err := maker.Certificate(t.Context(), objects, cache, time.Now())
	require.NoError(t, err)
	login, err := maker.Login(t.Context(), objects, cache, "")
	require.NoError(t, err)
	read := func(name string) map[string]string {
		var secret corev1.Secret
		require.NoError(t, env.Client.Get(t.Context(), client.ObjectKey{Namespace: cache.Namespace, Name: name}, &secret))
		return filesOf(&secret)
	}
	serving := read(cache.TLSSecretName())
	return made{
		cache,
		frontend.Config{TLSDir: secrettest.Mount(t, t.TempDir(), serving), AuthDir: secrettest.Mount(t, t.TempDir(), read(cache.AuthSecretName()))},
		resource.Connection{TLS: true, CA: serving["ca.crt"], Username: login.Username, Password: login.Password},
	}
}

func (m made) binding(server string) map[string]string {
	return filesOf(m.connection.AddTo(resource.Binding(m.cache, []string{server})))
}

// startSidecar runs the command of the manifest's sidecar, on a free port, and returns its address.
func startSidecar(t *testing.T, dir string, binding map[string]string) string {
	manifest, err := os.ReadFile(examples + "sidecar.yaml")
	require.NoError(t, err)
	var pod corev1.Pod
	require.NoError(t, yaml.UnmarshalStrict(manifest, &pod))
	pod.Namespace = "default"
	require.NoError(t, env.Client.Create(t.Context(), &pod, client.DryRunAll))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := listener.Addr().String()
	require.NoError(t, listener.Close())
	sidecar := pod.Spec.InitContainers[0]
	here := strings.NewReplacer(
		"11211", portOf(t, address), sidecar.VolumeMounts[0].MountPath, dir,
		"$("+sidecar.Env[0].Name+")", binding[sidecar.Env[0].ValueFrom.SecretKeyRef.Key],
	)
	program := exec.CommandContext(t.Context(), sidecar.Command[0])
	for _, arg := range sidecar.Command[1:] {
		program.Args = append(program.Args, here.Replace(arg))
	}
	require.NoError(t, program.Start())
	t.Cleanup(func() { _ = program.Wait() })
	await.Condition(t, "the sidecar to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return address
}

func portOf(t *testing.T, address string) string {
	_, port, err := net.SplitHostPort(address)
	require.NoError(t, err)
	return port
}

func TestExamplesUseTLSAndAPasswordTogether(t *testing.T) {
	const spymemcached = "/usr/share/java/spymemcached.jar"
	built := t.TempDir()
	mustRun(t, "go", "build", "-o", filepath.Join(built, "go"), examples+"go")
	mustRun(t, "javac", "-d", built, "-cp", spymemcached, examples+"Client.java")
	require.Regexp(t, `^5\.`, mustRun(t, "ruby", "-rdalli", "-e", "puts Dalli::VERSION"))

	ours, members := makeSecrets(t), cachetest.Start(t, 2, cachetest.Options{EncryptRequests: true})
	secured, open := members.StartRouter(router.Config{Frontend: ours.frontend}), members.StartRouter(router.Config{})
	right := ours.binding(cacheName + ":" + portOf(t, secured.Address))
	with := func(key, value string) map[string]string {
		binding := maps.Clone(right)
		binding[key] = value
		return binding
	}
	bindings := map[string]map[string]string{
		"right":          right,
		"wrong-password": with("password", "wrong"),
		"another-ca":     with("ca.crt", makeSecrets(t).connection.CA),
		"another-name":   ours.binding(secured.Address),
	}

	for language, command := range map[string][]string{
		"go":     {filepath.Join(built, "go")},
		"python": {"/usr/bin/python3", examples + "client.py"},
		"ruby":   {"ruby", examples + "client.rb"},
		"java":   {"java", "-cp", built + ":" + spymemcached, "Client"},
		"php":    {"php", examples + "client.php"},
	} {
		for name, binding := range bindings {
			t.Run(language+"/"+name, func(t *testing.T) {
				t.Parallel()
				dir, key := secrettest.Mount(t, t.TempDir(), binding), language+"-"+name
				variables := []string{"MEMCACHED_BINDING=" + dir}
				if language == "java" || language == "php" {
					variables = append(variables, "MEMCACHED_SIDECAR="+startSidecar(t, dir, binding))
				}

				out, err := run(t, variables, slices.Concat(command, []string{key, "value"})...)

				stored := open.Client().Ask("mg " + key)
				if name != "right" {
					assert.Error(t, err)
					assert.Equal(t, "EN", stored)
					return
				}
				require.NoError(t, err)
				assert.Equal(t, "value\n", out)
				assert.Equal(t, "HD", strings.TrimSpace(stored))
				assert.Equal(t, "EN", open.Client().Ask("mg login"), "the password is not stored")
			})
		}
	}
}

func TestAClientMadeForElastiCacheDiscoversTheRouter(t *testing.T) {
	r := cachetest.Start(t, 2, cachetest.Options{}).StartRouter(router.Config{ServiceHost: cacheName})

	out := mustRun(t, "node", "elasticache/main.js", r.Address, "key", "value")

	assert.Equal(t, cacheName+":"+portOf(t, r.Address)+"\nvalue\n", out)
	assert.Equal(t, "value", r.Client().Get("key"))
}
