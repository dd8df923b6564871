package traffic

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/testing/memcachedtest"
	"example.com/memcached-operator/internal/testing/testenv"
)

var env *testenv.Env

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(corev1.AddToScheme(scheme), cachev1alpha1.AddToScheme(scheme)))
	testenv.Main(m, &env, scheme, "../../../config/crd/bases")
}

// unindexed lists by namespace alone, since the API server lacks the informer's index.
type unindexed struct{ client.Client }

func (c unindexed) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return c.Client.List(ctx, list, client.InNamespace(new(client.ListOptions).ApplyOptions(options).Namespace))
}

// A fixture is one cache on a real API server, and the controller on a clock of its own.
type fixture struct {
	t          *testing.T
	cache      *cachev1alpha1.Memcached
	reconciler *reconciler
	events     *events.FakeRecorder
	read       reader
	now        time.Time
}

func newFixture(t *testing.T, spec string, read reader) *fixture {
	f := &fixture{t: t, events: events.NewFakeRecorder(100), read: read, now: time.Now()}
	f.cache = &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Namespace: env.Namespace(t), Name: "cache"}}
	require.NoError(t, yaml.UnmarshalStrict([]byte(spec), &f.cache.Spec))
	require.NoError(t, env.Client.Create(t.Context(), f.cache))
	f.cache.Status.ObservedGeneration = f.cache.Generation
	require.NoError(t, env.Client.Status().Update(t.Context(), f.cache))
	f.restartOperator()
	return f
}

func (f *fixture) restartOperator() {
	f.reconciler = &reconciler{client: unindexed{env.Client}, live: env.Client, events: f.events, read: f.read, now: func() time.Time { return f.now }}
}

func (f *fixture) addPod(meta metav1.ObjectMeta, ip, container string) {
	pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: container, Image: "image"}}}}
	require.NoError(f.t, env.Client.Create(f.t.Context(), pod))
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, PodIP: ip, PodIPs: []corev1.PodIP{{IP: ip}}, ContainerStatuses: []corev1.ContainerStatus{{Name: container}}}
	require.NoError(f.t, env.Client.Status().Update(f.t.Context(), pod))
}

// run reconciles at the controller's own pace, with meanwhile before each reading, and counts the writes.
func (f *fixture) run(length time.Duration, meanwhile func()) (writes int) {
	name := client.ObjectKeyFromObject(f.cache)
	for end := f.now.Add(length); f.now.Before(end); {
		meanwhile()
		result, err := f.reconciler.Reconcile(f.t.Context(), ctrl.Request{NamespacedName: name})
		require.NoError(f.t, err)
		require.Positive(f.t, result.RequeueAfter)
		before := f.cache.ResourceVersion
		f.cache = &cachev1alpha1.Memcached{}
		require.NoError(f.t, env.Client.Get(f.t.Context(), name, f.cache))
		if f.cache.ResourceVersion != before {
			writes++
		}
		f.now = f.now.Add(result.RequeueAfter)
	}
	return writes
}

func nothing() {}

func (f *fixture) told() (all []string) {
	for len(f.events.Events) > 0 {
		all = append(all, <-f.events.Events)
	}
	return all
}

// onTCP gives a memcached, which listens on a Unix socket, a port.
func onTCP(t *testing.T, server *memcachedtest.Memcached) (port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := server.Dial()
			if !assert.NoError(t, err) {
				return
			}
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near); _, _ = far.Close(), near.Close() }()
		}
	}()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func TestAnIdleCacheIsNeverWrittenAndABusyOneSeldom(t *testing.T) {
	t.Parallel()
	server := memcachedtest.StartMemcached(t)
	c, port := server.Client(), onTCP(t, server)
	f := newFixture(t, "{}", func(ctx context.Context, to target) (figures.Reading, error) {
		assert.Equal(t, target{"10.0.0.1:11211", memcached}, to)
		return readPod(ctx, target{"127.0.0.1:" + port, memcached})
	})
	f.addPod(resource.MemberMeta(f.cache, 0), "10.0.0.1", resource.MemcachedContainer)
	assert.Zero(t, f.run(12*time.Minute, nothing), "before its first request")

	c.Fill("secret-key", 30, "secret-value")
	assert.InDelta(t, 3, f.run(11*time.Minute, func() { c.Kept("secret-key", 30, "secret-value") }), 1, "under steady load")
	total := figures.Total(f.cache.Status.Traffic)
	assert.Equal(t, []int64{30, 30, 30}, []int64{total.Reads, total.Hits, total.Items})
	assert.Empty(t, f.cache.Status.Findings)
	stored, err := yaml.Marshal(f.cache)
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "secret")

	assert.Equal(t, 1, f.run(7*time.Minute, nothing), "when it falls idle")
	assert.True(t, figures.Idle(f.cache.Status.Traffic))
	f.restartOperator()
	assert.Zero(t, f.run(12*time.Minute, nothing), "when the operator restarts")
	assert.Empty(t, f.told())
}

func TestAPlainMemcachedTellsWhenItWasFlushedAndWhatItRefused(t *testing.T) {
	t.Parallel()
	server := memcachedtest.StartMemcached(t)
	c, to := server.Client(), target{"127.0.0.1:" + onTCP(t, server), memcached}
	reading, err := readPod(t.Context(), to)
	require.NoError(t, err)
	assert.Zero(t, reading.Vitals.Flushes)

	began := time.Now()
	require.Equal(t, "OK", c.Ask("flush_all"))
	require.Contains(t, c.Ask(memcachedtest.Storage("set", "large", strings.Repeat("x", 1<<20))), "too large")
	c.AwaitTicks(2)
	reading, err = readPod(t.Context(), to)

	require.NoError(t, err)
	assert.EqualValues(t, 1, reading.Vitals.Flushes.Count)
	assert.GreaterOrEqual(t, reading.Vitals.Flushes.SecondsAgo, int64(2))
	assert.LessOrEqual(t, float64(reading.Vitals.Flushes.SecondsAgo), time.Since(began).Seconds()+1)
	assert.EqualValues(t, 1, reading.Counters.TooLarge)
}

// routed is a cache of one member behind a router that says what the test wants, and it counts the readings of the member.
func routed(t *testing.T, says *vitals.Report) (*fixture, *atomic.Int64) {
	var membersRead atomic.Int64
	says.UptimeSeconds, says.Errors = 3600, map[string]int64{}
	f := newFixture(t, "{router: {enabled: true}}", func(_ context.Context, to target) (figures.Reading, error) {
		if to.program == router {
			said := *says
			said.Errors, said.Members = maps.Clone(says.Errors), maps.Clone(says.Members)
			return figures.Reading{Vitals: said}, nil
		}
		membersRead.Add(1)
		return figures.Reading{Counters: stats.Counters{UptimeSeconds: 3600, LimitBytes: 1}}, nil
	})
	f.addPod(resource.MemberMeta(f.cache, 0), "10.0.0.1", resource.RelayContainer)
	f.addPod(metav1.ObjectMeta{Namespace: f.cache.Namespace, Name: "router", Labels: naming.RouterLabels("cache")}, "10.0.0.2", resource.RouterContainer)
	return f, &membersRead
}

func TestTheMembersOfAnIdleRoutedCacheAreLeftAlone(t *testing.T) {
	t.Parallel()
	var says vitals.Report
	f, membersRead := routed(t, &says)

	assert.Zero(t, f.run(10*time.Minute, nothing))
	assert.EqualValues(t, 1, membersRead.Load())

	says.Members = map[int]stats.Requests{0: {Hits: 1}}
	assert.Equal(t, 1, f.run(time.Second, nothing))
	assert.EqualValues(t, 2, membersRead.Load())
}

func TestEndlessTroubleCostsAWriteAMinuteAndThenEnds(t *testing.T) {
	t.Parallel()
	var says vitals.Report
	f, _ := routed(t, &says)
	key := []byte(strings.Repeat("k", 64))
	require.NoError(t, env.Client.Create(t.Context(), resource.HandoverKey(f.cache, key)))
	f.addPod(metav1.ObjectMeta{Namespace: f.cache.Namespace, Name: "web"}, "10.0.0.9", "main")
	f.run(time.Second, nothing)

	writes := f.run(8*time.Minute, func() {
		says.Errors[vitals.WrongLogin] += 1000
		says.Flushes = vitals.Flushes{Count: says.Flushes.Count + 1, Sender: vitals.SealAddress(key, netip.MustParseAddr("10.0.0.9"))}
	})

	assert.InDelta(t, 7, writes, 1)
	told := f.told()
	assert.Regexp(t, `^Warning Flushed The client 10.0.0.9 \(pod web\) sent flush_all at`, told[0])
	assert.Regexp(t, `^Warning LoginsRefused Clients cannot log in \(wrong logins: 1000,`, told[1])
	assert.Len(t, told, writes+1, "an Event for the flushes of each minute, and one for the run")
	assert.Equal(t, cachev1alpha1.ReasonLoginsRefused, f.cache.Status.Findings[0].Reason)

	says.Flushes.SecondsAgo = 7200
	f.run(2*time.Minute, nothing)
	f.told()
	f.restartOperator()
	assert.Equal(t, 2, f.run(15*time.Minute, nothing), "one as each finding ends")
	assert.Empty(t, f.told())
	assert.Empty(t, f.cache.Status.Findings)
}

func TestARelayOfTheLastReleaseGivesItsCounters(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+stats.CountersPath, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"limitBytes":64,"hits":7}`) })
	old := httptest.NewServer(mux)
	defer old.Close()

	reading, err := readPod(t.Context(), target{old.Listener.Addr().String(), relay})

	require.NoError(t, err)
	assert.Equal(t, figures.Reading{Counters: stats.Counters{LimitBytes: 64, Hits: 7}}, reading)
}
