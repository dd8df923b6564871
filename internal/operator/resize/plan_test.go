package resize_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resize"
)

const capacity = 100

// recordOf reads "new", "3" for the slots of three members, or "3>5" for those with the moves to five.
func recordOf(text string) slots.Record {
	record := slots.Record{Format: slots.FormatOfPermits, Identity: "ours", Epoch: 1}
	for size := range strings.SplitSeq(text, ">") {
		if n, err := strconv.Atoi(size); err == nil {
			record, _ = record.Balance(n)
		}
	}
	return record
}

// stateOf reads members, separated by "|". Each is words that change it from one that serves its slots and is a tenth full.
func stateOf(record slots.Record, size int, members string) resize.State {
	s := resize.State{Record: record, Identity: "next", Size: size}
	for ordinal, words := range strings.Split(members, "|") {
		says := report.Slots{
			SlotStatus: slots.SlotStatus{Identity: record.Identity, Epoch: record.Epoch, Serving: record.Owned(ordinal)},
			UsedBytes:  capacity / 10, CapacityBytes: capacity,
		}
		m, answers := resize.Member{Ordinal: ordinal, Deployed: true, HasPods: true, Running: true, Steady: true}, true
		for word := range strings.FieldsSeq(words) {
			switch word {
			case "ok":
			case "arrived":
				says.Serving = says.Serving.Union(record.Arriving(ordinal))
			case "behind":
				says.Epoch--
			case "ahead":
				says.Epoch++
			case "foreign":
				says.Identity = "theirs"
			case "restarted":
				says.SlotStatus, m.Steady = slots.SlotStatus{}, false
			case "purging":
				says.Purging = true
			case "failing":
				says.Trouble = "it failed"
			case "receiving":
				says.Receiving = &report.Receiving{}
			case "small":
				says.CapacityBytes /= 4
			case "replacing":
				m.Steady = false
			case "silent":
				answers, m.Steady = false, false
			case "stuck":
				answers, m.Steady, m.Stuck = false, false, true
			case "unscheduled":
				answers, m.Steady, m.Running = false, false, false
			case "removed":
				m.Deployed, m.Steady = false, false
			case "gone":
				answers, m = false, resize.Member{Ordinal: ordinal}
			default:
				says.UsedBytes, _ = strconv.ParseInt(strings.TrimSuffix(word, "%"), 10, 64)
			}
		}
		if answers {
			m.Reports = []report.Slots{says}
		}
		s.Members = append(s.Members, m)
	}
	return s
}

func describe(p resize.Plan) string {
	words := []string{[...]string{"keep", "replace", "commit", "abandon", "assign", "start", "give up"}[p.Change]}
	if p.Change != resize.Keep {
		words = append(words, fmt.Sprintf("to %d, %d moving, %d unowned", resize.Destination(p.Record), p.Record.Moving().Len(), p.Record.Unowned().Len()))
	}
	if p.Remove != nil {
		words = append(words, fmt.Sprint("remove ", p.Remove))
	}
	if p.Awaited != nil {
		words = append(words, fmt.Sprint("await ", p.Awaited.Ordinal))
	}
	if p.Failing {
		words = append(words, "failing")
	}
	if p.Held != nil {
		words = append(words, fmt.Sprintf("held %+v", *p.Held))
	}
	return strings.Join(words, "; ")
}

func TestPlanTakesOneSafeStep(t *testing.T) {
	const replace = "replace; to 0, 0 moving, 1024 unowned"
	for name, c := range map[string]struct {
		record  string
		size    int
		members string
		evict   bool
		want    string
	}{
		"a steady cache":                        {"3", 3, "ok | ok | ok", false, "keep"},
		"a relay that has restarted is awaited": {"3", 3, "ok | restarted | ok", false, "keep; await 1"},

		"a new cache waits for no pod":                    {"new", 3, "gone | unscheduled | gone", false, "assign; to 3, 0 moving, 0 unowned"},
		"a new record waits for a relay of the old one":   {"new", 2, "ok | foreign", false, "keep; await 1"},
		"and for one that does not answer":                {"new", 2, "stuck | ok", false, "keep; await 0"},
		"and for the pod of a member that was removed":    {"new", 2, "ok | ok | removed foreign", false, "keep; await 2"},
		"and gives out the slots once all have heard":     {"new", 2, "ok | ok | removed", false, "assign; to 2, 0 moving, 0 unowned"},
		"a record that is older than a relay's":           {"3", 3, "ok | ahead | ok", false, replace},
		"a relay with another record":                     {"3>5", 5, "ok | ok | ok | ok | foreign", false, replace},
		"a relay that is behind is no cause for mistrust": {"3>5", 5, "behind | ok | ok | ok | ok", false, "keep"},

		"a scale-out":                       {"3", 5, "ok | ok | ok | ok | ok", false, "start; to 5, 409 moving, 0 unowned"},
		"waits for its new members":         {"3", 5, "ok | ok | ok | ok | unscheduled", false, "keep; await 4"},
		"and for them to have the record":   {"3", 5, "ok | ok | ok | restarted | ok", false, "keep; await 3"},
		"and not on a pod that is leaving":  {"3", 4, "ok | ok | ok | removed", false, "keep; await 3"},
		"and for a dead member that stays":  {"3", 4, "stuck | ok | ok | ok", false, "keep; await 0"},
		"and for a rollout's current step":  {"3", 4, "ok | replacing | ok | ok", false, "keep; await 1"},
		"one target has its slots":          {"3>5", 5, "ok | ok | ok | arrived | ok", false, "commit; to 5, 204 moving, 0 unowned"},
		"a report from before the move":     {"3>4", 4, "ok | ok | ok | arrived behind", false, "keep"},
		"a move waits for its dead target":  {"3>4", 4, "ok | ok | ok | stuck", false, "keep; await 3"},
		"a change of mind waits for a move": {"3>5", 2, "ok | ok | ok | ok | ok", false, "keep"},
		"and commits it":                    {"3>4", 3, "ok | ok | ok | arrived", false, "commit; to 4, 0 moving, 0 unowned"},

		"a scale-in that fits":             {"4", 2, "45% | 45% | 45% | 45%", false, "start; to 2, 512 moving, 0 unowned"},
		"one that does not":                {"4", 2, "45% | 45% | 45% | 46%", false, "keep; held {UsedBytes:181 RoomBytes:180 NeededBytes:101}"},
		"the smallest that stays counts":   {"3", 2, "small | 20% | 20%", false, "keep; held {UsedBytes:50 RoomBytes:45 NeededBytes:28}"},
		"a small one that goes does not":   {"3", 2, "20% | 20% | small", false, "start; to 2, 341 moving, 0 unowned"},
		"one that may evict":               {"4", 2, "99% | 99% | 99% | 99%", true, "start; to 2, 512 moving, 0 unowned"},
		"items that have left do not hold": {"3", 2, "99% purging | 50% | 50%", false, "keep; await 0"},
		"moves that have begun go on":      {"4>2", 2, "99% | 99% | 99% | 99%", false, "keep"},

		"a surplus member that is briefly silent": {"3", 2, "ok | ok | silent", false, "keep; await 2"},
		"one that stays silent is removed":        {"3", 2, "ok | ok | stuck", false, "keep; remove [2]; await 2"},
		"one with no running pod is too":          {"3", 2, "ok | ok | unscheduled", false, "keep; remove [2]; await 2"},
		"but not while the scale-in is held":      {"4", 2, "90% | 90% | 90% | gone", false, "keep; held {UsedBytes:270 RoomBytes:180 NeededBytes:151}"},
		"nor while nobody can tell if it will be": {"3", 2, "purging | ok | stuck", false, "keep; await 0"},
		"it is not abandoned while it has a pod":  {"3", 2, "ok | ok | removed silent", false, "keep; remove [2]; await 2"},
		"and then it is":                          {"3", 2, "ok | ok | gone", false, "abandon; to 2, 0 moving, 341 unowned; remove [2]"},
		"a dead source's slots go to the targets": {"3>2", 2, "ok | ok | gone", false, "abandon; to 2, 0 moving, 0 unowned; remove [2]"},
		"a dead target's stay with their sources": {"3>4", 3, "ok | ok | ok | gone", false, "abandon; to 3, 0 moving, 0 unowned; remove [3]"},
	} {
		s := stateOf(recordOf(c.record), c.size, c.members)
		s.MayEvict = c.evict
		assert.Equal(t, c.want, describe(resize.Decide(s)), name)
	}
}

func TestMovesThatKeepFailingAreGivenUp(t *testing.T) {
	for name, c := range map[string]struct {
		members    string
		failingFor time.Duration
		want       string
	}{
		"not at first":                    {"ok | failing | failing", resize.GiveUpAfter - time.Second, "keep; failing"},
		"but in the end":                  {"ok | failing | failing", resize.GiveUpAfter, "give up; to 1, 0 moving, 682 unowned; failing"},
		"not while another may succeed":   {"ok | failing | ok", time.Hour, "keep"},
		"nor while the source is away":    {"silent | failing | failing", time.Hour, "keep; await 0"},
		"nor in the middle of a copy":     {"ok | failing receiving | failing", time.Hour, "keep; failing"},
		"nor if a target could not serve": {"ok | failing purging | failing", time.Hour, "keep; failing"},
		"nor if a member would not hear":  {"ok | failing | failing | removed silent", time.Hour, "keep; failing"},
		"nor one that has just arrived":   {"ok | failing arrived | failing", time.Hour, "commit; to 3, 341 moving, 0 unowned"},
	} {
		s := stateOf(recordOf("1>3"), 3, c.members)
		s.FailingFor = c.failingFor
		assert.Equal(t, c.want, describe(resize.Decide(s)), name)
	}
}

func TestSlotsThatWereGivenUpWaitUntilBothEndsHaveStopped(t *testing.T) {
	givenUp, _ := recordOf("1>2").GiveUp()
	record, err := slots.Parse(givenUp.Marshal())
	require.NoError(t, err)

	for members, want := range map[string]string{
		"behind | ok": "keep; await 0", "ok | behind": "keep; await 1", "silent | ok": "keep; await 0", "ok | ok": "assign; to 2, 0 moving, 0 unowned",
	} {
		assert.Equal(t, want, describe(resize.Decide(stateOf(record, 2, members))), members)
	}
}

func TestLostRecordStartsAgainUnderANewIdentity(t *testing.T) {
	s := stateOf(recordOf("2"), 2, "ok | ok")
	s.Record, s.Lost = slots.Record{}, "it is missing"

	plan := resize.Decide(s)
	assert.Equal(t, resize.Replace, plan.Change)
	assert.Equal(t, "it is missing", plan.Cause)
	assert.Equal(t, slots.Record{Format: slots.FormatOfPermits, Identity: "next", Epoch: 1}, plan.Record, "relays with no ID read only format 1")

	s.Members = nil
	assert.Equal(t, slots.New("next"), resize.Decide(s).Record)
}

// Whatever the sizes that are asked for, and whichever members die meanwhile, the plans end in even shares.
func TestEverySequenceOfSizesAndDeathsSettles(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		record, size := recordOf("3"), 3
		dead := map[int]string{}
		for step := range 150 {
			if step < 30 && random.IntN(4) == 0 {
				size = 1 + random.IntN(8)
			}
			if step < 30 && random.IntN(4) == 0 {
				dead[random.IntN(8)] = "stuck"
			}
			members := make([]string, max(size, record.Ordinals()))
			for i := range members {
				if i < size && random.IntN(2) == 0 {
					delete(dead, i) // Its Deployment brings it back.
				}
				members[i] = dead[i]
				if members[i] == "" && random.IntN(2) == 0 {
					members[i] = "arrived"
				}
			}
			plan := resize.Decide(stateOf(record, size, strings.Join(members, "|")))
			require.NotEqual(t, resize.Replace, plan.Change, "seed %d", seed)
			for _, ordinal := range plan.Remove {
				require.True(t, ordinal >= size && dead[ordinal] != "", "seed %d: member %d is wanted, or alive", seed, ordinal)
				dead[ordinal] = "gone"
			}
			var err error
			record, err = slots.Parse(plan.Record.Marshal())
			require.NoError(t, err, "seed %d", seed)
		}
		require.Len(t, record.Owners, size, "seed %d", seed)
		require.Empty(t, record.Moves, "seed %d", seed)
		uneven := func(owned slots.Set) bool { return owned.Len() < slots.Count/size || owned.Len() > slots.Count/size+1 }
		require.False(t, slices.ContainsFunc(record.Owners, uneven) || !record.Unowned().Empty(), "seed %d: %s", seed, record.Marshal())
	}
}
