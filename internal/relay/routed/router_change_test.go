package routed_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
)

// addUnrouted starts a pod of member 0 as a cache with no router has it.
func addUnrouted(c *cachetest.Cache) *cachetest.Pod {
	c.Kind = cachetest.Warm
	defer func() { c.Kind = cachetest.Routed }()
	return c.AddPod(0)
}

func TestARoutedPodTakesOverFromOneThatClientsConnectTo(t *testing.T) {
	t.Parallel()
	c := cachetest.New(t, cachetest.Options{Linger: time.Hour})
	start := c.StopOperator()
	old := addUnrouted(c)
	await.Condition(t, "the first pod to be ready", old.Ready)
	held := old.Client()
	held.Fill("k", 100, "v1")

	c.AddPod(0).AwaitOutcome(report.Warm)
	old.Terminate()
	start()
	c.SetSize(1)
	c.AwaitSettled()

	routed := connect(t, c, 0)
	assert.Equal(t, 100, routed.Kept("k", 100, "v1"))
	routed.Fill("k", 100, "v2")
	assert.Equal(t, 100, held.Kept("k", 100, "v2"), "through a connection from before")
}

func TestASoleMemberHandsOverToAPodWithNoRouter(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 1, cachetest.Options{})
	old := c.Member(0)
	connect(t, c, 0).Fill("k", 100, "v1")
	c.StopOperator()

	next := addUnrouted(c)
	await.Condition(t, "the new pod to be ready", next.Ready)

	assert.Equal(t, 100, next.Client().Kept("k", 100, "v1"))
	assert.Empty(t, old.ID())
}
