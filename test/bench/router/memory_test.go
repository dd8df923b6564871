//go:build bench

package router

import (
	"fmt"
	"testing"

	"example.com/memcached-operator/test/bench/process"
	"example.com/memcached-operator/test/bench/traffic"
)

const crowd = 1000

func BenchmarkMemoryAtAThousandConnections(b *testing.B) {
	rows := "\n| Peak resident memory at 1,000 connections | twemproxy | Built-in proxy | Router |\n|---|---|---|---|\n"
	for _, l := range []load{{name: "gets", clients: crowd, depth: 1, keys: 1}, {name: "gets of 100 keys", clients: crowd, depth: 1, keys: 100}} {
		b.Run(l.name, func(b *testing.B) {
			rows += "| " + l.name + " |"
			for _, s := range []*setup{startTwemproxy(b), startBuiltInProxy(b, nil), startRouter(b, nil)} {
				l.run(b, s.fill(b), 3**runFor)
				rows += fmt.Sprintf(" %.0f MiB |", process.PeakMebibytes(b, s.between[0]))
			}
			rows += "\n"
		})
	}
	// The clients ask for terabytes, so this is not tried on a proxy that has no stated bound.
	b.Run("stalled", func(b *testing.B) {
		s := startRouter(b, nil)
		traffic.Stall(b, s.addresses[0], crowd)
		rows += fmt.Sprintf("| All stalled in both directions | not run | not run | %.0f MiB |\n", process.PeakMebibytes(b, s.between[0]))
	})
	fmt.Print(rows)
}
