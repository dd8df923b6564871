package proxy_test

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/relay/proxy"
)

func slotOf(key string) slots.Set { return slots.Set{}.With(slots.Of([]byte(key))) }

func TestARequestThatIsNotServedEndsItsConnectionAfterTheEarlierReplies(t *testing.T) {
	for name, request := range map[string]string{
		"a read":                 "get theirs\r\n",
		"one key of a get":       "get ours theirs\r\n",
		"the last of a long get": "get" + strings.Repeat(" ours", 5000) + " theirs\r\n",
		"a quiet write":          "md theirs q\r\n",
		"a flush":                "flush_all\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(_ *testing.T, s *script) {
				router, here := s.client(), s.serving()
				s.Restrict(slotOf("ours"), nil)

				router.send("delete ours\r\n")
				link := here.expect("delete ours\r\n")
				router.send(request)

				link.expectLast("")
				link.send("DELETED\r\n")
				link.exit()
				router.expectLast("DELETED\r\n")
			})
		})
	}
}

func TestARestrictedProxyPassesNothingOnToAnotherRelay(t *testing.T) {
	play(t, func(_ *testing.T, s *script) {
		next := s.server(proxy.Successor)
		s.routeTo(next)
		s.Restrict(slots.All(), nil)

		s.client().send("delete a\r\n")

		end{<-next.calls, s.t}.expectLast("")
	})
}

func TestARoutersConnectionIsCutAtItsDeadline(t *testing.T) {
	play(t, func(t *testing.T, s *script) {
		const timeout = 3 * time.Second
		here, accepted := s.serving(), make(chan struct{})
		s.connect(func(control net.Conn) {
			s.Deadlines.Serve(control, deadline.ID{Group: 1}, timeout, func() error {
				close(accepted)
				return nil
			})
		})
		require.True(t, closed(accepted))
		router := func(number uint64) end {
			return s.connect(func(conn net.Conn) { s.ServeRouter(conn, deadline.ID{Group: 1, Number: number}) })
		}
		early := router(1)
		early.send("delete a\r\n")
		link := here.expect("delete a\r\n")

		time.Sleep(timeout)

		early.expectLast("")
		link.expectLast("")
		router(2).expectLast("")
	})
}
