package rollout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/testing/rollouttest"
)

func TestRequiredUpdateReplacesNoServingMemberWhileAnOldRouterRuns(t *testing.T) {
	for _, c := range []struct {
		members, routers   string
		required, replaces bool
	}{
		{"warm1: warm1", "old, new", true, false},
		{"warm1: warm1", "old terminating, new", true, false},
		{"warm1: warm1", "old terminating node-lost, new", true, true},
		{"warm1: warm1", "new", true, true},
		{"warm1: warm1 unready", "old", true, true},
		{"warm1: warm1", "old", false, true},
	} {
		s := rollouttest.State("warm2", c.members)
		s.Cache.Spec.Router = &cachev1alpha1.Router{Enabled: true, Replicas: new(int32(1))}
		s.Routing.Record = slots.Record{Format: slots.FormatOfPermits, Identity: "cache", Epoch: 1}
		s.Routing.Record.Owners = []slots.Set{s.Routing.Record.Unowned()}
		s.Required, s.Target.RouterID = c.required, "new"
		s.Routing.Routers.Pods = rollouttest.State("new", "new: "+c.routers).Members[0].Pods

		assert.Equal(t, c.replaces, rollout.Decide(s).Replace != nil, "%+v", c)
	}
}
