package firstrun

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	docker = `[ "$1" != --version ] || { echo Docker version 28.2.2; exit; }` + "\n"
	podman = `[ "$1" != --version ] || { echo podman version 5.4.2; exit; }` + "\n"
	// running is an engine that has a node once kind has created one.
	running = `[ "$1" != inspect ] || { [ -e "$HOME/created" ] && echo true; }`
)

func withEngine(t *testing.T, name, version string) *machine {
	m := newMachine(t)
	m.install(name, version+running)
	m.built("kind", `case $1 in create) touch "$HOME/created";; get) echo node;; esac; echo "provider $KIND_EXPERIMENTAL_PROVIDER" >>"$HOME/calls"`)
	return m
}

func TestDemoGivesTheEnginesOwnErrorBeforeItCompiles(t *testing.T) {
	m := newMachine(t)
	m.install("docker", docker+"echo permission denied on docker.sock >&2; exit 1")
	m.install("podman", podman+"echo try podman machine start >&2; exit 125")

	for _, command := range []string{"make demo", "CLUSTER_PROVIDER=kind make demo"} {
		out := m.fail(command)
		assert.Contains(t, out, "docker is installed, but does not answer:\n  permission denied on docker.sock")
		assert.Contains(t, out, "podman is installed, but does not answer:\n  try podman machine start")
		assert.NotContains(t, out, "install it")
	}
	assert.False(t, m.compiled())
}

func TestDemoNamesWhatIsNotInstalled(t *testing.T) {
	m := newMachine(t)
	assert.Contains(t, m.fail("make demo"), "Docker or Podman is not on PATH")
	assert.False(t, m.compiled())

	require.NoError(t, os.Remove(m.path("path", "go")))
	assert.Contains(t, m.fail("make demo"), "Go is not on PATH")
	assert.Contains(t, m.fail("make test"), "Go is not on PATH")
}

func TestOldGoIsNamedBeforeAnythingIsFetched(t *testing.T) {
	m := withEngine(t, "docker", docker)
	m.install("apt-get", "")
	m.install("go", "echo invalid go version >&2; exit 1")

	for _, command := range []string{"make demo", "make test"} {
		assert.Regexp(t, `invalid go version\nInstall Go 1\.\d+\S* or later`, m.fail(command))
	}
	assert.NotRegexp(t, "(?m)^(kind|apt-get) ", m.calls())
}

func TestOperatorsImageIsMadeWithGoAlone(t *testing.T) {
	m := withEngine(t, "docker", docker)
	m.install("go", `[ "$1" != build ] || { mkdir -p "${5%/*}"; echo "for $GOOS" >"$5"; }`)

	m.run("hack/cluster/ctl up --minimal && hack/cluster/ctl load-operator operator")

	assert.Equal(t, "for linux", m.run("cat bin/linux/manager"))
	assert.Regexp(t, `(?s)hack/cluster/pack .* docker.io/library/operator:latest .*\nkind load image-archive `, m.calls())
	assert.NotContains(t, m.calls(), "docker build")
}

func TestDemosClusterIsKindsDefaultAndNeedsNoKubectl(t *testing.T) {
	m := withEngine(t, "docker", docker)

	m.run("hack/cluster/ctl up --minimal && hack/cluster/ctl kubectl get nodes")

	assert.Regexp(t, `kind create cluster --image docker.io/kindest/node:v[0-9.]+@sha256:[0-9a-f]{64} `, m.calls())
	assert.NotContains(t, m.calls(), "--config")
	assert.NotContains(t, m.calls(), "docker run")
	assert.Contains(t, m.calls(), "docker exec --interactive memcached-operator-control-plane kubectl --kubeconfig /etc/kubernetes/admin.conf get nodes")
}

func TestKindsServicesGetARouteOnlyOnRequestAndUntilTheClusterEnds(t *testing.T) {
	m := withEngine(t, "docker", docker+`case $* in *IPAddress*) echo 172.18.0.2; exit;; esac`+"\n")
	const routed = `hack/cluster/ctl run bash -c 'echo "$CLUSTER_ROUTED"'`
	m.run("hack/cluster/ctl up --minimal")
	m.install("ip", "exit 2")
	assert.Contains(t, m.fail("hack/cluster/ctl route"), "needs root")
	assert.Empty(t, m.run(routed))

	m.install("ip", "")
	m.run("hack/cluster/ctl route")
	assert.Equal(t, "true", m.run(routed))
	m.run("hack/cluster/ctl down")
	assert.Regexp(t, `(?s)ip route add 10.96.0.0/16 via 172.18.0.2\n.*ip route delete 10.96.0.0/16 via 172.18.0.2\n`, m.calls())
}

func TestKindsNodeIsFrozenByPausingItsContainer(t *testing.T) {
	m := withEngine(t, "docker", docker)

	m.run("hack/cluster/ctl up && hack/cluster/ctl node node1 freeze && hack/cluster/ctl node node2 thaw")

	assert.Regexp(t, `(?s)docker pause memcached-operator-worker\n.*docker unpause memcached-operator-worker2\n`, m.calls())
	assert.Contains(t, m.fail("hack/cluster/ctl node node1 cut"), "only the netns provider")
}

func TestRegistryHasANamedPortForEachCluster(t *testing.T) {
	start := func(variables string) (address, calls string) {
		m := withEngine(t, "docker", docker)
		return m.run("export " + variables + "; hack/cluster/ctl up && hack/cluster/ctl run printenv CLUSTER_REGISTRY"), m.calls()
	}

	one, calls := start("CLUSTER_NAME=one")
	require.Regexp(t, `^localhost:15\d\d\d$`, one)
	assert.Contains(t, calls, "--publish 127.0.0.1"+strings.TrimPrefix(one, "localhost")+":5000")
	assert.Contains(t, calls, "/etc/containerd/certs.d/"+one+"\n"+`[host."http://one-registry:5000"]`)
	other, _ := start("CLUSTER_NAME=other")
	assert.NotEqual(t, one, other)
	chosen, _ := start("CLUSTER_REGISTRY_PORT=5001")
	assert.Equal(t, "localhost:5001", chosen)
}

func TestPodmanUnderDockersNameIsTreatedAsPodman(t *testing.T) {
	m := withEngine(t, "podman", podman)
	m.install("docker", `exec podman "$@"`)

	m.run("hack/cluster/ctl up && hack/cluster/ctl run make docker-push IMG=localhost:1/image")

	assert.Contains(t, m.calls(), "provider podman")
	assert.Contains(t, m.calls(), "podman push --tls-verify=false localhost:1/image")
	assert.Equal(t, "podman push image", m.run("make --dry-run docker-push IMG=image | awk '{$1=$1; print}'"))
}

func TestToolsAreFoundBehindASymbolicLink(t *testing.T) {
	m := newMachine(t)
	for _, tool := range []string{"kind", "release", "scorecard-test"} {
		assert.Contains(t, m.run("make --dry-run bin/"+tool), tool)
	}
	assert.Contains(t, m.fail("make bin/unknown"), "No rule to make target")
}

func TestCheckoutWithASpaceInItsPathIsRefusedWithTheCause(t *testing.T) {
	assert.Contains(t, newMachine(t).fail(`cp -R ../real "../my code" && make -C "../my code" test`), "path has a space")
}

func TestDockerfilesNeedNoBuildx(t *testing.T) {
	// Only BuildKit has these, or sets the variable.
	buildKit := regexp.MustCompile(`--platform=\$\{?\w+\}?\s|RUN --|COPY --(chmod|link|parents)|<<`)
	var files []string
	for _, pattern := range []string{"*Dockerfile", "*/*Dockerfile", "*/*/*Dockerfile"} {
		found, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		files = append(files, found...)
	}
	require.NotEmpty(t, files)
	for _, file := range files {
		assert.Empty(t, buildKit.FindString(read(t, file)), file)
	}
}
