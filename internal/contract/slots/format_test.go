package slots_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
)

func fixture(t testing.TB, name string) (slots.Record, []byte) {
	stored, err := os.ReadFile("testdata/" + name + ".json")
	require.NoError(t, err)
	record, err := slots.Parse(stored)
	require.NoError(t, err)
	return record, bytes.TrimSpace(stored)
}

func set(text string) (s slots.Set) {
	if err := s.UnmarshalText([]byte(text)); err != nil {
		panic(err)
	}
	return s
}

func TestFormat1StillOpens(t *testing.T) {
	record, stored := fixture(t, "format1")

	assert.Equal(t, balanced(t, balanced(t, formatOne("x7k2m9q4w8e1r5t3"), 3), 4), record)
	assert.Equal(t, stored, record.Marshal())
}

func TestFormat2StillOpens(t *testing.T) {
	record, stored := fixture(t, "format2")

	members := []slots.Member{
		{Ordinal: 0, ID: "Q3ZJ7KXW2MDT5RHA", Address: netip.MustParseAddr("10.244.1.7")},
		{Ordinal: 1, ID: "B6YFN4CEV2LPGS7U"},
		{Ordinal: 2, ID: "HT5WA2RKD7XMJ3QZ", Address: netip.MustParseAddr("fd00:10:244:2::9")},
		{Ordinal: 3, ID: "U7SGPL2VEC4NFY6B", Address: netip.MustParseAddr("10.244.3.4")},
	}
	assert.Equal(t, slots.Record{
		Format: 2, Identity: "x7k2m9q4w8e1r5t3", Epoch: 14, Generation: 14,
		Owners:  []slots.Set{set("0-341"), set("342-682"), set("683-1023")},
		Moves:   []slots.Move{{From: 0, To: 3, Slots: set("256-341"), Epoch: 13}},
		Members: []slots.Member{members[0], members[2], members[3]}, Unconfirmed: members,
		Terms:    []slots.Term{{Slots: set("0-682"), Epoch: 3}, {Slots: set("683-1023"), Epoch: 8, Promoted: 4}},
		Replicas: []slots.Replica{{Ordinal: 2, Slots: set("0-682"), Epoch: 9}, {Ordinal: 0, Slots: set("342-1023"), Epoch: 10}},
		Copies:   2, SilenceSeconds: 5, LongestSilenceSeconds: 30,
	}, record)
	assert.Equal(t, stored, record.Marshal())
}

// Release 0.2.0 would pass over a field that it does not know, and refuses any other format.
func TestEveryChangeOfFormat1IsWhatRelease020Reads(t *testing.T) {
	moving, _ := fixture(t, "format1")
	abandoned, _ := moving.Abandon(0)
	givenUp, _ := moving.GiveUp()
	silent, _ := moving.WithSilence(9)
	joined, _ := moving.Join(member(4))
	replicated, _ := committed(moving).Replicate(nil, []slots.Replica{{Ordinal: 1, Slots: set("0")}})

	for _, record := range []slots.Record{committed(moving), abandoned, givenUp, balanced(t, givenUp, 2), silent, joined, replicated} {
		var read struct {
			Format   int
			Identity string
			Epoch    uint64
			Owners   []slots.Set
			Moves    []struct {
				From, To int
				Slots    slots.Set
				Epoch    uint64
			}
		}
		decoder := json.NewDecoder(bytes.NewReader(record.Marshal()))
		decoder.DisallowUnknownFields()

		require.NoError(t, decoder.Decode(&read))
		assert.Equal(t, 1, read.Format)
		assert.Equal(t, record.Owners, read.Owners)
	}
}

func TestTheMigrationKeepsIdentityAndOwners(t *testing.T) {
	moving, _ := fixture(t, "format1")
	before, all := committed(moving), []slots.Member{member(3), member(1), member(0), member(2)}
	_, duringAMove := moving.Upgrade(all...)
	_, withAnOwnerMissing := before.Upgrade(all[1:]...)
	_, withAnOrdinalTwice := before.Upgrade(append(all, slots.Member{Ordinal: 1, ID: "other"})...)
	require.Equal(t, []bool{false, false, false}, []bool{duringAMove, withAnOwnerMissing, withAnOrdinalTwice})

	upgraded := must(t)(before.Upgrade(all...))
	_, replicated := upgraded.Replicate(nil, []slots.Replica{{Ordinal: 1, Slots: set("0")}})
	free := must(t)(upgraded.EndPermits())
	_, again := free.Upgrade(all...)

	halfway, _ := fixture(t, "format2-permits")
	assert.Equal(t, halfway, upgraded)
	assert.True(t, upgraded.NeedsPermits())
	assert.False(t, replicated)
	assert.False(t, again)
	assert.Equal(t, slots.Record{
		Format: 2, Identity: before.Identity, Epoch: 6, Generation: 5, Owners: before.Owners,
		Members: []slots.Member{member(0), member(1), member(2), member(3)}, Terms: []slots.Term{{Slots: slots.All(), Epoch: 5}},
	}, free)
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	const head = `{"format":1,"identity":"i","epoch":1`
	for text, cause := range map[string]string{
		``:                                 "cannot be read",
		`{}`:                               "lacks",
		`{"format":3,"owners":{}}`:         "later release",
		head + `,"owners":["0-1024"]}`:     "not a slot",
		head + `,"owners":["0-9","9-20"]}`: "slots 9 to member 1",
		head + `,"permits":true}`:          "format 1, and fields of format 2",
		head + `,"owners":["0-9"],"moves":[{"from":0,"to":1,"slots":"10"}]}`:                              "impossible move",
		head + `,"owners":["0-9"],"moves":[{"from":-1,"to":1,"slots":"1"}]}`:                              "impossible move",
		head + `,"owners":["0-9"],"moves":[{"from":0,"to":1,"slots":"1"},{"from":0,"to":2,"slots":"1"}]}`: "impossible move",
	} {
		_, err := slots.Parse([]byte(text))
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestParseRefusesEachImpossibleRecordOfFormat2(t *testing.T) {
	replica := func(ordinal int, some string) func(*slots.Record) {
		return func(r *slots.Record) {
			r.Replicas = append(r.Replicas, slots.Replica{Ordinal: ordinal, Slots: set(some), Epoch: 11})
		}
	}
	for cause, damage := range map[string]func(*slots.Record){
		"1025 owners":                      func(r *slots.Record) { r.Owners = make([]slots.Set, 1025) },
		"ordinal -1":                       func(r *slots.Record) { r.Members[0].Ordinal = -1 },
		"ordinal 1024":                     func(r *slots.Record) { r.Members[2].Ordinal = 1024 },
		"member 2 twice":                   func(r *slots.Record) { r.Unconfirmed[1].Ordinal = 2 },
		"member 0 an ID of 0 bytes":        func(r *slots.Record) { r.Members[0].ID = "" },
		"member 0 an ID of 65 bytes":       func(r *slots.Record) { r.Members[0].ID = slots.ID(strings.Repeat("x", 65)) },
		"member 2 the ID of another":       func(r *slots.Record) { r.Members[1].ID = r.Members[0].ID },
		"generation 15":                    func(r *slots.Record) { r.Generation = 15 },
		"generation 0":                     func(r *slots.Record) { r.Generation = 0 },
		"3 copies":                         func(r *slots.Record) { r.Copies = 3 },
		"silence of -1 seconds":            func(r *slots.Record) { r.SilenceSeconds = -1 },
		"silence of 86401 seconds":         func(r *slots.Record) { r.LongestSilenceSeconds = 86401 },
		"term 3 with no slots":             func(r *slots.Record) { r.Terms[0].Slots = slots.Set{} },
		"term for slots 682, which have":   func(r *slots.Record) { r.Terms[1].Slots = set("682-1023") },
		"term for slots 1023, which have":  func(r *slots.Record) { r.Owners[2] = set("683-1022") },
		"term 15":                          func(r *slots.Record) { r.Terms[0].Epoch = 15 },
		"promotes in term 8":               func(r *slots.Record) { r.Terms[1].Promoted = 8 },
		"no term for slots 683-1023":       func(r *slots.Record) { r.Terms = r.Terms[:1] },
		"move to member 3 of epoch 15":     func(r *slots.Record) { r.Moves[0].Epoch = 15 },
		"move to member 3 of epoch 2":      func(r *slots.Record) { r.Moves[0].Epoch = 2 },
		"before the end of the permits":    func(r *slots.Record) { r.Permits = true },
		"replica of epoch 15":              func(r *slots.Record) { r.Replicas[0].Epoch = 15 },
		"replica at 1, which is no member": replica(1, "0"),
		"replica of no slots":              replica(3, ""),
		"slots 0 at member 0":              replica(0, "0"),
		"slots 300 at member 3":            replica(3, "300"),
		"slots 5 at member 2":              replica(2, "5"),
		"three replicas of slots 400":      replica(3, "400"),
		"slots 683-1023, which have no":    func(r *slots.Record) { r.Owners, r.Terms = r.Owners[:2], r.Terms[:1] },
	} {
		record, _ := fixture(t, "format2")
		damage(&record)

		_, err := slots.Parse(record.Marshal())

		assert.ErrorContains(t, err, cause)
	}
}

// Each slot has a term and two replicas of its own, every number is as long as it can be, and no two slots of a member are neighbours.
func TestTheWorstRecordFitsInMaxSealed(t *testing.T) {
	const size, epoch = 64, math.MaxUint64 - 1
	r := slots.Record{
		Format: slots.Format, Identity: strings.Repeat("i", 64), Epoch: epoch, Generation: epoch, Owners: make([]slots.Set, size),
		Copies: 2, SilenceSeconds: 86400, LongestSilenceSeconds: 86400,
	}
	for ordinal := range size {
		id, address := slots.ID(fmt.Sprintf("%064d", ordinal)), netip.MustParseAddr("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff")
		r.Members = append(r.Members, slots.Member{Ordinal: ordinal, ID: id, Address: address})
	}
	r.Unconfirmed = r.Members
	for slot := range slots.Count {
		only, owner := slots.Set{}.With(slots.Slot(slot)), slot%size
		r.Owners[owner] = r.Owners[owner].Union(only)
		r.Terms = append(r.Terms, slots.Term{Slots: only, Epoch: epoch, Promoted: epoch - 1})
		r.Replicas = append(r.Replicas, slots.Replica{Ordinal: (owner + 1) % size, Slots: only, Epoch: epoch}, slots.Replica{Ordinal: (owner + 2) % size, Slots: only, Epoch: epoch})
	}
	// Each move of a Balance evens out its source or its target, so there are no more moves than members.
	for owner, owned := range r.Owners {
		r.Moves = append(r.Moves, slots.Move{From: owner, To: (owner + 3) % size, Slots: owned, Epoch: epoch})
	}

	sealed := slots.Seal(r, nil, "")

	_, err := slots.Open(sealed, nil, "")
	require.NoError(t, err)
	assert.Less(t, len(sealed), slots.MaxSealed)
}

// Whatever Parse accepts, the operator can bring to a record in which every slot has a primary.
func FuzzParse(f *testing.F) {
	for _, name := range []string{"format1", "format2", "format2-permits"} {
		_, text := fixture(f, name)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		record, err := slots.Parse(text)
		if err != nil || record.Epoch > math.MaxUint64-10 {
			return
		}
		record = failedOver(t, record)
		if !record.Has(0) {
			record, _ = record.Join(member(0))
		}
		record = balanced(t, committed(failedOver(t, record)), 5)

		assert.False(t, record.FailingOver())
		assert.True(t, record.Unowned().Empty() || !record.Has(0))
	})
}
