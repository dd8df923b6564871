package quorum

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/lease"
)

// member returns a Quorum that makes no calls of its own, so that a test can carry its messages.
func member(id slots.ID, record slots.Record) *Quorum {
	q := New(Config{Lease: lease.New(time.Now), Now: time.Now, Changed: func() {}})
	q.config.Offer = q.Adopt
	q.Begin(id)
	q.Adopt(record)
	return q
}

func recordOf(ids ...slots.ID) slots.Record {
	var members []slots.Member
	for ordinal, id := range ids {
		members = append(members, slots.Member{Ordinal: ordinal, ID: id})
	}
	record, _ := slots.New("cache").Join(members...)
	return record
}

// ask carries one request and its answer.
func ask(from, to *Quorum) answer {
	c, via := from.contacts[to.state.ID], &call{end: func() {}}
	c.calls[via] = struct{}{}
	sent, asked, _ := from.request(greeting{})
	got := to.answer(sent, via.address)
	from.takeRecord(got.greeting)
	from.takeAnswer(c, via, sent, asked, got)
	return got
}

// Pods of different releases exchange this JSON.
func TestARequestAndItsAnswerKeepTheirBytes(t *testing.T) {
	record := recordOf("a", "b")
	a, b := member("a", record), member("b", record)

	sent, _, _ := a.request(greeting{})
	text, err := json.Marshal(struct {
		Request request
		Answer  answer
	}{sent, ask(a, b)})

	require.NoError(t, err)
	assert.JSONEq(t, `{
		"Request": {"id":"a","identity":"cache","epoch":2,"lease":{"from":"a","generation":{"identity":"cache","number":2},"length":5000000000}},
		"Answer": {"id":"b","identity":"cache","epoch":2,"granted":true}
	}`, string(text))
}

func TestALeaseTakesMostOfTheMembers(t *testing.T) {
	record := recordOf("a", "b", "c", "d")
	a := member("a", record)

	ask(a, member("b", record))
	assert.False(t, a.config.Lease.Running())
	ask(a, member("c", record))
	assert.True(t, a.config.Lease.Running())
}

func TestADroppedMemberIsAnsweredWithTheRecordAndNoLease(t *testing.T) {
	before := recordOf("a", "b")
	after, _ := before.Drop("a")
	a := member("a", before)
	ask(a, member("b", before))

	assert.False(t, ask(a, member("b", after)).Granted)

	assert.Equal(t, after.Epoch, a.record.Epoch)
	assert.False(t, a.config.Lease.Running())
}

func TestNoRecordPassesBetweenTwoIdentities(t *testing.T) {
	ours := recordOf("a", "b")
	theirs, _ := ours.WithSilence(10)
	theirs.Identity = "another"

	got := ask(member("a", ours), member("b", theirs))

	assert.False(t, got.Granted)
	assert.Empty(t, got.Record)
}

func TestASuccessorAnswersForTheLeasesThatItsPredecessorGave(t *testing.T) {
	before := recordOf("a", "b", "c")
	after, _ := before.Drop("a")
	a, old, next := member("a", before), member("b", before), member("", slots.Record{})
	ask(a, old)

	text, err := json.Marshal(old.HandOver())
	require.NoError(t, err)
	var passed Handover
	require.NoError(t, json.Unmarshal(text, &passed))
	next.Inherit(passed, before)
	next.Adopt(after)

	assert.True(t, next.Status().Granting)
	assert.EqualValues(t, 1, next.Handovers())
	sent, _, _ := a.request(greeting{})
	assert.Equal(t, answer{}, old.answer(sent, a.contacts["b"].Address), "the old pod grants no more")
}
