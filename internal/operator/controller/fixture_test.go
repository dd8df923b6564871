package controller

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/sentinel"
	"example.com/memcached-operator/internal/testing/testenv"
)

var (
	env    *testenv.Env
	scheme = runtime.NewScheme()
)

func TestMain(m *testing.M) {
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(cachev1alpha1.AddToScheme(scheme))
	testenv.Main(m, &env, scheme, "../../../config/crd/bases")
}

const (
	// tick is slow enough to leave the API server to the operator.
	tick = 50 * time.Millisecond
	// quiet is how long a test watches for something that must not happen.
	quiet = time.Second
)

var probeTiming = probe.Timing{Call: time.Second, Steady: tick, Changing: tick, Silent: 2 * tick, Blocked: time.Hour}

var sentinelTiming = sentinel.Timing{Fast: tick, Slow: 2 * tick, Idle: 2 * tick, Vanished: tick}

// fixture is a namespace with one cache, named "cache", and an operator of its own.
type fixture struct {
	t         *testing.T
	namespace string
	nodes     *nodes
	defaults  resource.Defaults
	// vanishedFor is zero, unless a test is about pods that run on after their deletion.
	vanishedFor time.Duration

	// The running operator.
	traffic    *testenv.Traffic
	reconciler *reconciler
	stop       func()
}

// newFixture leaves the operator to be started.
func newFixture(t *testing.T) *fixture {
	t.Helper()
	namespace := env.Namespace(t)
	return &fixture{
		t: t, namespace: namespace, nodes: runNodes(t, namespace), stop: func() {},
		defaults: resource.Defaults{MemcachedImage: "memcached:1", RelayImage: "relay:1", ExporterImage: "exporter:1"},
	}
}

// ready gives a fixture whose cache is ready.
func ready(t *testing.T, spec string) *fixture {
	t.Helper()
	f := newFixture(t)
	f.start(env.Config)
	f.create(spec)
	f.waitReady()
	return f
}

// start replaces the running operator.
func (f *fixture) start(cfg *rest.Config, tune ...func(*ctrl.Options)) {
	f.t.Helper()
	f.stop()
	cfg, f.traffic = testenv.Record(cfg)
	informers := Informers()
	informers.DefaultNamespaces = map[string]cache.Config{f.namespace: {}}
	f.stop = env.RunManager(f.t, cfg, informers, func(mgr ctrl.Manager) error {
		// The tests call a reconciler of their own, beside the manager's.
		f.reconciler = newReconciler(mgr, f.defaults, probe.NewMonitor(f.nodes.ask, probeTiming), f.nodes.post)
		running := newReconciler(mgr, f.defaults, probe.NewMonitor(f.nodes.ask, probeTiming), f.nodes.post)
		running.vanishedFor, f.reconciler.vanishedFor = f.vanishedFor, f.vanishedFor
		running.Writer = f.reconciler.Writer // They are one operator, which knows what it has written.
		_, err := sentinel.Setup(mgr, sentinel.Options{Ask: f.nodes.ask, Send: f.nodes.post, Timing: sentinelTiming})
		return errors.Join(err, running.addTo(mgr))
	}, tune...)
}

func (f *fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.namespace, Name: name}
}

// specOf reads YAML fields. Rollouts do not pause unless the fields say so.
func (f *fixture) specOf(fields string) cachev1alpha1.MemcachedSpec {
	f.t.Helper()
	spec := cachev1alpha1.MemcachedSpec{MinReadySeconds: new(int32(0))}
	require.NoError(f.t, yaml.UnmarshalStrict([]byte("{"+fields+"}"), &spec))
	return spec
}

func (f *fixture) create(spec string) {
	f.t.Helper()
	f.add(&cachev1alpha1.Memcached{ObjectMeta: f.meta("cache"), Spec: f.specOf(spec)})
}

// set replaces the whole spec.
func (f *fixture) set(spec string) {
	f.t.Helper()
	edit(f, "cache", func(c *cachev1alpha1.Memcached) { c.Spec = f.specOf(spec) })
}

func (f *fixture) add(object client.Object) {
	f.t.Helper()
	require.NoError(f.t, env.Client.Create(f.t.Context(), object))
}

func (f *fixture) remove(object client.Object) {
	f.t.Helper()
	require.NoError(f.t, env.Client.Delete(f.t.Context(), object))
}

type objectOf[T any] interface {
	*T
	client.Object
}

func get[T any, P objectOf[T]](f *fixture, name string) P {
	f.t.Helper()
	object := P(new(T))
	require.NoError(f.t, env.Client.Get(f.t.Context(), client.ObjectKey{Namespace: f.namespace, Name: name}, object))
	return object
}

// edit changes an object as kubectl edit would.
func edit[T any, P objectOf[T]](f *fixture, name string, change func(P)) {
	f.t.Helper()
	backoff := retry.DefaultRetry
	backoff.Steps = 100
	require.NoError(f.t, retry.RetryOnConflict(backoff, func() error {
		object := get[T, P](f, name)
		change(object)
		return env.Client.Update(f.t.Context(), object, client.FieldOwner("kubectl-edit"))
	}))
}

func (f *fixture) cache() *cachev1alpha1.Memcached { return get[cachev1alpha1.Memcached](f, "cache") }

// eventually checks in the test's own goroutine, so check may use the fixture.
func (f *fixture) eventually(check func(assert.TestingT)) {
	f.t.Helper()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for deadline := time.Now().Add(testenv.Timeout); time.Now().Before(deadline); <-ticker.C {
		var attempt failures
		check(&attempt)
		if !attempt {
			return
		}
	}
	check(f.t)
	if f.t.Failed() {
		f.t.FailNow()
	}
}

type failures bool

func (f *failures) Errorf(string, ...any) { *f = true }

// waitFor waits until a condition holds for the current spec, and gives its message.
func (f *fixture) waitFor(condition, reason string) (message string) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		cache := f.cache()
		c := meta.FindStatusCondition(cache.Status.Conditions, condition)
		if assert.True(t, c != nil && c.Status == metav1.ConditionTrue && c.Reason == reason && c.ObservedGeneration == cache.Generation,
			"waiting for %s (%s): %+v", condition, reason, cache.Status) {
			message = c.Message
		}
	})
	return message
}

func (f *fixture) waitReady() {
	f.t.Helper()
	f.waitFor(cachev1alpha1.ConditionReady, "Ready")
}

func (f *fixture) waitEvent(reason, words string) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		var events eventsv1.EventList
		require.NoError(f.t, env.Client.List(f.t.Context(), &events, client.InNamespace(f.namespace)))
		assert.True(t, slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool {
			return e.Reason == reason && e.Regarding.Name == "cache" && strings.Contains(e.Note, words)
		}), "no Event %s with %q in %+v", reason, words, events.Items)
	})
}

// reconcile has the operator look at the cache once more, as soon as its informers run.
func (f *fixture) reconcile() (result ctrl.Result) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		var err error
		result, err = f.reconciler.Reconcile(context.Background(), ctrl.Request{NamespacedName: client.ObjectKey{Namespace: f.namespace, Name: "cache"}})
		assert.NoError(t, err)
	})
	return result
}

// requeue is when the operator means to look again, once its informers have caught up.
func (f *fixture) requeue() (after time.Duration) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		f.reconciler.superseded.Clear() // Or it might only wait for its own write.
		after = f.reconcile().RequeueAfter
		assert.NotEqual(t, staleRetry, after)
	})
	return after
}

// waitWritesEnd lets the operator finish. What a test has waited for may bring another reconcile that writes.
func (f *fixture) waitWritesEnd() {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		before := len(f.traffic.Writes())
		time.Sleep(quiet)
		assert.Empty(t, f.traffic.Writes()[before:], "the operator keeps writing")
	})
}

// assertIdleAfterRestart shows that a new operator finds nothing to write where the old one has finished.
func (f *fixture) assertIdleAfterRestart() {
	f.t.Helper()
	f.waitWritesEnd()
	f.start(env.Config)
	f.reconcile()
	assert.Empty(f.t, f.traffic.Writes())
}

// timesWritten counts the operator's writes to each object, refused ones too, but for the status and Events.
func (f *fixture) timesWritten() map[string]int {
	times := map[string]int{}
	for _, write := range f.traffic.Writes() {
		if !strings.HasSuffix(write, "/status") && !strings.Contains(write, "/events") {
			times[write]++
		}
	}
	return times
}

// waitDeploymentsObserved waits until the nodes have no status left to write.
func (f *fixture) waitDeploymentsObserved() {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		for name, object := range f.objects() {
			if d, is := object.(*appsv1.Deployment); is {
				assert.Equal(t, d.Generation, d.Status.ObservedGeneration, name)
			}
		}
	})
}

// requestsAtRest is the most that timers, and the reconciles that were under way, send in a spell.
const requestsAtRest = 40

func (f *fixture) requestsInASpell() int {
	requests := func() int { return len(f.traffic.Reads()) + len(f.traffic.Writes()) }
	before := requests()
	time.Sleep(2 * quiet)
	return requests() - before
}

func (f *fixture) assertNoHotLoop() {
	f.t.Helper()
	assert.LessOrEqual(f.t, f.requestsInASpell(), requestsAtRest, "the operator keeps sending requests")
}

// waitAtRest is assertNoHotLoop for when a rollout may be under way. That sends many requests too, but it ends.
func (f *fixture) waitAtRest() {
	f.t.Helper()
	var sent []int
	for range 4 {
		count := f.requestsInASpell()
		if count <= requestsAtRest {
			return
		}
		sent = append(sent, count)
	}
	f.t.Errorf("the operator keeps sending requests: %v in spells of %v", sent, 2*quiet)
}

// objects lists all that the operator may create in the namespace, by "Kind/name".
func (f *fixture) objects() map[string]client.Object {
	f.t.Helper()
	all := map[string]client.Object{}
	for _, list := range []client.ObjectList{
		&appsv1.DeploymentList{}, &appsv1.ControllerRevisionList{}, &corev1.ServiceList{}, &corev1.SecretList{}, &corev1.ConfigMapList{},
		&policyv1.PodDisruptionBudgetList{}, &networkingv1.NetworkPolicyList{},
	} {
		require.NoError(f.t, env.Client.List(f.t.Context(), list, client.InNamespace(f.namespace)))
		require.NoError(f.t, meta.EachListItem(list, func(item runtime.Object) error {
			kind, err := apiutil.GVKForObject(item, scheme)
			object, _ := item.(client.Object)
			all[kind.Kind+"/"+object.GetName()] = object
			return err
		}))
	}
	return all
}

// snapshot is the objects' content, less what is random or a record of the past.
func (f *fixture) snapshot() map[string]string {
	f.t.Helper()
	all := map[string]string{}
	for name, object := range f.objects() {
		var status string
		switch o := object.(type) {
		case *appsv1.Deployment:
			o.Status = appsv1.DeploymentStatus{}
			delete(o.Spec.Template.Annotations, resource.EmptiedAnnotation)
			if resource.HandsOver(&o.Spec.Template.ObjectMeta) {
				o.Spec.Template.Annotations[resource.NonceAnnotation] = "random"
			}
		case *appsv1.ControllerRevision:
			o.Revision = 0
		case *corev1.Service:
			if o.Spec.ClusterIP != corev1.ClusterIPNone {
				o.Spec.ClusterIP, o.Spec.ClusterIPs = "", nil
			}
		case *corev1.Secret:
			for key, value := range o.Data {
				if key != "key" {
					o.Data[key] = []byte(strings.ReplaceAll(string(value), f.namespace, "NAMESPACE"))
				} else if len(value) > 0 {
					o.Data[key] = []byte("random")
				}
			}
		}
		if owner := metav1.GetControllerOf(object); owner != nil {
			status = "owned by " + owner.Name + "\n"
		}
		delete(object.GetAnnotations(), "cache.example.com/applied")
		delete(object.GetAnnotations(), resource.RosterAnnotation)
		labels, annotations := object.GetLabels(), object.GetAnnotations()
		accessor, _ := object.(metav1.ObjectMetaAccessor)
		objectMeta, _ := accessor.GetObjectMeta().(*metav1.ObjectMeta)
		*objectMeta = metav1.ObjectMeta{Labels: labels, Annotations: annotations}
		text, err := json.MarshalIndent(object, "", " ")
		require.NoError(f.t, err)
		all[name] = status + string(text)
	}
	return all
}

func (f *fixture) waitSnapshot(want map[string]string) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		got := f.snapshot()
		assert.Len(t, got, len(want))
		for name := range want {
			assert.Equal(t, want[name], got[name], name)
		}
	})
}
