package probe

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/operator/rollout"
)

// Timing is how often pods are asked, and how long they may take.
type Timing struct {
	// Call bounds one question.
	Call time.Duration
	// Steady is the pause between two questions. It is a fraction of a lease, which a question extends.
	Steady time.Duration
	// Idle takes its place for a relay that needs no renewal, and whose doorbell works.
	Idle time.Duration
	// Changing is the pause for a pod that is starting or terminating, or whose slots are changing.
	Changing time.Duration
	// Silent is how long a pod may fail to answer before it counts as taking no writes.
	Silent time.Duration
	// Blocked is how long a pod may be out of reach while Kubernetes calls it ready. By then
	// a dead node would have been noticed, so it is the operator's own route that has gone.
	Blocked time.Duration
}

// ClusterTiming notices a silent pod within 20 seconds, or 25 if only its doorbell tells.
var ClusterTiming = Timing{
	Call: 2 * time.Second, Steady: 4 * time.Second, Idle: 2 * time.Minute, Changing: time.Second, Silent: 12 * time.Second, Blocked: 2 * time.Minute,
}

// A Pod is one to keep asking.
type Pod struct {
	Target
	Ready, Terminating bool
	// Receiving says that slots are on their way to the pod's member.
	Receiving bool
}

// A Monitor asks pods in the background, so that a reconcile seldom waits for one,
// and a steady cache needs no reconcile at all.
type Monitor struct {
	// Listening, which must be set before the start if at all, reports whether Refresh will be called when the relay at an address has news or dies.
	Listening func(address string) bool

	ask    Client
	timing Timing

	// mu guards changed, caches, and the fields of each watch in them.
	mu sync.Mutex
	// changed is nil unless the Monitor runs.
	changed func(cache types.NamespacedName)
	caches  map[types.NamespacedName]map[types.UID]*watch
}

// A watch is what is known of one pod, and when it is asked next.
type watch struct {
	cache   types.NamespacedName
	pod     Pod
	answer  rollout.Answer
	timer   *time.Timer
	dropped bool
	// askedAt is when the latest question that has ended began, and answeredAt the latest that got an answer.
	askedAt, answeredAt time.Time
	// failingSince is when the first question began of those that have failed since. It is zero if the latest has not.
	failingSince time.Time
	// listened says that its doorbell worked when it was last asked, and rung that it is to be asked again soon.
	listened, rung bool
}

// NewMonitor returns a Monitor, which asks only when it is Read until it is started.
func NewMonitor(ask Client, timing Timing) *Monitor {
	return &Monitor{ask: ask, timing: timing, caches: map[types.NamespacedName]map[types.UID]*watch{}}
}

// Start has changed called whenever a cache's answers change, until ctx ends.
func (m *Monitor) Start(ctx context.Context, changed func(cache types.NamespacedName)) {
	m.locked(func() { m.changed = changed })
	context.AfterFunc(ctx, func() { m.locked(func() { m.changed = nil }) })
}

func (m *Monitor) locked(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

// Read makes pods all that are watched for a cache, and returns their answers. It first
// asks those that are new or have changed, or all of them if afresh is set.
func (m *Monitor) Read(ctx context.Context, cache types.NamespacedName, pods map[types.UID]Pod, afresh bool) map[types.UID]rollout.Answer {
	watches, due := m.register(cache, pods, afresh)
	var asking sync.WaitGroup
	for _, w := range due {
		asking.Go(func() { m.poll(ctx, w) })
	}
	asking.Wait()

	answers := make(map[types.UID]rollout.Answer, len(watches))
	m.locked(func() {
		for uid, w := range watches {
			answers[uid] = w.answer
		}
	})
	return answers
}

func (m *Monitor) register(cache types.NamespacedName, pods map[types.UID]Pod, afresh bool) (watches map[types.UID]*watch, due []*watch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.caches[cache]
	watches = make(map[types.UID]*watch, len(pods))
	for uid, pod := range pods {
		w := before[uid]
		if w == nil {
			w = &watch{cache: cache}
		}
		if afresh || w.pod != pod {
			due = append(due, w)
		}
		w.pod, watches[uid] = pod, w
	}
	for uid, w := range before {
		w.dropped = watches[uid] == nil
	}
	m.caches[cache] = watches
	if len(watches) == 0 {
		delete(m.caches, cache)
	}
	return watches, due
}

// Refresh has a cache's pods asked soon.
func (m *Monitor) Refresh(cache types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, w := range m.caches[cache] {
		if w.timer != nil && !w.rung {
			w.timer.Reset(m.timing.soon())
		}
		w.rung = true
	}
}

// soon lets rings that come together cause one question.
func (t Timing) soon() time.Duration { return t.Changing / 10 }

// poll asks once, arranges the next time, and reports whether the answer is news.
func (m *Monitor) poll(ctx context.Context, w *watch) (news bool) {
	var target Target
	m.locked(func() { target, w.rung = w.pod.Target, false })
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, m.timing.Call)
	defer cancel()
	status, err := m.ask(ctx, target)
	listened := m.Listening != nil && m.Listening(target.Address)

	m.mu.Lock()
	defer m.mu.Unlock()
	if began.Before(w.askedAt) {
		return false
	}
	before := w.answer
	w.listened = listened
	w.askedAt, w.answer = began, w.judge(m.timing, began, status, err)
	if w.timer == nil {
		w.timer = time.AfterFunc(w.pause(m.timing), func() { m.pollAgain(w) })
	} else {
		w.timer.Reset(w.pause(m.timing))
	}
	return !reflect.DeepEqual(withoutUsage(w.answer), withoutUsage(before))
}

// withoutUsage leaves out the figures that every write to the cache changes. They are kept, but are no news.
func withoutUsage(answer rollout.Answer) rollout.Answer {
	if answer.Report.Slots != nil {
		says := *answer.Report.Slots
		says.Items, says.UsedBytes, answer.Report.Slots = 0, 0, &says
		if says.Membership != nil {
			member := *says.Membership
			member.LagSeconds, member.ProbationSeconds, says.Membership = 0, min(member.ProbationSeconds, 1), &member
		}
	}
	return answer
}

func (m *Monitor) pollAgain(w *watch) {
	var wanted bool
	m.locked(func() { wanted = !w.dropped && m.changed != nil })
	if wanted {
		m.pollAndTell(context.Background(), w)
	}
}

// pollAndTell is poll, followed by a call to changed if the answer is news.
func (m *Monitor) pollAndTell(ctx context.Context, w *watch) {
	var changed func(types.NamespacedName)
	m.locked(func() { changed = m.changed })
	if m.poll(ctx, w) && changed != nil {
		changed(w.cache)
	}
}

func (w *watch) judge(timing Timing, now time.Time, status report.Status, err error) rollout.Answer {
	if w.failingSince.IsZero() {
		w.failingSince = now
		// An idle pod has not been asked for long, but its doorbell had a heartbeat.
		if heard := now.Add(-heartbeatTimeout); !w.answeredAt.IsZero() && heard.After(w.answeredAt) {
			w.answeredAt = heard
		}
	}
	silence := now.Sub(w.answeredAt)
	if w.listened {
		// One lost question proves little while the doorbell works.
		silence = min(silence, now.Sub(w.failingSince)+timing.Steady)
	}
	switch {
	case err == nil:
		w.answeredAt, w.failingSince = now, time.Time{}
		return rollout.Answer{Contact: rollout.Answering, Report: steady(status)}
	case w.answeredAt.IsZero(), w.pod.Ready && silence > timing.Blocked && !errors.Is(err, ErrHung):
		return rollout.Answer{Contact: rollout.OutOfReach}
	case silence > timing.Silent:
		return rollout.Answer{Contact: rollout.Silent}
	}
	return w.answer
}

// steady leaves out what changes from one answer to the next, as each change costs a reconcile.
func steady(status report.Status) report.Status {
	if status.Outcome == report.Pending {
		status.Items, status.Listed, status.Seconds = 0, 0, 0
		// What follows is the text of a network error, with its port numbers.
		status.Reason, _, _ = strings.Cut(status.Reason, ": ")
	}
	status.Refusing, _, _ = strings.Cut(status.Refusing, ": ")
	if status.Slots != nil {
		says := *status.Slots
		says.Trouble, _, _ = strings.Cut(says.Trouble, ": ")
		status.Slots = &says
	}
	return status
}

func (w *watch) pause(timing Timing) time.Duration {
	switch says := w.answer.Report.Slots; {
	case w.rung:
		return timing.soon()
	case w.answeredAt.IsZero() && w.pod.Lease.Alone && !w.pod.Ready:
		return timing.Changing // Once its relay has started, it waits to be told that it is alone.
	case w.answer.Contact != rollout.Answering:
	case w.pod.Receiving, says != nil && (says.Purging || says.Serving.Empty()):
		return timing.Changing
	case w.answer.Report.Outcome == report.Pending, w.pod.Terminating && !w.answer.Report.Lingering:
		return timing.Changing
	case w.listened && w.failingSince.IsZero() && w.pod.Lease == Lease{} && w.answer.Report.Refusing == "":
		return timing.Idle
	}
	return timing.Steady
}
