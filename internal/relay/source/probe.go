package source

import (
	"bytes"
	"errors"
	"net"
	"strconv"
	"strings"
	"time"

	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// A Finding is what a Probe has learnt. Its errors are Troubles.
type Finding struct {
	// Unusable is why requests cannot go to the source, and Unlisted why its items cannot be copied.
	Unusable, Unlisted error
	// UsedBytes counts whole chunks, as a member does of its own items.
	UsedBytes int64
	// Alone is for the caller to set, from Server.Alone.
	Alone bool
}

// Probe tries a new connection. Only if thorough does it ask what a copy would need, which takes memcached's one crawler for a moment.
func (s *Server) Probe(thorough bool) (found Finding) {
	conn, err := s.Dial()
	if errors.Is(err, errSilent) && s.speaksBinary() {
		err = errSASL
	}
	if err != nil {
		return Finding{Unusable: err}
	}
	defer func() { _ = conn.Close() }()
	if !thorough {
		return found
	}
	_ = conn.SetDeadline(time.Now().Add(s.config.Timeout))
	c := admin.NewConn(conn)
	found.UsedBytes, found.Unlisted = usedBytes(c)
	if found.Unlisted == nil {
		_, found.Unlisted = read(c)
	}
	if found.Unlisted == nil {
		found.Unlisted = tryDump(c)
	}
	return found
}

func (s *Server) speaksBinary() (speaks bool) {
	_, _ = s.open(func(conn net.Conn) error {
		err := greetInBinary(conn)
		speaks = err == nil || errors.Is(err, errSASL)
		return errSASL // which closes the connection
	})
	return speaks
}

// usedBytes relies on memcached giving a class's chunk size before its count.
func usedBytes(c *admin.Conn) (used int64, _ error) {
	var chunk int64
	err := c.EachStat("stats slabs", func(name, value []byte) {
		n, _ := strconv.ParseUint(string(value), 10, 31)
		switch _, stat, _ := strings.Cut(string(name), ":"); stat {
		case "chunk_size":
			chunk = int64(n)
		case "used_chunks":
			used = min(used+chunk*int64(n), 1<<60)
		}
	})
	if err != nil {
		return 0, errNoStats
	}
	return used, nil
}

// tryDump lists the last slab class, which memcached leaves empty with its usual sizes.
func tryDump(c *admin.Conn) error {
	line, err := c.Ask("lru_crawler metadump 63")
	for err == nil && (string(line) == "OK" || bytes.HasPrefix(line, []byte("key="))) {
		line, err = c.Line()
	}
	switch {
	case err == nil && string(line) == "END":
		return nil
	case bytes.HasPrefix(line, []byte("BUSY")), bytes.HasPrefix(line, []byte("ERROR locked")):
		return errBusy
	}
	return errNoDump
}

// A reading is the source's counters at one moment.
type reading struct {
	Writes Writes `json:"writes"`
	Uptime uint64 `json:"uptime"`
}

// counters gives the kind of write that each of memcached's statistics counts.
var counters = map[string]int{
	"cmd_set": stores, "delete_hits": deletions, "delete_misses": deletions, "cmd_flush": flushes,
	"incr_hits": arithmetic, "incr_misses": arithmetic, "decr_hits": arithmetic, "decr_misses": arithmetic,
}

func read(c *admin.Conn) (r reading, _ error) {
	found := 0
	err := c.EachStat("stats", func(name, value []byte) {
		n, isNumber := wire.Number(value)
		if kind, counts := counters[string(name)]; counts && isNumber {
			r.Writes[kind] += int64(n)
			found++
		} else if string(name) == "uptime" {
			r.Uptime = n
		}
	})
	if _, refused := errors.AsType[*admin.ReplyError](err); err != nil && !refused {
		return r, errSilent
	}
	if err != nil || found != len(counters) {
		return r, errNoStats
	}
	return r, nil
}

// restartedSince is true after "stats reset" too. Either way the counters have begun again at zero.
func (r reading) restartedSince(last reading) bool {
	return r.Uptime < last.Uptime || last.Writes.exceed(r.Writes)
}
