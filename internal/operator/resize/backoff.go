package resize

import "time"

// A replica that is late once is named again at once. Each further time it waits twice as long.
const (
	firstBackoff = 5 * time.Second
	lastBackoff  = 5 * time.Minute
	// forgivenAfter is how long it must then keep up for that to be forgotten.
	forgivenAfter = 5 * time.Minute
)

// A Backoff spares the primaries a replica that is late again and again, since each time holds their writes and costs a copy.
// The zero value is that of a member that has never been late.
type Backoff struct {
	// Until is when the member may be named again.
	Until time.Time
	next  time.Duration
}

// Late returns the Backoff of a member that has been taken out for being late.
func (b Backoff) Late(now time.Time) Backoff {
	switch {
	case now.Before(b.Until):
		// Another primary has noticed the same delay.
		return b
	case now.Sub(b.Until) > forgivenAfter:
		return Backoff{Until: now, next: firstBackoff}
	}
	return Backoff{Until: now.Add(b.next), next: min(2*b.next, lastBackoff)}
}
