package controller

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/status"
)

// deliver gives the record to each relay that lacks it, and returns the state with their new answers.
// It writes nothing to the API server, so it is done for a paused cache too: a relay that has restarted serves nothing without it.
//
// The relays' challenges were read when the state was observed, and the record is read from
// the API server after that. That order is what proves to a relay that the record is not an old one.
func (r *reconciler) deliver(ctx context.Context, state rollout.State) (rollout.State, error) {
	cache, record, key := state.Cache, state.Routing.Record, r.keys.of(state.Cache)
	state, lacking := podsLackingTheRecord(state)
	lacking = slices.DeleteFunc(lacking, func(pod *rollout.Pod) bool {
		waits := !r.mayHaveRecord(state, *pod)
		if waits {
			state.Routing.Undelivered = status.Undelivered(pod.Name, errNotAlone)
		}
		return waits
	})
	if !cache.Spec.Routed() || len(lacking) == 0 || key == nil || state.Resize().Change == resize.Replace {
		return state, nil
	}
	if err := r.confirmRecord(ctx, cache, record); err != nil {
		return state, err
	}

	failures := make([]error, len(lacking))
	var sending sync.WaitGroup
	for i, pod := range lacking {
		sending.Go(func() {
			failures[i] = r.deliverTo(ctx, client.ObjectKeyFromObject(cache), pod, record, key)
		})
	}
	sending.Wait()
	for i, pod := range slices.Backward(lacking) {
		if failures[i] != nil {
			log.FromContext(ctx).V(1).Info("A relay did not take the record", "pod", pod.Name, "error", failures[i])
			state.Routing.Undelivered = status.Undelivered(pod.Name, failures[i])
		}
	}
	return state, nil
}

// deliverTo gives the pod its new answer. The sentinels deliver records too, and each that a relay takes uses its
// challenge up. To come second is no failure: the new answer is news, so the record is sent again if it is still lacking.
func (r *reconciler) deliverTo(ctx context.Context, cache client.ObjectKey, pod *rollout.Pod, record slots.Record, key []byte) (err error) {
	challenge := pod.Report.Slots.Challenge
	pod.Answer, err = r.pods.Deliver(ctx, r.sendRecord, cache, pod.UID, slots.Seal(record, key, challenge))
	if says := pod.Report.Slots; says != nil && says.Challenge != challenge {
		return nil
	}
	return err
}

var errNotAlone = errors.New("another pod of its member may still be serving")

// mayHaveRecord is false for a relay that has started empty beside another which may serve. Format 1
// names no ID, so both would serve by it. A relay of release 0.2.0 reports slots only when it has settled that itself.
func (r *reconciler) mayHaveRecord(state rollout.State, pod rollout.Pod) bool {
	says := pod.Report.Slots
	if state.Routing.Record.Format != slots.FormatOfPermits || says.Membership == nil || says.Identity != "" {
		return true
	}
	ordinal, _ := ordinalOf(pod)
	return ordinal < len(state.Members) && r.holders.alone(pod.Pod, state.Members[ordinal].Deployment, time.Now())
}

// confirmNotBehind tells a record that has been restored from one that the informer has yet to see changed. Sentinels write it too.
func (r *reconciler) confirmNotBehind(ctx context.Context, state rollout.State) error {
	record := state.Routing.Record
	for _, member := range slices.Concat(state.Members, state.Departing) {
		for _, pod := range member.Pods {
			if has := pod.Report.Slots; has != nil && has.Identity == record.Identity && has.Epoch > record.Epoch {
				return r.confirmRecord(ctx, state.Cache, record)
			}
		}
	}
	return nil
}

// podsLackingTheRecord gives a copy of the state, and those of that copy's pods whose relay needs the record.
func podsLackingTheRecord(state rollout.State) (_ rollout.State, lacking []*rollout.Pod) {
	record := state.Routing.Record
	state.Members, state.Departing = slices.Clone(state.Members), slices.Clone(state.Departing)
	for _, members := range [][]rollout.Member{state.Members, state.Departing} {
		for i := range members {
			members[i].Pods = slices.Clone(members[i].Pods)
			for j, pod := range members[i].Pods {
				if has := pod.Report.Slots; has != nil && (has.Identity != record.Identity || has.Epoch < record.Epoch) {
					lacking = append(lacking, &members[i].Pods[j])
				}
			}
		}
	}
	return state, lacking
}
