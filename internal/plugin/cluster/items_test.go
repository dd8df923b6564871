package cluster

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/frontend"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/secrettest"
)

// podAt has only a port for clients, and knows the login app and secret.
func podAt(address string, flags ...string) *Pod {
	return &Pod{
		Pod: &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Command: []string{"/relay"}, Args: flags}}}},
		cache: &Cache{
			Memcached: &cachev1alpha1.Memcached{}, cluster: &Cluster{}, login: func() (*login, error) { return &login{"app", "secret"}, nil },
		},
		forward: func(ctx context.Context, _ int) (net.Conn, error) {
			conn, err := net.Dial("tcp", address)
			if err == nil {
				context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		},
	}
}

func items(t *testing.T, pod *Pod, request stats.ItemsRequest) (sum stats.Progress, _ error) {
	err := pod.Again().MemberItems(t.Context(), request, func(p stats.Progress) {
		sum.Scanned, sum.Deleted, sum.Matched, sum.Items = sum.Scanned+p.Scanned, sum.Deleted+p.Deleted, sum.Matched+p.Matched, append(sum.Items, p.Items...)
	})
	return sum, err
}

func TestAnyKeyIsReadListedAndDeletedThroughTLSAndAPassword(t *testing.T) {
	t.Parallel()
	member := cachetest.Start(t, 1, cachetest.Options{Kind: cachetest.Plain, Frontend: frontend.Config{
		TLSDir:  secrettest.Mount(t, t.TempDir(), secrettest.NewCertificate(t).Secret()),
		AuthDir: secrettest.Mount(t, t.TempDir(), map[string]string{"username": "app", "password": "secret"}),
	}}).Member(0)
	pod, direct := podAt(member.RealAddress(), "--tls-dir=/tls", "--auth-dir=/auth"), member.Memcached.Client()
	odd := "old- \r\nflush_all\r\n" + strings.Repeat("\xff", 230)
	direct.Fill("old", 1200, "v")
	member.Memcached.Client().Exchange(memcachedtest.Packet{Opcode: 0x01, Extras: "\x00\x00\x00\x07\x00\x00\x00\x00", Key: odd, Value: "odd"})
	direct.Ask("set stale 3 600 7\r\n\r\nEND\r\n")
	direct.Ask("md stale I")

	value, err := pod.Again().Get(t.Context(), []byte(odd))
	require.NoError(t, err)
	assert.Equal(t, &admin.Value{Data: []byte("odd"), Flags: 7}, value)
	value, err = pod.Again().Get(t.Context(), []byte("stale"))
	require.NoError(t, err)
	assert.Equal(t, "\r\nEND\r\n", string(value.Data))
	assert.InDelta(t, 500, *value.TTLSeconds, 101)
	assert.Contains(t, direct.Ask("mg stale"), " W", "the right to refresh it is still the clients'")

	largest, err := items(t, pod, stats.ItemsRequest{Prefix: []byte("old-"), Limit: 2, Largest: true})
	require.NoError(t, err)
	assert.Equal(t, [2]string{odd, "old-1000"}, [2]string{string(largest.Items[0].Key), string(largest.Items[1].Key)})
	assert.Equal(t, [3]int64{1202, 1201, 2}, [3]int64{largest.Scanned, largest.Matched, int64(len(largest.Items))})

	deleted, err := items(t, pod, stats.ItemsRequest{Prefix: []byte("old-"), Delete: true})
	require.NoError(t, err)
	assert.EqualValues(t, 1201, deleted.Deleted)
	assert.EqualValues(t, 1, direct.Stat("stats", "curr_items"))
}

func TestADeleteByPrefixWaitsOutAWarmHandoverThatHasAKeyWhichWasEvictedSince(t *testing.T) {
	t.Parallel()
	c := cachetest.Start(t, 1, cachetest.Options{Kind: cachetest.Warm})
	old, request := c.Member(0), stats.ItemsRequest{Prefix: []byte("old-"), Delete: true}
	old.Client().Fill("old", 10, "v")
	var during error
	wait := c.Once(step.SendingChanges, func() {
		old.Memcached.Client().Ask("delete old-1")
		_, during = items(t, podAt(old.RealAddress()), request)
	})

	successor := c.AddPod(0)
	successor.AwaitAuthority()
	wait()
	require.ErrorIs(t, during, admin.ErrCrawlerBusy)
	deleted, err := items(t, podAt(successor.RealAddress()), request)

	require.NoError(t, err)
	assert.EqualValues(t, 10, deleted.Deleted)
	assert.Zero(t, successor.Client().Kept("old", 10, "v"))
}
