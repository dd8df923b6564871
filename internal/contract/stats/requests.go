package stats

// A Command is a kind of request for one item.
type Command uint8

// The commands. Whatever changes an item and does not delete it is a Write, but a get that also touches is a Read.
const (
	Read Command = iota
	Write
	Delete
	// Commands is how many there are.
	Commands
)

func (c Command) String() string { return [Commands]string{"read", "write", "delete"}[c] }

// An Outcome is how a request ended.
type Outcome uint8

// The outcomes. Those from TooLarge on are errors.
const (
	Hit Outcome = iota
	Miss
	// Done is a write or delete that memcached carried out, or whose condition did not hold.
	Done
	// TooLarge is a value above the largest item, or a line of keys above the longest.
	TooLarge
	// OutOfMemory is a value for which memcached could not make room.
	OutOfMemory
	// Malformed is a request that the router or memcached could not understand.
	Malformed
	// Unsupported is a command that the router does not pass on.
	Unsupported
	// NoMember is a request that was never sent, since no member took requests of its kind for its key.
	NoMember
	// ConnectionLost is a request whose member hung up, or did not answer in time.
	ConnectionLost
	// MemberError is any other error that a member answered with.
	MemberError
	// Outcomes is how many there are.
	Outcomes
)

// Failed reports that the outcome is an error. A client sees a read that failed as a miss.
func (o Outcome) Failed() bool { return o >= TooLarge }

func (o Outcome) String() string {
	return [Outcomes]string{
		"hit", "miss", "done", "too_large", "out_of_memory", "malformed", "unsupported", "no_member", "connection_lost", "member_error",
	}[o]
}

// Requests counts requests. Each key of a get is one.
type Requests struct {
	Hits   int64 `json:"hits"`
	Misses int64 `json:"misses"`
	// Writes include deletes.
	Writes int64 `json:"writes"`
	// FailedReads and FailedWrites ended with an error, and are not among the others.
	FailedReads  int64 `json:"failedReads"`
	FailedWrites int64 `json:"failedWrites"`
	// Latency is the time from sending a request to a member until its reply.
	Latency Histogram `json:"latency"`
}

// Count counts a request n times.
func (r *Requests) Count(command Command, outcome Outcome, n int64) {
	switch {
	case outcome == Hit:
		r.Hits += n
	case outcome == Miss:
		r.Misses += n
	case outcome == Done:
		r.Writes += n
	case command == Read:
		r.FailedReads += n
	default:
		r.FailedWrites += n
	}
}

// Add adds another's counts, times a factor. With -1 it takes an earlier reading off.
func (r *Requests) Add(other Requests, factor float64) {
	r.Hits, r.Misses = addScaled(r.Hits, other.Hits, factor), addScaled(r.Misses, other.Misses, factor)
	r.Writes = addScaled(r.Writes, other.Writes, factor)
	r.FailedReads, r.FailedWrites = addScaled(r.FailedReads, other.FailedReads, factor), addScaled(r.FailedWrites, other.FailedWrites, factor)
	r.Latency.Add(other.Latency, factor)
}

// Total is how many there were, whatever their outcome.
func (r *Requests) Total() int64 {
	return r.Hits + r.Misses + r.Writes + r.FailedReads + r.FailedWrites
}
