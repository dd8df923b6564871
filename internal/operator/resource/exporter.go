package resource

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

var exporterBehindRelay = fmt.Sprintf("127.0.0.1:%d", exporterPort)

func hasExporter(spec *cachev1alpha1.MemcachedSpec) bool {
	return spec.Monitoring != nil && spec.Monitoring.Enabled
}

// shieldExporter has the relay take the exporter's port on the pod's own addresses, and keep crowds from it.
func shieldExporter(relay *corev1.Container) {
	relay.Args = append(relay.Args, "--exporter="+exporterBehindRelay, "--pod-ips=$(POD_IPS)")
	relay.Env = append(relay.Env, podField("POD_IPS", "status.podIPs"))
}

// exporterContainer is no native sidecar, since one whose image cannot be
// pulled would keep the cache itself from starting.
func exporterContainer(spec *cachev1alpha1.MemcachedSpec, defaults Defaults) corev1.Container {
	memcached, listen := fmt.Sprintf("127.0.0.1:%d", spec.ContainerPort), fmt.Sprintf(":%d", exporterPort)
	probe := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(exporterPort)}}
	if hasRelay(spec) {
		// The exporter cannot log in, and need not on the socket. The relay takes its scrapers, so a mere connection would prove nothing.
		memcached, listen = socketPath, exporterBehindRelay
		probe = corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/metrics", Port: intstr.FromInt32(exporterPort)}}
	}
	c := container(spec, ExporterContainer, cmp.Or(string(spec.Monitoring.Image), defaults.ExporterImage))
	c.Args = []string{"--memcached.address=" + memcached, "--web.listen-address=" + listen}
	c.Ports = []corev1.ContainerPort{port("metrics", exporterPort)}
	// Not a readiness probe, which would take the member out of service. A restart of the exporter costs no key.
	c.LivenessProbe = &corev1.Probe{ProbeHandler: probe, PeriodSeconds: 30, TimeoutSeconds: 5, FailureThreshold: 5}
	c.Resources = resources(spec.Monitoring.Resources, "10m", 48*mebibyte, 0)
	return c
}
