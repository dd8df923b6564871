package source

import (
	"bytes"
	"time"

	"example.com/memcached-operator/internal/dataplane/admin"
)

// Alone reports whether every client connection of the source is this Server's. It counts
// them, since a mesh or a node may give all one address, and is false whenever it cannot be sure.
func (s *Server) Alone() bool {
	conn, err := s.Dial()
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(s.config.Timeout))
	var listed int64
	opened := s.opened.Load()
	err = admin.NewConn(conn).EachStat("stats conns", func(name, value []byte) {
		if bytes.HasSuffix(name, []byte(":state")) && string(value) != "conn_listening" {
			listed++
		}
	})
	// Only those of its own that were open throughout are sure to be in the list.
	return err == nil && listed == opened-s.closed.Load()
}
