package traffic

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/memcached-operator/internal/contract/figures"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

const (
	readTimeout = 3 * time.Second
	// replyLimit has room for the statistics of all 63 slab classes.
	replyLimit = 256 << 10
)

// A program is what answers at a target's address.
type program int

const (
	memcached program = iota
	relay
	router
)

type target struct {
	address string
	program program
}

// A reader asks one pod, once. It leaves the reading's time to its caller.
type reader func(context.Context, target) (figures.Reading, error)

var (
	errFull    = errors.New("it has no connection to spare")
	errOldPath = errors.New("the pod is of a release that lacks the path")
)

// readPod uses one connection and no pool, so that nothing is kept open to a pod that may go.
func readPod(ctx context.Context, t target) (reading figures.Reading, _ error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", t.address)
	if err != nil {
		return reading, err
	}
	defer conn.Close()
	deadline, _ := ctx.Deadline()
	_ = conn.SetDeadline(deadline)
	in := bufio.NewReader(io.LimitReader(conn, replyLimit))
	if t.program == memcached {
		return readMemcached(conn, in)
	}
	reading.Vitals, err = get[vitals.Report](conn, in, vitals.Path)
	if err != nil && !errors.Is(err, errOldPath) {
		return reading, err
	}
	if t.program == router {
		return reading, nil
	}
	reading.Counters, err = get[stats.Counters](conn, in, stats.CountersPath)
	return reading, err
}

func get[T any](conn net.Conn, in *bufio.Reader, path string) (result T, _ error) {
	if _, err := fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", path, conn.RemoteAddr()); err != nil {
		return result, err
	}
	response, err := http.ReadResponse(in, nil)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return result, err
	case response.StatusCode == http.StatusNotFound:
		return result, errOldPath
	case response.StatusCode != http.StatusOK:
		return result, fmt.Errorf("%s: status %d", path, response.StatusCode)
	}
	err = json.Unmarshal(body, &result)
	return result, err
}

func readMemcached(out io.Writer, in *bufio.Reader) (reading figures.Reading, err error) {
	commands := append(slices.Clone(stats.CounterCommands), vitals.OldestCommand)
	// A full memcached hangs up at once, and what it has said first matters more than this write.
	_, _ = io.WriteString(out, strings.Join(commands, "\r\n")+"\r\n")
	all := map[string]int64{}
	for left := len(commands); left > 0; {
		line, err := in.ReadString('\n')
		switch words := strings.Fields(line); {
		case strings.Contains(line, vitals.Full):
			return reading, errFull
		case err != nil:
			return reading, err
		case line == "END\r\n":
			left--
		case len(words) == 0 || words[0] != "STAT":
			return reading, errors.New("the reply is not memcached's statistics")
		case len(words) == 3:
			all[words[1]], _ = strconv.ParseInt(words[2], 10, 64)
		}
	}
	reading.Counters, err = stats.CountersFrom(all)
	reading.Vitals = vitals.OfMemcached(reading.Counters, all[vitals.OldestStat])
	return reading, err
}
