package resource

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// A Shortfall is a limit that the spec cannot fit in. The CRD refuses a new one, by the same formulas.
type Shortfall struct {
	// Field is the limit's path in the resource.
	Field string
	// Mebibytes is the least that it may be.
	Mebibytes int64
}

// Shortfalls finds the limits of a spec that are too low.
//
// A minimum is less than what is derived. It covers what the spec's own settings allocate, and leaves
// out what only rare clients add: the smallest items, large multi-gets, and replies that are not read.
func Shortfalls(spec *cachev1alpha1.MemcachedSpec) (found []Shortfall) {
	check := func(field string, given cachev1alpha1.Resources, name corev1.ResourceName, minimum func(*cachev1alpha1.MemcachedSpec) int64) {
		limit, set := given.Limits[name]
		if set && limit.Value() < minimum(spec) {
			found = append(found, Shortfall{fmt.Sprintf("spec.%s.limits.%s", field, name), (minimum(spec) + mebibyte - 1) / mebibyte})
		}
	}
	check("resources", spec.Resources, corev1.ResourceMemory, memcachedMinimum)
	check("resources", spec.Resources, corev1.ResourceEphemeralStorage, diskMinimum)
	if hasRelay(spec) {
		check("relayResources", spec.RelayResources, corev1.ResourceMemory, relayMinimum)
	}
	if spec.Routed() {
		check("router.resources", spec.Router.Resources, corev1.ResourceMemory, routerMinimum)
	}
	return found
}

// largeHashPower leaves out the tables of up to 4 MiB, for which the fixed part has room.
var largeHashPower = regexp.MustCompile(`hashpower=(2[0-9])`)

func memcachedMinimum(spec *cachev1alpha1.MemcachedSpec) int64 {
	const fixed, connectionsInFixed = 48 * mebibyte, 1024
	least := spec.Memory.Value()/16*17 + fixed
	if !spec.Routed() {
		least += int64(max(0, spec.MaxConnections-connectionsInFixed)) * 8 * kibibyte
	}
	if match := largeHashPower.FindStringSubmatch(strings.Join(spec.ExtraArgs, " ")); match != nil {
		power, _ := strconv.Atoi(match[1])
		least += 8 << power
	}
	if spec.Extstore != nil {
		least += 4 * max(spec.MaxItemSize.Value(), 4*mebibyte) // A write buffer for each of its kinds of page.
	}
	return least
}

func diskMinimum(spec *cachev1alpha1.MemcachedSpec) int64 {
	if spec.Extstore == nil || spec.Extstore.StorageClassName != "" {
		return 0
	}
	return spec.Extstore.Size.Value()
}

func relayMinimum(spec *cachev1alpha1.MemcachedSpec) int64 {
	if spec.Routed() {
		spec = &cachev1alpha1.MemcachedSpec{MaxConnections: routedMemberConnections} // The clients, and their TLS, end at the routers.
	}
	return 16*mebibyte + clientBuffers(spec)
}

// routerMinimum is a router's own budgets, and a little for its sockets. Its links share both, so the number of members does not count.
func routerMinimum(spec *cachev1alpha1.MemcachedSpec) int64 {
	perThread := 14*mebibyte + 10*routerBuffer(spec)
	return 56*mebibyte + routerClients(spec) + int64(routerThreads(spec.Router.Resources))*perThread
}

// routerClients is what a router keeps for a full table of connections.
func routerClients(spec *cachev1alpha1.MemcachedSpec) int64 {
	if spec.TLS != nil {
		return int64(spec.MaxConnections) * 64 * kibibyte
	}
	return int64(spec.MaxConnections) * 16 * kibibyte
}

// routerBuffer holds the largest item. The sizes of a router's buffers are powers of two.
func routerBuffer(spec *cachev1alpha1.MemcachedSpec) int64 {
	buffer := int64(mebibyte)
	for buffer < spec.MaxItemSize.Value() {
		buffer *= 2
	}
	return buffer
}
