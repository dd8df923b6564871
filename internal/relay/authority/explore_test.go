package authority_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/testing/explore"
)

// The model is a member of up to three pods. Pods are created, terminated and
// removed, relays start and crash, any question or grant may be lost, a survey
// asks one peer at a time, and DNS gives any answer that was true since it last
// caught up. It assumes two things about time: a survey is short beside the lag
// of DNS, and surveys are so frequent that a relay cannot start, gain authority,
// pass it on and exit between two of them.
//
// With faults, pods also have leases. A lease can run out at any time, and stay
// so for long: that is a cut link or a pause, during which anything else can
// happen. The operator can withdraw any pod's lease, give it back, or take the pod
// out of DNS once the lease must have run out. A pod that wakes from a long pause
// can be given the DNS answers of before it, until DNS next catches up. A relay that
// starts just then cannot know of the pause, and is assumed to get no such answer.
//
// A pod can also be deleted by force. It leaves DNS at once and runs on, and can renew its
// lease until DNS catches up. Nothing but DNS and the operator renews a lease, and the
// operator only extends a running one, which the model has in that a lease need never run out.
// A survey is complete once no such pod that it lacks has a lease or can renew one. The
// relay knows that from the time that has passed, or from the operator.
//
// Terms and tickets are only ever compared, so the model keeps just whether one
// is a pod's latest. That makes it finite with no limit on crashes or requests.

const (
	maxPods   = 3
	maxWorlds = 4_000_000
)

// set is a set of pods.
type set uint8

func (s set) has(pod int) bool { return s&(1<<pod) != 0 }

// view is a survey's findings, by pod.
type view struct {
	listed set
	peers  [maxPods]finding
}

type finding struct {
	presence authority.Presence
	state    relayState
}

// relayState is authority.State in four bytes, to keep the search small.
type relayState struct {
	role, ticket uint8
	leaving      bool
	// past marks a finding from a generation that has ended.
	past bool
}

// A ticket is 1 + the requesting pod, plus superseded after its next request.
const superseded = 0x80

func pack(s authority.State) relayState {
	return relayState{uint8(slices.Index(authority.Roles, s.Role) + 1), uint8(s.Ticket), s.Leaving, false}
}

func (s relayState) unpack() authority.State {
	if s.role == 0 {
		return authority.State{}
	}
	return authority.State{Role: authority.Roles[s.role-1], Ticket: authority.Ticket(s.ticket), Leaving: s.leaving}
}

func (s relayState) is(role authority.Role) bool {
	return s.role != 0 && authority.Roles[s.role-1] == role
}

type pod struct {
	relay        relayState // zero while no relay runs
	hadSuccessor bool
	// outdated says that the pod's memcached may hold a value that has been
	// changed elsewhere since.
	outdated bool
	// replaced says that another pod has served since this one got or was granted it.
	replaced bool

	lease leaseState
	fence fenceState
	// saved says that the pod's disk has the lease of a holder.
	saved bool
	// oldDNS says that the pod's resolver was paused with it, and distrustsDNS that its relay allows for that.
	oldDNS, distrustsDNS bool

	survey  view // under way, if it lists anybody
	toAsk   set
	last    view
	settled bool // DNS has caught up since last was first seen

	asking  uint8 // 1 + the pod that a Receiving relay has asked
	granted bool  // the grant is on its way
}

type leaseState uint8

const (
	running leaseState = iota
	lapsed
	longLapsed
)

type fenceState uint8

const (
	unfenced fenceState = iota
	withdrawn
	// withdrawnInDNS means that no DNS answer renews the lease any more.
	withdrawnInDNS
	// deleted means that the pod has been deleted by force, and DNS may still renew its lease.
	deleted
	// unlisted means that the pod runs on, and peers no longer find it.
	unlisted
)

type world struct {
	pods    [maxPods]pod
	created uint8
	listed  set
	// cached has a bit for each set of pods that DNS may still answer with.
	cached uint8
}

// rules are what the model explores: the real ones, or ones with a flaw put in.
type rules struct {
	decide func(authority.State, authority.Survey) authority.Advice
	pods   uint8
	// crash and terminate add those steps. Pods are always removed at any time.
	crash, terminate bool
	// instantSurveys lets nothing happen during a survey. Without it, three pods,
	// or faults of two, have more worlds than fit in memory.
	instantSurveys bool
	senior         func(peer, self int) bool
	// faults adds leases, pauses and fences for these pods.
	faults set
	// force lets those pods be deleted by force.
	force bool
	// Each of these takes a safeguard out.
	noLease, noForfeit, fenceAtOnce, trustsDNSAtOnce, clientsRenew bool
}

type step struct {
	name string
	pod  int
}

func (s step) String() string { return fmt.Sprintf("pod %d %s", s.pod, s.name) }

func (p *pod) apply(event authority.Event) bool {
	state, ok := event(p.relay.unpack())
	if ok && state.Role != p.relay.unpack().Role {
		p.saved = state.Role == authority.Holding
		p.replaced = p.replaced && p.saved
		p.survey, p.toAsk, p.last, p.settled, p.asking, p.granted = view{}, 0, view{}, false, 0, false
	}
	p.relay = pack(state)
	return ok
}

// endTerms makes the findings about each relay that has changed role out of date.
func (w *world) endTerms(before *world) {
	for i := range w.pods {
		if w.pods[i].relay.role == before.pods[i].relay.role {
			continue
		}
		for j := range w.pods {
			p := &w.pods[j]
			if f := &p.survey.peers[i].state; f.role != 0 {
				f.past = true
			}
			if f := &p.last.peers[i].state; f.role != 0 {
				f.past = true
			}
		}
	}
}

// noteReplaced marks the pods whose items a serving pod puts out of date.
func (w *world) noteReplaced() {
	for i, serving := range w.pods {
		for j := range w.pods {
			if p := &w.pods[j]; j != i && serving.relay.is(authority.Holding) && serving.lease == running && (p.relay.is(authority.Holding) || p.granted) {
				p.replaced = true
			}
		}
	}
}

func (w *world) newTicket(i int) authority.Ticket {
	supersede := func(s *relayState) {
		if s.ticket == uint8(1+i) {
			s.ticket |= superseded
		}
	}
	for j := range w.pods {
		supersede(&w.pods[j].relay)
		for k := range maxPods {
			supersede(&w.pods[j].survey.peers[k].state)
			supersede(&w.pods[j].last.peers[k].state)
		}
	}
	return authority.Ticket(1 + i)
}

// sees reports whether a survey made now could find v.
func (w *world) sees(v view, self int) bool {
	for j, f := range v.peers {
		switch {
		case j == self || !v.listed.has(j) || f.presence == authority.Silent:
		case f.presence == authority.Absent && w.pods[j].seemsDead():
		case f.presence == authority.Absent || f.state != w.pods[j].relay:
			return false
		}
	}
	return v.listed != 0
}

// complete reports whether every pod that was deleted by force, and that v lacks, has had its last lease.
func (w *world) complete(v view) bool {
	for j, p := range w.pods {
		if !v.listed.has(j) && (p.fence == deleted || p.fence == unlisted && p.lease == running) {
			return false
		}
	}
	return true
}

// seemsDead reports whether the pod can have been silent for as long as Absent takes.
func (p pod) seemsDead() bool { return p.lease == longLapsed || p.relay.role == 0 && !p.saved }

func (w *world) list(listed set) { w.listed, w.cached = listed, w.cached|1<<listed }

// next calls visit with each world that one step leads to.
func (r rules) next(w world, visit func(step, world)) {
	try := func(name string, i int, change func(w *world, p *pod) bool) {
		if n := w; change(&n, &n.pods[i]) && n != w {
			n.endTerms(&w)
			n.noteReplaced()
			visit(step{name, i}, n)
		}
	}
	for i, p := range w.pods {
		if r.instantSurveys && p.survey.listed != 0 {
			r.surveySteps(w, i, try)
			return
		}
	}
	if w.created < r.pods {
		try("is created", int(w.created), func(w *world, _ *pod) bool {
			w.list(w.listed | 1<<w.created)
			w.created++
			return true
		})
	}
	try("sees DNS catch up", 0, func(w *world, _ *pod) bool {
		w.cached = 1 << w.listed
		for i := range w.pods {
			p := &w.pods[i]
			if p.survey.listed != 0 && p.lease != longLapsed {
				return false
			}
			if p.fence == withdrawn {
				p.fence = withdrawnInDNS
			}
			if p.fence == deleted {
				p.fence = unlisted
			}
			// A saved lease runs out sooner than DNS catches up.
			p.saved, p.oldDNS, p.distrustsDNS = p.saved && p.relay.is(authority.Holding), false, false
			w.pods[i].settled = w.sees(w.pods[i].last, i)
			if !w.pods[i].settled {
				w.pods[i].last = view{}
			}
		}
		return true
	})
	for i := range int(w.created) {
		if w.listed.has(i) || w.pods[i].fence >= deleted {
			r.leaseSteps(w.pods[i], i, try)
			r.lifeSteps(w.pods[i], i, try)
			r.surveySteps(w, i, try)
			handoverSteps(w.pods[i], i, try)
		}
	}
}

type attempt func(name string, pod int, change func(*world, *pod) bool)

func (r rules) leaseSteps(now pod, i int, try attempt) {
	if !r.faults.has(i) {
		return
	}
	try("has its lease run out", i, func(_ *world, p *pod) bool {
		p.lease = min(p.lease+1, longLapsed)
		return true
	})
	if now.lease == lapsed && !now.distrustsDNS && (now.fence < withdrawnInDNS || now.fence == deleted || now.oldDNS) {
		try("renews its lease", i, func(_ *world, p *pod) bool { p.lease = running; return true })
	}
	if now.lease == longLapsed {
		try("comes back", i, func(_ *world, p *pod) bool {
			if p.relay.role != 0 && !r.noForfeit {
				p.apply(authority.Forfeit)
				p.survey, p.toAsk, p.last, p.settled = view{}, 0, view{}, false
				p.hadSuccessor, p.outdated, p.oldDNS, p.distrustsDNS = true, p.relay.is(authority.Retired), true, !r.trustsDNSAtOnce
			}
			p.lease, p.saved = lapsed, p.relay.is(authority.Holding)
			return true
		})
	}
	if now.saved && now.lease == running && !now.hadSuccessor && now.relay.is(authority.Waiting) {
		try("resumes under its saved lease", i, func(_ *world, p *pod) bool { return p.apply(authority.Assume(0)) })
	}
	if now.fence >= deleted {
		return
	}
	try("is deleted by force", i, func(w *world, p *pod) bool {
		w.list(w.listed &^ (1 << i))
		p.fence = deleted
		return r.force
	})
	try("has its lease withdrawn", i, func(_ *world, p *pod) bool { p.fence = max(p.fence, withdrawn); return true })
	try("is given its lease back", i, func(_ *world, p *pod) bool { p.fence = unfenced; return true })
	// The operator only waits. It cannot see a lease that clients have kept running.
	if (now.lease != running || r.clientsRenew) && (now.fence == withdrawnInDNS || r.fenceAtOnce) {
		try("is taken out of DNS", i, func(w *world, p *pod) bool {
			w.list(w.listed &^ (1 << i))
			if !r.fenceAtOnce || p.fence == withdrawnInDNS {
				p.fence = unlisted
			} else {
				p.fence, p.oldDNS = unlisted, true
			}
			return true
		})
	}
}

func (r rules) lifeSteps(now pod, i int, try attempt) {
	try("is removed", i, func(w *world, p *pod) bool {
		*p = pod{}
		w.list(w.listed &^ (1 << i))
		return true
	})
	if now.relay.role == 0 {
		try("starts its relay", i, func(_ *world, p *pod) bool {
			p.relay = pack(authority.Start(0))
			return true
		})
		return
	}
	try("crashes", i, func(_ *world, p *pod) bool {
		*p = pod{hadSuccessor: p.hadSuccessor, lease: p.lease, fence: p.fence, saved: r.faults.has(i) && p.saved}
		return r.crash
	})
	try("terminates", i, func(_ *world, p *pod) bool { return r.terminate && p.apply(authority.Terminate) })
}

func (r rules) surveySteps(now world, i int, try attempt) {
	self := now.pods[i]
	switch {
	case self.relay.leaving || !self.relay.is(authority.Waiting) && !self.relay.is(authority.Retired):
	case self.survey.listed == 0:
		for answer := range set(1 << maxPods) {
			if answer.has(i) && now.cached&(1<<answer) != 0 || self.oldDNS && answer == 1<<i {
				try("looks up its peers", i, func(_ *world, p *pod) bool {
					p.survey.listed, p.toAsk = answer, answer&^(1<<i)
					return true
				})
			}
		}
	case self.toAsk != 0:
		for j := range maxPods {
			if !self.toAsk.has(j) {
				continue
			}
			find := func(f finding) func(*world, *pod) bool {
				return func(_ *world, p *pod) bool {
					p.survey.peers[j], p.toAsk = f, p.toAsk&^(1<<j)
					return true
				}
			}
			if state := now.pods[j].relay; state.role != 0 {
				try("hears nothing", i, find(finding{presence: authority.Silent}))
				try("hears a peer", i, find(finding{state: state}))
			}
			if now.pods[j].seemsDead() {
				try("gives a peer up for dead", i, find(finding{presence: authority.Absent}))
			}
		}
	default:
		try("decides", i, func(w *world, p *pod) bool { return r.follow(w, p, i) })
	}
}

func (r rules) follow(w *world, p *pod, i int) bool {
	p.settled = p.settled && p.survey == p.last
	p.last, p.survey = p.survey, view{}
	survey := authority.Survey{Settled: p.settled, Complete: !r.force || w.complete(p.last), HadSuccessor: p.hadSuccessor}
	var pods []int
	for j, f := range p.last.peers {
		if j != i && p.last.listed.has(j) {
			pods = append(pods, j)
			survey.Peers = append(survey.Peers, authority.Peer{Presence: f.presence, State: f.state.unpack(), Senior: r.senior(j, i)})
		}
	}
	switch r.decide(p.relay.unpack(), survey) {
	case authority.AskHolder:
		ok := p.apply(authority.Request(w.newTicket(i)))
		p.asking = uint8(1 + pods[survey.Holder()])
		return ok
	case authority.TakeVacancy, authority.TakeGrant:
		return p.apply(authority.Assume(0))
	case authority.StartOver:
		p.outdated = false
		return p.apply(authority.Rejoin)
	case authority.Stay:
		// Most views can never settle into anything: forget them.
		survey.Settled, survey.Complete = true, true
		if r.decide(p.relay.unpack(), survey) == authority.Stay {
			p.last, p.settled = view{}, false
		}
	}
	return true
}

func handoverSteps(now pod, i int, try attempt) {
	surrender := func(w *world, holder int) bool {
		h := &w.pods[holder]
		h.hadSuccessor, h.outdated = true, true
		return h.lease == running && h.apply(authority.Surrender(authority.Ticket(now.relay.ticket)))
	}
	if now.relay.is(authority.Waiting) && now.asking != 0 {
		try("is granted authority after giving up", i, func(w *world, p *pod) bool {
			p.asking = 0
			return surrender(w, int(now.asking-1))
		})
	}
	if !now.relay.is(authority.Receiving) {
		return
	}
	if now.granted {
		try("receives the grant", i, func(_ *world, p *pod) bool {
			p.outdated = false
			return p.apply(authority.Granted)
		})
	} else {
		try("is granted authority", i, func(w *world, p *pod) bool {
			p.granted, p.outdated = true, true
			return surrender(w, int(now.asking-1))
		})
	}
	try("gives up and discards its copy", i, func(_ *world, p *pod) bool {
		p.apply(authority.Failed)
		p.outdated = false
		if !now.granted {
			p.asking = now.asking
		}
		return true
	})
}

func (r rules) violation(w world) string {
	serving := 0
	for _, p := range w.pods {
		if p.relay.is(authority.Holding) && (p.lease == running || r.noLease) {
			serving++
			if serving > 1 || p.outdated || p.replaced {
				return "two pods serve, or one serves what may have changed elsewhere"
			}
		}
	}
	return ""
}

// explore returns the number of worlds, and the shortest way to a broken one if there is any.
func (r rules) explore() (worlds int, violation string) {
	result := explore.Model[world, world, step]{Key: explore.Same[world], Steps: r.next, Violation: r.violation, Limit: maxWorlds}.Search()
	return result.Worlds, result.Story()
}

func olderFirst(peer, self int) bool   { return peer < self }
func youngerFirst(peer, self int) bool { return peer > self }

func TestNoInterleavingGivesTwoHolders(t *testing.T) {
	for name, r := range map[string]rules{
		"two pods, older first":                     {pods: 2, crash: true, terminate: true, senior: olderFirst},
		"two pods, younger first":                   {pods: 2, crash: true, terminate: true, senior: youngerFirst},
		"faults of the older pod, at any moment":    {pods: 2, faults: 0b01, senior: olderFirst},
		"faults of the younger pod, at any moment":  {pods: 2, faults: 0b10, senior: olderFirst},
		"faults and crashes of both, older first":   {pods: 2, crash: true, faults: 0b11, instantSurveys: true, senior: olderFirst},
		"faults and crashes of both, younger first": {pods: 2, crash: true, faults: 0b11, instantSurveys: true, senior: youngerFirst},
		"forced deletion of the older pod":          {pods: 2, crash: true, faults: 0b01, force: true, instantSurveys: true, senior: youngerFirst},
		"forced deletion of the younger pod":        {pods: 2, crash: true, faults: 0b10, force: true, instantSurveys: true, senior: olderFirst},
		"three pods":                                {pods: 3, instantSurveys: true, senior: youngerFirst},
	} {
		t.Run(name, func(t *testing.T) {
			r.decide = authority.Decide
			worlds, violation := r.explore()
			require.Empty(t, violation)
			assert.Greater(t, worlds, 1000)
			t.Logf("%d worlds", worlds)
		})
	}
}

// Each flaw is a simpler rule that looks right. That the search refutes them
// shows both that it can fail and that the real rule is needed.
func TestExplorationRefutesSimplerRules(t *testing.T) {
	eachPeer := func(change func(*authority.Peer)) func(*authority.Survey) {
		return func(s *authority.Survey) {
			s.Peers = slices.Clone(s.Peers)
			for i := range s.Peers {
				change(&s.Peers[i])
			}
		}
	}
	for name, flaw := range map[string]func(*authority.Survey){
		"a silent pod is dead": eachPeer(func(p *authority.Peer) {
			if p.Presence == authority.Silent {
				p.Presence = authority.Absent
			}
		}),
		"DNS is never behind":           func(s *authority.Survey) { s.Settled = true },
		"a restart forgets a surrender": func(s *authority.Survey) { s.HadSuccessor = false },
		"replacements need no order":    eachPeer(func(p *authority.Peer) { p.Senior = false }),
	} {
		t.Run(name, func(t *testing.T) {
			decide := func(self authority.State, survey authority.Survey) authority.Advice {
				flaw(&survey)
				return authority.Decide(self, survey)
			}
			_, violation := rules{decide: decide, pods: 2, crash: true, senior: olderFirst}.explore()
			require.Contains(t, violation, "is created")
			t.Log(violation)
		})
	}
}

func TestExplorationRefutesFencingWithoutEachSafeguard(t *testing.T) {
	for name, r := range map[string]rules{
		"a holder needs no lease":                  {noLease: true},
		"a lease can be renewed after any time":    {noForfeit: true},
		"DNS is right as soon as a pod wakes":      {trustsDNSAtOnce: true, instantSurveys: true},
		"the operator need not wait for DNS's lag": {fenceAtOnce: true},
	} {
		t.Run(name, func(t *testing.T) {
			r.decide, r.pods, r.faults, r.senior = authority.Decide, 2, 0b11, olderFirst
			_, violation := r.explore()
			require.Contains(t, violation, "has its lease run out")
			t.Log(violation)
		})
	}
}

func TestExplorationRefutesALeaseThatClientsExtend(t *testing.T) {
	_, violation := rules{decide: authority.Decide, pods: 2, faults: 0b01, clientsRenew: true, instantSurveys: true, senior: olderFirst}.explore()
	require.Contains(t, violation, "is taken out of DNS")
	t.Log(violation)
}

func TestExplorationRefutesThatAPodWhichDNSHasDroppedHasStopped(t *testing.T) {
	decide := func(self authority.State, survey authority.Survey) authority.Advice {
		survey.Complete = true
		return authority.Decide(self, survey)
	}
	_, violation := rules{decide: decide, pods: 2, faults: 0b01, force: true, instantSurveys: true, senior: olderFirst}.explore()
	require.Contains(t, violation, "is deleted by force")
	t.Log(violation)
}
