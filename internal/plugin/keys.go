package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
)

// Keys are a cache's items, without their values.
type Keys struct {
	Keys []Key `json:"keys"`
	// Matched and MatchedBytes include the items beyond the limit, but none of a member or cache that is in Failures.
	Matched      int64     `json:"matched"`
	MatchedBytes int64     `json:"matchedBytes"`
	Failures     []Failure `json:"failures,omitempty"`
}

// A Key is one item.
type Key struct {
	// Key is quoted and escaped unless it is one plain word. KeyBase64 has its exact bytes.
	Key       string `json:"key"`
	KeyBase64 []byte `json:"keyBase64"`
	Member    string `json:"member"`
	// Bytes includes the key and memcached's header.
	Bytes       int64 `json:"bytes"`
	IdleSeconds int64 `json:"idleSeconds"`
	// TTLSeconds is 0 if it never expires.
	TTLSeconds int64 `json:"ttlSeconds"`
}

type keysOptions struct {
	keyFlags
	prefix        string
	largest       bool
	limit         int
	idle, timeout time.Duration
}

func (s *session) keysCommand() *cobra.Command {
	var o keysOptions
	command := &cobra.Command{
		Use: "keys NAME", Short: "List the stored keys, or the largest items", Args: oneName,
		RunE: func(command *cobra.Command, args []string) error { return s.keys(command.Context(), args[0], o) },
	}
	o.addTo(command)
	command.Flags().StringVar(&o.prefix, "prefix", "", "List only the keys that begin with this")
	command.Flags().BoolVar(&o.largest, "largest", false, "List the largest items first")
	command.Flags().DurationVar(&o.idle, "idle", 0, "List only the items that have not been used for this long")
	command.Flags().IntVar(&o.limit, "limit", 50, "How many keys to list, or 0 for all")
	command.Flags().DurationVar(&o.timeout, "timeout", itemsTimeout, "How long it may take")
	return command
}

func (o keysOptions) request() (request stats.ItemsRequest, err error) {
	request = stats.ItemsRequest{IdleSeconds: int64(o.idle.Seconds()), Limit: o.limit, Largest: o.largest}
	switch {
	case o.limit < 0 || o.limit > stats.MostListed:
		return request, fmt.Errorf("--limit must be from 1 to %d, or 0 for all, not %d", stats.MostListed, o.limit)
	case o.idle < 0:
		return request, fmt.Errorf("--idle must be 0 or more, not %s", o.idle)
	case o.prefix != "":
		request.Prefix, err = o.decode("--prefix", o.prefix)
	}
	return request, errors.Join(err, checkTimeout(o.timeout))
}

func (s *session) keys(ctx context.Context, name string, o keysOptions) error {
	request, err := o.request()
	if err != nil {
		return err
	}
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err
	}
	found := keyList{sharded: !cache.Spec.Routed(), items: map[keyPlace]listedItem{}}
	failures, failed := s.sweep(ctx, cache, request, o.timeout, found.add)
	if failed != nil && len(found.items) == 0 {
		return failed
	}
	keys := found.result(request)
	keys.Failures = failures
	return errors.Join(s.print(keys), failed)
}

// A keyList has each item once, although a listing that is repeated sends it again.
type keyList struct {
	// sharded says that several members can each have an item with the same key.
	sharded        bool
	items          map[keyPlace]listedItem
	matched, bytes int64
}

type keyPlace struct{ key, member string }

type listedItem struct {
	stats.Item
	member string
}

func (l *keyList) add(member string, progress stats.Progress) {
	l.matched, l.bytes = l.matched+progress.Matched, l.bytes+progress.MatchedBytes
	for _, item := range progress.Items {
		place := keyPlace{key: string(item.Key)}
		if l.sharded {
			place.member = member
		}
		l.items[place] = listedItem{item, member}
	}
}

func (l *keyList) result(request stats.ItemsRequest) Keys {
	items := slices.SortedFunc(maps.Values(l.items), func(a, b listedItem) int {
		if order := admin.CompareItems(request.Largest, a.Item, b.Item); order != 0 {
			return order
		}
		return strings.Compare(a.member, b.member)
	})
	if request.Limit > 0 {
		items = items[:min(request.Limit, len(items))]
	}
	keys := Keys{Keys: make([]Key, len(items)), Matched: l.matched, MatchedBytes: l.bytes}
	for i, item := range items {
		keys.Keys[i] = Key{keyText(item.Key), item.Key, item.member, item.Bytes, item.IdleSeconds, item.TTLSeconds}
	}
	return keys
}

func (k Keys) writeText(p *page) {
	if len(k.Keys) == 0 {
		p.line("No such key is stored.")
		return
	}
	rows := [][]string{{"BYTES", "IDLE", "TTL", "MEMBER", "KEY"}}
	for _, key := range k.Keys {
		rows = append(rows, []string{byteCount(key.Bytes), age(float64(key.IdleSeconds)), ttl(key.TTLSeconds), key.Member, key.Key})
	}
	p.table(rows)
	if int64(len(k.Keys)) < k.Matched {
		p.line("")
		p.line(fmt.Sprintf("These are %d of %d items, which take %s. --limit=0 lists all.", len(k.Keys), k.Matched, byteCount(k.MatchedBytes)))
	}
}

func ttl(seconds int64) string {
	if seconds == 0 {
		return "never"
	}
	return age(float64(seconds))
}
