package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/operator-registry/pkg/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	managerFile = "config/manager/manager.yaml"
	withPlugin  = "PLUGIN_PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH
)

// The subtests share one release of 0.1.0, because it takes a while. Those that publish come last.
func TestRelease(t *testing.T) {
	t.Parallel()
	released := newCheckout(t)
	released.registry.pushOPM(t)
	commit := released.commit()
	log := released.make("release", "VERSION=0.1.0", withPlugin)

	t.Run("names the commit and the source in every image", func(t *testing.T) {
		assert.NotContains(t, log, "uncommitted")
		images := strings.Fields(released.read(imageList))
		require.Len(t, images, 6, "two operators, their bundles, the scorecard test and the catalog")
		for _, image := range images {
			assert.Subset(t, released.labels(image), map[string]string{
				"org.opencontainers.image.revision": commit, "org.opencontainers.image.source": committedPublisher(t).URL,
			}, image)
		}
	})

	t.Run("warns while the publisher is a placeholder", func(t *testing.T) {
		assert.Equal(t, len(committedPublisher(t).placeholders()) > 0, strings.Contains(log, "warning: "+publisherPath))
	})

	t.Run("publishes a chart that Helm installs with the bundle's images", func(t *testing.T) {
		manifests := mustRun(t, t.TempDir(), "helm", "template", "operator", "oci://"+released.base()+"-chart", "--version", "0.1.0",
			"--plain-http", "--kube-version", "1.30.0")
		assert.Contains(t, manifests, "kind: CustomResourceDefinition")
		assert.Contains(t, manifests, released.base()+":v0.1.0@"+released.digest(":v0.1.0"))
		assert.Contains(t, manifests, "docker.io/library/memcached@sha256:")
		assert.Equal(t, released.base()+"-chart@"+released.digest("-chart:0.1.0")+"\n", released.read(chartList))
	})

	t.Run("leaves the plugin's archive, and a Krew manifest that names it", func(t *testing.T) {
		archive, manifest := "kubectl-memcached_v0.1.0_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz", released.read("dist/memcached.yaml")
		assert.Contains(t, manifest, fmt.Sprintf("uri: %s/releases/download/v0.1.0/%s\n    sha256: \"%x\"\n",
			committedPublisher(t).URL, archive, sha256.Sum256([]byte(released.read("dist/"+archive)))))
		assert.Equal(t, "0.1.0", mustRun(t, t.TempDir(), "sh", "-ec", `tar -xzf "$0"; ./kubectl-memcached`, released.path("dist/"+archive)))
	})

	t.Run("pins every image", func(t *testing.T) {
		images := strings.Fields(released.read("dist/images.txt"))
		for _, pkg := range released.template().Packages {
			require.Len(t, pkg.Releases, 1)
			b, err := (&project{stage: t.TempDir()}).pullBundle(t.Context(), pkg, pkg.Releases[0])
			require.NoError(t, err)
			assertPinned(t, b, released.base()+pkg.ImageSuffix+":v0.1.0")
			assert.Equal(t, []string{runtime.GOARCH}, claimedArchitectures(b))
			assert.Subset(t, images, []string{pkg.Releases[0].Image, b.CSV.Annotations[containerImage]})
			assert.NotContains(t, released.read(filepath.Join(catalogDir, pkg.Name, "catalog.yaml")), ":v0.1.0")
		}
	})

	t.Run("gives the same result twice", func(t *testing.T) {
		c := released.fork(t)
		c.registry.pushRandom(t, "library/memcached:"+memcachedTag(c))
		c.make("release", "VERSION=0.1.0", withPlugin)
		assert.Equal(t, released.snapshot(), c.snapshot())
	})

	t.Run("leaves a catalog that is rendered the same from the registry", func(t *testing.T) {
		c := released.fork(t)
		require.NoError(t, os.RemoveAll(c.path(catalogDir)))
		c.make("catalog")
		for _, pkg := range c.template().Packages {
			// A work tree bundle of a later version is listed too.
			file := filepath.Join(catalogDir, pkg.Name, "catalog.yaml")
			assert.Subset(t, bundleBlobs(c.read(file)), bundleBlobs(released.read(file)))
		}
	})

	for _, refusal := range refusals {
		t.Run("refuses "+refusal.name, func(t *testing.T) {
			c := released.fork(t)
			if refusal.change != nil {
				refusal.change(c)
			}
			c.refuses(refusal.cause, append([]string{"release", onlyMain}, strings.Fields(refusal.args)...)...)
		})
	}

	t.Run("lets no other target overwrite it", func(t *testing.T) {
		c := released.fork(t)
		c.make("bundle", "VERSION=0.1.0", onlyMain)
		for _, target := range []string{"docker-push", "docker-buildx", "workload-push", "scorecard-push", "bundle-push", "catalog-push"} {
			c.refuses(":v0.1.0 was published by make release", target, "VERSION=0.1.0", onlyMain)
		}
	})

	t.Run("previews the work tree under tags of its own", func(t *testing.T) {
		c, before := released.fork(t), released.versionDigests("0.1.0")
		c.edit(managerFile, "replicas: 2", "replicas: 3")
		c.write("hack/deploy/olm-subscribe", "#!/bin/sh\necho \"subscribed to $CATALOG_IMG\"\n")
		assert.Contains(t, c.make("olm-deploy", "VERSION=0.1.0", onlyMain), "subscribed to "+c.base()+"-catalog:preview\n")
		assert.NotEqual(t, c.digest("-catalog:latest"), c.digest("-catalog:preview"))
		assert.Equal(t, before, c.versionDigests("0.1.0"))
	})

	c, firstCatalog := released.fork(t), released.digest("-catalog:v0.1.0")
	t.Run("adds a version to the catalog that its image serves", func(t *testing.T) {
		lowerMaximum(c)
		c.editTemplate(func(main, _ *operatorPackage) { main.AcceptedCRDChanges = []string{loweredMaximum} })
		commit := c.commit()
		c.write("cmd/new.go", "package main\n")
		assert.Contains(t, c.make("release", onlyMain, "VERSION=0.2.0-rc.1", "PROMOTE=false"), "warning: the work tree has uncommitted edits")
		assert.Equal(t, commit+"-dirty", c.labels(c.base() + ":v0.2.0-rc.1")["org.opencontainers.image.revision"])
		assert.Equal(t, firstCatalog, c.digest("-catalog:latest"), "latest waits for release-promote")
		c.make("release-promote")

		files := t.TempDir()
		require.NoError(t, unpack(t.Context(), c.base()+"-catalog:latest", files, "/"))
		mustRun(t, c.dir, "diff", "-r", catalogDir, filepath.Join(files, "configs"))
		client := serve(t, filepath.Join(files, "configs"), "--cache-dir", filepath.Join(files, "tmp", "cache"), "--cache-enforce-integrity")

		request := &api.GetReplacementRequest{PkgName: "memcached-operator", ChannelName: candidateChannel, CsvName: "memcached-operator.v0.1.0"}
		next, err := client.GetBundleThatReplaces(t.Context(), request)
		require.NoError(t, err)
		assert.Equal(t, "memcached-operator.v0.2.0-rc.1", next.GetCsvName())
		assert.Equal(t, c.template().Packages[0].Releases[1].Image, next.GetBundlePath())
		request.ChannelName = stableChannel
		_, err = client.GetBundleThatReplaces(t.Context(), request)
		assert.ErrorContains(t, err, "no entry found")
	})

	t.Run("leaves a folder for community-operators", func(t *testing.T) {
		dir := c.path(communityDir + "/memcached-operator/0.2.0-rc.1")
		submitted, err := manifests.GetBundleFromDir(dir)
		require.NoError(t, err)
		assertPinned(t, &bundle{Bundle: submitted}, c.base()+":v0.2.0-rc.1")
		assert.Equal(t, "memcached-operator.v0.1.0", submitted.CSV.Spec.Replaces)
		assert.Equal(t, "<0.2.0-rc.1", submitted.CSV.Annotations["olm.skipRange"])
		assert.Equal(t, []string{candidateChannel}, submitted.Channels)
		assert.Contains(t, c.read(communityDir+"/memcached-operator/0.2.0-rc.1/metadata/annotations.yaml"), openShiftVersions+": v4.17\n")
		assert.Equal(t, "updateGraph: replaces-mode\n", c.read(communityDir+"/memcached-operator/ci.yaml"))
		mustRun(t, dir, binary("operator-sdk"), "bundle", "validate", dir, "--select-optional", "suite=operatorframework")
	})

	t.Run("refuses the companion from a checkout that lacks the main package's release", func(t *testing.T) {
		released.fork(t).refuses("the graph strands memcached-operator.v0.2.0-rc.1", "release", "PACKAGES=workload-operator", "VERSION=0.2.0-rc.1")
	})

	t.Run("changes no versioned tag when an older version is released again", func(t *testing.T) {
		again, latest := released.fork(t), c.digest("-catalog:latest")
		again.writeTemplate(c.template())
		again.make("release", "PACKAGES=workload-operator", "VERSION=0.1.0")
		assert.Equal(t, firstCatalog, c.digest("-catalog:v0.1.0"))
		assert.Equal(t, latest, c.digest("-catalog:latest"))
	})

	t.Run("publishes deprecations under a tag of their own", func(t *testing.T) {
		before := c.digest("-catalog:v0.2.0-rc.1")
		c.editTemplate(func(main, companion *operatorPackage) {
			main.Releases[0].Deprecated, main.DeprecatedChannels = "Upgrade.", map[string]string{candidateChannel: "Use stable."}
			companion.Deprecated = "Remove it."
		})
		c.make("release-catalog")
		assert.Equal(t, before, c.digest("-catalog:v0.2.0-rc.1"))
		messages := map[string]string{}
		for _, deprecation := range c.published().Deprecations {
			for _, entry := range deprecation.Entries {
				messages[deprecation.Package+" "+entry.Reference.Schema+" "+entry.Reference.Name] = entry.Message
			}
		}
		assert.Equal(t, map[string]string{
			"memcached-operator olm.bundle memcached-operator.v0.1.0": "Upgrade.",
			"memcached-operator olm.channel candidate":                "Use stable.",
			"workload-operator olm.package ":                          "Remove it.",
		}, messages)
	})
}

func memcachedTag(c *checkout) string {
	_, rest, _ := strings.Cut(c.read(managerFile), "/library/memcached:")
	return strings.Fields(rest)[0]
}

func bundleBlobs(catalog string) []string {
	var blobs []string
	for blob := range strings.SplitSeq(catalog, "\n---\n") {
		if strings.Contains(blob, "\nschema: olm.bundle") {
			blobs = append(blobs, strings.TrimSpace(blob))
		}
	}
	return blobs
}

const loweredMaximum = "memcacheds.cache.example.com/v1alpha1 ^.spec.minReadySeconds: maximum decreased : 86400 -> 600"

func lowerMaximum(c *checkout) {
	c.edit("config/crd/kustomization.yaml", "resources:", `patches:
- target: {kind: CustomResourceDefinition}
  patch: '- {op: replace, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/minReadySeconds/maximum, value: 600}'
resources:`)
}

var refusals = []struct {
	name, args, cause string
	change            func(*checkout)
}{
	{name: "no version", cause: "Name the release"},
	{name: "a malformed version", args: "VERSION=v0.2.0", cause: `VERSION: "v0.2.0" is malformed`},
	{name: "the placeholder registry", args: "VERSION=0.2.0 IMAGE_TAG_BASE=example.com/memcached-operator", cause: "IMAGE_TAG_BASE is the placeholder"},
	{
		name: "a published version with other code", args: "VERSION=0.1.0", cause: "memcached-operator.v0.1.0 is already published with other content",
		change: func(c *checkout) { c.write("cmd/new.go", "package main\n") },
	},
	{
		name: "a published version with other manifests", args: "VERSION=0.1.0", cause: "memcached-operator.v0.1.0 is already published with other content",
		change: func(c *checkout) { c.edit(managerFile, "replicas: 2", "replicas: 3") },
	},
	{name: "a graph that strands a channel's subscribers", args: "VERSION=0.2.0 CHANNELS=stable", cause: "the graph strands memcached-operator.v0.1.0: channel candidate"},
	{
		name: "a graph that lacks a published version", args: "VERSION=0.2.0", cause: "the graph strands memcached-operator.v0.1.0: it was released",
		change: func(c *checkout) {
			c.editTemplate(func(main, _ *operatorPackage) { main.Releases = nil })
		},
	},
	{name: "a mistyped default channel", args: "VERSION=0.2.0 DEFAULT_CHANNEL=stabel", cause: `is "stabel", but the channels of memcached-operator are candidate, stable`},
	{name: "a registry that it may not push to", args: "VERSION=0.2.0 IMAGE_TAG_BASE=$(REGISTRY)/foreign/operator", cause: "log in to its registry"},
	{
		name: "a file that it would delete", args: "VERSION=0.2.0", cause: "catalog/memcached-operator/deprecations.yaml would be deleted",
		change: func(c *checkout) { c.write("catalog/memcached-operator/deprecations.yaml", "") },
	},
	{
		name: "to drop another package from a channel", args: "VERSION=0.2.0", cause: "workload-operator.v0.1.0 in the channel candidate",
		change: func(c *checkout) {
			c.editTemplate(func(_, companion *operatorPackage) { companion.Releases[0].Channels = []string{stableChannel} })
		},
	},
	{
		name: "a changed selector", args: "VERSION=0.2.0", cause: "the selector of Deployment memcached-operator-controller-manager changes",
		change: func(c *checkout) { c.edit(managerFile, "control-plane: controller-manager", "control-plane: other") },
	},
	{
		name: "an optional kind", args: "VERSION=0.2.0", cause: "the optional kind ServiceMonitor",
		change: func(c *checkout) {
			c.write(managerFile, c.read(managerFile)+"---\n{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: m}}\n")
		},
	},
	{
		name: "a plugin that does not compile", args: "VERSION=0.2.0 " + withPlugin, cause: "function main is undeclared",
		change: func(c *checkout) { c.write("cmd/kubectl-memcached/main.go", "package main\n") },
	},
	{name: "a CRD that rejects stored resources", args: "VERSION=0.2.0", cause: loweredMaximum, change: lowerMaximum},
	{
		name: "an image that cannot be pinned", args: "VERSION=0.2.0", cause: "/library/memcached:missing-",
		change: func(c *checkout) { c.edit(managerFile, "/library/memcached:", "/library/memcached:missing-") },
	},
	{
		name: "a dependency that the catalog cannot meet", args: "VERSION=0.2.0 PACKAGES=workload-operator", cause: `requires memcached-operator ">=9.0.0"`,
		change: func(c *checkout) {
			c.write("workload-operator/config/manifests/"+dependenciesFile,
				`dependencies: [{type: olm.package, value: {packageName: memcached-operator, version: ">=9.0.0"}}]`)
		},
	},
}
