package status

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/events"
	"example.com/memcached-operator/internal/operator/failover"
)

var causeWords = map[failover.Cause]string{
	failover.Unreachable:  "lost contact with the other members",
	failover.Unresponsive: "could not serve",
	failover.NoRouter:     "could not be reached by any router",
	failover.Restarted:    "lost its items when memcached restarted",
	failover.Ended:        "restarted or ended with no handover",
}

// lastFailover is nil if the log has none.
func lastFailover(cache *cachev1alpha1.Memcached, log failover.Log) *cachev1alpha1.Failover {
	last, found := log.Last()
	if !found {
		return nil
	}
	return new(failoverOf(cache, last))
}

func failoverOf(cache *cachev1alpha1.Memcached, f failover.Failover) cachev1alpha1.Failover {
	out := cachev1alpha1.Failover{
		Number: f.Number, Cause: string(f.Cause), StartTime: metav1.NewTime(f.Began.Truncate(time.Second)),
		Slots: int32(f.Slots.Len()), EmptiedSlots: int32(f.Emptied.Len()), Members: []string{},
	}
	for _, ordinal := range f.Ordinals {
		out.Members = append(out.Members, naming.MemberName(cache.Name, ordinal))
	}
	cause := string(f.Cause)
	if f.Detail != "" {
		cause += fmt.Sprintf(": %.200q", f.Detail)
	}
	out.Message = fmt.Sprintf("%s %s (%s): ", strings.Join(out.Members, ", "), causeWords[f.Cause], cause)
	if f.Ended.IsZero() {
		out.Message += fmt.Sprintf("%d slots take no writes until they have a new member", out.Slots)
		return out
	}
	out.Duration = &metav1.Duration{Duration: f.Duration().Round(100 * time.Millisecond)}
	out.Message += fmt.Sprintf("%d slots took no writes for %s, and %d of them lost their items", out.Slots, out.Duration.Duration, out.EmptiedSlots)
	return out
}

// FailoverEvents tell of each failover that has ended since the cache's last status was written.
func FailoverEvents(cache *cachev1alpha1.Memcached, log failover.Log) (all []events.Event) {
	latest, _ := log.Last()
	told := cache.Status.LastFailover
	for _, f := range log.Recent {
		// A log that was lost counts from 1 again.
		known := told != nil && told.Number <= latest.Number && (f.Number < told.Number || f.Number == told.Number && told.Duration != nil)
		if f.Ended.IsZero() || known {
			continue
		}
		event := events.Warning(cachev1alpha1.ReasonFailedOver, failoverOf(cache, f).Message)
		event.Action, event.ID = "Failover", fmt.Sprintf("failover-%d-%d", f.Number, f.Began.Unix())
		all = append(all, event)
	}
	return all
}
