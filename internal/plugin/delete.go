package plugin

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// Deleted says how many items went. With Failures, some may be left.
type Deleted struct {
	// Deleted leaves out those that a pod did not live to tell of.
	Deleted  int64     `json:"deleted"`
	Failures []Failure `json:"failures,omitempty"`
}

type deleteOptions struct {
	keyFlags
	prefix  string
	yes     bool
	timeout time.Duration
}

func (s *session) deleteCommand() *cobra.Command {
	var o deleteOptions
	command := &cobra.Command{
		Use: "delete NAME (KEY | --prefix PREFIX)", Short: "Remove one item, or all whose keys have a prefix",
		Args: func(command *cobra.Command, args []string) error {
			if byPrefix := command.Flags().Changed("prefix"); byPrefix && len(args) != 1 || !byPrefix && len(args) != 2 {
				return errors.New("delete needs the name of one cache, and either one key or --prefix")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 2 {
				return s.deleteKey(command.Context(), args[0], args[1], o)
			}
			return s.deletePrefix(command.Context(), args[0], o)
		},
	}
	o.addTo(command)
	command.Flags().StringVar(&o.prefix, "prefix", "", "Remove every item whose key begins with this")
	command.Flags().BoolVarP(&o.yes, "yes", "y", false, "Do not ask first")
	command.Flags().DurationVar(&o.timeout, "timeout", itemsTimeout, "How long --prefix may take")
	return command
}

func (s *session) deleteKey(ctx context.Context, name, keyArg string, o deleteOptions) error {
	key, err := o.decode("the key", keyArg)
	if err != nil {
		return err
	}
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err
	}
	var deleted atomic.Int64
	failures, failed := s.visitBriefly(ctx, cache, "delete from", func(ctx context.Context, _ string, pod *cluster.Pod) error {
		return pod.Delete(ctx, [][]byte{key}, func(progress stats.Progress) { deleted.Add(progress.Deleted) })
	})
	return errors.Join(s.print(Deleted{deleted.Load(), failures}), failed)
}

func (s *session) deletePrefix(ctx context.Context, name string, o deleteOptions) error {
	if o.prefix == "" {
		return errors.New("--prefix is empty, which would match every key: use `flush` for that")
	}
	prefix, err := o.decode("--prefix", o.prefix)
	if err := errors.Join(err, checkTimeout(o.timeout)); err != nil {
		return err
	}
	cache, err := s.cache(ctx, name)
	if err == nil && !o.yes {
		question := fmt.Sprintf("Remove every item whose key begins with %s from cache %s in namespace %s?", keyText(prefix), cache.Name, cache.Namespace)
		if !s.confirm(printable(question)) {
			return errors.New("nothing was deleted: answer y, or pass --yes")
		}
		// Pods may have been replaced while the question stood.
		cache, err = s.cache(ctx, name)
	}
	if err != nil {
		return err
	}
	var result Deleted
	count := func(_ string, progress stats.Progress) { result.Deleted += progress.Deleted }
	result.Failures, err = s.sweep(ctx, cache, stats.ItemsRequest{Prefix: prefix, Delete: true}, o.timeout, count)
	return errors.Join(s.print(result), err)
}

func (d Deleted) writeText(p *page) {
	line := fmt.Sprintf("deleted %d items", d.Deleted)
	if d.Deleted == 1 {
		line = "deleted 1 item"
	}
	if len(d.Failures) > 0 {
		line += ", but NOT finished: run it again"
	}
	p.line(line)
}
