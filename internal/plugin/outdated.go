package plugin

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
)

// An OutdatedClient uses an old password, or does without the TLS or the login that the cache offers.
type OutdatedClient struct {
	stats.Outdated
	cluster.Origin
}

// goneAfterSeconds is how long an address that belongs to no pod or node is listed after its last connection.
const goneAfterSeconds = 60

// outdatedClients sums up what the pods have seen, and leaves out the clients whose own pods have gone.
func outdatedClients(seen []stats.Outdated, origins map[netip.Addr]cluster.Origin) (clients []OutdatedClient) {
	order := func(a, b stats.Outdated) int {
		return cmp.Or(strings.Compare(a.Reason, b.Reason), a.Address.Compare(b.Address))
	}
	for _, each := range slices.SortedFunc(slices.Values(seen), order) {
		if last := len(clients) - 1; last >= 0 && order(clients[last].Outdated, each) == 0 {
			clients[last].Connections += each.Connections
			clients[last].IdleSeconds = min(clients[last].IdleSeconds, each.IdleSeconds)
		} else {
			clients = append(clients, OutdatedClient{each, origins[each.Address]})
		}
	}
	return slices.DeleteFunc(clients, func(c OutdatedClient) bool { return c.Origin == cluster.Origin{} && c.IdleSeconds > goneAfterSeconds })
}

func addressesOf(seen []stats.Outdated) (addresses []netip.Addr) {
	for _, each := range seen {
		addresses = append(addresses, each.Address)
	}
	return addresses
}

func writeOutdated(p *page, clients []OutdatedClient) {
	if len(clients) == 0 {
		return
	}
	words := map[string]string{stats.OldPassword: "the old password", stats.NoLogin: "no login", stats.NoTLS: "no TLS"}
	rows := [][]string{{"STILL USES", "NAMESPACE", "WORKLOAD", "POD", "ADDRESS", "CONNS", "LAST"}}
	for _, c := range clients {
		last := "now"
		if c.Connections == 0 {
			last = age(float64(c.IdleSeconds)) + " ago"
		}
		rows = append(rows, []string{
			cmp.Or(words[c.Reason], c.Reason), cmp.Or(c.Namespace, none), cmp.Or(c.Workload, none),
			Client{Address: c.Address, Origin: c.Origin}.describe(), c.Address.String(), count(int64(c.Connections)), last,
		})
	}
	p.line("")
	p.table(rows)
}
