package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// Top is a cache's traffic during one sample.
type Top struct {
	Total TopRow `json:"total"`
	// Prefixes divide the requests: each is under the longest one that its key has.
	Prefixes []TopRow `json:"prefixes"`
	// Clients are by workload. They are empty if the pods cannot tell them apart.
	Clients  []TopRow  `json:"clients"`
	Failures []Failure `json:"failures,omitempty"`

	routed bool
}

// A TopRow is the requests of one prefix or workload.
type TopRow struct {
	// Name is empty for the rest. A prefix is quoted and escaped unless it is one plain word, and PrefixBase64 has its exact bytes.
	Name         string `json:"name"`
	PrefixBase64 []byte `json:"prefixBase64,omitempty"`
	// Share is of all requests, from 0 to 1.
	Share           float64 `json:"share"`
	ReadsPerSecond  float64 `json:"readsPerSecond"`
	WritesPerSecond float64 `json:"writesPerSecond"`
	ErrorsPerSecond float64 `json:"errorsPerSecond"`
	// BytesPerSecond counts the values that were read and written.
	BytesPerSecond float64 `json:"bytesPerSecond"`
	// HitRate is from 0 to 1, and absent if nothing was read.
	HitRate      *float64 `json:"hitRate,omitempty"`
	AlwaysMisses bool     `json:"alwaysMisses,omitempty"`
	// P50Seconds and P99Seconds are absent without a router.
	P50Seconds *float64 `json:"p50Seconds,omitempty"`
	P99Seconds *float64 `json:"p99Seconds,omitempty"`
}

// topRows is how many rows a list has by default, and mostTopRows at most.
const topRows, mostTopRows = 15, 100

func (s *session) topCommand() *cobra.Command {
	var (
		sample time.Duration
		rows   int
	)
	command := &cobra.Command{
		Use: "top NAME", Short: "Show the traffic of a short sample, by key prefix and by client workload", Args: oneName,
		RunE: func(command *cobra.Command, args []string) error {
			return s.top(command.Context(), args[0], sample, rows)
		},
	}
	command.Flags().DurationVar(&sample, "sample", 5*time.Second, "The longest time for which requests are counted")
	command.Flags().IntVar(&rows, "top", topRows, "How many rows each list has, beside prefixes that always miss")
	return command
}

func (s *session) top(ctx context.Context, name string, duration time.Duration, rows int) error {
	if err := cmp.Or(checkSample(duration), checkRows("--top", rows, mostTopRows)); err != nil {
		return err
	}
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err
	}
	samples, failures, failed := sampleRequests(ctx, cache, stats.ByPrefix, duration)
	if failed != nil && len(samples) == 0 {
		return failed
	}
	sum := sumSamples(samples, duration)
	var addresses []netip.Addr
	for text := range sum.clients {
		if address, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, address)
		}
	}
	found := sum.top(s.origins(ctx, cache, addresses), rows)
	found.Failures, found.routed = failures, cache.Spec.Routed()
	return errors.Join(s.print(found), failed)
}

// samplePrefixes is the list of prefixes that top would show. It fails only if no pod answers.
func (s *session) samplePrefixes(ctx context.Context, cache *cluster.Cache, duration time.Duration) ([]TopRow, error) {
	samples, _, err := sampleRequests(ctx, cache, stats.ByPrefix, duration)
	if len(samples) == 0 {
		return nil, err
	}
	return sumSamples(samples, duration).byPrefix(topRows), nil
}

// origins warns of the addresses that it cannot look up.
func (s *session) origins(ctx context.Context, cache *cluster.Cache, addresses []netip.Addr) map[netip.Addr]cluster.Origin {
	origins, err := s.cluster.Origins(ctx, cache.Namespace, addresses)
	if err != nil {
		fmt.Fprintln(s.ErrOut, "warning: some addresses have no name:", printable(err.Error()))
	}
	return origins
}

func (t Top) writeText(p *page) {
	if len(t.Prefixes) == 0 {
		p.line("No key was asked for during the sample.")
		return
	}
	writeTopRows(p, "PREFIX", t.Prefixes)
	if len(t.Clients) > 0 {
		p.line("")
		writeTopRows(p, "CLIENT", t.Clients)
	}
	switch {
	case t.routed:
	case len(t.Clients) > 0:
		p.line("")
		p.line("Latency needs spec.router.")
	default:
		p.line("")
		p.line("Latency, and the list by client, need spec.router.")
	}
}

func writeTopRows(p *page, heading string, list []TopRow) {
	rows := [][]string{{"SHARE", "READS/S", "HIT-RATE", "WRITES/S", "ERRORS/S", "BYTES/S", "P50", "P99", heading}}
	for _, r := range list {
		name, hitRate, p50, p99 := cmp.Or(r.Name, "(the rest)"), none, none, none
		if r.HitRate != nil {
			hitRate = fmt.Sprintf("%.1f%%", 100**r.HitRate)
		}
		if r.P50Seconds != nil {
			p50, p99 = milliseconds(*r.P50Seconds), milliseconds(*r.P99Seconds)
		}
		if r.AlwaysMisses {
			name += "   <- always misses"
		}
		rows = append(rows, []string{
			percent(r.Share), rate(r.ReadsPerSecond), hitRate, rate(r.WritesPerSecond), rate(r.ErrorsPerSecond), byteCount(int64(r.BytesPerSecond)), p50, p99, name,
		})
	}
	p.table(rows)
}

func milliseconds(seconds float64) string { return rate(seconds*1000) + "ms" }
