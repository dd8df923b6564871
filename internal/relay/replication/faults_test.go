package replication_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
)

var everyFault = flag.Bool("every-fault", false, "try each fault at each step")

// An event is something that a cache of three members goes through, with the steps that it has.
type event struct {
	// copies is what the cache has before. It has two afterwards.
	copies int
	steps  []step.Step
	// usual has the faults that are tried without -every-fault.
	usual map[step.Step]string
	// begin returns the size that the cache is to have.
	begin func(*cache) (size int)
}

var copySteps = []step.Step{
	step.ListingKeys, step.SendingItems, step.ReceivingChanges, step.SendingChanges, step.PausingRouters,
	step.AboutToHold, step.SendingLastChanges, step.AboutToSurrender, step.SendingGrant, step.ReceivedGrant,
}

var events = map[string]event{
	"writes": {
		copies: 2, steps: []step.Step{step.FetchingForReplica, step.FetchedForReplica, step.AcknowledgingStream},
		usual: map[step.Step]string{step.FetchedForReplica: "connections are reset"},
		begin: func(*cache) int { return 3 },
	},
	"a fill": {
		copies: 1, steps: []step.Step{step.AcceptedStream, step.ListingForReplica, step.FillingReplica, step.FetchedForReplica, step.FilledReplica},
		usual: map[step.Step]string{step.FetchedForReplica: "that pod is lost"},
		begin: func(c *cache) int {
			c.WantCopies(2)
			return 3
		},
	},
	"a move": {
		copies: 2, steps: append(slices.Clone(copySteps), step.Purging),
		usual: map[step.Step]string{step.AboutToSurrender: "connections are reset", step.SendingGrant: "that pod is lost"},
		begin: func(c *cache) int {
			c.SetSize(4)
			return 4
		},
	},
	"a handover": {
		copies: 2, steps: copySteps,
		usual: map[step.Step]string{step.SendingChanges: "the next member is lost", step.ReceivedGrant: "that pod is lost"},
		begin: func(c *cache) int {
			c.AddPod(0)
			return 3
		},
	},
}

// A fault strikes when a pod reaches a step. It returns the pod that it has ended, if any.
type fault func(c *cache, at *cachetest.Pod) (ended *cachetest.Pod)

var faults = map[string]fault{
	"that pod is lost":        func(_ *cache, at *cachetest.Pod) *cachetest.Pod { return at },
	"the next member is lost": func(c *cache, at *cachetest.Pod) *cachetest.Pod { return c.Member((at.Ordinal + 1) % 3) },
	"the newest pod is lost":  func(c *cache, _ *cachetest.Pod) *cachetest.Pod { return c.Pods()[len(c.Pods())-1] },
	"connections are reset": func(c *cache, _ *cachetest.Pod) *cachetest.Pod {
		c.Network.Reset(cachetest.BetweenPods)
		return nil
	},
}

func TestHistoryIsLinearizableAndKeysAreKeptWithAFaultAtAnyStep(t *testing.T) {
	t.Parallel()
	names := slices.Sorted(maps.Keys(faults))
	for during, e := range events {
		for _, at := range e.steps {
			for _, name := range names {
				if !*everyFault && e.usual[at] != name {
					continue
				}
				t.Run(fmt.Sprintf("%s during %s when %s", name, during, at), func(t *testing.T) {
					t.Parallel()
					strike(t, e, at, faults[name])
				})
			}
		}
	}
}

func strike(t *testing.T, e event, at step.Step, f fault) {
	c := startBusyCache(t, 3, cachetest.Options{Copies: e.copies, Partitions: true})
	var once sync.Once
	var ended *cachetest.Pod
	struck := make(chan struct{})
	c.At(at, func(p *cachetest.Pod) {
		once.Do(func() {
			defer close(struck)
			ended = f(c, p)
			if ended != nil {
				c.lose(ended)
			}
		})
	})

	size := e.begin(c)

	await.Closed(t, "a pod to reach the step", struck)
	c.load.GoOn(100)
	c.heal(size)
	c.awaitOnePodEach(size)
	kept := c.resting()
	if e.copies == 2 || ended == nil {
		assert.Equal(t, restingKeys, kept)
	}
	c.failOver(2)
	c.load.GoOn(150)
	c.load.Check(true)
	assert.Equal(t, kept, c.resting(), "the cache has protected itself again")
}

// awaitOnePodEach lets a handover end, and removes the pod that it leaves with no part.
func (c *cache) awaitOnePodEach(size int) {
	await.Condition(c.t, "each member to be with its newest pod", func() bool {
		for ordinal := range size {
			if held := c.Member(ordinal).Report().Slots; held == nil || !c.Record().Names(held.Membership.ID) {
				return false
			}
		}
		return true
	})
	for _, p := range c.Pods() {
		if p != c.Member(p.Ordinal) {
			c.lose(p)
		}
	}
	c.AwaitProtected()
}
