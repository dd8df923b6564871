package secrets

import (
	"os"
	"strings"
	"sync"
)

const usualDomain = "cluster.local"

// clusterDomain is that of the operator's own pod.
var clusterDomain = sync.OnceValue(func() string {
	resolvConf, _ := os.ReadFile("/etc/resolv.conf")
	return domainIn(string(resolvConf))
})

// domainIn finds the cluster's domain in the search path that the kubelet writes.
func domainIn(resolvConf string) string {
	for line := range strings.Lines(resolvConf) {
		// The first entry is the namespace's, which may itself be named svc.
		if words := strings.Fields(line); len(words) > 2 && words[0] == "search" && strings.HasPrefix(words[2], "svc.") {
			return strings.TrimSuffix(strings.TrimPrefix(words[2], "svc."), ".")
		}
	}
	return usualDomain
}

// certificateNames cover every size, with a router and without. A certificate that followed the spec
// would reach the pods a minute or two after clients had been told of a new address.
// The wildcards match other Services too, but only this cache's clients trust its CA.
func certificateNames(cache, namespace, domain string) []string {
	names := []string{cache, cache + "." + namespace}
	for _, host := range []string{cache, "*", "*." + cache + "-members"} {
		host += "." + namespace + ".svc"
		names = append(names, host, host+"."+domain)
	}
	return names
}
