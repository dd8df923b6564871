package resource

import (
	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// The containers of a routed cache. `make bench-memory` measures their peaks beside these figures.
//
// A change of size, copies or the number of routers replaces no pod. So each limit must do for the most that a cache can have.

const (
	maxRouters = 64
	// routedBuffers is for the requests and replies under way in a memcached behind routers.
	routedBuffers = 32 * mebibyte
	// routedRelayMemory is what a busy relay takes behind routers, and routedRelayHeap the most with copies and crowds.
	routedRelayMemory, routedRelayHeap = 24 * mebibyte, 32 * mebibyte
	// routedRelayMargin is not offered to the heap. Go's limit is soft, and with the most routers the measured peak is close to the sum of the bounds.
	routedRelayMargin = 8 * mebibyte
	// routerMemory is what a busy router takes.
	routerMemory = 64 * mebibyte
	// statusSockets is what a crowd can leave in the sockets of a status port.
	statusSockets = 6 * mebibyte
	// A router's client starts with a narrow socket. Some are widened, for clients that upload much.
	narrowSocket, widening = 40 * kibibyte, 96 * kibibyte
)

// routerLinks is the most connections that a member has from routers: one for each protocol from each of their threads.
func routerLinks(spec *cachev1alpha1.MemcachedSpec) int64 {
	return maxRouters * 2 * int64(routerThreads(spec.Router.Resources))
}

// routedMemcached parts memcachedMemory in two. Only hostile clients fill the buffers, or take a page in every slab class of a full cache.
// On top of that, the kernel charges memcached for each link that is full.
func routedMemcached(spec *cachev1alpha1.MemcachedSpec) (memory, burst int64) {
	const rare = routedBuffers + 24*mebibyte
	return memcachedMemory(spec) - rare, rare + routerLinks(spec)*fullUnixSocket
}

// routedRelaySockets is what the kernel can charge the relay. A link has its share of input and of output,
// the write that crosses the latter, and a socket to memcached.
func routedRelaySockets(spec *cachev1alpha1.MemcachedSpec) int64 {
	const leastShare = 32 * kibibyte
	sockets := statusSockets + routerLinks(spec)*(2*leastShare+crossingWrite+socketToMemcached)
	if hasExporter(spec) {
		sockets += 2 * statusSockets // Its port, in each family of addresses.
	}
	return sockets
}

// routedRelayBurst is what routers, other members and crowds can add to routedRelayMemory.
func routedRelayBurst(spec *cachev1alpha1.MemcachedSpec) int64 {
	burst := routedRelayHeap - routedRelayMemory + routedRelaySockets(spec) + routedRelayMargin
	if spec.TLS != nil {
		burst += routerLinks(spec) * 64 * kibibyte
	}
	return burst
}

// routerHeap is what a router takes when its own budgets for requests and replies are full.
func routerHeap(spec *cachev1alpha1.MemcachedSpec) int64 {
	perThread := 10*mebibyte + 10*routerBuffer(spec)
	if spec.TLS != nil {
		perThread += 6 * mebibyte
	}
	return 36*mebibyte + routerClients(spec) + int64(routerThreads(spec.Router.Resources))*perThread
}

// routerBurst is what unread replies, a full connection table and the largest items can add to routerMemory, in the router and in the kernel.
func routerBurst(spec *cachev1alpha1.MemcachedSpec) int64 {
	const unacknowledged, linkSockets = 8 * mebibyte, 12 * mebibyte
	sockets := int64(spec.MaxConnections)*narrowSocket + usualWideClients(spec)*widening + unacknowledged + int64(routerThreads(spec.Router.Resources))*linkSockets
	return routerHeap(spec) - routerMemory + sockets + statusSockets
}

func usualWideClients(spec *cachev1alpha1.MemcachedSpec) int64 {
	return max(64, int64(spec.MaxConnections)/16)
}

// wideClients spends on wide sockets whatever memory a user allows beyond the derived limit.
func wideClients(spec *cachev1alpha1.MemcachedSpec, given corev1.ResourceRequirements) int64 {
	spare := max(0, given.Limits.Memory().Value()-routerMemory-routerBurst(spec))
	return min(usualWideClients(spec)+spare/widening, max(64, int64(spec.MaxConnections)))
}
