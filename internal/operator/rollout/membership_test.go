package rollout_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/testing/rollouttest"
)

// withoutThird gives a cache of three whose record names the first two. Each member's first pod is on the given node.
func withoutThird(third string, nodes ...string) rollout.State {
	s := rollouttest.State("warm", "warm: warm | warm: warm | warm: "+third)
	s.Cache.Spec.Router = &cachev1alpha1.Router{Enabled: true, Replicas: new(int32(1))}
	record, _ := slots.New("cache").Join(slots.Member{Ordinal: 0, ID: "id0"}, slots.Member{Ordinal: 1, ID: "id1"})
	record, _ = record.Balance(2)
	s.Routing.Record = record
	for i, m := range s.Members {
		pod := &m.Pods[0]
		pod.Spec.NodeName, pod.CreationTimestamp, pod.Status.PodIP = nodes[i], metav1.NewTime(rollouttest.Start), "unknown"
		pod.Report.Slots = &report.Slots{
			SlotStatus: slots.SlotStatus{Identity: record.Identity, Epoch: record.Epoch, Serving: record.Owned(i)},
			Membership: &report.Membership{ID: slots.ID(fmt.Sprint("id", i))},
		}
	}
	return s
}

func TestReplacementOnAnotherMembersNodeWaitsForItsOwn(t *testing.T) {
	const besideLost = "warm, warm terminating node-lost silent unlisted"
	for name, c := range map[string]struct {
		pods, node string
		marked     bool
		after      time.Duration
		want       rollout.Verb
	}{
		"while that is lost":           {pods: besideLost, node: "a", want: rollout.StandBy},
		"and is rescheduled once back": {pods: "warm", node: "a", marked: true, want: rollout.Reschedule},
		"but only once":                {pods: "warm", node: "a"},
		"and not for ever":             {pods: besideLost, node: "a", marked: true, after: 10 * time.Minute},
		"nor on a node of its own":     {pods: besideLost, node: "c"},
	} {
		s := withoutThird(c.pods, "a", "b", c.node)
		s.Now = s.Now.Add(c.after)
		if c.marked {
			s.Members[2].Pods[0].Annotations[resource.StandbyAnnotation] = "true"
		}

		plan := rollout.Decide(s)

		assert.Equal(t, c.want == "", plan.Resize.Change == resize.Join, name)
		var verb rollout.Verb
		for _, action := range plan.Pods {
			verb = action.Verb
		}
		assert.Equal(t, c.want, verb, name)
	}
}

func TestMissingMemberHoldsDrainsButNotForEver(t *testing.T) {
	s := withoutThird("warm", "a", "b", "c")
	s.Cache.Status.Conditions = []metav1.Condition{{Type: cachev1alpha1.ConditionReady, Status: metav1.ConditionFalse, LastTransitionTime: metav1.NewTime(s.Now)}}
	plan := rollout.Decide(s)
	assert.Equal(t, 0, plan.MayBeDown(s.Published()))
	assert.Equal(t, s.Now.Add(10*time.Minute), plan.Wake)

	s.Now = plan.Wake
	assert.Equal(t, 1, rollout.Decide(s).MayBeDown(s.Published()))
}
