package monitoring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/version"
)

// alert is a rule for any cache. prometheusRule fills in the words that begin with @.
type alert struct {
	name, severity       string
	wait                 monitoringv1.Duration
	expr                 string
	summary, description string
	// remedy is the anchor of its section in docs/troubleshooting.md.
	remedy string
}

const (
	// A member counts once, however many pods it has. The window hides a short
	// restart, so that a rollout's restarts do not add up to one long outage.
	answered = `max by (member) (max_over_time(memcached_up{@series}[2m]))`
	// Counting from the size catches a member that has no pod to scrape.
	silentMembers = `@size - (count(` + answered + ` == 1) or vector(0)) > 0`
	// Only the operator can tell a dead exporter from a dead member.
	allServe = `(memcached_operator_cache_ready_members{@series} >= @size unless on () ` + answered + ` == 0)`
)

var alerts = []alert{
	{
		name: "MemcachedMemberDown", severity: "critical", wait: "3m", remedy: "requests-fail",
		expr:        silentMembers + "\nunless on () " + allServe,
		summary:     "A member of a cache does not answer.",
		description: "Cache @namespace/@cache gets no answer from {{ $value }} of its @size members. See: kubectl describe memcached @cache -n @namespace",
	},
	{
		// memcached can answer its exporter while its relay refuses every write. The wait outlasts a
		// replacement, and the window keeps a cold rollout's replacements from adding up to one outage.
		name: "MemcachedMemberNotWritable", severity: "critical", wait: "3m", remedy: "requests-fail",
		expr: `max(memcached_operator_cache_condition{@series,condition="Ready",reason="MemberNotWritable"}) == 0
or on () count(max by (member) (max_over_time(memcached_relay_takes_writes{@series}[1m])) == 0)`,
		summary:     "A member of a cache takes no writes.",
		description: "Cache @namespace/@cache has a member that takes no writes, and its Ready condition says why. See: kubectl describe memcached @cache -n @namespace",
	},
	{
		name: "MemcachedExporterDown", severity: "warning", wait: "15m", remedy: "metrics-are-missing",
		expr:        silentMembers + "\nand on () " + allServe,
		summary:     "A member of a cache is ready, but gives no metrics.",
		description: "Cache @namespace/@cache is ready, but {{ $value }} of its @size members give no metrics. Check the exporter container, and that Prometheus may reach it.",
	},
	{
		// A full cache always evicts, so the measure is how soon it replaces all that it holds.
		name: "MemcachedEvictions", severity: "warning", wait: "15m", remedy: "it-misses",
		expr: `max by (member) (
  3600 * rate(memcached_items_evicted_total{@series}[5m]) / (memcached_current_items{@series} > 0)
) > 1`,
		summary:     "A member evicts as many items as it holds in under an hour.",
		description: `Member @namespace/{{ $labels.member }} evicts {{ $value | printf "%.1f" }} times its content an hour. Raise spec.memory.`,
	},
	{
		// Where there is a relay, its limit is the one that clients meet. A full
		// memcached refuses its exporter too, so its last count stands meanwhile.
		// That count includes the exporter's own connection.
		name: "MemcachedConnectionLimit", severity: "warning", wait: "5m", remedy: "clients-cannot-connect",
		expr: `max by (member) (
  memcached_relay_connections{@series} / memcached_relay_max_connections{@series}
    unless on (pod) memcached_relay_role{@series,role="retired"} == 1
  or
  (last_over_time(memcached_current_connections{@series}[1h]) - 1) / @connections
    and on (pod) memcached_up{@series} unless on (pod) memcached_relay_connections{@series}
) > 0.9`,
		summary:     "A @frontend is near its connection limit.",
		description: "@Frontend @namespace/{{ $labels.member }} holds {{ $value | humanizePercentage }} of its connection limit. Raise spec.maxConnections, or shrink the clients' pools.",
	},
	{
		name: "MemcachedConnectionsRefused", severity: "warning", remedy: "clients-cannot-connect",
		expr: `sum by (member) (
  increase(memcached_connections_rejected_total{@series}[5m])
  or increase(memcached_relay_refusals_total{@series,reason="limit"}[5m])
) > 0`,
		summary:     "A @frontend has refused clients at its connection limit.",
		description: "@Frontend @namespace/{{ $labels.member }} refused connections in the last 5 minutes. Raise spec.maxConnections, or shrink the clients' pools.",
	},
	{
		name: "MemcachedCertificateInvalid", severity: "warning", wait: "5m", remedy: "clients-cannot-connect",
		expr:        `max(memcached_operator_cache_condition{@series,condition="CertificateValid"}) == 0`,
		summary:     "A cache's certificate has expired, is about to, or does not name a member.",
		description: "Clients cannot verify cache @namespace/@cache, or soon will not, and its CertificateValid condition says why. See: kubectl describe memcached @cache -n @namespace",
	},
	{
		// The reason is left out, because a change of reason would restart the wait.
		name: "MemcachedRolloutStuck", severity: "warning", wait: "10m", remedy: "the-cache-is-stalled",
		expr:        `max(memcached_operator_cache_condition{@series,condition="Stalled"}) == 1`,
		summary:     "A cache cannot reach its spec without help.",
		description: "Cache @namespace/@cache is Stalled, and that condition says what to do. See: kubectl describe memcached @cache -n @namespace",
	},
}

// workingRouters counts from nothing, so that it has a value when no router has a pod to scrape.
const workingRouters = `(count(memcached_router_takes_writes{@series} == 1) or vector(0))`

// routerAlerts are added for a cache with a router.
var routerAlerts = []alert{
	{
		name: "MemcachedNoRouter", severity: "critical", wait: "3m", remedy: "clients-cannot-connect",
		expr:        workingRouters + ` == 0`,
		summary:     "No router of a cache takes writes.",
		description: "Cache @namespace/@cache has no router that takes writes. See: kubectl describe memcached @cache -n @namespace",
	},
	{
		name: "MemcachedRouterDown", severity: "warning", wait: "15m", remedy: "clients-cannot-connect",
		expr:        `@routers - (` + workingRouters + ` > 0) > 0`,
		summary:     "A cache has fewer working routers than it should.",
		description: "Cache @namespace/@cache lacks {{ $value }} of its @routers routers. See: kubectl describe memcached @cache -n @namespace",
	},
	{
		// This is what clients feel, whether the cause is a member, the record, or the network between the pods.
		name: "MemcachedSlotsUnserved", severity: "critical", wait: "3m", remedy: "requests-fail",
		expr:        `max(memcached_router_slots{@series,state="unserved"}) > 0`,
		summary:     "A router finds no member for some keys.",
		description: "A router of cache @namespace/@cache has no member for {{ $value }} of the 1024 slots, so their keys miss and their writes fail. See: kubectl describe memcached @cache -n @namespace",
	},
	{
		// The relays count too, since Prometheus may not scrape the operator. Only the operator counts a sole member's.
		name: "MemcachedFailedOver", severity: "warning", remedy: "requests-fail",
		expr: `max(increase(memcached_relay_failovers_total{@series}[15m])) > 0
or on () sum(increase(memcached_operator_cache_failovers_total{@series}[15m])) > 0`,
		summary:     "A member of a cache has failed, and its slots have gone to others.",
		description: "Cache @namespace/@cache has had a failover in the last 15 minutes, and status.lastFailover says why. See: kubectl describe memcached @cache -n @namespace",
	},
	{
		// A scale-in that is held has MemcachedRolloutStuck.
		name: "MemcachedResizeStuck", severity: "warning", wait: "30m", remedy: "a-change-does-not-finish",
		expr: `max(memcached_operator_cache_resizing{@series}) == 1
unless on () changes(memcached_operator_cache_resize_moved_slots{@series}[5m]) > 0
unless on () memcached_operator_cache_condition{@series,condition="Stalled"} == 1`,
		summary:     "A resize makes no progress.",
		description: "Cache @namespace/@cache has moved no slot for 30 minutes, and its Reconciling condition says what it waits for. See: kubectl describe memcached @cache -n @namespace",
	},
}

func prometheusRule(cache *cachev1alpha1.Memcached) *monitoringv1.PrometheusRule {
	// The frontend is what clients connect to.
	wanted, frontend, routers, reads := slices.Concat(alerts, trafficAlerts), "Member", 0, membersReads
	if cache.Spec.Routed() {
		wanted, frontend, routers, reads = slices.Concat(wanted, routerAlerts, latencyAlerts), "Router", int(cache.Routers()), routersReads
		if cache.Spec.Router.Copies > 1 {
			wanted = append(wanted, copiesAlerts...)
		}
	}
	fill := strings.NewReplacer(
		"@series", fmt.Sprintf("namespace=%q,cache=%q", cache.Namespace, cache.Name),
		"@namespace", cache.Namespace,
		"@cache", cache.Name,
		"@size", strconv.Itoa(expectedMembers(cache)),
		"@connections", strconv.Itoa(int(cache.Spec.MaxConnections)),
		"@routers", strconv.Itoa(routers),
		"@Frontend", frontend,
		"@frontend", strings.ToLower(frontend),
	).Replace

	selectors := strings.NewReplacer("@hits", reads.hits, "@reads", reads.all).Replace

	group := monitoringv1.RuleGroup{Name: "memcached"}
	for _, a := range wanted {
		rule := monitoringv1.Rule{
			Alert:       a.name,
			Expr:        intstr.FromString(fill(selectors(a.expr))),
			Labels:      map[string]string{"severity": a.severity, "namespace": cache.Namespace, "cache": cache.Name},
			Annotations: map[string]string{"summary": fill(a.summary), "description": fill(a.description), "runbook_url": version.Manual("troubleshooting.md#" + a.remedy)},
		}
		if a.wait != "" {
			rule.For = &a.wait
		}
		group.Rules = append(group.Rules, rule)
	}
	return &monitoringv1.PrometheusRule{
		ObjectMeta: objectMeta(cache),
		Spec:       monitoringv1.PrometheusRuleSpec{Groups: []monitoringv1.RuleGroup{group}},
	}
}

// expectedMembers leaves out the new members of a cache that clients shard, until the others have been emptied and they may start.
func expectedMembers(cache *cachev1alpha1.Memcached) int {
	size, ready := int(ptr.Deref(cache.Spec.Size, 1)), meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionReady)
	if !cache.Spec.Routed() && ready != nil && ready.Reason == cachev1alpha1.ReasonResizing {
		return min(size, len(cache.Status.Endpoints))
	}
	return size
}
