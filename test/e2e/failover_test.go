//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/test/harness"
)

// `make test-e2e-failover` has the faults of nodes and links.
func TestMemberThatStopsIsFailedOverAndItsKeysAreKept(t *testing.T) {
	provider, err := harness.Try("hack/cluster/ctl", "provider")
	require.NoError(t, err)
	if strings.TrimSpace(provider) != "netns" {
		t.Skip("NOT RUN: only the netns provider can cause faults")
	}
	e := harness.NewAlone(t)
	e.CreateCache("cache", copiesSpec(3, 2))
	e.ClientPod()
	caches := trial{observe(t, e, "cache", "")}

	began := caches.strike(isMember(1), func() { stopPod(t, e, caches[0].pods[1]) })

	caches.assertRecovery("a pod stops", began)
	caches.assertFailedOver()
	caches.assertReported()
}
