package findings

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
)

func clock(t time.Time) string { return t.UTC().Format("15:04:05 UTC") }

func age(seconds int64) string { return duration.HumanDuration(time.Duration(seconds) * time.Second) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Latency is in milliseconds, with two digits or more.
func Latency(microseconds int64) string {
	decimals := 0
	switch {
	case microseconds < 1000:
		decimals = 2
	case microseconds < 10_000:
		decimals = 1
	}
	return strconv.FormatFloat(float64(microseconds)/1000, 'f', decimals, 64) + "ms"
}

// list gives the first few names.
func list(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
