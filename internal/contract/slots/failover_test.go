package slots_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
)

func member(ordinal int) slots.Member {
	return slots.Member{Ordinal: ordinal, ID: slots.ID(fmt.Sprint("id-", ordinal))}
}

// must requires a change, to a record that can be stored.
func must(t *testing.T) func(slots.Record, bool) slots.Record {
	return func(r slots.Record, changed bool) slots.Record {
		t.Helper()
		require.True(t, changed)
		_, err := slots.Parse(r.Marshal())
		require.NoError(t, err)
		return r
	}
}

// cache has so many members, of which the first size own the slots.
func cache(t *testing.T, members, size int) slots.Record {
	var joining []slots.Member
	for ordinal := range members {
		joining = append(joining, member(ordinal))
	}
	return balanced(t, must(t)(slots.New("id").Join(joining...)), size)
}

// informed is what a member says that has the record, and no lease of an earlier one.
func informed(r slots.Record) slots.Observation {
	return slots.Observation{SlotStatus: slots.SlotStatus{Identity: r.Identity, Epoch: r.Epoch}}
}

func failedOver(t *testing.T, r slots.Record) slots.Record {
	observe := func(slots.ID) slots.Observation { return informed(r) }
	r, _ = r.Confirm(observe)
	r, _ = r.Promote(observe)
	_, err := slots.Parse(r.Marshal())
	require.NoError(t, err)
	return r
}

// saying has a letter for each member, by ordinal.
func saying(r slots.Record, letters string) func(slots.ID) slots.Observation {
	return func(id slots.ID) slots.Observation {
		o := informed(r)
		switch letters[id[len(id)-1]-'0'] {
		case '-':
			return slots.Observation{}
		case 'b':
			o.Epoch = r.Generation - 1
		case 'o':
			o.Identity = "other"
		case 'c':
			o.Carrying = true
		case 'g':
			o.Granting = true
		case 'l':
			o.Late = r.Replicas
		case 's':
			o.Serving = r.Moving()
		case 'f':
			o.Filled = slots.All()
		case 'e':
			return slots.Observation{Ended: true}
		case 'E':
			return slots.Observation{Ended: true, Vote: slots.Vote{Granting: true}}
		}
		return o
	}
}

func TestWhoMustConfirmADrop(t *testing.T) {
	for _, test := range []struct {
		name, letters string
		confirmed     bool
	}{
		{"both survivors of three", "-yy", true},
		{"one of three", "-y-", false},
		{"the one that is dropped, and another", "yy-", true},
		{"one is behind", "-yb", false},
		{"one has another record", "-yo", false},
		{"one carries a lease", "-yc", false},
		{"one has granted a lease", "-yg", false},
		{"all have stopped, whatever they have granted", "Egg", true},
		{"one that has ended counts", "ey-", true},
		{"but not while its leases may run", "Ey-", false},
		{"one of two", "-y", true},
		{"half of four", "-y-y", true},
		{"a sole member is silent", "-", false},
		{"a sole member has ended", "E", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			size := len(test.letters)
			dropped := must(t)(cache(t, size, size).Drop(member(0).ID))
			_, early := dropped.Promote(saying(dropped, "yyyy"))

			next, confirmed := dropped.Confirm(saying(dropped, test.letters))

			assert.False(t, early)
			assert.Equal(t, test.confirmed, confirmed)
			assert.Equal(t, test.confirmed, len(next.Unconfirmed) == 0)
		})
	}
}

func TestWhichReplicaSurvivesAConfirmation(t *testing.T) {
	for _, test := range []struct {
		name, letters    string
		primary          int
		confirmed, keeps bool
	}{
		{"half know of no note", "-yy", 0, true, true},
		{"one has a note", "-yl", 0, true, false},
		{"too few are left to know", "ey-", 0, true, false},
		{"too few are left, and its primary is one", "e-y", 2, true, true},
		{"a witness is about to get the record", "eyb", 0, false, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := cache(t, 3, 3)
			r = must(t)(r.Replicate(nil, []slots.Replica{{Ordinal: 1, Slots: r.Owned(test.primary)}}))
			r = must(t)(r.Drop(member(0).ID))

			next, confirmed := r.Confirm(saying(r, test.letters))

			assert.Equal(t, test.confirmed, confirmed)
			assert.Equal(t, test.keeps, len(next.Replicas) > 0)
		})
	}
}

func TestAMovesTargetCannotVouchForItsSourcesReplica(t *testing.T) {
	r := must(t)(cache(t, 3, 1).Replicate(nil, []slots.Replica{{Ordinal: 2, Slots: slots.All()}}))
	r = must(t)(committed(balanced(t, r, 2)).Drop(member(0).ID))

	assert.Empty(t, must(t)(r.Confirm(saying(r, "ey-"))).Replicas)
}

func TestWhoGetsTheSlotsOfAMoveThatHasLostAnEnd(t *testing.T) {
	const source, target, replica, nobodyYet = 0, 1, 2, -1
	for _, test := range []struct {
		name, letters  string
		dropped, owner int
	}{
		{"the target has had its grant", "-sy", source, target},
		{"the target has not", "-yy", source, replica},
		{"the target is behind", "-by", source, nobodyYet},
		{"the source still serves", "s-y", target, source},
		{"the source has surrendered", "y-y", target, replica},
		{"the source is silent", "--y", target, nobodyYet},
	} {
		t.Run(test.name, func(t *testing.T) {
			moving := balanced(t, must(t)(cache(t, 3, 1).Replicate(nil, []slots.Replica{{Ordinal: replica, Slots: slots.All()}})), 2)
			r := must(t)(moving.Drop(member(test.dropped).ID))
			r = must(t)(r.Confirm(saying(r, "yyy")))

			next, _ := r.Promote(saying(r, test.letters))

			assert.Equal(t, test.owner == nobodyYet, next.FailingOver())
			if test.owner != nobodyYet {
				assert.Equal(t, moving.Moving(), next.Owned(test.owner).Intersect(moving.Moving()))
			}
		})
	}
}

func TestTheFilledReplicaIsPromoted(t *testing.T) {
	r := cache(t, 3, 1)
	r = must(t)(r.Replicate(nil, []slots.Replica{{Ordinal: 1, Slots: slots.All()}, {Ordinal: 2, Slots: slots.All()}}))
	named := r.Epoch
	r = must(t)(r.Drop(member(0).ID))
	r = must(t)(r.Confirm(saying(r, "-yy")))

	r = must(t)(r.Promote(saying(r, "-yf")))

	assert.Equal(t, []slots.Term{{Slots: slots.All(), Epoch: r.Epoch, Promoted: named}}, r.TermsAt(2, slots.All()))
	assert.Empty(t, r.Replicas)
}

func TestSlotsWithNoReplicaAreSpreadEvenly(t *testing.T) {
	r := failedOver(t, must(t)(cache(t, 5, 5).Drop(member(2).ID)))

	for _, m := range r.Members {
		assert.Equal(t, slots.Count/4, r.Owned(m.Ordinal).Len())
	}
}

func TestChangesThatAreRefused(t *testing.T) {
	three := cache(t, 3, 3)
	dropping := must(t)(three.Drop(member(0).ID))
	moving := balanced(t, cache(t, 3, 1), 2)
	twice := must(t)(cache(t, 4, 1).Replicate(nil, []slots.Replica{{Ordinal: 1, Slots: set("0")}, {Ordinal: 2, Slots: set("0")}}))
	changed := func(_ slots.Record, changed bool) bool { return changed }
	replicate := func(r slots.Record, ordinal int, some string) bool {
		return changed(r.Replicate(nil, []slots.Replica{{Ordinal: ordinal, Slots: set(some)}}))
	}
	for name, accepted := range map[string]bool{
		"a drop before the last is confirmed": changed(dropping.Drop(member(1).ID)),
		"a drop of a stranger":                changed(three.Drop("stranger")),
		"a join during a failover":            changed(dropping.Join(member(3))),
		"a join at an ordinal that is taken":  changed(three.Join(slots.Member{Ordinal: 1, ID: "new"})),
		"a join of an ID that is taken":       changed(three.Join(slots.Member{Ordinal: 3, ID: member(1).ID})),
		"two joins at one ordinal":            changed(three.Join(member(3), slots.Member{Ordinal: 3, ID: "new"})),
		"a join with no ID":                   changed(three.Join(slots.Member{Ordinal: 3})),
		"a resize during a failover":          changed(dropping.Balance(2)),
		"a negative silence":                  changed(three.WithSilence(-1)),
		"a replica during a failover":         replicate(dropping, 1, "1023"),
		"a replica at the primary":            replicate(three, 0, "0"),
		"a replica at no member":              replicate(three, 3, "0") || replicate(three, -1, "0"),
		"a replica of slots in a move":        replicate(moving, 2, "1023"),
		"a third replica":                     replicate(twice, 3, "0"),
	} {
		assert.False(t, accepted, name)
	}
}

func TestAShorterSilenceRemembersTheLongest(t *testing.T) {
	r := cache(t, 3, 3)
	for _, step := range []struct{ seconds, silence, longest int }{{1, 1, 3}, {60, 60, 60}, {10, 10, 60}, {0, 3, 60}, {90, 90, 90}} {
		r = must(t)(r.WithSilence(step.seconds))

		assert.Equal(t, time.Duration(step.silence)*time.Second, r.Silence())
		assert.Equal(t, time.Duration(step.longest)*time.Second, r.LongestSilence())
	}
}
