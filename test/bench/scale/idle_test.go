//go:build bench

package scale

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/testing/standin"
	"example.com/memcached-operator/test/bench/process"
)

var (
	routedCaches = flag.Int("routed-caches", 1000, "How many caches BenchmarkIdleRouted has.")
	routedFor    = flag.Duration("routed-for", 5*time.Minute, "How long BenchmarkIdleRouted measures. The operator's slowest timers take five minutes.")
)

// cachesInNamespace keeps the set-up to minutes. Before some steps the operator lists a
// cache's objects at the API server, which takes the longer the more its namespace has.
const cachesInNamespace = 25

// Each cache has three members and two routers. The members are stand-ins in this process, which answer over TCP as relays do.
// The operator is the leader, which has the more to do. It is measured after a restart, so its peak includes reading everything.
func BenchmarkIdleRouted(b *testing.B) {
	program, c, count := buildOperator(b), startCluster(b), *routedCaches
	o := c.startOperator(program)
	for first := 0; first < count; first += cachesInNamespace {
		c.startRouted(fmt.Sprint("team-", first/cachesInNamespace), min(cachesInNamespace, count-first))
	}
	o.waitIdle(count)
	creating := process.PeakMebibytes(b, o.cmd.Process.Pid)
	o.stop()

	o = c.startOperator(program)
	o.waitIdle(count)
	pid, reads := o.cmd.Process.Pid, o.reads()
	before := process.CPU(b, pid)
	time.Sleep(*routedFor)
	cores, peak := (process.CPU(b, pid)-before).Seconds()/routedFor.Seconds(), process.PeakMebibytes(b, pid)
	writes := o.writes()

	fmt.Printf("\n| Idle routed caches | Cores | Peak memory | Peak while they were made | Writes | Reads |\n|---|---|---|---|---|---|\n"+
		"| %d | %.3f | %.0f MiB | %.0f MiB | %.0f | %.0f |\n", count, cores, peak, creating, writes, o.reads()-reads)
	assert.Equal(b, count, c.readyCaches())
	assert.Zero(b, writes)
	assert.Less(b, cores, 0.1)
	assert.Less(b, peak, 256.0)
}

// startRouted returns when a new namespace has so many caches, which are all ready.
func (c *cluster) startRouted(namespace string, count int) {
	b, caches := c.b, make([]*cachev1alpha1.Memcached, count)
	require.NoError(b, c.Client.Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	c.timeUntilDone(count, func() {
		c.concurrently(count, func(i int) error {
			spec := cachev1alpha1.MemcachedSpec{Size: new(int32(3)), Router: &cachev1alpha1.Router{Enabled: true}}
			caches[i] = &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: cacheName(i)}, Spec: spec}
			return c.Client.Create(b.Context(), caches[i])
		})
	}, client.InNamespace(namespace))
	c.concurrently(count, func(i int) error {
		pods, err := standin.Start(b.Context(), c.Client, caches[i])
		b.Cleanup(pods.Close)
		return err
	})
	require.Eventually(b, func() bool { return c.readyCaches(client.InNamespace(namespace)) == count }, 5*time.Minute, 250*time.Millisecond)
}

func (c *cluster) readyCaches(selection ...client.ListOption) (ready int) {
	var caches cachev1alpha1.MemcachedList
	assert.NoError(c.b, c.Client.List(c.b.Context(), &caches, selection...))
	for _, cache := range caches.Items {
		if meta.IsStatusConditionTrue(cache.Status.Conditions, cachev1alpha1.ConditionReady) {
			ready++
		}
	}
	return ready
}
