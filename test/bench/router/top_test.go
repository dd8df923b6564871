//go:build bench

package router

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/stats"
)

func getJSON(b *testing.B, url string, decode func(*json.Decoder) error) {
	response, err := http.Get(url)
	if assert.NoError(b, err) {
		defer response.Body.Close()
		assert.NoError(b, decode(json.NewDecoder(response.Body)))
	}
}

// runWhileSampled asks the router what `kubectl memcached top` asks, for a time that covers the run.
func (l load) runWhileSampled(b *testing.B, s *setup) result {
	var port int
	getJSON(b, "http://"+s.status+stats.PrivatePortPath, func(d *json.Decoder) error { return d.Decode(&port) })
	url := fmt.Sprintf("http://127.0.0.1:%d%s?%s=%s&%s=%s", port, stats.SamplePath, stats.GroupingParameter, stats.ByPrefix, stats.DurationParameter, *runFor+time.Second)
	sampled := make(chan stats.Sample)
	go func() {
		var sample stats.Sample
		getJSON(b, url, func(d *json.Decoder) error { return d.Decode(&sample) })
		sampled <- sample
	}()
	r := l.run(b, s, *runFor)
	sample := <-sampled
	require.Greater(b, float64(sample.All.Total()), 0.8*r.perSecond*runFor.Seconds(), "the sample must have covered the run")
	return r
}

// BenchmarkTop compares runs that follow each other, so that a slow spell of the machine falls on both.
func BenchmarkTop(b *testing.B) {
	s := startRouter(b, nil).fill(b)
	median := func(figures []float64) float64 { return slices.Sorted(slices.Values(figures))[len(figures)/2] }
	table := "\n| Load | Nobody watches | While `top` runs | Ratio | Ratios of single pairs |\n|---|---|---|---|---|\n"
	for _, l := range loads {
		b.Run(l.name, func(b *testing.B) {
			var plain, sampled, ratios []float64
			for range *rounds {
				// This run is not counted: the sample before it has left the router idle for a moment.
				l.run(b, s, *runFor/4)
				without := l.run(b, s, *runFor).perSecond
				with := l.runWhileSampled(b, s).perSecond
				plain, sampled, ratios = append(plain, without), append(sampled, with), append(ratios, with/without)
			}
			table += fmt.Sprintf("| %s | %.1fk/s | %.1fk/s | %.3f | %.2f to %.2f |\n",
				l.name, median(plain)/1000, median(sampled)/1000, median(ratios), slices.Min(ratios), slices.Max(ratios))
		})
	}
	fmt.Print(table)
}
