//go:build bench

package router

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

var chartFile = flag.String("chart", "", "write the router's lead as an SVG chart to this file")

// drawChart gives each load a bar for the median, and a line from the worst round to the best.
func drawChart(b *testing.B, all []comparison) {
	if *chartFile == "" {
		return
	}
	const line, top, left, longest = 26, 50, 240, 400
	most := 1.0
	for _, c := range all {
		most = max(most, c.lead().most)
	}
	x := func(ratio float64) int { return left + int(longest*ratio/most) }
	bottom := top + len(all)*line
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="700" height="%[1]d" font-family="sans-serif" font-size="13">
<title>%[2]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="10" y="24" font-weight="bold">%[2]s</text>
`, bottom+line, "The router's rate, over the better of twemproxy's and memcached's proxy's")
	for i, c := range all {
		y, lead := top+i*line, c.lead()
		svg = fmt.Appendf(svg, `<text x="10" y="%[1]d">%[2]s</text><rect x="%[3]d" y="%[4]d" width="%[5]d" height="16" fill="#54aeff"/>`+
			`<path d="M%[6]d %[7]dH%[8]d" stroke="#24292f" stroke-width="2"/><text x="%[9]d" y="%[1]d">%.2[10]f</text>`+"\n",
			y+13, c.name, left, y, x(lead.median)-left, x(lead.least), y+8, x(lead.most), x(most)+14, lead.median)
	}
	svg = fmt.Appendf(svg, `<path d="M%[1]d %[2]dV%[3]d" stroke="#cf222e"/><text x="%[1]d" y="%[4]d" text-anchor="middle" fill="#cf222e">the better proxy</text>`+"\n</svg>\n",
		x(1), top-8, bottom, bottom+15)
	require.NoError(b, os.WriteFile(*chartFile, svg, 0o644))
}
