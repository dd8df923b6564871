package membership_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/membership"
)

const length = 10 * time.Second

func at(seconds float64) time.Time {
	return time.Unix(1e9, 0).Add(time.Duration(seconds * float64(time.Second)))
}

// record has a member for each letter.
func record(generation uint64, ids string) slots.Record {
	r := slots.Record{Format: slots.Format, Identity: "cache", Epoch: generation, Generation: generation}
	for ordinal, id := range ids {
		r.Members = append(r.Members, slots.Member{Ordinal: ordinal, ID: slots.ID(id)})
	}
	return r
}

func memberOf(r slots.Record, id slots.ID) membership.State {
	return membership.State{ID: id}.Adopt(r, at(0), length)
}

func renewed(s membership.State, voter slots.ID, seconds float64) membership.State {
	return s.Renewed(voter, s.Request(length), at(seconds))
}

func granted(t *testing.T, voter, holder membership.State, seconds float64) membership.State {
	voter, ok := voter.Grant(holder.Request(length), at(seconds))
	require.True(t, ok)
	return voter
}

func TestALeaseLastsAsLongAsAMajoritysDo(t *testing.T) {
	for name, test := range map[string]struct {
		members string
		// voters grant a second apart, from second 1 on.
		voters string
		until  time.Time
	}{
		"nobody has granted one": {"abc", "", time.Time{}},
		"two members":            {"ab", "b", at(11)},
		"one other of three":     {"abc", "b", at(11)},
		"the later of two":       {"abc", "bc", at(12)},
		"one other of four":      {"abcd", "b", time.Time{}},
		"the same one twice":     {"abcd", "bb", time.Time{}},
		"the second latest":      {"abcde", "bcd", at(12)},
		"itself and a stranger":  {"abc", "ax", time.Time{}},
		"it is no member":        {"bcd", "bc", time.Time{}},
		"a voter renews its own": {"abcd", "bcb", at(12)},
	} {
		t.Run(name, func(t *testing.T) {
			a := memberOf(record(2, test.members), "a")
			for i, voter := range test.voters {
				a = renewed(a, slots.ID(voter), float64(1+i))
			}

			assert.Equal(t, test.until, a.Until())
			assert.Equal(t, !test.until.IsZero(), a.Leased(at(10.9)))
			assert.False(t, a.Leased(at(12)))
		})
	}
}

func TestASoleMemberNeedsNoLease(t *testing.T) {
	assert.True(t, memberOf(record(2, "a"), "a").Leased(at(1e6)))
	assert.False(t, memberOf(record(2, "b"), "a").Leased(at(0)))
	assert.False(t, membership.State{ID: "a"}.Leased(at(0)))
}

func TestWhoIsRefusedALease(t *testing.T) {
	three, replaced := record(2, "abc"), record(2, "abc")
	replaced.Identity = "other"
	for name, pair := range map[string][2]membership.State{
		"a member of an earlier generation": {memberOf(record(3, "abc"), "b"), memberOf(three, "a")},
		"a member of a later generation":    {memberOf(three, "b"), memberOf(record(3, "abc"), "a")},
		"a member of another record":        {memberOf(three, "b"), memberOf(replaced, "a")},
		"a stranger":                        {memberOf(three, "b"), memberOf(three, "x")},
		"anybody, by a stranger":            {memberOf(three, "x"), memberOf(three, "a")},
		"the voter itself":                  {memberOf(three, "a"), memberOf(three, "a")},
	} {
		next, ok := pair[0].Grant(pair[1].Request(length), at(0))

		assert.False(t, ok, name)
		assert.Equal(t, pair[0], next, name)
	}
}

func TestWhatIsCarriedIntoANewGeneration(t *testing.T) {
	leased := renewed(memberOf(record(2, "abc"), "a"), "b", 0)
	formatOne := memberOf(slots.Record{Format: slots.FormatOfPermits, Identity: "cache", Epoch: 1}, "a")
	upgraded, replaced := record(3, "ab"), record(3, "ab")
	upgraded.Permits, replaced.Identity = true, "other"
	for name, test := range map[string]struct {
		before  membership.State
		record  slots.Record
		carried time.Time
	}{
		"the rest of its lease":           {leased, record(3, "ab"), at(10)},
		"nothing if it is dropped":        {leased, record(3, "bc"), time.Time{}},
		"nothing if it is left alone":     {leased, record(3, "a"), time.Time{}},
		"nothing into another record":     {leased, replaced, time.Time{}},
		"a whole lease if it was alone":   {memberOf(record(2, "a"), "a"), record(3, "ab"), at(14)},
		"a whole lease from format 1":     {formatOne, upgraded, at(14)},
		"nothing if the permits are over": {formatOne, record(3, "ab"), time.Time{}},
		"nothing if it has just joined":   {memberOf(record(2, "b"), "a"), record(3, "ab"), time.Time{}},
	} {
		t.Run(name, func(t *testing.T) {
			a := test.before.Adopt(test.record, at(4), length)

			assert.Equal(t, test.carried, a.Until())
			assert.Equal(t, !test.carried.IsZero(), a.Vote().Carrying)
			assert.False(t, a.Expire(at(14)).Vote().Carrying)
			assert.False(t, renewed(a, "b", 5).Vote().Carrying)
		})
	}
}

func TestAnAnswerFromTheGenerationBeforeRenewsNothing(t *testing.T) {
	a := memberOf(record(2, "abc"), "a")
	request := a.Request(length)

	assert.False(t, a.Adopt(record(3, "ab"), at(0), length).Renewed("b", request, at(0)).Leased(at(1)))
}

func TestAVoterWaitsUntilItsLeaseHasEndedOrIsOutOfUse(t *testing.T) {
	a := renewed(memberOf(record(2, "abc"), "a"), "b", 0)
	b := granted(t, memberOf(record(2, "abc"), "b"), a, 0)
	require.False(t, b.Vote().Granting)
	a, b = a.Adopt(record(3, "ab"), at(1), length), b.Adopt(record(3, "ab"), at(1), length)

	assert.True(t, b.Expire(at(10.9)).Vote().Granting, "it counts a tenth longer")
	assert.False(t, b.Expire(at(11)).Vote().Granting)
	b = granted(t, b, a, 1)
	assert.True(t, b.Vote().Granting, "its answer may be lost")
	assert.False(t, granted(t, b, renewed(a, "b", 1), 2).Vote().Granting)
}

func TestAShorterRequestDoesNotShortenALease(t *testing.T) {
	a := memberOf(record(2, "ab"), "a")
	b, _ := granted(t, memberOf(record(2, "ab"), "b"), a, 0).Grant(a.Request(time.Second), at(1))

	assert.True(t, b.Adopt(record(3, "b"), at(2), length).Expire(at(10)).Vote().Granting)
}

func TestANoteLastsUntilItsReplicaIsOutOfTheRecord(t *testing.T) {
	before, named, removed := record(2, "abc"), record(2, "abc"), record(2, "abc")
	named.Epoch, named.Replicas, removed.Epoch = 3, []slots.Replica{{Ordinal: 2, Slots: slots.All(), Epoch: 3}}, 5
	later := named
	later.Epoch, later.Generation = 4, 4
	a := memberOf(named, "a").GiveUp(named.Replicas...).GiveUp(named.Replicas...)

	b := granted(t, memberOf(before, "b"), a, 0)

	assert.Equal(t, named.Replicas, b.Adopt(before, at(0), length).Vote().Late, "it has yet to hear of the replica")
	assert.Equal(t, named.Replicas, b.Adopt(later, at(0), length).Vote().Late)
	b = b.Adopt(removed, at(0), length)
	assert.Empty(t, b.Vote().Late)
	assert.Empty(t, granted(t, b, a, 1).Vote().Late, "a member that is behind does not bring it back")
}

func TestMajority(t *testing.T) {
	for members, others := range map[string]int{"ab": 1, "abc": 1, "abcd": 2, "abcde": 2} {
		a := memberOf(record(2, members), "a")

		assert.True(t, a.Majority(others), members)
		assert.False(t, a.Majority(others-1), members)
	}
	assert.False(t, memberOf(record(2, "bc"), "a").Majority(2))
}

func TestASuccessorHasTheGrantsAndNotesButNoLease(t *testing.T) {
	r := record(2, "abc")
	r.Replicas = []slots.Replica{{Ordinal: 2, Slots: slots.All(), Epoch: 2}}
	b := granted(t, renewed(memberOf(r, "b"), "c", 0), memberOf(r, "a").GiveUp(r.Replicas...), 0)
	text, err := json.Marshal(b.HandOver(at(4)))
	require.NoError(t, err)
	var received membership.Handover
	require.NoError(t, json.Unmarshal(text, &received))

	// The successor's clock is an hour behind.
	successor := received.Inherit(at(-3600))

	assert.False(t, successor.Leased(at(-3600)))
	r.Epoch, r.Generation = 3, 3
	successor = successor.Adopt(r, at(-3600), length)
	assert.Equal(t, slots.Vote{Granting: true, Late: r.Replicas}, successor.Expire(at(-3600+6.9)).Vote())
	assert.False(t, successor.Expire(at(-3600+7)).Vote().Granting)
}
