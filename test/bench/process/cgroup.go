//go:build bench

package process

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
)

// A Cgroup counts the memory of some processes, with their sockets' buffers, as cgroup v2 counts a container's. It needs root.
type Cgroup struct {
	b *testing.B
	// home is the benchmark's own.
	dir, home string
	version1  bool
}

// NewCgroup returns one that has no limit, and that is removed after the processes which are started later.
func NewCgroup(b *testing.B) *Cgroup {
	self, err := procfs.Self()
	require.NoError(b, err)
	own, err := self.Cgroups()
	require.NoError(b, err)
	g := &Cgroup{b: b, home: filepath.Join("/sys/fs/cgroup", own[0].Path)}
	// In version 2, a cgroup that has processes can count for no children.
	parent := filepath.Dir(g.home)
	if i := slices.IndexFunc(own, func(c procfs.Cgroup) bool { return slices.Contains(c.Controllers, "memory") }); i >= 0 {
		g.home, g.version1 = filepath.Join("/sys/fs/cgroup/memory", own[i].Path), true
		parent = g.home
	}
	g.dir, err = os.MkdirTemp(parent, "bench") //nolint:usetesting // It is no temporary directory.
	require.NoError(b, err, "the benchmark must be able to make a cgroup")
	b.Cleanup(func() { _ = os.Remove(g.dir) })
	if g.version1 {
		// Version 1 counts TCP's buffers apart, and only if they have a limit.
		g.write(g.dir, "memory.kmem.tcp.limit_in_bytes", 1<<40)
	}
	return g
}

// Around has the processes that start makes begin in the Cgroup.
func (g *Cgroup) Around(start func()) {
	g.write(g.dir, "cgroup.procs", os.Getpid())
	defer g.write(g.home, "cgroup.procs", os.Getpid())
	start()
}

// Peak is in bytes. In version 1 it adds the peaks of TCP's buffers and of all else, though those may not have come together.
func (g *Cgroup) Peak() int64 {
	if g.version1 {
		return g.read("memory.max_usage_in_bytes") + g.read("memory.kmem.tcp.max_usage_in_bytes")
	}
	return g.read("memory.peak")
}

func (g *Cgroup) write(dir, file string, number int) {
	require.NoError(g.b, os.WriteFile(filepath.Join(dir, file), fmt.Append(nil, number), 0o600))
}

func (g *Cgroup) read(file string) int64 {
	text, err := os.ReadFile(filepath.Join(g.dir, file))
	require.NoError(g.b, err)
	number, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	require.NoError(g.b, err)
	return number
}
