//go:build bench

// Package scale measures the operator's own program on a real API server. Run it with `make bench-scale`.
package scale

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/controller"
	"example.com/memcached-operator/internal/testing/testenv"
)

const namespace = "default"

// A cluster is an API server of its own, so that no measurement inherits another's objects.
type cluster struct {
	*testenv.Env
	b    *testing.B
	stop func()
}

func startCluster(b *testing.B) *cluster {
	scheme := runtime.NewScheme()
	require.NoError(b, errors.Join(clientgoscheme.AddToScheme(scheme), cachev1alpha1.AddToScheme(scheme)))
	env, err := testenv.Start(scheme, "../../../config/crd/bases")
	require.NoError(b, err)
	c := &cluster{env, b, sync.OnceFunc(func() { assert.NoError(b, env.Stop()) })}
	b.Cleanup(c.stop)
	return c
}

// concurrently uses as many workers as the operator does.
func (c *cluster) concurrently(count int, do func(i int) error) {
	var next atomic.Int64
	var workers sync.WaitGroup
	errs := make([]error, controller.Workers)
	for w := range errs {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(count) && errs[w] == nil; i = next.Add(1) - 1 {
				errs[w] = do(int(i))
			}
		})
	}
	workers.Wait()
	require.NoError(c.b, errors.Join(errs...))
}

func cacheName(i int) string { return fmt.Sprintf("cache%04d", i) }

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

func (c *cluster) createCaches(count int) []*cachev1alpha1.Memcached {
	caches := make([]*cachev1alpha1.Memcached, count)
	c.concurrently(count, func(i int) error {
		caches[i] = &cachev1alpha1.Memcached{ObjectMeta: named(cacheName(i))}
		return c.Client.Create(c.b.Context(), caches[i])
	})
	return caches
}

// timeUntilDone times act until so many selected caches have a status that counts all their members.
// The operator writes the status last.
func (c *cluster) timeUntilDone(count int, act func(), selection ...client.ListOption) time.Duration {
	var now cachev1alpha1.MemcachedList
	require.NoError(c.b, c.Client.List(c.b.Context(), &now, client.Limit(1)))
	selection = append(selection, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: now.ResourceVersion, TimeoutSeconds: new(int64(1800))}})
	changes, err := c.Client.Watch(c.b.Context(), &cachev1alpha1.MemcachedList{}, selection...)
	require.NoError(c.b, err)
	defer changes.Stop()

	start, done, finished := time.Now(), map[string]bool{}, make(chan time.Duration, 1)
	go func() {
		defer close(finished)
		for change := range changes.ResultChan() {
			if cache, is := change.Object.(*cachev1alpha1.Memcached); is && cache.Status.Members == *cache.Spec.Size {
				done[cache.Name] = true
				if len(done) == count {
					finished <- time.Since(start)
					return
				}
			}
		}
	}()
	act()
	elapsed, ok := <-finished
	require.True(c.b, ok, "%d of %d caches are done", len(done), count)
	return elapsed
}

// createPods gives each Deployment a pod, which the operator keeps in memory too.
func (c *cluster) createPods() {
	var deployments appsv1.DeploymentList
	require.NoError(c.b, c.Client.List(c.b.Context(), &deployments))
	c.concurrently(len(deployments.Items), func(i int) error {
		d := &deployments.Items[i]
		pod := &corev1.Pod{ObjectMeta: d.Spec.Template.ObjectMeta, Spec: d.Spec.Template.Spec}
		pod.Namespace, pod.Name = namespace, d.Name
		return c.Client.Create(c.b.Context(), pod)
	})
}
