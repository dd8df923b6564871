package loop_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/await"
)

const end = "END\r\n"

func TestRepliesKeepTheOrderOfTheRequestsWhicheverMemberIsFirst(t *testing.T) {
	s := serving(t)
	client := s.client("get a\r\ndelete z\r\nmn\r\n")
	slow, fast := s.first.link().expect("get a\r\n"), s.second.link()

	fast.Send("HD " + fast.expectTagged("md z") + "\r\n")
	await.Condition(t, "the later reply", func() bool { return s.counts().All().Requests().Writes == 1 })
	slow.Send(hit("a") + end)

	client.expect(hit("a") + end + "DELETED\r\nMN\r\n")
}

func TestAGetIsSplitAmongTheMembersAndAnsweredInTheOrderOfItsKeys(t *testing.T) {
	s := serving(t)
	client := s.client("get y a z b\r\n")

	s.first.link().expect("get a b\r\n").Send(hit("a") + hit("b") + end)
	s.second.link().expect("get y z\r\n").Send(hit("z") + end)

	client.expect(hit("a") + hit("z") + hit("b") + end)
	counts := s.counts().All().Requests()
	assert.Equal(t, [2]int64{3, 1}, [2]int64{counts.Hits, counts.Misses})
}

func TestTheGetsOfSeveralClientsShareALineAndEachHasItsOwnReply(t *testing.T) {
	s := newScript(t, time.Hour)
	missing, found := s.client("get a\r\n"), s.client("get b\r\n")
	s.awaitHeld(2)

	s.Use(s.table("a b", "", ""))

	link := s.first.link()
	line, err := link.Line()
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"get", "a", "b"}, strings.Fields(line))
	link.Send(hit("b") + end)
	missing.expect(end)
	found.expect(hit("b") + end)
}

func TestGetsAreNotJoinedAcrossAWriteOrWithAnotherCommand(t *testing.T) {
	s := serving(t)

	s.client("get a\r\ndelete a\r\nget a\r\ngets a\r\n")

	link := s.first.link().expect("get a\r\n")
	link.expectTagged("md a")
	link.expect("get a\r\ngets a\r\n")
}

func TestAClientGetsItsOwnOpaqueBack(t *testing.T) {
	s := serving(t)
	client := s.client("md a Omine\r\n")
	link := s.first.link()

	opaque := link.expectTagged("md a")
	link.Send("HD " + opaque + "\r\n")

	assert.NotEqual(t, "Omine", opaque)
	client.expect("HD Omine\r\n")
}

func TestASlowMemberHoldsUpNoClientOfAnother(t *testing.T) {
	s := serving(t)
	s.client("get a\r\n")
	s.first.link().expect("get a\r\n")

	other := s.client("get z\r\n")

	s.second.link().expect("get z\r\n").Send(hit("z") + end)
	other.expect(hit("z") + end)
}

func TestTheReplyForAClientThatHasGoneReachesNoOther(t *testing.T) {
	s := serving(t)
	gone := s.client("get a\r\n")
	link := s.first.link().expect("get a\r\n")
	require.NoError(t, gone.Close())
	next := s.client("get a\r\n")

	link.expect("get a\r\n").Send(hit("a") + end + end)

	next.expect(end)
}
