//go:build bench

// Package layout places a benchmark's routed cache on the loopback interface. As in a cluster, each pod has an address of its own.
package layout

import "net/netip"

// The ports of every pod.
const (
	ClientPort   = 21211
	HandoverPort = 21212
	StatusPort   = 21213
)

// A Network keeps caches that run at the same time apart. Only its low 15 bits count.
type Network int

// Router returns the address of a router.
func (n Network) Router(ordinal int) netip.Addr { return n.address(byte(254 - ordinal)) }

// Member returns the address of a member's pod.
func (n Network) Member(ordinal int) netip.Addr { return n.address(byte(ordinal + 1)) }

func (n Network) address(host byte) netip.Addr {
	return netip.AddrFrom4([4]byte{127, byte(n>>8) | 0x80, byte(n), host})
}
