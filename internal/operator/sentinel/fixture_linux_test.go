package sentinel_test

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/controller"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/sentinel"
	"example.com/memcached-operator/internal/testing/standin"
	"example.com/memcached-operator/internal/testing/testenv"
)

var env *testenv.Env

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), cachev1alpha1.AddToScheme(scheme)))
	testenv.Main(m, &env, scheme, "../../../config/crd/bases")
}

// quick never polls a settled cache, so that a test hangs if a doorbell fails.
var quick = sentinel.Timing{Fast: 50 * time.Millisecond, Slow: 200 * time.Millisecond, Idle: time.Hour, Vanished: time.Hour}

// A fixture is a ready cache, which the real controller has made, with stand-ins for its pods.
type fixture struct {
	t     *testing.T
	cache *cachev1alpha1.Memcached
	*standin.Cache
	// stopLeader ends the operator that has made it.
	stopLeader func()
}

func ready(t *testing.T, size int32) *fixture {
	t.Helper()
	f := &fixture{t: t, cache: &cachev1alpha1.Memcached{}}
	f.cache.Namespace, f.cache.Name = env.Namespace(t), "cache"
	f.cache.Spec = cachev1alpha1.MemcachedSpec{Size: &size, MinReadySeconds: new(int32(0)), Router: &cachev1alpha1.Router{Enabled: true}}
	require.NoError(t, env.Client.Create(t.Context(), f.cache))
	f.startLeader(env.Config)
	f.await("the Deployments", func() bool {
		var deployments appsv1.DeploymentList
		f.list(&deployments)
		return len(deployments.Items) == int(size)+1
	})
	var err error
	f.Cache, err = standin.Start(t.Context(), env.Client, f.cache)
	t.Cleanup(f.Close)
	require.NoError(t, err)
	f.awaitReady()
	return f
}

func (f *fixture) run(config *rest.Config, setup func(ctrl.Manager) error) (stop func()) {
	informers := controller.Informers()
	informers.DefaultNamespaces = map[string]cache.Config{f.cache.Namespace: {}}
	return env.RunManager(f.t, config, informers, setup, func(o *ctrl.Options) { o.GracefulShutdownTimeout = new(testenv.Timeout) })
}

// startLeader runs the controller and its sentinel, as the operator's program does.
func (f *fixture) startLeader(config *rest.Config) {
	f.stopLeader = f.run(config, func(mgr ctrl.Manager) error {
		return controller.Setup(mgr, resource.Defaults{MemcachedImage: "memcached:1", RelayImage: "relay:1", ExporterImage: "exporter:1"})
	})
}

// startSentinel runs a sentinel with no controller, and returns when it listens to the first member. It cannot ask those that are hidden.
func (f *fixture) startSentinel(config *rest.Config, timing sentinel.Timing, hidden ...*standin.Relay) (polls *atomic.Int64) {
	polls = new(atomic.Int64)
	first := f.Relays[0].Address.String() + ":9151"
	ask := func(ctx context.Context, target probe.Target) (report.Status, error) {
		if slices.ContainsFunc(hidden, func(r *standin.Relay) bool { return strings.HasPrefix(target.Address, r.Address.String()+":") }) {
			return report.Status{}, errors.New("no route to host")
		}
		if target.Address == first {
			polls.Add(1)
		}
		return probe.Ask(ctx, target)
	}
	var s *sentinel.Sentinel
	f.run(config, func(mgr ctrl.Manager) (err error) {
		s, err = sentinel.Setup(mgr, sentinel.Options{Ask: ask, Send: probe.SendRecord, Listen: probe.Listen, Timing: timing})
		return err
	})
	f.await("the doorbell", func() bool { return s.Listening(first) && polls.Load() > 1 })
	return polls
}

func (f *fixture) await(what string, holds func() bool) {
	f.t.Helper()
	ticker := time.NewTicker(2 * testenv.Tick)
	defer ticker.Stop()
	for deadline := time.Now().Add(testenv.Timeout); !holds(); <-ticker.C {
		if time.Now().After(deadline) {
			record, _ := f.stored()
			require.FailNow(f.t, "timed out waiting for "+what, "%s\n%+v", record.Marshal(), f.status().Conditions)
		}
	}
}

// awaitPolls lets a sentinel look at the cache so many more times.
func (f *fixture) awaitPolls(polls *atomic.Int64, more int64) {
	f.t.Helper()
	until := polls.Load() + more
	f.await("more polls", func() bool { return polls.Load() >= until })
}

func (f *fixture) awaitReady() {
	f.t.Helper()
	f.await("the cache to be ready", func() bool {
		record, _ := f.stored()
		serves := func(ordinal int) bool {
			relay := f.Relays[ordinal]
			return record.Names(relay.ID()) && relay.Record().Epoch == record.Epoch && !record.Owned(ordinal).Empty()
		}
		for ordinal := range f.Relays {
			if !serves(ordinal) {
				return false
			}
		}
		return len(record.Moves) == 0 && meta.IsStatusConditionTrue(f.status().Conditions, cachev1alpha1.ConditionReady)
	})
}

// awaitServed waits until the given members have been told that they serve every slot.
func (f *fixture) awaitServed(ordinals ...int) {
	f.t.Helper()
	f.await("the slots to be served", func() bool {
		var served slots.Set
		for _, ordinal := range ordinals {
			served = served.Union(f.Relays[ordinal].Record().Owned(ordinal))
		}
		return served == slots.All()
	})
}

// awaitTold returns the cache's only failover once the status says that it has ended, and requires that one Event has said the same.
func (f *fixture) awaitTold() (last *cachev1alpha1.Failover) {
	f.t.Helper()
	f.await("the failover's end in the status", func() bool {
		last = f.status().LastFailover
		return last != nil && last.Duration != nil
	})
	require.Equal(f.t, []string{last.Message}, f.events(cachev1alpha1.ReasonFailedOver))
	return last
}

func (f *fixture) get(name string, into client.Object) {
	f.t.Helper()
	require.NoError(f.t, client.IgnoreNotFound(env.Client.Get(f.t.Context(), client.ObjectKey{Namespace: f.cache.Namespace, Name: name}, into)))
}

func (f *fixture) list(into client.ObjectList, options ...client.ListOption) {
	f.t.Helper()
	require.NoError(f.t, env.Client.List(f.t.Context(), into, append(options, client.InNamespace(f.cache.Namespace))...))
}

func (f *fixture) patchSpec(fields string) {
	f.t.Helper()
	require.NoError(f.t, env.Client.Patch(f.t.Context(), f.cache, client.RawPatch(types.MergePatchType, []byte(`{"spec":{`+fields+`}}`))))
}

func (f *fixture) status() cachev1alpha1.MemcachedStatus {
	var latest cachev1alpha1.Memcached
	f.get("cache", &latest)
	return latest.Status
}

func (f *fixture) stored() (slots.Record, failover.Log) {
	var object corev1.ConfigMap
	f.get("cache-slots", &object)
	record, _, err := resource.RecordIn(&object)
	require.NoError(f.t, err)
	return record, resource.FailoversIn(&object)
}

// events gives the note of each with a reason, as often as it has happened.
func (f *fixture) events(reason string) (notes []string) {
	var events eventsv1.EventList
	f.list(&events)
	for _, event := range events.Items {
		if event.Reason == reason {
			notes = append(notes, event.Note)
		}
		if event.Reason == reason && event.Series != nil {
			notes = append(notes, slices.Repeat([]string{event.Note}, int(event.Series.Count)-1)...)
		}
	}
	return notes
}

// kill has some members hang, and the others stop hearing them.
func (f *fixture) kill(ordinals ...int) {
	var ids []slots.ID
	for _, ordinal := range ordinals {
		f.Relays[ordinal].Hang()
		ids = append(ids, f.Relays[ordinal].ID())
	}
	f.all(func(says *report.Membership) { says.Unheard = ids })
}

func (f *fixture) all(change func(*report.Membership)) {
	for _, relay := range f.Relays {
		relay.Change(change)
	}
}

// A blackHole can make every open connection to the API server drop all that passes, as a dead node does.
type blackHole struct {
	mu    sync.Mutex // mu guards conns.
	conns []*mortalConn
}

type mortalConn struct {
	net.Conn
	dead atomic.Bool
}

func (b *blackHole) config() *rest.Config {
	config := rest.CopyConfig(env.Config)
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		mortal := &mortalConn{Conn: conn}
		b.conns = append(b.conns, mortal)
		return mortal, nil
	}
	return config
}

func (b *blackHole) swallow() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, conn := range b.conns {
		conn.dead.Store(true)
	}
}

func (c *mortalConn) Write(p []byte) (int, error) {
	if c.dead.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func (c *mortalConn) Read(p []byte) (int, error) {
	for {
		n, err := c.Conn.Read(p)
		if err != nil || !c.dead.Load() {
			return n, err
		}
	}
}
