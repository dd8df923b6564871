//go:build bench

// Package memory measures the containers of routed caches under hostile clients, beside their derived limits. Run it with `make bench-memory`.
package memory

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/secrettest"
	"example.com/memcached-operator/test/bench/process"
	"example.com/memcached-operator/test/bench/routed"
)

var attackFor = flag.Duration("attack-for", 5*time.Second, "the length of each hostile load")

// defaults are those of the CRD that count here.
const defaults = "{containerPort: 11211, memory: 64Mi, maxItemSize: 1Mi, threads: 4, maxConnections: 1024, router: {enabled: true}}"

type shape struct {
	name                     string
	members, routers, copies int
	tls                      bool
}

// containersOf gives what the operator would run, by name.
func containersOf(b *testing.B, s shape) map[string]corev1.Container {
	cache := &cachev1alpha1.Memcached{}
	require.NoError(b, yaml.UnmarshalStrict([]byte(defaults), &cache.Spec))
	if s.tls {
		cache.Spec.TLS = &cachev1alpha1.TLS{}
	}
	member, router := resource.Template(cache, resource.Defaults{}).Spec, resource.RouterTemplate(cache, resource.Defaults{}).Spec
	containers := map[string]corev1.Container{}
	for _, c := range slices.Concat(member.InitContainers, member.Containers, router.Containers) {
		containers[c.Name] = c
	}
	return containers
}

func BenchmarkPeaks(b *testing.B) {
	names := []string{resource.MemcachedContainer, resource.RelayContainer, resource.RouterContainer}
	rows := "\n| Cache: peak and limit | memcached | Relay | Router |\n|---|---|---|---|\n"
	for _, s := range []shape{
		{name: "The default", members: 1, routers: 1},
		{name: "With TLS", members: 1, routers: 1, tls: true},
		{name: "64 routers", members: 1, routers: 64},
		{name: "16 members, two copies", members: 16, routers: 1, copies: 2},
	} {
		b.Run(s.name, func(b *testing.B) {
			containers := containersOf(b, s)
			peaks := measure(b, s, containers)
			rows += "| " + s.name + " |"
			for _, name := range names {
				limit := containers[name].Resources.Limits[corev1.ResourceMemory]
				rows += fmt.Sprintf(" %d of %s |", peaks[name]>>20, &limit)
				assert.Less(b, peaks[name], limit.Value(), name)
			}
			rows += "\n"
		})
	}
	fmt.Print(rows)
}

// measure returns the highest peak of each kind of container. It sets no limit, so that it can tell by how much one is missed.
func measure(b *testing.B, s shape, containers map[string]corev1.Container) map[string]int64 {
	t, cgroups := target{b: b}, map[string][]*process.Cgroup{}
	options := routed.Options{
		Routers: s.routers,
		MemcachedFlags: slices.DeleteFunc(containers[resource.MemcachedContainer].Args, func(arg string) bool {
			return strings.HasPrefix(arg, "--unix-socket")
		}),
		Around: func(container string, start func()) {
			for _, variable := range containers[container].Env {
				b.Setenv(variable.Name, variable.Value)
			}
			cgroup := process.NewCgroup(b)
			cgroups[container] = append(cgroups[container], cgroup)
			cgroup.Around(start)
			b.Setenv("GOMEMLIMIT", "off")
		},
	}
	if s.tls {
		certificate := secrettest.NewCertificate(b)
		options.TLSDir, t.tls = secrettest.Mount(b, b.TempDir(), certificate.Secret()), certificate.Trusted()
	}
	cache := routed.StartWith(b, s.members, options)
	t.clients, t.statuses, t.peers = cache.Ports()
	t.fill(1_000_000)
	if s.copies == 2 {
		cache.Protect()
	}

	t.attack(*attackFor)

	await.Condition(b, "the cache to serve again", func() bool {
		c := t.client()
		defer c.Close()
		c.Send("set after 0 0 1\r\nx\r\n")
		reply, _ := c.Line()
		return strings.HasPrefix(reply, "STORED")
	})
	peaks := map[string]int64{}
	for container, all := range cgroups {
		for _, cgroup := range all {
			peaks[container] = max(peaks[container], cgroup.Peak())
		}
	}
	return peaks
}
