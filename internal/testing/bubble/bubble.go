// Package bubble runs tests on the fake clock of testing/synctest, in a way that the race detector survives.
package bubble

import (
	"runtime"
	"sync"
	"testing"
	"testing/synctest"

	"example.com/memcached-operator/internal/testing/race"
)

// Test is synctest.Test, on one processor if the race detector is on.
//
// The timers of a bubble share one context of the detector, and a timer that is already due runs on the thread that asks
// for it. Two of those at once crash the process (https://go.dev/issue/78156). The detector still finds races on one
// processor, since it looks for accesses that nothing orders, and not for accesses that overlap in time.
func Test(t *testing.T, test func(*testing.T)) {
	t.Helper()
	if race.Enabled() {
		enter()
		defer leave()
	}
	synctest.Test(t, test)
}

// Parallel tests share the number of processors, so the first bubble lowers it and the last one restores it.
var (
	mu         sync.Mutex
	bubbles    int
	processors int
)

func enter() {
	mu.Lock()
	defer mu.Unlock()
	if bubbles++; bubbles == 1 {
		processors = runtime.GOMAXPROCS(1)
	}
}

func leave() {
	mu.Lock()
	defer mu.Unlock()
	if bubbles--; bubbles == 0 {
		runtime.GOMAXPROCS(processors)
	}
}
