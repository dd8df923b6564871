package loop_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/router/members"
	"example.com/memcached-operator/internal/testing/await"
)

// without returns a table in which no slot is served, and one member's pod is not followed.
func without(s *script, m *member) *members.Table {
	table := s.table("", "", "")
	delete(table.Pods, m.pod)
	return table
}

func TestInASlotThatNobodyServesReadsMissAndWritesFail(t *testing.T) {
	s := serving(t)

	s.client("get other\r\ndelete other\r\n").expect(end + unserved)

	counts := s.counts().All().Requests()
	assert.Equal(t, [2]int64{1, 1}, [2]int64{counts.FailedReads, counts.FailedWrites})
}

func TestInAReadOnlySlotWritesFailUnsentAndReadsGoOn(t *testing.T) {
	s := newScript(t, time.Hour)
	table := s.table("a b", "", "")
	table.ReadOnly = table.ReadOnly.With(slots.Of([]byte("a")))
	s.Use(table)

	client := s.client("delete a\r\nset a 0 0 1\r\nv\r\ngat 1 a\r\nget a\r\n").expect(unserved + unserved + end)

	link := s.first.link().expect("get a\r\n")
	link.Send(hit("a") + end)
	client.expect(hit("a") + end).Send("delete b\r\n")
	link.expectTagged("md b")
}

func TestAHeldRequestAndThoseBehindItGoOnWhenItsSlotIsServed(t *testing.T) {
	s := newScript(t, time.Hour)
	s.Use(s.table("b", "", "a"))
	client := s.client("get a\r\ngets b\r\n")
	s.awaitHeld(1)

	// Another client is served meanwhile, and its request is the first that the member gets.
	other := s.client("get b\r\n")
	first := s.first.link().expect("get b\r\n")
	first.Send(end)
	other.expect(end)
	s.Use(s.table("b", "a", ""))

	s.second.link().expect("get a\r\n").Send(hit("a") + end)
	first.expect("gets b\r\n").Send(end)
	client.expect(hit("a") + end + end)
}

func TestAHeldWriteFailsAsNeverSentWhenTheHoldEnds(t *testing.T) {
	s := newScript(t, time.Hour)
	s.Use(s.table("", "", "a"))
	client := s.client("delete a\r\n")
	s.awaitHeld(1)

	s.Use(s.table("", "", ""))

	client.expect(unserved)
}

func TestAwaitAnswersWaitsForWhatWasSentToThePod(t *testing.T) {
	s := serving(t)
	ctx, cancel := context.WithTimeout(t.Context(), await.Timeout)
	defer cancel()
	s.client("get a\r\n")
	link := s.first.link().expect("get a\r\n")
	answered := make(chan int64, 1)
	go func() {
		s.AwaitAnswers(ctx, s.first.pod)
		answered <- s.counts().All().Requests().Hits
	}()

	s.AwaitAnswers(ctx, s.second.pod)
	other := s.client("get z\r\n")
	s.second.link().Send(end)
	other.expect(end)
	link.Send(hit("a") + end)

	assert.EqualValues(t, 1, <-answered)
	assert.NoError(t, ctx.Err())
}
