package loop_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/testing/await"
)

func TestRequestsAreCountedByMemberCommandAndOutcome(t *testing.T) {
	s := newScript(t, time.Hour)
	s.second.pod.Ordinal = 1
	s.Use(s.table("a b", "y z", ""))

	client := s.client("get a b\r\nset y 0 0 1\r\nv\r\ndelete z\r\ndelete unserved\r\nnonsense\r\n")
	s.first.link().expect("get a b\r\n").Send(hit("a") + end)
	second := s.second.link()
	second.expectTagged("ms y 1")
	second.Send("SERVER_ERROR out of memory storing object\r\nHD " + second.expect("v\r\n").expectTagged("md z") + "\r\n")
	client.expect(hit("a") + end + "SERVER_ERROR out of memory storing object\r\nDELETED\r\n" + unserved + "ERROR\r\n")

	type outcomes = [stats.Commands][stats.Outcomes]int64
	members := s.counts().Members
	assert.Equal(t, outcomes{stats.Read: {stats.Hit: 1, stats.Miss: 1}}, members[0].Outcomes)
	assert.Equal(t, outcomes{stats.Write: {stats.OutOfMemory: 1}, stats.Delete: {stats.Done: 1}}, members[1].Outcomes)
	assert.Equal(t, outcomes{stats.Write: {stats.Malformed: 1}, stats.Delete: {stats.NoMember: 1}}, members[stats.UnknownMember].Outcomes)
	assert.EqualValues(t, 2, members[0].Latency[stats.Read].Count())
	assert.EqualValues(t, 1, members[1].Latency[stats.Delete].Count())
}

func TestAnObserverSeesKeysAsTheyAreStoredAndTheSizesOfRefusedValues(t *testing.T) {
	type seen struct {
		key     string
		outcome stats.Outcome
		bytes   int64
	}
	s, events := serving(t), make(chan seen, 8)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s.Observe(ctx, func(e *stats.Event) { events <- seen{string(e.Key), e.Outcome, e.Bytes} })
	const tooLarge = 1<<20 + 1
	value := " 0 0 1048577\r\n" + strings.Repeat("v", tooLarge) + "\r\n"

	client := s.client("mg YQ== b v\r\n")
	link := s.first.link()
	opaque, _, _ := strings.Cut(link.expectTagged("mg YQ=="), " ")
	link.Send("VA 3 " + opaque + "\r\nabc\r\n")
	assert.Equal(t, seen{"a", stats.Hit, 3}, <-events)
	client.Send("add z" + value + "set b" + value)
	assert.Equal(t, seen{"z", stats.TooLarge, tooLarge}, <-events)
	link.Send("NF " + link.expectTagged("md b") + "\r\n")
	assert.Equal(t, seen{"b", stats.TooLarge, tooLarge}, <-events)

	assert.EqualValues(t, 2, s.counts().All().Ended(stats.TooLarge))
	assert.Zero(t, s.counts().All().Requests().Writes)
}

func TestUnderLoadAnObserverSeesFewRequestsWhoseWeightsAddUp(t *testing.T) {
	const requests = 400_000
	s := serving(t)
	var events, weight int64
	s.Observe(t.Context(), func(e *stats.Event) { events, weight = events+1, weight+e.Weight })

	s.client("get" + strings.Repeat(" nobodys", requests) + "\r\n").expect(end)

	require.EqualValues(t, requests, s.counts().All().Unanswered(stats.Read))
	assert.InEpsilon(t, requests, weight, 0.25)
	assert.Less(t, events, int64(requests/4))
}

func TestTheTimeForWhichTheLoopDidNotRunIsNotBlamedOnTheMember(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("NOT RUN: only Linux tells when a socket last received")
	}
	const stall = 100 * time.Millisecond
	s, stalled, resume := serving(t), make(chan struct{}), make(chan struct{})
	client := s.client("get a\r\n")
	link := s.first.link().expect("get a\r\n")
	s.Observe(t.Context(), func(e *stats.Event) {
		if e.Outcome.Failed() {
			close(stalled)
			<-resume
		}
	})
	s.client("get nobodys\r\n")
	<-stalled

	link.Send(hit("a") + end)
	time.AfterFunc(stall, func() { close(resume) })
	client.expect(hit("a") + end)

	slow, _ := s.Slow(t.Context())
	require.Len(t, slow, 1)
	assert.Greater(t, slow[0].InRouter, stall/2)
}

func TestASlowRequestIsKeptWithWhereItsTimeWent(t *testing.T) {
	s := newScript(t, time.Hour)
	s.Use(s.table("", "", "a b"))
	pass := func() {
		began := time.Now()
		await.Condition(t, "time to pass", func() bool { return s.counts().Held > 0 && time.Since(began) > 2*stats.SlowAfter })
	}

	client := s.client("get a b\r\n")
	s.awaitHeld(1)
	pass()
	s.Use(s.table("a b", "", ""))
	link := s.first.link().expect("get a b\r\n")
	pass()
	link.Send(hit("a") + hit("b") + end)
	client.expect(hit("a") + hit("b") + end)

	slow, _ := s.Slow(t.Context())
	require.Len(t, slow, 1, "the keys of one get are one entry")
	got := slow[0]
	assert.Greater(t, got.Held, stats.SlowAfter)
	assert.Greater(t, got.AtMember+got.InRouter, stats.SlowAfter)
	got.Age, got.Held, got.AtMember, got.InRouter, got.Client = 0, 0, 0, 0, stats.SlowRequest{}.Client
	assert.Equal(t, stats.SlowRequest{Key: []byte("a"), More: 1, Command: "read", Outcome: "hit", Bytes: 2}, got)
}
