package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/printers"

	"example.com/memcached-operator/internal/contract/findings"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/plugin/cluster"
)

const clearScreen = "\x1b[H\x1b[2J"

type statusOptions struct {
	sample               time.Duration
	watch, allNamespaces bool
}

func (s *session) statusCommand() *cobra.Command {
	var o statusOptions
	command := &cobra.Command{
		Use: "status [NAME]", Short: "Show traffic, latency, errors and fill, what is wrong, and what to do about it",
		Example: "  kubectl memcached status --all-namespaces\n  kubectl memcached status pages --watch",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return s.status(command.Context(), args, o) },
	}
	command.Flags().DurationVar(&o.sample, "sample", 2*time.Second, "The time over which rates are measured")
	command.Flags().BoolVarP(&o.watch, "watch", "w", false, "Take one sample after another")
	command.Flags().BoolVarP(&o.allNamespaces, "all-namespaces", "A", false, "List the caches of all namespaces")
	return command
}

func (s *session) status(ctx context.Context, names []string, o statusOptions) error {
	if err := checkSample(o.sample); err != nil {
		return err
	}
	if o.allNamespaces && len(names) > 0 {
		return errors.New("--all-namespaces lists every cache: leave out the name, or give its --namespace")
	}
	for first := true; ; first = false {
		began := time.Now()
		found, err := s.sampleStatus(ctx, names, o)
		_, forbidden := errors.AsType[*cluster.MissingRightError](err)
		if found != nil && ctx.Err() == nil {
			if o.watch {
				s.startFrame(first)
			}
			if err := s.print(found); err != nil {
				return err
			}
		}
		// A watch outlasts an API server that is away for a moment, but not a mistake of the user's.
		if !o.watch || forbidden || first && err != nil || ctx.Err() != nil {
			return err
		}
		if err != nil {
			fmt.Fprintln(s.ErrOut, "error:", printable(err.Error()))
		}
		if !pause.For(ctx, o.sample-time.Since(began)) {
			return context.Cause(ctx)
		}
	}
}

// startFrame redraws a terminal, and elsewhere sets one sample off from the last.
func (s *session) startFrame(first bool) {
	switch {
	case s.format != "":
	case printers.AllowsColorOutput(s.Out):
		_, _ = io.WriteString(s.Out, clearScreen)
	case !first:
		fmt.Fprintln(s.Out)
	}
}

func (s *session) sampleStatus(ctx context.Context, names []string, o statusOptions) (answer, error) {
	if len(names) == 1 {
		cache, err := s.cache(ctx, names[0])
		if err != nil {
			return nil, err
		}
		return s.statusOfOne(ctx, cache, o.sample), nil
	}
	found := StatusList{Items: []Status{}, namespace: s.namespace}
	if o.allNamespaces {
		found.namespace = metav1.NamespaceAll
	}
	caches, err := s.cluster.Caches(ctx, found.namespace)
	if err != nil {
		return nil, err
	}
	for i, sample := range sampleCaches(ctx, caches, o.sample) {
		found.Items = append(found.Items, statusOf(caches[i], sample, nil))
	}
	return found, nil
}

// statusOfOne takes a second sample, of keys, only if enough reads miss for a prefix to be the cause.
func (s *session) statusOfOne(ctx context.Context, cache *cluster.Cache, duration time.Duration) Status {
	live := sampleCaches(ctx, []*cluster.Cache{cache}, duration)[0]
	status := statusOf(cache, live, nil)
	if live.forbidden != nil || status.Total == nil || status.Total.HitRate == nil || 1-*status.Total.HitRate < findings.Noticeable {
		return status
	}
	// Keys may need the cache's login, which status does not ask for. Without them, a finding points to top.
	rows, _ := s.samplePrefixes(ctx, cache, duration)
	var prefixes []findings.Prefix
	for _, row := range rows {
		if row.HitRate != nil {
			reads := row.ReadsPerSecond * duration.Seconds()
			hits := reads * *row.HitRate
			prefixes = append(prefixes, findings.Prefix{Text: row.Name, Hits: int64(hits), Misses: int64(reads - hits)})
		}
	}
	return statusOf(cache, live, prefixes)
}
