package plugin

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/plugin/cluster"
)

const (
	// tries is how often a pod may fail, unless the cause will pass by itself.
	tries      = 3
	retryAfter = time.Second
	// itemsTimeout is the default of --timeout.
	itemsTimeout = 10 * time.Minute
)

// keyFlags are those of the commands that take a key or a prefix.
type keyFlags struct{ base64 bool }

func (f *keyFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.base64, "base64", false, "The key or prefix is in base64, as keyBase64 is in JSON")
}

// decode does not quote the key in an error.
func (f *keyFlags) decode(what, text string) (key []byte, err error) {
	key = []byte(text)
	if f.base64 {
		key, err = base64.StdEncoding.DecodeString(text)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not base64: %w", what, err)
	case len(key) == 0 || len(key) > wire.MaxKey:
		return nil, fmt.Errorf("%s must have from 1 to %d bytes, not %d", what, wire.MaxKey, len(key))
	}
	return key, nil
}

// A visit asks a router, or a pod that holds a member's items. member is empty for a router.
type visit func(ctx context.Context, member string, pod *cluster.Pod) error

// visitCache calls do with a router or, where clients shard, with every member. Wherever that fails it reads
// the cache's pods again and repeats it, so do must be safe to repeat, and to call for several members at a time.
func (s *session) visitCache(ctx context.Context, cache *cluster.Cache, verb string, waiting func(string), do visit) ([]Failure, error) {
	done := map[string]bool{}
	for failed := 0; ; {
		names, errs := visitOnce(ctx, cache, done, do)
		failures, err := failuresOf(verb, errs, func(i int) string { return names[i] })
		if slices.ContainsFunc(errs, func(err error) bool { return err != nil && !passing(err) }) {
			failed++
		}
		if err == nil || failed == tries || slices.ContainsFunc(errs, lasting) {
			return failures, err
		}
		waiting(failures[0].Name + ": " + failures[0].Error)
		if !pause.For(ctx, retryAfter) {
			return failures, err
		}
		if again, err := s.cache(ctx, cache.Name); err == nil {
			cache = again
		}
	}
}

var errLeaving = errors.New("a pod of it is being deleted")

// passing finds the errors that are worth waiting out.
func passing(err error) bool {
	return errors.Is(err, admin.ErrCrawlerBusy) || errors.Is(err, errLeaving)
}

// lasting finds the errors that another try would only repeat.
func lasting(err error) bool {
	_, lacksRight := errors.AsType[*cluster.MissingRightError](err)
	_, gaveUp := errors.AsType[*cluster.UnfinishedError](err)
	return lacksRight || gaveUp || cluster.TooOld(err) || errors.Is(err, cluster.ErrNeedsCertificate)
}

// visitOnce passes over the members that are done, and adds to them.
func visitOnce(ctx context.Context, cache *cluster.Cache, done map[string]bool, do visit) (names []string, errs []error) {
	deadline, _ := ctx.Deadline()
	timeout := time.Until(deadline) + time.Minute
	if cache.Spec.Routed() {
		return []string{cache.Name}, askEach(ctx, 1, timeout, func(ctx context.Context, _ int) error { return visitRouter(ctx, cache, do) })
	}
	members := slices.DeleteFunc(slices.Concat(cache.Members, cache.Leaving), func(m cluster.Member) bool { return done[m.Name] })
	errs = askEach(ctx, len(members), timeout, func(ctx context.Context, i int) error {
		asking, cancel := context.WithTimeoutCause(ctx, answerTimeout, errNoAnswer)
		defer cancel()
		pods, err := members[i].Again().Holders(asking)
		for _, pod := range pods {
			if err == nil {
				err = do(ctx, members[i].Name, pod.Again())
			}
		}
		if err != nil && slices.ContainsFunc(members[i].Pods, func(pod *cluster.Pod) bool { return !pod.Staying() }) {
			return fmt.Errorf("%w: %w", errLeaving, err)
		}
		return err
	})
	for i, member := range members {
		names, done[member.Name] = append(names, member.Name), errs[i] == nil
	}
	return names, errs
}

var errNoAnswer = fmt.Errorf("no answer in %s", answerTimeout)

func visitRouter(ctx context.Context, cache *cluster.Cache, do visit) error {
	err := errNoRouter
	for _, router := range cache.Routers {
		err = do(ctx, "", router.Again())
		if err == nil || lasting(err) || ctx.Err() != nil {
			break
		}
	}
	return err
}

// sweep lists or deletes a prefix, and shows its progress. collect is called for one Progress at a time, with the name of its member.
func (s *session) sweep(
	ctx context.Context, cache *cluster.Cache, request stats.ItemsRequest, timeout time.Duration, collect func(string, stats.Progress),
) ([]Failure, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("--timeout of %s has passed", timeout))
	defer cancel()
	meter := startMeter(s.ErrOut, request.Delete)
	defer meter.stop()
	verb := "list"
	if request.Delete {
		verb = "finish"
	}
	waiting := func(why string) { meter.add(stats.Progress{Waiting: why}, func() {}) }
	failures, err := s.visitCache(ctx, cache, verb, waiting, func(ctx context.Context, member string, pod *cluster.Pod) error {
		// A pod that has said nothing for so long is on a node that has died.
		ctx, giveUp := context.WithCancelCause(ctx)
		defer giveUp(nil)
		silence := time.AfterFunc(2*answerTimeout, func() { giveUp(errors.New("it stopped answering")) })
		defer silence.Stop()
		// A try that fails must not count, since the next begins again.
		var totals stats.Progress
		report := func(progress stats.Progress) {
			silence.Reset(2 * answerTimeout)
			totals.Matched, totals.MatchedBytes = totals.Matched+progress.Matched, totals.MatchedBytes+progress.MatchedBytes
			progress.Matched, progress.MatchedBytes = 0, 0
			meter.add(progress, func() { collect(cmp.Or(member, memberName(cache.Name, progress.Member)), progress) })
		}
		items := pod.MemberItems
		if member == "" {
			items = pod.RouterItems
		}
		if err := items(ctx, request, report); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		meter.add(totals, func() { collect(member, totals) })
		return nil
	})
	if why := meter.lastWait(); ctx.Err() != nil && err != nil && why != "" {
		err = fmt.Errorf("%w\nit last waited because %s", err, why)
	}
	return failures, err
}

func checkTimeout(timeout time.Duration) error {
	if timeout <= 0 {
		return fmt.Errorf("--timeout must be above 0, not %s", timeout)
	}
	return nil
}
