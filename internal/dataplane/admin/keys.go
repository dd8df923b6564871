package admin

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"strings"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/tally"
)

const (
	// maxLines ends a sample early, which bounds the time for which a busy memcached logs.
	maxLines = 200_000
	// maxSockets bounds the connections that a log is followed for.
	maxSockets = 1 << 16
)

// Sample has memcached log its requests to this connection, which it does only while
// somebody watches. The caller must close the connection when ctx ends, and afterwards.
func (c *Conn) Sample(ctx context.Context, by stats.Grouping) (stats.Sample, error) {
	clients, err := c.clientsBySocket()
	if err != nil {
		return stats.Sample{}, err
	}
	const watch = "watch fetchers mutations connevents"
	err = c.Expect(watch+" deletions", "OK")
	if _, refused := errors.AsType[*ReplyError](err); refused {
		// Before 1.6.20, a delete shows only as the read with which it begins.
		err = c.Expect(watch, "OK")
	}
	if err != nil {
		return stats.Sample{}, err
	}
	counter := tally.New(by)
	log := requestLog{count: counter.Count, clients: clients, lookups: map[string]stats.Event{}}
	for range maxLines {
		line, err := c.Line()
		if err != nil && ctx.Err() == nil {
			return stats.Sample{}, err
		}
		if err != nil {
			break
		}
		log.add(string(line))
	}
	for socket := range log.lookups {
		log.countLookup(socket)
	}
	return counter.Sample(), nil
}

// A requestLog makes requests of memcached's lines. A write or delete logs a lookup of its key
// first, which looks like a read. So a lookup counts only once its socket has logged something else.
type requestLog struct {
	count func(*stats.Event)
	// clients and lookups are by the number of the socket.
	clients map[string]netip.Addr
	lookups map[string]stats.Event
	// refused is the key of a set that has just been refused. Its lookup comes afterwards, and its own line names a wrong socket.
	refused string
	// latest is the socket of the latest lookup, since a deletion names none.
	latest string
}

type logLine struct {
	kind, key, status, command, socket, address string
	size                                        int64
}

// parseLogLine reads a line such as "ts=1.2 gid=3 type=item_get key=a%20b status=found clsid=1 cfd=24 size=5".
func parseLogLine(text string) (line logLine) {
	for field := range strings.FieldsSeq(text) {
		switch label, value, _ := strings.Cut(field, "="); label {
		case "type":
			line.kind = value
		case "key":
			line.key, _ = url.PathUnescape(value)
		case "status":
			line.status = value
		case "cmd":
			line.command = value
		case "cfd":
			line.socket = value
		case "rip":
			line.address = value
		case "size":
			line.size = number(value)
		}
	}
	return line
}

func (l *requestLog) add(text string) {
	line := parseLogLine(text)
	switch {
	case line.kind == "conn_new" && len(l.clients) < maxSockets:
		address, _ := netip.ParseAddr(line.address)
		l.clients[strings.Clone(line.socket)] = address.Unmap()
	case line.key == "":
	case line.kind == "item_get":
		l.addLookup(line)
	case line.kind == "deleted":
		line.socket = l.latest
		l.addChange(line, stats.Delete, stats.Done)
	case line.kind != "item_store":
	case line.status == "too_large":
		l.addRefusal(line, stats.TooLarge)
	case line.status == "no_memory":
		l.addRefusal(line, stats.OutOfMemory)
	default:
		l.addChange(line, stats.Write, stats.Done)
	}
}

func (l *requestLog) eventOf(line logLine, command stats.Command, outcome stats.Outcome) stats.Event {
	return stats.Event{
		Key: []byte(line.key), Command: command, Outcome: outcome, Bytes: line.size,
		Client: l.clients[line.socket], Member: stats.UnknownMember, Weight: 1,
	}
}

func (l *requestLog) addLookup(line logLine) {
	if line.key == l.refused {
		l.refused = ""
		return
	}
	l.countLookup(line.socket)
	outcome := stats.Miss
	if line.status == "found" {
		outcome = stats.Hit
	}
	if len(l.lookups) < maxSockets {
		l.latest = strings.Clone(line.socket)
		l.lookups[l.latest] = l.eventOf(line, stats.Read, outcome)
	}
}

func (l *requestLog) countLookup(socket string) {
	if lookup, pending := l.lookups[socket]; pending {
		delete(l.lookups, socket)
		l.count(&lookup)
	}
}

func (l *requestLog) addChange(line logLine, command stats.Command, outcome stats.Outcome) {
	if string(l.lookups[line.socket].Key) == line.key {
		delete(l.lookups, line.socket)
	}
	if command == stats.Delete {
		line.size = 0
	}
	l.count(new(l.eventOf(line, command, outcome)))
}

func (l *requestLog) addRefusal(line logLine, outcome stats.Outcome) {
	// A meta set is logged as "na".
	if line.command == "set" || line.command == "na" {
		l.refused = line.key
	}
	line.socket = ""
	l.count(new(l.eventOf(line, stats.Write, outcome)))
}

// clientsBySocket has no address for a client that comes through a relay.
func (c *Conn) clientsBySocket() (map[string]netip.Addr, error) {
	clients := map[string]netip.Addr{}
	err := c.EachStat("stats conns", func(name, value []byte) {
		socket, isAddress := strings.CutSuffix(string(name), ":addr")
		_, hostPort, _ := strings.Cut(string(value), ":")
		if address, err := netip.ParseAddrPort(hostPort); err == nil && isAddress {
			clients[socket] = address.Addr().Unmap()
		}
	})
	return clients, err
}
