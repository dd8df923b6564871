package resource

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

const (
	// maxRouterThreads bounds a router's event loops. Each keeps two connections to every member,
	// and the most routers that a cache can have must stay within routedMemberConnections.
	maxRouterThreads = 4
	// routedMemberConnections is a member's limit behind routers, which take spec.maxConnections in its place.
	routedMemberConnections = 1024
	// routerCloseSeconds is more than a router takes to close its clients once it has drained.
	routerCloseSeconds = 10
)

// RouterTemplate is the pod of a cache's routers, or nil if it has none. Nothing
// in it depends on size or memory, so that clients keep their connections when those change.
func RouterTemplate(cache *cachev1alpha1.Memcached, defaults Defaults) *corev1.PodTemplateSpec {
	if !cache.Spec.Routed() {
		return nil
	}
	cache = cache.DeepCopy()
	spec := &cache.Spec
	pod := basePod(cache, defaults)
	pod.TerminationGracePeriodSeconds = new(int64(spec.Router.DrainSeconds + routerCloseSeconds))
	// The user's rules about other pods are written for the members.
	pod.Affinity = affinity(&corev1.Affinity{NodeAffinity: cmp.Or(spec.Affinity, &corev1.Affinity{}).NodeAffinity}, routerSelector(cache))
	pod.TopologySpreadConstraints = spread(spec.Router.TopologySpreadConstraints, routerSelector(cache))
	pod.Containers = []corev1.Container{routerContainer(cache, defaults, &pod)}
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: merged(spec.PodLabels, merged(spec.Router.PodLabels, inServiceLabels(cache))), Annotations: routerAnnotations(spec)},
		Spec:       pod,
	}
}

// routerAnnotations are the members', with the routers' own over them.
func routerAnnotations(spec *cachev1alpha1.MemcachedSpec) map[string]string {
	const scrapePort = "prometheus.io/port"
	inherited := merged(spec.PodAnnotations, nil)
	if inherited[scrapePort] == fmt.Sprint(exporterPort) {
		inherited[scrapePort] = fmt.Sprint(naming.RelayStatusPort) // A router has no exporter, and serves its own metrics.
	}
	return merged(inherited, spec.Router.PodAnnotations)
}

// routerContainer also adds the router's volumes to pod.
func routerContainer(cache *cachev1alpha1.Memcached, defaults Defaults, pod *corev1.PodSpec) corev1.Container {
	spec := &cache.Spec
	threads := routerThreads(spec.Router.Resources)
	c := container(spec, RouterContainer, defaults.RelayImage)
	c.Command = []string{"/relay", "router"}
	c.Args = []string{
		fmt.Sprintf("--listen=:%d", spec.ContainerPort),
		fmt.Sprintf("--status-listen=:%d", naming.RelayStatusPort),
		fmt.Sprintf("--max-connections=%d", spec.MaxConnections),
		fmt.Sprintf("--max-item-size=%d", spec.MaxItemSize.Value()),
		fmt.Sprintf("--threads=%d", threads),
		fmt.Sprintf("--drain=%ds", spec.Router.DrainSeconds),
		"--pod-name=$(POD_NAME)",
		"--pod-ip=$(POD_IP)",
		"--members-host=" + RelaysName(cache) + ".$(POD_NAMESPACE).svc",
		"--service-host=" + cache.Name + ".$(POD_NAMESPACE).svc",
		"--handover-key-file=" + handoverKeyDir + "/" + handoverKeyField,
		cacheIDFlag(cache),
	}
	c.Env = []corev1.EnvVar{podField("POD_NAME", "metadata.name"), podField("POD_NAMESPACE", "metadata.namespace"), podField("POD_IP", "status.podIP")}
	c.Ports = []corev1.ContainerPort{port(clientPortName, spec.ContainerPort), port(RouterMetricsPortName, naming.RelayStatusPort)}
	c.ReadinessProbe = relayReadiness()
	c.ReadinessProbe.FailureThreshold = 3 // Clients have another router to turn to.
	c.LivenessProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/livez", Port: intstr.FromInt32(naming.RelayStatusPort)}},
		PeriodSeconds: 10, TimeoutSeconds: 5, FailureThreshold: 6,
	}
	c.Resources = resources(spec.Router.Resources, "100m", routerMemory, routerBurst(spec))
	c.Args = append(c.Args, fmt.Sprintf("--wide-connections=%d", wideClients(spec, c.Resources)))
	mount(pod, "handover", handoverKeyDir, secretVolume(HandoverKeyName(cache)), &c)
	addFrontend(cache, pod, &c)
	return c
}

// routerThreads is one for each whole core that a router requests. One busy event loop
// batches more than two half-busy ones, so another pays only if it has a core of its own.
func routerThreads(given cachev1alpha1.Resources) int32 {
	cpu := given.Requests[corev1.ResourceCPU]
	return int32(min(max(cpu.MilliValue()/1000, 1), maxRouterThreads))
}

// cacheIDFlag does not use the resource's UID, which a restore changes: the next rollout
// would then start pods that the running ones refuse. The handover key tells two caches of one name apart.
func cacheIDFlag(cache *cachev1alpha1.Memcached) string {
	return "--cache-id=$(POD_NAMESPACE)/" + cache.Name
}

// routedArgs make a member's relay serve slots, and only to the cache's routers and members.
func routedArgs(cache *cachev1alpha1.Memcached) []string {
	args := []string{"--routed", "--ordinal=$(ORDINAL)", cacheIDFlag(cache), "--peers-host-of=" + cache.Name + peersInfix + "%d.$(POD_NAMESPACE).svc"}
	if cache.Spec.TLS != nil {
		args = append(args, "--encrypt-requests")
	}
	return args
}

// RouterDeployment runs the routers, from a revision's template that templateID identifies.
func RouterDeployment(cache *cachev1alpha1.Memcached, stored *corev1.PodTemplateSpec, templateID string, replicas int32) *appsv1.Deployment {
	template := stored.DeepCopy()
	template.Annotations = merged(template.Annotations, map[string]string{TemplateAnnotation: templateID})
	meta := Meta(cache, RouterName(cache))
	meta.Annotations[replicasAnnotation] = specReplicas(cache)
	return &appsv1.Deployment{
		ObjectMeta: meta,
		Spec: appsv1.DeploymentSpec{
			Replicas:             new(replicas),
			RevisionHistoryLimit: new(int32(1)),
			Selector:             routerSelector(cache),
			Strategy:             overlapping(),
			Template:             *template,
		},
	}
}

// RouterService is the one address of a cache with a router.
func RouterService(cache *cachev1alpha1.Memcached) *corev1.Service {
	return clientService(cache, Meta(cache, cache.Name), naming.RouterLabels(cache.Name))
}

// RouterBudget bounds how many routers a drain takes at once, or is nil if they have no budget.
func RouterBudget(cache *cachev1alpha1.Memcached, replicas int32) *policyv1.PodDisruptionBudget {
	router := cache.Spec.Router
	if replicas < 2 || !*router.DisruptionBudget.Enabled {
		return nil
	}
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: Meta(cache, RouterName(cache)),
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   routerSelector(cache),
			MaxUnavailable:             new(intstr.FromInt32(router.DisruptionBudget.MaxUnavailable)),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}
}

func routerSelector(cache *cachev1alpha1.Memcached) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: naming.RouterLabels(cache.Name)}
}
