package resource

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

const (
	kibibyte = 1 << 10
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

var (
	growthFactorFlag = regexp.MustCompile(`(^| )(-f|--slab-growth-factor)`)
	hashPowerOption  = regexp.MustCompile(`hashpower=([0-9]+)`)
)

// memcachedMemory is the most that a full, busy memcached takes.
// docs/configuration.md has the measurements behind each term.
func memcachedMemory(spec *cachev1alpha1.MemcachedSpec) int64 {
	items := spec.Memory.Value()
	hashTables := items / 6
	const processAndSlabClasses = 48 * mebibyte
	connections := int64(spec.MaxConnections) * 64 * kibibyte
	if hasRelay(spec) {
		connections = everydayBuffers(spec) // The rest is for TCP's buffers, which are then the relay's.
	}
	total := items + hashTables + processAndSlabClasses + int64(spec.Threads)*256*kibibyte + connections

	extra := strings.Join(spec.ExtraArgs, " ")
	if growthFactorFlag.MatchString(extra) {
		total += 24 * mebibyte // Up to 63 slab classes in place of 39, with a page each.
	}
	for _, match := range hashPowerOption.FindAllStringSubmatch(extra, -1) {
		power, _ := strconv.Atoi(match[1])
		total += 8 << power
	}
	if spec.Extstore != nil {
		total += 8*writeBuffer(spec) + 32*mebibyte // Its write buffers, and pages not yet on disk.
	}
	return total
}

// everydayBuffers is the part of memcachedMemory that is for requests and replies under way.
// A connection that pipelines takes a buffer of 16 KiB for its requests, and two for their replies.
func everydayBuffers(spec *cachev1alpha1.MemcachedSpec) int64 {
	if spec.Routed() {
		return routedBuffers
	}
	return int64(max(16, (spec.MaxConnections*48+1023)/1024, spec.Threads/4)) * mebibyte
}

// replyBuffers is the most that memcached may take for those. It needs 1.3 KB for each key of a
// multi-get until the reply has been read, divides the total evenly between its threads, and never
// gives any back. So each thread gets enough for 50,000 keys, as far as the user's own limit allows.
func replyBuffers(spec *cachev1alpha1.MemcachedSpec) int64 {
	if hasRelay(spec) {
		return everydayBuffers(spec) // A relay asks for the keys in small batches.
	}
	wanted := int64(min(spec.Threads, 16)) * 64 * mebibyte
	if limit, set := spec.Resources.Limits[corev1.ResourceMemory]; set {
		wanted = min(wanted, everydayBuffers(spec)+limit.Value()-memcachedMemory(spec))
	}
	return max(wanted, everydayBuffers(spec))
}

// memcachedBurst is what large multi-gets and clients that do not read can add to memcachedMemory.
//
// Behind a relay, that is what the kernel charges memcached when each of its sockets is full.
func memcachedBurst(spec *cachev1alpha1.MemcachedSpec) int64 {
	if hasRelay(spec) {
		return int64(spec.MaxConnections) * fullUnixSocket
	}
	// Either of the two at its worst is rare, so they share the room.
	return max(replyBuffers(spec)-everydayBuffers(spec), memcachedSockets(spec))
}

// memcachedResources and relayResources are those of the two containers, in any kind of cache.
func memcachedResources(spec *cachev1alpha1.MemcachedSpec) corev1.ResourceRequirements {
	memory, burst := memcachedMemory(spec), memcachedBurst(spec)
	if spec.Routed() {
		memory, burst = routedMemcached(spec)
	}
	return resources(spec.Resources, "50m", memory, burst)
}

func relayResources(spec *cachev1alpha1.MemcachedSpec) corev1.ResourceRequirements {
	if spec.Routed() {
		return resources(spec.RelayResources, "50m", routedRelayMemory, routedRelayBurst(spec))
	}
	return resources(spec.RelayResources, "50m", relayMemory(spec), relayBacklog(spec))
}

func relayMemory(spec *cachev1alpha1.MemcachedSpec) int64 { return 48*mebibyte + clientBuffers(spec) }

// clientBuffers is what a relay keeps for all the connections that it may hold.
func clientBuffers(spec *cachev1alpha1.MemcachedSpec) int64 {
	perConnection := int64(32 * kibibyte)
	if spec.TLS != nil {
		perConnection = 96 * kibibyte
	}
	return int64(spec.MaxConnections) * perConnection
}

// relayHeap is Go's share of the relay's limit. The rest is for the kernel's socket buffers.
func relayHeap(spec *cachev1alpha1.MemcachedSpec, limit int64) int64 {
	if spec.Routed() {
		return max(limit-routedRelaySockets(spec)-routedRelayMargin, routedRelayHeap)
	}
	return max(limit-relayBacklog(spec), min(limit, relayMemory(spec))) / 4 * 3
}

// relayBacklog is what the kernel charges the relay when each of its sockets, to memcached and to a client, is full. The relay keeps those small.
func relayBacklog(spec *cachev1alpha1.MemcachedSpec) int64 {
	return int64(spec.MaxConnections)*socketToMemcached + boundedSockets(spec)
}

// graceSeconds gives a replacement a minute to start, the copy its time, and
// clients theirs to find the new pod.
func graceSeconds(spec *cachev1alpha1.MemcachedSpec) int64 {
	if !spec.Warm() {
		return ColdGraceSeconds
	}
	const start, copyPerGibibyte = 60, 60
	return start + (spec.Memory.Value()*copyPerGibibyte+gibibyte-1)/gibibyte + int64(lingerSeconds(spec))
}

// resources fills in what the user left out, and never contradicts the rest.
// burst is memory that is so rarely needed that it is allowed, but set aside only as far
// as it takes to keep the limit within twice the request, as many a LimitRange demands.
func resources(given cachev1alpha1.Resources, cpu string, memory, burst int64) corev1.ResourceRequirements {
	all := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	maps.Copy(all.Requests, given.Requests)
	maps.Copy(all.Limits, given.Limits)
	if _, set := all.Limits[corev1.ResourceMemory]; !set {
		most := wholeMebibytes(memory + burst)
		all.Limits[corev1.ResourceMemory], memory = most, max(memory, most.Value()/2)
		if request := all.Requests[corev1.ResourceMemory]; request.Cmp(most) > 0 {
			all.Limits[corev1.ResourceMemory] = request
		}
	}
	requestUnlessSet(&all, corev1.ResourceCPU, resource.MustParse(cpu))
	requestUnlessSet(&all, corev1.ResourceMemory, wholeMebibytes(memory))
	return all
}

func requestUnlessSet(all *corev1.ResourceRequirements, name corev1.ResourceName, request resource.Quantity) {
	if limit, set := all.Limits[name]; set && limit.Cmp(request) < 0 {
		request = limit
	}
	if _, set := all.Requests[name]; !set {
		all.Requests[name] = request
	}
}

func wholeMebibytes(bytes int64) resource.Quantity {
	return *resource.NewQuantity((bytes+mebibyte-1)/mebibyte*mebibyte, resource.BinarySI)
}
