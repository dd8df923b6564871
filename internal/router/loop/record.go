package loop

import (
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/router/protocol"
)

// Requests are recorded here as they end. That allocates nothing, and takes its times from the turn's one reading of the clock.

// recordReply is for a call that a member has answered, before the reply is changed for the client.
func (c *client) recordReply(done *call, command stats.Command, reply []byte) {
	l, outcome := c.loop, done.spec.Outcome(reply)
	done.link.counts.Outcomes[command][outcome]++
	sampled, slow := l.sampling.picks(outcome), done.held+l.now-done.sent >= stats.SlowAfter
	if !sampled && !slow {
		return
	}
	e := c.eventOf(done, command, outcome)
	if outcome == stats.Hit {
		e.Bytes = int64(done.spec.ValueSize(reply))
	}
	e.Timed = true
	if sampled {
		l.sampling.show(e)
	}
	if slow {
		l.slow.add(e, done, l.now, done.link.routerDelay(done))
	}
}

// recordFailure is for a call that no member has answered.
func (c *client) recordFailure(done *call, outcome stats.Outcome) {
	l := c.loop
	e := c.eventOf(done, done.spec.Command(done.head), outcome)
	l.counts.member(e.Member).Outcomes[e.Command][outcome]++
	if l.sampling.picks(outcome) {
		l.sampling.show(e)
	}
	if done.held+e.Latency >= stats.SlowAfter {
		l.slow.add(e, done, l.now, 0)
	}
}

// recordRejection is for a request that has a fault. Whatever it was meant to be, it counts as a write that failed.
func (c *client) recordRejection(r *protocol.Request) {
	l, outcome := c.loop, r.Fault.Outcome()
	l.counts.Rejected[r.Fault]++
	if r.Action == protocol.Forward {
		// The delete that stands in for it is recorded when it ends.
		return
	}
	l.counts.member(stats.UnknownMember).Outcomes[stats.Write][outcome]++
	if r.Fault == protocol.TooLarge && len(r.Key) > 0 && l.sampling.picks(outcome) {
		l.event = stats.Event{
			Key: append(l.event.Key[:0], r.Key...), Command: stats.Write, Outcome: outcome,
			Bytes: int64(r.ValueSize()), Client: c.address, Member: stats.UnknownMember,
		}
		l.sampling.show(&l.event)
	}
}

// eventOf returns the loop's one Event.
func (c *client) eventOf(done *call, command stats.Command, outcome stats.Outcome) *stats.Event {
	l := c.loop
	l.event = stats.Event{
		Key: done.spec.AppendKey(l.event.Key[:0], done.head), Command: command, Outcome: outcome,
		Bytes: int64(done.valueSize), Client: c.address, Member: stats.UnknownMember,
	}
	if done.link != nil {
		l.event.Member, l.event.Latency = done.link.counts.Ordinal, l.now-done.sent
	}
	return &l.event
}
