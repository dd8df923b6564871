package plugin

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/stats"
	counter "example.com/memcached-operator/internal/dataplane/tally"
	"example.com/memcached-operator/internal/plugin/cluster"
)

func tally(name string, requests stats.Requests) stats.Tally {
	return stats.Tally{Name: []byte(name), Requests: requests, Member: stats.UnknownMember}
}

func keySample(seconds float64, keys ...stats.Tally) stats.Sample {
	sample := stats.Sample{Seconds: seconds, Keys: keys}
	for _, key := range keys {
		sample.All.Add(&key, 1)
	}
	return sample
}

func TestKeysAreRankedByRateAndAddedUpOverRouters(t *testing.T) {
	hot, large := tally("hot", stats.Requests{Hits: 150, Misses: 50}), tally("large", stats.Requests{FailedWrites: 5})
	hot.Member, hot.Largest, large.Largest = 2, 12, 2<<20

	found := rankKeys("c", []podSample{
		{Sample: keySample(5, hot, large)},
		{Sample: keySample(0.5, hot)},
		{Sample: keySample(5, tally("old", stats.Requests{Hits: 1000})), member: "c-0", undivided: true},
	}, 2)

	assert.Equal(t, `Busiest, of 641 requests a second:
HITS/S      MISSES/S   WRITES/S   REFUSED/S   SHARE   BYTES   MEMBER   KEY
330         110        0          0           69%     12      c-2      hot
200 reads   -          0          0           31%     -       c-0      old

Largest:
HITS/S   MISSES/S   WRITES/S   REFUSED/S   SHARE   BYTES   MEMBER   KEY
0        0          0          1.0         0%      2Mi     -        large
330      110        0          0           69%     12      c-2      hot

Refused:
HITS/S   MISSES/S   WRITES/S   REFUSED/S   SHARE   BYTES   MEMBER   KEY
0        0          0          1.0         0%      2Mi     -        large
`, text(t, found))
}

func TestTopFindsAPrefixThatAlwaysMissesWithinOneThatDoesNot(t *testing.T) {
	web1, web2, job := netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("10.0.0.2"), netip.MustParseAddr("10.0.0.3")
	count := counter.New(stats.ByPrefix)
	for _, load := range []struct {
		pattern  string
		requests int
		event    stats.Event
	}{
		{"shop:user:%d:name", 400, stats.Event{Outcome: stats.Hit, Bytes: 100, Client: web1}},
		{"shop:user:%d:name", 100, stats.Event{Outcome: stats.Miss, Client: web2}},
		{"shop:v2:cart:%d", 40, stats.Event{Outcome: stats.Miss, Client: web2}},
		{"shop:%d", 160, stats.Event{Outcome: stats.Hit, Client: web2}},
		{"\x1b[2J:%d", 200, stats.Event{Command: stats.Write, Outcome: stats.Done, Client: job}},
		{"%d", 100, stats.Event{Command: stats.Write, Outcome: stats.TooLarge, Client: job}},
	} {
		for i := range load.requests {
			e := load.event
			e.Key, e.Weight, e.Timed, e.Latency = fmt.Appendf(nil, load.pattern, i), 1, true, time.Millisecond
			count.Count(&e)
		}
	}
	sample := count.Sample()
	sample.Seconds = 2
	web := cluster.Origin{Namespace: "shop", Pod: "web-a", Workload: "Deployment/web"}

	found := sumSamples([]podSample{{Sample: sample}, {Sample: sample}}, 2*time.Second).top(map[netip.Addr]cluster.Origin{web1: web, web2: web}, 3)
	found.routed = true

	assert.Equal(t, `SHARE   READS/S   HIT-RATE   WRITES/S   ERRORS/S   BYTES/S   P50     P99     PREFIX
50%     500       80.0%      0          0          39.1Ki    0.8ms   1.0ms   shop:user:
20%     0         -          200        0          0         0.8ms   1.0ms   "\x1b[2J:"
16%     160       100.0%     0          0          0         0.8ms   1.0ms   shop:
4%      40        0.0%       0          0          0         0.8ms   1.0ms   shop:v2:   <- always misses
10%     0         -          0          100        0         0.8ms   1.0ms   (the rest)

SHARE   READS/S   HIT-RATE   WRITES/S   ERRORS/S   BYTES/S   P50     P99     CLIENT
70%     700       80.0%      0          0          39.1Ki    0.8ms   1.0ms   shop/Deployment/web
30%     0         -          200        100        0         0.8ms   1.0ms   10.0.0.3
`, text(t, found))
}

func TestSlowRequestsOfAllRoutersAreShownLatestFirst(t *testing.T) {
	client := netip.MustParseAddr("10.0.0.1")
	found := Slow{Requests: latestSlow("c", [][]stats.SlowRequest{
		{{Age: time.Minute, Key: []byte("a\n"), More: 2, Command: "read", Outcome: "hit", Bytes: 2048, Client: client, Member: 1, InRouter: 90 * time.Millisecond, AtMember: time.Millisecond}},
		{{Age: time.Second, Key: []byte("b"), Command: "write", Outcome: "no_member", Client: client, Member: stats.UnknownMember, Held: 5 * time.Second}, {Age: time.Hour}},
	}, func(int) string { return "r" }, 2)}

	assert.Equal(t, `AGE   TOOK     HELD     IN-ROUTER   AT-MEMBER   REQUEST            BYTES   CLIENT     MEMBER   KEY
1s    5000ms   5000ms   0ms         0ms         write: no_member   0       10.0.0.1   -        b
60s   91ms     0ms      90ms        1.0ms       read: hit          2Ki     10.0.0.1   c-1      "a\n" and 2 more
`, text(t, found))
}
