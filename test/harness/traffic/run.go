package traffic

import (
	"context"
	"fmt"
	"time"
)

// The pauses between a user's requests. The light one is for tests that run several caches and time them.
const (
	UsualPace = 5 * time.Millisecond
	LightPace = 100 * time.Millisecond
)

// Run stores its keys, calls started, and uses the cache until ctx ends, with one user for each of the protocols.
// Runs that share a cache need different prefixes.
func Run(ctx context.Context, prefix string, servers *Servers, pace time.Duration, started func(), protocols ...Protocol) (Report, error) {
	var report Report
	quiet := &resting{prefix: prefix, servers: servers}
	if err := quiet.store(); err != nil {
		return report, err
	}
	reports := make(chan Report, len(protocols))
	for i, protocol := range protocols {
		u, err := newUser(fmt.Sprint(prefix, "-user", i), servers, protocol)
		if err != nil {
			return report, err
		}
		go func() { reports <- u.run(ctx, pace) }()
	}
	started()
	for range protocols {
		report.add(<-reports)
	}
	err := quiet.check(&report)
	return report, err
}
