package cachetest

import (
	"crypto/rand"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/warm"
)

// HandoverKey is the key of every cache in a test.
const HandoverKey = "kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk"

// answerWithin is how long a pass waits for a pod that is slow, or cut off.
const answerWithin = time.Second

// An Operator keeps the record as packages failover and resize plan it, and gives it to the relays. It also renews their leases from DNS.
type Operator struct {
	t    testing.TB
	pods func() []*StatusPort
	// running is full during each pass, and while the operator is down. A mutex would stop the clock of a bubble.
	running chan struct{}

	// mu guards the fields below, which last from one pass to the next.
	mu      sync.Mutex
	state   resize.State
	plan    resize.Plan
	history failover.History
	dropped []failover.Suspect
	// listed has when each pod that may be running was last in the list.
	listed map[*StatusPort]time.Time
}

// StartOperator makes a pass over the pods at each survey, and renews their leases, for the rest of the test.
func StartOperator(t testing.TB, timing warm.Timing, pods func() []*StatusPort) *Operator {
	o := &Operator{t: t, pods: pods, running: make(chan struct{}, 1), listed: map[*StatusPort]time.Time{}}
	o.state.Lost = "there is none yet"
	go o.repeat(timing.Survey, o.reconcile)
	go o.repeat(timing.Lease/5, o.renewLeases)
	return o
}

func (o *Operator) repeat(interval time.Duration, pass func()) {
	for pace := time.Tick(interval); o.t.Context().Err() == nil; <-pace {
		o.running <- struct{}{}
		pass()
		<-o.running
	}
}

func (o *Operator) renewLeases() {
	for _, p := range o.pods() {
		if !p.Withdrawn.Load() {
			go func() { p.Renew(p.Signed(report.Renewal{Challenge: p.Challenge()})) }()
		}
	}
}

func (o *Operator) reconcile() {
	seen := look(o.pods())
	record := o.change(func(*resize.State) { o.decide(&seen) }).Record
	if record.Identity == "" {
		return
	}
	askAll(seen.pods, func(p *StatusPort) (status int) {
		if challenge, due := seen.lacks(p, record); due {
			status, _ = p.Post(report.RecordPath, o.Seal(record, challenge))
		}
		return status
	})
}

// change returns the state as do has left it.
func (o *Operator) change(do func(*resize.State)) resize.State {
	o.mu.Lock()
	defer o.mu.Unlock()
	do(&o.state)
	return o.state
}

// decide takes the record one step on. It needs mu.
func (o *Operator) decide(seen *view) {
	s := &o.state
	// The pods are listed again under the lock, since Want must not be seen without the pods that were added for it.
	seen.pods = o.pods()
	seen.vanished = o.vanished(seen.pods)
	if s.Size == 0 {
		return
	}
	if s.Lost == "" {
		if plan := o.history.Decide(s.Record, seen.poll()); plan.Changed {
			s.Record, o.dropped = plan.Record, append(o.dropped, plan.Dropped...)
			return
		}
	}
	s.Members, s.Identity = seen.members(max(s.Size, resize.Needed(s.Record)), s.Size), rand.Text()
	o.plan = resize.Decide(*s)
	s.Record, s.Lost = o.plan.Record, ""
	if o.plan.Change == resize.GiveUp {
		s.FailingFor = 0
	}
}

// vanished returns the pods that have left the list lately, and were not seen to end. It needs mu.
func (o *Operator) vanished(pods []*StatusPort) (vanished []*StatusPort) {
	for _, p := range pods {
		o.listed[p] = time.Now()
	}
	for p, at := range o.listed {
		switch {
		case slices.Contains(pods, p):
		case p.Exited.Load() || time.Since(at) > fenceAfter:
			delete(o.listed, p)
		default:
			vanished = append(vanished, p)
		}
	}
	return vanished
}

// Seal seals a record as the operator does.
func (o *Operator) Seal(record slots.Record, challenge string) []byte {
	return slots.Seal(record, []byte(HandoverKey), challenge)
}

// StopOperator returns when the operator has stopped. It runs again when start is called.
func (o *Operator) StopOperator() (start func()) {
	o.running <- struct{}{}
	start = sync.OnceFunc(func() { <-o.running })
	o.t.Cleanup(start)
	return start
}

// Record returns the operator's record.
func (o *Operator) Record() slots.Record { return o.current().Record }

func (o *Operator) current() resize.State { return o.change(func(*resize.State) {}) }

// Configure changes what the planner is asked for, such as Copies, SilenceSeconds or Legacy.
func (o *Operator) Configure(change func(*resize.State)) { o.change(change) }

// Plan returns the planner's latest.
func (o *Operator) Plan() (plan resize.Plan) {
	o.change(func(*resize.State) { plan = o.plan })
	return plan
}

// Dropped returns the members that failovers have dropped, in order.
func (o *Operator) Dropped() (dropped []failover.Suspect) {
	o.change(func(*resize.State) { dropped = slices.Clone(o.dropped) })
	return dropped
}

// Drop drops a member whatever its health, as an operator that is mistaken would.
func (o *Operator) Drop(id slots.ID) (dropped bool) {
	defer o.StopOperator()()
	o.change(func(s *resize.State) { s.Record, dropped = s.Record.Drop(id) })
	return dropped
}

// LoseRecord has the operator begin a new record, as it does when its own is deleted or restored.
func (o *Operator) LoseRecord() { o.change(func(s *resize.State) { s.Lost = "the test has lost it" }) }

// AllowEviction lets a scale-in go on although the items do not fit.
func (o *Operator) AllowEviction() { o.change(func(s *resize.State) { s.MayEvict = true }) }

// GiveUpFailingMoves lets as much time pass, for the operator alone, as moves may keep failing.
func (o *Operator) GiveUpFailingMoves() {
	o.change(func(s *resize.State) { s.FailingFor = resize.GiveUpAfter })
}

// Want has the operator spread the slots over that many members, once they all run.
func (o *Operator) Want(size int) { o.change(func(s *resize.State) { s.Size = size }) }

// Settled reports whether the cache has the members that it should, and they serve the slots that the size gives them.
func (o *Operator) Settled() bool {
	s := o.current()
	record := s.Record
	_, unbalanced := record.Balance(s.Size)
	migrated := !record.NeedsPermits() && len(record.Members) == s.Size && resize.Needed(record) == s.Size
	if unbalanced || s.Lost != "" || len(record.Moves) > 0 || record.FailingOver() || !migrated && !s.Legacy {
		return false
	}
	var served slots.Set
	for _, status := range look(o.pods()).reports {
		if held := status.Slots; held != nil && held.Identity == record.Identity && held.Epoch == record.Epoch && status.Refusing == "" {
			served = served.Union(held.Serving)
		}
	}
	return served == slots.All()
}
