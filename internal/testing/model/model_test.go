package model_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
)

var deep = flag.Bool("deep", false, "explore the scenarios that take minutes, and gigabytes")

const maxWorlds, maxDeepWorlds = 300_000, 8_000_000

// last is a slot that each resize moves.
const last = 1023

var four = []int{0, 1, 2, 3}

type named struct {
	name string
	scenario
}

func plan(changes ...change) []change { return changes }

var scenarios = []named{
	{"leases: a sole member is dropped, and restarts", scenario{members: 1, leasesOf: "A", plan: plan(dropAll, dropAll), budget: budget{restarts: 1, handovers: 1}}},
	{"leases: one grows to two, and any are dropped", scenario{members: 1, ordinals: []int{0, 1}, leasesOf: "A", plan: plan(joinAll, dropAny), budget: budget{restarts: 1}}},
	{"leases: two, a drop and a late letter and report", scenario{members: 2, leasesOf: "A", plan: plan(dropAny), budget: budget{lateLetters: 1, lateReports: 1}}},
	{"leases: two, a drop, a handover and a restart", scenario{members: 2, leasesOf: "A", plan: plan(dropAny), budget: budget{handovers: 1, restarts: 1}}},
	{"leases: two, a drop, a rejoin and a drop", scenario{members: 2, leasesOf: "A", plan: plan(dropOne, joinAll, dropOne)}},
	{"leases: three, and any are dropped", scenario{members: 3, leasesOf: "A", plan: plan(dropAny)}},
	{"leases: three, and two drops", scenario{members: 3, leasesOf: "A", plan: plan(dropOne, dropOne)}},
	{"leases: three, a drop and a restart", scenario{members: 3, leasesOf: "A", plan: plan(drop("A")), budget: budget{restarts: 1}}},
	{"leases: three, a drop and a handover", scenario{members: 3, leasesOf: "A", plan: plan(drop("A")), budget: budget{handovers: 1}}},
	{"leases: three, a drop and a late letter", scenario{members: 3, leasesOf: "A", plan: plan(drop("A")), budget: budget{lateLetters: 1}}},
	{"leases: three, and one dies", scenario{members: 3, leasesOf: "A", budget: budget{deaths: 1}}},
	{"leases: four, and a drop", scenario{members: 4, leasesOf: "A", plan: plan(drop("A"))}},
	{"leases: two grow to four, and a drop", scenario{members: 2, ordinals: four, leasesOf: "A", plan: plan(joinAll, drop("A"))}},
	{"leases: a pod runs on beside its replacement", scenario{members: 2, ordinals: []int{0, 1, 0}, leasesOf: "A", plan: plan(drop("A"), joinAll)}},

	{"one copy: a drop, a rejoin and a drop", scenario{members: 2, writes: setting, plan: plan(dropAny, joinAll, dropAny)}},
	{"one copy: a dropped member gets its slots back", scenario{members: 2, slot: last, writes: setting, plan: plan(dropOne, joinAll, resize(2)), budget: budget{hangUps: 1}}},
	{"one copy: a drop during a move of two", scenario{members: 2, size: 1, slot: last, writes: setting, plan: plan(resize(2), dropAny), budget: budget{hangUps: 1, lateReports: 1, restarts: 1}}},
	{"one copy: a drop during a move and a handover", scenario{members: 2, size: 1, slot: last, writes: setting, plan: plan(resize(2), dropAny), budget: budget{handovers: 1}}},
	{"one copy: a drop during a scale-out", scenario{members: 3, size: 2, slot: last, writes: setting, plan: plan(resize(3), drop("B"))}},
	{"one copy: a drop during a scale-in", scenario{members: 3, slot: last, writes: setting, plan: plan(resize(2), drop("C"))}},
	{"one copy: a death during a scale-in", scenario{members: 3, slot: last, writes: setting, plan: plan(resize(2)), budget: budget{deaths: 1}}},
	{"one copy: moves are given up, and a drop", scenario{members: 2, size: 1, slot: last, writes: setting, plan: plan(resize(2), giveUpMoves, dropAny)}},
	{"one copy: flushes during a move and a drop", scenario{members: 2, size: 1, slot: last, writes: flushing, plan: plan(resize(2), dropAny), budget: budget{handovers: 1}}},
	{"one copy: the record is replaced", scenario{members: 2, writes: setting, plan: plan(dropOne, replaceRecord), budget: budget{handovers: 1}}},
	{"one copy: the record is replaced during a move", scenario{members: 2, size: 1, slot: last, writes: setting, plan: plan(resize(2), replaceRecord), budget: budget{restarts: 1}}},

	{"migration: one member", scenario{format1: true, members: 1, leasesOf: "A", writes: setting, plan: plan(upgrade, dropAll), budget: budget{restarts: 1, lateReports: 1, handovers: 1}}},
	{"migration: two members, and a drop", scenario{format1: true, members: 2, leasesOf: "A", writes: setting, plan: plan(upgrade, dropAny), budget: budget{restarts: 1, lateReports: 1}}},
	{"migration: after a move", scenario{format1: true, members: 2, size: 1, slot: last, writes: setting, plan: plan(resize(2), upgrade, dropAny), budget: budget{handovers: 1}}},
	{"migration: three members, and a drop", scenario{format1: true, members: 3, leasesOf: "A", plan: plan(upgrade, drop("A"))}},

	{"two copies: two members", scenario{members: 2, replicas: []int{1}, writes: setting, streams: true, evicts: true, breaks: true, plan: plan(dropAny), budget: budget{giveUps: 1, restarts: 1}}},
	{"two copies: three members", scenario{members: 3, replicas: []int{1}, writes: setting, streams: true, breaks: true, plan: plan(dropAny), budget: budget{giveUps: 1}}},
	{"two copies: two drops", scenario{members: 3, replicas: []int{1}, writes: setting, streams: true, plan: plan(drop("C"), drop("A")), budget: budget{giveUps: 1}}},
	{"two copies: a restart and a note", scenario{members: 3, replicas: []int{1}, writes: setting, streams: true, plan: plan(drop("A")), budget: budget{giveUps: 1, restarts: 1}}},
	{"two copies: with leases", scenario{members: 2, replicas: []int{1}, leasesOf: "A", writes: setting, streams: true, plan: plan(dropAny), budget: budget{giveUps: 1}}},
	{"two copies: a replica is named, and named again", scenario{members: 2, writes: setting, streams: true, breaks: true, plan: plan(replicate(1), replicate(1), dropAny), budget: budget{giveUps: 1}}},
	{"two copies: a replica is replaced", scenario{members: 3, replicas: []int{1}, writes: setting, streams: true, plan: plan(replicate(2), unreplicate(1), drop("A"))}},
	{"two copies: two replicas", scenario{members: 3, replicas: []int{1, 2}, writes: setting, streams: true, plan: plan(drop("A")), budget: budget{giveUps: 1}}},
	{"two copies: a handover", scenario{members: 2, replicas: []int{1}, writes: setting, streams: true, plan: plan(replicate(1), dropAny), budget: budget{giveUps: 1, handovers: 1}}},
	{"two copies: a move", scenario{members: 3, size: 1, slot: last, replicas: []int{2}, writes: setting, streams: true, plan: plan(resize(2), dropOne)}},
	{"two copies: a replica is named during a move", scenario{members: 3, size: 1, slot: last, writes: setting, streams: true, plan: plan(resize(2), replicate(2), drop("B"))}},
	{"two copies: a move to the replica", scenario{members: 2, slot: last, replicas: []int{0}, writes: setting, streams: true, plan: plan(resize(1), dropAny), budget: budget{hangUps: 1}}},
	{"two copies: flushes", scenario{members: 2, writes: flushing, streams: true, breaks: true, plan: plan(replicate(1), dropAny), budget: budget{giveUps: 1, handovers: 1}}},
	{"two copies: one dies", scenario{members: 3, replicas: []int{1}, writes: setting, streams: true, budget: budget{deaths: 1, giveUps: 1}}},

	{"kept: of two, one dies during a handover", scenario{keeps: true, members: 2, replicas: []int{1}, budget: budget{deaths: 1, handovers: 2}}},
	{"kept: of three, one restarts during a handover", scenario{keeps: true, members: 3, replicas: []int{1}, budget: budget{restarts: 1, handovers: 1}}},
	{"kept: of three, one is dropped", scenario{keeps: true, members: 3, replicas: []int{1}, leasesOf: "A", plan: plan(dropOne)}},
	{"kept: one dies during a move", scenario{keeps: true, members: 3, size: 1, slot: last, replicas: []int{2}, plan: plan(resize(2)), budget: budget{deaths: 1}}},
	{"kept: one is dropped during a move", scenario{keeps: true, members: 3, size: 1, slot: last, replicas: []int{2}, plan: plan(resize(2), dropOne)}},
	{"kept: one dies while a second replica is filled", scenario{keeps: true, members: 3, replicas: []int{2}, streams: true, plan: plan(replicate(1)), budget: budget{deaths: 1}}},
}

var deepScenarios = []named{
	{"leases: one grows to two, and any are dropped", scenario{members: 1, ordinals: []int{0, 1}, leasesOf: "A", plan: plan(joinAll, dropAny), budget: budget{restarts: 1, lateLetters: 1}}},
	{"one copy: two drops during a scale-out", scenario{members: 3, size: 2, slot: last, writes: setting, plan: plan(resize(3), dropOne, dropOne)}},
	{"one copy: a drop during a scale-in", scenario{members: 3, slot: last, writes: setting, plan: plan(resize(2), dropAny)}},
	{"one copy: two grow to four, and a drop", scenario{members: 4, size: 2, slot: last, writes: setting, plan: plan(resize(4), dropOne)}},
	{"migration: one member", scenario{format1: true, members: 1, leasesOf: "A", writes: setting, plan: plan(upgrade, dropAll), budget: budget{restarts: 2, lateReports: 1, handovers: 1}}},
	{"two copies: with leases", scenario{members: 2, replicas: []int{1}, leasesOf: "A", writes: setting, streams: true, plan: plan(dropAny), budget: budget{giveUps: 1, lateLetters: 1}}},
	{"leases: three, any drops twice", scenario{members: 3, leasesOf: "A", plan: plan(dropAny, dropAny)}},
	{"leases: three, a drop, a rejoin and a drop", scenario{members: 3, leasesOf: "A", plan: plan(drop("A"), joinAll, drop("A"))}},
	{"leases: three, a drop, a late letter and a late report", scenario{members: 3, leasesOf: "A", plan: plan(dropOne), budget: budget{lateLetters: 1, lateReports: 1}}},
	{"leases: three, a drop, a handover and a restart", scenario{members: 3, leasesOf: "A", plan: plan(dropAny), budget: budget{handovers: 1, restarts: 1}}},
	{"leases: four, and any are dropped", scenario{members: 4, leasesOf: "A", plan: plan(dropAny)}},
	{"leases: two grow to four, and any is dropped", scenario{members: 2, ordinals: four, leasesOf: "A", plan: plan(joinAll, dropOne)}},
	{"leases: three, and the record is replaced", scenario{members: 3, leasesOf: "A", plan: plan(drop("A"), replaceRecord, drop("A"))}},
	{"migration: three members, a restart and a drop", scenario{format1: true, members: 3, leasesOf: "A", writes: setting, plan: plan(upgrade, dropOne), budget: budget{restarts: 1}}},
	{"two copies: three members, and two drops", scenario{members: 3, replicas: []int{1}, writes: setting, streams: true, evicts: true, breaks: true, plan: plan(dropOne, dropOne), budget: budget{giveUps: 1}}},
	{"two copies: three members, with leases", scenario{members: 3, replicas: []int{1}, leasesOf: "A", writes: setting, streams: true, plan: plan(dropOne), budget: budget{giveUps: 1}}},
	{"two copies: three members, and a handover", scenario{members: 3, replicas: []int{1}, writes: setting, streams: true, plan: plan(dropOne), budget: budget{giveUps: 1, handovers: 1}}},
	{"two copies: four members, and two replicas", scenario{members: 4, replicas: []int{1, 2}, writes: setting, streams: true, plan: plan(drop("A")), budget: budget{giveUps: 2}}},
	{"two copies: a move, a note and a drop", scenario{members: 3, size: 1, slot: last, replicas: []int{2}, writes: setting, streams: true, plan: plan(resize(2), dropOne), budget: budget{giveUps: 1, hangUps: 1}}},
	{"two copies: a move, a note, a restart and a drop", scenario{members: 3, size: 1, slot: last, replicas: []int{2}, writes: setting, streams: true, plan: plan(resize(2), drop("B")), budget: budget{giveUps: 1, restarts: 1}}},
	{"two copies: a move, a handover and a drop", scenario{members: 3, size: 1, slot: last, replicas: []int{2}, writes: setting, streams: true, plan: plan(resize(2), drop("B")), budget: budget{handovers: 1}}},
	{"two copies: flushes during a move", scenario{members: 3, size: 1, slot: last, replicas: []int{2}, writes: flushing, streams: true, breaks: true, plan: plan(resize(2), dropOne)}},
	{"kept: of four, one dies during a move or a handover", scenario{keeps: true, members: 4, size: 2, slot: last, replicas: []int{0}, plan: plan(resize(4)), budget: budget{deaths: 1, handovers: 1}}},
}

func TestNoInterleavingBreaksThePromiseOrLeavesASlotWithoutWrites(t *testing.T) {
	explored, limit := scenarios, maxWorlds
	if *deep {
		explored, limit = deepScenarios, maxDeepWorlds
	}
	for _, s := range explored {
		t.Run(s.name, func(t *testing.T) {
			result := s.explore(limit)

			assert.Empty(t, result.Story())
			t.Log(result.Worlds, "worlds")
		})
	}
}
