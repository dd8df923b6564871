//go:build bench

package process

import (
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
)

// Switches counts the times that the threads of running processes have left a core, of their own accord or not.
func Switches(b *testing.B, pids ...int) (total float64) {
	for _, pid := range pids {
		threads, err := procfs.AllThreads(pid)
		require.NoError(b, err)
		for _, thread := range threads {
			// A thread may have ended since.
			if status, err := thread.NewStatus(); err == nil {
				total += float64(status.TotalCtxtSwitches())
			}
		}
	}
	return total
}

var perfCount = regexp.MustCompile(`(?m)^(\d+),.*raw_syscalls:sys_enter,`)

// SystemCalls is how many running processes make in a second, over the given time. Counting slows them a little.
// It reports false if perf is missing, or may not trace.
func SystemCalls(length time.Duration, pids ...int) (perSecond float64, counted bool) {
	var list []string
	for _, pid := range pids {
		list = append(list, strconv.Itoa(pid))
	}
	output, _ := exec.Command("perf", "stat", "--field-separator=,", "--event=raw_syscalls:sys_enter",
		"--pid="+strings.Join(list, ","), "--timeout="+strconv.FormatInt(length.Milliseconds(), 10)).CombinedOutput()
	match := perfCount.FindSubmatch(output)
	if match == nil {
		return 0, false
	}
	count, err := strconv.ParseFloat(string(match[1]), 64)
	return count / length.Seconds(), err == nil
}

// mostStolen is the share of the cores' time that the machine's host may take from a run that counts.
const mostStolen = 0.02

// Undisturbed repeats a run until the host has left it alone. Waits for the host's scheduler
// favour whichever server does the most in one turn.
func Undisturbed[T any](b *testing.B, run func() T) (result T) {
	const tries = 10
	for range tries {
		stolenBefore, allBefore := coreSeconds(b)
		result = run()
		if stolen, all := coreSeconds(b); stolen-stolenBefore <= mostStolen*(all-allBefore) {
			return result
		}
	}
	b.Fatalf("the host took over %.0f%% of the CPU time in %d runs in a row", 100*mostStolen, tries)
	return result
}

func coreSeconds(b *testing.B) (stolen, all float64) {
	proc, err := procfs.NewDefaultFS()
	require.NoError(b, err)
	stat, err := proc.Stat()
	require.NoError(b, err)
	t := stat.CPUTotal
	return t.Steal, t.User + t.Nice + t.System + t.Idle + t.Iowait + t.IRQ + t.SoftIRQ + t.Steal
}
