package findings

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

var now = time.Date(2030, 1, 1, 3, 0, 0, 0, time.UTC)

func ago(d time.Duration) metav1.Time { return metav1.NewTime(now.Add(-d)) }

// A scene is a routed cache with which all is well, until a test changes it.
type scene struct {
	*cachev1alpha1.Memcached
	total, first, second, router *cachev1alpha1.Figures
	prefixes                     []Prefix
}

func newScene() *scene {
	well := func(kind, name string, reads int64) cachev1alpha1.Figures {
		return cachev1alpha1.Figures{
			Kind: kind, Name: name, Reads: reads, Hits: reads * 95 / 100, P50Microseconds: 400, P99Microseconds: 9000,
			UsedBytes: 60, LimitBytes: 64, UptimeSeconds: 3600,
		}
	}
	all := []cachev1alpha1.Figures{well("Cache", "c", 2000), well("Member", "c-0", 1000), well("Member", "c-1", 1000), well("Router", "r", 2000)}
	return &scene{total: &all[0], first: &all[1], second: &all[2], router: &all[3], Memcached: &cachev1alpha1.Memcached{
		ObjectMeta: metav1.ObjectMeta{Name: "c"},
		Spec: cachev1alpha1.MemcachedSpec{
			Size: new(int32(2)), MaxConnections: 100, MaxItemSize: new(resource.MustParse("1Mi")), Router: &cachev1alpha1.Router{Enabled: true, Copies: 1},
		},
		Status: cachev1alpha1.MemcachedStatus{Traffic: &cachev1alpha1.Traffic{Time: ago(0), Milliseconds: 2000, UsualHitPercent: 95, Figures: all}},
	}}
}

func (s *scene) condition(kind string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&s.Status.Conditions, metav1.Condition{Type: kind, Status: status, Reason: reason, Message: message})
}

func (s *scene) incident(cause string, count int64, age time.Duration) *cachev1alpha1.Incident {
	t := s.Status.Traffic
	t.Incidents = append(t.Incidents, cachev1alpha1.Incident{Cause: cause, Count: count, Since: ago(age), Last: ago(age), Pod: "r"})
	return &t.Incidents[len(t.Incidents)-1]
}

func (s *scene) crash(reason string, age time.Duration) {
	s.Status.Crashes = append(s.Status.Crashes, cachev1alpha1.Crash{Reason: reason, Time: ago(age), Message: "its words"})
}

func (s *scene) failover(age time.Duration, took *metav1.Duration) {
	s.Status.LastFailover = &cachev1alpha1.Failover{StartTime: ago(age), Duration: took, EmptiedSlots: 512, Message: "its words"}
}

func (s *scene) evict(ageSeconds int64, unreadPercent int32) {
	s.total.Evictions, s.first.Evictions, s.first.EvictedAgeSeconds, s.first.EvictedUnreadPercent = 10, 10, ageSeconds, unreadPercent
}

func (s *scene) printed() (lines []string) {
	for _, f := range Asked(s.Memcached, now, s.prefixes) {
		lines = append(lines, f.Reason+": "+f.Message)
	}
	return lines
}

const refusedPod = `member c-2 cannot create its pod (pods "x" is forbidden: exceeded quota: team, requested: pods=1, used: pods=4, limited: pods=4): lower spec.memory`

// troubles are worst first. Each alone gives one finding, which begins with want.
var troubles = []struct {
	want  string
	cause func(*scene)
}{
	{"CertificateInvalid: Clients that check the certificate cannot connect: its words.", func(s *scene) {
		s.condition("CertificateValid", metav1.ConditionFalse, "MemberNotNamed", "its words")
	}},
	{"FailingOver: Since 02:59:55 UTC, its words.", func(s *scene) {
		s.failover(5*time.Second, nil)
		s.condition("Reconciling", metav1.ConditionTrue, "FailingOver", "the same")
	}},
	{"MemberNotWritable: Some keys miss", func(s *scene) { s.condition("Ready", metav1.ConditionFalse, "MemberNotWritable", "") }},
	{"Unschedulable: The cache needs you: its words.", func(s *scene) { s.condition("Stalled", metav1.ConditionTrue, "Unschedulable", "its words") }},
	{"HandshakesFailed: Clients cannot connect (failed TLS handshakes: 9, at 03:00:00 UTC)", func(s *scene) { s.incident("tls", 9, 0) }},
	{"LoginsRefused: Clients cannot log in (wrong logins: 3, requests with no login: 2, from 02:59:00 UTC to 03:00:00 UTC)", func(s *scene) {
		s.incident("login", 3, time.Minute)
		s.incident("no_login", 2, 0)
	}},
	{"ConnectionLimit: Clients are refused at the limit of 100", func(s *scene) { s.incident("limit", 1, 0); s.router.Connections = 100 }},
	{"OutOfMemory: At 02:58:00 UTC, its words.", func(s *scene) { s.crash("OutOfMemory", 2*time.Minute) }},
	{"FailedOver: At 02:59:00 UTC, its words. Look at its pod and its node. With spec.router.copies: 2", func(s *scene) {
		s.failover(time.Minute, &metav1.Duration{Duration: 6 * time.Second})
	}},
	{"WaitingForMembers: Pods have yet to start: its words.", func(s *scene) { s.condition("Reconciling", metav1.ConditionTrue, "WaitingForMembers", "its words") }},
	{"WaitingForRouters: Pods have yet to start", func(s *scene) {
		s.condition("Reconciling", metav1.ConditionTrue, "WaitingForRouters", "")
		s.Status.Router = &cachev1alpha1.RouterStatus{}
	}},
	{"RequestsFailed: Reads missed and writes failed (requests with no member: 70", func(s *scene) { s.incident("no_member", 70, 0) }},
	{"Throttled: Router r runs into its CPU limit 80% of the time, and its p99 is 179ms", func(s *scene) {
		s.router.ThrottledPercent, s.router.P99Microseconds, s.total.P99Microseconds = 80, 179_000, 179_000
	}},
	{"Flushed: The client 10.0.0.1 (pod web) sent flush_all at 02:59:30 UTC", func(s *scene) {
		s.incident("flush", 1, 30*time.Second).Client, s.total.Hits = "10.0.0.1 (pod web)", 0
	}},
	{"ColdMember: c-1 started empty at 02:59:47 UTC, and the hit rate is 0% there and 95% elsewhere", func(s *scene) {
		s.second.UptimeSeconds, s.second.Hits, s.total.Hits = 13, 0, 950
	}},
	{"ValuesTooLarge: Values above 1Mi are refused, so their keys miss (values too large: 34", func(s *scene) { s.incident("too_large", 34, time.Minute) }},
	{"PrefixMisses: Keys that begin with v2: are 30% of the reads, and 100% of them miss", func(s *scene) {
		s.prefixes, s.total.Hits = []Prefix{{"user:", 690, 10}, {"v2:", 0, 300}}, 1380
	}},
	{"SlowMember: c-1 has a p50 of 20ms, and the other members 0.40ms", func(s *scene) { s.second.P50Microseconds = 20_000 }},
	{"SlowMember: c-0 has a p99 of 90ms, and the other members 9.0ms", func(s *scene) { s.first.P99Microseconds, s.second.P50Microseconds = 90_000, 400 }},
	{"Slow: The cache has a p99 of 60ms", func(s *scene) { s.total.P99Microseconds = 60_000 }},
	{"ConnectionLimit: r has 90 of 100 connections", func(s *scene) { s.router.Connections = 90 }},
	{"NoAnswer: No answer from c-0", func(s *scene) { s.first.Error = "timeout" }},
	{"Unprotected: The loss of a node would lose items: its words.", func(s *scene) { s.condition("Protected", metav1.ConditionFalse, "SharedNode", "its words") }},
	{"MajorityInOnePlace: ", func(s *scene) { s.condition("Protected", metav1.ConditionTrue, "MajorityInOnePlace", "") }},
	{"CopiesLag: The second copies are 16s or more behind", func(s *scene) { s.Status.Router = &cachev1alpha1.RouterStatus{ReplicaLagSeconds: 16} }},
	{"AutoscalingHeld: The autoscaler cannot grow the cache, since ResourceQuota team allows pods=4 and pods=4 is in use: raise that quota.", func(s *scene) {
		s.condition("Autoscaling", metav1.ConditionFalse, "StepHeld", "see the condition Stalled")
		s.condition("Stalled", metav1.ConditionTrue, "PodRefused", refusedPod)
		s.evict(40, 0)
	}},
	{"LowHitRate: The hit rate has fallen from 95% to 69%", func(s *scene) { s.total.Hits, s.Status.Traffic.UsualHitPercent = 1380, 95 }},
	{"LowHitRate: The hit rate is 10%, but nothing is evicted", func(s *scene) { s.total.Hits, s.Status.Traffic.UsualHitPercent = 200, 10 }},
	{"EvictingEarly: Items are evicted after 40s unused. If they are needed for longer, the cache is too small: raise spec.size", func(s *scene) { s.evict(40, 10) }},
	{"EvictingEarly: Items are evicted after 40s unused, and 100% of them were never read: look for a scan", func(s *scene) { s.evict(40, 100) }},
	{"EvictingEarly: Items are evicted after 40s unused, where the aim is 10m", func(s *scene) {
		s.evict(40, 0)
		s.Spec.Autoscaling = &cachev1alpha1.Autoscaling{RetentionSeconds: 600}
	}},
	{"RequestsRejected: Requests were rejected (unsupported commands: 6", func(s *scene) { s.incident("unsupported", 6, 0) }},
	{"Paused: ", func(s *scene) { s.Spec.Paused = true }},
	{"NotObserved: The operator has not seen the latest spec", func(s *scene) { s.Generation++ }},
	{"NotObserved: The operator has not renewed the figures since 02:45:00 UTC", func(s *scene) { s.Status.Traffic.Time = ago(15 * time.Minute) }},
	{"RollingOut: The operator is at work: its words.", func(s *scene) { s.condition("Reconciling", metav1.ConditionTrue, "RollingOut", "its words") }},
	{"NoMembers: ", func(s *scene) { s.Spec.Size = new(int32(0)) }},
	{"ExpiresSoon: ", func(s *scene) { s.condition("CertificateValid", metav1.ConditionFalse, "ExpiresSoon", "") }},
	{"OutOfMemory: At 01:00:00 UTC", func(s *scene) { s.crash("OutOfMemory", 2*time.Hour) }},
	{"LimitTooLow: ", func(s *scene) { s.condition("LimitTooLow", metav1.ConditionTrue, "BelowMinimum", "") }},
	{"Oversized: Only 25% of the memory is in use after 2d", func(s *scene) { s.total.UsedBytes, s.total.UptimeSeconds = 16, 48*3600 }},
}

func TestEachTroubleIsNamedOnceWithItsFigure(t *testing.T) {
	for _, trouble := range troubles {
		s := newScene()
		trouble.cause(s)
		lines := s.printed()
		if assert.Len(t, lines, 1, trouble.want) {
			assert.True(t, strings.HasPrefix(lines[0], trouble.want), "%q does not begin with %q", lines[0], trouble.want)
		}
	}
}

func TestOfTwoTroublesTheWorseComesFirst(t *testing.T) {
	for i, worse := range troubles {
		for _, milder := range troubles[i+1:] {
			s := newScene()
			milder.cause(s)
			worse.cause(s)
			want, _, _ := strings.Cut(worse.want, ": ")
			if excludes := strings.Contains(worse.want, "nothing is evicted") && s.total.Evictions > 0; !excludes {
				assert.Regexp(t, "^"+want+": ", strings.Join(s.printed(), "\n"), "beside %s", milder.want)
			}
		}
	}
}

func TestWhatIsNoTroubleGivesNoFinding(t *testing.T) {
	for name, change := range map[string]func(*scene){
		"a healthy cache":                   func(*scene) {},
		"one that was never used":           func(s *scene) { s.Status.Traffic = nil },
		"a mistyped password":               func(s *scene) { s.incident("login", 2, 0) },
		"refusals that have ended":          func(s *scene) { s.incident("login", 900, 5*time.Minute) },
		"a flush that has been made up for": func(s *scene) { s.incident("flush", 1, 2*time.Minute) },
		"an old failover":                   func(s *scene) { s.failover(time.Hour, &metav1.Duration{Duration: time.Second}) },
		"an old exit":                       func(s *scene) { s.crash("ContainerExited", time.Hour) },
		"evictions of old items":            func(s *scene) { s.evict(3*3600, 100) },
		"a few slow misses":                 func(s *scene) { s.total.Reads, s.total.Hits, s.total.P99Microseconds = 5, 0, 900_000 },
		"a member 1 ms slower":              func(s *scene) { s.second.P50Microseconds = 1700 },
		"an idle router at its limit":       func(s *scene) { s.router.Reads, s.router.ThrottledPercent = 0, 100 },
		"a rare prefix that misses":         func(s *scene) { s.prefixes = []Prefix{{"user:", 9000, 0}, {"lock:", 0, 100}} },
		"prefixes that all miss":            func(s *scene) { s.prefixes = []Prefix{{"user:", 0, 900}, {"lock:", 0, 100}} },
		"a young member that is full":       func(s *scene) { s.first.UptimeSeconds, s.first.Hits = 13, 400; s.evict(3*3600, 0) },
		"a young member that took over": func(s *scene) {
			s.second.UptimeSeconds, s.second.Hits = 13, 400
			s.Status.Handovers = []cachev1alpha1.Handover{{Member: "c-1", Outcome: "Warm"}}
		},
		"a young member that misses like the rest": func(s *scene) { s.second.UptimeSeconds, s.second.Hits, s.first.Hits = 13, 400, 450 },
	} {
		s := newScene()
		change(s)
		assert.Empty(t, s.printed(), name)
	}
}

func TestThePageOfTroubleHasEachFinding(t *testing.T) {
	page, err := os.ReadFile("../../../docs/troubleshooting.md")
	require.NoError(t, err)
	// These say all that there is to say.
	plain := []string{"NoAnswer", "RollingOut", "NoMembers", "Oversized"}
	for _, trouble := range troubles {
		if reason, _, _ := strings.Cut(trouble.want, ": "); !slices.Contains(plain, reason) {
			assert.Contains(t, string(page), "`"+reason+"`")
		}
	}
}

func TestAViewerIsNotToldThatAllIsWellWithACacheThatTheOperatorCannotSee(t *testing.T) {
	s := newScene()
	s.Spec.Router, s.Spec.NetworkPolicy, s.Status.Traffic = nil, &cachev1alpha1.NetworkPolicy{}, nil

	assert.Regexp(t, "^NoAnswer: spec.networkPolicy", strings.Join(s.printed(), "\n"))
	assert.Empty(t, Of(s.Memcached, now))
}

// A message that changed with the clock would have the operator write to the API server for ever.
func TestStoredFindingsDoNotChangeWithTheClock(t *testing.T) {
	for _, trouble := range troubles {
		s := newScene()
		trouble.cause(s)
		assert.Equal(t, Of(s.Memcached, now), Of(s.Memcached, now.Add(time.Minute)))
	}
}

func TestARunOfRefusalsIsTracedWhenItBeginsAndEachTenMinutes(t *testing.T) {
	var traced []int
	var last *cachev1alpha1.Traffic
	for minute := range 25 {
		s := newScene()
		run := s.incident("login", int64(1+3*minute), 0)
		run.Last = ago(-time.Duration(minute) * time.Minute)
		s.Status.Traffic.Time = run.Last
		if traces := Traces(s.Memcached, last); traces != nil {
			require.Len(t, traces, 1)
			traced = append(traced, minute)
		}
		last = s.Status.Traffic
	}
	assert.Equal(t, []int{2, 10, 20}, traced)
}
