package cachetest

import (
	"crypto/rand"
	"sync"
	"testing"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/warm"
)

// HandoverKey is the key of every cache in a test.
const HandoverKey = "kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk"

// An Operator keeps the record as package resize plans it, and gives it to the relays. It also renews their leases.
type Operator struct {
	t    testing.TB
	pods func() []*StatusPort
	// running is full during each pass, and while the operator is down. A mutex would stop the clock of a bubble.
	running chan struct{}

	// mu guards state, which lasts from one pass to the next.
	mu    sync.Mutex
	state resize.State
}

// StartOperator makes a pass over the pods at each survey, and renews their leases, for the rest of the test.
func StartOperator(t testing.TB, timing warm.Timing, pods func() []*StatusPort) *Operator {
	o := &Operator{t: t, pods: pods, running: make(chan struct{}, 1), state: resize.State{Record: slots.New(rand.Text())}}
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
			p.Renew(p.Signed(report.Renewal{Challenge: p.Challenge()}))
		}
	}
}

func (o *Operator) reconcile() {
	reports := o.reports()
	record := o.change(func(s *resize.State) { o.plan(s, reports) }).Record
	for p, status := range reports {
		if held := status.Slots; held != nil && (held.Identity != record.Identity || held.Epoch < record.Epoch) {
			p.Post(report.RecordPath, o.Seal(record, held.Challenge))
		}
	}
}

// change returns the state as do has left it.
func (o *Operator) change(do func(*resize.State)) resize.State {
	o.mu.Lock()
	defer o.mu.Unlock()
	do(&o.state)
	return o.state
}

// plan takes the record one step on.
func (o *Operator) plan(s *resize.State, reports map[*StatusPort]report.Status) {
	if s.Size == 0 {
		return
	}
	// The pods are listed again under the lock, since Want must not be seen without the pods that were added for it.
	s.Members, s.Identity = observe(max(s.Size, s.Record.Ordinals()), s.Size, o.pods(), reports), rand.Text()
	plan := resize.Decide(*s)
	s.Record, s.Lost = plan.Record, ""
	if plan.Change == resize.GiveUp {
		s.FailingFor = 0
	}
}

// observe describes at least count members to the planner. No pod is about to be replaced, and none is given up as stuck.
func observe(count, size int, pods []*StatusPort, reports map[*StatusPort]report.Status) []resize.Member {
	for _, p := range pods {
		count = max(count, p.Ordinal+1)
	}
	members := make([]resize.Member, count)
	for ordinal := range members {
		members[ordinal] = resize.Member{Ordinal: ordinal, Deployed: ordinal < size}
	}
	for _, p := range pods {
		m, status := &members[p.Ordinal], reports[p]
		m.Deployed, m.HasPods, m.Running = true, true, true
		if status.Slots != nil {
			m.Reports = append(m.Reports, *status.Slots)
			m.Steady = m.Steady || status.Refusing == ""
		}
	}
	return members
}

func (o *Operator) reports() map[*StatusPort]report.Status {
	reports := map[*StatusPort]report.Status{}
	for _, p := range o.pods() {
		reports[p] = p.Report()
	}
	return reports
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

// Settled reports whether the slots are where the size puts them, and are served there.
func (o *Operator) Settled() bool {
	s := o.current()
	record := s.Record
	if _, unbalanced := record.Balance(s.Size); unbalanced || s.Lost != "" || len(record.Moves) > 0 {
		return false
	}
	var served slots.Set
	for _, status := range o.reports() {
		if held := status.Slots; held != nil && held.Identity == record.Identity && held.Epoch == record.Epoch {
			served = served.Union(held.Serving)
		}
	}
	return served == slots.All()
}
