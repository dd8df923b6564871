package plugin

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/plugin/cluster"
	"example.com/memcached-operator/internal/testing/testenv"
)

func TestWhereClientsShardEveryPodThatTheyCanReachIsAskedUntilItHasAnswered(t *testing.T) {
	scheme := runtime.NewScheme()
	require.NoError(t, errors.Join(corev1.AddToScheme(scheme), cachev1alpha1.AddToScheme(scheme)))
	env, err := testenv.Start(scheme, "../../config/crd/bases")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, env.Stop()) })
	s := &session{namespace: env.Namespace(t)}
	s.cluster, err = cluster.New(env.Config)
	require.NoError(t, err)
	require.NoError(t, env.Client.Create(t.Context(), &cachev1alpha1.Memcached{
		ObjectMeta: metav1.ObjectMeta{Name: "c", Namespace: s.namespace}, Spec: cachev1alpha1.MemcachedSpec{Size: new(int32(2))},
	}))
	for name, ordinal := range map[string]int{"old": 0, "new": 0, "busy": 1, "surplus": 2} {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: s.namespace, Labels: map[string]string{
				naming.ManagedByLabel: naming.Operator, naming.InstanceLabel: "c", naming.MemberLabel: strconv.Itoa(ordinal),
			}},
			Spec: corev1.PodSpec{NodeName: "node", Containers: []corev1.Container{{Name: "memcached", Image: "memcached"}}},
		}
		require.NoError(t, env.Client.Create(t.Context(), pod))
		pod.Status.Phase = corev1.PodRunning
		require.NoError(t, env.Client.Status().Update(t.Context(), pod))
		if name == "surplus" {
			require.NoError(t, env.Client.Delete(t.Context(), pod))
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cache, err := s.cache(ctx, "c")
	require.NoError(t, err)

	var mu sync.Mutex // guards asked
	asked := map[string]int{}
	_, err = s.visitCache(ctx, cache, "list", func(string) {}, func(_ context.Context, _ string, pod *cluster.Pod) error {
		mu.Lock()
		defer mu.Unlock()
		asked[pod.Name]++
		if pod.Name == "busy" && asked[pod.Name] <= tries {
			return admin.ErrCrawlerBusy
		}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"old": 1, "new": 1, "busy": tries + 1, "surplus": 1}, asked)

	_, err = s.visitCache(ctx, cache, "list", func(string) {}, func(_ context.Context, member string, _ *cluster.Pod) error {
		if member == "c-1" {
			return errors.New("it is down")
		}
		return nil
	})
	assert.EqualError(t, err, "could not list c-1: it is down")
}

func TestAKeyThatARouterSendsAgainIsListedOnce(t *testing.T) {
	list := keyList{items: map[keyPlace]listedItem{}}
	small, large := stats.Item{Key: []byte("a"), Bytes: 70}, stats.Item{Key: []byte("b"), Bytes: 2048, IdleSeconds: 7200, TTLSeconds: 30}

	list.add("c-0", stats.Progress{Items: []stats.Item{small, large}})
	list.add("c-1", stats.Progress{Items: []stats.Item{large}, Matched: 3, MatchedBytes: 2170})

	assert.Equal(t, `BYTES   IDLE   TTL     MEMBER   KEY
2Ki     120m   30s     c-1      b
70      0s     never   c-0      a

These are 2 of 3 items, which take 2.1Ki. --limit=0 lists all.
`, text(t, list.result(stats.ItemsRequest{Largest: true, Limit: 2})))
}
