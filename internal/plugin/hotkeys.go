package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/stats"
)

// HotKeys are the result of one sample of a cache.
type HotKeys struct {
	RequestsPerSecond float64  `json:"requestsPerSecond"`
	Busiest           []HotKey `json:"busiest"`
	Largest           []HotKey `json:"largest"`
	// Refused are the keys with the most writes that failed.
	Refused  []HotKey  `json:"refused"`
	Failures []Failure `json:"failures,omitempty"`
}

// A HotKey is one key on one member.
type HotKey struct {
	// Key is quoted and escaped unless it is one plain word. KeyBase64 has its exact bytes.
	Key            string  `json:"key"`
	KeyBase64      []byte  `json:"keyBase64"`
	Member         string  `json:"member"`
	ReadsPerSecond float64 `json:"readsPerSecond"`
	// HitsPerSecond and MissesPerSecond divide the reads. They are absent for a relay of release 0.2.0.
	HitsPerSecond   *float64 `json:"hitsPerSecond,omitempty"`
	MissesPerSecond *float64 `json:"missesPerSecond,omitempty"`
	// WritesPerSecond leaves out those that were refused.
	WritesPerSecond  float64 `json:"writesPerSecond"`
	RefusedPerSecond float64 `json:"refusedPerSecond"`
	// Bytes is the largest value seen, or 0.
	Bytes int64 `json:"bytes"`
}

func (k HotKey) requestsPerSecond() float64 {
	return k.ReadsPerSecond + k.WritesPerSecond + k.RefusedPerSecond
}

func (s *session) hotkeysCommand() *cobra.Command {
	var (
		sample time.Duration
		top    int
	)
	command := &cobra.Command{
		Use: "hotkeys NAME", Short: "Show the busiest, the largest and the refused keys of a short sample", Args: oneName,
		RunE: func(command *cobra.Command, args []string) error {
			return s.hotkeys(command.Context(), args[0], sample, top)
		},
	}
	command.Flags().DurationVar(&sample, "sample", 5*time.Second, "The longest time for which requests are counted")
	command.Flags().IntVar(&top, "top", 10, "How many keys each list has")
	return command
}

func (s *session) hotkeys(ctx context.Context, name string, duration time.Duration, top int) error {
	if err := cmp.Or(checkSample(duration), checkRows("--top", top, stats.TopKeys)); err != nil {
		return err
	}
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err
	}
	samples, failures, failed := sampleRequests(ctx, cache, stats.ByKey, duration)
	if failed != nil && len(samples) == 0 {
		return failed
	}
	found := rankKeys(cache.Name, samples, top)
	found.Failures = failures
	return errors.Join(s.print(found), failed)
}

func checkRows(flag string, rows, most int) error {
	if rows < 1 || rows > most {
		return fmt.Errorf("%s must be from 1 to %d, not %d", flag, most, rows)
	}
	return nil
}

// rankKeys compares rates, since a busy member's sample ends early. It adds up what the routers have seen of one key.
func rankKeys(cache string, samples []podSample, top int) HotKeys {
	type place struct{ key, member string }
	var found HotKeys
	keys, index := []HotKey{}, map[place]int{}
	for _, sample := range samples {
		found.RequestsPerSecond += float64(sample.All.Total()) / sample.Seconds
		for _, tally := range sample.Keys {
			at := place{string(tally.Name), sample.member}
			if _, known := index[at]; !known {
				index[at], keys = len(keys), append(keys, HotKey{Key: keyText(tally.Name), KeyBase64: tally.Name})
			}
			key := &keys[index[at]]
			key.Member = cmp.Or(sample.member, memberName(cache, tally.Member), key.Member)
			key.add(&tally, sample)
		}
	}
	slices.SortFunc(keys, func(a, b HotKey) int {
		return cmp.Or(cmp.Compare(b.requestsPerSecond(), a.requestsPerSecond()), strings.Compare(a.Key, b.Key))
	})
	best := func(score func(HotKey) float64) []HotKey {
		scoring := slices.DeleteFunc(slices.Clone(keys), func(k HotKey) bool { return score(k) == 0 })
		slices.SortStableFunc(scoring, func(a, b HotKey) int { return cmp.Compare(score(b), score(a)) })
		return scoring[:min(top, len(scoring))]
	}
	found.Busiest = best(HotKey.requestsPerSecond)
	found.Largest = best(func(k HotKey) float64 { return float64(k.Bytes) })
	found.Refused = best(func(k HotKey) float64 { return k.RefusedPerSecond })
	return found
}

// add counts a read that failed as the miss that its client saw.
func (k *HotKey) add(t *stats.Tally, of podSample) {
	hits, misses := float64(t.Hits)/of.Seconds, float64(t.Misses+t.FailedReads)/of.Seconds
	k.ReadsPerSecond += hits + misses
	k.WritesPerSecond += float64(t.Writes) / of.Seconds
	k.RefusedPerSecond += float64(t.FailedWrites) / of.Seconds
	k.Bytes = max(k.Bytes, t.Largest)
	if !of.undivided {
		k.HitsPerSecond, k.MissesPerSecond = cmp.Or(k.HitsPerSecond, new(0.0)), cmp.Or(k.MissesPerSecond, new(0.0))
		*k.HitsPerSecond += hits
		*k.MissesPerSecond += misses
	}
}

func (h HotKeys) writeText(p *page) {
	if len(h.Busiest) == 0 {
		p.line("No key was asked for during the sample.")
		return
	}
	h.writeKeys(p, fmt.Sprintf("Busiest, of %s requests a second:", rate(h.RequestsPerSecond)), h.Busiest)
	if len(h.Largest) > 0 {
		p.line("")
		h.writeKeys(p, "Largest:", h.Largest)
	}
	if len(h.Refused) > 0 {
		p.line("")
		h.writeKeys(p, "Refused:", h.Refused)
	}
}

// writeKeys puts the key last, where a long one moves no other column.
func (h HotKeys) writeKeys(p *page, title string, keys []HotKey) {
	rows := [][]string{{"HITS/S", "MISSES/S", "WRITES/S", "REFUSED/S", "SHARE", "BYTES", "MEMBER", "KEY"}}
	for _, k := range keys {
		hits, misses, size := rate(k.ReadsPerSecond)+" reads", none, none
		if k.HitsPerSecond != nil {
			hits, misses = rate(*k.HitsPerSecond), rate(*k.MissesPerSecond)
		}
		if k.Bytes > 0 {
			size = byteCount(k.Bytes)
		}
		rows = append(rows, []string{
			hits, misses, rate(k.WritesPerSecond), rate(k.RefusedPerSecond),
			percent(k.requestsPerSecond() / h.RequestsPerSecond), size, cmp.Or(k.Member, none), k.Key,
		})
	}
	p.line(title)
	p.table(rows)
}
