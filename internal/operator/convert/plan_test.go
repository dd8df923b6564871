package convert

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
)

const (
	waiting     = cachev1alpha1.ChangeWaiting
	stopping    = cachev1alpha1.ChangeStopping
	handingOver = cachev1alpha1.ChangeHandingOver
	forwarding  = cachev1alpha1.ChangeForwarding
	draining    = cachev1alpha1.ChangeDraining
	wouldEmpty  = cachev1alpha1.ReasonWouldEmptyCache
)

type edit = func(*State)

func stateOf(edits ...edit) State {
	s := State{Spec: &cachev1alpha1.MemcachedSpec{Size: new(int32(1)), Memory: new(resource.MustParse("64Mi"))}, Token: "new", Now: time.Unix(1e9, 0)}
	for _, change := range edits {
		change(&s)
	}
	return s
}

func up(role Role) Pod            { return Pod{Name: "pod", Role: role, Started: true, Ready: true} }
func pending(role Role) Pod       { return Pod{Name: "pod", Role: role} }
func going(role Role) Pod         { return Pod{Name: "pod", Role: role, Started: true, Terminating: true} }
func pods(all ...Pod) edit        { return func(s *State) { s.Pods = all } }
func size(n int32) edit           { return func(s *State) { s.Spec.Size = &n } }
func accept(t string) edit        { return func(s *State) { s.Spec.AcceptEmptyCache = t } }
func on(s *State)                 { s.Spec.Router = &cachev1alpha1.Router{Enabled: true} }
func wantsWarm(s *State)          { s.Spec.WarmHandover = &cachev1alpha1.WarmHandover{Enabled: true} }
func paused(s *State)             { s.Spec.Paused = true }
func plain(s *State)              { s.Members, s.Pods = []Member{{Plain: true}}, []Pod{up(Direct)} }
func warm(s *State)               { s.Members, s.Pods = []Member{{Warm: true}}, []Pod{up(Direct)} }
func second(s *State)             { s.Members = append(s.Members, Member{Ordinal: 1, Routed: s.Routed}) }
func deployed(s *State)           { s.Members, s.HasRouters = []Member{{Routed: true, Warm: true}}, true }
func routersGone(s *State)        { s.HasRouters = false }
func sourceIn(p slots.Phase) edit { return func(s *State) { s.Record.Source.Phase = p } }

func routed(s *State) {
	deployed(s)
	s.Routed, s.Pods = true, []Pod{up(Routed), up(Router)}
	s.Record, _ = slots.New("identity").Join(slots.Member{ID: "a"})
	s.Record.Unconfirmed = nil
	s.Record, _ = s.Record.Balance(1)
}

func in(phase cachev1alpha1.RouterChangePhase, enabled bool) edit {
	return func(s *State) {
		s.Change = &cachev1alpha1.RouterChange{Enabled: enabled, Phase: phase, Token: "stored", Since: metav1.NewTime(s.Now)}
	}
}

// outcome is the part of a plan that has effects.
type outcome struct {
	Phase          cachev1alpha1.RouterChangePhase
	Commit, Routed bool
	Action         Action
	Lead           Lead
	Hold           bool
	Obstacle       string
}

func TestSteps(t *testing.T) {
	marked := up(Direct)
	marked.Marked = true
	nothing := func(s *State) { s.Members, s.Pods, s.HasRouters, s.Record = nil, nil, false, slots.Record{} }
	waits, waitsRouted := outcome{Phase: waiting, Obstacle: wouldEmpty}, outcome{Phase: waiting, Routed: true, Lead: ToRouters, Obstacle: wouldEmpty}
	for name, c := range map[string]struct {
		state []edit
		want  outcome
	}{
		"nothing is asked":                  {[]edit{routed, on}, outcome{Routed: true, Lead: ToRouters}},
		"a request is withdrawn":            {[]edit{plain, second, in(waiting, true)}, outcome{}},
		"two members wait":                  {[]edit{plain, second, on}, waits},
		"leftovers wait":                    {[]edit{plain, on, func(s *State) { s.Leftovers = true }}, waits},
		"a relay with no handover waits":    {[]edit{plain, on, func(s *State) { s.Members[0].Plain = false }}, waits},
		"memory that was autoscaled waits":  {[]edit{warm, on, func(s *State) { s.Members[0].MemoryBytes = 1 << 30 }}, waits},
		"a member with two pods waits":      {[]edit{warm, on, pods(up(Direct), going(Direct))}, waits},
		"an earlier acceptance is none":     {[]edit{plain, second, on, in(waiting, true), accept("earlier")}, waits},
		"nor is one of the other direction": {[]edit{routed, second, in(waiting, true), accept("stored")}, waitsRouted},
		"acceptance stops all":              {[]edit{plain, second, on, in(waiting, true), accept("stored")}, outcome{Phase: stopping, Commit: true, Routed: true}},
		"unless the cache is paused":        {[]edit{plain, second, on, in(waiting, true), accept("stored"), paused}, outcome{Phase: waiting}},
		"or the routers can have no name": {
			[]edit{plain, on, in(waiting, true), accept("stored"), func(s *State) { s.NameTaken = true }}, outcome{Phase: waiting, Obstacle: cachev1alpha1.ReasonNameClash},
		},
		"size 0 needs no acceptance": {[]edit{routed, on, size(0)}, outcome{Phase: stopping, Commit: true, Routed: true}},
		"and then is steady":         {[]edit{routed, nothing, on, size(0)}, outcome{Routed: true, Lead: ToRouters}},
		"a stop outlasts a change of mind, to the last pod": {
			[]edit{pods(going(Direct)), in(stopping, true)}, outcome{Phase: stopping, Routed: true, Action: StopAll},
		},
		"and to the record": {[]edit{routed, routersGone, pods(), on, in(stopping, true), func(s *State) { s.Members = nil }}, outcome{Phase: stopping, Routed: true, Action: StopAll}},
		"a pod that stays is told of": {
			[]edit{pods(going(Router)), in(stopping, false), func(s *State) { s.Now = s.Now.Add(time.Hour) }},
			outcome{Phase: stopping, Action: StopAll, Obstacle: cachev1alpha1.ReasonPodNotTerminating},
		},
		"a stop ends in what the spec asks by then": {[]edit{in(stopping, true)}, outcome{Commit: true, Action: ClearRouting}},

		"a warm member hands over":     {[]edit{warm, on, size(3)}, outcome{Phase: handingOver, Commit: true, Routed: true}},
		"once a router runs":           {[]edit{warm, on, in(handingOver, true)}, outcome{Phase: handingOver, Routed: true, Hold: true}},
		"clients stay during the copy": {[]edit{deployed, on, pods(up(Direct), up(Routed), up(Router)), in(handingOver, true)}, outcome{Phase: handingOver, Routed: true}},
		"and then go to the routers": {
			[]edit{deployed, on, pods(going(Direct), up(Routed), up(Router)), in(handingOver, true)}, outcome{Phase: handingOver, Routed: true, Lead: ToRouters},
		},
		"it ends with the old pod":           {[]edit{routed, on, in(handingOver, true)}, outcome{Commit: true, Routed: true, Action: ClearSource}},
		"it is undone until a pod starts":    {[]edit{deployed, pods(up(Direct), pending(Routed)), in(handingOver, true)}, outcome{Phase: handingOver, Commit: true}},
		"and finished first after that":      {[]edit{deployed, pods(up(Direct), up(Routed), up(Router)), in(handingOver, true)}, outcome{Phase: handingOver, Routed: true}},
		"undoing it leads nobody to routers": {[]edit{deployed, warm, in(handingOver, false)}, outcome{Phase: handingOver, Action: StopRouters}},

		"the way back to a plain pod waits": {[]edit{routed}, waitsRouted},
		"so does that to several members":   {[]edit{routed, wantsWarm, size(2)}, waitsRouted},
		"and that from a move in":           {[]edit{routed, wantsWarm, sourceIn(slots.Forwarding)}, waitsRouted},
		"a warm pod takes back":             {[]edit{routed, wantsWarm}, outcome{Phase: handingOver, Commit: true}},
		"behind the routers":                {[]edit{routed, warm, pods(up(Routed), up(Direct), up(Router)), in(handingOver, false)}, outcome{Phase: handingOver, Lead: ToRouters}},
		"which have the addresses until the last has gone": {
			[]edit{routed, warm, routersGone, pods(going(Routed), up(Direct), going(Router)), in(handingOver, false)}, outcome{Phase: handingOver, Lead: ToRouters, Action: StopRouters},
		},
		"then the member has":       {[]edit{routed, warm, routersGone, pods(going(Routed), up(Direct)), in(handingOver, false)}, outcome{Phase: handingOver}},
		"and the record is cleared": {[]edit{routed, warm, routersGone, in(handingOver, false)}, outcome{Commit: true, Action: ClearRouting}},

		"a plain member is forwarded to": {[]edit{plain, on}, outcome{Phase: forwarding, Commit: true, Routed: true}},
		"its pod is marked":              {[]edit{plain, on, pods(up(Direct), up(Router)), in(forwarding, true)}, outcome{Phase: forwarding, Routed: true, Hold: true, Action: Mark}},
		"gets the addresses to itself":   {[]edit{plain, on, pods(marked), in(forwarding, true)}, outcome{Phase: forwarding, Routed: true, Hold: true, Lead: ToSource}},
		"and only then is set aside": {
			[]edit{plain, on, pods(marked), in(forwarding, true), func(s *State) { s.AtSource = true }}, outcome{Phase: forwarding, Routed: true, Hold: true, Lead: ToSource, Action: SetAside},
		},
		"which is undone before that": {[]edit{plain, pods(marked), in(forwarding, true)}, outcome{Phase: handingOver, Commit: true}},
		"and taken up again halfway": {
			[]edit{plain, pods(up(Source), up(Direct)), in(forwarding, true)}, outcome{Phase: forwarding, Routed: true, Hold: true, Lead: ToSource, Action: SetAside},
		},
		"clients stay until the routers reach it": {[]edit{routed, on, pods(up(Source)), in(forwarding, true)}, outcome{Phase: forwarding, Routed: true, Hold: true, Lead: ToSource}},
		"and then drain":               {[]edit{routed, on, pods(up(Source)), in(forwarding, true), func(s *State) { s.Forwards = true }}, outcome{Phase: draining, Commit: true, Routed: true}},
		"it runs while it is the copy": {[]edit{routed, on, pods(up(Source)), sourceIn(slots.Copying), in(draining, true)}, outcome{Phase: draining, Routed: true, Lead: ToRouters}},
		"it ends when the items have moved": {
			[]edit{routed, on, pods(up(Source)), sourceIn(slots.Moved), in(draining, true)}, outcome{Phase: draining, Routed: true, Lead: ToRouters, Action: EndSource},
		},
		"or the record is lost":  {[]edit{deployed, on, pods(up(Source)), in(draining, true)}, outcome{Phase: draining, Routed: true, Lead: ToRouters, Action: EndSource}},
		"or on acceptance":       {[]edit{routed, on, pods(up(Source)), in(draining, true), accept("stored")}, outcome{Phase: stopping, Commit: true, Routed: true}},
		"the change outlasts it": {[]edit{routed, on, pods(going(Source)), in(draining, true)}, outcome{Phase: draining, Routed: true, Lead: ToRouters}},
		"and no more":            {[]edit{routed, on, in(draining, true)}, outcome{Commit: true, Routed: true, Action: ClearSource}},
	} {
		plan := Decide(stateOf(c.state...))
		got := outcome{Commit: plan.Commit, Routed: plan.Routed, Action: plan.Action, Lead: plan.Lead, Hold: plan.HoldMember, Obstacle: plan.Obstacle}
		if plan.Change != nil {
			got.Phase = plan.Change.Phase
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestAChangeKeepsItsTokenUntilItTurnsRound(t *testing.T) {
	kept := Decide(stateOf(plain, second, on, in(waiting, true)))
	assert.Equal(t, "stored", kept.Change.Token)
	assert.Contains(t, kept.Message, "set spec.acceptEmptyCache to stored")
	assert.Equal(t, "new", Decide(stateOf(warm, in(handingOver, true))).Change.Token)
}

func TestAPausedChangeDoesNothing(t *testing.T) {
	for _, phase := range []cachev1alpha1.RouterChangePhase{stopping, handingOver, forwarding, draining} {
		s := stateOf(routed, on, in(phase, true), accept("stored"), paused)
		plan := Decide(s)
		assert.Equal(t, s.Change, plan.Change, phase)
		assert.False(t, plan.Commit, phase)
		assert.Equal(t, None, plan.Action, phase)
	}
}
