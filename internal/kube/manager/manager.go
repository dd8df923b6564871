// Package manager sets up and runs a controller manager the way that both of
// this repository's operators want it.
package manager

import (
	"crypto/tls"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"example.com/memcached-operator/internal/version"
)

// Operator is what differs between the operators.
type Operator struct {
	// Name is printed by --version, and names the leader Lease.
	Name   string
	Scheme *runtime.Scheme
	// Kind, if set, is an object whose CRD may be applied apart from the operator. That must be of this release or a later one.
	Kind runtime.Object
	// Cache narrows the informers. Its namespaces come from WATCH_NAMESPACE.
	Cache cache.Options
	// Setup adds the controllers. No namespace means all.
	Setup func(mgr ctrl.Manager, namespaces []string) error
}

type flags struct {
	metricsAddress, metricsCertPath, probeAddress string
	metricsSecure, leaderElect, http2, version    bool
	log                                           zap.Options
}

// Main parses the command line and runs the operator until it is signalled.
func Main(operator Operator) {
	var f flags
	flag.StringVar(&f.metricsAddress, "metrics-bind-address", ":8443", "Address of the metrics endpoint, or 0 for none.")
	flag.BoolVar(&f.metricsSecure, "metrics-secure", true, "Serve metrics over HTTPS, to authorized callers only.")
	flag.StringVar(&f.metricsCertPath, "metrics-cert-path", "", "Directory with tls.crt and tls.key for metrics. Self-signed if empty.")
	flag.StringVar(&f.probeAddress, "health-probe-bind-address", ":8081", "Address of /healthz and /readyz.")
	flag.BoolVar(&f.leaderElect, "leader-elect", false, "Work only while holding the leader Lease.")
	flag.BoolVar(&f.http2, "enable-http2", false, "Allow HTTP/2 on the metrics endpoint.")
	flag.BoolVar(&f.version, "version", false, "Print the version and exit.")
	f.log.BindFlags(flag.CommandLine)
	flag.Parse()

	if f.version {
		_, _ = fmt.Fprintln(os.Stdout, operator.Name, version.Version)
		return
	}
	log := zap.New(zap.UseFlagOptions(&f.log))
	ctrl.SetLogger(log)
	klog.SetLogger(log)
	if err := run(operator, f); err != nil {
		log.Error(err, "Cannot run", "operator", operator.Name)
		os.Exit(1)
	}
}

func run(operator Operator, f flags) error {
	namespaces, err := watchedNamespaces(os.Getenv("WATCH_NAMESPACE"))
	if err != nil {
		return err
	}
	operator.Cache.DefaultNamespaces = namespaces
	if transform := operator.Cache.DefaultTransform; transform != nil {
		operator.Cache.NewInformer = pagedInformers(transform)
	}
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster: %w", err)
	}
	ctx := ctrl.SetupSignalHandler()
	if operator.Kind != nil {
		if err := awaitCRD(ctx, config, operator.Scheme, operator.Kind, crdTimeout); err != nil {
			return err
		}
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                 operator.Scheme,
		Cache:                  operator.Cache,
		Metrics:                f.metrics(),
		HealthProbeBindAddress: f.probeAddress,
		LeaderElection:         f.leaderElect,
		LeaderElectionID:       operator.Name,
		// Twice the default, so that a busy node or a slow API server does not cost the Lease.
		LeaseDuration: new(30 * time.Second),
		RenewDeadline: new(20 * time.Second),
		// Safe because the process exits as soon as the manager has stopped.
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}
	if err := operator.Setup(mgr, slices.Sorted(maps.Keys(namespaces))); err != nil {
		return fmt.Errorf("adding the controllers: %w", err)
	}
	if err := mgr.AddHealthzCheck("ping", healthz.Ping); err != nil {
		return err
	}
	if err := mgr.AddReadyzCheck("informers", synced(mgr.GetCache())); err != nil {
		return err
	}
	ctrl.Log.Info("Starting", "operator", operator.Name, "version", version.Version, "namespaces", os.Getenv("WATCH_NAMESPACE"))
	return mgr.Start(ctx)
}

func (f flags) metrics() metricsserver.Options {
	options := metricsserver.Options{BindAddress: f.metricsAddress, SecureServing: f.metricsSecure, CertDir: f.metricsCertPath}
	if f.metricsSecure {
		options.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	if !f.http2 {
		options.TLSOpts = append(options.TLSOpts, func(c *tls.Config) { c.NextProtos = []string{"http/1.1"} })
	}
	return options
}

// synced fails while an informer cannot list, as when a permission is missing.
func synced(informers cache.Cache) healthz.Checker {
	return func(request *http.Request) error {
		if !informers.WaitForCacheSync(request.Context()) {
			return fmt.Errorf("informers have not synced: %w", request.Context().Err())
		}
		return nil
	}
}

// watchedNamespaces reads a comma-separated list. An empty one gives nil, which means all.
func watchedNamespaces(list string) (map[string]cache.Config, error) {
	var namespaces map[string]cache.Config
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if name == "" {
			continue
		}
		if faults := validation.IsDNS1123Label(name); len(faults) > 0 {
			return nil, fmt.Errorf("WATCH_NAMESPACE: %q is not a namespace (separate names with commas): %s", name, faults[0])
		}
		if namespaces == nil {
			namespaces = map[string]cache.Config{}
		}
		namespaces[name] = cache.Config{}
	}
	return namespaces, nil
}
