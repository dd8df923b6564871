package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/printers"

	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// Got is what a cache has under one key.
type Got struct {
	// Key is quoted and escaped unless it is one plain word. KeyBase64 has its exact bytes.
	Key       string `json:"key"`
	KeyBase64 []byte `json:"keyBase64"`
	// Items can be several where clients shard, if they disagree on the key's member.
	Items    []Item    `json:"items"`
	Failures []Failure `json:"failures,omitempty"`
}

// An Item is one stored value.
type Item struct {
	// Member and Pod are absent with a router.
	Member string `json:"member,omitempty"`
	Pod    string `json:"pod,omitempty"`
	// Value is quoted and escaped unless it is one line of plain text. ValueBase64 has its exact bytes.
	Value       string `json:"value"`
	ValueBase64 []byte `json:"valueBase64"`
	Flags       uint32 `json:"flags"`
	// TTLSeconds is 0 if it never expires, and absent for a key that only the binary protocol can name.
	TTLSeconds *int64 `json:"ttlSeconds,omitempty"`
}

type getOptions struct {
	keyFlags
	raw bool
}

func (s *session) getCommand() *cobra.Command {
	var o getOptions
	command := &cobra.Command{
		Use: "get NAME KEY", Short: "Show one item",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("get needs the name of one cache, and one key")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			return s.get(command.Context(), args[0], args[1], o)
		},
	}
	o.addTo(command)
	command.Flags().BoolVar(&o.raw, "raw", false, "Write only the value's exact bytes, to a file or a pipe")
	return command
}

func (s *session) get(ctx context.Context, name, keyArg string, o getOptions) error {
	key, err := o.decode("the key", keyArg)
	switch {
	case err != nil:
		return err
	case o.raw && s.format != "":
		return errors.New("--raw and --output cannot be used together")
	case o.raw && printers.IsTerminal(s.Out):
		return errors.New("--raw writes bytes that a terminal might obey: send them to a file or a pipe")
	}
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err
	}
	var mu sync.Mutex // guards found
	found := map[string]Item{}
	failures, failed := s.visitBriefly(ctx, cache, "read", func(ctx context.Context, member string, pod *cluster.Pod) error {
		value, err := pod.Get(ctx, key)
		if err == nil && value != nil {
			mu.Lock()
			defer mu.Unlock()
			found[pod.Name] = itemOf(value, member, pod.Name)
		}
		return err
	})
	got := Got{Key: keyText(key), KeyBase64: key, Items: []Item{}, Failures: failures}
	for _, pod := range slices.Sorted(maps.Keys(found)) {
		got.Items = append(got.Items, found[pod])
	}
	if len(got.Items) == 0 && failed == nil {
		failed = errors.New("the cache has no item with that key")
	}
	if o.raw {
		return errors.Join(s.writeRaw(got.Items), failed)
	}
	return errors.Join(s.print(got), failed)
}

// visitBriefly is visitCache for one request.
func (s *session) visitBriefly(ctx context.Context, cache *cluster.Cache, verb string, do visit) ([]Failure, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, tries*answerTimeout, fmt.Errorf("no answer in %s", tries*answerTimeout))
	defer cancel()
	return s.visitCache(ctx, cache, verb, func(string) {}, func(ctx context.Context, member string, pod *cluster.Pod) error {
		ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errNoAnswer)
		defer cancel()
		if err := do(ctx, member, pod); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		return nil
	})
}

func itemOf(value *admin.Value, member, pod string) Item {
	item := Item{Value: valueText(value.Data), ValueBase64: value.Data, Flags: value.Flags, TTLSeconds: value.TTLSeconds}
	if member != "" {
		item.Member, item.Pod = member, pod
	}
	return item
}

// valueText leaves JSON and other plain text as it is. What it quotes begins with a quote, and nothing else does.
func valueText(value []byte) string {
	text := string(value)
	if text == "" || text[0] == '"' || printable(text) != text || strings.TrimSpace(text) != text {
		return strconv.Quote(text)
	}
	return text
}

func (s *session) writeRaw(items []Item) error {
	if len(items) == 0 {
		return nil
	}
	if slices.ContainsFunc(items, func(item Item) bool { return item.Value != items[0].Value }) {
		return errors.New("several members have that key, with different values: leave --raw out to see them")
	}
	_, err := s.Out.Write(items[0].ValueBase64)
	return err
}

func (g Got) writeText(p *page) {
	if len(g.Items) == 0 {
		return
	}
	rows := [][]string{{"BYTES", "FLAGS", "TTL", "MEMBER", "VALUE"}}
	for _, item := range g.Items {
		left := none
		if item.TTLSeconds != nil {
			left = ttl(*item.TTLSeconds)
		}
		row := []string{byteCount(int64(len(item.ValueBase64))), count(int64(item.Flags)), left, item.Member, item.Value}
		rows = append(rows, row)
	}
	if g.Items[0].Member == "" {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 3, 4)
		}
	}
	p.table(rows)
}
