//go:build olm

package olm

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/memcached-operator/test/harness"
)

// The versions that the tests publish. The first is the real release, built from its commit. The others
// are the work tree, and the last of them has another default memcached image.
const (
	released = "0.2.0"
	first    = "0.3.0"
	patched  = "0.3.1"
	latest   = "0.4.0"

	releasedCommit = harness.ReleasedCommit
	templateFile   = "config/catalog/template.yaml"
)

// imageTagBase starts the name of every image that the tests publish.
var imageTagBase string

func image(suffix, version string) string { return imageTagBase + suffix + ":v" + version }

// catalog holds this version of the main package, those before it, and the companion.
func catalog(version string) string { return image("-catalog", version) }

func companionOnlyCatalog() string { return image("-catalog-companion", first) }

// updatedMemcached is the repository of the latest version's default image.
func updatedMemcached() string { return imageTagBase + "-memcached-updated" }

// checkout is a copy of the repository. After its first error it does nothing.
type checkout struct {
	// source is where its programs are compiled.
	dir, source, arch string
	err               error
}

// publish does what a release pipeline does, with the same make targets.
func publish() error {
	dir, err := os.MkdirTemp("", "olm-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	arch, err := harness.Try("kubectl", "get", "nodes", "--output", "jsonpath={.items[0].status.nodeInfo.architecture}")
	if err != nil {
		return err
	}
	old := &checkout{dir: filepath.Join(dir, "released"), source: filepath.Join(dir, "released"), arch: arch}
	c := &checkout{dir: filepath.Join(dir, "work"), source: harness.Root, arch: arch}
	if err := errors.Join(os.Mkdir(old.dir, 0o755), os.Mkdir(c.dir, 0o755)); err != nil {
		return err
	}
	old.publishRelease()
	if old.err != nil {
		return old.err
	}
	c.publishWorkTree(old)
	return c.err
}

// publishRelease runs the released commit's own `make release`. Only its third-party tools are today's.
func (c *checkout) publishRelease() {
	c.run("bash", "-eo", "pipefail", "-c", `git -C "$0" archive "$1" | tar -xf -; mkdir bin; ln -s "$0"/bin/{kustomize,operator-sdk,opm} bin`,
		harness.Root, releasedCommit)
	c.compileImages()
	c.mirrorRelatedImages()
	args := []string{"release", "VERSION=" + released}
	for _, tool := range []string{"kustomize", "operator-sdk", "opm"} {
		args = append(args, "--assume-old="+filepath.Join(c.dir, "bin", tool))
	}
	c.make(args...)
}

func (c *checkout) compileImages() {
	c.compile("Dockerfile", "cmd:manager", "cmd/relay:relay")
	c.compile("workload-operator/Dockerfile", "cmd/workload-operator:workload-operator")
	c.compile("cmd/scorecard/Dockerfile", "cmd/scorecard:scorecard")
}

// mirrorRelatedImages takes the operators' other images from the test's registry, as for a cluster that is offline.
func (c *checkout) mirrorRelatedImages() {
	for _, manager := range []string{"config/manager/manager.yaml", "workload-operator/config/manager/manager.yaml"} {
		c.replace(manager, `\S+\.io/\S+/(\S+:\S+)`+"\n", func(m []string) string {
			return c.mirror(strings.TrimSpace(m[0]), imageTagBase+"-"+m[1]) + "\n"
		})
	}
}

func (c *checkout) publishWorkTree(old *checkout) {
	// tar keeps the files' times, so make finds the tools up to date.
	c.run("bash", "-eo", "pipefail", "-c",
		`tar -C "$0" -cf - --exclude ./.git --exclude ./bin --exclude ./dist . | tar -xf -; ln -s "$0/bin" bin`, harness.Root)

	// In place of the real releases, the template gets the one that was just published.
	const releases = `(?m)^ +releases:.*\n(      .*\n)*`
	var recorded []string
	old.replace(templateFile, releases, func(m []string) string {
		recorded = append(recorded, m[0])
		return m[0]
	})
	c.replace(templateFile, releases, func([]string) (list string) {
		if len(recorded) > 0 {
			list, recorded = recorded[0], recorded[1:]
		}
		return list
	})

	c.compileImages()
	c.compile("app.Dockerfile", "test/e2e/workloadapp:app")
	c.buildAndPush("app.Dockerfile", image("-app", first))
	c.mirrorRelatedImages()
	c.make("release", "VERSION="+first)
	c.make("release", "VERSION="+patched, "PACKAGES="+mainPackage)

	// The latest goes through the Operator SDK's usual targets instead.
	c.make("docker-build", "docker-push", "bundle", "bundle-build", "bundle-push", "catalog-build", "catalog-push",
		"VERSION="+latest, "PACKAGES="+mainPackage, "USE_IMAGE_DIGESTS=true",
		"RELATED_IMAGE_MEMCACHED="+c.mirror(harness.OtherMemcachedImage, updatedMemcached()+":1"))

	c.run("rm", "-r", "catalog/"+mainPackage)
	c.buildAndPush("catalog.Dockerfile", companionOnlyCatalog())
}

func (c *checkout) run(program string, args ...string) {
	if c.err != nil {
		return
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "MAKEFLAGS=")
	if out, err := cmd.CombinedOutput(); err != nil {
		c.err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, out)
	}
}

func (c *checkout) make(args ...string) {
	if c.err == nil {
		log.Println("make", strings.Join(args, " "))
	}
	c.run("make", append([]string{"--assume-old=manifests", "IMAGE_TAG_BASE=" + imageTagBase, "PLATFORMS=linux/" + c.arch, "PLUGIN_PLATFORMS="}, args...)...)
}

// compile builds each PACKAGE:NAME with this machine's build cache, which saves many minutes,
// and writes a Dockerfile that copies the programs. The first is its entry point.
func (c *checkout) compile(dockerfile string, programs ...string) {
	var copies, entrypoint string
	for _, program := range programs {
		pkg, name, _ := strings.Cut(program, ":")
		c.run("env", "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+c.arch,
			"go", "build", "-C", c.source, "-tags=e2e", "-ldflags=-s -w", "-o", filepath.Join(c.dir, "out", name), "./"+pkg)
		copies += "out/" + name + " "
		entrypoint = cmp.Or(entrypoint, "/"+name)
	}
	c.write(dockerfile, fmt.Sprintf("FROM scratch\nCOPY %s/\nUSER 65532:65532\nENTRYPOINT [%q]\n", copies, entrypoint))
}

func (c *checkout) write(name, content string) {
	if c.err == nil {
		c.err = os.WriteFile(filepath.Join(c.dir, name), []byte(content), 0o644)
	}
}

// replace rewrites each match of a pattern in a file, given its submatches.
func (c *checkout) replace(name, pattern string, with func([]string) string) {
	data, err := os.ReadFile(filepath.Join(c.dir, name))
	expression := regexp.MustCompile(pattern)
	if err == nil && !expression.Match(data) {
		err = fmt.Errorf("%s has no match for %s", name, pattern)
	}
	c.err = cmp.Or(c.err, err)
	c.write(name, expression.ReplaceAllStringFunc(string(data), func(match string) string {
		return with(expression.FindStringSubmatch(match))
	}))
}

func (c *checkout) engine(args ...string) {
	c.run(cmp.Or(os.Getenv("CONTAINER_TOOL"), "docker"), args...)
}

func (c *checkout) buildAndPush(dockerfile, image string) {
	c.engine("build", "--platform", "linux/"+c.arch, "--file", dockerfile, "--tag", image, ".")
	c.engine("push", image)
}

func (c *checkout) mirror(from, to string) string {
	c.engine("pull", "--platform", "linux/"+c.arch, from)
	c.engine("tag", from, to)
	c.engine("push", to)
	return to
}
