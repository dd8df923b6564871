package resize_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resize"
)

const memory = 1 << 30

// A relay is a member's pod in a world.
type relay struct {
	resize.Pod
	report.Membership
	silent, blocked, backingOff bool
}

// A world is a cache whose relays do at once what the record says, and whose changes of members are confirmed in one step.
type world struct {
	t *testing.T
	resize.State
	relays map[int]*relay
	// items is how many members' memory one copy of the items takes.
	items float64
	// place gives a new pod its node and zone.
	place func(ordinal int) (node, zone string)
	// stalled keeps the replicas that were named from that epoch on from filling.
	stalled uint64
	pods    int
	changes []resize.Change
}

func newWorld(t *testing.T, size, copies int) *world {
	w := &world{t: t, relays: map[int]*relay{}, place: func(ordinal int) (string, string) { return fmt.Sprint("n", ordinal), "" }}
	w.Record, w.Size, w.Copies, w.Identity = slots.Record{Format: slots.Format, Identity: "ours", Epoch: 1}, size, copies, "next"
	return w
}

func (w *world) start(ordinal int) *relay {
	w.pods++
	r := &relay{Membership: report.Membership{ID: slots.ID(fmt.Sprint("id", w.pods)), Leased: true}}
	r.Address = netip.AddrFrom4([4]byte{10, 0, byte(w.pods >> 8), byte(w.pods)})
	r.Node, r.Zone = w.place(ordinal)
	w.relays[ordinal] = r
	return r
}

func (w *world) load(ordinal int) int {
	return w.Record.Owned(ordinal).Union(w.Record.Arriving(ordinal)).Union(w.Record.Replicated(ordinal)).Len()
}

func (w *world) observe() resize.State {
	s := w.State
	for ordinal := range max(w.Size, resize.Needed(w.Record)) {
		if w.relays[ordinal] == nil && ordinal < w.Size {
			w.start(ordinal)
		}
		m, r := resize.Member{Ordinal: ordinal}, w.relays[ordinal]
		if r != nil {
			m.Deployed, m.HasPods, m.Running, m.Blocked, m.BackingOff = true, true, !r.blocked, r.blocked, r.backingOff
		}
		if r != nil && !r.silent && !r.blocked {
			says := r.Membership
			for _, replica := range w.Record.Replicas {
				if replica.Ordinal == ordinal && (w.stalled == 0 || replica.Epoch < w.stalled) {
					says.Filled = says.Filled.Union(replica.Slots)
				}
			}
			m.Steady, m.Pods = true, map[slots.ID]resize.Pod{r.ID: r.Pod}
			m.Reports = []report.Slots{{
				SlotStatus: slots.SlotStatus{Identity: w.Record.Identity, Epoch: w.Record.Epoch, Serving: w.Record.Owned(ordinal).Union(w.Record.Arriving(ordinal))},
				UsedBytes:  min(memory, int64(w.items*memory)*int64(w.load(ordinal))/slots.Count), CapacityBytes: memory, Membership: &says,
			}}
		}
		s.Members = append(s.Members, m)
	}
	return s
}

func (w *world) plan() resize.Plan { return resize.Decide(w.observe()) }

// step reports whether the record has changed.
func (w *world) step() bool {
	plan, before := w.plan(), w.Record.Epoch
	require.NotEqual(w.t, resize.Replace, plan.Change)
	if plan.Change != resize.Keep {
		w.changes = append(w.changes, plan.Change)
	}
	if w.Record.FailingOver() {
		require.Equal(w.t, resize.Keep, plan.Change, "a failover is left alone")
		heard := func(slots.ID) slots.Observation {
			return slots.Observation{SlotStatus: slots.SlotStatus{Identity: w.Record.Identity, Epoch: w.Record.Epoch}, Filled: slots.All()}
		}
		plan.Record, _ = w.Record.Confirm(heard)
		plan.Record, _ = plan.Record.Promote(heard)
	}
	var err error
	w.Record, err = slots.Parse(plan.Record.Marshal())
	require.NoError(w.t, err)
	for ordinal, r := range w.relays {
		if slices.Contains(plan.Remove, ordinal) || ordinal >= max(w.Size, resize.Needed(w.Record)) {
			require.False(w.t, w.Record.Names(r.ID) || w.Record.Awaits(r.ID), "member %d goes while it has a vote", ordinal)
			delete(w.relays, ordinal)
		}
	}
	return w.Record.Epoch != before
}

// settle calls each check after every step, and returns the last plan.
func (w *world) settle(checks ...func()) resize.Plan {
	w.changes = nil
	for w.step() {
		require.Less(w.t, len(w.changes), 200, "it does not settle: %s", w.Record.Marshal())
		for _, check := range checks {
			check()
		}
	}
	return w.plan()
}

// kill has a member fall silent and be dropped.
func (w *world) kill(ordinal int) {
	w.relays[ordinal].silent = true
	w.Record, _ = w.Record.Drop(w.relays[ordinal].ID)
}

func (w *world) staysProtected() { require.Equal(w.t, slots.Count, w.plan().Protection.Slots) }

func (w *world) evictsNothing() {
	for ordinal := range w.relays {
		require.LessOrEqual(w.t, w.items*float64(w.load(ordinal))/slots.Count, 1.001, "member %d: %s", ordinal, w.Record.Marshal())
	}
}

// requireSound checks that the slots are even, and that each has just its copies, in right places.
func (w *world) requireSound() {
	t, record := w.t, string(w.Record.Marshal())
	require.Len(t, w.Record.Members, w.Size, record)
	require.Empty(t, w.Record.Moves, record)
	var replicated int
	for primary := range w.Size {
		require.InDelta(t, float64(slots.Count)/float64(w.Size), w.Record.Owned(primary).Len(), 1, record)
		replicated += w.Record.Replicated(primary).Len()
		var replicas int
		for replica, r := range w.relays {
			if !w.Record.Replicated(replica).Intersect(w.Record.Owned(primary)).Empty() {
				replicas++
				require.NotEqual(t, r.Node, w.relays[primary].Node, record)
				require.True(t, r.Zone == "" || r.Zone != w.relays[primary].Zone, record)
			}
		}
		require.LessOrEqual(t, replicas, 3, record)
		if w.Copies == 2 {
			require.LessOrEqual(t, float64(w.load(primary)), 1.04*slots.Count/w.plan().Protection.Worth+1, record)
		}
	}
	require.Equal(t, (w.Copies-1)*slots.Count, replicated, record)
}

func TestNewCacheStartsWithAllItsMembersAndNoMove(t *testing.T) {
	w := newWorld(t, 3, 1)
	w.SilenceSeconds = 9
	w.step()
	w.relays[2].silent = true
	assert.Equal(t, 0, w.settle().Awaited.Ordinal)
	assert.Empty(t, w.Record.Members)

	w.relays[2].silent, w.relays[2].Leased = false, false
	w.settle()
	assert.Equal(t, []resize.Change{resize.Join}, w.changes)

	w.relays[2].Leased = true
	w.settle()
	assert.Equal(t, []resize.Change{resize.Assign}, w.changes)
	assert.Equal(t, 9, w.Record.SilenceSeconds)
	w.requireSound()
}

func TestNewCacheServesEveryKeyWithoutAPodThatCannotStart(t *testing.T) {
	w := newWorld(t, 3, 1)
	w.start(1).blocked = true
	assert.Equal(t, 1, w.settle().Awaited.Ordinal)
	assert.True(t, w.Record.Unowned().Empty())
}

func TestNobodyJoinsANewRecordWhileAPodMayFollowTheLast(t *testing.T) {
	w := newWorld(t, 3, 1)
	w.start(2).silent = true
	assert.Equal(t, 2, w.settle().Awaited.Ordinal)
	assert.Empty(t, w.changes)

	w.relays[2].silent = false
	s := w.observe()
	s.Members[1].Unaccounted = true
	assert.Equal(t, 1, resize.Decide(s).Awaited.Ordinal)
}

func TestDroppedMemberRejoinsAfterItsProbation(t *testing.T) {
	w := newWorld(t, 3, 1)
	w.settle()
	w.kill(1)
	w.settle()
	back := w.start(1)
	back.ProbationSeconds = 1
	assert.Equal(t, 1, w.settle().Awaited.Ordinal)
	assert.Empty(t, w.changes)

	back.ProbationSeconds = 0
	w.relays[0].Unheard = []slots.ID{w.relays[2].ID}
	w.settle()
	assert.Empty(t, w.changes, "a join would hold up the next drop")

	w.relays[0].Unheard = nil
	w.settle()
	assert.Equal(t, []resize.Change{resize.Join, resize.Start, resize.Commit}, w.changes)
	w.requireSound()
}

func TestDroppedMemberRejoinsOnlyOnceTheRoutersReachIt(t *testing.T) {
	w := newWorld(t, 3, 1)
	w.settle()
	w.kill(1)
	w.settle()
	near, far, failing := netip.MustParseAddr("10.9.9.1"), netip.MustParseAddr("10.9.9.2"), netip.MustParseAddr("10.9.9.3")
	w.relays[0].Routers, w.relays[2].Routers = []netip.Addr{near, far, failing}, []netip.Addr{near, far}
	back := w.start(1)
	back.Failures, back.Routers = 1, []netip.Addr{near}
	w.settle()
	assert.Empty(t, w.changes)

	back.Routers = []netip.Addr{near, far}
	w.settle()
	assert.Equal(t, []resize.Change{resize.Join, resize.Start, resize.Commit}, w.changes)
}

func TestReplacementStandsByRatherThanGiveItsNodeAMajority(t *testing.T) {
	for size, standby := range map[int][]int{2: {0}, 3: {0}, 4: nil} {
		w := newWorld(t, size, 1)
		w.settle()
		w.kill(0)
		replacement := w.start(0)
		replacement.Node, replacement.MayStandBy = "n1", true
		assert.Equal(t, standby, w.settle().Standby, "size %d", size)
		assert.Equal(t, standby == nil, w.Record.Has(0), "size %d", size)

		replacement.MayStandBy = false
		w.settle()
		w.requireSound()
	}
}

func TestProbationDoesNotKeepACacheWithoutMembers(t *testing.T) {
	w := newWorld(t, 1, 1)
	w.settle()
	w.kill(0)
	w.start(0).ProbationSeconds = 60
	w.settle()
	w.requireSound()
}

func TestRelayThatHasMissedARecordDoesNotJoin(t *testing.T) {
	w := newWorld(t, 2, 1)
	w.settle()
	w.Size = 3
	s := w.observe()
	s.Members[2].Reports[0].Epoch--
	assert.Equal(t, resize.Keep, resize.Decide(s).Change)
}

func TestRecordFollowsAHandoverAndTheSilence(t *testing.T) {
	w := newWorld(t, 2, 1)
	w.settle()
	w.relays[1].Address, w.SilenceSeconds = netip.MustParseAddr("10.9.9.9"), 20
	w.settle()
	assert.Equal(t, []resize.Change{resize.Amend}, w.changes)
	assert.Equal(t, w.relays[1].Address, w.Record.Members[1].Address)
	assert.Equal(t, 20, w.Record.SilenceSeconds)
}

func TestMigrationWaitsForTheLastOldPodAndForEveryLease(t *testing.T) {
	w := newWorld(t, 3, 2)
	w.Record.Format, w.Legacy = slots.FormatOfPermits, true
	assert.Equal(t, resize.Migrating, w.settle().Protection.Lack)
	owners := w.Record.Owners

	w.Legacy, w.relays[1].Leased = false, false
	assert.Equal(t, 1, w.settle().Awaited.Ordinal)
	assert.Equal(t, []resize.Change{resize.Upgrade}, w.changes)

	w.relays[1].Leased, w.relays[1].Carrying = true, true
	assert.Equal(t, 1, w.settle().Awaited.Ordinal)

	w.relays[1].Carrying = false
	w.settle()
	assert.Equal(t, []resize.Change{resize.EndPermits, resize.Amend, resize.Replicate}, w.changes)
	assert.Equal(t, owners, w.Record.Owners)
	w.requireSound()
}

func TestSecondCopyIsHeldUntilTheItemsFit(t *testing.T) {
	w := newWorld(t, 3, 1)
	w.settle()
	w.items, w.Copies = 1.5, 2
	held := w.settle().Protection
	assert.Equal(t, resize.Held, held.Lack)
	assert.InDelta(t, 1.35*memory, held.Held.RoomBytes, 2)
	assert.Empty(t, w.changes)

	w.Size = 4
	assert.Equal(t, resize.None, w.settle(w.evictsNothing).Protection.Lack)
	w.requireSound()

	w.Size = 3
	assert.NotNil(t, w.settle().Held, "a scale-in counts both copies")
	w.Copies = 1
	w.settle(w.evictsNothing)
	w.requireSound()
}

func TestSurvivorsProtectEachOtherIfTheItemsFit(t *testing.T) {
	w := newWorld(t, 3, 2)
	w.settle()
	w.items = 0.8
	w.kill(0)
	assert.Equal(t, resize.None, w.settle(w.evictsNothing).Protection.Lack)
	assert.NotContains(t, w.changes, resize.Start)

	w.start(0)
	w.settle(w.evictsNothing, w.staysProtected)
	w.requireSound()
}

func TestFullCacheIsProtectedAgainOnTheNewPod(t *testing.T) {
	w := newWorld(t, 3, 2)
	w.settle()
	w.items = 1.49
	w.kill(0)
	assert.Equal(t, resize.AwaitsMember, w.settle(w.evictsNothing).Protection.Lack)

	w.start(0)
	w.settle(func() {
		s := w.observe()
		s.Members[0].Steady = false
		assert.NotEqual(t, resize.NoRoom, resize.Decide(s).Protection.Lack, "the room is on its way")
	})
	w.requireSound()
}

func TestNothingIsEvictedWhileTheItemsFit(t *testing.T) {
	for _, size := range []int{3, 4, 6, 10} {
		w := newWorld(t, size, 2)
		w.settle()
		w.items = 0.89 * float64(size) / 2
		for victim := range 2 {
			w.kill(victim)
			w.settle(w.evictsNothing)
			w.start(victim)
			w.settle(w.evictsNothing)
			w.requireSound()
		}
		w.Size++
		w.settle(w.evictsNothing, w.staysProtected)
		w.Size--
		w.settle(w.evictsNothing)
		w.requireSound()
	}
}

func TestReplicaStaysUntilItsReplacementIsFilled(t *testing.T) {
	w := newWorld(t, 4, 2)
	w.settle()
	before := w.Record.Replicas
	w.relays[0].Node, w.stalled = w.relays[1].Node, w.Record.Epoch+1
	assert.Equal(t, resize.Filling, w.settle().Protection.Lack)
	assert.Equal(t, before, w.Record.Replicas[:len(before)])
	assert.Greater(t, len(w.Record.Replicas), len(before))

	w.stalled = 0
	w.settle()
	w.requireSound()
}

func TestDrainOntoAnotherMembersNodeEvictsNothing(t *testing.T) {
	w := newWorld(t, 3, 2)
	w.settle()
	w.items, w.relays[0].Node = 1.2, w.relays[1].Node
	assert.Equal(t, resize.NoRoom, w.settle(w.evictsNothing).Protection.Lack)

	w.items = 0.8
	protection := w.settle(w.evictsNothing).Protection
	assert.Equal(t, resize.Protection{Slots: slots.Count, Lack: resize.None, Crowded: "node n1", Worth: 1}, protection)
	w.requireSound()
}

func TestMembersOnOneNodeHaveNoReplicasAndStillScaleIn(t *testing.T) {
	w := newWorld(t, 3, 2)
	w.place = func(ordinal int) (string, string) { return fmt.Sprint("n", ordinal/2), "" }
	w.settle()
	w.Size = 2
	assert.Equal(t, resize.OneNode, w.settle().Protection.Lack)
	assert.Len(t, w.Record.Members, 2)
}

func TestLateReplicaIsNamedAgainAfterItsBackoff(t *testing.T) {
	w := newWorld(t, 3, 2)
	w.settle()
	late := w.Record.Replicas[0]
	w.relays[(late.Ordinal+1)%3].Late = []slots.Replica{late}
	plan := w.plan()
	assert.Equal(t, []int{late.Ordinal}, plan.Late)
	assert.Equal(t, slots.Count-late.Slots.Len(), plan.Protection.Slots)

	w.relays[late.Ordinal].backingOff, w.items = true, 1.4
	assert.Equal(t, resize.Late, w.settle(w.evictsNothing).Protection.Lack)
	w.items = 0.5
	assert.Equal(t, resize.None, w.settle().Protection.Lack, "the others take over where they have room")
	assert.True(t, w.Record.Replicated(late.Ordinal).Empty())

	w.relays[late.Ordinal].backingOff = false
	w.settle()
	w.requireSound()
}

func TestBackoffDoublesAndIsForgiven(t *testing.T) {
	var backoff resize.Backoff
	var waits []int
	now := time.Now()
	for _, keptUp := range []int{0, 1, 1, -1, 1, 1, 1, 1, 1, 1, 301} {
		now = now.Add(time.Duration(keptUp) * time.Second)
		backoff = backoff.Late(now)
		waits, now = append(waits, int(backoff.Until.Sub(now).Seconds())), backoff.Until
	}
	assert.Equal(t, []int{0, 5, 10, 1, 20, 40, 80, 160, 300, 300, 0}, waits)
}

func TestEveryOrderOfChangesAndDeathsEndsEvenAndProtected(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			w, nodes, zones := newWorld(t, 3, 1), 2+random.IntN(8), random.IntN(4)
			w.items = 0.8 * random.Float64()
			w.place = func(ordinal int) (node, zone string) {
				if zones > 1 {
					zone = fmt.Sprint("z", ordinal%nodes%zones)
				}
				return fmt.Sprint("n", ordinal%nodes), zone
			}
			for range 40 {
				switch victim := random.IntN(w.Size); random.IntN(10) {
				case 0:
					w.Size = 2 + random.IntN(9)
				case 1:
					w.Copies = 1 + random.IntN(2)
				case 2:
					if r := w.relays[victim]; r != nil && w.Record.Names(r.ID) && !w.Record.FailingOver() {
						w.kill(victim)
						w.start(victim)
					}
				}
				w.step()
			}
			w.Copies = 2
			assert.Equal(t, resize.None, w.settle().Protection.Lack)
			w.requireSound()

			w.Size = 2 + random.IntN(9)
			w.settle(w.evictsNothing)
			w.requireSound()
		})
	}
}
