// Package vitals has what a relay or a router counts of its clients' requests and troubles. Anybody may read it, so it holds no key.
//
// Its types travel as JSON between releases, so their fields are only ever added to.
package vitals

import "example.com/memcached-operator/internal/contract/stats"

// Path, on the status port, gives a Report. Release 0.2.0 does not have it.
const Path = "/vitals"

// The causes for which a client is refused. Those for which a request fails are the names of the stats.Outcomes.
const (
	WrongLogin   = "login"
	NoLogin      = "no_login"
	BadHandshake = "tls"
	OverLimit    = "limit"
)

// A Report is what a process has counted since it started.
type Report struct {
	UptimeSeconds int64 `json:"uptimeSeconds"`
	Connections   int64 `json:"connections"`
	// Errors are by cause.
	Errors  map[string]int64 `json:"errors"`
	Flushes Flushes          `json:"flushes,omitzero"`
	CPU     CPU              `json:"cpu,omitzero"`
	// Members has a router's requests, by the ordinal of the member that they were for.
	Members map[int]stats.Requests `json:"members,omitempty"`
}

// CPU counts the periods of the scheduler in which a container with a CPU limit ran, and those in which it reached the limit.
type CPU struct {
	Periods   int64 `json:"periods"`
	Throttled int64 `json:"throttled"`
}

// Flushes are those that clients have sent.
type Flushes struct {
	Count int64 `json:"count"`
	// SecondsAgo is the age of the latest.
	SecondsAgo int64 `json:"secondsAgo"`
	// Sender is its client's address, from SealAddress. It is empty in a cache that has no handover key.
	Sender []byte `json:"sender,omitempty"`
}
