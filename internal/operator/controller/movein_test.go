package controller

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

const (
	forwarding = twoCopies + "size: 2, moveIn: {address: 'old:11211'}"
	switched   = twoCopies + "size: 2, moveIn: {address: 'old:11211', switched: true}"
)

func (f *fixture) gatewaySays(says report.Source) {
	says.Tried = true
	f.nodes.withRelays(func(r *relays) { r.source = says })
}

func (f *fixture) waitMovedIn(reason string) {
	f.t.Helper()
	f.eventually(func(t assert.TestingT) {
		c := meta.FindStatusCondition(f.cache().Status.Conditions, cachev1alpha1.ConditionMovedIn)
		assert.True(t, c != nil && c.Reason == reason, "waiting for %s: %+v", reason, c)
	})
}

func startMovingIn(t *testing.T, spec string) *fixture {
	f := newFixture(t)
	f.gatewaySays(report.Source{Forwarding: true})
	f.start(env.Config)
	f.create(spec)
	f.waitReady()
	return f
}

func TestMoveInWaitsForEachObstacleAndSaysWhy(t *testing.T) {
	t.Parallel()
	f := startMovingIn(t, forwarding)
	f.waitEvent(cachev1alpha1.ReasonForwarding, "both addresses show the items of old:11211")
	assert.Empty(t, f.record().Replicas)

	f.gatewaySays(report.Source{Forwarding: true, Unusable: "it refuses connections"})
	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonSourceUnusable), "as it refuses connections")
	f.set(switched)
	for reason, says := range map[string]report.Source{
		cachev1alpha1.ReasonCannotListKeys: {Forwarding: true, Quiet: true, Unlisted: "it refuses"},
		cachev1alpha1.ReasonItemsDoNotFit:  {Forwarding: true, Quiet: true, UsedBytes: 100 << 20},
		cachev1alpha1.ReasonWriterLeft:     {Forwarding: true, Disturbed: true},
	} {
		f.gatewaySays(says)
		f.waitFor(cachev1alpha1.ConditionStalled, reason)
		f.waitEvent(reason, "old:11211")
		require.Equal(t, slots.Switched, f.record().Source.Phase, reason)
	}

	f.gatewaySays(report.Source{Forwarding: true, Quiet: true})
	f.waitEvent(cachev1alpha1.ReasonCopying, "no way back")
	f.set(twoCopies + "size: 2, moveIn: {address: 'other:11211'}")
	f.waitFor(cachev1alpha1.ConditionReconciling, cachev1alpha1.ReasonMovingIn)
	f.gatewaySays(report.Source{Copied: true, Quiet: true})
	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionMovedIn, cachev1alpha1.ReasonMoved), "old:11211")
	f.waitProtected()
	f.gatewaySays(report.Source{Copied: true, Disturbed: true})
	f.waitEvent(cachev1alpha1.ReasonWriterLeft, "empties all that has left it")

	f.set(twoCopies + "size: 2")
	f.assertSize(2)
	assert.Zero(t, f.record().Source)
	assert.Nil(t, meta.FindStatusCondition(f.cache().Status.Conditions, cachev1alpha1.ConditionMovedIn))
	assert.NotContains(t, f.eventReasons(), cachev1alpha1.ReasonResizeStarted)
	assert.NotContains(t, f.eventReasons(), cachev1alpha1.ReasonResized)
	assert.NotContains(t, f.eventReasons(), cachev1alpha1.ReasonReplacingMember)
}

func TestNewRecordUsesNoSourceThatMayHaveMissedWrites(t *testing.T) {
	t.Parallel()
	f := startMovingIn(t, forwarding)
	f.set(switched)
	f.gatewaySays(report.Source{Forwarding: true, Quiet: true})
	f.waitMovedIn(cachev1alpha1.ReasonCopying)
	f.set(forwarding)

	f.remove(get[corev1.ConfigMap](f, "cache-slots"))

	f.waitFor(cachev1alpha1.ConditionMovedIn, cachev1alpha1.ReasonItemsLeftBehind)
	assert.False(t, f.record().Source.InUse())
}

func TestCacheThatIsCreatedSwitchedCopiesNothing(t *testing.T) {
	t.Parallel()
	f := startMovingIn(t, switched)

	f.waitEvent(cachev1alpha1.ReasonItemsLeftBehind, "before the cache was ready")
	assert.False(t, f.record().Source.InUse())
}

func TestSourcesSecretsAreCheckedAndReachOnlyTheMembers(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.gatewaySays(report.Source{Forwarding: true})
	f.start(env.Config)
	f.create(routed + "moveIn: {address: 'old:11211', authSecretName: old}")
	assert.Contains(t, f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonSecretUnusable), "spec.moveIn.authSecretName")

	f.add(&corev1.Secret{ObjectMeta: f.meta("old"), StringData: map[string]string{"username": "app", "password": "secret"}})
	f.reconcile()
	f.waitReady()

	const flag = "--source-auth-dir=/etc/relay/source-auth"
	assert.Contains(t, get[appsv1.Deployment](f, "cache-0").Spec.Template.Spec.Containers[0].Args, flag)
	assert.NotContains(t, get[appsv1.Deployment](f, "cache-router").Spec.Template.Spec.Containers[0].Args, flag)
	assert.True(t, f.record().Source.Login)
}

func TestMoveInIsValidated(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	create := func(spec string) error {
		return env.Client.Create(t.Context(), &cachev1alpha1.Memcached{ObjectMeta: f.meta("cache"), Spec: f.specOf(spec)}, client.DryRunAll)
	}
	for _, address := range []string{"old:11211", "old.shop.svc.:1", "192.0.2.1:65535", "[2001:db8::1]:11211"} {
		assert.NoError(t, create(routed+"moveIn: {address: '"+address+"'}"), address)
	}
	for _, address := range []string{"", "old", "old:0", "old:65536", "a:1,b:2", "-x:1", "$(NONCE):1", "http://old:80", "old:1 "} {
		assert.ErrorContains(t, create(routed+"moveIn: {address: '"+address+"'}"), "must be one HOST:PORT", address)
	}
	require.ErrorContains(t, create("moveIn: {address: 'old:1'}"), "needs spec.router")

	f.create(routed)
	cache := f.cache()
	cache.Spec.MoveIn = &cachev1alpha1.MoveIn{Address: "old:1"}
	assert.ErrorContains(t, env.Client.Update(t.Context(), cache), "is for a new cache")
}
