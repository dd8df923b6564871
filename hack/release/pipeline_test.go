package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// documentedPipeline returns the arguments of each make command in the manual's "In your own pipeline".
func documentedPipeline(c *checkout) [][]string {
	_, section, _ := strings.Cut(c.read("docs/releasing.md"), "\n## In your own pipeline\n")
	block := strings.Split(section, "```")
	require.Greater(c.t, len(block), 2)
	var commands [][]string
	for _, line := range regexp.MustCompile(`(?m)^make (.*)$`).FindAllStringSubmatch(block[1], -1) {
		commands = append(commands, strings.Fields(line[1]))
	}
	require.NotEmpty(c.t, commands)
	return commands
}

func TestOwnPipelineFeedsLatestAndKeepsEarlierVersions(t *testing.T) {
	t.Parallel()
	fresh := newCheckout(t)
	fresh.registry.pushOPM(t)
	fresh.commit()
	// As in CI, each run starts from a clone that knows nothing of the last.
	first, second := fresh.clone(t), fresh.clone(t)
	first.runPipeline("VERSION=0.3.0")
	assert.Equal(t, first.digest("-catalog:v0.3.0"), first.digest("-catalog:latest"))
	firstDigests := first.versionDigests("0.3.0")
	second.runPipeline("VERSION=0.4.0", onlyMain)

	offered := []string{"memcached-operator.v0.3.0", "memcached-operator.v0.4.0", "workload-operator.v0.3.0"}
	published := fresh.published()
	assert.ElementsMatch(t, offered, bundleNames(published))
	assert.Equal(t, []string{candidateChannel, stableChannel}, channelsOf(published, "memcached-operator.v0.3.0"))
	assert.Contains(t, fresh.labels(fresh.base()+":v0.4.0"), revisionLabel)

	t.Run("changes no tag when an older version is run again", func(t *testing.T) {
		fresh.clone(t).runPipeline("VERSION=0.3.0")
		assert.Equal(t, firstDigests, first.versionDigests("0.3.0"))
		assert.ElementsMatch(t, offered, bundleNames(fresh.published()))
	})

	t.Run("takes a default channel that only the published catalog has", func(t *testing.T) {
		fresh.clone(t).make("bundle", "VERSION=0.5.0", "CHANNELS=fast", "DEFAULT_CHANNEL=candidate", onlyMain)
	})

	t.Run("refuses other content under a version's tag", func(t *testing.T) {
		c := fresh.clone(t)
		c.refuses("with no build for linux/riscv64", "docker-buildx", "VERSION=0.3.0", "PLATFORMS=linux/riscv64")
		c.edit(managerFile, "replicas: 2", "replicas: 3")
		c.commit()
		for _, target := range []string{"docker-push", "docker-buildx", "workload-push"} {
			c.refuses(":v0.3.0 is published already, from the commit", target, "VERSION=0.3.0")
		}
		c.make("bundle", "bundle-build", "VERSION=0.3.0", onlyMain)
		c.refuses("-bundle:v0.3.0 is published already, with other manifests", "bundle-push", "VERSION=0.3.0", onlyMain)
		c.refuses("so it cannot hold a preview", "olm-deploy", "CATALOG_IMG="+c.base()+"-catalog:v0.3.0", onlyMain)
	})

	first.refuses("would lose what subscribers have now:\n  memcached-operator.v0.4.0", "catalog-push", "VERSION=0.3.0")
	fresh.refuses("would lose what subscribers have now", "release", "VERSION=0.5.0", onlyMain)
	second.make("catalog", "BUNDLE_IMG="+fresh.base()+"-unpushed:1", onlyMain)
	second.refuses("offers memcached-operator.v0.4.0, which no cluster could pull", "catalog-push", "VERSION=0.4.0")
}

func (c *checkout) runPipeline(variables ...string) {
	for _, args := range documentedPipeline(c) {
		c.make(append(args, variables...)...)
	}
}

func (c *checkout) versionDigests(version string) map[string]string {
	digests := map[string]string{}
	for _, suffix := range []string{"", "-workload", "-bundle", "-workload-bundle", "-catalog"} {
		digests[suffix] = c.digest(suffix + ":v" + version)
	}
	return digests
}

func TestOnlyATagThatNamesAVersionIsKept(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	for _, tag := range []string{"v1.2.3", "1.2.3", "v1.2.3-rc.1"} {
		c.registry.pushRandom(t, "team/other:"+tag)
		image := c.registry.host + "/team/other:" + tag
		c.refuses(image+" is published already", "docker-push", "IMG="+image)
		c.refuses(image+" is published already", "scorecard-push", "SCORECARD_IMG="+image)
	}
	c.refuses("is published already, with another catalog", "catalog-push", "CATALOG_IMG="+c.registry.host+"/team/other:1.2.3")

	c.registry.pushRandom(t, "team/operator:dev")
	before := c.digest(":dev")
	c.make("docker-build", "docker-push", "IMG="+c.base()+":dev")
	assert.NotEqual(t, before, c.digest(":dev"))
}

func TestARegistryThatDoesNotSayWhatItHasGetsNoPush(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) }))
	defer broken.Close()
	c.refuses("cannot tell whether", "docker-push", "IMG="+broken.Listener.Addr().String()+"/operator:v1.0.0")
}

func TestTheRegistrysCertificateIsCheckedUnlessThePushFlagsSayOtherwise(t *testing.T) {
	server := httptest.NewTLSServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	image := server.Listener.Addr().String() + "/operator:v1.0.0"
	t.Setenv("MANIFEST_PUSH_FLAGS", "")
	t.Setenv("PUSH_FLAGS", "")
	_, err := isTaken(t.Context(), image)
	require.ErrorContains(t, err, "certificate")

	t.Setenv("PUSH_FLAGS", "--quiet --tls-verify=false")
	taken, err := isTaken(t.Context(), image)
	require.NoError(t, err)
	assert.False(t, taken)
}
