package stats

import (
	"net/netip"
	"time"
)

const (
	// SlowAfter is how long a request must take to count as slow.
	SlowAfter = 10 * time.Millisecond
	// SlowKept is how many slow requests a router remembers.
	SlowKept = 128
)

// A SlowRequest is one that took at least SlowAfter in a router.
type SlowRequest struct {
	// Age is the time since it ended.
	Age time.Duration `json:"age"`
	// Key may hold any bytes. More counts the client's other requests that went to the member with it, and ended with it.
	Key     []byte `json:"key"`
	More    int    `json:"more"`
	Command string `json:"command"`
	Outcome string `json:"outcome"`
	// Bytes is the size of the values.
	Bytes  int64      `json:"bytes"`
	Client netip.Addr `json:"client"`
	Member int        `json:"member"`
	// Held is the wait until a member could take it. InRouter is how long the router took to send it and
	// to pick up its reply, and AtMember is the rest: the network, the relay and memcached.
	Held     time.Duration `json:"held"`
	InRouter time.Duration `json:"inRouter"`
	AtMember time.Duration `json:"atMember"`
}
