// Command manager is the Memcached operator.
package main

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/manager"
	"example.com/memcached-operator/internal/operator/autoscale"
	"example.com/memcached-operator/internal/operator/controller"
	"example.com/memcached-operator/internal/operator/monitoring"
	"example.com/memcached-operator/internal/operator/olm"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/traffic"
)

// gcPercent is a fifth of Go's default. The heap is mostly the informers' objects, and little is allocated while caches are idle.
const gcPercent = 20

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), cachev1alpha1.AddToScheme(scheme), monitoring.AddToScheme(scheme)))
	manager.Main(manager.Operator{
		Name: naming.Operator, Scheme: scheme, Kind: &cachev1alpha1.Memcached{}, Cache: controller.Informers(), Setup: setup,
	})
}

func setup(mgr ctrl.Manager, namespaces []string) error {
	defaults := resource.Defaults{
		MemcachedImage: cmp.Or(os.Getenv("RELATED_IMAGE_MEMCACHED"), "docker.io/library/memcached:1.6.45"),
		ExporterImage:  cmp.Or(os.Getenv("RELATED_IMAGE_EXPORTER"), "quay.io/prometheus/memcached-exporter:v0.18.0"),
		RelayImage:     os.Getenv("RELATED_IMAGE_RELAY"),
	}
	if defaults.RelayImage == "" {
		return errors.New("RELATED_IMAGE_RELAY is not set: set it to the operator's own image")
	}
	var err error
	defaults.AssignedUser, err = manager.AssignsUsers(mgr.GetRESTMapper())
	if err != nil {
		return err
	}
	defaults.OperatorNamespace, err = manager.OwnNamespace()
	if err != nil {
		return err
	}
	return errors.Join(controller.Setup(mgr, defaults), autoscale.Setup(mgr), traffic.Setup(mgr), monitoring.Setup(mgr, namespaces), olm.ReportUpgradeable(mgr))
}
