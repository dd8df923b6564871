package stats

import (
	"net/netip"
	"time"
)

// An Event is one request that has ended. Its Key is valid only during the call that it is passed to.
type Event struct {
	Key     []byte
	Command Command
	Outcome Outcome
	// Bytes is the size of the value that was read or written.
	Bytes int64
	// Client is invalid, Member is UnknownMember and Timed is false for what the observer cannot tell.
	Client  netip.Addr
	Member  int
	Timed   bool
	Latency time.Duration
	// Weight is how many requests the event stands for.
	Weight int64
}

// UnknownMember stands for the ordinal of a member that does not tell it, or for none.
const UnknownMember = -1

// A Grouping says which lists a Sample has.
type Grouping string

const (
	// ByKey gives Keys.
	ByKey Grouping = "key"
	// ByPrefix gives Prefixes and Clients.
	ByPrefix Grouping = "prefix"
)

// A Sample is the requests of a short time. Each list has only the busiest, so it may add up to less than All.
type Sample struct {
	Seconds float64 `json:"seconds"`
	All     Tally   `json:"all"`
	// Prefixes count a request once for each prefix of its key.
	Prefixes []Tally `json:"prefixes"`
	// Clients are named by their addresses.
	Clients []Tally `json:"clients"`
	// Keys are the busiest, the largest and the most refused.
	Keys []Tally `json:"keys"`
}

// A Tally is the requests that have a key, a prefix or a client in common.
type Tally struct {
	// Name may hold any bytes.
	Name []byte `json:"name"`
	Requests
	// Bytes is the sum of the values that were read and stored, and Largest the largest, even if it was refused.
	Bytes   int64 `json:"bytes"`
	Largest int64 `json:"largest"`
	// Member is the ordinal of the one that had the latest request.
	Member int `json:"member"`
}

// Count counts an event.
func (t *Tally) Count(e *Event) {
	t.Requests.Count(e.Command, e.Outcome, e.Weight)
	t.Largest, t.Member = max(t.Largest, e.Bytes), e.Member
	if !e.Outcome.Failed() {
		t.Bytes += e.Bytes * e.Weight
	}
	if e.Timed {
		t.Latency.Observe(e.Latency, e.Weight)
	}
}

// Add adds another's counts, times a factor.
func (t *Tally) Add(other *Tally, factor float64) {
	t.Requests.Add(other.Requests, factor)
	t.Bytes, t.Largest = addScaled(t.Bytes, other.Bytes, factor), max(t.Largest, other.Largest)
}
