//go:build olm

package olm

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"example.com/memcached-operator/test/harness"
)

// An install pulls and starts several pods, one after another.
const installTimeout = 10 * time.Minute

// install is a namespace in which OLM runs operators.
type install struct {
	*harness.Env
	t *testing.T
}

// removeCRDsAfter gives the next test a cluster that has never seen the operators.
func removeCRDsAfter(t *testing.T) {
	t.Cleanup(func() {
		_, err := harness.Try("kubectl", append([]string{"delete", "crds", "--ignore-not-found"}, crds...)...)
		assert.NoError(t, err)
	})
}

func newInstall(t *testing.T) *install {
	i := &install{Env: harness.NewAlone(t), t: t}
	t.Cleanup(func() {
		if t.Failed() {
			out, err := i.TryKubectl("get", "catalogsources,operatorgroups,subscriptions.operators.coreos.com,installplans,clusterserviceversions",
				"--output", `jsonpath={range .items[*]}{.kind} {.metadata.name}: {.status.phase} {.status.connectionState} {.status.conditions}{"\n"}{end}`)
			t.Log(out, err)
		}
		// OLM refuses an operator whose APIs are still provided from a namespace that is on its way out.
		i.uninstall()
	})
	return i
}

// create creates an object as config/olm ships it, but in this namespace and with a change.
func (i *install) create(file string, object client.Object, change func()) {
	i.t.Helper()
	data, err := os.ReadFile(filepath.Join(harness.Root, "config", "olm", file))
	require.NoError(i.t, err)
	require.NoError(i.t, yaml.UnmarshalStrict(data, object))
	object.SetNamespace(i.Namespace)
	change()
	i.Create(object)
}

// offer adds a catalog, and an OperatorGroup for the target namespaces. None means all.
func (i *install) offer(catalog string, targets ...string) {
	i.t.Helper()
	var source v1alpha1.CatalogSource
	i.create("catalogsource.yaml", &source, func() { source.Spec.Image = catalog })
	var group operatorsv1.OperatorGroup
	i.create("operatorgroup.yaml", &group, func() { group.Spec.TargetNamespaces = targets })
}

func (i *install) switchCatalog(catalog string) {
	i.t.Helper()
	source := &v1alpha1.CatalogSource{ObjectMeta: i.Meta(mainPackage)}
	i.Update(source, func() { source.Spec.Image = catalog })
}

func (i *install) subscribe(pkg string, changes ...func(*v1alpha1.SubscriptionSpec)) {
	i.t.Helper()
	var subscription v1alpha1.Subscription
	i.create("subscription.yaml", &subscription, func() {
		subscription.Name, subscription.Spec.Package, subscription.Spec.CatalogSourceNamespace = pkg, pkg, i.Namespace
		for _, change := range changes {
			change(subscription.Spec)
		}
	})
}

// uninstall deletes the Subscriptions and CSVs until the operators have stopped.
// Once may not do, since OLM can create a CSV again in the seconds after an upgrade.
func (i *install) uninstall() {
	i.t.Helper()
	i.wait("the operators to stop", func(c *assert.CollectT) {
		i.noteUninstall()
		_, err := i.TryKubectl("delete", "subscriptions.operators.coreos.com", "--all")
		require.NoError(c, err)
		_, err = i.TryKubectl("delete", "clusterserviceversions", "--selector", "!olm.copiedFrom")
		require.NoError(c, err)
		assert.Empty(c, i.operatorPods(c))
	})
}

// noteUninstall excuses refusals from now on: OLM removes rights, and can restore some, while the pods still run.
func (i *install) noteUninstall() {
	i.t.Helper()
	for _, pod := range i.operatorPods(i.t) {
		uninstalledAt.LoadOrStore(string(pod.UID), time.Now())
	}
}

func (i *install) waitNoOperator() {
	i.t.Helper()
	i.wait("the operators to stop", func(c *assert.CollectT) { assert.Empty(c, i.operatorPods(c)) })
}

func (i *install) operatorPods(t require.TestingT) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, i.Client.List(context.Background(), &pods, client.InNamespace(i.Namespace), client.MatchingLabels{"control-plane": "controller-manager"}))
	return pods.Items
}

func (i *install) wait(what string, check func(*assert.CollectT)) {
	i.t.Helper()
	require.EventuallyWithT(i.t, check, installTimeout, time.Second, "waiting for %s", what)
}

func csvName(pkg, version string) string { return pkg + ".v" + version }

func (i *install) waitCSV(pkg, version string, check func(*assert.CollectT, v1alpha1.ClusterServiceVersionStatus)) {
	i.t.Helper()
	i.wait(csvName(pkg, version), func(c *assert.CollectT) {
		var csv v1alpha1.ClusterServiceVersion
		require.NoError(c, i.Client.Get(i.t.Context(), i.Key(csvName(pkg, version)), &csv))
		check(c, csv.Status)
	})
}

// waitInstalled waits until a version has succeeded, and the package has only its pods. It returns one of them.
func (i *install) waitInstalled(pkg, version string) (operator corev1.Pod) {
	i.t.Helper()
	i.waitCSV(pkg, version, func(c *assert.CollectT, status v1alpha1.ClusterServiceVersionStatus) {
		require.Equal(c, v1alpha1.CSVPhaseSucceeded, status.Phase, status.Message)
		var deployment appsv1.Deployment
		require.NoError(c, i.Client.Get(i.t.Context(), i.Key(pkg+"-controller-manager"), &deployment))
		var pods corev1.PodList
		require.NoError(c, i.Client.List(i.t.Context(), &pods, client.InNamespace(i.Namespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels)))
		require.EqualValues(c, *deployment.Spec.Replicas, len(pods.Items), "pods") //nolint:testifylint // Len would print whole pods.
		for _, operator = range pods.Items {
			assert.True(c, harness.Serving(&operator))
			assert.Contains(c, operator.Spec.Containers[0].Env, corev1.EnvVar{Name: "OPERATOR_CONDITION_NAME", Value: csvName(pkg, version)})
		}
	})
	return operator
}

func (i *install) plans(t require.TestingT) []v1alpha1.InstallPlan {
	var plans v1alpha1.InstallPlanList
	require.NoError(t, i.Client.List(i.t.Context(), &plans, client.InNamespace(i.Namespace)))
	return plans.Items
}

// flagsFrom returns the flags that a variable adds to an operator-sdk command.
func flagsFrom(variable string) []string { return strings.Fields(os.Getenv(variable)) }
