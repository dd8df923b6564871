package controller

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

func TestARecordOfFormat1GoesToAnEmptyRelayOnlyWhenItIsAlone(t *testing.T) {
	podOf := func(uid types.UID) *corev1.Pod {
		labels := map[string]string{naming.MemberLabel: "0", resource.LeaseLabel: "true"}
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: uid, Labels: labels}, Status: corev1.PodStatus{PodIP: "192.0.2.1"}}
	}
	empty := report.Slots{Membership: &report.Membership{ID: "new"}}
	heir := report.Slots{SlotStatus: slots.SlotStatus{Identity: "cache"}, Membership: empty.Membership}
	for name, test := range map[string]struct {
		format int
		says   report.Slots
		// other is what has become of the member's other pod.
		other string
		want  bool
	}{
		"alone":                     {slots.FormatOfPermits, empty, "", true},
		"beside another":            {slots.FormatOfPermits, empty, "runs", false},
		"after a deletion by force": {slots.FormatOfPermits, empty, "vanished", false},
		"it has taken over":         {slots.FormatOfPermits, heir, "runs", true},
		"it is of release 0.2.0":    {slots.FormatOfPermits, report.Slots{}, "runs", true},
		"the record names IDs":      {slots.Format, empty, "runs", true},
	} {
		r, pod := &reconciler{holders: newHolders()}, podOf("new")
		r.holders.start(time.Now().Add(-time.Hour))
		r.holders.note(pod, false, time.Now())
		if test.other != "" {
			r.holders.note(podOf("old"), test.other == "vanished", time.Now())
		}
		state := rollout.State{Members: make([]rollout.Member, 1), Routing: rollout.Routing{Record: slots.Record{Format: test.format}}}

		may := r.mayHaveRecord(state, rollout.Pod{Pod: pod, Answer: rollout.Answer{Report: report.Status{Slots: &test.says}}})

		assert.Equal(t, test.want, may, name)
	}
}

func TestARefusedRecordIsAFailureUnlessASentinelCameFirst(t *testing.T) {
	for challengeAfter, want := range map[string]error{"first": slots.ErrSeal, "used up by a sentinel": nil} {
		challenge, cache := "first", types.NamespacedName{Name: "cache"}
		r := &reconciler{
			pods: probe.NewMonitor(func(context.Context, probe.Target) (report.Status, error) {
				return report.Status{Slots: &report.Slots{Challenge: challenge}}, nil
			}, probe.ClusterTiming),
			sendRecord: func(context.Context, probe.Target, []byte) error {
				challenge = challengeAfter
				return slots.ErrSeal
			},
		}
		answers := r.pods.Read(t.Context(), cache, map[types.UID]probe.Pod{"pod": {}}, true)
		pod := &rollout.Pod{Pod: &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "pod"}}, Answer: answers["pod"]}

		assert.Equal(t, want, r.deliverTo(t.Context(), cache, pod, slots.Record{}, nil), challengeAfter)
	}
}
