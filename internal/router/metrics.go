package router

import (
	runtimemetrics "runtime/metrics"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/metrics"
	"example.com/memcached-operator/internal/router/loop"
	"example.com/memcached-operator/internal/router/protocol"
)

func desc(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("memcached_router_"+name, help, labels, nil)
}

var (
	requestsDesc    = desc("requests_total", "Requests that a member answered without an error. Each key of a get is one.", "result")
	failedDesc      = desc("failed_requests_total", "Requests that no member could answer: the read missed, or the write failed.", "kind")
	rejectedDesc    = desc("rejected_requests_total", "Requests that the router answered with an error of its own.", "reason")
	durationDesc    = desc("request_duration_seconds", "The time from sending a request to a member until its reply.")
	slotsDesc       = desc("slots", "Slots that a member serves, that are changing hands, and whose requests fail.", "state")
	podsDesc        = desc("member_pods", "Member pods that answer the router.")
	takesWritesDesc = desc("takes_writes", "0 while all writes through this router fail.")
	heldDesc        = desc("held_requests_total", "Requests that waited for their slot to change hands.")
	lostDesc        = desc("lost_member_connections_total", "Connections to members that ended with requests unanswered.")
	closedDesc      = desc("closed_clients_total", "Clients that were closed to free memory, or because a write with noreply failed.", "reason")
	bufferDesc      = desc("buffer_bytes", "Memory that holds requests and replies.")
	allocationsDesc = desc("heap_allocations_total", "Objects that the process has allocated.")

	errorsDesc          = desc("errors_total", "Requests that ended with an error, or with a miss in place of one.", "cause")
	commandDurationDesc = desc("command_duration_seconds", "The time from sending a read, write or delete to a member until its reply.", "command")
	// The label is not "member", which a scrape sets to the router's own name.
	memberRequestsDesc = desc("member_requests_total", "Requests that were sent to a member.", "ordinal", "result")
	memberDurationDesc = desc("member_duration_seconds", "The time from sending a request to a member until its reply, by member.", "ordinal")
)

func (r *router) collect(samples chan<- prometheus.Metric) {
	table := r.Table()
	samples <- metrics.Gauge(slotsDesc, table.Served.Len(), "served")
	samples <- metrics.Gauge(slotsDesc, table.Held.Len(), "held")
	samples <- metrics.Gauge(slotsDesc, slots.Count-table.Served.Len()-table.Held.Len(), "unserved")
	samples <- metrics.Gauge(podsDesc, len(table.Pods))
	samples <- metrics.Bool(takesWritesDesc, r.refusing() == "")
	allocations := []runtimemetrics.Sample{{Name: "/gc/heap/allocs:objects"}, {Name: "/gc/heap/tiny/allocs:objects"}}
	runtimemetrics.Read(allocations)
	samples <- metrics.Counter(allocationsDesc, float64(allocations[0].Value.Uint64()+allocations[1].Value.Uint64()))
	c, ok := r.counts()
	if !ok {
		return
	}
	collectRequests(samples, c.All())
	for _, member := range c.Members {
		collectMember(samples, member)
	}
	samples <- metrics.Counter(rejectedDesc, c.Rejected[protocol.Malformed], "malformed")
	samples <- metrics.Counter(rejectedDesc, c.Rejected[protocol.TooLarge], "too_large")
	samples <- metrics.Counter(rejectedDesc, c.Rejected[protocol.Unsupported], "unsupported")
	samples <- metrics.Counter(heldDesc, c.Held)
	samples <- metrics.Counter(lostDesc, c.LostLinks)
	samples <- metrics.Counter(closedDesc, c.ClosedForMemory, "memory")
	samples <- metrics.Counter(closedDesc, c.ClosedForLostWrite, "lost_write")
	samples <- metrics.Gauge(bufferDesc, c.BufferBytes)
}

func collectRequests(samples chan<- prometheus.Metric, all *loop.MemberCounts) {
	requests := all.Requests()
	samples <- metrics.Counter(requestsDesc, requests.Hits, "hit")
	samples <- metrics.Counter(requestsDesc, requests.Misses, "miss")
	samples <- metrics.Counter(requestsDesc, requests.Writes, "write")
	samples <- metrics.Counter(failedDesc, all.Unanswered(stats.Read), "read")
	samples <- metrics.Counter(failedDesc, all.Unanswered(stats.Write)+all.Unanswered(stats.Delete), "write")
	samples <- histogram(durationDesc, requests.Latency)
	for command := range stats.Commands {
		samples <- histogram(commandDurationDesc, all.Latency[command], command.String())
	}
	for outcome := range stats.Outcomes {
		if outcome.Failed() {
			samples <- metrics.Counter(errorsDesc, all.Ended(outcome), outcome.String())
		}
	}
}

func collectMember(samples chan<- prometheus.Metric, member *loop.MemberCounts) {
	if member.Ordinal == stats.UnknownMember {
		return
	}
	ordinal, requests := strconv.Itoa(member.Ordinal), member.Requests()
	samples <- metrics.Counter(memberRequestsDesc, requests.Hits, ordinal, "hit")
	samples <- metrics.Counter(memberRequestsDesc, requests.Misses, ordinal, "miss")
	samples <- metrics.Counter(memberRequestsDesc, requests.Writes, ordinal, "write")
	samples <- metrics.Counter(memberRequestsDesc, requests.FailedReads+requests.FailedWrites, ordinal, "error")
	samples <- histogram(memberDurationDesc, requests.Latency, ordinal)
}

func histogram(desc *prometheus.Desc, h stats.Histogram, labelValues ...string) prometheus.Metric {
	total, buckets := uint64(0), map[float64]uint64{}
	for i, n := range h.Buckets {
		if i > 0 {
			buckets[(stats.FirstBucket << (i - 1)).Seconds()] = total
		}
		total += uint64(n)
	}
	return prometheus.MustNewConstHistogram(desc, total, h.Seconds, buckets, labelValues...)
}
