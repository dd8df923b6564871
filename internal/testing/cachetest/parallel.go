package cachetest

import (
	"sync"
	"testing"
)

// running bounds the cases of all tests together, since each has a cache of its own to keep busy.
var running = make(chan struct{}, 5)

// SideBySide runs a subtest for each case. The cases mostly wait, so more run at
// once than t.Parallel would allow.
func SideBySide[Case any](t *testing.T, cases map[string]Case, run func(*testing.T, Case)) {
	var all sync.WaitGroup
	for name, c := range cases {
		running <- struct{}{}
		all.Go(func() {
			defer func() { <-running }()
			t.Run(name, func(t *testing.T) { run(t, c) })
		})
	}
	all.Wait()
}
