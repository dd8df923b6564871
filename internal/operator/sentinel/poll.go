package sentinel

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/failover"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
)

const (
	// callTimeout bounds one call to a relay.
	callTimeout = 2 * time.Second
	// An informer's watch can be dead for 45 seconds unnoticed, so the pods of a cache that
	// has missed a member for listAfter are listed, and again after each listPeriod.
	listAfter  = 5 * time.Second
	listPeriod = 15 * time.Second
)

// listPods asks the API server for the pods if there is a reason to, and reports whether the next poll is then complete.
func (w *watcher) listPods(ctx context.Context, cache *cachev1alpha1.Memcached) (complete bool, _ error) {
	forProof := w.history.NeedsList() && !time.Now().Before(w.knownFrom)
	inDoubt := len(w.listed) > 0 || w.history.Missing() > 0 && time.Since(w.unsettledAt) > listAfter
	overdue := inDoubt && time.Since(w.listedAt) > listPeriod
	if !forProof && !overdue {
		return false, nil
	}
	var list corev1.PodList
	w.listedAt = time.Now()
	call := w.api.try
	if forProof {
		call = w.api.do
	}
	err := call(ctx, func(ctx context.Context, c client.Client) error {
		return c.List(ctx, &list, client.InNamespace(cache.Namespace), client.MatchingLabels(resource.Labels(cache)))
	})
	if err != nil {
		return false, fmt.Errorf("listing the pods: %w", err)
	}
	w.listed = nil
	for i := range list.Items {
		if p, matters := podOf(&list.Items[i]); matters {
			w.listed = append(w.listed, p)
		}
	}
	return forProof, nil
}

// knownPods gives the informer's pods, and those of the last list that it has yet to see.
func (w *watcher) knownPods(informed []pod) (members []failover.Pod, routers []failover.Router) {
	w.listed = slices.DeleteFunc(w.listed, func(listed pod) bool {
		return slices.ContainsFunc(informed, func(p pod) bool { return p.uid == listed.uid })
	})
	for _, p := range slices.Concat(informed, w.listed) {
		if p.isRouter() {
			routers = append(routers, p.Router)
		} else {
			members = append(members, failover.Pod{Name: p.Name + "/" + string(p.uid), Ordinal: p.ordinal, Address: p.Addresses[0]})
		}
	}
	return members, routers
}

// poll asks all the pods at once. When half of the members have answered, the rest get only one pause more: a dead one would take the whole timeout.
func (w *watcher) poll(ctx context.Context, pods []failover.Pod) failover.Poll {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	type answer struct {
		from   int
		status *report.Status
	}
	answers := make(chan answer, len(pods))
	for i, pod := range pods {
		go func() {
			status, err := w.Ask(ctx, probe.Target{Address: statusAddress(pod.Address), Relay: true})
			if err != nil {
				answers <- answer{from: i}
				return
			}
			answers <- answer{i, &status}
		}()
	}
	record := w.stored.record
	var enough <-chan time.Time
	for left := len(pods); left > 0; left-- {
		select {
		case a := <-answers:
			pods[a.from].Status = a.status
		case <-enough:
			left = 0
		}
		if holders := failover.Holders(record, pods); enough == nil && holders > 0 && 2*holders >= len(record.Members) {
			enough = time.After(min(max(w.pause(), minimumGrace), callTimeout/2))
		}
	}
	return failover.Poll{At: time.Now(), Pods: pods}
}

// minimumGrace is more than healthy pods differ by.
const minimumGrace = 200 * time.Millisecond

// presumes reports whether a pod that is left out may have an ID. That ends once every ID is seen to be with a known pod.
func (w *watcher) presumes(record slots.Record, pods []failover.Pod, last doubt) bool {
	if len(record.Unconfirmed) == 0 && failover.Holders(record, pods) == len(record.Members) {
		w.knownFrom, w.dispelled = time.Time{}, last
	}
	return last == 0 || last != w.dispelled
}
