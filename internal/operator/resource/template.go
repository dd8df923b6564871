package resource

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// Defaults are what the operator's installation decides, rather than the resource.
type Defaults struct {
	MemcachedImage, RelayImage, ExporterImage string
	// AssignedUser is true where the platform picks each pod's user, as OpenShift does.
	AssignedUser bool
	// OperatorNamespace is empty if the operator runs outside the cluster.
	OperatorNamespace string
}

// memcachedUser is the official image's user. The image gives it by name, which
// the kubelet cannot check against runAsNonRoot.
const memcachedUser = 11211

// privilegedProjects are the namespaces in which OpenShift skips its admission, and so picks no user.
var privilegedProjects = []string{"default", "kube-public", "kube-system", "openshift", "openshift-infra", "openshift-node"}

// ColdGraceSeconds is short because an evicted pod overlaps its replacement until it exits.
const ColdGraceSeconds = 5

// Template is the pod that all members of a cache share.
func Template(cache *cachev1alpha1.Memcached, defaults Defaults) corev1.PodTemplateSpec {
	cache = cache.DeepCopy()
	spec := &cache.Spec
	if spec.Routed() {
		spec.MaxConnections = routedMemberConnections
	}
	if !hasRelay(spec) {
		spec.PodSecurityContext = withKeepAlive(spec.PodSecurityContext)
	}
	pod := basePod(cache, defaults)
	pod.Subdomain, pod.InitContainers = headlessName(cache), spec.InitContainers
	pod.TerminationGracePeriodSeconds = new(graceSeconds(spec))
	pod.Affinity, pod.TopologySpreadConstraints = affinity(spec.Affinity, otherMembers(cache)), spread(spec.TopologySpreadConstraints, otherMembers(cache))

	memcached := memcachedContainer(spec, defaults)
	if spec.Extstore != nil {
		mount(&pod, "extstore", extstoreDir, extstoreVolume(spec.Extstore), &memcached)
	}
	var exporters []corev1.Container
	if hasExporter(spec) {
		exporters = append(exporters, exporterContainer(spec, defaults))
	}
	main := memcached
	if hasRelay(spec) {
		main = relayContainer(cache, defaults, &pod)
		sharers := []*corev1.Container{&memcached, &main}
		for i := range exporters {
			sharers = append(sharers, &exporters[i])
		}
		mount(&pod, "socket", socketDir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}, sharers...)
		// A native sidecar is stopped last, so memcached outlives the relay's handover.
		memcached.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		pod.InitContainers = append(pod.InitContainers, memcached)
	}
	pod.Containers = append(append([]corev1.Container{main}, exporters...), spec.ExtraContainers...)
	pod.Volumes = append(pod.Volumes, spec.ExtraVolumes...)

	annotations := merged(spec.PodAnnotations, nil)
	labels := merged(spec.PodLabels, listedLabels(cache))
	if spec.Warm() {
		labels[LeaseLabel], annotations[NonceAnnotation] = "true", ""
	}
	if local := emptyDirs(&pod); local != "" && annotations[evictableAnnotation] == "" {
		annotations[evictableAnnotation] = local
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: annotations},
		Spec:       pod,
	}
}

// basePod holds what the pods of members and of routers have in common.
func basePod(cache *cachev1alpha1.Memcached, defaults Defaults) corev1.PodSpec {
	spec := &cache.Spec
	return corev1.PodSpec{
		// Never empty: the server would bring the last name back from its deprecated twin.
		ServiceAccountName:           cmp.Or(string(spec.ServiceAccountName), "default"),
		AutomountServiceAccountToken: new(false),
		EnableServiceLinks:           new(false),
		ImagePullSecrets:             spec.ImagePullSecrets,
		SecurityContext:              podSecurity(spec.PodSecurityContext, defaults.AssignedUser && !slices.Contains(privilegedProjects, cache.Namespace)),
		NodeSelector:                 merged(spec.NodeSelector, nil),
		Tolerations:                  tolerations(spec.Tolerations),
		PriorityClassName:            string(spec.PriorityClassName),
	}
}

// evictableAnnotation lets the cluster autoscaler remove a node despite the emptyDir volumes that it lists.
const evictableAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"

func emptyDirs(pod *corev1.PodSpec) string {
	var ours []string
	for _, volume := range pod.Volumes {
		if volume.EmptyDir != nil && strings.HasPrefix(volume.Name, volumePrefix) {
			ours = append(ours, volume.Name)
		}
	}
	return strings.Join(ours, ",")
}

// HandsOver says whether the pod or template with this metadata has warm handover.
func HandsOver(pod *metav1.ObjectMeta) bool {
	_, warm := pod.Annotations[NonceAnnotation]
	return warm
}

// HasLease says whether the pod or template with this metadata serves only under a lease.
func HasLease(pod *metav1.ObjectMeta) bool { return pod.Labels[LeaseLabel] != "" }

// container holds what the operator's containers have in common.
func container(spec *cachev1alpha1.MemcachedSpec, name, image string) corev1.Container {
	security := cmp.Or(spec.SecurityContext.DeepCopy(), &corev1.SecurityContext{})
	security.AllowPrivilegeEscalation = cmp.Or(security.AllowPrivilegeEscalation, new(false))
	security.ReadOnlyRootFilesystem = cmp.Or(security.ReadOnlyRootFilesystem, new(true))
	security.Capabilities = cmp.Or(security.Capabilities, &corev1.Capabilities{})
	if len(security.Capabilities.Drop) == 0 {
		security.Capabilities.Drop = []corev1.Capability{"ALL"}
	}
	return corev1.Container{
		Name: name, Image: image, ImagePullPolicy: spec.ImagePullPolicy, SecurityContext: security,
		// A crash's last words then reach the cache's conditions.
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
}

func podSecurity(security *corev1.PodSecurityContext, assignedUser bool) *corev1.PodSecurityContext {
	security = cmp.Or(security, &corev1.PodSecurityContext{})
	security.RunAsNonRoot = cmp.Or(security.RunAsNonRoot, new(true))
	security.SeccompProfile = cmp.Or(security.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	security.Sysctls = slices.DeleteFunc(security.Sysctls, func(s corev1.Sysctl) bool { return s.Value == "" })
	if !assignedUser {
		user := new(int64(memcachedUser))
		security.RunAsUser = cmp.Or(security.RunAsUser, user)
		security.RunAsGroup = cmp.Or(security.RunAsGroup, user)
		security.FSGroup = cmp.Or(security.FSGroup, user)
	}
	return security
}

// volumePrefix is refused in the names of users' volumes.
const volumePrefix = "memcached-"

// mount adds a volume to pod and mounts it in each container.
func mount(pod *corev1.PodSpec, name, dir string, source corev1.VolumeSource, containers ...*corev1.Container) {
	name = volumePrefix + name
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	for _, c := range containers {
		c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: dir, ReadOnly: source.Secret != nil})
	}
}

// readiness is slow to give up, because a member has no other pod to turn to.
func readiness(handler corev1.ProbeHandler) *corev1.Probe {
	return &corev1.Probe{ProbeHandler: handler, PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: 10}
}

func port(name string, number int32) corev1.ContainerPort {
	return corev1.ContainerPort{Name: name, ContainerPort: number, Protocol: corev1.ProtocolTCP}
}
