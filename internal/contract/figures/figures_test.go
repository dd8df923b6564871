package figures

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

var (
	now   = time.Date(2030, 1, 1, 3, 0, 0, 0, time.UTC)
	cache = &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Name: "c"}}
)

func memcached(uptime, hits int64) *Reading {
	return &Reading{Time: now, Counters: stats.Counters{UptimeSeconds: uptime, LimitBytes: 64, Hits: hits}}
}

func requests(hits int64, each time.Duration) (r stats.Requests) {
	r.Hits = hits
	r.Latency.Observe(each, hits)
	return r
}

func router(errors map[string]int64, members map[int]stats.Requests) *Reading {
	return &Reading{Time: now, Vitals: vitals.Report{Errors: errors, Members: members}}
}

func TestRoutersSayWhatEachMemberWasAskedAndHowLongItTook(t *testing.T) {
	traffic := Of(cache, nil, Sample{
		End: now, Took: time.Second,
		// The members' own counts include a move's.
		Members: []Source{{Name: "c-0", Before: memcached(5, 0), After: memcached(6, 5000)}, {Name: "c-1", Error: "gone"}},
		Routers: []Source{
			{
				Name: "a", Pod: "a", Before: router(map[string]int64{"too_large": 6}, map[int]stats.Requests{0: requests(1000, time.Millisecond)}),
				After: router(map[string]int64{"too_large": 40, "made up": 1}, map[int]stats.Requests{0: requests(1060, time.Millisecond)}),
			},
			{
				Name: "b", Pod: "b", Before: router(map[string]int64{}, nil),
				After: router(map[string]int64{}, map[int]stats.Requests{0: requests(30, time.Millisecond), 1: requests(10, 100*time.Millisecond)}),
			},
		},
	})

	total, members := Total(traffic), OfKind(traffic, cachev1alpha1.FiguresOfMember)
	assert.Equal(t, []int64{100, 90, 10}, []int64{total.Reads, members[0].Reads, members[1].Reads})
	assert.Equal(t, map[string]int64{"too_large": 34}, total.Errors)
	assert.InDelta(t, 750, total.P50Microseconds, 250)
	assert.InDelta(t, 96_000, total.P99Microseconds, 32_000)
	assert.InDelta(t, 750, members[0].P99Microseconds, 250)
	assert.EqualValues(t, 64, total.LimitBytes)
	assert.Equal(t, []cachev1alpha1.Incident{{Cause: "too_large", Count: 34, Since: traffic.Time, Last: traffic.Time, Pod: "a"}}, traffic.Incidents)
}

func TestWhatAMemberCountsWithNoGoodEarlierReading(t *testing.T) {
	for name, c := range map[string]struct {
		source Source
		reads  int64
	}{
		"it was not read":        {Source{After: memcached(900, 70)}, 0},
		"it has restarted":       {Source{Before: memcached(900, 5000), After: memcached(2, 70)}, 70},
		"its counts are reset":   {Source{Before: memcached(900, 5000), After: memcached(902, 70)}, 0},
		"its router is of 0.2.0": {Source{Before: memcached(900, 5000), After: memcached(902, 5070)}, 70},
	} {
		traffic := Of(cache, nil, Sample{Members: []Source{c.source}, Routers: []Source{{Before: &Reading{}, After: &Reading{}}}})
		assert.Equal(t, c.reads, Total(traffic).Reads, name)
	}
}

func TestAFlushIsNotedOnceWhoeverReadsIt(t *testing.T) {
	read := func(last *cachev1alpha1.Traffic, at time.Time, before, after, secondsAgo int64) *cachev1alpha1.Traffic {
		reading := func(count int64) *Reading {
			return &Reading{Time: at, Vitals: vitals.Report{Flushes: vitals.Flushes{Count: count, SecondsAgo: secondsAgo, Sender: []byte("web")}}}
		}
		both := []Source{{Pod: "p", Before: reading(before), After: reading(after)}, {Pod: "q", Before: reading(before), After: reading(after)}}
		return Of(cache, last, Sample{End: at, Members: both, Sender: func(sealed []byte) string { return string(sealed) }})
	}
	assert.Empty(t, read(nil, now, 1, 1, 7200).Incidents, "a flush of long ago")

	first := read(nil, now, 1, 1, 20)
	at := metav1.NewTime(now.Add(-20 * time.Second))
	require.Equal(t, []cachev1alpha1.Incident{{Cause: Flush, Count: 1, Since: at, Last: at, Pod: "p", Client: "web"}}, first.Incidents)
	assert.Equal(t, first.Incidents, read(first, now.Add(70*time.Second), 1, 1, 80).Incidents, "the same flush, by a clock that is 10 s ahead")
	assert.EqualValues(t, 2, read(first, now, 1, 2, 19).Incidents[0].Count, "another, a second later")
	assert.EqualValues(t, 1, read(first, now.Add(time.Hour), 1, 2, 0).Incidents[0].Count, "another run")
}
