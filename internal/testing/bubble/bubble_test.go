package bubble_test

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/testing/bubble"
)

// With synctest.Test in its place, this crashes under the race detector.
func TestTimersThatAreDueFireSideBySideAndTheProcessorsComeBack(t *testing.T) {
	before := runtime.GOMAXPROCS(0)

	bubble.Test(t, func(t *testing.T) {
		began := time.Now()
		var waiters sync.WaitGroup
		for range 8 {
			waiters.Go(func() {
				for range 20_000 {
					<-time.After(0)
				}
			})
		}
		waiters.Wait()
		assert.Zero(t, time.Since(began))
	})

	assert.Equal(t, before, runtime.GOMAXPROCS(0))
}
