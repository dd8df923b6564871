// Package stats has what a cache's pods tell of themselves: their counters, their clients and their requests.
//
// Its types travel as JSON between releases, so their fields are only ever added to.
package stats

import (
	"net/netip"
	"time"
)

// The paths at which a relay serves these types.
const (
	// CountersPath, on the status port, gives Counters.
	CountersPath = "/counters"
	// PrivatePortPath, on the status port, gives the number of the loopback port that has the paths below.
	PrivatePortPath = "/private-port"
	// ClientsPath gives Clients.
	ClientsPath = "/clients"
	// SamplePath gives a Sample, with the Grouping in GroupingParameter, taken over the time in DurationParameter.
	SamplePath        = "/sample"
	GroupingParameter = "by"
	DurationParameter = "duration"
	// SlowPath gives a router's SlowRequests.
	SlowPath = "/slow"
)

// Clients counts open connections by their source address.
type Clients map[netip.Addr]int

// Add counts one connection. An IPv4 client of an IPv6 socket goes by its IPv4 address, as its pod does.
func (c Clients) Add(address netip.Addr) { c[address.Unmap().WithZone("")]++ }

const (
	// LongestSample bounds the time of a Sample.
	LongestSample = time.Minute
	// TopKeys is how many of the busiest keys a sample lists, and how many of the largest and the most refused.
	TopKeys = 100
)
