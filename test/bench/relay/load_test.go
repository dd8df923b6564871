//go:build bench

package relay

import (
	"flag"
	"fmt"
	"io"
	"net"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/test/bench/traffic"
)

var runFor = flag.Duration("run-for", time.Second, "the length of one run")

// A result is one run. Its p99 is zero if the load generator does not give one.
type result struct {
	perSecond float64
	p99       time.Duration
}

// gets keeps depth reads of 100 bytes in flight on each connection. Latency is that of a whole batch.
func gets(connections, depth int) func(*testing.B, string) result {
	const size = 100
	return func(b *testing.B, address string) result {
		traffic.Load(b, address, connections*depth, size)
		conns := make([]net.Conn, connections)
		for i := range conns {
			var err error
			conns[i], err = net.Dial("tcp", address)
			require.NoError(b, err)
		}
		latencies := make([][]time.Duration, connections)
		var running sync.WaitGroup
		start := time.Now()
		for i, conn := range conns {
			var requests, want []byte
			for n := range depth {
				requests = fmt.Appendf(requests, "get key-%07d\r\n", i*depth+n)
				want = fmt.Appendf(want, "VALUE key-%07d 0 %d\r\n%s\r\nEND\r\n", i*depth+n, size, strings.Repeat("x", size))
			}
			running.Go(func() {
				defer conn.Close()
				_ = conn.SetDeadline(start.Add(await.Timeout))
				got := make([]byte, len(want))
				for sent := time.Now(); sent.Sub(start) < *runFor; sent = time.Now() {
					_, _ = conn.Write(requests)
					if _, err := io.ReadFull(conn, got); err != nil || string(got) != string(want) {
						assert.Fail(b, "wrong reply", "%v: %.80q", err, got)
						return
					}
					latencies[i] = append(latencies[i], time.Since(sent))
				}
			})
		}
		running.Wait()
		elapsed, all := time.Since(start), slices.Concat(latencies...)
		require.NotEmpty(b, all)
		slices.Sort(all)
		return result{float64(len(all)*depth) / elapsed.Seconds(), all[len(all)*99/100]}
	}
}

var memcaslapRate = regexp.MustCompile(`Run time: .* TPS: (\d+)`)

// memcaslap is libmemcached's load generator: nine gets to one set, of 1 KiB values. It cannot pipeline.
func memcaslap(b *testing.B, address string) result {
	output, err := exec.Command("memcaslap", "--servers="+address, "--threads=1", "--concurrency=32", "--win_size=1k",
		"--fixed_size=1024", "--execute_number=80000").CombinedOutput()
	require.NoError(b, err, "the benchmark needs memcaslap: %s", output)
	require.NotContains(b, string(output), "ERROR")
	match := memcaslapRate.FindSubmatch(output)
	require.NotNil(b, match, "%s", output)
	rate, err := strconv.ParseFloat(string(match[1]), 64)
	require.NoError(b, err)
	return result{perSecond: rate}
}
