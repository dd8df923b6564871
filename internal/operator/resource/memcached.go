package resource

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/stats"
)

const (
	socketDir   = "/run/memcached"
	socketPath  = socketDir + "/memcached.sock"
	extstoreDir = "/var/lib/memcached"
)

func memcachedContainer(spec *cachev1alpha1.MemcachedSpec, defaults Defaults) corev1.Container {
	c := container(spec, MemcachedContainer, cmp.Or(string(spec.Image), defaults.MemcachedImage))
	c.Args = memcachedArgs(spec)
	c.Env = spec.Env
	c.VolumeMounts = spec.ExtraVolumeMounts
	c.Resources = memcachedResources(spec)
	if disk := spec.Extstore; disk != nil && disk.StorageClassName == "" {
		// The scheduler then finds a node that has the room, and the kubelet does not evict this pod first.
		requestUnlessSet(&c.Resources, corev1.ResourceEphemeralStorage, *extstoreVolume(disk).EmptyDir.SizeLimit)
	}
	c.LivenessProbe = memcachedLiveness(spec)
	if hasRelay(spec) {
		c.ReadinessProbe = relayReadiness()
	} else {
		c.Ports = []corev1.ContainerPort{port(clientPortName, spec.ContainerPort)}
		c.ReadinessProbe = readiness(corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString(clientPortName)}})
	}
	return c
}

func memcachedArgs(spec *cachev1alpha1.MemcachedSpec) []string {
	args := []string{fmt.Sprintf("--port=%d", spec.ContainerPort)}
	if hasRelay(spec) {
		// Only this pod's containers see the socket, whichever users they run as.
		args = []string{"--unix-socket=" + socketPath, "--unix-mask=666"}
	}
	args = append(args,
		"--udp-port=0",
		"--memory-limit="+strconv.FormatInt(spec.Memory.Value()/mebibyte, 10),
		"--max-item-size="+strconv.FormatInt(spec.MaxItemSize.Value(), 10),
		fmt.Sprintf("--threads=%d", spec.Threads),
		// This flag counts file descriptors, of which each thread keeps five.
		fmt.Sprintf("--conn-limit=%d", spec.MaxConnections+5*spec.Threads+32),
		// Replies that clients do not read would otherwise grow without bound.
		fmt.Sprintf("--extended=read_buf_mem_limit=%d", replyBuffers(spec)/mebibyte),
	)
	if spec.Autoscaling != nil {
		args = append(args, "--extended="+stats.LRUOptions)
	}
	if spec.Extstore != nil {
		if page := extstorePage(spec.Extstore); page != usualPage {
			args = append(args, fmt.Sprintf("--extended=ext_page_size=%d", page/mebibyte))
		}
		args = append(args, fmt.Sprintf("--extended=ext_path=%s/extstore:%dm,ext_wbuf_size=%d",
			extstoreDir, spec.Extstore.Size.Value()/mebibyte, writeBuffer(spec)/mebibyte))
	}
	return slices.Concat(args, strings.Fields(strings.Join(spec.ExtraArgs, " ")))
}

const usualPage = 64 * mebibyte

// extstorePage keeps the number of pages below 65,535, with which memcached does not start.
func extstorePage(extstore *cachev1alpha1.Extstore) int64 {
	page := int64(usualPage)
	for extstore.Size.Value()/page >= math.MaxUint16 {
		page *= 2
	}
	return page
}

// writeBuffer must hold the largest item, and divide extstore's 64 MiB page.
func writeBuffer(spec *cachev1alpha1.MemcachedSpec) int64 {
	size := int64(4 * mebibyte)
	for size < spec.MaxItemSize.Value() {
		size *= 2
	}
	return size
}

// extstoreVolume is a little larger than the tier, for the file system's own needs.
func extstoreVolume(extstore *cachev1alpha1.Extstore) corev1.VolumeSource {
	size := wholeMebibytes(extstore.Size.Value() + extstore.Size.Value()/8)
	if extstore.StorageClassName == "" {
		return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{SizeLimit: &size}}
	}
	return corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{
		VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			StorageClassName: new(string(extstore.StorageClassName)),
			Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: size}},
		}},
	}}
}
