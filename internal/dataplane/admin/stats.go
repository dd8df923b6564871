package admin

import (
	"bytes"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"example.com/memcached-operator/internal/contract/stats"
)

// EachStat visits the lines of a stats command, in order. name and value are valid only during the visit.
func (c *Conn) EachStat(command string, visit func(name, value []byte)) error {
	line, err := c.Ask(command)
	for err == nil && string(line) != "END" {
		stat, is := bytes.CutPrefix(line, []byte("STAT "))
		if !is {
			return Unexpected(command, line)
		}
		name, value, _ := bytes.Cut(stat, []byte(" "))
		visit(name, value)
		line, err = c.Line()
	}
	return err
}

// Stats is the reply to one stats command, by name.
type Stats map[string]string

// Stats sends a stats command.
func (c *Conn) Stats(command string) (Stats, error) {
	all := Stats{}
	err := c.EachStat(command, func(name, value []byte) { all[string(name)] = string(value) })
	return all, err
}

// Number fails for a statistic that is missing, or is no number.
func (s Stats) Number(name string) (int64, error) {
	n, err := strconv.ParseInt(s[name], 10, 64)
	if err != nil {
		return 0, fmt.Errorf("memcached's statistics have no number for %s", name)
	}
	return n, nil
}

// Stat asks for one Number.
func (c *Conn) Stat(command, name string) (int64, error) {
	all, err := c.Stats(command)
	if err != nil {
		return 0, err
	}
	return all.Number(name)
}

// number is 0 for what is no number.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return max(n, 0)
}

// Counters reads memcached's with three commands, none of which visits any item.
func (c *Conn) Counters() (stats.Counters, error) {
	all := map[string]int64{}
	for _, command := range stats.CounterCommands {
		if err := c.EachStat(command, func(name, value []byte) { all[string(name)] = number(string(value)) }); err != nil {
			return stats.Counters{}, err
		}
	}
	return stats.CountersFrom(all)
}

// Clients lists those of a memcached that has no relay in front of it.
func (c *Conn) Clients() (stats.Clients, error) {
	all, err := c.Stats("stats conns")
	clients := stats.Clients{}
	for name, value := range all {
		socket, isAddress := strings.CutSuffix(name, ":addr")
		_, hostPort, _ := strings.Cut(value, ":") // It starts with tcp: or tcp6:.
		if address, err := netip.ParseAddrPort(hostPort); err == nil && isAddress && all[socket+":state"] != "conn_listening" {
			clients.Add(address.Addr())
		}
	}
	return clients, err
}
