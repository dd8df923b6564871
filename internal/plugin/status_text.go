package plugin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/findings"
	"example.com/memcached-operator/internal/contract/slots"
)

var (
	requestColumns = []string{"READS/S", "WRITES/S", "HIT-RATE", "ERRORS/S", "P50", "P99", "CONNS"}
	usageColumns   = slices.Concat([]string{"MEMORY", "FILL", "ITEMS", "EVICTED/S", "EVICTED-AGE"}, requestColumns)
)

// cells go under requestColumns.
func (r Requests) cells() []string {
	hitRate, p50, p99 := none, none, none
	if r.HitRate != nil {
		hitRate = fmt.Sprintf("%.1f%%", 100**r.HitRate)
	}
	if r.P99Microseconds > 0 {
		p50, p99 = findings.Latency(r.P50Microseconds), findings.Latency(r.P99Microseconds)
	}
	var errors float64
	for _, perSecond := range r.ErrorsPerSecond {
		errors += perSecond
	}
	return []string{rate(r.ReadsPerSecond), rate(r.WritesPerSecond), hitRate, rate(errors), p50, p99, count(r.Connections)}
}

// cells go under usageColumns.
func (u *Usage) cells() []string {
	if u == nil {
		return slices.Repeat([]string{none}, len(usageColumns))
	}
	evictedAge := none
	if u.EvictedAgeSeconds != nil {
		evictedAge = age(*u.EvictedAgeSeconds)
	}
	return append([]string{byteCount(u.LimitBytes), percent(u.fill()), count(u.Items), rate(u.EvictionsPerSecond), evictedAge}, u.Requests.cells()...)
}

func (s Status) writeText(p *page) {
	p.table(s.head())
	if len(s.Members) > 0 {
		p.line("")
		p.table(s.memberRows())
	}
	if len(s.Routers) > 0 {
		p.line("")
		p.table(s.routerRows())
	}
	p.line("")
	for i, f := range s.Findings {
		p.line(fmt.Sprintf("%d. %s: %s", i+1, f.Reason, f.Message))
	}
	if len(s.Findings) == 0 {
		p.line(s.Advice)
	}
}

// head leaves out a condition's message that a finding has.
func (s Status) head() [][]string {
	told := func(reason, message string) bool {
		return slices.ContainsFunc(s.Findings, func(f cachev1alpha1.Finding) bool { return f.Reason == reason || strings.Contains(f.Message, message) })
	}
	state := s.State
	// A step that a quota holds stalls the cache with a long message, which its finding sums up.
	if held := told(cachev1alpha1.ReasonAutoscalingHeld, s.Message); !held || s.State == cachev1alpha1.ReasonReady {
		state += ": " + s.Message
	}
	rows := [][]string{{"Cache:", fmt.Sprintf("%s/%s, size %d, memory %s", s.Namespace, s.Name, s.Size, s.Memory)}, {"Status:", state}}
	if s.Autoscaling != "" && !told(cachev1alpha1.ReasonAutoscalingHeld, s.Autoscaling) {
		rows = append(rows, []string{"Autoscaling:", s.Autoscaling})
	}
	if p := s.Protection; p != nil {
		lag := "under 1s"
		if p.LagSeconds > 0 {
			lag = age(float64(p.LagSeconds)) + " or more"
		}
		rows = append(rows, []string{"Copies:", fmt.Sprintf("%s: %d of %d slots have two, with a lag of %s", p.Reason, p.ProtectedSlots, slots.Count, lag)})
	}
	if f := s.LastFailover; f != nil && !told(cachev1alpha1.ReasonFailedOver, f.Message) {
		rows = append(rows, []string{"Last failover:", age(max(s.Time.Sub(f.StartTime.Time).Seconds(), 0)) + " ago, " + f.Message})
	}
	if s.Total != nil && len(s.Total.ErrorsPerSecond) > 0 {
		var causes []string
		for _, cause := range slices.Sorted(maps.Keys(s.Total.ErrorsPerSecond)) {
			causes = append(causes, rate(s.Total.ErrorsPerSecond[cause])+" "+figures.Words(cause))
		}
		rows = append(rows, []string{"Errors/s:", strings.Join(causes, ", ")})
	}
	if s.Recorded != nil {
		rows = append(rows, []string{"Figures:", s.Recorded.text(s.Time)})
	}
	return rows
}

func (r Recorded) text(now time.Time) string {
	if r.Time.IsZero() {
		return "none, since the operator has seen no request, and " + r.Why
	}
	return fmt.Sprintf("the operator's, from %s ago, since %s", age(max(now.Sub(r.Time).Seconds(), 0)), r.Why)
}

func (s Status) memberRows() [][]string {
	rows := [][]string{slices.Concat([]string{"MEMBER"}, usageColumns, []string{"ACTIVITY"})}
	for _, m := range s.Members {
		cells, note := m.cells(), cmp.Or(m.Activity, none)
		if len(s.Routers) > 0 {
			cells[len(cells)-1] = none // Its clients are the routers.
		}
		if m.Error != "" {
			note = "no answer: " + m.Error
		}
		rows = append(rows, slices.Concat([]string{m.Name}, cells, []string{note}))
	}
	if len(s.Members) > 1 || len(s.Routers) > 0 {
		rows = append(rows, slices.Concat([]string{"total"}, s.Total.cells(), []string{none}))
	}
	return rows
}

func (s Status) routerRows() [][]string {
	rows := [][]string{slices.Concat([]string{"ROUTER"}, requestColumns, []string{"THROTTLED"})}
	for _, r := range s.Routers {
		cells := append(r.cells(), fmt.Sprintf("%d%%", r.ThrottledPercent))
		if r.Error != "" {
			cells = append(slices.Repeat([]string{none}, len(requestColumns)), "no answer: "+r.Error)
		}
		rows = append(rows, append([]string{r.Pod}, cells...))
	}
	return rows
}

// A StatusList is the answer of status with no name.
type StatusList struct {
	Items []Status `json:"items"`

	// namespace is empty for all of them.
	namespace string
}

func (l StatusList) writeText(p *page) {
	if len(l.Items) == 0 {
		p.line("No caches found in " + cmp.Or(l.namespace, "any") + " namespace.")
		return
	}
	rows := [][]string{slices.Concat([]string{"NAMESPACE", "NAME", "READY"}, usageColumns, []string{"STATUS", "FINDING"})}
	for _, s := range l.Items {
		worst := none
		if len(s.Findings) > 0 {
			worst = s.Findings[0].Reason
		}
		rows = append(rows, slices.Concat([]string{s.Namespace, s.Name, fmt.Sprintf("%d/%d", s.ReadyMembers, s.Size)}, s.Total.cells(), []string{s.State, worst}))
	}
	if l.namespace != "" {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	p.table(rows)
	if at := slices.IndexFunc(l.Items, func(s Status) bool { return s.Recorded != nil }); at >= 0 {
		p.line("")
		p.line("Figures are the operator's, and may be five minutes old, where " + l.Items[at].Recorded.Why + ".")
	}
}
