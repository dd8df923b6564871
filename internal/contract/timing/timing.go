// Package timing has the times that the operator, the relays and the routers must agree on.
package timing

import "time"

const (
	// Lease is how long one renewal of a relay's lease lasts.
	Lease = 15 * time.Second
	// DNSLag is more than the age of any answer from a cluster's DNS, which caches for up to 30 seconds.
	DNSLag = 35 * time.Second

	// Renewal is how often a member of a routed cache asks the others for a lease.
	Renewal = 250 * time.Millisecond
	// Silence is how long such a member may go unheard before it is dropped, unless its cache asks for longer.
	Silence = 3 * time.Second
)

// MemberLease is how long a lease from other members lasts. It outlasts the silence by the time that a drop takes, so
// that a member which needs the dead one for its majority gets a record without it before it must stop.
func MemberLease(silence time.Duration) time.Duration { return silence * 5 / 3 }

// Past is how far now is past t, by whichever clock has gone further. The
// monotonic clock stands still while a machine is suspended, and the wall clock
// can be set back.
func Past(now, t time.Time) time.Duration {
	return max(now.Sub(t), time.Duration(now.UnixNano()-t.UnixNano()))
}
