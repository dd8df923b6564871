// Package cgroup reads what the kernel counts for this process's container.
package cgroup

import (
	"io/fs"
	"os"
	"strconv"
	"strings"

	"example.com/memcached-operator/internal/contract/vitals"
)

// CPU is zero where the container has no CPU limit, or cannot see its own cgroup.
func CPU() vitals.CPU { return cpuIn(os.DirFS("/sys/fs/cgroup")) }

func cpuIn(cgroup fs.FS) (cpu vitals.CPU) {
	text, err := fs.ReadFile(cgroup, "cpu.stat")
	if err != nil {
		// Version 1 has a folder for each controller.
		text, _ = fs.ReadFile(cgroup, "cpu/cpu.stat")
	}
	for line := range strings.Lines(string(text)) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name {
		case "nr_periods":
			cpu.Periods, _ = strconv.ParseInt(value, 10, 64)
		case "nr_throttled":
			cpu.Throttled, _ = strconv.ParseInt(value, 10, 64)
		}
	}
	return cpu
}
