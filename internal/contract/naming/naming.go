// Package naming has the labels, names and ports that the operator gives to a cache's pods, and by which the plugin finds them.
package naming

import "strconv"

// Operator is the value of ManagedByLabel, and the name of the operator's field manager.
const Operator = "memcached-operator"

// The labels that say whose a pod is.
const (
	NameLabel      = "app.kubernetes.io/name"
	ManagedByLabel = "app.kubernetes.io/managed-by"
	InstanceLabel  = "app.kubernetes.io/instance"
	MemberLabel    = "cache.example.com/member"
)

// InServiceLabel is "true" on a router's pod, unless the members do not hear it. Routers of release 0.2.0 do not have it.
const InServiceLabel = "cache.example.com/in-service"

// RelayStatusPort serves the readiness, status and metrics of a relay or a router.
const RelayStatusPort = 9151

// RouterLabels select a cache's routers. They do not match the members' labels, which
// also select for the members' budget and spread, and for the scale subresource.
func RouterLabels(cache string) map[string]string {
	return map[string]string{NameLabel: "memcached-router", InstanceLabel: cache, ManagedByLabel: Operator}
}

// MemberName names a member's Deployment, Service and host.
func MemberName(cache string, ordinal int) string { return cache + "-" + strconv.Itoa(ordinal) }
