package model_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/membership"
)

// A flaw is a simpler rule that looks right. That the search refutes it shows both that the search can fail, and that the real rule is needed.
type flaw string

const (
	confirmsOnATimer        flaw = "the operator promotes when no lease runs"
	confirmsAtOnce          flaw = "members confirm as soon as they have the record"
	endedConfirmsAtOnce     flaw = "an ID that has ended has granted no lease"
	restartKeepsID          flaw = "a restart keeps the ID, and forgets its leases"
	voterForgetsNotes       flaw = "a member forgets a note of which it has granted the Request"
	successorForgets        flaw = "a handover passes on no leases and no notes"
	clockStops              flaw = "the primary's clock stops"
	newMembersConfirm       flaw = "half of the new members confirm"
	changesOverlap          flaw = "a change of members begins before the last is confirmed"
	waitsOnlyForTheDropped  flaw = "members wait only for the leases of those that are dropped"
	unconditionalWrite      flaw = "the record is written unconditionally"
	termsAreIgnored         flaw = "a member keeps whatever slots a later record gives it"
	newRecordAtOnce         flaw = "a record that replaces another names members at once"
	dropsUnderPermits       flaw = "an ID that has ended is dropped while its pod serves by format 1"
	carriedLeaseEndsPermits flaw = "the lease from format 1 counts as one from the members"
	appliesFirst            flaw = "a write is applied before the replica has deleted its key"
	deletesByTheReply       flaw = "the replica deletes a key only if the primary had it"
	fetchIsUnguarded        flaw = "whatever a fetch has found is sent"
	replicaTakesOldTerm     flaw = "a promoted replica lets its stream go on"
	oldStreamGoesOn         flaw = "a new stream does not end the one before"
	streamNamesNoEpoch      flaw = "a stream is accepted for its slots alone"
	givesUpAlone            flaw = "a primary gives its replica up alone"
	anyPrimaryVouches       flaw = "a move's target vouches for a replica of its source"
	noPurge                 flaw = "a replica does not purge"
	flushIsBroadcast        flaw = "a flush goes to the replica beside the stream"
	granteeDoesNotHold      flaw = "after a grant, writes are held only once a stream is accepted"
	slotIsCheckedOnce       flaw = "a held write is applied although its slot has left"
	replicaCopyIsUntracked  flaw = "a replica's handover misses what its primary changes"
	successorTrustsPurges   flaw = "a slot that was purged during a handover arrives clean"
)

// misread is where a flaw changes what a member says.
func (e *explorer) misread(o slots.Observation, s *membership.State, r slots.Record) slots.Observation {
	switch e.flaw {
	case confirmsAtOnce:
		o.Granting = false
	case voterForgetsNotes:
		if s.ID != idOf(0, 0) {
			o.Late = nil
		}
	case waitsOnlyForTheDropped:
		o.Carrying = false
		o.Granting = o.Granting && slices.ContainsFunc(s.Given, func(lease membership.Lease) bool { return !r.Names(lease.Peer) })
	default:
	}
	return o
}

// confirm is Record.Confirm, unless a flaw misleads it.
func (e *explorer) confirm(r slots.Record, observe func(slots.ID) slots.Observation) (slots.Record, bool) {
	terms := r.Terms
	switch e.flaw {
	case newMembersConfirm:
		r.Unconfirmed = r.Members
	case anyPrimaryVouches:
		r.Terms = []slots.Term{{Slots: slots.All()}}
	default:
	}
	next, changed := r.Confirm(observe)
	next.Terms = terms
	return next, changed
}

func (e *explorer) confirmOnATimer(w *world) ref {
	for i := range e.ordinals {
		if len(e.voters.at(w.pods[i].voter).Given) > 0 {
			return 0
		}
	}
	return e.changed(e.records.at(w.record).Confirm(func(slots.ID) slots.Observation { return slots.Observation{Ended: true} }))
}

func TestExplorationRefutesEachSimplerRule(t *testing.T) {
	b, c := []int{1}, []int{2}
	dropA := []change{drop("A")}
	for _, test := range []struct {
		violation string
		scenario
	}{
		{twoServe, scenario{flaw: confirmsOnATimer, members: 3, leasesOf: "A", plan: dropA}},
		{twoServe, scenario{flaw: confirmsAtOnce, members: 3, leasesOf: "A", plan: dropA}},
		{twoServe, scenario{flaw: endedConfirmsAtOnce, members: 3, leasesOf: "A", plan: dropA, budget: budget{restarts: 1}}},
		{twoServe, scenario{flaw: restartKeepsID, members: 2, leasesOf: "A", plan: dropA, budget: budget{restarts: 1}}},
		{twoServe, scenario{flaw: successorForgets, members: 2, leasesOf: "A", plan: dropA, budget: budget{handovers: 1}}},
		{twoServe, scenario{flaw: clockStops, members: 3, leasesOf: "A", plan: dropA}},
		{twoServe, scenario{flaw: newMembersConfirm, members: 3, leasesOf: "A", plan: dropA}},
		{twoServe, scenario{flaw: changesOverlap, members: 3, leasesOf: "A", plan: []change{drop("B"), drop("A")}}},
		{twoServe, scenario{flaw: waitsOnlyForTheDropped, members: 2, ordinals: four, leasesOf: "A", plan: []change{joinAll, drop("A")}}},
		{twoServe, scenario{flaw: unconditionalWrite, members: 2, leasesOf: "A", plan: []change{drop("B"), drop("A")}}},
		{twoServe, scenario{flaw: newRecordAtOnce, members: 1, ordinals: []int{0, 0}, plan: []change{replaceRecord}}},
		{twoServe, scenario{flaw: dropsUnderPermits, format1: true, members: 2, plan: []change{upgrade}, budget: budget{restarts: 1, lateReports: 1}}},
		{twoServe, scenario{flaw: carriedLeaseEndsPermits, format1: true, members: 2, leasesOf: "A", plan: []change{upgrade, drop("A")}}},
		{oldValue, scenario{flaw: termsAreIgnored, members: 2, writes: setting, plan: []change{drop("A"), joinAll, drop("B")}}},

		{oldValue, scenario{flaw: appliesFirst, members: 2, replicas: b, writes: setting, streams: true, plan: dropA}},
		{oldValue, scenario{flaw: deletesByTheReply, members: 2, replicas: b, writes: setting, streams: true, evicts: true, plan: dropA}},
		{oldValue, scenario{flaw: fetchIsUnguarded, members: 2, replicas: b, writes: setting, streams: true, plan: dropA}},
		{oldValue, scenario{flaw: replicaTakesOldTerm, members: 2, replicas: b, writes: setting, streams: true, plan: dropA}},
		{oldValue, scenario{flaw: oldStreamGoesOn, members: 2, replicas: b, writes: setting, streams: true, breaks: true, plan: dropA}},
		{oldValue, scenario{flaw: streamNamesNoEpoch, members: 2, replicas: b, writes: setting, streams: true, plan: []change{replicate(1), drop("A")}}},
		{oldValue, scenario{flaw: givesUpAlone, members: 3, replicas: b, writes: setting, streams: true, plan: dropA, budget: budget{giveUps: 1}}},
		{oldValue, scenario{flaw: voterForgetsNotes, members: 3, replicas: b, writes: setting, streams: true, plan: dropA, budget: budget{giveUps: 1}}},
		{oldValue, scenario{flaw: successorForgets, members: 3, replicas: b, writes: setting, streams: true, plan: dropA, budget: budget{giveUps: 1, handovers: 1}}},
		{oldValue, scenario{flaw: noPurge, members: 2, replicas: b, writes: setting, streams: true, plan: []change{replicate(1), drop("A")}}},
		{oldValue, scenario{flaw: flushIsBroadcast, members: 2, plan: []change{replicate(1), drop("A")}, writes: flushing, streams: true}},
		{oldValue, scenario{flaw: granteeDoesNotHold, members: 2, replicas: b, writes: setting, streams: true, plan: dropA, budget: budget{handovers: 1}}},
		{oldValue, scenario{flaw: slotIsCheckedOnce, members: 2, size: 1, slot: 1023, writes: setting, streams: true, plan: []change{resize(2)}}},
		{oldValue, scenario{flaw: replicaCopyIsUntracked, members: 2, replicas: b, writes: setting, streams: true, plan: dropA, budget: budget{handovers: 1}}},
		{oldValue, scenario{flaw: successorTrustsPurges, members: 2, replicas: b, writes: setting, streams: true, plan: []change{replicate(1), drop("A")}, budget: budget{handovers: 1}}},
		{oldValue, scenario{flaw: anyPrimaryVouches, members: 3, size: 1, slot: 1023, replicas: c, writes: setting, streams: true, plan: []change{resize(2), drop("B")}, budget: budget{giveUps: 1, restarts: 1}}},
	} {
		t.Run(string(test.flaw), func(t *testing.T) {
			result := test.explore(maxWorlds)

			assert.Equal(t, test.violation, result.Violation)
			t.Log(result.Worlds, "worlds:", result.Story())
		})
	}
}
