//go:build !linux

package pump

import (
	"net"

	"example.com/memcached-operator/internal/dataplane/stream"
)

// There are event loops only on Linux. A developer's machine runs the tests without them.
type (
	loop   struct{}
	socket struct{}
)

func leastBusy() *loop                          { return nil }
func socketOf(net.Conn) *socket                 { return nil }
func (*loop) take(*stream.Transport) bool       { return false }
func (*loop) stepAside()                        {}
func (*socket) follow(drain func() error) error { return drain() }
