package loop_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/faultnet"
)

const (
	lost     = "SERVER_ERROR the connection to this key's member was lost\r\n"
	unserved = "SERVER_ERROR no member is serving this key\r\n"
)

func TestALostLinksReadsMissAndItsWritesFail(t *testing.T) {
	for name, lose := range map[string]func(s *script, link peer){
		"the member hangs up":           func(_ *script, link peer) { _ = link.Close() },
		"a value has another key":       func(_ *script, link peer) { link.Send(hit("b") + end) },
		"a reply has another opaque":    func(_ *script, link peer) { link.Send(end + "HD Oaaaaaaaa\r\n") },
		"a reply is of another kind":    func(_ *script, link peer) { link.Send("STORED\r\n") },
		"the pod is no longer followed": func(s *script, _ peer) { s.Use(without(s, s.first)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := serving(t)
			client := s.client("get a\r\ndelete a\r\n")
			link := s.first.link().expect("get a\r\n")
			link.expectTagged("md a")

			lose(s, link)

			client.expect(end + lost)
			assert.Empty(t, link.Rest())
			assert.EqualValues(t, 1, s.counts().LostLinks)
		})
	}
}

func TestAMemberThatDoesNotReplyLosesItsLink(t *testing.T) {
	s := newScript(t, time.Millisecond)
	s.Use(s.table("a", "", ""))

	s.client("delete a\r\n").expect(lost)

	assert.EqualValues(t, 1, s.counts().LostLinks)
}

func TestALostLinkIsReplacedAndNoWriteIsSentAgain(t *testing.T) {
	s := serving(t)
	client := s.client("incr a 1\r\n")
	require.NoError(t, s.first.link().Close())
	client.expect(lost)

	// Until the Loop has connected again, it answers these by itself.
	await.Condition(t, "a new link", func() bool {
		client.Send("get b\r\n")
		return len(s.first.used) > 0
	})

	s.first.link().expect("get b")
}

func TestALostWriteWithNoReplyEndsItsClientsConnection(t *testing.T) {
	s := serving(t)
	client := s.client("get z\r\ndelete a noreply\r\nmn\r\n")
	earlier := s.second.link().expect("get z\r\n")

	require.NoError(t, s.first.link().Close())
	earlier.Send(hit("z") + end)

	assert.Equal(t, hit("z")+end, client.Rest(), "a later reply would acknowledge the write")
	assert.EqualValues(t, 1, s.counts().ClosedForLostWrite)
}

func TestALostWriteIsReportedOnlyOnceItCanNoLongerLand(t *testing.T) {
	s := newScript(t, time.Hour)
	control, relay := faultnet.Pipe()
	t.Cleanup(func() { _ = relay.Close() })
	s.first.group = deadline.NewGroup(control, deadline.ID{Group: 1}, time.Hour)
	s.Use(s.table("a", "z", ""))
	client := s.client("delete a\r\n")

	require.NoError(t, s.first.link().Close())

	_ = relay.SetDeadline(time.Now().Add(await.Timeout))
	givenUp := make([]byte, 64)
	n, err := relay.Read(givenUp)
	require.NoError(t, err)
	assert.Zero(t, s.counts().All().Unanswered(stats.Write))
	// The relay confirms by sending the message back.
	_, err = relay.Write(givenUp[:n])
	require.NoError(t, err)
	client.expect(lost)
}
