package plugin

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

var sampledAt = time.Date(2030, 1, 1, 3, 0, 0, 0, time.UTC)

func readyCache() *cluster.Cache {
	return &cluster.Cache{Memcached: &cachev1alpha1.Memcached{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "c"},
		Spec:       cachev1alpha1.MemcachedSpec{Size: new(int32(3)), Memory: new(resource.MustParse("64Mi")), MaxConnections: 100},
		Status: cachev1alpha1.MemcachedStatus{ReadyMembers: 3, Conditions: []metav1.Condition{
			{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Ready", Message: "3 of 3 members are ready"},
		}},
	}}
}

// member has had so many hits and misses in a second, and evicted so many items at an age.
func member(name string, hits, misses, evicted, age int64) figures.Source {
	at := func(c stats.Counters, class stats.Class) *figures.Reading {
		class.Items, class.ItemBytes = 1024, 48<<10
		c.UptimeSeconds, c.LimitBytes, c.Classes = 3600, 64<<20, map[int]stats.Class{1: class}
		return &figures.Reading{Counters: c}
	}
	return figures.Source{
		Name: name, Before: at(stats.Counters{}, stats.Class{}),
		After: at(stats.Counters{Hits: hits, Misses: misses, Writes: 5}, stats.Class{Evicted: evicted, EvictedAgeSeconds: age}),
	}
}

func sampleOf(members ...figures.Source) liveSample {
	return liveSample{Sample: figures.Sample{Members: members, Took: time.Second, End: sampledAt}, activities: make([]string, len(members))}
}

func TestATotalWeighsMembersByTheirTrafficAndLeavesOutTheSilent(t *testing.T) {
	s := statusOf(readyCache(), sampleOf(member("c-0", 900, 0, 30, 60), member("c-1", 0, 100, 10, 300), figures.Source{Name: "c-2", Error: "it has\nno pod"}), nil)

	assert.Equal(t, `Cache:    shop/c, size 3, memory 64Mi
Status:   Ready: 3 of 3 members are ready

MEMBER   MEMORY   FILL   ITEMS   EVICTED/S   EVICTED-AGE   READS/S   WRITES/S   HIT-RATE   ERRORS/S   P50   P99   CONNS   ACTIVITY
c-0      64Mi     75%    1024    30          60s           900       5.0        100.0%     0          -     -     0       -
c-1      64Mi     75%    1024    10          5m            100       5.0        0.0%       0          -     -     0       -
c-2      -        -      -       -           -             -         -          -          -          -     -     -       no answer: it has\nno pod
total    128Mi    75%    2048    40          2m            1000      10         90.0%      0          -     -     0       -

1. NoAnswer: No answer from c-2, so the figures are not whole.
2. EvictingEarly: Items are evicted after 60s unused. If they are needed for longer, the cache is too small: raise spec.memory, which empties each member in turn.
`, text(t, s))
	assert.Regexp(t, `FINDING\nshop +c +3/3 +128Mi .* Ready +NoAnswer\n$`, text(t, StatusList{Items: []Status{s}}))
}

func TestAUserWhoMayNotForwardPortsGetsTheOperatorsFigures(t *testing.T) {
	cache, refused := readyCache(), sampleOf(figures.Source{Name: "c-0", Error: "no right"})
	refused.forbidden, refused.End = errors.New("you lack a right"), sampledAt.Add(40*time.Second)
	assert.Contains(t, text(t, statusOf(cache, refused, nil)), "none, since the operator has seen no request, and you lack a right\n")

	cache.Status.Traffic = figures.Of(cache.Memcached, nil, sampleOf(member("c-0", 900, 100, 0, 0)).Sample)

	assert.Regexp(t, `(?s)the operator's, from 40s ago, since you lack a right\n.*\nc-0 .* 1000 .* 90.0% .*\n\nAll is well.\n$`, text(t, statusOf(cache, refused, nil)))
}

func TestStatusShowsTheCopiesAndTheLastFailover(t *testing.T) {
	cache := readyCache()
	cache.Status.Conditions = append(cache.Status.Conditions, metav1.Condition{Type: "Protected", Status: metav1.ConditionTrue, Reason: "Protected"})
	cache.Status.Router = &cachev1alpha1.RouterStatus{ProtectedSlots: 1024, ReplicaLagSeconds: 2}
	cache.Status.LastFailover = &cachev1alpha1.Failover{StartTime: metav1.NewTime(sampledAt.Add(-5 * time.Hour)), Duration: &metav1.Duration{}, Message: "c-1 could not serve"}

	assert.Regexp(t, `Copies: +Protected: 1024 of 1024 slots have two, with a lag of 2s or more\nLast failover: +5h ago, c-1 could not serve\n`,
		text(t, statusOf(cache, sampleOf(), nil)))
}

func TestAHeldStepIsToldOnce(t *testing.T) {
	const refusal = `member c-2 cannot create its pod (exceeded quota: team, requested: pods=1, used: pods=4, limited: pods=4): lower spec.memory`
	cache := readyCache()
	cache.Status.Conditions = []metav1.Condition{
		{Type: "Ready", Status: metav1.ConditionFalse, Reason: "PodRefused", Message: refusal},
		{Type: "Stalled", Status: metav1.ConditionTrue, Reason: "PodRefused", Message: refusal},
		{Type: "Autoscaling", Status: metav1.ConditionFalse, Reason: "StepHeld", Message: "the step finds no room"},
	}

	assert.Equal(t, `Cache:    shop/c, size 3, memory 64Mi
Status:   PodRefused

1. AutoscalingHeld: The autoscaler cannot grow the cache, since ResourceQuota team allows pods=4 and pods=4 is in use: raise that quota.
`, text(t, statusOf(cache, sampleOf(), nil)))
}
