package plugin

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/netip"
	"slices"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// Clients are those of one cache.
type Clients struct {
	// Clients are in the order of their connections, the most first.
	Clients []Client `json:"clients"`
	// Outdated may include clients that have closed their connections.
	Outdated []OutdatedClient `json:"outdated,omitempty"`
	Failures []Failure        `json:"failures,omitempty"`
}

// A Client is one address, with its connections to all of the cache's pods.
type Client struct {
	Address     netip.Addr `json:"address"`
	Connections int        `json:"connections"`
	cluster.Origin
}

func (s *session) clientsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "clients NAME", Short: "Show who is connected, and who still uses an old password or no TLS", Args: oneName,
		RunE: func(command *cobra.Command, args []string) error { return s.clients(command.Context(), args[0]) },
	}
}

func (s *session) clients(ctx context.Context, name string) error {
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err
	}
	pods := cache.ClientFacing()
	seen, outdatedByPod := make([]stats.Clients, len(pods)), make([][]stats.Outdated, len(pods))
	errs := askEach(ctx, len(pods), answerTimeout, func(ctx context.Context, i int) (err error) {
		seen[i], err = pods[i].Clients(ctx)
		if err == nil {
			outdatedByPod[i], err = pods[i].Outdated(ctx)
		}
		return err
	})
	failures, failed := failuresOf("ask pod", errs, func(i int) string { return pods[i].Name })
	if failed != nil && len(failures) == len(pods) {
		return failed
	}
	all := stats.Clients{}
	for _, clients := range seen {
		for address, connections := range clients {
			all[address] += connections
		}
	}
	outdated := slices.Concat(outdatedByPod...)
	origins := s.origins(ctx, cache, slices.AppendSeq(addressesOf(outdated), maps.Keys(all)))
	found := Clients{Clients: []Client{}, Outdated: outdatedClients(outdated, origins), Failures: failures}
	for address, connections := range all {
		found.Clients = append(found.Clients, Client{address, connections, origins[address]})
	}
	slices.SortFunc(found.Clients, func(a, b Client) int { return cmp.Or(b.Connections-a.Connections, a.Address.Compare(b.Address)) })
	return errors.Join(s.print(found), failed)
}

func (c Clients) writeText(p *page) {
	c.writeConnected(p)
	writeOutdated(p, c.Outdated)
}

func (c Clients) writeConnected(p *page) {
	if len(c.Clients) == 0 {
		p.line("No client is connected.")
		return
	}
	type workload struct{ namespace, name string }
	var order []workload
	pods, connections := map[workload]int64{}, map[workload]int64{}
	rows := [][]string{{"NAMESPACE", "WORKLOAD", "POD", "ADDRESS", "CONNS"}}
	for _, client := range c.Clients {
		rows = append(rows, []string{
			cmp.Or(client.Namespace, none), cmp.Or(client.Workload, none), client.describe(), client.Address.String(), count(int64(client.Connections)),
		})
		if w := (workload{client.Namespace, client.Workload}); w.name != "" {
			if pods[w] == 0 {
				order = append(order, w)
			}
			pods[w]++
			connections[w] += int64(client.Connections)
		}
	}
	p.table(rows)

	// The sums are worth a table only where some workload has several pods.
	if !slices.ContainsFunc(order, func(w workload) bool { return pods[w] > 1 }) {
		return
	}
	slices.SortStableFunc(order, func(a, b workload) int { return cmp.Compare(connections[b], connections[a]) })
	rows = [][]string{{"NAMESPACE", "WORKLOAD", "PODS", "CONNS"}}
	for _, w := range order {
		rows = append(rows, []string{w.namespace, w.name, count(pods[w]), count(connections[w])})
	}
	p.line("")
	p.table(rows)
}

func (c Client) describe() string {
	switch {
	case c.Pod != "":
		return c.Pod
	case c.Node != "":
		return "(node " + c.Node + ")"
	case c.Address.IsLoopback():
		return "(a sidecar or a port-forward)"
	}
	return none
}
