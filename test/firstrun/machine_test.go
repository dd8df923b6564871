// Package firstrun tests `make demo` and `make test` on machines unlike this one. The scripts and make are real.
// The programs that such a machine has, such as a stopped Docker, are short scripts that record their calls.
package firstrun

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const root = "../.."

// systemPrograms are on every machine. Notably absent are apt-get, kubectl, jq, openssl and tar.
const systemPrograms = "awk basename bash cat chmod cksum cp cut dirname env find git id ln make mkdir mktemp nice printenv rm sed seq sh sort tail touch tr uname uniq"

// A machine has a checkout of the scripts behind a symbolic link, a home, and a PATH of its own.
type machine struct {
	t   *testing.T
	dir string
}

func newMachine(t *testing.T) *machine {
	m := &machine{t, t.TempDir()}
	require.NoError(t, os.CopyFS(m.path("real", "hack"), os.DirFS(filepath.Join(root, "hack"))))
	require.NoError(t, os.Mkdir(m.path("real", "config"), 0o755))
	for _, name := range []string{"Makefile", "go.mod", "config/publisher.yaml"} {
		m.write(m.path("real", name), read(t, filepath.Join(root, name)))
	}
	require.NoError(t, os.Symlink("real", m.path("checkout")))
	require.NoError(t, os.Mkdir(m.path("path"), 0o755))
	for name := range strings.FieldsSeq(systemPrograms) {
		program, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(program, m.path("path", name)))
	}
	m.write(m.path("calls"), "")
	m.install("go", "")
	return m
}

func (m *machine) path(parts ...string) string { return filepath.Join(m.dir, filepath.Join(parts...)) }

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func (m *machine) write(path, content string) {
	require.NoError(m.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(m.t, os.WriteFile(path, []byte(content), 0o755))
}

// program writes a stand-in that records its command line and what is piped to it.
// One that left a pipe unread could exit first, and the writer would die of SIGPIPE.
func (m *machine) program(path, script string) {
	m.write(path, `#!/bin/sh
echo "`+filepath.Base(path)+` $*" >>"$HOME/calls"
[ ! -p /dev/stdin ] || cat >>"$HOME/calls"
`+script+"\n")
}

// install puts a program on PATH.
func (m *machine) install(name, script string) { m.program(m.path("path", name), script) }

// built puts a tool in bin/, where make takes it to be up to date.
func (m *machine) built(name, script string) { m.program(m.path("real", "bin", name), script) }

// calls lists the command lines of the programs from install and built, each followed by its input.
func (m *machine) calls() string { return read(m.t, m.path("calls")) }

// compiled tells whether Go was asked for more than a check of its version.
func (m *machine) compiled() bool {
	return regexp.MustCompile(`(?m)^go (build|run|test) `).MatchString(m.calls())
}

func (m *machine) try(command string) (string, error) {
	cmd := exec.CommandContext(m.t.Context(), "bash", "-c", `cd "$HOME/checkout" && `+command)
	cmd.Env = []string{"PATH=" + m.path("path"), "HOME=" + m.dir}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (m *machine) run(command string) string {
	m.t.Helper()
	out, err := m.try(command)
	require.NoError(m.t, err, out)
	return out
}

func (m *machine) fail(command string) string {
	m.t.Helper()
	out, err := m.try(command)
	require.Error(m.t, err, out)
	return out
}
