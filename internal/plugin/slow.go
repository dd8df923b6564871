package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// Slow are the slow requests that a cache's routers remember, the latest first.
type Slow struct {
	Requests []SlowRequest `json:"requests"`
	Failures []Failure     `json:"failures,omitempty"`
}

// A SlowRequest is one that took at least 10 ms in a router.
type SlowRequest struct {
	SecondsAgo float64 `json:"secondsAgo"`
	// Key is quoted and escaped unless it is one plain word. KeyBase64 has its exact bytes.
	Key       string `json:"key"`
	KeyBase64 []byte `json:"keyBase64"`
	// MoreKeys went to the member with it, from the same client. Bytes includes their values.
	MoreKeys int    `json:"moreKeys"`
	Bytes    int64  `json:"bytes"`
	Command  string `json:"command"`
	Outcome  string `json:"outcome"`

	Address netip.Addr     `json:"address"`
	Client  cluster.Origin `json:"client"`
	Router  string         `json:"router"`
	Member  string         `json:"member,omitempty"`

	// Seconds is the sum of the wait until a member could take it, the router's own delay, and the time on the network and at the member.
	Seconds       float64 `json:"seconds"`
	HeldSeconds   float64 `json:"heldSeconds"`
	RouterSeconds float64 `json:"routerSeconds"`
	MemberSeconds float64 `json:"memberSeconds"`
}

func (s *session) slowCommand() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use: "slow NAME", Short: "Show the latest slow requests, and where their time went", Args: oneName,
		RunE: func(command *cobra.Command, args []string) error { return s.slow(command.Context(), args[0], limit) },
	}
	command.Flags().IntVar(&limit, "limit", 20, "How many requests to show")
	return command
}

func (s *session) slow(ctx context.Context, name string, limit int) error {
	if err := checkRows("--limit", limit, stats.SlowKept); err != nil {
		return err
	}
	cache, err := s.cache(ctx, name)
	switch {
	case err != nil:
		return err
	case !cache.Spec.Routed():
		return fmt.Errorf("only a router times requests, and cache %s has no spec.router: `top` and `hotkeys` work without one", cache.Name)
	case len(cache.Routers) == 0:
		return errNoRouter
	}
	logs := make([][]stats.SlowRequest, len(cache.Routers))
	errs := askEach(ctx, len(logs), answerTimeout, func(ctx context.Context, i int) (err error) {
		logs[i], err = cache.Routers[i].Slow(ctx)
		return err
	})
	failures, failed := failuresOf("ask router", errs, routerNames(cache))
	if len(failures) == len(logs) {
		return failed
	}
	found := Slow{latestSlow(cache.Name, logs, routerNames(cache), limit), failures}
	addresses := make([]netip.Addr, len(found.Requests))
	for i, request := range found.Requests {
		addresses[i] = request.Address
	}
	origins := s.origins(ctx, cache, addresses)
	for i := range found.Requests {
		found.Requests[i].Client = origins[addresses[i]]
	}
	return errors.Join(s.print(found), failed)
}

func latestSlow(cache string, logs [][]stats.SlowRequest, router func(int) string, limit int) []SlowRequest {
	all := []SlowRequest{}
	for i, log := range logs {
		for _, r := range log {
			all = append(all, SlowRequest{
				SecondsAgo: r.Age.Seconds(), Key: keyText(r.Key), KeyBase64: r.Key, MoreKeys: r.More, Bytes: r.Bytes, Command: r.Command, Outcome: r.Outcome,
				Address: r.Client, Router: router(i), Member: memberName(cache, r.Member), Seconds: (r.Held + r.InRouter + r.AtMember).Seconds(),
				HeldSeconds: r.Held.Seconds(), RouterSeconds: r.InRouter.Seconds(), MemberSeconds: r.AtMember.Seconds(),
			})
		}
	}
	slices.SortStableFunc(all, func(a, b SlowRequest) int { return cmp.Compare(a.SecondsAgo, b.SecondsAgo) })
	return all[:min(limit, len(all))]
}

func (s Slow) writeText(p *page) {
	if len(s.Requests) == 0 {
		p.line(fmt.Sprintf("No request has taken %s since the routers started.", stats.SlowAfter))
		return
	}
	rows := [][]string{{"AGE", "TOOK", "HELD", "IN-ROUTER", "AT-MEMBER", "REQUEST", "BYTES", "CLIENT", "MEMBER", "KEY"}}
	for _, r := range s.Requests {
		key := r.Key
		if r.MoreKeys > 0 {
			key += fmt.Sprintf(" and %d more", r.MoreKeys)
		}
		rows = append(rows, []string{
			age(r.SecondsAgo), milliseconds(r.Seconds), milliseconds(r.HeldSeconds), milliseconds(r.RouterSeconds), milliseconds(r.MemberSeconds),
			r.Command + ": " + r.Outcome, byteCount(r.Bytes), clientName(r.Address, r.Client), cmp.Or(r.Member, none), key,
		})
	}
	p.table(rows)
}
