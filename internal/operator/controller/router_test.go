package controller

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resource"
)

const routed = "router: {enabled: true}, "

func (f *fixture) record() slots.Record {
	f.t.Helper()
	record, lost, err := resource.RecordIn(get[corev1.ConfigMap](f, "cache-slots"))
	require.NoError(f.t, err)
	require.Empty(f.t, lost)
	return record
}

// assertSize requires a cache that is Ready to have just so many members, each serving its share.
func (f *fixture) assertSize(size int) {
	f.t.Helper()
	f.waitReady()
	status, record := f.cache().Status, f.record()
	assert.Nil(f.t, status.Resize)
	assert.Equal(f.t, []int{size, size, size}, []int{int(status.Members), int(status.Router.Size), record.Ordinals()})
	assert.Len(f.t, record.Members, size)
	assert.NotContains(f.t, f.names(), fmt.Sprint("Deployment/cache-", size))
	f.nodes.withRelays(func(r *relays) {
		for ordinal := range size {
			assert.InDelta(f.t, slots.Count/size, r.byOrdinal[ordinal].serving.Len(), 1)
		}
	})
}

func (f *fixture) freezeMoves(frozen bool) { f.nodes.withRelays(func(r *relays) { r.frozen = frozen }) }

func (f *fixture) waitMoves() (resize cachev1alpha1.Resize) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		if r := f.cache().Status.Resize; assert.True(t, r != nil && r.Slots > 0, "%+v", f.cache().Status) {
			resize = *r
		}
	})
	return resize
}

func TestRoutedCacheHasOneAddressAndThenCausesNoWrites(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 2, networkPolicy: {}")

	f.assertSize(2)
	assert.Subset(t, f.names(), []string{
		"ConfigMap/cache-slots", "Deployment/cache-router", "NetworkPolicy/cache-router", "PodDisruptionBudget/cache-router", "Service/cache",
	})
	host, status := "cache."+f.namespace+".svc", f.cache().Status
	assert.Equal(t, []string{host + ":11211"}, status.Endpoints)
	assert.Equal(t, &cachev1alpha1.RouterStatus{Replicas: 2, ReadyReplicas: 2, Size: 2, Copies: 1, Capacity: "128Mi"}, status.Router)
	assert.NotContains(t, f.names(), "Service/cache-permits")
	assert.Contains(t, f.names(), "Service/cache-relays")
	assert.Contains(t, get[appsv1.Deployment](f, "cache-router").Spec.Template.Spec.Containers[0].Args, "--members-host=cache-relays.$(POD_NAMESPACE).svc")
	binding := get[corev1.Secret](f, "cache-binding").Data
	assert.Equal(t, []string{host, host + ":11211"}, []string{string(binding["host"]), string(binding["servers"])})

	// The relays' figures change with every answer.
	f.assertIdleAfterRestart()
	assert.Zero(t, f.requeue())
	f.assertNoHotLoop()
	assert.Empty(t, f.traffic.Writes())
}

func TestResizeTellsItsProgressAndReplacesNoPod(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 3")
	scale := func(size int32) {
		require.NoError(t, env.Client.SubResource("scale").Update(t.Context(), f.cache(), client.WithSubResourceBody(
			&autoscalingv1.Scale{ObjectMeta: f.meta("cache"), Spec: autoscalingv1.ScaleSpec{Replicas: size}})))
	}
	f.freezeMoves(true)

	scale(5)
	resize := f.waitMoves()
	assert.Equal(t, cachev1alpha1.Resize{From: 3, To: 5, Slots: 409, StartTime: resize.StartTime}, resize)
	assert.Equal(t, "resizing from 3 to 5 members: 0 of 409 slots have moved", f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonResizing))
	f.waitEvent(cachev1alpha1.ReasonResizeStarted, "from 3 to 5 members: 409 of 1024 slots move")

	// A change of mind, and a new operator, in mid-move.
	scale(2)
	f.start(env.Config)
	f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonResizing)
	assert.Equal(t, resize, f.waitMoves())
	assert.EqualValues(t, 5, f.cache().Status.Members)
	f.freezeMoves(false)

	f.assertSize(2)
	f.waitEvent(cachev1alpha1.ReasonResized, "to 2 members")
	assert.Equal(t, map[string]int{"cache-0": 1, "cache-1": 1, "cache-2": 1, "cache-3": 1, "cache-4": 1, "cache-router": 2}, f.nodes.podsStarted())
}

func TestScaleInIsHeldUntilTheItemsFitOrMayBeEvicted(t *testing.T) {
	t.Parallel()
	for name, remedy := range map[string]string{"memory": routed + "memory: 128Mi", "policy": "router: {enabled: true, scaleInPolicy: Evict}"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := ready(t, routed+"size: 2")
			before := f.record()
			f.nodes.withRelays(func(r *relays) { r.usedBytes = 40<<20 - 100_000 })

			f.set(routed + "size: 1")
			assert.Contains(t, f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonScaleInHeld),
				"the items took 80Mi when it was asked for, and that size has room for 57Mi. Raise spec.size, raise spec.memory to 89Mi or more")
			assert.Equal(t, before, f.record())
			f.assertIdleAfterRestart()

			f.set("size: 1, " + remedy)
			f.assertSize(1)
			assert.Equal(t, 2, f.nodes.podsStarted()["cache-router"])
		})
	}
}

func TestRolloutWaitsWhileSlotsMove(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 2")
	f.freezeMoves(true)

	f.set(routed + "size: 3, memory: 128Mi")
	f.waitMoves()
	f.reconcile()
	f.assertNoHotLoop()
	assert.Empty(t, f.nodes.replacements())

	f.freezeMoves(false)
	f.assertSize(3)
	assert.Equal(t, "cache-1 cache-0", f.nodes.replacements())
}

func TestLostOrRestoredRecordIsReplaced(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lose  func(f *fixture, backup *corev1.ConfigMap)
		cause string
	}{
		"deleted": {func(f *fixture, backup *corev1.ConfigMap) { f.remove(backup) }, "it is missing"},
		"restored": {func(f *fixture, backup *corev1.ConfigMap) {
			f.remove(backup)
			f.add(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: backup.Name, Labels: backup.Labels}, Data: backup.Data})
		}, "restored from a backup"},
		"rolled back": {func(f *fixture, backup *corev1.ConfigMap) {
			edit(f, backup.Name, func(c *corev1.ConfigMap) { c.Data = backup.Data })
		}, "has seen epoch"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := ready(t, routed+"size: 2")
			backup, identity := get[corev1.ConfigMap](f, "cache-slots"), f.record().Identity
			f.set(routed + "size: 3")
			f.assertSize(3)
			f.stop()

			c.lose(f, backup)
			f.start(env.Config)

			f.waitEvent(cachev1alpha1.ReasonRecordReplaced, c.cause)
			f.eventually(func(t assert.TestingT) {
				f.nodes.withRelays(func(r *relays) {
					for _, each := range r.byOrdinal {
						assert.True(t, each.record.Identity != identity && !each.serving.Empty())
					}
				})
			})
			f.assertSize(3)
		})
	}
}

func TestRecordOfALaterOperatorIsLeftAlone(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 1")
	edit(f, "cache-slots", func(c *corev1.ConfigMap) { c.Data["record"] = `{"format":3}` })

	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonRecordUnreadable), "upgrade the operator")
	f.assertIdleAfterRestart()
}

func TestUpgradeReplacesNoRouterUntilAccepted(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 1")
	f.defaults.RelayImage = "relay:2"
	f.start(env.Config)
	f.waitFor(cachev1alpha1.ConditionUpdateAvailable, cachev1alpha1.ReasonNewerTemplate)

	f.remove(get[appsv1.Deployment](f, "cache-router"))
	f.set("size: 2, router: {enabled: true, replicas: 3}")
	f.assertSize(2)
	f.eventually(func(t assert.TestingT) { assert.Contains(t, f.names(), "Deployment/cache-router") })
	assert.Equal(t, "relay:1", f.image("cache-router"))

	f.set(routed + "size: 2, acceptUpdate: " + f.cache().Status.AvailableUpdate)
	f.waitReady()
	assert.Equal(t, "relay:2", f.image("cache-router"))
}

func TestResizeSurvivesTheOperatorsDeathAfterEveryWrite(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.create(routed + "size: 1")
	var identity string
	for _, size := range []int{1, 2, 1} {
		f.set(fmt.Sprint(routed, "size: ", size))
		f.runKillingAfterEveryWrite()
		f.assertSize(size)
		if identity == "" {
			identity = f.record().Identity
		}
	}
	assert.Equal(t, identity, f.record().Identity, "the cache was emptied")
}

func TestTakenNameOfTheRoutersServiceIsNotPublished(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.add(&corev1.Service{ObjectMeta: f.meta("cache"), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}})
	f.start(env.Config)
	f.create(routed + "size: 1")

	assert.True(t, strings.HasPrefix(f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonNameClash), "Service cache exists"))
	assert.Empty(t, f.cache().Status.Endpoints)
	assert.False(t, meta.IsStatusConditionTrue(f.cache().Status.Conditions, cachev1alpha1.ConditionReady))
}
