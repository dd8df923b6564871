package sentinel

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/probe"
)

// A seekerOffer is all that a record tells a pod with no ID: where its predecessor is. It keeps none, so its report does not show what it has had.
type seekerOffer struct {
	generation  uint64
	predecessor netip.Addr
}

// lacking returns the pods that need the stored record. There are none if a relay knows better, since the controller must then replace it.
func (w *watcher) lacking(poll failover.Poll) (lacking []failover.Pod) {
	record := w.stored.record
	if record.Format <= slots.FormatOfPermits || w.key == nil {
		return nil
	}
	for _, pod := range poll.Pods {
		if offer, seeks := w.offerTo(pod); seeks && w.sought[pod.Name] != offer {
			lacking = append(lacking, pod)
		}
		if pod.Membership() == nil {
			continue
		}
		switch has := pod.Status.Slots; {
		case has.Identity == record.Identity && has.Epoch > record.Epoch:
			return nil
		case has.Identity == "", has.Identity == record.Identity && has.Epoch < record.Epoch:
			lacking = append(lacking, pod)
		case has.Identity != record.Identity && record.Names(has.Membership.ID):
			return nil
		}
	}
	return lacking
}

func (w *watcher) offerTo(pod failover.Pod) (_ seekerOffer, seeks bool) {
	if pod.Status == nil || pod.Status.Seeker == nil {
		return seekerOffer{}, false
	}
	seeker := pod.Status.Seeker
	member, _ := w.stored.record.Member(pod.Ordinal)
	return seekerOffer{seeker.Generation, member.Address}, member.Address.IsValid() && !seeker.Receiving && !seeker.Successor.IsValid()
}

// deliver waits only briefly. One that fails is made again in the next round, and members pass records on among themselves too.
func (w *watcher) deliver(ctx context.Context, poll failover.Poll) {
	ctx, cancel := context.WithTimeout(ctx, max(2*w.pause(), time.Second/2))
	defer cancel()
	lacking := w.lacking(poll)
	failures := make([]error, len(lacking))
	var sending sync.WaitGroup
	for i, pod := range lacking {
		sealed := slots.Seal(w.stored.record, w.key, challengeOf(pod))
		sending.Go(func() {
			failures[i] = w.Send(ctx, probe.Target{Address: statusAddress(pod.Address), Relay: true}, sealed)
		})
	}
	sending.Wait()

	maps.DeleteFunc(w.sought, func(name string, _ seekerOffer) bool {
		return !slices.ContainsFunc(poll.Pods, func(p failover.Pod) bool { return p.Name == name })
	})
	for i, pod := range lacking {
		offer, seeks := w.offerTo(pod)
		switch {
		case failures[i] != nil:
			log.FromContext(ctx).V(1).Info("A relay did not take the record", "pod", pod.Name, "error", failures[i])
		case seeks:
			w.sought[pod.Name] = offer
		}
	}
}

func challengeOf(pod failover.Pod) string {
	if pod.Status.Seeker != nil {
		return pod.Status.Seeker.Challenge
	}
	return pod.Status.Slots.Challenge
}
