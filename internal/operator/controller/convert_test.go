package controller

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resource"
)

func TestAChangeOfTheRouterWaitsForItsOwnAcceptanceAndKeepsTheAddresses(t *testing.T) {
	t.Parallel()
	f := ready(t, "size: 2")
	members, member := f.cache().Status.Endpoints, get[appsv1.Deployment](f, "cache-1")
	token := func() string {
		f.waitFor(cachev1alpha1.ConditionStalled, cachev1alpha1.ReasonWouldEmptyCache)
		return f.cache().Status.RouterChange.Token
	}

	f.set(routed + "size: 1, memory: 128Mi")
	withdrawn := token()
	assert.NotContains(t, f.names(), "Deployment/cache-router")
	assert.Equal(t, member.Spec.Template, get[appsv1.Deployment](f, "cache-1").Spec.Template)
	f.set("size: 2, acceptEmptyCache: " + withdrawn)
	f.waitReady()

	f.set(routed + "size: 1, acceptEmptyCache: " + withdrawn)
	accepted := token()
	f.start(env.Config)
	f.set(routed + "size: 1, acceptEmptyCache: " + accepted)
	f.assertSize(1)
	for _, name := range []string{"cache-0", "cache-1", "cache-members"} {
		assert.True(t, resource.LeadsToRouters(get[corev1.Service](f, name)), name)
	}
	f.assertIdleAfterRestart()

	f.set("size: 2, acceptEmptyCache: " + accepted)
	back := token()
	assert.Equal(t, members, f.cache().Status.Endpoints)
	assert.Contains(t, f.names(), "Deployment/cache-router")
	f.set("size: 2, acceptEmptyCache: " + back)
	f.waitReady()
	assert.False(t, resource.LeadsToRouters(get[corev1.Service](f, "cache-1")))
	f.eventually(func(t assert.TestingT) {
		for _, name := range []string{"Service/cache", "Service/cache-relays", "ConfigMap/cache-slots", "Deployment/cache-router", "NetworkPolicy/cache-router"} {
			assert.NotContains(t, f.names(), name)
		}
	})
}

func TestARoutedCacheStopsAtSizeZeroAndComesBack(t *testing.T) {
	t.Parallel()
	f := ready(t, routed+"size: 2")
	address := f.cache().Status.Endpoints

	f.set(routed + "size: 0")
	f.waitReady()
	assert.Equal(t, address, f.cache().Status.Endpoints)
	for _, name := range []string{"Deployment/cache-0", "Deployment/cache-router", "Service/cache-0", "ConfigMap/cache-slots"} {
		assert.NotContains(t, f.names(), name)
	}
	f.assertIdleAfterRestart()

	f.set(routed + "size: 2")
	f.assertSize(2)
}
