//go:build e2e && faults

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/test/harness"
)

const releasedImage = "example.com/memcached-operator:released"

// installRelease builds the latest release and runs it as its bundle has it, until upgrade is called or the test ends.
func installRelease(t *testing.T, e *harness.Env) (upgrade func()) {
	source := t.TempDir()
	e.Run("bash", "-o", "pipefail", "-c", `git archive "$0" | tar -x -C "$1" && make -C "$1" build`, harness.ReleasedCommit, source)
	e.Run("hack/cluster/ctl", "pack", releasedImage, "--user", "65532:65532", source+"/bin/manager:/manager", source+"/bin/relay:/relay")
	upgrade = sync.OnceFunc(func() {
		e.Run("hack/cluster/ctl", "install-operator", os.Getenv("IMG"), cmp.Or(os.Getenv("E2E_INSTALL"), "csv"))
	})
	t.Cleanup(upgrade)

	manifests := filepath.Join(source, "operator.yaml")
	require.NoError(t, os.WriteFile(manifests, []byte(e.Run("go", "run", "./hack/deploy/csvinstall", "-bundle", source+"/bundle", "-image", releasedImage)), 0o600))
	e.Run("kubectl", "apply", "--server-side", "--force-conflicts", "--filename", manifests)
	e.Run("kubectl", "rollout", "status", "--namespace", harness.OperatorNamespace, "deployment/"+harness.OperatorName)
	return upgrade
}

func TestFaultFreeUpgradeFromTheRelease(t *testing.T) {
	e := harness.NewAlone(t)
	upgrade := installRelease(t, e)
	e.CreateCache("plain", cachev1alpha1.MemcachedSpec{Size: new(int32(2)), Monitoring: &cachev1alpha1.Monitoring{Enabled: true}})
	e.CreateCache("warm", cachev1alpha1.MemcachedSpec{Size: new(int32(2)), WarmHandover: warmHandover()})
	e.CreateCache("cache", routedSpec(2))
	plain := e.WaitReady("plain").Status.Endpoints
	e.Store(plain...)
	warm, routed := trafficTo(t, e, "warm"), mixedTraffic(t, e, waitAddress(t, e))
	// assertRelays gives the pods that have a relay or a router.
	assertRelays := func(image string) []corev1.Pod {
		pods := slices.Concat(e.Pods("warm"), e.Pods("cache"), routerPods(t, e))
		require.Len(t, pods, 6)
		for _, pod := range pods {
			require.Equal(t, image, pod.Spec.Containers[0].Image, pod.Name)
		}
		return pods
	}
	plainPods, released := e.PodNames("plain"), assertRelays(releasedImage)
	first := recordOf(t, e)
	require.Equal(t, slots.FormatOfPermits, first.Format)

	upgrade()

	waitEvents(t, e, cachev1alpha1.ReasonUpdateRequired, 2)
	for _, pod := range released {
		e.WaitGone(&pod)
	}
	for _, name := range []string{"plain", "warm", "cache"} {
		e.WaitReady(name)
		e.WaitCondition(name, cachev1alpha1.ConditionUpdateAvailable, metav1.ConditionTrue, "closes the cache")
		e.WaitCondition(name, cachev1alpha1.ConditionAccessRestricted, metav1.ConditionFalse, "accept its update")
	}
	updated := assertRelays(os.Getenv("IMG"))
	waitEvents(t, e, cachev1alpha1.ReasonWarmHandover, 4)
	assert.Empty(t, e.Kubectl("get", "networkpolicies", "--output", "name"), "an upgrade cuts off no client")

	for _, name := range []string{"warm", "cache"} {
		e.UpdateCache(name, func(cache *cachev1alpha1.Memcached) { cache.Spec.AcceptUpdate = cache.Status.AvailableUpdate })
		e.WaitCondition(name, cachev1alpha1.ConditionAccessRestricted, metav1.ConditionTrue)
		e.WaitReady(name)
	}
	for i, pod := range assertRelays(os.Getenv("IMG")) {
		assert.Equal(t, updated[i].Name, pod.Name, "taking the policy restarts nothing")
	}

	migrated := waitSettled(e, "cache")
	assert.Equal(t, slots.Format, migrated.Format)
	assert.Equal(t, first.Identity, migrated.Identity)
	assert.Equal(t, first.Owners, migrated.Owners)
	e.Eventually("the Service of the permits to go", func(c *assert.CollectT) {
		assert.True(c, apierrors.IsNotFound(e.Client.Get(t.Context(), e.Key("cache-permits"), &corev1.Service{})))
	})
	operators := e.OperatorPods()
	require.Len(t, operators, harness.OperatorReplicas)
	assert.NotEqual(t, operators[0].Spec.NodeName, operators[1].Spec.NodeName)

	assertNothingLost(t, warm())
	assertNothingLost(t, routed())
	assert.Equal(t, plainPods, e.PodNames("plain"))
	assert.Equal(t, []int{harness.Keys, harness.Keys}, e.Hits(plain...))
}
