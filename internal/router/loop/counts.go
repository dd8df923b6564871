package loop

import (
	"context"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/router/protocol"
)

// Counts are what a loop has done since it started.
type Counts struct {
	// Members are by ordinal, of which there are few. Under stats.UnknownMember is also what no member was sent.
	Members map[int]*MemberCounts
	// Rejected are by fault.
	Rejected                            [protocol.Unsupported + 1]int64
	Held, LostLinks                     int64
	ClosedForMemory, ClosedForLostWrite int64
	// BufferBytes is the memory in use now.
	BufferBytes int64
}

// MemberCounts are the requests for one member, over all of its pods.
type MemberCounts struct {
	Ordinal  int
	Outcomes [stats.Commands][stats.Outcomes]int64
	// Latency is the time from sending a request until its reply.
	Latency [stats.Commands]stats.Histogram
}

func (m *MemberCounts) add(o *MemberCounts) {
	for command := range stats.Commands {
		m.Latency[command].Add(o.Latency[command], 1)
		for outcome, n := range o.Outcomes[command] {
			m.Outcomes[command][outcome] += n
		}
	}
}

// Ended is how many requests of any kind had the outcome.
func (m *MemberCounts) Ended(outcome stats.Outcome) (n int64) {
	for command := range stats.Commands {
		n += m.Outcomes[command][outcome]
	}
	return n
}

// Unanswered is how many requests of a kind got no reply from a member.
func (m *MemberCounts) Unanswered(command stats.Command) int64 {
	return m.Outcomes[command][stats.NoMember] + m.Outcomes[command][stats.ConnectionLost]
}

// Requests sums the kinds of command up.
func (m *MemberCounts) Requests() (sum stats.Requests) {
	for command := range stats.Commands {
		sum.Latency.Add(m.Latency[command], 1)
		for outcome := range stats.Outcomes {
			sum.Count(command, outcome, m.Outcomes[command][outcome])
		}
	}
	return sum
}

func (c *Counts) member(ordinal int) *MemberCounts {
	if c.Members == nil {
		c.Members = map[int]*MemberCounts{}
	}
	if c.Members[ordinal] == nil {
		c.Members[ordinal] = &MemberCounts{Ordinal: ordinal}
	}
	return c.Members[ordinal]
}

// All sums the members up.
func (c Counts) All() *MemberCounts {
	all := &MemberCounts{Ordinal: stats.UnknownMember}
	for _, m := range c.Members {
		all.add(m)
	}
	return all
}

// Add adds another loop's counts, and shares no memory with them.
func (c *Counts) Add(o Counts) {
	c.Held, c.LostLinks, c.BufferBytes = c.Held+o.Held, c.LostLinks+o.LostLinks, c.BufferBytes+o.BufferBytes
	c.ClosedForMemory, c.ClosedForLostWrite = c.ClosedForMemory+o.ClosedForMemory, c.ClosedForLostWrite+o.ClosedForLostWrite
	for fault, n := range o.Rejected {
		c.Rejected[fault] += n
	}
	for ordinal, m := range o.Members {
		c.member(ordinal).add(m)
	}
}

// Counts reports false if the loop does not answer before ctx ends.
func (l *Loop) Counts(ctx context.Context) (Counts, bool) {
	return ask(ctx, l, func() Counts {
		counts := Counts{BufferBytes: int64(l.pool.lent)}
		counts.Add(l.counts)
		return counts
	})
}

// ask has the loop's goroutine answer a question. It reports false if that does not happen before ctx ends.
func ask[T any](ctx context.Context, l *Loop, question func() T) (none T, _ bool) {
	answer := make(chan T, 1)
	if posted := l.post(func() { answer <- question() }); posted {
		select {
		case result := <-answer:
			return result, true
		case <-ctx.Done():
		}
	}
	return none, false
}
