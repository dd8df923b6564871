package monitoring

// readSeries select the counters for @hits and @reads.
type readSeries struct{ hits, all string }

var (
	membersReads = readSeries{`memcached_commands_total{@series,command="get",status="hit"}`, `memcached_commands_total{@series,command="get"}`}
	// Routed members also count the reads by which they copy items to each other.
	routersReads = readSeries{`memcached_router_requests_total{@series,result="hit"}`, `memcached_router_requests_total{@series,result=~"hit|miss"}`}
)

const seeStatus = "See: kubectl memcached status @cache -n @namespace"

// trafficAlerts are for every cache.
var trafficAlerts = []alert{
	{
		// A cache is compared with its own past, since a good hit rate for one is a poor one for another.
		name: "MemcachedHitRateFell", severity: "warning", wait: "5m", remedy: "it-misses",
		expr: `sum(rate(@hits[5m])) / (sum(rate(@reads[5m])) > 1)
< sum(rate(@hits[1h] offset 10m)) / sum(rate(@reads[1h] offset 10m)) - 0.2`,
		summary:     "A cache's hit rate has fallen.",
		description: "The hit rate of cache @namespace/@cache has fallen to {{ $value | humanizePercentage }}. " + seeStatus,
	},
	{
		// The window is shorter than the wait, so that one burst is not enough.
		name: "MemcachedClientsRefused", severity: "warning", wait: "5m", remedy: "clients-cannot-connect",
		expr:        `60 * sum by (reason) (rate(memcached_relay_refusals_total{@series,reason!="limit"}[3m])) > 1`,
		summary:     "A cache keeps refusing logins or TLS handshakes.",
		description: `Cache @namespace/@cache refuses {{ $value | printf "%.0f" }} clients a minute ({{ $labels.reason }}). ` + seeStatus,
	},
}

// slowCommands leaves out a trickle, whose p99 is that of a single request.
const slowCommands = `histogram_quantile(0.99, sum by (command, le) (rate(memcached_router_command_duration_seconds_bucket{@series}[5m]))) > 0.05
and sum by (command) (rate(memcached_router_command_duration_seconds_count{@series}[5m])) > 1`

// latencyAlerts are added for a cache with a router.
var latencyAlerts = []alert{
	{
		name: "MemcachedSlow", severity: "warning", wait: "10m", remedy: "it-is-slow",
		expr:        slowCommands,
		summary:     "A cache answers slowly.",
		description: "The p99 of a {{ $labels.command }} in cache @namespace/@cache is {{ $value | humanizeDuration }}. " + seeStatus,
	},
	{
		name: "MemcachedMemberSlow", severity: "warning", wait: "10m", remedy: "it-is-slow",
		expr: `histogram_quantile(0.99, sum by (ordinal, le) (rate(memcached_router_member_duration_seconds_bucket{@series}[5m]))) > 0.05
and sum by (ordinal) (rate(memcached_router_member_duration_seconds_count{@series}[5m])) > 1
unless on () (` + slowCommands + `)`,
		summary:     "A member of a cache answers slowly.",
		description: "The p99 of member @namespace/@cache-{{ $labels.ordinal }} is {{ $value | humanizeDuration }}. " + seeStatus,
	},
}

// copiesAlerts are added for a cache with two copies.
var copiesAlerts = []alert{
	{
		// The reason is left out, because a change of reason would restart the wait.
		name: "MemcachedUnprotected", severity: "warning", wait: "10m", remedy: "items-are-at-risk",
		expr:        `max(memcached_operator_cache_condition{@series,condition="Protected"}) == 0`,
		summary:     "A cache lacks some of its second copies.",
		description: "Cache @namespace/@cache would lose items with a node, and its Protected condition says why. " + seeStatus,
	},
	{
		name: "MemcachedCopiesLag", severity: "warning", wait: "5m", remedy: "items-are-at-risk",
		expr:        `max by (member) (memcached_relay_replica_lag_seconds{@series}) >= 8`,
		summary:     "The second copies of a member are behind.",
		description: "The second copies of member @namespace/{{ $labels.member }} are {{ $value | humanizeDuration }} behind. Give the members more CPU, or raise spec.size.",
	},
}
