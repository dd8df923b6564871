package resource

import (
	"strconv"
	"strings"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// Under cgroup v2, a container is charged for what waits in its TCP sockets. These are for one client that has stopped reading.
const (
	// boundedSocket is in a relay, which bounds its own sockets.
	boundedSocket = 224 * kibibyte
	// unboundedSocket is in memcached, which has no option for it. This is the most that has been measured with Linux's defaults.
	unboundedSocket = 624 * kibibyte
	// crossingWrite is the one write that can take a socket past its bound.
	crossingWrite = 64 * kibibyte
	// socketToMemcached is the relay's end of a Unix socket. memcached's end is net.core.wmem_default's usual
	// 208Ki, and the write that crosses it. Nothing can lower that for one pod.
	socketToMemcached, fullUnixSocket = 48 * kibibyte, 256 * kibibyte
)

// boundedSockets is what the kernel charges a relay when all its clients have stalled.
func boundedSockets(spec *cachev1alpha1.MemcachedSpec) int64 {
	return int64(spec.MaxConnections) * boundedSocket
}

// memcachedSockets is what they add to memcachedMemory where there is no relay.
//
// Two sysctls can bound them, and count if the user sets both. The operator does not set them: a kubelet
// before 1.32 would refuse the pod, as would a namespace that pins an earlier Pod Security version.
func memcachedSockets(spec *cachev1alpha1.MemcachedSpec) int64 {
	each := int64(unboundedSocket)
	if in, out := largestBuffer(spec, "tcp_rmem"), largestBuffer(spec, "tcp_wmem"); in > 0 && out > 0 {
		each = min(each, in+out+crossingWrite)
	}
	each -= 16 * kibibyte // memcachedMemory has that much.
	// More clients than these count only as far as that raises no request, or a small cache would reserve gibibytes.
	const alwaysCounted = 1024
	return min(int64(spec.MaxConnections)*each, max(alwaysCounted*each, memcachedMemory(spec)))
}

// largestBuffer is the most that a sysctl of three sizes lets a buffer be, or 0 if the pod does not set it.
func largestBuffer(spec *cachev1alpha1.MemcachedSpec, name string) (largest int64) {
	if spec.PodSecurityContext == nil {
		return 0
	}
	for _, sysctl := range spec.PodSecurityContext.Sysctls {
		sizes := strings.Fields(sysctl.Value)
		if sysctl.Name != "net.ipv4."+name || len(sizes) != 3 {
			continue
		}
		for _, text := range sizes {
			size, _ := strconv.ParseInt(text, 10, 32)
			largest = max(largest, size)
		}
	}
	return largest
}
